//! From a game that is chosen at run time to the code that is compiled for it.

use crate::game::Game;

/// A type that is generic over the game, such as a history or a batch.
pub(crate) trait Family {
    type Of<G: Game>;
}

/// The games themselves.
pub(crate) struct Itself;

impl Family for Itself {
    type Of<G: Game> = G;
}

/// Defines `GameKind`, `PerGame` and the macros that look inside one, from the list of games.
///
/// A game lists the types that play it, each with `new(codes of the house rules)`. All but the last
/// name the longest side of a board that they hold. The list starts with a `$`, which the inner
/// macros need for their own parameters.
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

            pub(crate) fn profile(self) -> &'static $crate::game::Profile {
                match self {
                    $(Self::$kind => [$(<$game as $crate::game::Game>::PROFILE),+][0],)*
                }
            }
        }

        /// The member of a [`Family`] for a game that was chosen at run time.
        pub(crate) enum PerGame<F: Family> {
            $($($variant(F::Of<$game>),)+)*
        }

        impl PerGame<Itself> {
            pub fn new(rules: &$crate::Rules) -> Self {
                match rules.game() {
                    $($(GameKind::$kind $(if rules.files().max(rules.ranks()) <= $side)? => {
                        Self::$variant(<$game>::new(rules.codes()))
                    })+)*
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

pub(super) use list_games;
