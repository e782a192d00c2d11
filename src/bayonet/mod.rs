//! Bayonet. The comments cite `docs/rules/bayonet.md`.

mod encoding;
mod evaluation;
mod explanation;
mod lore;
mod moves;
mod notation;
mod outcome;
mod position;
mod rules;

use crate::action::{ActionKind, Intent};
use crate::cpu::Cpu;
use crate::error::Result;
use crate::explanation::{Citation, Permit};
use crate::game::{Game, IdBuffer, Profile};
use crate::grid::{Size, Square, Word};
use crate::outcome::Outcome;
use crate::piece::{Piece, Player};
use moves::{Action, Legal};
use position::{Kind, Phase, Position};
pub(crate) use rules::Bayonet;

pub(crate) static PROFILE: Profile = Profile {
    name: "bayonet",
    rule_book: ('B', 18),
    house_rules: &rules::HOUSE_RULES,
    check_house_rules: rules::check,
    shape: |codes| encoding::shape(rules::size(codes)),
    pieces: &position::PIECE_TYPES,
    planes: &encoding::PLANES,
    special_actions: &[ActionKind::Place, ActionKind::Free, ActionKind::End],
    action_examples: "@c1, c2-c3, free or end",
    board_rule: "B1",
    lore: lore::LORE,
    step_cost: 70,
};

impl<W: Word> Game for Bayonet<W> {
    type Position = Position<W>;
    type Action = Action;
    type Legal = Legal<W>;

    const PROFILE: &'static Profile = &PROFILE;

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
    fn survey<C: Cpu>(
        &self,
        _: C,
        position: &Position<W>,
        legal: &mut Legal<W>,
    ) -> Option<Outcome> {
        outcome::survey(self, position, legal)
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
        _: C,
        position: &Position<W>,
        legal: &Legal<W>,
        buffer: &'a mut IdBuffer,
    ) -> &'a [u16] {
        encoding::list(self, position, legal, buffer)
    }

    #[inline(always)]
    fn evaluate(&self, position: &Position<W>) -> i32 {
        evaluation::evaluate(self, position)
    }

    #[inline(always)]
    fn is_settled(position: &Position<W>) -> bool {
        position.phase != Phase::After
    }

    #[inline(always)]
    fn forcing(&self, position: &Position<W>, legal: &Legal<W>, visit: impl FnMut(Action, i32)) {
        evaluation::forcing(self, position, legal, visit);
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
        encoding::observe(self, cpu, position, viewer, out);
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

    fn read(&self, text: &str) -> Result<Position<W>> {
        notation::read(self, text)
    }

    fn write(&self, position: &Position<W>) -> String {
        notation::write(self, position)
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
