//! The arrays that a batch, or a search for its leaves, writes.

use std::ffi::c_void;

use outflank::Rules;
use outflank::batch::Outputs;

use crate::arrays::{Arrays, borrow};
use crate::pointers::{growing, read_growing};
use crate::status::Result;

/// The caller's arrays for one call, each with a row for every game and its capacity in
/// elements. An array that is NULL is not computed.
///
/// The first five describe the position to act in next. The last four describe the game that the
/// step ended, and are 0 where it ended none.
#[repr(C)]
pub struct outflank_outputs {
    /// sizeof(outflank_outputs), set by the caller.
    pub size: u32,
    /// The OUTFLANK_FORMAT_ flags of `observation`.
    pub format: u32,
    /// Rows of observation_len, from the acting player's side.
    pub observation: *mut c_void,
    pub observation_capacity: usize,
    /// Rows of num_actions: 1 for a legal action and otherwise 0.
    pub action_mask: *mut i8,
    pub action_mask_capacity: usize,
    /// Rows of max_legal_actions: the legal ids, ascending, and then -1.
    pub legal_actions: *mut i16,
    pub legal_actions_capacity: usize,
    /// The number of legal actions.
    pub legal_counts: *mut i32,
    pub legal_counts_capacity: usize,
    /// The side to act.
    pub player: *mut i8,
    pub player_capacity: usize,
    /// Rows of two: White's reward and Black's, each 1, -1 or 0.
    pub rewards: *mut f32,
    pub rewards_capacity: usize,
    /// 1 if the game was won, drawn or forfeited.
    pub terminated: *mut u8,
    pub terminated_capacity: usize,
    /// 1 if the game reached the turn limit.
    pub truncated: *mut u8,
    pub truncated_capacity: usize,
    /// An OUTFLANK_REASON_ constant.
    pub reason: *mut u8,
    pub reason_capacity: usize,
}

growing!(outflank_outputs up to reason_capacity);

pub(crate) unsafe fn borrow_outputs<'a>(
    given: *const outflank_outputs,
    rules: &Rules,
    games: usize,
    arrays: &mut Arrays,
) -> Result<Outputs<'a>> {
    let mut outputs = Outputs::default();
    let widths = outputs.widths(rules);
    unsafe {
        let given = read_growing(given)?;
        if !given.observation.is_null() {
            let (array, needed) = (
                (given.observation, given.observation_capacity),
                games.saturating_mul(widths.observation),
            );
            outputs.uninit.observation = Some(arrays.observations(given.format, array, needed)?);
        }
        borrow!(arrays, given => outputs, games of widths {
            action_mask[action_mask_capacity],
            legal_actions[legal_actions_capacity],
            legal_counts[legal_counts_capacity],
            player[player_capacity],
            rewards[rewards_capacity],
            terminated[terminated_capacity],
            truncated[truncated_capacity],
            reason[reason_capacity],
        });
    }
    Ok(outputs)
}
