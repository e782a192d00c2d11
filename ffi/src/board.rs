//! Questions about the board. Where a game has no such thing, the answer is empty.

use crate::pointers::{out, output, shared};
use crate::state::outflank_state;
use crate::status::{guard, outflank_status};
use crate::values::{OUTFLANK_NONE, outflank_piece, outflank_square, side};

/// What stands on a square of the board, which may be nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_piece_at(
    state: *const outflank_state,
    square: outflank_square,
    piece: *mut outflank_piece,
) -> outflank_status {
    guard(|| unsafe {
        let state = shared(state)?;
        let square = square.on(state.rules())?;
        out(piece)?.set((square, state.piece_at(square)))
    })
}

/// Every piece on the board. Like all lists of squares, it is sorted by rank and then file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_pieces(
    state: *const outflank_state,
    buffer: *mut outflank_piece,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.convert(shared(state)?.pieces()) })
}

/// The squares on which the piece on `from` can legally act now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_targets(
    state: *const outflank_state,
    from: outflank_square,
    buffer: *mut outflank_square,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        let state = shared(state)?;
        output(buffer, capacity, len)?.convert(state.targets(from.on(state.rules())?))
    })
}

/// The engaged pieces of both sides (M13). There are none in Bayonet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_engaged(
    state: *const outflank_state,
    buffer: *mut outflank_square,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.convert(shared(state)?.engaged()) })
}

/// The squares in range of a player's archers and horse archers (M12). There are none in Bayonet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_covered(
    state: *const outflank_state,
    player: i32,
    buffer: *mut outflank_square,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        output(buffer, capacity, len)?.convert(shared(state)?.covered(side(player)?))
    })
}

/// The enemy pieces that threaten a player's Leader (M21). There are none in Bayonet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_threats(
    state: *const outflank_state,
    player: i32,
    buffer: *mut outflank_square,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        output(buffer, capacity, len)?.convert(shared(state)?.threats(side(player)?))
    })
}

/// A player's clock (B12); OUTFLANK_NONE while it does not run, and in Manevar.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_clock(
    state: *const outflank_state,
    player: i32,
    clock: *mut i32,
) -> outflank_status {
    guard(|| unsafe {
        out(clock)?.set(shared(state)?.clock(side(player)?).map_or(OUTFLANK_NONE, i32::from))
    })
}

/// For each wire, the number of ranks on White's side of it (B2). There are none in Manevar.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_wires(
    state: *const outflank_state,
    buffer: *mut i32,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.convert(shared(state)?.wires()) })
}
