//! What keeps a player from shuffling.
//!
//! The network knows what a position is worth against a good opponent, and often it is best left as it
//! is. So a search also counts its gains in [`Evaluation::drive`] when it is well ahead, when it has
//! been repeating itself, and when the opponent only paces. One that is behind is content to wait.

use std::collections::BTreeSet;

use super::score::{self, Judge};
use crate::board::Player;
use crate::board::cpu::with_cpu;
use crate::games::{Evaluation, Game};

/// The turns that a search knows of, both sides' counted.
pub(crate) const RECENT_TURNS: usize = 40;
/// The strength at which the drive counts in full.
const FULL: i32 = 16;
/// The score from which a side is ahead, and what more gives it a unit of strength.
const LEAD: i32 = 256;
const LEAD_STEP: i32 = 128;

/// The position in which a turn started, and its first action.
pub(crate) type Opening<G> = (<G as Game>::Position, u16);

/// How much a search wants to get on.
#[derive(Clone, Copy)]
pub(super) struct Urge {
    player: Player,
    strength: i32,
    /// The player's drive when its turn started.
    baseline: i32,
}

impl Urge {
    pub const NONE: Self = Self { player: Player::White, strength: 0, baseline: 0 };

    /// What it adds to the score of a position in which a turn starts.
    #[inline(always)]
    pub fn bonus<G: Evaluation>(&self, game: &G, position: &G::Position) -> i32 {
        if self.strength == 0 {
            return 0;
        }
        let is_ours = G::player(position) == self.player;
        let gain =
            game.drive(&if is_ours { *position } else { game.pass(position) }) - self.baseline;
        gain * if is_ours { self.strength } else { -self.strength } / FULL
    }
}

/// What a game's last turns mean for a search. It is the same all through a turn.
pub(super) struct Progress {
    pub urge: Urge,
    /// The keys of the positions in which the player has ended them.
    pub visited: Vec<u64>,
    /// If the opponent only paces: the first action of each turn in which it did, the latest first.
    pub habits: Vec<u16>,
}

impl Progress {
    /// `turns` include the one under way.
    pub fn new<G: Evaluation>(
        judge: &Judge<'_, G>,
        root: &G::Position,
        turns: &[Opening<G>],
    ) -> Self {
        let (start, turns) = match turns.split_last() {
            Some(((start, _), earlier)) if !G::is_settled(root) => (start, earlier),
            _ => (root, turns),
        };
        let (player, latest) = (G::player(root), turns.iter().rev().take(RECENT_TURNS));
        let (ours, theirs): (Vec<&Opening<G>>, Vec<_>) =
            latest.partition(|turn| G::player(&turn.0) == player);
        let visited =
            theirs.iter().map(|(position, _)| score::key(&judge.game, position)).collect();
        let lead = G::is_settled(start).then(|| with_cpu!(|cpu| judge.evaluate(cpu, start)));
        let Some(lead) = lead.filter(|&lead| lead >= -LEAD) else {
            return Self { urge: Urge::NONE, visited, habits: Vec::new() };
        };
        let habits = habits(&theirs.iter().map(|turn| turn.1).collect::<Vec<_>>());
        let repeats = ours.len() - ours.iter().map(|turn| turn.1).collect::<BTreeSet<_>>().len();
        let against_pacing = if habits.is_empty() { 0 } else { G::TUNING.drive_weight };
        let strength =
            against_pacing.max(repeats as i32 - 2).max((lead - LEAD) / LEAD_STEP).min(FULL);
        Self { urge: Urge { player, strength, baseline: judge.game.drive(start) }, visited, habits }
    }
}

/// Those of some actions that come more than once, if most do, and the first two.
fn habits(ids: &[u16]) -> Vec<u16> {
    let is_habit = |id: &u16| ids.iter().filter(|&other| other == id).count() > 1;
    let habits: Vec<_> = ids.iter().copied().filter(is_habit).collect();
    let paces =
        habits.len() >= 4 && 4 * habits.len() >= 3 * ids.len() && ids[..2].iter().all(is_habit);
    if paces { habits } else { Vec::new() }
}
