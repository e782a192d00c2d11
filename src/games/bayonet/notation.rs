//! Bayonet's positions as text, and the refusal of impossible ones.

#![cfg(not(target_os = "cuda"))]

use super::moves::Legal;
use super::position::{Clock, KINDS, Phase, Position, SOLDIERS};
use super::{Bayonet, outcome};
use super::{explanation, position::Kind, rules::HouseRules};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::board::explanation::{Citation, Permit};
use crate::board::{ActionKind, Intent, Outcome, Piece, Square};
use crate::board::{Player, Word};
use crate::games::Notation;
use crate::games::fields::Fields;

const PHASES: [Phase; 3] = [Phase::Place, Phase::Move, Phase::After];
const PHASE_NAMES: [&str; 3] = ["place", "move", "after"];

impl<W: Word> Notation for Bayonet<W> {
    fn check_house_rules(codes: &[u32]) -> Result<(), String> {
        let HouseRules { ranks, camp, .. } = HouseRules::new(codes);
        if camp <= ranks / 2 {
            return Ok(());
        }
        Err(format!("camp must be at most half of ranks, which is {}, not {camp}", ranks / 2))
    }

    fn read(&self, text: &str) -> Result<Position<W>> {
        read(self, text)
    }

    fn write(&self, position: &Position<W>) -> String {
        write(self, position)
    }

    fn piece_at(&self, position: &Position<W>, square: Square) -> Option<Piece> {
        position.at(self.size, square).map(|(player, kind)| kind.piece(player))
    }

    fn kind(&self, position: &Position<W>, from: Square, _: Square) -> ActionKind {
        match position.at(self.size, from) {
            Some((_, Kind::Captive)) => ActionKind::Step,
            _ => ActionKind::Move,
        }
    }

    fn judge(&self, position: &Position<W>, intent: Intent) -> Result<Permit, Citation> {
        explanation::judge(self, position, intent)
    }

    fn explain_outcome(&self, position: &Position<W>, outcome: Outcome) -> Citation {
        explanation::outcome(self, position, outcome)
    }

    fn clock(&self, position: &Position<W>, player: Player) -> Option<u8> {
        position.side(player).clock.running()
    }

    fn wires(&self) -> Vec<u8> {
        let mut wires = vec![self.camp, self.size.ranks - self.camp];
        wires.dedup();
        wires
    }
}

fn write<W: Word>(game: &Bayonet<W>, position: &Position<W>) -> String {
    let [white, black] = Player::BOTH.map(|player| match position.side(player).clock {
        Clock::STOPPED => "-".into(),
        Clock::LOST => "x".into(),
        Clock(moves) => moves.to_string(),
    });
    Fields::write(game, position, [PHASE_NAMES[position.phase as usize].into(), white, black])
}

fn read<W: Word>(game: &Bayonet<W>, text: &str) -> Result<Position<W>> {
    let fields = Fields::read(game, text, ["phase", "White's clock", "Black's clock"])?;
    let Fields { pieces, player, own: [phase, clocks @ ..], turns } = fields;
    let phase = text::find("phase", &phase, &PHASE_NAMES).map_err(Error::position)?;
    let mut position = Position::empty(player, PHASES[phase], turns);
    for (square, owner, kind) in pieces {
        position.put(game.size, square, owner, KINDS[kind]);
    }
    let mut faults = Vec::new();
    for (player, clock) in Player::BOTH.into_iter().zip(clocks) {
        faults.extend(check_pieces(&position, player).err());
        match read_clock(game, &position, player, &clock) {
            Ok(clock) => position.side_mut(player).clock = clock,
            Err(fault) => faults.push(fault),
        }
    }
    if !faults.is_empty() {
        return Err(Error::position(faults.join("; ")));
    }
    let check = if position.phase == Phase::Place { check_placement } else { check_play };
    check(game, &position).map_err(Error::position)?;
    Ok(position)
}

fn check_pieces<W: Word>(position: &Position<W>, player: Player) -> Result<(), String> {
    let side = position.side(player);
    match (side.soldiers().count(), side.prisoner.count()) {
        (count, _) if count > SOLDIERS => {
            Err(format!("{player} has {count} soldiers, and B3 gives {SOLDIERS}"))
        }
        (_, count @ 2..) => Err(format!("{player} has {count} prisoners, and B3 gives 1")),
        _ => Ok(()),
    }
}

fn read_clock<W: Word>(
    game: &Bayonet<W>,
    position: &Position<W>,
    player: Player,
    field: &str,
) -> Result<Clock, String> {
    let (side, limit) = (position.side(player), game.escape_turns);
    let fault = match (field, text::number::<u8>(field).filter(|&moves| moves <= limit)) {
        ("-" | "x", _) if side.freed().any() => {
            "must be a number while its freed prisoner is on the board"
        }
        ("-", _) => return Ok(Clock::STOPPED),
        ("x", _) if !game.expendable => "can be x only with captive=expendable",
        ("x", _) if side.prisoner.any() => "cannot be x while its captive is on the board",
        ("x", _) => return Ok(Clock::LOST),
        (_, Some(moves)) if side.freed().any() => return Ok(Clock(moves)),
        (_, Some(_)) => "cannot run without its freed prisoner on the board",
        (_, None) => &format!(
            "must be -, x or from 0 to escape_turns, which is {limit}, not {}",
            text::quote(field)
        ),
    };
    Err(format!("{player}'s clock {fault}"))
}

/// B4
fn check_placement<W: Word>(game: &Bayonet<W>, position: &Position<W>) -> Result<(), String> {
    let Position { ours, theirs, player, .. } = *position;
    // What a side has placed: its soldiers, then the other side's captive.
    let (we_placed, they_placed) =
        (ours.fighters | theirs.prisoner, theirs.fighters | ours.prisoner);
    let they_should = if player == Player::White { 0 } else { SOLDIERS + 1 };
    let fault = if position.turns != 0 {
        "the turns played must be 0"
    } else if ours.clock != Clock::STOPPED || theirs.clock != Clock::STOPPED {
        "no prisoner can have been freed"
    } else if position.occupied().count() == 2 * (SOLDIERS + 1) {
        "all 14 pieces cannot be down"
    } else if theirs.prisoner.any() || they_placed.count() != they_should {
        &format!(
            "it cannot be {player} to act: White places six soldiers and the black captive, and then Black its seven pieces"
        )
    } else if ((we_placed | they_placed.flip(game.size.ranks)) & !game.set_up).any() {
        "each piece stands on the two ranks nearest to the side that placed it"
    } else {
        return Ok(());
    };
    Err(format!("during the placement (B4), {fault}"))
}

fn check_play<W: Word>(game: &Bayonet<W>, position: &Position<W>) -> Result<(), String> {
    let losses = outcome::losses(game, position);
    let after = position.phase == Phase::After;
    let fault = if losses.iter().all(|[outright @ .., _]| outright.contains(&true)) {
        "both sides have won by B13 to B15"
    } else if losses.iter().all(|&[.., out_of_time]| out_of_time) {
        "both clocks are at 0"
    } else if after && outcome::decision(game, position).is_some() {
        "the phase cannot be after: the game is over, which ends the turn (B5)"
    } else if after && !outcome::turn_goes_on(game, position, &mut Legal::default()) {
        "the phase cannot be after: only end is left, which ends the turn (B5)"
    } else {
        return Ok(());
    };
    Err(fault.into())
}
