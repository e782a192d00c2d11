//! What a search gives.

use serde::Serialize;

/// An agent's answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// The id of a legal action.
    pub action: u16,
    /// How the agent rates its prospects: from -1, a certain loss, to 1, a certain win.
    pub value: f32,
    /// The positions that it looked at; for `mcts`, the simulations.
    pub nodes: u64,
    /// The last depth that it searched in full; for `mcts`, the tree's greatest.
    pub depth: u32,
    /// Whether it was told to stop.
    pub stopped: bool,
}

/// A turn, and what a search makes of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Line {
    /// The ids of the actions that finish the turn under way.
    pub actions: Vec<u16>,
    /// Those of the whole turns that the search expects to follow.
    pub continuation: Vec<u16>,
    /// The prospects of the side to act: from -1, a proven loss, to 1, a proven win.
    pub value: f32,
    /// If a result is proven, the most turns that the winner needs; negative for a loss.
    pub wins_in: Option<i32>,
}
