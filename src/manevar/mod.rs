//! Manevar. The comments cite `docs/rules/manevar.md`.

mod encoding;
mod evaluation;
mod explanation;
mod lore;
mod mate;
mod moves;
mod notation;
mod outcome;
mod position;
mod rules;

use crate::action::{ActionKind, Intent};
use crate::cpu::Cpu;
use crate::error::Result;
use crate::explanation::{Citation, Permit};
use crate::game::{Game, IdBuffer, Profile, Shape};
use crate::grid::{Size, Square, Wide};
use crate::outcome::Outcome;
use crate::piece::{Piece, Player};
use encoding::Action;
use moves::Legal;
use position::Position;
pub(crate) use rules::Manevar;

/// M1.
const SIZE: Size = Size { files: 13, ranks: 12 };

pub(crate) static PROFILE: Profile = Profile {
    name: "manevar",
    rule_book: ('M', 23),
    house_rules: &rules::HOUSE_RULES,
    check_house_rules: |_| Ok(()),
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
    lore: lore::LORE,
    step_cost: 250,
};

impl Game for Manevar {
    type Position = Position;
    type Action = Action;
    type Legal = Legal;

    const PROFILE: &'static Profile = &PROFILE;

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
    fn survey<C: Cpu>(&self, cpu: C, position: &Position, legal: &mut Legal) -> Option<Outcome> {
        outcome::survey(self, cpu, position, legal)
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
    fn evaluate(&self, position: &Position) -> i32 {
        evaluation::evaluate(position)
    }

    #[inline(always)]
    fn is_settled(position: &Position) -> bool {
        position.progress == position::Progress::Start
    }

    #[inline(always)]
    fn forcing(&self, position: &Position, legal: &Legal, visit: impl FnMut(Action, i32)) {
        evaluation::forcing(position, legal, visit);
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

    fn read(&self, text: &str) -> Result<Position> {
        notation::read(self, text)
    }

    fn write(&self, position: &Position) -> String {
        notation::write(self, position)
    }

    fn piece_at(&self, position: &Position, square: Square) -> Option<Piece> {
        position.at(square).map(|(player, kind)| kind.piece(player))
    }

    fn kind(&self, position: &Position, from: Square, to: Square) -> ActionKind {
        match (position.at(from), position.at(to)) {
            (Some((player, kind)), Some((other, _))) if player != other => {
                if kind.shoots() {
                    ActionKind::Shot
                } else {
                    ActionKind::Capture
                }
            }
            _ => ActionKind::Move,
        }
    }

    fn judge(&self, position: &Position, intent: Intent) -> Result<Permit, Citation> {
        explanation::judge(self, position, intent)
    }

    fn explain_outcome(&self, position: &Position, outcome: Outcome) -> Citation {
        explanation::outcome(self, position, outcome)
    }

    fn engaged(&self, position: &Position) -> Vec<Square> {
        position.squares(position.sides().engaged())
    }

    fn covered(&self, position: &Position, by: Player) -> Vec<Square> {
        let (view, sides) = (position.seen_by(by), position.seen_by(by).sides());
        view.squares(self.range(&sides.ours, sides.empty) & Wide::BOARD)
    }

    fn threats(&self, position: &Position, to: Player) -> Vec<Square> {
        let view = position.seen_by(to);
        view.squares(mate::threats(self, crate::cpu::Portable, &view, &mut Legal::default()))
    }
}
