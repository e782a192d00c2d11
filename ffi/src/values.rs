//! Small values as plain structs and numbers.

use std::ffi::c_char;

use outflank::{Action, ActionKind, Outcome, Piece, Player, Reason, Square};

use crate::pointers::output;
use crate::status::{OUTFLANK_INVALID_ARGUMENT, Result, fail, guard, outflank_status};

/// In place of a player, a file, a rank, an id or a clock: there is none.
pub const OUTFLANK_NONE: i32 = -1;
/// The player who starts, from rank 1.
pub const OUTFLANK_WHITE: i32 = 0;
/// The other player.
pub const OUTFLANK_BLACK: i32 = 1;

/// A piece goes to an empty square: f4-f6. In Bayonet it may capture pieces beside it.
pub const OUTFLANK_ACTION_MOVE: i32 = 0;
/// A Manevar piece goes to an enemy's square: f6xg7.
pub const OUTFLANK_ACTION_CAPTURE: i32 = 1;
/// A Manevar piece removes an enemy and stays where it is: d5:d9.
pub const OUTFLANK_ACTION_SHOT: i32 = 2;
/// A Manevar player gives up a piece: sac@e6.
pub const OUTFLANK_ACTION_SACRIFICE: i32 = 3;
/// A Bayonet piece is set up: @c1.
pub const OUTFLANK_ACTION_PLACE: i32 = 4;
/// A Bayonet captive is taken one square: d1-d2.
pub const OUTFLANK_ACTION_STEP: i32 = 5;
/// A Bayonet captive is freed: free.
pub const OUTFLANK_ACTION_FREE: i32 = 6;
/// The rest of the turn is declined: end.
pub const OUTFLANK_ACTION_END: i32 = 7;

/// The game goes on.
pub const OUTFLANK_REASON_NONE: i32 = 0;
/// B13: a freed prisoner reached his home rank.
pub const OUTFLANK_REASON_ESCAPED: i32 = 1;
/// B14: a prisoner was captured.
pub const OUTFLANK_REASON_PRISONER_CAPTURED: i32 = 2;
/// B15: a side has no fighter left.
pub const OUTFLANK_REASON_SOLDIERS_CAPTURED: i32 = 3;
/// B16: a side's clock ran out.
pub const OUTFLANK_REASON_OUT_OF_TIME: i32 = 4;
/// B17, M22: the side to move has no action.
pub const OUTFLANK_REASON_NO_MOVES: i32 = 5;
/// B18, M23: the turn limit was reached.
pub const OUTFLANK_REASON_TURN_LIMIT: i32 = 6;
/// M19: a Leader was captured.
pub const OUTFLANK_REASON_LEADER_CAPTURED: i32 = 7;
/// M20: only the two Leaders are left.
pub const OUTFLANK_REASON_BARE_LEADERS: i32 = 8;
/// M21: no turn saves the Leader.
pub const OUTFLANK_REASON_CHECKMATE: i32 = 9;
/// A player gave an illegal action where that loses the game, or did not play. This reason and the
/// next three are no position's: see outflank_state_conclude().
pub const OUTFLANK_REASON_FORFEIT: i32 = 10;
/// A player gave up.
pub const OUTFLANK_REASON_RESIGNATION: i32 = 11;
/// A player took too long to think.
pub const OUTFLANK_REASON_TIMEOUT: i32 = 12;
/// The players agreed on the result.
pub const OUTFLANK_REASON_AGREEMENT: i32 = 13;

/// Observations as uint8_t, in the order (plane, rank, file). Add the flags below to change that.
pub const OUTFLANK_FORMAT_DEFAULT: u32 = 0;
/// Observations as float, with the same values.
pub const OUTFLANK_FORMAT_FLOAT: u32 = 1;
/// Observations in the order (rank, file, plane).
pub const OUTFLANK_FORMAT_CHANNELS_LAST: u32 = 2;

/// A square, counted from 0 at White's left corner a1. Where there is none, both are OUTFLANK_NONE.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct outflank_square {
    /// 0 is file a.
    pub file: i32,
    /// 0 is rank 1.
    pub rank: i32,
}

/// What stands on a square.
#[repr(C)]
pub struct outflank_piece {
    /// The square.
    pub square: outflank_square,
    /// Whose colour it has; OUTFLANK_NONE if the square is empty. A prisoner has his rescuer's.
    pub player: i32,
    /// Its ASCII letter in a position, a capital for White; 0 if the square is empty.
    pub letter: i32,
    /// Its name in the rule book, such as "heavy infantry".
    pub name: [c_char; 32],
}

/// An action taken apart.
#[repr(C)]
pub struct outflank_action {
    /// Its id in the position where it is played; OUTFLANK_NONE if it is illegal there.
    pub id: i32,
    /// An OUTFLANK_ACTION_ constant.
    pub kind: i32,
    /// The square of the piece that moves, captures, shoots or is stepped.
    pub from: outflank_square,
    /// The destination, the target, or the square of a placement or a sacrifice.
    pub to: outflank_square,
    /// The action in the game's notation.
    pub text: [c_char; 16],
}

/// How a game stands.
#[repr(C)]
pub struct outflank_outcome {
    /// An OUTFLANK_REASON_ constant; OUTFLANK_REASON_NONE while the game goes on.
    pub reason: i32,
    /// A player, or OUTFLANK_NONE.
    pub winner: i32,
    /// 1 if the turn limit cut the game short, and otherwise 0.
    pub truncated: i32,
}

/// Text with a closing NUL, cut between characters if it is too long.
pub(crate) fn inline_text<const N: usize>(text: &str) -> [c_char; N] {
    let fits = (0..N).rev().find(|&end| text.is_char_boundary(end)).unwrap_or_default();
    let mut array = [0; N];
    array.iter_mut().zip(text[..fits].bytes()).for_each(|(slot, byte)| *slot = byte as c_char);
    array
}

/// The item that one of a family of constants, numbered from 0, stands for.
pub(crate) fn choice<T: Clone>(name: &str, number: i32, items: &[T]) -> Result<T> {
    match usize::try_from(number).ok().and_then(|index| items.get(index)) {
        Some(item) => Ok(item.clone()),
        None => {
            let last = items.len() - 1;
            fail!(OUTFLANK_INVALID_ARGUMENT, "{name} must be from 0 to {last}, not {number}")
        }
    }
}

pub(crate) fn side(player: i32) -> Result<Player> {
    choice("player", player, &Player::BOTH)
}

pub(crate) fn reason_of(reason: i32) -> Result<Reason> {
    match Reason::ALL.iter().find(|&&known| known as i32 == reason) {
        Some(&reason) => Ok(reason),
        None => fail!(OUTFLANK_INVALID_ARGUMENT, "{reason} is no reason for a game to end"),
    }
}

impl outflank_square {
    /// The square, if the board has it.
    pub(crate) fn on(self, rules: &outflank::Rules) -> Result<Square> {
        let (Self { file, rank }, files, ranks) = (self, rules.files(), rules.ranks());
        if !(0..files as i32).contains(&file) || !(0..ranks as i32).contains(&rank) {
            fail!(
                OUTFLANK_INVALID_ARGUMENT,
                "file {file}, rank {rank} is off a board of {files} files and {ranks} ranks"
            );
        }
        Ok(Square::new(file as u8, rank as u8))
    }
}

impl From<Square> for outflank_square {
    fn from(square: Square) -> Self {
        Self { file: square.file.into(), rank: square.rank.into() }
    }
}

impl From<Option<Square>> for outflank_square {
    fn from(square: Option<Square>) -> Self {
        square.map_or(Self { file: OUTFLANK_NONE, rank: OUTFLANK_NONE }, Self::from)
    }
}

impl<P: Into<Option<Piece>>> From<(Square, P)> for outflank_piece {
    fn from((square, piece): (Square, P)) -> Self {
        let piece = piece.into();
        Self {
            square: square.into(),
            player: piece.map_or(OUTFLANK_NONE, |piece| piece.player as i32),
            letter: piece.map_or(0, |piece| piece.letter as i32),
            name: inline_text(piece.map_or("", |piece| piece.name)),
        }
    }
}

impl outflank_action {
    pub(crate) fn new(id: Option<u16>, action: Option<Action>) -> Self {
        let kind = match action.map(|action| action.kind) {
            Some(ActionKind::Move) => OUTFLANK_ACTION_MOVE,
            Some(ActionKind::Capture) => OUTFLANK_ACTION_CAPTURE,
            Some(ActionKind::Shot) => OUTFLANK_ACTION_SHOT,
            Some(ActionKind::Sacrifice) => OUTFLANK_ACTION_SACRIFICE,
            Some(ActionKind::Place) => OUTFLANK_ACTION_PLACE,
            Some(ActionKind::Step) => OUTFLANK_ACTION_STEP,
            Some(ActionKind::Free) => OUTFLANK_ACTION_FREE,
            Some(ActionKind::End) => OUTFLANK_ACTION_END,
            _ => OUTFLANK_NONE,
        };
        Self {
            id: id.map_or(OUTFLANK_NONE, i32::from),
            kind,
            from: action.and_then(|action| action.from).into(),
            to: action.and_then(|action| action.to).into(),
            text: inline_text(&action.map(|action| action.to_string()).unwrap_or_default()),
        }
    }
}

impl From<(&u16, Action)> for outflank_action {
    fn from((&id, action): (&u16, Action)) -> Self {
        Self::new(Some(id), Some(action))
    }
}

impl From<Option<Outcome>> for outflank_outcome {
    fn from(outcome: Option<Outcome>) -> Self {
        Self {
            reason: outcome.map_or(OUTFLANK_REASON_NONE, |outcome| outcome.reason as i32),
            winner: outcome.and_then(|outcome| outcome.winner).map_or(OUTFLANK_NONE, |p| p as i32),
            truncated: outcome.is_some_and(Outcome::truncated).into(),
        }
    }
}

/// The rule book's name for the reason that a game ended, such as "leader_captured".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_reason_name(
    reason: i32,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len) }?.text(reason_of(reason)?.name()))
}
