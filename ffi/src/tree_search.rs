//! Search trees that advance together and share the caller's network.

use std::ffi::c_char;

use outflank::Error;
use outflank::search::{Logits, TreeOptions, TreeResults, TreeSearch};

use crate::arrays::{Arrays, borrow};
use crate::batch::outflank_batch;
use crate::outputs::{borrow_outputs, outflank_outputs};
use crate::pointers::{
    exclusive, free, growing, handle, null, optional, optional_text, out, output, read_growing,
    shared,
};
use crate::rules::outflank_rules;
use crate::state::outflank_state;
use crate::status::{OUTFLANK_INVALID_ARGUMENT, Result, fail, guard, outflank_status};
use crate::threads::with_threads;
use crate::values::choice;

/// Logits in rows of num_actions, by id. Those of illegal actions are not read.
pub const OUTFLANK_LOGITS_DENSE: i32 = 0;
/// Logits in rows of max_legal_actions, in the order of the leaf's legal actions.
pub const OUTFLANK_LOGITS_LEGAL: i32 = 1;

/// Search trees that hand out their leaves as one batch and take back a network's answers, on
/// threads that the search owns.
///
/// A search is _begin, then _leaves and _submit while any leaf is _pending, then _results. Values
/// are for the side to act, so they change sign only when the player changes.
pub struct outflank_tree_search(TreeSearch);
handle!(outflank_tree_search(TreeSearch), "search");

/// The caller's arrays for the results of a search, each with a row for every root and its capacity
/// in elements. An array that is NULL is not written.
#[repr(C)]
pub struct outflank_tree_results {
    /// sizeof(outflank_tree_results), set by the caller.
    pub size: u32,
    /// The action to play.
    pub actions: *mut i32,
    pub actions_capacity: usize,
    /// The root's mean value, for its side to act.
    pub values: *mut f32,
    pub values_capacity: usize,
    /// Rows of num_actions: the policy to train toward, by id.
    pub policy: *mut f32,
    pub policy_capacity: usize,
    /// Rows of max_legal_actions: the root's legal ids, ascending, and then -1.
    pub legal_actions: *mut i16,
    pub legal_actions_capacity: usize,
    /// The policy in the order of legal_actions, and then 0.
    pub legal_policy: *mut f32,
    pub legal_policy_capacity: usize,
    /// The visits, those of a reused tree included, in the order of legal_actions, and then 0.
    pub legal_visits: *mut i32,
    pub legal_visits_capacity: usize,
    /// Each action's mean value for the side to act, in the order of legal_actions, and then 0. For
    /// one without visits, what the search took it to be worth.
    pub legal_q: *mut f32,
    pub legal_q_capacity: usize,
}

growing!(outflank_tree_results up to legal_visits_capacity);

/// Makes room for num_trees searches at a time. options is a JSON object of at most 4096 bytes,
/// such as {"algorithm": "puct", "simulations": 200, "seed": 7}, and may be NULL or empty.
/// outflank_tree_search_options() lists every option.
///
/// Fails: OUTFLANK_INVALID_DATA, OUTFLANK_LIMIT, OUTFLANK_OUT_OF_RESOURCES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_tree_search_new(
    rules: *const outflank_rules,
    num_trees: usize,
    options: *const c_char,
    options_len: usize,
    search: *mut *mut outflank_tree_search,
) -> outflank_status {
    guard(|| unsafe {
        let options = TreeOptions::from_json(
            optional_text("options", options, options_len)?.unwrap_or("{}"),
        )?;
        let rules = *shared(rules)?;
        let make = || TreeSearch::new(rules, num_trees, options);
        out(search)?.create(with_threads(make, TreeSearch::start_threads)?)
    })
}

/// Releases a search, as outflank_batch_free() does a batch. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_tree_search_free(search: *mut outflank_tree_search) {
    unsafe { free(search) }
}

/// The value of every option, as a JSON object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_tree_search_options(
    search: *const outflank_tree_search,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        let json = serde_json::to_string(shared(search)?.options()).map_err(Error::from)?;
        output(buffer, capacity, len)?.text(&json)
    })
}

/// The bytes that the trees take if every node has the most legal actions there can be.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_tree_search_memory_bound(
    search: *const outflank_tree_search,
    bytes: *mut u64,
) -> outflank_status {
    guard(|| unsafe { out(bytes)?.set(shared(search)?.memory_bound()) })
}

/// Forgets the trees, as after a change to the network. With a seed, the search is as if it had
/// just been made with that seed. seed may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_tree_search_reset(
    search: *mut outflank_tree_search,
    seed: *const u64,
) -> outflank_status {
    guard(|| unsafe { exclusive(search).map(|search| search.reset(optional(seed))) })
}

/// Starts a search from each game of a batch, and drops any search under way. Tree i keeps what it
/// knows of game i's position, if it met that in its last search.
///
/// Fails: OUTFLANK_OUT_OF_RESOURCES; OUTFLANK_INVALID_ARGUMENT for other rules, or more games than
/// trees.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_tree_search_begin(
    search: *mut outflank_tree_search,
    batch: *const outflank_batch,
) -> outflank_status {
    guard(|| unsafe { Ok(exclusive(search)?.begin(shared(batch)?.get()?)?) })
}

/// outflank_tree_search_begin() from an array of states.
///
/// Fails: as outflank_tree_search_begin(), and with outflank_error_index() for a finished game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_tree_search_begin_states(
    search: *mut outflank_tree_search,
    states: *const *const outflank_state,
    num_states: usize,
) -> outflank_status {
    guard(|| unsafe {
        let search = exclusive(search)?;
        let trees = search.num_trees();
        if num_states > trees {
            fail!(
                OUTFLANK_INVALID_ARGUMENT,
                "the search takes 1 to {trees} games, not {num_states}"
            );
        }
        let states = Arrays::default().input("states", states, num_states)?;
        let states: Result<Vec<_>> = states.iter().map(|&state| shared(state)).collect();
        Ok(search.begin_states(&states?)?)
    })
}

/// outflank_tree_search_begin() from packed rows, end to end. simulations may be NULL, or give each
/// tree a number of its own for this search, from 1 to that of the options. rows_len is
/// count * packed_size.
///
/// Fails: as outflank_tree_search_begin(), and with outflank_error_index():
/// OUTFLANK_INVALID_POSITION for a row that is damaged or whose game is over,
/// OUTFLANK_INVALID_ARGUMENT for a number out of range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_tree_search_begin_packed(
    search: *mut outflank_tree_search,
    rows: *const u8,
    rows_len: usize,
    simulations: *const i32,
    count: usize,
) -> outflank_status {
    guard(|| unsafe {
        let (search, mut arrays) = (exclusive(search)?, Arrays::default());
        let size = search.rules().packed_size();
        if count.checked_mul(size) != Some(rows_len) {
            fail!(OUTFLANK_INVALID_ARGUMENT, "{rows_len} bytes are not {count} rows of {size}");
        }
        let budgets = (!simulations.is_null())
            .then(|| arrays.input("simulations", simulations, count))
            .transpose()?;
        Ok(search.begin_packed(arrays.input("rows", rows, rows_len)?, budgets)?)
    })
}

/// The roots of the current search, and so the rows of its results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_tree_search_num_roots(
    search: *const outflank_tree_search,
    num_roots: *mut usize,
) -> outflank_status {
    guard(|| unsafe { out(num_roots)?.set(shared(search)?.num_roots()) })
}

/// The leaves that wait for the network: at most "leaves_per_tree" for each root, and 0 once the
/// search is done.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_tree_search_pending(
    search: *const outflank_tree_search,
    pending: *mut usize,
) -> outflank_status {
    guard(|| unsafe { out(pending)?.set(shared(search)?.pending()) })
}

/// The rows of the leaves and of the answer: the pending leaves, and after those any padding that the
/// option "pad" asks for. A row of padding has no legal action, and its answer is not read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_tree_search_num_leaves(
    search: *const outflank_tree_search,
    num_leaves: *mut usize,
) -> outflank_status {
    guard(|| unsafe { out(num_leaves)?.set(shared(search)?.num_leaves()) })
}

/// For each row of the leaves, the index of its tree, or -1 for padding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_tree_search_leaf_trees(
    search: *const outflank_tree_search,
    buffer: *mut i32,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.copy(&shared(search)?.leaf_trees()) })
}

/// Describes the leaves in _num_leaves rows, in the order of their trees. A leaf ends no game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_tree_search_leaves(
    search: *mut outflank_tree_search,
    outputs: *const outflank_outputs,
) -> outflank_status {
    guard(|| unsafe {
        let search = exclusive(search)?;
        let outputs =
            borrow_outputs(outputs, search.rules(), search.num_leaves(), &mut Arrays::default())?;
        Ok(search.leaves(outputs)?)
    })
}

/// Takes the network's answer, with exactly _num_leaves rows of logits and as many values,
/// and finds the next leaves. layout is an OUTFLANK_LOGITS_ constant, and -INFINITY rules an action
/// out. A value is for the side to act in the leaf, from -1 to 1.
///
/// Fails: OUTFLANK_OUT_OF_RESOURCES; OUTFLANK_INVALID_ARGUMENT if nothing is pending, or, with the
/// row in outflank_error_index(), for NaN, +INFINITY or a row that rules out every action.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_tree_search_submit(
    search: *mut outflank_tree_search,
    layout: i32,
    logits: *const f32,
    logits_len: usize,
    values: *const f32,
    values_len: usize,
) -> outflank_status {
    guard(|| unsafe {
        let mut arrays = Arrays::default();
        let logits = arrays.input("logits", logits, logits_len)?;
        let logits = choice("layout", layout, &[Logits::Dense(logits), Logits::Legal(logits)])?;
        Ok(exclusive(search)?.submit(logits, arrays.input("values", values, values_len)?)?)
    })
}

/// Writes what a search has found.
///
/// Fails: OUTFLANK_INVALID_ARGUMENT unless a search has been run to its end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_tree_search_results(
    search: *mut outflank_tree_search,
    results: *const outflank_tree_results,
) -> outflank_status {
    guard(|| unsafe {
        if results.is_null() {
            return null("results");
        }
        let (search, given) = (exclusive(search)?, read_growing(results)?);
        let (mut arrays, mut results) = (Arrays::default(), TreeResults::default());
        let (roots, widths) = (search.num_roots(), results.widths(search.rules()));
        borrow!(arrays, given => results, roots of widths {
            actions[actions_capacity],
            values[values_capacity],
            policy[policy_capacity],
            legal_actions[legal_actions_capacity],
            legal_policy[legal_policy_capacity],
            legal_visits[legal_visits_capacity],
            legal_q[legal_q_capacity],
        });
        Ok(search.results(results)?)
    })
}
