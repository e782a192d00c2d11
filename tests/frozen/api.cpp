// The C++ API of version 1.0, as a program uses it. Each later version must compile this file.

#include <outflank.hpp>

using namespace outflank;
using std::optional;
using std::string;
using std::vector;

/// The expression has the type after it.
#define IS(expression, ...) \
    static_assert(std::is_same_v<std::decay_t<decltype(expression)>, __VA_ARGS__>)

extern const Rules rules;
extern const State state;
extern const Batch batch;
extern const Square square;
extern const std::string_view text;
extern State game;
extern Batch games;
extern Agent agent;
extern TreeSearch search;
extern vector<uint8_t> bytes;
extern vector<int8_t> mask;
extern vector<int16_t> lists;
extern vector<uint16_t> ids;
extern vector<int32_t> actions;
extern vector<float> floats;

template <class... T>
constexpr bool values = ((std::is_copy_assignable_v<T> && std::is_nothrow_move_constructible_v<T>) && ...);
static_assert(values<Rules, State, Batch, Agent, Stopper>);
static_assert(std::is_move_assignable_v<TreeSearch> && std::is_base_of_v<std::exception, Error>);

IS(version(), std::string_view);
IS(games_json() + name(Reason::escaped), string);
IS(name(square), string);
IS(Square::parse(text), optional<Square>);
IS(square < square, bool);
IS(state.perft(1).value_or(0), uint64_t);
IS(record_tags(text), Result<string>);

IS(Rules::create(text), Result<Rules>);
IS(Rules::create(text, text), Result<Rules>);
IS(rules.shape(), Shape);
IS(rules.game() + rules.house_rules(), string);
IS(rules.mirrored_actions(), vector<uint16_t>);
IS(rules.handle(), const outflank_rules *);
IS(rules == rules && rules != rules && state == state && state != state && square == square && square != square, bool);

IS(State(rules).mirrored(), State);
IS(State(static_cast<outflank_state *>(nullptr)).handle(), outflank_state *);
IS(State::from_position(rules, text), Result<State>);
IS(State::from_json(text), Result<State>);
IS(State::from_record(text), Result<State>);
IS(state.rules(), Rules);
IS(state.position() + state.start_position() + state.to_json() + state.to_svg(), string);
IS(state.to_text() + state.to_text(true), string);
IS(true ? state.to_record() : state.to_record(text), Result<string>);
IS(true ? state.to_html() : state.to_html(text), Result<string>);
IS(state.player(), Player);
IS(state.turns(), uint32_t);
IS(state.key(), uint64_t);
IS(std::hash<State>{}(state), size_t);
IS(state.outcome(), optional<Outcome>);
IS(true ? state.legal_actions() : state.history(), vector<uint16_t>);
IS(state.legal_actions(ids), Result<size_t>);
IS(true ? state.legal_moves() : true ? state.history_moves() : state.last_turn(), vector<Action>);
IS(state.action(0), Result<Action>);
IS(true ? state.action_id(text) : game.undo(), Result<int32_t>);
IS(state.removed(0), Result<vector<Piece>>);
IS(true ? game.apply(0) : true ? game.apply(text) : game.apply(square, square), Result<>);
IS(game.play_randomly(0) + game.play_randomly(0, 1), uint64_t);
IS(true ? state.explain(0) : true ? state.explain(text) : state.explain(square, square), Result<Explanation>);
IS(state.explain_outcome(), optional<OutcomeExplanation>);
IS(state.piece_at(square), optional<Piece>);
IS(state.pieces(), vector<Piece>);
IS(true ? state.targets(square) : state.engaged(), vector<Square>);
IS(true ? state.covered(Player::white) : state.threats(Player::black), vector<Square>);
IS(state.clock(Player::white), optional<int32_t>);
IS(state.wires(), vector<int32_t>);
IS(state.observation(), vector<uint8_t>);
IS(state.observation(Player::white, bytes), Result<>);
IS(state.observation(Player::white, {floats, Layout::channels_last}), Result<>);
IS(state.observation(Player::white, {floats.data(), 1, Layout::channels_first}), Result<>);
IS(state.action_mask(), vector<int8_t>);
IS(true ? state.action_mask(mask) : state.action_mask({mask.data(), 1}), Result<>);
IS(state.perft(1), Result<uint64_t>);

IS(true ? Batch::create(rules, 1) : Batch::create(rules, 1, BatchOptions{}), Result<Batch>);
IS(true ? Batch::from_json(text) : batch.copy(), Result<Batch>);
IS(batch.rules(), Rules);
IS(batch.num_games(), size_t);
IS(batch.threads(), uint32_t);
IS(batch.to_json(), Result<string>);
IS(true ? batch.stopper() : agent.stopper(), Stopper);
IS((batch.stopper().stop(), batch.stopper().clear(), batch.stopper().handle()), const outflank_stopper *);
IS(true ? games.reset() : games.reset(1, Outputs{}), Result<>);
IS(true ? games.step(actions) : games.step(actions, Outputs{}, bytes), Result<>);
IS(true ? games.observe(Outputs{}) : games.sample_actions(actions), Result<>);
IS(true ? games.sample_logits(floats, 1, actions, floats) : batch.final_observations(bytes), Result<>);
IS(batch.legal_actions(0), Result<vector<uint16_t>>);
IS(true ? batch.state(0) : batch.final_state(0), Result<State>);
IS(batch.endings(), vector<Ending>);

IS(true ? Agent::create(text) : Agent::create(text, 1), Result<Agent>);
IS(agent.spec() + search.options(), string);
IS(true ? agent.choose(state) : agent.choose(state, Limits{}), Result<Choice>);

IS(true ? TreeSearch::create(rules, 1) : TreeSearch::create(rules, 1, text), Result<TreeSearch>);
IS((search.reset(), search.reset(1), search.memory_bound()), uint64_t);
IS(search.num_roots() + search.pending(), size_t);
IS(true ? search.begin(batch) : true ? search.begin(state) : search.begin(vector<State>{}), Result<>);
IS(true ? search.leaves(Outputs{}) : search.results(TreeResults{}), Result<>);
IS(true ? search.submit(floats, floats) : search.submit(floats, floats, Logits::legal), Result<>);

void use_results(Result<State> made, const Result<> &done) {
    if (made && made.has_value() && done && done.has_value()) done.value();
    game = made->turns() ? *made : made.value();
    const Error &error = made ? done.error() : made.error();
    IS(error.status, outflank_status);
    IS(error.message + error.rule + error.what(), string);
    IS(error.index, optional<size_t>);
}

/// Each struct's fields, by name and in their order.
void use_structs(Piece piece, Action action, Outcome end, Explanation why, OutcomeExplanation how,
                 Ending ending, Choice choice, BatchOptions options, Limits limits, Outputs out,
                 TreeResults found) {
    piece = {{piece.square.file, piece.square.rank}, piece.player, piece.letter, piece.name};
    action = {action.id, action.kind, action.from, action.to, action.text};
    end = {end.winner, end.reason, end.truncated};
    why = {why.action, why.legal, why.rule, why.message, why.removed, why.owes_sacrifice, why.ends_turn, why.outcome};
    how = {how.outcome, how.rule, how.message};
    ending = {ending.index, ending.outcome, ending.viewer};
    choice = {choice.action, choice.value, choice.nodes, choice.depth, choice.stopped};
    options = {options.seed, options.threads, options.start, options.positions, options.on_illegal, options.seat, options.opponent};
    limits = {limits.nodes, limits.depth, limits.time};
    out = {out.observation = bytes, out.action_mask = mask, out.legal_actions = lists, out.legal_counts = actions,
           out.player = mask, out.rewards = floats, out.terminated = bytes, out.truncated = bytes, out.reason = bytes};
    found = {found.actions = actions, found.values = floats, found.policy = floats,
             found.legal_actions = lists, found.legal_policy = floats, found.legal_visits = actions};
}

const ActionKind kinds[] = {ActionKind::move, ActionKind::capture, ActionKind::shot, ActionKind::sacrifice,
                            ActionKind::place, ActionKind::step, ActionKind::free, ActionKind::end};
const Reason reasons[] = {Reason::escaped, Reason::prisoner_captured, Reason::soldiers_captured, Reason::out_of_time,
                          Reason::no_moves, Reason::turn_limit, Reason::leader_captured, Reason::bare_leaders,
                          Reason::checkmate, Reason::forfeit};
const Start starts[] = {Start::usual, Start::random_placement};
const OnIllegal penalties[] = {OnIllegal::raise, OnIllegal::forfeit};
const Seat seats[] = {Seat::both, Seat::white, Seat::black, Seat::random};
const Logits layouts[] = {Logits::dense, Logits::legal};

// Added after 1.0.

IS(true ? state.to_packed() : batch.positions(), vector<uint8_t>);
IS(State::from_packed(rules, bytes), Result<State>);
IS(rules.shape().packed_size, uint32_t);
IS(true ? games.reset_masked(bytes) : games.reset_masked(bytes, Outputs{}), Result<>);
IS(true ? games.set_positions(vector<size_t>{}, bytes) : games.set_positions({}, bytes, Outputs{}), Result<>);
IS(game.conclude(Player::white, Reason::resignation), Result<>);
IS(true ? game.conclude(std::nullopt, Reason::agreement) : game.conclude(Player::black, Reason::timeout), Result<>);
IS(state.legal_turns(true).next(), optional<vector<uint16_t>>);
IS(true ? game.apply_turn(Turn{}) : game.apply_turn(text), Result<>);
IS(true ? state.solve(3) : state.solve(3, 100), Result<Solution>);
IS(std::declval<Agent &>().begin(state, Limits{}), Result<Thought>);
IS(std::declval<Thought &>().think(1), bool);
IS(std::declval<const Thought &>().best(), Choice);
IS(std::declval<const Agent &>().analyse(state, 3, Limits{}), Result<vector<Line>>);

void answers(Line line, Solution solution) {
    line = {line.actions, line.continuation, line.value, line.wins_in};
    solution = {solution.result, solution.line, solution.unique, solution.nodes};
}

const Solved verdicts[] = {Solved::unknown, Solved::win, Solved::no_win};

IS(std::declval<Agent &>().choose_batch(games, Span<int32_t>{}, Span<float>{}, Limits{}), Result<>);
IS(std::declval<TreeSearch &>().begin_packed(bytes, vector<int32_t>{}), Result<>);
IS(std::declval<TreeSearch &>().begin_packed(bytes, 2), Result<>);
IS(std::declval<const TreeSearch &>().num_leaves(), size_t);
IS(std::declval<const TreeSearch &>().leaf_trees(), vector<int32_t>);
IS(TreeResults::legal_q, Span<float>);
IS(BatchOptions::record, bool);
IS(BatchOptions::borrow, bool);
IS(true ? games.step_async(actions) : games.step_async(actions, Outputs{}, bytes), Result<>);
IS(true ? games.step_wait() : games.set_opponent(text), Result<>);

IS(true ? game.undo_turn() : game.redo_turn(), Result<size_t>);
IS(game.redo(), Result<int32_t>);
IS(state.can_redo(), bool);
IS(state.repetition_key(), uint64_t);
IS(state.path(0), Result<vector<Square>>);
IS(game.apply_at(0, 0), Result<>);

IS(true ? Catalogue::create() : Catalogue::create(text), Result<Catalogue>);
IS(Catalogue::create()->to_json(), string);
IS(Catalogue::create()->message(*state.explain(0)), Result<string>);
IS(Catalogue::create()->message(*state.explain_outcome()), Result<string>);
IS(Explanation::code + OutcomeExplanation::code + Details::json, string);
IS(true ? Explanation::details : OutcomeExplanation::details, Details);
IS(Details::by_name, std::map<string, Detail>);
