//! How games end.

use core::fmt;

use crate::board::Player;

/// Why a game ended. The numbers are those of a batch's `reason` output, where 0 is "not ended".
///
/// A reason without a rule's number is a *conclusion*, which no position has: see
/// [`State::conclude`](crate::State::conclude).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(not(target_os = "cuda"), derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
#[repr(u8)]
pub enum Reason {
    /// B13: a freed prisoner reached his home rank.
    Escaped = 1,
    /// B14: a prisoner was captured.
    PrisonerCaptured = 2,
    /// B15: a side has no fighter left.
    SoldiersCaptured = 3,
    /// B16: a side's clock ran out.
    OutOfTime = 4,
    /// B17, M22: the side to move has no action.
    NoMoves = 5,
    /// B18, M23: the turn limit was reached.
    TurnLimit = 6,
    /// M19: a Leader was captured.
    LeaderCaptured = 7,
    /// M20: only the two Leaders are left.
    BareLeaders = 8,
    /// M21: no turn saves the Leader.
    Checkmate = 9,
    /// A player gave an illegal action where that loses the game, or did not play.
    Forfeit = 10,
    /// A player gave up.
    Resignation = 11,
    /// A player took too long to think.
    Timeout = 12,
    /// The players agreed on the result.
    Agreement = 13,
}

impl Reason {
    /// Every reason, in the order of their numbers.
    pub const ALL: &[Self] = &[
        Self::Escaped,
        Self::PrisonerCaptured,
        Self::SoldiersCaptured,
        Self::OutOfTime,
        Self::NoMoves,
        Self::TurnLimit,
        Self::LeaderCaptured,
        Self::BareLeaders,
        Self::Checkmate,
        Self::Forfeit,
        Self::Resignation,
        Self::Timeout,
        Self::Agreement,
    ];

    /// The name in the rule book, such as `"leader_captured"`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Escaped => "escaped",
            Self::PrisonerCaptured => "prisoner_captured",
            Self::SoldiersCaptured => "soldiers_captured",
            Self::OutOfTime => "out_of_time",
            Self::NoMoves => "no_moves",
            Self::TurnLimit => "turn_limit",
            Self::LeaderCaptured => "leader_captured",
            Self::BareLeaders => "bare_leaders",
            Self::Checkmate => "checkmate",
            Self::Forfeit => "forfeit",
            Self::Resignation => "resignation",
            Self::Timeout => "timeout",
            Self::Agreement => "agreement",
        }
    }

    /// Whether it is the players who end a game for this reason, and not its position.
    pub const fn is_conclusion(self) -> bool {
        matches!(self, Self::Forfeit | Self::Resignation | Self::Timeout | Self::Agreement)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    not(target_os = "cuda"),
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Outcome {
    /// Nobody after a draw or at the turn limit.
    pub winner: Option<Player>,
    /// Why the game ended.
    pub reason: Reason,
}

impl Outcome {
    pub(crate) const fn loss(loser: Player, reason: Reason) -> Self {
        Self { winner: Some(loser.opponent()), reason }
    }

    pub(crate) const fn undecided(reason: Reason) -> Self {
        Self { winner: None, reason }
    }

    /// Whether the turn limit cut the game short.
    pub fn truncated(self) -> bool {
        self.reason == Reason::TurnLimit
    }

    /// White's reward, then Black's: 1 for a win, -1 for a loss and otherwise 0.
    pub fn rewards(self) -> [f32; 2] {
        match self.winner {
            Some(Player::White) => [1.0, -1.0],
            Some(Player::Black) => [-1.0, 1.0],
            None => [0.0, 0.0],
        }
    }
}

/// Shows `White wins (checkmate)` or `no winner (turn_limit)`.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "{winner} wins ({})", self.reason),
            None => write!(f, "no winner ({})", self.reason),
        }
    }
}
