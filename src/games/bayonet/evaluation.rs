//! What a search knows of Bayonet.

#![cfg(not(target_os = "cuda"))]

use super::moves::{Action, Legal};
use super::position::{Phase, Position};
use super::{Bayonet, drive, features, greedy};
use crate::board::Word;
use crate::board::cpu::Cpu;
use crate::games::network::{Aligned, Features, Network};
use crate::games::{Evaluation, Game, Glimpse, Tuning};

static WEIGHTS: &Aligned<[u8]> = &Aligned(*include_bytes!("weights.bin"));
static NETWORK: Network<'_> = Network::read(&WEIGHTS.0);

const SOLDIER: i32 = 100;
/// The gain of an action that ends the game.
const DECISIVE: i32 = 10_000;

impl<W: Word> Evaluation for Bayonet<W> {
    const TUNING: Tuning = Tuning {
        step: 16,
        late_move_reduction: 10,
        later_action_reduction: 16,
        end: 0,
        slack: 16,
        losing_slack: 96,
        glance: 64,
        margin: 80,
        history: 128,
        end_bonus: 12,
        drive_weight: 8,
        plan_bonus: 35,
    };
    const FEATURES: usize = features::FEATURES;

    fn network() -> &'static Network<'static> {
        &NETWORK
    }

    #[inline(always)]
    fn describe<C: Cpu, F: Features>(
        &self,
        _: C,
        position: &Position<W>,
        ours: &mut F,
        theirs: &mut F,
    ) {
        features::describe(self, position, ours);
        features::describe(self, &self.pass(position), theirs);
    }

    #[inline(always)]
    fn rule_of_thumb(&self, position: &Position<W>) -> i32 {
        greedy::rule_of_thumb(self, position)
    }

    #[inline(always)]
    fn drive(&self, position: &Position<W>) -> i32 {
        drive::drive(self, position)
    }

    #[inline(always)]
    fn turn_limit(&self) -> u32 {
        self.turn_limit
    }

    #[inline(always)]
    fn is_settled(position: &Position<W>) -> bool {
        position.phase == Phase::Move
    }

    #[inline(always)]
    fn is_pressed(position: &Position<W>) -> bool {
        position.ours.freed().any()
    }

    #[inline(always)]
    fn pass(&self, position: &Position<W>) -> Position<W> {
        let mut other = Position { phase: Phase::Move, ..*position };
        other.turn_over(self.size);
        other
    }

    #[inline(always)]
    fn glimpse<C: Cpu>(
        &self,
        cpu: C,
        position: &Position<W>,
        mut action: Action,
        scratch: &mut Legal<W>,
    ) -> Glimpse<Position<W>> {
        let mut after = *position;
        loop {
            if let Some(outcome) = self.play(cpu, &mut after, action, scratch) {
                return Glimpse::Over(outcome);
            }
            action = match after.phase {
                Phase::Move => return Glimpse::Board(after),
                Phase::After => Action::END,
                // The rest of a set-up spreads from the middle of the front rank.
                Phase::Place => self.choose(cpu, &after, scratch, |squares| squares * 3 / 4),
            };
        }
    }

    /// Captures, what wins, a prisoner's way home after the fighter's move, and `end`.
    #[inline(always)]
    fn forcing(
        &self,
        position: &Position<W>,
        legal: &Legal<W>,
        mut visit: impl FnMut(Action, i32),
    ) {
        let (ours, theirs, home) = (&position.ours, &position.theirs, self.homes[0]);
        let contact = self.adjacent(ours.captive() & home);
        match position.phase {
            Phase::Place => return,
            Phase::After if legal.declarations > 1 && contact.any() => {
                return visit(Action::FREE, DECISIVE);
            }
            Phase::After => visit(Action::END, 0),
            Phase::Move => {}
        }
        let after = position.phase == Phase::After;
        let beset = theirs.all() & self.adjacent(ours.fighters);
        let promising = self.adjacent(beset) | contact | home.when(ours.freed().any());
        for (direction, targets) in legal.targets.into_iter().enumerate() {
            let homeward = after && direction == 2;
            for to in (targets & (promising | self.board.when(homeward))).bits() {
                let action = Action::onto(position, to, direction < 2, direction % 2 == 0);
                let (from, mut next) = (W::only(action.from), *position);
                if (from & ours.fighters).any() {
                    self.move_fighter(&mut next, action);
                }
                let captured = (theirs.all() ^ next.theirs.all()).count() as i32;
                let frees = !after && (W::only(to) & contact).any();
                if frees
                    || next.theirs.prisoner != theirs.prisoner
                    || (next.ours.freed() & home).any()
                {
                    visit(action, DECISIVE);
                } else if captured > 0 || (homeward && (from & ours.prisoner).any()) {
                    visit(action, SOLDIER * captured + 1);
                }
            }
        }
    }
}
