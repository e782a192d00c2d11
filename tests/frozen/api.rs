//! The Rust API of version 1.0, as a program uses it. Each later version must compile this file.

#![allow(dead_code, reason = "it is compiled and never run")]
#![allow(clippy::type_complexity, reason = "the signatures are the point")]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use outflank::batch::{self, Batch, OnIllegal, Outputs, Seat, Start};
use outflank::record::{Reader, Record, Writer};
use outflank::search::arena::{self, Contestant, Fault, Table};
use outflank::search::{
    Agent, Algorithm, Choice, Limits, Logits, Stopper, TreeOptions, TreeResults, TreeSearch,
};
use outflank::{
    Action, ActionKind, ActionRef, Error, ErrorKind, Explanation, GameKind, HouseRule, Layout,
    Observations, Outcome, OutcomeExplanation, Piece, Plane, Player, Playout, Reason, Result,
    RuleValue, RuleValues, Rules, Square, State, limits,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

type Stop<'a> = &'a mut dyn FnMut() -> bool;

/// Each expression has the type after it.
macro_rules! typed {
    ($($value:expr => $type:ty;)*) => { $(let _: $type = $value;)* };
}

/// Each type has the traits before it.
macro_rules! bounded {
    ($([$($bound:tt)*] $($type:ty),+;)*) => {$({
        fn check<T: $($bound)*>() {}
        $(check::<$type>();)+
    })*};
}

fn traits() {
    bounded! {
        [Copy + Debug + Eq + Hash + Send + Sync]
            Action, ActionKind, ErrorKind, GameKind, Outcome, Piece, Player, Reason, RuleValue, Rules, Square;
        [Copy + Debug + Eq + Send + Sync]
            ActionRef, Algorithm, HouseRule, Layout, Limits, OnIllegal, Plane, Playout, RuleValues, Seat,
            batch::Ending;
        [Copy + Debug + PartialEq + Send + Sync] Choice, TreeOptions, arena::Estimate;
        [Clone + Debug + Eq + Send + Sync]
            Error, Explanation, Fault, OutcomeExplanation, Record, Start, State, arena::Options, batch::Options;
        [Clone + Debug + Send + Sync] Agent, Logits, Stopper, arena::Game, arena::Report;
        [Debug + Send + Sync] Batch, Observations, Outputs, TreeResults, TreeSearch, Writer;
        [Default]
            Algorithm, Layout, Limits, OnIllegal, Outputs, Seat, Start, Stopper, TreeOptions, TreeResults,
            arena::Options, batch::Options;
        [Display]
            Action, Agent, Explanation, GameKind, Outcome, Piece, Player, Reason, RuleValue, Rules, Square,
            arena::Report;
        [FromStr<Err = Error>] Algorithm, GameKind, OnIllegal, Player, Reason, Seat, Square, Start;
        [Ord] Outcome, Player, Reason, Square;
        [Hash] State;
        [Serialize] Action, ActionKind, Choice, Explanation, OutcomeExplanation, Piece, RuleValue, arena::Report;
        [Serialize + DeserializeOwned]
            Agent, Algorithm, Batch, GameKind, OnIllegal, Outcome, Player, Reason, Rules, Seat, Square, Start,
            State, TreeOptions, batch::Options;
        [std::error::Error + From<std::io::Error> + From<serde_json::Error>] Error;
        [Into<ActionRef<'static>>] u16, i32, i64, &str, &String, (Square, Square);
        [Into<Rules>] GameKind;
        [Into<Fault>] Error;
        [Contestant] Agent;
    }
}

fn constants() {
    use {ActionKind as A, ErrorKind as E, Reason as R};
    typed! {
        outflank::VERSION => &str;
        [limits::MAX_TEXT_BYTES, limits::MAX_ACTIONS, limits::MAX_RECORD_BYTES, limits::MAX_TAG_NESTING] => [usize; 4];
        [limits::MAX_GAMES, limits::MAX_STARTS, limits::MAX_THREADS, limits::MAX_TREE_NODES] => [usize; 4];
        (limits::MAX_PERFT_DEPTH, limits::MAX_OPENING_TURNS, limits::MAX_BATCH_BYTES) => (u32, u32, u64);
        (GameKind::ALL, GameKind::Bayonet, GameKind::Manevar) => (&[GameKind], _, _);
        (Player::BOTH, Player::White, Player::Black) => ([Player; 2], _, _);
        [A::Move, A::Capture, A::Shot, A::Sacrifice, A::Place, A::Step, A::Free, A::End] => _;
        [E::IllegalAction, E::InvalidAction, E::InvalidPosition, E::InvalidRules, E::InvalidData] => _;
        [E::InvalidArgument, E::Limit, E::OutOfResources, E::Io] => _;
        [R::Escaped, R::PrisonerCaptured, R::SoldiersCaptured, R::OutOfTime, R::NoMoves, R::TurnLimit] => _;
        (R::ALL, [R::LeaderCaptured, R::BareLeaders, R::Checkmate, R::Forfeit]) => (&[Reason], _);
        [ActionRef::Id(0_i64), ActionRef::Text(""), ActionRef::Squares(Square::new(0, 0), Square { file: 0_u8, rank: 0_u8 })] => _;
        [Observations::U8(&mut [0_u8], Layout::ChannelsFirst), Observations::F32(&mut [0_f32], Layout::ChannelsLast)] => _;
        [Start::Usual, Start::RandomPlacement, Start::Positions(vec![String::new()])] => _;
        ([OnIllegal::Raise, OnIllegal::Forfeit], [Seat::Both, Seat::White, Seat::Black, Seat::Random]) => _;
        ([Algorithm::Gumbel, Algorithm::Puct], [Logits::Dense(&[0_f32]), Logits::Legal(&[0_f32])]) => _;
        [Fault::Forfeit(String::new()), Fault::Abort] => _;
        Outcome { winner: Some(Player::White), reason: R::Forfeit } => _;
    }
}

fn rules(rules: Rules, game: GameKind, rule: HouseRule, plane: Plane) {
    typed! {
        Rules::standard => fn(GameKind) -> Rules;
        Rules::new(game, [("files", 6)]).and(Rules::new(game, [(String::new(), "")])) => Result<Rules>;
        Rules::from_json => fn(GameKind, &str) -> Result<Rules>;
        Rules::game => fn(&Rules) -> GameKind;
        rules.house_rules().chain(rules.changed()).next() => Option<(&'static str, RuleValue)>;
        [Rules::files, Rules::ranks, Rules::observation_len, Rules::num_actions, Rules::max_legal_actions]
            => [fn(&Rules) -> usize; 5];
        [Rules::observation_shape, Rules::action_shape] => [fn(&Rules) -> [usize; 3]; 2];
        Rules::mirrored_actions => fn(&Rules) -> Vec<u16>;
        (game.name(), game.house_rules(), game.planes()) => (&'static str, &'static [HouseRule], &'static [Plane]);
        (game.pieces().next(), game.rule_numbers().next()) => (Option<Piece>, Option<String>);
        (rule.name, plane.name, plane.max) => (&'static str, &'static str, u8);
        match rule.default { RuleValue::Number(n) => Ok(n), RuleValue::Choice(word) => Err(word) } => Result<u32, &'static str>;
        match rule.values { RuleValues::Numbers(a, b) => Ok([a, b]), RuleValues::Choices(words) => Err(words) }
            => Result<[u32; 2], &'static [&'static str]>;
    }
}

fn states(mut state: State, game: GameKind) {
    typed! {
        (State::new(game), State::from_position(game, "")) => (State, Result<State>);
        State::from_json => fn(&str) -> Result<State>;
        State::rules => fn(&State) -> &Rules;
        [State::position, State::start_position, State::to_json, State::to_svg] => [fn(&State) -> String; 4];
        (state.player(), state.turns(), state.outcome(), state.key()) => (Player, u32, Option<Outcome>, u64);
        [State::legal_actions, State::history] => [fn(&State) -> &[u16]; 2];
        [State::legal_moves, State::history_moves, State::last_turn] => [fn(&State) -> Vec<Action>; 3];
        (state.action_id(""), state.action(0), state.explain(0)) => (Result<u16>, Result<Action>, Result<Explanation>);
        (state.apply(0), state.undo()) => (Result<()>, Result<u16>);
        (state.explain_outcome(), state.mirrored()) => (Option<OutcomeExplanation>, State);
        (state.observation(), state.action_mask()) => (Vec<u8>, Vec<i8>);
        State::write_observation => fn(&State, Player, Observations) -> Result<()>;
        State::write_action_mask => fn(&State, &mut [i8]) -> Result<()>;
        State::perft => fn(&State, u32) -> Result<u64>;
        State::perft_until => fn(&State, u32, Stop) -> Result<Option<u64>>;
        State::playout => fn(&State, u64, u64) -> Playout;
        State::play_randomly => fn(&mut State, u64, u64) -> u64;
        State::play_randomly_until => fn(&mut State, u64, u64, Stop) -> u64;
        State::piece_at => fn(&State, Square) -> Option<Piece>;
        State::targets => fn(&State, Square) -> Vec<Square>;
        (state.pieces(), state.engaged(), state.wires()) => (Vec<(Square, Piece)>, Vec<Square>, Vec<u8>);
        [State::covered, State::threats] => [fn(&State, Player) -> Vec<Square>; 2];
        State::clock => fn(&State, Player) -> Option<u8>;
        State::to_text => fn(&State, bool) -> String;
        State::to_html => fn(&State, &str) -> Result<String>;
    }
    #[cfg(feature = "raster")]
    {
        let image: outflank::Image = state.to_rgb();
        let _: (usize, usize, Vec<u8>) = (image.width, image.height, image.pixels);
    }
}

fn values(
    action: Action,
    piece: Piece,
    why: Explanation,
    end: OutcomeExplanation,
    run: Playout,
    error: Error,
) {
    typed! {
        (action.kind.name(), action.from, action.to) => (&'static str, Option<Square>, Option<Square>);
        (piece.player.opponent(), piece.player.name(), piece.letter, piece.name) => (Player, &'static str, char, &'static str);
        (why.action, why.rule, why.message, why.removed) => (Option<Action>, &'static str, String, Vec<(Square, Piece)>);
        ([why.legal, why.owes_sacrifice, why.ends_turn], why.outcome) => ([bool; 3], Option<Outcome>);
        (end.outcome.truncated(), end.outcome.rewards(), end.outcome.reason.name()) => (bool, [f32; 2], &'static str);
        (end.rule, end.message) => (&'static str, String);
        (run.actions, run.turns, run.outcome) => (u64, u32, Option<Outcome>);
        error.io_kind() => Option<std::io::ErrorKind>;
        (error.kind(), error.rule(), error.index()) => (ErrorKind, Option<&'static str>, Option<usize>);
    }
}

fn batches(batch: Batch, options: batch::Options, out: Outputs, ending: batch::Ending) {
    typed! {
        Batch::new(GameKind::Bayonet, 1_usize, options.clone()) => Result<Batch>;
        Batch::from_json => fn(&str) -> Result<Batch>;
        (batch.try_clone(), batch.to_json(), batch.stopper()) => (Result<Batch>, Result<String>, Stopper);
        (batch.rules(), batch.options(), batch.num_games(), batch.threads()) => (&Rules, &batch::Options, usize, usize);
        Batch::reset => fn(&mut Batch, Option<u64>, Outputs) -> Result<()>;
        Batch::step => fn(&mut Batch, &[i32], Outputs) -> Result<()>;
        Batch::step_active => fn(&mut Batch, &[i32], &[u8], Outputs) -> Result<()>;
        Batch::observe => fn(&mut Batch, Outputs) -> Result<()>;
        Batch::sample_actions => fn(&mut Batch, &mut [i32]) -> Result<()>;
        Batch::sample_logits => fn(&mut Batch, &[f32], f32, &mut [i32], &mut [f32]) -> Result<()>;
        Batch::legal_actions => fn(&Batch, usize) -> Result<&[u16]>;
        [Batch::state, Batch::final_state] => [fn(&Batch, usize) -> Result<State>; 2];
        Batch::endings => fn(&Batch) -> Vec<batch::Ending>;
        Batch::final_observations => fn(&Batch, Observations) -> Result<()>;
        Start::positions([""]) => Result<Start>;
        (options.seed, options.threads, options.start) => (u64, usize, Start);
        (options.on_illegal, options.seat, options.opponent) => (OnIllegal, Seat, Option<String>);
        (out.observation, out.rewards) => (Option<Observations>, Option<&mut [f32]>);
        (out.legal_actions, out.legal_counts) => (Option<&mut [i16]>, Option<&mut [i32]>);
        [out.action_mask, out.player] => [Option<&mut [i8]>; 2];
        [out.terminated, out.truncated, out.reason] => [Option<&mut [u8]>; 3];
        (ending.index, ending.outcome, ending.viewer) => (usize, Outcome, Player);
    }
}

fn agents(agent: Agent, limits: Limits, choice: Choice) {
    typed! {
        Agent::new => fn(&str, u64) -> Result<Agent>;
        Agent::from_json => fn(&str) -> Result<Agent>;
        (agent.spec(), agent.stopper(), agent.to_json()) => (&str, Stopper, String);
        Agent::choose => fn(&mut Agent, &State) -> Result<Choice>;
        Agent::choose_until => fn(&mut Agent, &State, Limits, Stop) -> Result<Choice>;
        [Stopper::stop, Stopper::clear] => [fn(&Stopper); 2];
        (limits.nodes, limits.depth, limits.time) => (Option<u64>, Option<u32>, Option<std::time::Duration>);
        (choice.action, choice.value, choice.nodes, choice.depth, choice.stopped) => (u16, f32, u64, u32, bool);
    }
}

fn searches(search: TreeSearch, o: TreeOptions, found: TreeResults) {
    typed! {
        TreeSearch::new(GameKind::Bayonet, 1_usize, o) => Result<TreeSearch>;
        (search.rules(), search.options(), search.memory_bound()) => (&Rules, &TreeOptions, u64);
        [search.num_trees(), search.num_roots(), search.pending()] => [usize; 3];
        TreeSearch::reset => fn(&mut TreeSearch, Option<u64>);
        TreeSearch::begin => fn(&mut TreeSearch, &Batch) -> Result<()>;
        TreeSearch::begin_states => fn(&mut TreeSearch, &[&State]) -> Result<()>;
        TreeSearch::leaves => fn(&mut TreeSearch, Outputs) -> Result<()>;
        TreeSearch::submit => fn(&mut TreeSearch, Logits, &[f32]) -> Result<()>;
        TreeSearch::results => fn(&mut TreeSearch, TreeResults) -> Result<()>;
        TreeOptions::from_json => fn(&str) -> Result<TreeOptions>;
        (o.algorithm, o.simulations, o.seed, o.threads, o.reuse, o.max_considered) => (Algorithm, u32, u64, usize, bool, u32);
        [o.gumbel_scale, o.c_visit, o.c_scale, o.c_puct, o.dirichlet_alpha, o.dirichlet_fraction, o.temperature] => [f32; 7];
        [found.values, found.policy, found.legal_policy] => [Option<&mut [f32]>; 3];
        ([found.actions, found.legal_visits], found.legal_actions) => ([Option<&mut [i32]>; 2], Option<&mut [i16]>);
    }
}

struct Least;

impl Contestant for Least {
    fn choose(&mut self, _: &State, _: Stop) -> Result<u16, Fault> {
        Err(Fault::Abort)
    }
}

fn matches(options: arena::Options, game: arena::Game, report: arena::Report) {
    typed! {
        arena::play => fn(&State, &arena::Options, &mut [Table], &mut dyn FnMut(arena::Game), Stop) -> Result<arena::Report>;
        [Box::new(Least), Box::new(Least)] => Table;
        Least::begin => fn(&mut Least, &State, u64) -> Result<(), Fault>;
        ([options.pairs, options.seed, options.max_actions], options.opening_turns) => ([u64; 3], u32);
        (game.contestant(game.first), game.pair, game.opening_actions) => (usize, u64, usize);
        (game.state, game.outcome, game.forfeit) => (State, Option<Outcome>, Option<String>);
        ([report.wins, report.draws, report.losses], report.pairs, report.forfeits) => ([u64; 3], [u64; 5], [u64; 2]);
        ([report.score, report.elo, report.white_score], report.interrupted) => ([arena::Estimate; 3], bool);
        [report.tally.games, report.tally.white_wins, report.tally.black_wins] => [u64; 3];
        (report.tally.endings[0].outcome, report.tally.endings[0].games) => (Option<Outcome>, u64);
        [report.tally.turns.total, report.tally.turns.min, report.tally.turns.max] => [u64; 3];
        (report.tally.actions, report.tally.actions.mean) => (arena::Lengths, f64);
        [report.score.value, report.score.low, report.score.high] => [f64; 3];
    }
}

fn records(mut record: Record, state: &State, mut reader: Reader<&[u8]>) {
    typed! {
        (Record::from(state), record.to_json(), record.replay()) => (Record, String, Result<State>);
        Record::from_json => fn(&str) -> Result<Record>;
        Record::from_match => fn(&arena::Game, [&str; 2], u64) -> Record;
        record.set_tags("") => Result<()>;
        (record.rules, record.start, record.actions) => (Rules, Option<String>, Vec<String>);
        (record.outcome, record.tags) => (Option<Outcome>, serde_json::Map<String, serde_json::Value>);
        (Reader::new(std::io::empty()), reader.line(), reader.next()) => (Reader<_>, usize, Option<Result<Record>>);
        Writer::create("", false) => Result<Writer>;
        Writer::write => fn(&mut Writer, &Record) -> Result<()>;
    }
}

#[cfg(feature = "check")]
fn checks(
    report: outflank::check::Report,
    check: outflank::check::Verdict,
    failure: outflank::check::Failure,
) {
    use outflank::check::{Failure, Report, SCHEMA, Verdict, run, run_until};
    bounded! { [Clone + Debug + Default + Display + Serialize] Report; }
    typed! {
        (run([""]), run_until([""], &mut || false), SCHEMA) => (Result<Report>, Result<Option<Report>>, &str);
        (report.is_success(), report.to_junit()) => (bool, String);
        (report.passed, report.failed, report.checks) => (usize, usize, Vec<Verdict>);
        (check.file, check.line, check.name, check.cites) => (String, usize, Option<String>, Vec<String>);
        (check.rules, check.failures) => (Rules, Vec<Failure>);
        (failure.line, failure.field, failure.reasons, failure.board) => (usize, &'static str, Vec<String>, Option<String>);
        [failure.expected, failure.actual, failure.position] => [String; 3];
    }
}

/// Added after 1.0.
fn packed_positions(rules: Rules) {
    typed! {
        Rules::packed_size => fn(&Rules) -> usize;
        State::to_packed => fn(&State) -> Vec<u8>;
        [State::from_packed(rules, &[]), State::from_packed(GameKind::Bayonet, &[])] => [Result<State>; 2];
        Batch::positions => fn(&Batch, &mut [u8]) -> Result<()>;
        Batch::set_positions => fn(&mut Batch, &[usize], &[u8], Outputs<'_>) -> Result<()>;
        Batch::reset_masked => fn(&mut Batch, &[u8], Outputs<'_>) -> Result<()>;
        ErrorKind::Device => ErrorKind;
    }
}

/// Added after 1.0.
fn conclusions_and_whole_files() {
    use outflank::record::{Reader, Writer};
    typed! {
        State::conclude => fn(&mut State, Option<Player>, Reason) -> Result<()>;
        State::NO_ACTION => u16;
        [Reason::Resignation, Reason::Timeout, Reason::Agreement] => [Reason; 3];
        Reason::Forfeit.is_conclusion() => bool;
        Reader::new(std::io::empty()).is_torn() => bool;
        Writer::replace("") => Result<Writer>;
        Writer::finish => fn(Writer) -> Result<()>;
    }
}

/// Added after 1.0.
fn turns_and_thinking(state: &mut State, agent: &mut outflank::search::Agent) -> Result<()> {
    use outflank::Turns;
    use outflank::search::{Agent, Choice, Limits, Line, Solution, Solved, Thought, arena};
    type Stop<'a> = &'a mut dyn FnMut() -> bool;
    let (line, solution) = (agent.analyse(state, 1)?.remove(0), state.solve(1)?);
    let sprt: Option<arena::Sprt> = None;
    typed! {
        State::legal_turns => fn(&State, bool) -> Turns;
        state.legal_turns(true).next() => Option<Vec<u16>>;
        [state.apply_turn([0u16]), state.apply_turn(["end"]), state.apply_turn_text("")] => [Result<()>; 3];
        State::solve_until => fn(&State, u32, u64, Stop<'_>) -> Result<Solution>;
        [State::SOLVE_NODES, solution.nodes] => [u64; 2];
        [solution.result, Solved::Win, Solved::NoWin, Solved::Unknown] => [Solved; 4];
        Solved::name => fn(Solved) -> &'static str;
        (solution.line, solution.unique) => (Vec<Vec<u16>>, Option<bool>);
        Agent::analyse_until => fn(&Agent, &State, usize, Limits, Stop<'_>) -> Result<Vec<Line>>;
        (line.actions, line.continuation, line.value, line.wins_in) => (Vec<u16>, Vec<u16>, f32, Option<i32>);
        Agent::begin => fn(&mut Agent, &State, Limits) -> Result<Thought>;
        Thought::think => fn(&mut Thought, u64) -> bool;
        Thought::is_done => fn(&Thought) -> bool;
        Thought::best => fn(&Thought) -> Choice;
        (outflank::limits::MAX_LINES, outflank::limits::MAX_SOLVE_TURNS) => (usize, u32);
        arena::Options::default().sprt => Option<[i32; 2]>;
        |report: arena::Report| report.sprt => fn(arena::Report) -> Option<arena::Sprt>;
        sprt.map(|it| (it.elo0, it.elo1, it.llr, it.passed)) => Option<(i32, i32, f64, Option<bool>)>;
    }
    Ok(())
}

/// Added after 1.0.
fn self_play(search: &mut outflank::search::TreeSearch) {
    use outflank::batch::{Batch, Options};
    use outflank::search::{Agent, Choice, Limits, TreeOptions, TreeResults, TreeSearch};
    typed! {
        TreeSearch::begin_packed => fn(&mut TreeSearch, &[u8], Option<&[i32]>) -> Result<()>;
        (search.num_leaves(), search.leaf_trees()) => (usize, Vec<i32>);
        (TreeOptions::default().leaves_per_tree, TreeOptions::default().pad) => (u32, bool);
        TreeResults::default().legal_q => Option<&mut [f32]>;
        outflank::limits::MAX_LEAVES_PER_TREE => u32;
        Options::default().record => bool;
        Agent::choose_batch => fn(&mut Agent, &mut Batch, Limits) -> Result<Vec<Choice>>;
    }
}

/// Added after 1.0.
fn clients_and_messages(state: &State) -> Result<()> {
    use outflank::{Catalogue, Detail, Details, PlacedPiece};
    let (why, ending) = (state.explain("")?, state.explain_outcome());
    typed! {
        [State::undo_turn, State::redo_turn] => [fn(&mut State) -> Result<usize>; 2];
        State::redo => fn(&mut State) -> Result<u16>;
        (state.can_redo(), state.repetition_key()) => (bool, u64);
        (state.path(""), state.clone().apply_at(0, "")) => (Result<Vec<Square>>, Result<()>);
        (why.code, &why.details) => (&'static str, &Details);
        ending.map(|it| (it.to_string(), it.code, it.details)) => Option<(String, &'static str, Details)>;
        (why.details.get(""), why.details.iter().next()) => (Option<&Detail>, Option<(&'static str, &Detail)>);
        |it: PlacedPiece| (it.square, it.piece) => fn(PlacedPiece) -> (Square, Piece);
        [outflank::limits::MAX_CATALOGUE_BYTES, outflank::limits::MAX_TEMPLATE_BYTES] => [usize; 2];
        Catalogue::from_json => fn(&str) -> Result<Catalogue>;
        Catalogue::default().to_json() => String;
        Catalogue::message => fn(&Catalogue, &str, &Details) -> Result<String>;
    }
    Ok(())
}

/// Added after 1.0.
#[cfg(feature = "check")]
fn checks_and_laws(match_report: outflank::search::arena::Report, state: &State) -> Result<()> {
    use outflank::check::{self, Source, laws};
    use outflank::record::Record;
    use outflank::search::arena::Estimate;
    let (options, search) = (check::Options::default(), laws::Options::default());
    let sources = [Source::Path("".into()), Source::Json { name: "".into(), text: "".into() }];
    let report = check::run_with(&sources, &options, &mut || false)?.unwrap_or_default();
    let (verdict, coverage) = (report.checks[0].clone(), report.coverage[0].clone());
    let warning = verdict.warnings[0].clone();
    let (found, tried) = laws::find(*state.rules(), &search, &mut |_| true, &mut || false)?;
    let case = found.map_or_else(|| laws::Case::new(state, ["end"]), Ok)?;
    typed! {
        (options.strict, options.coverage, options.keywords) => (bool, bool, Vec<String>);
        options.house_rules => Vec<(String, String)>;
        (report.warned, report.changed, verdict.changed) => (usize, Option<usize>, Option<bool>);
        (warning.line, warning.field, warning.slip) => (usize, &'static str, &'static str);
        [warning.message, warning.position, coverage.to_string()] => [String; 3];
        (coverage.game, coverage.unreached_rules, coverage.unreached_codes) => (GameKind, Vec<String>, Vec<&'static str>);
        (search.seed, search.turns, search.start, search.shrink) => (u64, u64, Option<String>, bool);
        (tried.games, tried.turns, tried.rules["M1"]) => (u64, u64, u64);
        (case.to_check(""), case.before, case.turn, case.after) => (Result<String>, State, Vec<Action>, State);
        (Record::from_text(""), Record::from(state).to_text()) => (Result<Record>, Result<String>);
        match_report.draw_share - match_report.mean_turns => Estimate;
    }
    Ok(())
}
