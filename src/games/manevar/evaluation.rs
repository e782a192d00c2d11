//! What a search knows of Manevar.

#![cfg(not(target_os = "cuda"))]

use super::encoding::{Action, END, SACRIFICE};
use super::greedy::{self, WORTH};
use super::moves::Legal;
use super::position::{Position, Progress};
use super::{Manevar, drive, features, mate};
use crate::board::cpu::Cpu;
use crate::board::{Lanes, Outcome, Reason, Wide};
use crate::games::network::{Aligned, Features, Network};
use crate::games::{Evaluation, Glimpse, Tuning};

static WEIGHTS: &Aligned<[u8]> = &Aligned(*include_bytes!("weights.bin"));
static NETWORK: Network<'_> = Network::read(&WEIGHTS.0);

impl Evaluation for Manevar {
    const TUNING: Tuning = Tuning {
        step: 8,
        late_move_reduction: 6,
        later_action_reduction: 0,
        end: 12,
        slack: 4,
        losing_slack: 12,
        glance: 32,
        margin: 60,
        history: 32,
        end_bonus: 0,
        drive_weight: 16,
        plan_bonus: 80,
    };
    const FEATURES: usize = features::FEATURES;

    fn network() -> &'static Network<'static> {
        &NETWORK
    }

    #[inline(always)]
    fn describe<C: Cpu, F: Features>(
        &self,
        cpu: C,
        position: &Position,
        ours: &mut F,
        theirs: &mut F,
    ) {
        features::describe(self, cpu, position, ours, theirs);
    }

    #[inline(always)]
    fn rule_of_thumb(&self, position: &Position) -> i32 {
        greedy::rule_of_thumb(position)
    }

    #[inline(always)]
    fn drive(&self, position: &Position) -> i32 {
        drive::drive(position)
    }

    #[inline(always)]
    fn turn_limit(&self) -> u32 {
        self.turn_limit
    }

    #[inline(always)]
    fn is_settled(position: &Position) -> bool {
        position.progress == Progress::Start
    }

    #[inline(always)]
    fn is_pressed(position: &Position) -> bool {
        mate::within_reach(position)
    }

    #[inline(always)]
    fn pass(&self, position: &Position) -> Position {
        position.turned_over()
    }

    #[inline(always)]
    fn glimpse<C: Cpu>(
        &self,
        cpu: C,
        position: &Position,
        action: Action,
        scratch: &mut Legal,
    ) -> Glimpse<Position> {
        let mut after = *position;
        if after.perform(self, action)
            && let Progress::Owes(square) = after.progress
        {
            let helpers = after.sides().ours.helpers() & Wide::only(square).adjacent();
            let cheapest = helpers.bits().min_by_key(|&bit| WORTH[after.code(bit)]);
            after.remove(cheapest.map_or(Wide::EMPTY, Wide::only));
        }
        if after.sides().theirs.leader.is_empty() {
            Glimpse::Over(Outcome::loss(after.player.opponent(), Reason::LeaderCaptured))
        } else if mate::threats(self, cpu, &after, scratch).is_empty() {
            Glimpse::Board(after.turned_over())
        } else {
            Glimpse::Blunder
        }
    }

    /// Attacks, sacrifices and `end`.
    #[inline(always)]
    fn forcing(&self, position: &Position, legal: &Legal, mut visit: impl FnMut(Action, i32)) {
        for (plane, targets) in legal.planes() {
            let targets = if plane >= SACRIFICE { targets } else { targets & position.theirs };
            for to in targets.bits() {
                let action = Action { plane, to };
                let gain = match plane {
                    END => 0,
                    SACRIFICE => -WORTH[position.code(to)],
                    _ if position.kind(action.from()).is_some_and(|kind| kind.shoots()) => {
                        WORTH[position.code(to)]
                    }
                    _ => {
                        WORTH[position.code(to)] - WORTH[position.code(action.from())].min(640) / 16
                    }
                };
                visit(action, gain);
            }
        }
    }
}
