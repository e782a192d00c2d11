//! Bayonet. The comments cite `docs/rules/bayonet.md`.

mod drive;
mod encoding;
mod evaluation;
mod explanation;
mod features;
mod greedy;
mod hints;
mod moves;
mod notation;
mod observation;
mod outcome;
mod position;
mod rules;
mod validity;

use crate::board::cpu::Cpu;
use crate::board::{ActionKind, Intent, Outcome, Player, Size, Square, Word};
use crate::games::{Faults, Game, IdBuffer, Profile, Words};
use moves::{Action, Legal};
use observation::View;
use position::{Phase, Position};
pub(crate) use rules::Bayonet;
use rules::HouseRules;

const STANDARD: Size = Size { files: 8, ranks: 8 };

pub(crate) static PROFILE: Profile = Profile {
    name: "bayonet",
    rule_book: ('B', 18),
    house_rules: rules::HOUSE_RULES,
    shape: |codes| encoding::shape(HouseRules::new(codes).size()),
    pieces: &position::PIECE_TYPES,
    planes: &observation::PLANES,
    special_actions: &[ActionKind::Place, ActionKind::Free, ActionKind::End],
    action_examples: "@c1, c2-c3, free or end",
    board_rule: "B1",
    step_cost: 70,
};

impl<W: Word> Bayonet<W> {
    /// Hot code is compiled apart for this board, where every length is a constant and a bit is a cell.
    #[inline(always)]
    fn is_standard(&self) -> bool {
        self.size == STANDARD && W::STRIDE == STANDARD.files
    }
}

impl<W: Word> Game for Bayonet<W> {
    type Position = Position<W>;
    type Action = Action;
    type Legal = Legal<W>;
    type View = View<W>;

    const PROFILE: &'static Profile = &PROFILE;
    const WORDS: usize = 4 * size_of::<W>() / 8 + 1;

    #[inline(always)]
    fn new(codes: &[u32]) -> Self {
        Self::under(HouseRules::new(codes))
    }

    #[inline(always)]
    fn size(&self) -> Size {
        self.size
    }

    #[inline(always)]
    fn start(&self) -> Position<W> {
        Position::empty(Player::White, Phase::Place, 0)
    }

    #[inline(always)]
    fn player(position: &Position<W>) -> Player {
        position.player
    }

    #[inline(always)]
    fn turns(position: &Position<W>) -> u32 {
        position.turns
    }

    #[inline(always)]
    fn is_setting_up(position: &Position<W>) -> bool {
        position.phase == Phase::Place
    }

    fn hash(position: &Position<W>) -> u64 {
        position.hash()
    }

    #[inline(always)]
    fn pack(position: &Position<W>) -> Words {
        position.pack()
    }

    #[inline(always)]
    fn unpack(&self, words: &Words) -> Position<W> {
        Position::unpack(words, self.board)
    }

    #[inline(always)]
    fn check<C: Cpu>(
        &self,
        _: C,
        position: &Position<W>,
        _: &mut Legal<W>,
        fault: &mut impl Faults,
    ) {
        validity::check(self, position, fault);
    }

    #[inline(always)]
    fn generate<C: Cpu>(
        &self,
        _: C,
        position: &Position<W>,
        legal: &mut Legal<W>,
    ) -> Option<Outcome> {
        outcome::generate(self, position, legal)
    }

    #[inline(always)]
    fn play<C: Cpu>(
        &self,
        _: C,
        position: &mut Position<W>,
        action: Action,
        legal: &mut Legal<W>,
    ) -> Option<Outcome> {
        outcome::play(self, position, action, legal)
    }

    #[inline(always)]
    fn count(legal: &Legal<W>) -> usize {
        legal.count()
    }

    #[inline(always)]
    fn choose<C: Cpu>(
        &self,
        cpu: C,
        position: &Position<W>,
        legal: &Legal<W>,
        choose: impl FnOnce(usize) -> usize,
    ) -> Action {
        legal.nth(cpu, position, choose(legal.count()) as u32)
    }

    #[inline(always)]
    fn list<'a, C: Cpu>(
        &self,
        cpu: C,
        position: &Position<W>,
        legal: &Legal<W>,
        buffer: &'a mut IdBuffer,
    ) -> &'a [u16] {
        encoding::list(self, cpu, position, legal, buffer)
    }

    #[inline(always)]
    fn each_id(&self, position: &Position<W>, legal: &Legal<W>, visit: impl FnMut(u16)) {
        encoding::each_id(self, position, legal, visit);
    }

    #[inline(always)]
    fn decode(&self, id: u16) -> Action {
        encoding::decode(self, id)
    }

    fn encode(&self, action: Action) -> u16 {
        encoding::encode(self, action)
    }

    #[inline(always)]
    fn observe<C: Cpu>(&self, cpu: C, position: &Position<W>, viewer: Player, out: &mut [u8]) {
        observation::observe(self, cpu, position, viewer, out);
    }

    #[inline(always)]
    fn view<C: Cpu>(&self, _: C, position: &Position<W>, viewer: Player) -> View<W> {
        View::new(self, position, viewer)
    }

    #[inline(always)]
    fn observe_square(&self, view: &View<W>, square: Square, put: impl FnMut(u8)) {
        view.observe_square(self.size, square, put);
    }

    fn intent(&self, id: u16) -> Option<Intent> {
        encoding::intent(self.size, id)
    }

    fn id(&self, intent: Intent) -> Option<u16> {
        encoding::id(self.size, intent)
    }

    fn mirror_plane(&self, plane: usize) -> usize {
        encoding::mirror_plane(self.size, plane)
    }

    fn mirror(&self, position: &Position<W>) -> Position<W> {
        position.mirror(self.size)
    }
}
