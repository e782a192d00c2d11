//! Actions as text and as fields.

use core::fmt;

use crate::board::Square;

/// What an action does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(target_os = "cuda"), derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ActionKind {
    /// A piece goes to an empty square: `f4-f6`. In Bayonet it may capture pieces beside it.
    Move,
    /// A Manevar piece goes to an enemy's square: `f6xg7`.
    Capture,
    /// A Manevar piece removes an enemy and stays where it is: `d5:d9`.
    Shot,
    /// A Manevar player gives up a piece: `sac@e6`.
    Sacrifice,
    /// A Bayonet piece is set up: `@c1`.
    Place,
    /// A Bayonet captive is taken one square: `d1-d2`.
    Step,
    /// A Bayonet captive is freed: `free`.
    Free,
    /// The rest of the turn is declined: `end`.
    End,
}

impl ActionKind {
    /// The variant's name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Move => "move",
            Self::Capture => "capture",
            Self::Shot => "shot",
            Self::Sacrifice => "sacrifice",
            Self::Place => "place",
            Self::Step => "step",
            Self::Free => "free",
            Self::End => "end",
        }
    }
}

/// An action taken apart. It is shown in the game's notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(target_os = "cuda"), derive(serde::Serialize))]
#[non_exhaustive]
pub struct Action {
    /// What it does.
    pub kind: ActionKind,
    /// The square of the piece that moves, captures, shoots or is stepped.
    pub from: Option<Square>,
    /// The destination, the target, or the square of a placement or a sacrifice.
    pub to: Option<Square>,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(from) = self.from {
            from.fmt(f)?;
        }
        f.write_str(match self.kind {
            ActionKind::Move | ActionKind::Step => "-",
            ActionKind::Capture => "x",
            ActionKind::Shot => ":",
            ActionKind::Sacrifice => "sac@",
            ActionKind::Place => "@",
            ActionKind::Free | ActionKind::End => self.kind.name(),
        })?;
        self.to.map_or(Ok(()), |to| to.fmt(f))
    }
}

/// All that an action's text or id says, before any rule is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intent {
    Pair(Square, Square),
    Place(Square),
    Sacrifice(Square),
    Free,
    End,
}

impl Intent {
    /// The same action on other squares.
    pub fn map(self, change: impl Fn(Square) -> Square) -> Self {
        match self {
            Self::Pair(from, to) => Self::Pair(change(from), change(to)),
            Self::Place(square) => Self::Place(change(square)),
            Self::Sacrifice(square) => Self::Sacrifice(change(square)),
            Self::Free | Self::End => self,
        }
    }

    /// The action's fields, given the kind that it has if it is a pair of squares.
    pub fn action(self, kind_of_pair: impl FnOnce(Square, Square) -> ActionKind) -> Action {
        let (kind, from, to) = match self {
            Self::Pair(from, to) => (kind_of_pair(from, to), Some(from), Some(to)),
            Self::Place(square) => (ActionKind::Place, None, Some(square)),
            Self::Sacrifice(square) => (ActionKind::Sacrifice, None, Some(square)),
            Self::Free => (ActionKind::Free, None, None),
            Self::End => (ActionKind::End, None, None),
        };
        Action { kind, from, to }
    }

    pub fn squares(self) -> impl Iterator<Item = Square> {
        let action = self.action(|_, _| ActionKind::Move);
        action.from.into_iter().chain(action.to)
    }
}
