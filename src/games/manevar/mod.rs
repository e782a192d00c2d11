//! Manevar. The comments cite `docs/rules/manevar.md`.

mod drive;
mod encoding;
mod evaluation;
mod explanation;
mod features;
mod greedy;
mod hints;
mod mate;
mod moves;
mod notation;
mod observation;
mod outcome;
mod position;
mod rules;
mod validity;

use crate::board::cpu::Cpu;
use crate::board::{ActionKind, Intent, Outcome, Player, Size, Square};
use crate::games::{Faults, Game, IdBuffer, Profile, Shape, Words};
use encoding::Action;
use moves::Legal;
use observation::View;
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
    planes: &observation::PLANES,
    special_actions: &[ActionKind::Sacrifice, ActionKind::End],
    action_examples: "f4-f6, f6xg7, d5:d9, sac@e6 or end",
    board_rule: "M1",
    step_cost: 250,
};

impl Game for Manevar {
    type Position = Position;
    type Action = Action;
    type Legal = Legal;
    type View = View;

    const PROFILE: &'static Profile = &PROFILE;
    const WORDS: usize = 13;
    const SEARCHES: bool = true;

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
    fn pack(position: &Position) -> Words {
        position.pack()
    }

    #[inline(always)]
    fn unpack(&self, words: &Words) -> Position {
        Position::unpack(words)
    }

    #[inline(always)]
    fn check<C: Cpu>(
        &self,
        cpu: C,
        position: &Position,
        scratch: &mut Legal,
        fault: &mut impl Faults,
    ) {
        validity::check(self, cpu, position, scratch, fault);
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
    fn each_id(&self, _: &Position, legal: &Legal, visit: impl FnMut(u16)) {
        encoding::each_id(legal, visit);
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
        observation::observe(self, cpu, position, viewer, out);
    }

    #[inline(always)]
    fn view<C: Cpu>(&self, cpu: C, position: &Position, viewer: Player) -> View {
        View::new(self, cpu, position, viewer)
    }

    #[inline(always)]
    fn observe_square(&self, view: &View, square: Square, put: impl FnMut(u8)) {
        view.observe_square(square, put);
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
