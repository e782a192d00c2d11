//! Every function of the header, and the arguments that it is given.

use std::ffi::{c_char, c_void};

use outflank::{GameKind, Rules, State};

use super::caller::{Caller, Width};
use crate::status::{OUTFLANK_OK, outflank_status};
use crate::{actions::*, agent::*, batch::*, board::*, outputs::*, pictures::*, records::*};
use crate::{messages::*, undo::*};
use crate::{rules::*, state::*, thought::*, tree_search::*, turns::*, values::*, version::*};

const GAMES: &[&str] = &["bayonet", "manevar"];
const HOUSE_RULES: &[&str] =
    &["", r#"{"turn_limit":1}"#, r#"{"files":11,"ranks":9}"#, r#"{"mate":"off"}"#];
const POSITIONS: &[&str] = &[
    "s7/8/8/8/3sS3/2S5/2F5/p7 w move 1 - 0",
    "6k6/13/13/13/5N7/4PhA6/13/5Q7/13/13/13/K12 w - 0",
    "",
];
const RECORDS: &[&str] = &[r#"{"game":"manevar","actions":["f4-f6","end","f9-f7"]}"#];
const CODES: &[&str] = &["no_piece", "game_over", ""];
const DETAILS: &[&str] = &[r#"{"square":"a1"}"#, r#"{"outcome":"timeout","loser":"white"}"#];
const CATALOGUES: &[&str] = &[r#"{"no_piece":"{{{square}}}"}"#, ""];
const TAGS: &[&str] = &["", r#"{"by":"<é>"}"#];
const SPECS: &[&str] = &["greedy", "random", "mcts:simulations=2", "alphabeta:nodes=9", ""];
const TREE_OPTIONS: &[&str] = &[
    r#"{"simulations":1,"threads":1}"#,
    r#"{"algorithm":"puct","simulations":3,"threads":2}"#,
    r#"{"simulations":5,"leaves_per_tree":2,"pad":true,"threads":1}"#,
    "",
];
/// 33 games are enough for two threads.
const COUNTS: &[usize] = &[1, 2, 3, 1, 2, 3, 33, 0, 1 << 40, usize::MAX];

const ONE: Width = |_| 1;

type Call = (&'static str, fn(&mut Caller<'_>) -> outflank_status);

macro_rules! calls {
    ($c:ident: $($call:ident($($argument:expr),*);)* => $($free:ident;)*) => {
        pub const CALLS: &[Call] = &[
            $((stringify!($free), |$c| {
                unsafe { $free($c.given_up()) };
                OUTFLANK_OK
            }),)*
            $((stringify!($call), |$c| {
                #[allow(unused_unsafe, reason = "a few take no pointers")]
                unsafe { $call($($argument),*) }
            }),)*
        ];
    };
}

calls! { c:
    outflank_check_abi(c.pick(&[1, 0, u32::MAX]));
    outflank_reason_name(c.number(), c.text_buffer(), c.len(), c.len_out());
    outflank_games_json(c.text_buffer(), c.len(), c.len_out());
    outflank_rules_new(c.text(GAMES), c.len(), c.text(HOUSE_RULES), c.len(), c.made());
    outflank_rules_copy(c.handle(), c.made());
    outflank_rules_shape(c.handle(), c.sized_out());
    outflank_rules_house_rules(c.handle(), c.text_buffer(), c.len(), c.len_out());
    outflank_rules_mirrored_actions(c.handle(), c.buffer(), c.len(), c.len_out());
    outflank_state_new(c.handle(), c.made());
    outflank_state_from_position(c.handle(), c.text(POSITIONS), c.len(), c.made());
    outflank_state_from_packed(c.handle(), rows(c), c.len(), c.made());
    outflank_state_from_json(c.text(RECORDS), c.len(), c.made());
    outflank_state_copy(c.handle(), c.made());
    outflank_state_mirrored(c.handle(), c.made());
    outflank_state_rules(c.handle(), c.made());
    outflank_state_to_json(c.handle(), c.text_buffer(), c.len(), c.len_out());
    outflank_state_position(c.handle(), c.text_buffer(), c.len(), c.len_out());
    outflank_state_to_packed(c.handle(), c.buffer(), c.len(), c.len_out());
    outflank_state_start_position(c.handle(), c.text_buffer(), c.len(), c.len_out());
    outflank_state_player(c.handle(), c.out());
    outflank_state_turns(c.handle(), c.out());
    outflank_state_outcome(c.handle(), c.out());
    outflank_state_key(c.handle(), c.out());
    outflank_state_equals(c.handle(), c.handle(), c.out());
    outflank_state_observation(
        c.handle(), c.number(), c.number(), observations(c), c.len(), c.len_out()
    );
    outflank_state_action_mask(c.handle(), c.buffer(), c.len(), c.len_out());
    outflank_state_perft(c.handle(), c.pick(&[1, 0, 2, 33, u32::MAX]), c.out());
    outflank_state_play_randomly(c.handle(), c.number(), c.byte().into(), c.out());
    outflank_state_legal_actions(c.handle(), c.buffer(), c.len(), c.len_out());
    outflank_state_legal_moves(c.handle(), c.buffer(), c.len(), c.len_out());
    outflank_state_action(c.handle(), c.id(0), c.out());
    outflank_state_action_id(c.handle(), action(c), c.len(), c.out());
    outflank_state_removed(c.handle(), c.id(0), c.buffer(), c.len(), c.len_out());
    outflank_state_apply(c.handle(), c.id(0));
    outflank_state_apply_text(c.handle(), action(c), c.len());
    outflank_state_apply_squares(c.handle(), square(c), square(c));
    outflank_state_conclude(c.handle(), c.pick(&[0, 1, -1, 2]), c.pick(&[11, 13, 10, 12, 9, 0, 14]));
    outflank_state_legal_turns(c.handle(), c.number(), c.made());
    outflank_turns_next(c.handle(), c.out());
    outflank_state_apply_turn(c.handle(), turn(c));
    outflank_state_apply_turn_text(c.handle(), action(c), c.len());
    outflank_state_solve(c.handle(), c.pick(&[1, 2, 32, 0, 33]), c.pick(&[300, 1]), c.sized_out());
    outflank_state_undo(c.handle(), c.out());
    outflank_state_undo_turn(c.handle(), c.out());
    outflank_state_can_redo(c.handle(), c.out());
    outflank_state_redo(c.handle(), c.out());
    outflank_state_redo_turn(c.handle(), c.out());
    outflank_state_repetition_key(c.handle(), c.out());
    outflank_state_path(c.handle(), c.id(0), c.buffer(), c.len(), c.len_out());
    outflank_state_apply_at(c.handle(), key(c), c.id(0));
    outflank_details(
        c.text(CODES), c.len(), c.text(DETAILS), c.len(), c.buffer(), c.len(), c.len_out()
    );
    outflank_catalogue_new(c.text(CATALOGUES), c.len(), c.made());
    outflank_catalogue_to_json(c.handle(), c.text_buffer(), c.len(), c.len_out());
    outflank_catalogue_message(
        c.handle(), c.text(CODES), c.len(), c.text(DETAILS), c.len(), c.text_buffer(), c.len(), c.len_out()
    );
    outflank_state_history(c.handle(), c.buffer(), c.len(), c.len_out());
    outflank_state_history_moves(c.handle(), c.buffer(), c.len(), c.len_out());
    outflank_state_last_turn(c.handle(), c.buffer(), c.len(), c.len_out());
    outflank_state_explain(c.handle(), c.id(0), c.sized_out());
    outflank_state_explain_text(c.handle(), action(c), c.len(), c.sized_out());
    outflank_state_explain_squares(c.handle(), square(c), square(c), c.sized_out());
    outflank_state_explain_outcome(c.handle(), c.sized_out());
    outflank_state_piece_at(c.handle(), square(c), c.out());
    outflank_state_pieces(c.handle(), c.buffer(), c.len(), c.len_out());
    outflank_state_targets(c.handle(), square(c), c.buffer(), c.len(), c.len_out());
    outflank_state_engaged(c.handle(), c.buffer(), c.len(), c.len_out());
    outflank_state_covered(c.handle(), c.number(), c.buffer(), c.len(), c.len_out());
    outflank_state_threats(c.handle(), c.number(), c.buffer(), c.len(), c.len_out());
    outflank_state_clock(c.handle(), c.number(), c.out());
    outflank_state_wires(c.handle(), c.buffer(), c.len(), c.len_out());
    outflank_state_to_record(
        c.handle(), c.text(TAGS), c.len(), c.text_buffer(), c.len(), c.len_out()
    );
    outflank_state_from_record(c.text(RECORDS), c.len(), c.made());
    outflank_record_tags(c.text(RECORDS), c.len(), c.text_buffer(), c.len(), c.len_out());
    outflank_state_to_text(c.handle(), c.number(), c.text_buffer(), c.len(), c.len_out());
    outflank_state_to_svg(c.handle(), c.text_buffer(), c.len(), c.len_out());
    outflank_state_to_html(
        c.handle(), c.text(TAGS), c.len(), c.text_buffer(), c.len(), c.len_out()
    );
    outflank_batch_new(c.handle(), c.pick(COUNTS), batch_options(c), c.made());
    outflank_batch_from_json(c.text(&[]), c.len(), c.made());
    outflank_batch_copy(c.handle(), c.made());
    outflank_batch_rules(c.handle(), c.made());
    outflank_batch_num_games(c.handle(), c.out());
    outflank_batch_threads(c.handle(), c.out());
    outflank_batch_stopper(c.handle(), c.made());
    outflank_batch_set_opponent(c.handle(), c.text(SPECS), c.len());
    outflank_batch_to_json(c.handle(), c.text_buffer(), c.len(), c.len_out());
    outflank_batch_reset(c.handle(), seed(c), outputs(c));
    outflank_batch_reset_masked(c.handle(), c.filled(ONE, |c, _| c.byte()), c.len(), outputs(c));
    outflank_batch_positions(c.handle(), c.buffer(), c.len(), c.len_out());
    outflank_batch_set_positions(
        c.handle(), indices(c), c.len(), rows(c), c.len(), outputs(c)
    );
    outflank_batch_step(c.handle(), c.filled(ONE, Caller::id), active(c), c.len(), outputs(c));
    outflank_batch_step_async(
        c.handle(), c.filled(ONE, Caller::id), active(c), c.len(), outputs_or_none(c)
    );
    outflank_batch_step_wait(c.handle());
    outflank_batch_observe(c.handle(), outputs(c));
    outflank_batch_sample_actions(c.handle(), c.array(ONE), c.len());
    outflank_batch_sample_logits(
        c.handle(), floats(c, Rules::num_actions), c.len(), c.float(), c.array(ONE), c.room(c.len()), c.len()
    );
    outflank_batch_legal_actions(c.handle(), c.number(), c.buffer(), c.len(), c.len_out());
    outflank_batch_state(c.handle(), c.number(), c.made());
    outflank_batch_endings(c.handle(), c.buffer(), c.len(), c.len_out());
    outflank_batch_final_state(c.handle(), c.number(), c.made());
    outflank_batch_final_observations(
        c.handle(), c.number(), observations(c), c.len(), c.len_out()
    );
    outflank_agent_new(c.text(SPECS), c.len(), c.number(), c.made());
    outflank_agent_copy(c.handle(), c.made());
    outflank_agent_spec(c.handle(), c.text_buffer(), c.len(), c.len_out());
    outflank_agent_choose(c.handle(), c.handle(), limits(c), c.sized_out());
    outflank_agent_choose_batch(c.handle(), c.handle(), limits(c), c.array(ONE), c.room(c.len()), c.len());
    outflank_agent_analyse(c.handle(), c.handle(), limits(c), c.room(2), c.pick(&[2, 1, 0, 257]), c.out());
    outflank_agent_begin(c.handle(), c.handle(), limits(c), c.made());
    outflank_thought_think(c.handle(), c.number(), c.out());
    outflank_thought_best(c.handle(), c.sized_out());
    outflank_agent_stopper(c.handle(), c.made());
    outflank_stopper_stop(c.handle());
    outflank_stopper_clear(c.handle());
    outflank_tree_search_new(c.handle(), c.pick(COUNTS), c.text(TREE_OPTIONS), c.len(), c.made());
    outflank_tree_search_options(c.handle(), c.text_buffer(), c.len(), c.len_out());
    outflank_tree_search_memory_bound(c.handle(), c.out());
    outflank_tree_search_reset(c.handle(), seed(c));
    outflank_tree_search_begin(c.handle(), c.handle());
    outflank_tree_search_begin_states(c.handle(), states(c), c.len());
    outflank_tree_search_begin_packed(c.handle(), rows(c), c.len(), budgets(c), c.len());
    outflank_tree_search_num_leaves(c.handle(), c.out());
    outflank_tree_search_leaf_trees(c.handle(), c.buffer(), c.len(), c.len_out());
    outflank_tree_search_num_roots(c.handle(), c.out());
    outflank_tree_search_pending(c.handle(), c.out());
    outflank_tree_search_leaves(c.handle(), outputs(c));
    outflank_tree_search_submit(
        c.handle(), c.number(), logits(c), c.len(), floats(c, ONE), c.len()
    );
    outflank_tree_search_results(c.handle(), tree_results(c));
    =>
    outflank_rules_free;
    outflank_catalogue_free;
    outflank_state_free;
    outflank_batch_free;
    outflank_agent_free;
    outflank_thought_free;
    outflank_turns_free;
    outflank_stopper_free;
    outflank_tree_search_free;
}

fn action(c: &mut Caller<'_>) -> *mut c_char {
    let id = c.id(0);
    let action = c.state().and_then(|state| state.action(id).ok());
    c.text(&[&action.map_or("z9-a1".into(), |action| action.to_string())])
}

fn square(c: &mut Caller<'_>) -> outflank_square {
    outflank_square { file: c.number(), rank: c.number() }
}

fn seed(c: &mut Caller<'_>) -> *mut u64 {
    let seed = c.number();
    c.lend_values(&[seed])
}

fn indices(c: &mut Caller<'_>) -> *mut usize {
    let indices: Vec<usize> = (0..c.pick(&[1, 2, 0])).map(|_| c.number()).collect();
    c.lend_values(&indices)
}

fn key(c: &mut Caller<'_>) -> u64 {
    c.state().map_or(0, State::key) ^ u64::from(c.rarely())
}

/// Packed positions of the standard games, sometimes with one byte changed.
fn rows(c: &mut Caller<'_>) -> *mut u8 {
    let mut state = State::new(c.pick(GameKind::ALL));
    state.play_randomly(0, c.byte().into());
    let mut rows = state.to_packed().repeat(c.pick(&[1, 2]));
    if c.rarely() {
        let at = usize::from(c.byte()) % rows.len();
        rows[at] = c.byte();
    }
    c.lend_values(&rows)
}

/// As long as the actions before it.
fn active(c: &mut Caller<'_>) -> *mut u8 {
    let flags: Vec<_> = (0..c.len()).map(|_| c.pick(&[1, 0, 255])).collect();
    c.lend_values(&flags)
}

fn floats(c: &mut Caller<'_>, width: Width) -> *mut f32 {
    c.filled(width, |c, _| c.float())
}

fn logits(c: &mut Caller<'_>) -> *mut f32 {
    let width = c.pick::<Width>(&[Rules::num_actions, Rules::max_legal_actions]);
    floats(c, width)
}

fn states(c: &mut Caller<'_>) -> *mut *const outflank_state {
    let states: Vec<_> =
        (0..c.pick(&[1, 2, 3, 0])).map(|_| c.handle::<outflank_state>().cast_const()).collect();
    c.lend_values(&states)
}

/// Room for the widest format.
fn observations(c: &mut Caller<'_>) -> *mut c_void {
    c.array::<f32>(Rules::observation_len).cast()
}

/// Only a small number of nodes may replace a spec's budget.
fn limits(c: &mut Caller<'_>) -> *mut outflank_limits {
    let (nodes, depth, millis) = match c.byte() % 16 {
        0 => (0, 0, 0),
        nodes => (nodes.into(), c.number(), c.number()),
    };
    c.sized(outflank_limits { size: 0, depth, nodes, millis })
}

fn batch_options(c: &mut Caller<'_>) -> *mut outflank_batch_options {
    let options = outflank_batch_options {
        size: 0,
        threads: c.pick(&[1, 1, 1, 2, 1025]),
        seed: c.number(),
        positions: c.text(&["", POSITIONS[0], POSITIONS[1]]),
        positions_len: c.len(),
        start: c.number(),
        on_illegal: c.number(),
        seat: c.number(),
        reserved: c.rarely().into(),
        opponent: c.text(&[&[""], SPECS].concat()),
        opponent_len: c.len(),
        record: c.number(),
        borrow: c.pick(&[0, 1, 2]),
    };
    c.sized(options)
}

/// Gives a struct that was zeroed an array for each of these fields.
macro_rules! arrays {
    ($c:ident, $to:ident { $($field:ident[$capacity:ident]: $width:expr,)* }) => {
        $(($to.$field, $to.$capacity) = ($c.array($width), $c.len());)*
    };
}

fn outputs(c: &mut Caller<'_>) -> *mut outflank_outputs {
    let mut outputs: outflank_outputs = unsafe { std::mem::zeroed() };
    outputs.format = c.number();
    (outputs.observation, outputs.observation_capacity) = (observations(c), c.len());
    arrays!(c, outputs {
        action_mask[action_mask_capacity]: Rules::num_actions,
        legal_actions[legal_actions_capacity]: Rules::max_legal_actions,
        legal_counts[legal_counts_capacity]: ONE,
        player[player_capacity]: ONE,
        rewards[rewards_capacity]: |_| 2,
        terminated[terminated_capacity]: ONE,
        truncated[truncated_capacity]: ONE,
        reason[reason_capacity]: ONE,
    });
    c.sized(outputs)
}

fn budgets(c: &mut Caller<'_>) -> *const i32 {
    let trees = c.pick(&[1, 2, 0]);
    let budgets: Vec<_> = (0..trees).map(|_| c.pick(&[1, 1, 2, 0, i32::MAX])).collect();
    c.lend_values(&budgets)
}

fn tree_results(c: &mut Caller<'_>) -> *mut outflank_tree_results {
    let mut results: outflank_tree_results = unsafe { std::mem::zeroed() };
    arrays!(c, results {
        actions[actions_capacity]: ONE,
        values[values_capacity]: ONE,
        policy[policy_capacity]: Rules::num_actions,
        legal_actions[legal_actions_capacity]: Rules::max_legal_actions,
        legal_policy[legal_policy_capacity]: Rules::max_legal_actions,
        legal_visits[legal_visits_capacity]: Rules::max_legal_actions,
        legal_q[legal_q_capacity]: Rules::max_legal_actions,
    });
    c.sized(results)
}

fn turn(c: &mut Caller<'_>) -> *const outflank_turn {
    let turn =
        outflank_turn { len: c.pick(&[1, 2, 0, 8, 9]), ids: [(); 8].map(|()| c.id(0) as u16) };
    c.lend_values(&[turn])
}

fn outputs_or_none(c: &mut Caller<'_>) -> *const outflank_outputs {
    if c.pick(&[false, true]) { outputs(c) } else { std::ptr::null() }
}

/// The arrays of a call last no longer than the call, so only a step without any is left under way.
unsafe fn outflank_batch_step_async(
    batch: *mut outflank_batch,
    actions: *const i32,
    active: *const u8,
    len: usize,
    outputs: *const outflank_outputs,
) -> outflank_status {
    match unsafe { crate::batch::outflank_batch_step_async(batch, actions, active, len, outputs) } {
        OUTFLANK_OK if !outputs.is_null() => unsafe { outflank_batch_step_wait(batch) },
        status => status,
    }
}
