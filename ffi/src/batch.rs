//! Many games stepped at once.

use std::ffi::{c_char, c_void};

use outflank::batch::{AsyncBatch, Batch, Call, Ending, OnIllegal, Options, Outputs, Seat, Start};

use crate::agent::outflank_stopper;
use crate::arrays::{Arrays, write_observations};
use crate::outputs::{borrow_outputs, outflank_outputs};
use crate::pointers::{
    exclusive, free, growing, handle, optional, optional_text, out, output, read_growing, shared,
    text,
};
use crate::rules::outflank_rules;
use crate::state::outflank_state;
use crate::status::{OUTFLANK_INVALID_ARGUMENT, Result, fail, guard, outflank_status};
use crate::threads::with_threads;
use crate::values::{choice, outflank_outcome};

/// Games start at the usual start, or at the given positions.
pub const OUTFLANK_START_USUAL: i32 = 0;
/// Games of Bayonet start after a uniformly random placement.
pub const OUTFLANK_START_RANDOM_PLACEMENT: i32 = 1;

/// A step with an illegal action fails, and no game changes.
pub const OUTFLANK_ON_ILLEGAL_RAISE: i32 = 0;
/// An illegal action loses its game, by OUTFLANK_REASON_FORFEIT.
pub const OUTFLANK_ON_ILLEGAL_FORFEIT: i32 = 1;

/// The caller plays both colours.
pub const OUTFLANK_SEAT_BOTH: i32 = 0;
/// The caller plays White. The opponent plays within each reset and step.
pub const OUTFLANK_SEAT_WHITE: i32 = 1;
/// The caller plays Black.
pub const OUTFLANK_SEAT_BLACK: i32 = 2;
/// The caller's colour is drawn anew for each game.
pub const OUTFLANK_SEAT_RANDOM: i32 = 3;

/// Games under one set of rules that are stepped together, on threads that the batch owns.
///
/// A game that ends restarts within the same step. For one seed and one sequence of calls, the
/// results are the same on any number of threads and on any platform.
pub struct outflank_batch(AsyncBatch);
handle!(outflank_batch(AsyncBatch), "batch");

/// The settings of a batch.
#[repr(C)]
pub struct outflank_batch_options {
    /// sizeof(outflank_batch_options), set by the caller.
    pub size: u32,
    /// The most threads to use, the caller's included, up to 1024; 0 is one for each core.
    pub threads: u32,
    /// The seed of all randomness.
    pub seed: u64,
    /// Positions to start from, one to a line, dealt round in order. NULL or blank text names none.
    pub positions: *const c_char,
    /// The length of that text.
    pub positions_len: usize,
    /// An OUTFLANK_START_ constant.
    pub start: i32,
    /// An OUTFLANK_ON_ILLEGAL_ constant.
    pub on_illegal: i32,
    /// An OUTFLANK_SEAT_ constant.
    pub seat: i32,
    /// 0. It leaves the struct without padding.
    pub reserved: i32,
    /// The spec of the agent that plays the other colour, if the caller has one only; or NULL for
    /// "random". See outflank_agent_new().
    pub opponent: *const c_char,
    /// The length of that text.
    pub opponent_len: usize,
    /// 1 keeps each game's actions, so that the batch's states have their histories.
    pub record: i32,
    /// 1 promises that nothing but this batch writes to an action_mask, or frees it, between two steps
    /// that are given it. The second then changes only the values that differ. Every other
    /// call writes it all. A copy of the batch keeps the promise; its JSON does not.
    pub borrow: i32,
}

growing!(outflank_batch_options up to opponent_len);

impl outflank_batch_options {
    unsafe fn read(&self) -> Result<Options> {
        let mut options = Options::default();
        (options.seed, options.threads) = (self.seed, self.threads as usize);
        options.start = choice("start", self.start, &[Start::Usual, Start::RandomPlacement])?;
        options.on_illegal =
            choice("on_illegal", self.on_illegal, &[OnIllegal::Raise, OnIllegal::Forfeit])?;
        options.seat =
            choice("seat", self.seat, &[Seat::Both, Seat::White, Seat::Black, Seat::Random])?;
        choice("reserved", self.reserved, &[()])?;
        options.borrow = choice("borrow", self.borrow, &[false, true])?;
        options.record = choice("record", self.record, &[false, true])?;
        let opponent = unsafe { optional_text("opponent", self.opponent, self.opponent_len) }?;
        options.opponent = opponent.map(String::from);
        if let Some(lines) =
            unsafe { optional_text("positions", self.positions, self.positions_len) }?
        {
            if options.start != Start::Usual {
                fail!(OUTFLANK_INVALID_ARGUMENT, "positions need start to be OUTFLANK_START_USUAL");
            }
            let lines = lines.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
            options.start = Start::positions(lines)?;
        }
        Ok(options)
    }
}

/// A game that the last step of a batch ended.
#[repr(C)]
pub struct outflank_ending {
    /// The game's index in the batch.
    pub index: u32,
    /// The side from which outflank_batch_final_observations() shows it.
    pub viewer: i32,
    /// Its result.
    pub outcome: outflank_outcome,
}

impl From<Ending> for outflank_ending {
    fn from(Ending { index, outcome, viewer, .. }: Ending) -> Self {
        Self { index: index as u32, viewer: viewer as i32, outcome: Some(outcome).into() }
    }
}

/// Makes a batch of 1 to 16,777,216 games, each at its start. options may be NULL.
///
/// Fails: OUTFLANK_INVALID_POSITION, OUTFLANK_LIMIT, OUTFLANK_OUT_OF_RESOURCES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_new(
    rules: *const outflank_rules,
    num_games: usize,
    options: *const outflank_batch_options,
    batch: *mut *mut outflank_batch,
) -> outflank_status {
    guard(|| unsafe {
        let options = read_growing(options)?.read()?;
        let rules = *shared(rules)?;
        out(batch)?.create(
            with_threads(|| Batch::new(rules, num_games, options), Batch::start_threads)?.into(),
        )
    })
}

/// Makes a batch that resumes exactly from the JSON of outflank_batch_to_json().
///
/// Fails: OUTFLANK_INVALID_DATA, OUTFLANK_INVALID_RULES, and as outflank_batch_new().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_from_json(
    json: *const c_char,
    json_len: usize,
    batch: *mut *mut outflank_batch,
) -> outflank_status {
    guard(|| unsafe {
        let json = text("json", json, json_len)?;
        out(batch)?.create(with_threads(|| Batch::from_json(json), Batch::start_threads)?.into())
    })
}

/// Makes a copy with threads of its own, which goes on exactly as the original would.
///
/// Fails: OUTFLANK_OUT_OF_RESOURCES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_copy(
    batch: *const outflank_batch,
    copy: *mut *mut outflank_batch,
) -> outflank_status {
    guard(|| unsafe {
        let batch = shared(batch)?.get()?;
        out(copy)?.create(with_threads(|| batch.try_clone(), Batch::start_threads)?.into())
    })
}

/// Releases a batch, and waits for its threads to end. NULL is ignored.
///
/// On Windows, do not call it from DllMain or from the destructor of a DLL's static object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_free(batch: *mut outflank_batch) {
    unsafe { free(batch) }
}

/// Makes a copy of the batch's rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_rules(
    batch: *const outflank_batch,
    rules: *mut *mut outflank_rules,
) -> outflank_status {
    guard(|| unsafe { out(rules)?.create(shared(batch)?.rules) })
}

/// The number of games.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_num_games(
    batch: *const outflank_batch,
    num_games: *mut usize,
) -> outflank_status {
    guard(|| unsafe { out(num_games)?.set(shared(batch)?.num_games) })
}

/// The most threads that a call uses, the caller's included. Small batches use fewer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_threads(
    batch: *const outflank_batch,
    threads: *mut u32,
) -> outflank_status {
    guard(|| unsafe { out(threads)?.set(shared(batch)?.threads() as u32) })
}

/// Makes a stopper that hurries a slow call: from outflank_stopper_stop() until
/// outflank_stopper_clear(), the batch's opponent plays at random instead of searching.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_stopper(
    batch: *const outflank_batch,
    stopper: *mut *mut outflank_stopper,
) -> outflank_status {
    guard(|| unsafe { out(stopper)?.create(shared(batch)?.stopper.clone()) })
}

/// Lets the games under way go on against another agent. See outflank_agent_new() for its spec.
///
/// Fails: OUTFLANK_INVALID_ARGUMENT if the caller plays both colours.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_set_opponent(
    batch: *mut outflank_batch,
    spec: *const c_char,
    spec_len: usize,
) -> outflank_status {
    guard(|| unsafe {
        let spec = text("spec", spec, spec_len)?;
        Ok(exclusive(batch)?.get_mut()?.set_opponent(Some(spec.into()))?)
    })
}

/// The whole batch, its options included, as JSON that later versions read.
///
/// Fails: OUTFLANK_OUT_OF_RESOURCES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_to_json(
    batch: *const outflank_batch,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.text(&shared(batch)?.get()?.to_json()?) })
}

/// Restarts every game. With a seed, the batch is as if it had just been made with that seed.
/// seed and outputs may be NULL.
///
/// Fails: OUTFLANK_OUT_OF_RESOURCES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_reset(
    batch: *mut outflank_batch,
    seed: *const u64,
    outputs: *const outflank_outputs,
) -> outflank_status {
    guard(|| unsafe {
        let (batch, seed) = (exclusive(batch)?.get_mut()?, optional(seed));
        let outputs =
            borrow_outputs(outputs, batch.rules(), batch.num_games(), &mut Arrays::default())?;
        Ok(batch.reset(seed, outputs)?)
    })
}

/// Restarts the games whose entry of `mask` is not 0, and writes the outputs for all games. `mask`
/// holds num_games values. outputs may be NULL.
///
/// Fails: OUTFLANK_OUT_OF_RESOURCES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_reset_masked(
    batch: *mut outflank_batch,
    mask: *const u8,
    num_games: usize,
    outputs: *const outflank_outputs,
) -> outflank_status {
    guard(|| unsafe {
        let (batch, mut arrays) = (exclusive(batch)?.get_mut()?, Arrays::default());
        let mask = arrays.input("mask", mask, num_games)?;
        let outputs = borrow_outputs(outputs, batch.rules(), batch.num_games(), &mut arrays)?;
        Ok(batch.reset_masked(mask, outputs)?)
    })
}

/// Every game's position, as rows of packed_size bytes. See outflank_state_to_packed().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_positions(
    batch: *const outflank_batch,
    buffer: *mut u8,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        let batch = shared(batch)?.get()?;
        let needed = batch.num_games().saturating_mul(batch.rules().packed_size());
        output(buffer, capacity, len)?.reserve(needed, 0)?;
        let rows = Arrays::default().output("buffer", (buffer, capacity), needed)?;
        Ok(batch.positions(rows.into_slice())?)
    })
}

/// Puts game indices[k] at the position of the k-th packed row, for each k below `count`, and writes
/// the outputs for all games. rows_len is count * packed_size. outputs may be NULL.
///
/// Fails, with k as outflank_error_index(): OUTFLANK_INVALID_ARGUMENT for an index that is out of
/// range or given twice; OUTFLANK_INVALID_POSITION for a row that is damaged, whose game is over, or
/// in which the opponent is to act. Also OUTFLANK_OUT_OF_RESOURCES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_set_positions(
    batch: *mut outflank_batch,
    indices: *const usize,
    count: usize,
    rows: *const u8,
    rows_len: usize,
    outputs: *const outflank_outputs,
) -> outflank_status {
    guard(|| unsafe {
        let (batch, mut arrays) = (exclusive(batch)?.get_mut()?, Arrays::default());
        let indices = arrays.input("indices", indices, count)?;
        let rows = arrays.input("rows", rows, rows_len)?;
        let outputs = borrow_outputs(outputs, batch.rules(), batch.num_games(), &mut arrays)?;
        Ok(batch.set_positions(indices, rows, outputs)?)
    })
}

/// The actions, the games that play, and the outputs.
type Step<'a> = (&'a [i32], Option<&'a [u8]>, Outputs<'a>);

unsafe fn read_step<'a>(
    batch: &Batch,
    actions: *const i32,
    active: *const u8,
    num_games: usize,
    outputs: *const outflank_outputs,
) -> Result<Step<'a>> {
    let (games, mut arrays) = (batch.num_games(), Arrays::default());
    if num_games != games {
        fail!(
            OUTFLANK_INVALID_ARGUMENT,
            "a step needs {games} values in each array, not {num_games}"
        );
    }
    unsafe {
        let actions = arrays.input("actions", actions, games)?;
        let active =
            (!active.is_null()).then(|| arrays.input("active", active, games)).transpose()?;
        Ok((actions, active, borrow_outputs(outputs, batch.rules(), games, &mut arrays)?))
    }
}

/// Plays one action in each game. `actions` and `active` hold num_games values each. A game whose
/// entry of `active` is 0 stays as it is; if active is NULL, all games play. outputs may be NULL.
///
/// Fails: OUTFLANK_ILLEGAL_ACTION or OUTFLANK_INVALID_ACTION, with outflank_error_index(), unless
/// such actions forfeit; OUTFLANK_OUT_OF_RESOURCES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_step(
    batch: *mut outflank_batch,
    actions: *const i32,
    active: *const u8,
    num_games: usize,
    outputs: *const outflank_outputs,
) -> outflank_status {
    guard(|| unsafe {
        let batch = exclusive(batch)?.get_mut()?;
        let (actions, active, outputs) = read_step(batch, actions, active, num_games, outputs)?;
        Ok(batch.call(Call::Step(actions, active), None, outputs)?)
    })
}

/// Starts outflank_batch_step() on a thread of the batch's own. `actions` and `active` are copied. The
/// arrays of `outputs` must stay, and be left alone, until outflank_batch_step_wait() or
/// outflank_batch_free() returns. Meanwhile the batch gives only its rules, its numbers of games and
/// threads, and its stopper; other calls fail with OUTFLANK_INVALID_ARGUMENT. Where there is no
/// thread to be had, as in WebAssembly, this call does the step.
///
/// Fails: OUTFLANK_OUT_OF_RESOURCES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_step_async(
    batch: *mut outflank_batch,
    actions: *const i32,
    active: *const u8,
    num_games: usize,
    outputs: *const outflank_outputs,
) -> outflank_status {
    guard(|| unsafe {
        let batch = exclusive(batch)?;
        let (actions, active, outputs) =
            read_step(batch.get()?, actions, active, num_games, outputs)?;
        if !batch.has_thread() {
            with_threads(|| Ok(&mut *batch), |batch| batch.start_thread())?;
        }
        Ok(batch.step_async(actions, active, outputs)?)
    })
}

/// Waits for the step that outflank_batch_step_async() has started.
///
/// Fails: as outflank_batch_step(), and with OUTFLANK_INVALID_ARGUMENT if none was started.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_step_wait(batch: *mut outflank_batch) -> outflank_status {
    guard(|| unsafe { Ok(exclusive(batch)?.step_wait()?) })
}

/// Writes the outputs of the last reset or step again.
///
/// Fails: with `borrow`, OUTFLANK_OUT_OF_RESOURCES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_observe(
    batch: *mut outflank_batch,
    outputs: *const outflank_outputs,
) -> outflank_status {
    guard(|| unsafe {
        let batch = exclusive(batch)?.get_mut()?;
        let outputs =
            borrow_outputs(outputs, batch.rules(), batch.num_games(), &mut Arrays::default())?;
        Ok(batch.observe(outputs)?)
    })
}

/// Draws a uniformly random legal action for each game. The capacity must be num_games or more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_sample_actions(
    batch: *mut outflank_batch,
    actions: *mut i32,
    capacity: usize,
) -> outflank_status {
    guard(|| unsafe {
        let batch = exclusive(batch)?.get_mut()?;
        let actions =
            Arrays::default().output("actions", (actions, capacity), batch.num_games())?;
        Ok(batch.sample_actions(actions.into_slice())?)
    })
}

/// Draws each game's action from the softmax of logits / temperature over its legal actions, with
/// its log-probability. A temperature of 0 takes the first of the best.
///
/// `logits` has a row for each game: of num_actions by id, or of max_legal_actions in the order of the
/// legal actions. Only the legal actions' entries are read, and -INFINITY rules one out. `capacity`
/// is that of both outputs: num_games or more.
///
/// Fails: OUTFLANK_INVALID_ARGUMENT, with outflank_error_index(), for a logit that is NaN or
/// +INFINITY, or a row that rules out every action.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_sample_logits(
    batch: *mut outflank_batch,
    logits: *const f32,
    logits_len: usize,
    temperature: f32,
    actions: *mut i32,
    log_probs: *mut f32,
    capacity: usize,
) -> outflank_status {
    guard(|| unsafe {
        let (batch, mut arrays) = (exclusive(batch)?.get_mut()?, Arrays::default());
        let logits = arrays.input("logits", logits, logits_len)?;
        let actions = arrays.output("actions", (actions, capacity), batch.num_games())?;
        let log_probs = arrays.output("log_probs", (log_probs, capacity), batch.num_games())?;
        Ok(batch.sample_logits_into(logits, temperature, actions, log_probs)?)
    })
}

/// The ids of one game's legal actions, ascending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_legal_actions(
    batch: *const outflank_batch,
    index: usize,
    buffer: *mut u16,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        output(buffer, capacity, len)?.copy(shared(batch)?.get()?.legal_actions(index)?)
    })
}

/// Makes a state of one game, at its current position. It has its history if the batch records.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_state(
    batch: *const outflank_batch,
    index: usize,
    state: *mut *mut outflank_state,
) -> outflank_status {
    guard(|| unsafe { out(state)?.create(shared(batch)?.get()?.state(index)?) })
}

/// The games that the last step ended, by ascending index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_endings(
    batch: *const outflank_batch,
    buffer: *mut outflank_ending,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.convert(shared(batch)?.get()?.endings()) })
}

/// Makes a state of the last position of a game that the last step ended. A game that was forfeited
/// is concluded. It has its history if the batch records.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_final_state(
    batch: *const outflank_batch,
    index: usize,
    state: *mut *mut outflank_state,
) -> outflank_status {
    guard(|| unsafe { out(state)?.create(shared(batch)?.get()?.final_state(index)?) })
}

/// The last observation of each of outflank_batch_endings(), one after another, as `format` says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_batch_final_observations(
    batch: *const outflank_batch,
    format: u32,
    buffer: *mut c_void,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        let batch = shared(batch)?.get()?;
        let needed = batch.endings().len().saturating_mul(batch.rules().observation_len());
        write_observations(format, (buffer, capacity, len), needed, |out| {
            batch.final_observations(out)
        })
    })
}
