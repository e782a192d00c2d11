//! The [`Game`] trait: all that generic code may know of a game.

mod fields;
mod lore;

use std::fmt::Debug;

use crate::action::{ActionKind, Intent};
use crate::cpu::{Cpu, with_cpu};
use crate::error::Result;
use crate::explanation::{Citation, Permit};
use crate::grid::{Size, Square};
use crate::house_rule::HouseRule;
use crate::outcome::Outcome;
use crate::piece::{Piece, PieceType, Player};
use crate::tensor::Plane;
pub(crate) use fields::Fields;
pub(crate) use lore::{Clock, Lore};

/// Room for the ids of any position's legal actions, and for [`Game::list`] to overshoot.
pub(crate) type IdBuffer = [u16; 1024];
pub(crate) const ID_BUFFER: IdBuffer = [0; 1024];

/// What is known of a game before its house rules are chosen.
pub(crate) struct Profile {
    pub name: &'static str,
    /// The first letter of its rules' numbers, and how many there are.
    pub rule_book: (char, u8),
    pub house_rules: &'static [HouseRule],
    /// Refuses codes of house rules that do not go together.
    pub check_house_rules: fn(&[u32]) -> Result<(), String>,
    /// The extent of the arrays, given the codes of the house rules.
    pub shape: fn(&[u32]) -> Shape,
    pub pieces: &'static [PieceType],
    pub planes: &'static [Plane],
    /// The kinds of action without a pair of squares.
    pub special_actions: &'static [ActionKind],
    /// Each form of action, for a message.
    pub action_examples: &'static str,
    /// The rule that gives the board its extent.
    pub board_rule: &'static str,
    #[cfg_attr(not(feature = "check"), allow(dead_code, reason = "it is for the tools"))]
    pub lore: Lore,
    /// Roughly what a step costs, in nanoseconds. It decides when threads are worth waking.
    pub step_cost: usize,
}

/// The extent of a game's arrays under its house rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub size: Size,
    pub action_planes: usize,
    pub max_legal_actions: usize,
}

/// A game under one set of house rules.
///
/// Ids are from the acting player's side of the board. Methods that take a [`Cpu`] are the hot
/// ones: they allocate nothing and are inlined into code compiled for it.
pub(crate) trait Game: Clone + Send + Sync + 'static {
    type Position: Copy + Debug + Eq + Send + Sync + 'static;
    /// An action in the form that is quickest to play.
    type Action: Copy;
    /// A position's legal actions in the form that is quickest to generate.
    type Legal: Default;

    const PROFILE: &'static Profile;

    fn size(&self) -> Size;
    fn start(&self) -> Self::Position;
    fn player(position: &Self::Position) -> Player;
    fn turns(position: &Self::Position) -> u32;
    /// Whether pieces are still being placed.
    fn is_setting_up(_: &Self::Position) -> bool {
        false
    }
    /// The same on every platform.
    fn hash(position: &Self::Position) -> u64;

    /// Judges a position: fills `legal`, which is empty if there is an outcome.
    fn survey<C: Cpu>(
        &self,
        cpu: C,
        position: &Self::Position,
        legal: &mut Self::Legal,
    ) -> Option<Outcome>;

    /// Plays a legal action, and surveys the position that results.
    fn play<C: Cpu>(
        &self,
        cpu: C,
        position: &mut Self::Position,
        action: Self::Action,
        legal: &mut Self::Legal,
    ) -> Option<Outcome>;

    fn count(legal: &Self::Legal) -> usize;

    /// The legal action numbered `choose(count)`, in an order that is the same on every CPU.
    fn choose<C: Cpu>(
        &self,
        cpu: C,
        position: &Self::Position,
        legal: &Self::Legal,
        choose: impl FnOnce(usize) -> usize,
    ) -> Self::Action;

    /// The ids of the legal actions, ascending.
    fn list<'a, C: Cpu>(
        &self,
        cpu: C,
        position: &Self::Position,
        legal: &Self::Legal,
        buffer: &'a mut IdBuffer,
    ) -> &'a [u16];

    /// Surveys a position for [`Game::list`] alone.
    fn legal_ids<'a>(&self, position: &Self::Position, buffer: &'a mut IdBuffer) -> &'a [u16] {
        let mut legal = Self::Legal::default();
        let len = with_cpu!(|cpu| {
            self.survey(cpu, position, &mut legal);
            self.list(cpu, position, &legal, buffer).len()
        });
        &buffer[..len]
    }

    /// How good a running game looks for the side to act, within ±20,000; a foot soldier is 100.
    fn evaluate(&self, position: &Self::Position) -> i32;
    /// Whether [`Game::evaluate`] can be taken as it stands, with no turn left to finish.
    fn is_settled(position: &Self::Position) -> bool;
    /// Visits the legal actions that a search follows past its horizon, each with roughly what it
    /// gains. A position that is not settled has at least one.
    fn forcing(
        &self,
        position: &Self::Position,
        legal: &Self::Legal,
        visit: impl FnMut(Self::Action, i32),
    );

    /// The action of an id that is legal.
    fn decode(&self, id: u16) -> Self::Action;
    fn encode(&self, action: Self::Action) -> u16;

    /// Writes every byte of `viewer`'s observation, channels first.
    fn observe<C: Cpu>(&self, cpu: C, position: &Self::Position, viewer: Player, out: &mut [u8]);

    /// What an id in range says, on squares as the acting player sees them.
    fn intent(&self, id: u16) -> Option<Intent>;
    /// The inverse of [`Game::intent`], for squares of the board.
    fn id(&self, intent: Intent) -> Option<u16>;
    /// The plane of ids that mirrors `plane`. The last plane, which has no squares, is not asked.
    fn mirror_plane(&self, plane: usize) -> usize;
    /// The position mirrored left to right.
    fn mirror(&self, position: &Self::Position) -> Self::Position;

    fn read(&self, text: &str) -> Result<Self::Position>;
    fn write(&self, position: &Self::Position) -> String;

    fn piece_at(&self, position: &Self::Position, square: Square) -> Option<Piece>;
    /// What it would be for the piece on `from` to act on `to`.
    fn kind(&self, position: &Self::Position, from: Square, to: Square) -> ActionKind;

    /// Reads the rule book, without the generator, for an action on the board in a running game.
    fn judge(&self, position: &Self::Position, intent: Intent) -> Result<Permit, Citation>;
    fn explain_outcome(&self, position: &Self::Position, outcome: Outcome) -> Citation;

    /// The pieces that are locked in combat.
    fn engaged(&self, _: &Self::Position) -> Vec<Square> {
        Vec::new()
    }
    /// The squares in range of a player's pieces.
    fn covered(&self, _: &Self::Position, _by: Player) -> Vec<Square> {
        Vec::new()
    }
    /// The pieces that could capture a player's Leader.
    fn threats(&self, _: &Self::Position, _to: Player) -> Vec<Square> {
        Vec::new()
    }
    fn clock(&self, _: &Self::Position, _: Player) -> Option<u8> {
        None
    }
    /// For each wire, the number of ranks on White's side of it.
    fn wires(&self) -> Vec<u8> {
        Vec::new()
    }
}
