//! From a game that is chosen at run time to the code that is compiled for it.

#![cfg(not(target_os = "cuda"))]

use super::hints::{Hinted, Hints};
use super::{Evaluation, Game, Notation, Profile, Rules, with_games};

/// A game with all that the host has of it.
pub(crate) trait FullGame: Notation + Evaluation + Hinted {}

impl<G: Notation + Evaluation + Hinted> FullGame for G {}

/// A type that is generic over the game, such as a history or a batch.
pub(crate) trait Family {
    type Of<G: FullGame>;
}

/// The games themselves.
pub(crate) struct Itself;

impl Family for Itself {
    type Of<G: FullGame> = G;
}

/// Defines `GameKind`, `PerGame` and the macros that look inside one, from the list of games.
///
/// The list starts with a `$`, which the inner macros need for their own parameters.
macro_rules! list_games {
    ($d:tt $($(#[$doc:meta])* $kind:ident: $($variant:ident($game:ty) $(up to $side:literal)?),+;)*) => {
        /// One of the games.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
        #[serde(rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum GameKind {
            $($(#[$doc])* $kind,)*
        }

        impl GameKind {
            /// Every game.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub(crate) fn profile(self) -> &'static Profile {
                match self {
                    $(Self::$kind => [$(<$game as Game>::PROFILE),+][0],)*
                }
            }

            #[cfg_attr(not(feature = "check"), allow(dead_code, reason = "it is for the tools"))]
            pub(crate) fn hints(self) -> &'static Hints {
                match self {
                    $(Self::$kind => [$(<$game>::HINTS),+][0],)*
                }
            }

            pub(super) fn check_house_rules(self, codes: &[u32]) -> Result<(), String> {
                match self {
                    $(Self::$kind => [$(<$game>::check_house_rules as fn(_) -> _),+][0](codes),)*
                }
            }
        }

        /// The member of a [`Family`] for a game that was chosen at run time.
        pub(crate) enum PerGame<F: Family> {
            $($($variant(F::Of<$game>),)+)*
        }

        impl PerGame<Itself> {
            pub fn new(rules: &Rules) -> Self {
                match rules.game() {
                    $($(GameKind::$kind $(if rules.files().max(rules.ranks()) <= $side)? => {
                        Self::$variant(<$game>::new(rules.codes()))
                    })+)*
                }
            }

            pub fn variant(&self) -> &'static str {
                match self {
                    $($(Self::$variant(_) => stringify!($variant),)+)*
                }
            }
        }

        /// Evaluates an expression, compiled once for each game, on what a [`PerGame`] holds.
        macro_rules! on_game {
            ($d value:expr, |$d inner:pat_param| $d body:expr) => {
                match $d value {
                    $($($crate::games::PerGame::$variant($d inner) => $d body,)+)*
                }
            };
        }

        /// Like [`on_game`], for an expression that gives a member of another [`Family`].
        macro_rules! map_game {
            ($d value:expr, |$d inner:pat_param| $d body:expr) => {{
                use $crate::games::PerGame;
                match $d value {
                    $($(PerGame::$variant($d inner) => PerGame::$variant($d body),)+)*
                }
            }};
        }

        /// Like [`on_game`], for two values that are known to be of the same game.
        macro_rules! on_both {
            ($d first:expr, $d second:expr, |$d a:pat_param, $d b:pat_param| $d body:expr) => {{
                use $crate::games::PerGame;
                match ($d first, $d second) {
                    $($((PerGame::$variant($d a), PerGame::$variant($d b)) => $d body,)+)*
                    _ => unreachable!("the same rules give the same game"),
                }
            }};
        }

        pub(crate) use {map_game, on_both, on_game};
    };
}

with_games!(list_games $);
