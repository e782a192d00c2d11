//! What a batch does between the caller's actions: starting games, and playing the opponent.

use super::logs::Recorder;
use super::options::{Options, Seat, Start, check_start_count};
use crate::base::error::{Error, Result};
use crate::base::rng::Rng;
use crate::board::cpu::{Cpu, compiled_for, with_cpu};
use crate::board::{Outcome, Player};
use crate::engine::{Entry, Past, Stopper, Strategy};
use crate::games::FullGame;
use crate::packed::draws::next_start;

/// How often in a row the opponent may end a new game before the caller has acted in it.
const DEALS: usize = 100;

#[derive(Clone)]
pub(super) struct Driver<G: FullGame> {
    pub game: G,
    pub seat: Seat,
    opponent: Strategy,
    pub stopper: Stopper,
    pub starts: Vec<G::Position>,
    random_placement: bool,
    /// The size of the batch.
    games: usize,
}

impl<G: FullGame> Driver<G> {
    /// Against a policy, it plays as if the caller had both colours.
    pub fn new(
        game: G,
        options: &Options,
        games: usize,
        stopper: Stopper,
        has_policy: bool,
    ) -> Result<Self> {
        let random_placement = options.start == Start::RandomPlacement;
        if random_placement && !G::is_setting_up(&game.start()) {
            let name = G::PROFILE.name;
            return Err(Error::argument(format!("{name} has no placement to make at random")));
        }
        let starts = match &options.start {
            Start::Positions(texts) if texts.is_empty() => {
                return Err(Error::argument("the list of start positions is empty"));
            }
            Start::Positions(texts) => {
                check_start_count(texts.len())?;
                read_running(&game, texts, "start position")?
            }
            _ => vec![game.start()],
        };
        if (options.opponent.is_some() || has_policy) && options.seat == Seat::Both {
            return Err(Error::argument(
                "an opponent needs a seat: give the caller the seat white, black or random",
            ));
        }
        let opponent = options.opponent.as_deref().map_or(Ok(Strategy::Random), Strategy::read)?;
        let seat = if has_policy { Seat::Both } else { options.seat };
        Ok(Self { game, seat, opponent, stopper, starts, random_placement, games })
    }

    /// Roughly what one game's step costs, in nanoseconds.
    pub fn step_cost(&self) -> usize {
        G::PROFILE.step_cost * if self.seat == Seat::Both { 1 } else { 1 + self.opponent.steps() }
    }

    /// [`Driver::start`] deals again if the opponent ends a game before the caller has acted.
    /// That comes to an end if each start can reach the caller, against the opponent or `stand_in`.
    pub fn check_starts(&self, stand_in: Option<Strategy>) -> Result<()> {
        let (mut rng, mut legal) = (Rng::new(0, 0), G::Legal::default());
        let opponent = stand_in.unwrap_or(self.opponent);
        for start in self.starts.iter().filter(|_| self.seat != Seat::Both) {
            let mut open =
                || with_cpu!(|cpu| self.open(cpu, opponent, *start, &mut rng, &mut legal, None));
            if !(0..DEALS).any(|_| open().is_some()) {
                return Err(never_reaches_the_caller(&self.game.write(start)));
            }
        }
        Ok(())
    }

    /// Starts game `index` anew, and counts that in `round`. Fills `legal`.
    #[inline(never)]
    pub fn start(
        &self,
        cpu: impl Cpu,
        index: usize,
        round: &mut u32,
        rng: &mut Rng,
        legal: &mut G::Legal,
        mut recorder: Option<&mut Recorder<G>>,
    ) -> G::Position {
        let mut deals = 0;
        loop {
            // The starts may have been checked against a hurried opponent, who plays at random.
            let opponent = if deals < DEALS { self.opponent } else { Strategy::Random };
            deals += 1;
            let start = self.starts[next_start(index, self.games, round, self.starts.len())];
            let log = recorder.as_mut().map(|recorder| recorder.restart(start));
            if let Some(position) = self.open(cpu, opponent, start, rng, legal, log) {
                return position;
            }
        }
    }

    /// Plays from a start up to the caller's first action, unless the game ends sooner.
    #[inline(never)]
    fn open(
        &self,
        cpu: impl Cpu,
        opponent: Strategy,
        mut position: G::Position,
        rng: &mut Rng,
        legal: &mut G::Legal,
        mut log: Option<&mut Vec<u16>>,
    ) -> Option<G::Position> {
        compiled_for!(cpu, {
            let caller = match self.seat {
                Seat::Both => None,
                Seat::White => Some(Player::White),
                Seat::Black => Some(Player::Black),
                Seat::Random => Some(rng.pick(&Player::BOTH)),
            };
            let (mut outcome, mut kept) = (self.game.generate(cpu, &position, legal), None);
            while outcome.is_none() {
                let placing = self.random_placement && G::is_setting_up(&position);
                if !placing && caller.is_none_or(|caller| caller == G::player(&position)) {
                    return Some(position);
                }
                let strategy = if placing { Strategy::Random } else { opponent };
                let action = self.choose(cpu, strategy, &position, &mut kept, rng, legal);
                log.iter_mut().for_each(|log| log.push(self.game.encode(action)));
                outcome = self.game.play(cpu, &mut position, action, legal);
            }
            None
        })
    }

    /// Plays the opponent's actions until `caller` is to act or the game ends.
    #[inline(never)]
    pub fn reply(
        &self,
        cpu: impl Cpu,
        caller: Player,
        position: &mut G::Position,
        rng: &mut Rng,
        legal: &mut G::Legal,
        mut log: Option<&mut Vec<u16>>,
    ) -> Option<Outcome> {
        compiled_for!(cpu, {
            let (mut outcome, mut kept) = (None, None);
            while outcome.is_none() && G::player(position) != caller {
                let action = self.choose(cpu, self.opponent, position, &mut kept, rng, legal);
                log.iter_mut().for_each(|log| log.push(self.game.encode(action)));
                outcome = self.game.play(cpu, position, action, legal);
            }
            outcome
        })
    }

    #[inline(always)]
    fn choose(
        &self,
        cpu: impl Cpu,
        strategy: Strategy,
        position: &G::Position,
        kept: &mut Option<Vec<Entry>>,
        rng: &mut Rng,
        legal: &G::Legal,
    ) -> G::Action {
        let stopped = &mut || self.stopper.is_set();
        if strategy == Strategy::Random || stopped() {
            self.game.choose(cpu, position, legal, |count| rng.below(count))
        } else {
            let past = Past { kept: kept.as_deref(), turns: &[] };
            let mut thinking = strategy.begin(&self.game, position, past, rng);
            thinking.think(u64::MAX, stopped);
            *kept = thinking.kept().map(|(_, entries)| entries);
            self.game.decode(thinking.choice().action)
        }
    }
}

pub(super) fn never_reaches_the_caller(start: &str) -> Error {
    Error::argument(format!("from {start}, the game ends before the caller's first action"))
}

/// Reads positions whose games are not over. An error names one as `what` and its index.
pub(super) fn read_running<G: FullGame>(
    game: &G,
    texts: &[String],
    what: &str,
) -> Result<Vec<G::Position>> {
    let (mut positions, mut legal) = (Vec::new(), G::Legal::default());
    positions.try_reserve_exact(texts.len())?;
    for (index, text) in texts.iter().enumerate() {
        let position = game.read(text).and_then(|position| running(game, position, &mut legal));
        positions.push(position.map_err(|error| error.within(format_args!("{what} {index}")))?);
    }
    Ok(positions)
}

/// Refuses a position whose game is over.
pub(crate) fn running<G: FullGame>(
    game: &G,
    position: G::Position,
    legal: &mut G::Legal,
) -> Result<G::Position> {
    match with_cpu!(|cpu| game.generate(cpu, &position, legal)) {
        Some(outcome) => Err(Error::position(format!("the game is over: {outcome}"))),
        None => Ok(position),
    }
}
