//! Manevar. The comments cite `docs/rules/manevar.md`.

mod encoding;
mod evaluation;
mod explanation;
mod hints;
mod mate;
mod moves;
mod notation;
mod outcome;
mod position;
mod rules;

use crate::board::cpu::Cpu;
use crate::board::{ActionKind, Intent, Outcome, Player, Size};
use crate::games::{Game, IdBuffer, Profile, Shape};
use encoding::Action;
use moves::Legal;
use position::Position;
use rules::HouseRules;
pub(crate) use rules::Manevar;

/// M1.
const SIZE: Size = Size { files: 13, ranks: 12 };

pub(crate) static PROFILE: Profile = Profile {
    name: "manevar",
    rule_book: ('M', 23),
    house_rules: rules::HOUSE_RULES,
    shape: |_| Shape {
        size: SIZE,
        action_planes: encoding::ACTION_PLANES,
        max_legal_actions: moves::MAX_LEGAL_ACTIONS,
    },
    pieces: &position::PIECE_TYPES,
    planes: &encoding::PLANES,
    special_actions: &[ActionKind::Sacrifice, ActionKind::End],
    action_examples: "f4-f6, f6xg7, d5:d9, sac@e6 or end",
    board_rule: "M1",
    step_cost: 250,
};

impl Game for Manevar {
    type Position = Position;
    type Action = Action;
    type Legal = Legal;

    const PROFILE: &'static Profile = &PROFILE;

    #[inline(always)]
    fn new(codes: &[u32]) -> Self {
        Self::under(HouseRules::new(codes))
    }

    #[inline(always)]
    fn size(&self) -> Size {
        SIZE
    }

    #[inline(always)]
    fn start(&self) -> Position {
        Position::START
    }

    #[inline(always)]
    fn player(position: &Position) -> Player {
        position.player
    }

    #[inline(always)]
    fn turns(position: &Position) -> u32 {
        position.turns
    }

    fn hash(position: &Position) -> u64 {
        position.hash()
    }

    #[inline(always)]
    fn generate<C: Cpu>(&self, cpu: C, position: &Position, legal: &mut Legal) -> Option<Outcome> {
        outcome::generate(self, cpu, position, legal)
    }

    #[inline(always)]
    fn play<C: Cpu>(
        &self,
        cpu: C,
        position: &mut Position,
        action: Action,
        legal: &mut Legal,
    ) -> Option<Outcome> {
        outcome::play(self, cpu, position, action, legal)
    }

    #[inline(always)]
    fn count(legal: &Legal) -> usize {
        legal.count()
    }

    #[inline(always)]
    fn choose<C: Cpu>(
        &self,
        cpu: C,
        _: &Position,
        legal: &Legal,
        choose: impl FnOnce(usize) -> usize,
    ) -> Action {
        legal.choose(cpu, choose)
    }

    #[inline(always)]
    fn list<'a, C: Cpu>(
        &self,
        cpu: C,
        _: &Position,
        legal: &Legal,
        buffer: &'a mut IdBuffer,
    ) -> &'a [u16] {
        encoding::list(cpu, legal, buffer)
    }

    #[inline(always)]
    fn decode(&self, id: u16) -> Action {
        Action::from_id(id)
    }

    #[inline(always)]
    fn encode(&self, action: Action) -> u16 {
        action.id()
    }

    #[inline(always)]
    fn observe<C: Cpu>(&self, cpu: C, position: &Position, viewer: Player, out: &mut [u8]) {
        encoding::observe(self, cpu, position, viewer, out);
    }

    fn intent(&self, id: u16) -> Option<Intent> {
        encoding::intent(id)
    }

    fn id(&self, intent: Intent) -> Option<u16> {
        encoding::id(intent)
    }

    fn mirror_plane(&self, plane: usize) -> usize {
        encoding::mirror_plane(plane)
    }

    fn mirror(&self, position: &Position) -> Position {
        position.mirror()
    }
}
