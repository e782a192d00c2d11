//! Pictures of a game: as text, SVG, pixels, or a web page that steps through it.
//!
//! White is at the bottom. The same state always gives the same picture, but the look of the
//! pictures may change between releases: they are for people, not for programs to read.
//!
//! ```
//! use outflank::{GameKind, State, render};
//!
//! let mut state = State::new(GameKind::Bayonet);
//! state.apply("@c1")?;
//! assert!(render::text(&state, false).contains("1  . . S . . . . ."));
//! assert!(render::svg(&state).starts_with("<svg "));
//! # Ok::<(), outflank::Error>(())
//! ```

mod html;
mod lettering;
mod pieces;
#[cfg(feature = "raster")]
mod raster;
mod scene;
mod shape;
mod svg;
mod symbol;
#[cfg(test)]
mod tests;
mod text;

pub use html::html;
#[cfg(feature = "raster")]
pub use raster::{Image, rgb};
pub use svg::svg;
pub use text::text;
