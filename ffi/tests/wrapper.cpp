// outflank.hpp, with and without exceptions.

#include <array>
#include <outflank.hpp>
#include <thread>
#include <unordered_set>

#define CHECK(...)                                                                        \
    ((__VA_ARGS__)                                                                        \
         ? void()                                                                         \
         : (std::fprintf(stderr, "wrapper.cpp:%d: failed: %s\n", __LINE__, #__VA_ARGS__), \
            std::exit(1)))

using namespace outflank;

static_assert(std::is_nothrow_move_constructible_v<State> &&
              std::is_nothrow_move_assignable_v<Batch>);
static_assert(std::is_move_constructible_v<TreeSearch> &&
              !std::is_copy_constructible_v<TreeSearch>);

namespace {

const Rules bayonet = Rules::create("bayonet", R"({"turn_limit": 2})").value();
const Rules manevar = Rules::create("manevar").value();

bool has(const std::string &text, const char *part) { return text.find(part) != std::string::npos; }

void objects_are_values() {
    State state(manevar), copy = state;
    CHECK(state.explain("f4-f9").error().status == OUTFLANK_OK &&
          State(state).apply("f4-f6").error().message.empty());
    CHECK(state.apply("f4-f6") && state != copy && copy.history().empty());
    copy = state;
    copy = *&copy;
    CHECK(state == copy && copy.history_moves()[0].text == "f4-f6" && copy.last_turn().size() == 1);
    CHECK(std::unordered_set<State>{state, copy, state.mirrored()}.size() == 2);
    State moved = std::move(copy);
    CHECK(copy.apply(0).error().status == OUTFLANK_NULL_POINTER && State(copy).handle() == nullptr);
    CHECK(*moved.undo() == state.history()[0] && moved.position() == state.start_position() &&
          !moved.undo());
    CHECK(Rules(state.rules()) == manevar && bayonet != *Rules::create("bayonet") &&
          bayonet.game() == "bayonet");
}

void a_conclusion_is_kept_and_taken_back() {
    State state(manevar);
    CHECK(!state.conclude(std::nullopt, Reason::timeout) && !state.outcome());
    CHECK(state.conclude(Player::black, Reason::resignation) && state.legal_actions().empty());
    State loaded = *State::from_json(state.to_json());
    CHECK(loaded.outcome()->reason == Reason::resignation &&
          loaded.outcome()->winner == Player::black);
    CHECK(*loaded.undo() == OUTFLANK_NONE && loaded == State(manevar));
    CHECK(loaded.conclude(std::nullopt, Reason::agreement) && !loaded.outcome()->winner);
}

void turns_lines_and_thoughts() {
    State state(manevar);
    size_t count = 0;
    for (Turns turns = state.legal_turns(true); turns.next();) count++;
    CHECK(count == 22891 && state.apply_turn(*state.legal_turns().next()));
    CHECK(!state.apply_turn(Turn(9)) && state.apply_turn("f9-f7 h9-h7") && state.turns() == 2);

    Agent agent = *Agent::create("alphabeta:level=2", 0), twin = agent;
    Thought thought = *agent.begin(state);
    while (!thought.think(70)) count++;
    CHECK(count > 22891 && thought.best().action == twin.choose(state)->action);
    std::vector<Line> lines = *agent.analyse(state, 3);
    CHECK(lines.size() == 3 && !lines[0].wins_in && state.apply_turn(lines[2].actions));

    State ending = *State::from_position(*Rules::create("bayonet"), "s7/8/8/8/8/2F5/8/p7 w move 3 - 0");
    Solution solution = *ending.solve(2);
    CHECK(solution.result == Solved::win && solution.unique == true && solution.line.size() == 3);
    CHECK(agent.analyse(ending).value()[0].wins_in == 2);
    for (const Turn &turn : solution.line) CHECK(ending.apply_turn(turn));
    CHECK(ending.outcome()->winner == Player::white && !ending.solve(1));
}

void messages_are_data_and_turns_come_back() {
    State state = *State::from_position(bayonet, "P6s/8/8/8/8/3S4/8/S3p3 w move - - 0");
    Explanation why = *state.explain("a1-f1");
    CHECK(why.code == "blocked" && name(std::get<Square>(why.details.by_name.at("to"))) == "f1");
    CHECK(std::get<Piece>(why.details.by_name.at("obstacle")).letter == 'p');
    Catalogue terse = *Catalogue::create(R"({"blocked": "{obstacle}!", "piece.captive": "{square}"})");
    CHECK(*terse.message(why) == "e1!" && has(terse.to_json(), "no_piece"));
    CHECK(!Catalogue::create(R"({"blocked": "{wall}"})"));

    const int32_t id = *state.action_id("a1-d1");
    const uint64_t key = state.key();
    CHECK(state.path(id)->size() == 2 && state.repetition_key() == key);
    CHECK(state.apply_at(key, id) && !state.apply_at(key, id) && state.apply("end"));
    CHECK(*state.undo_turn() == 2 && state.can_redo() && *state.redo() == id && *state.redo_turn() == 1);
    CHECK(state.conclude(Player::white, Reason::timeout));
    CHECK(std::get<Player>(state.explain_outcome()->details.by_name.at("loser")) == Player::black);
}

void failures_are_results() {
    State state(bayonet);
    auto refused = state.apply("@c5");
    CHECK(!refused && refused.error().rule == "B4" && !refused.error().index &&
          has(refused.error().what(), "@c5"));
    CHECK(Rules::create("chess").error().status == OUTFLANK_INVALID_RULES);
    CHECK(State::from_position(bayonet, {}).error().status == OUTFLANK_INVALID_POSITION);
    CHECK(!state.action(-1) && !state.action_id("@c5") && !state.explain("what") &&
          !state.perft(1000) && !state.removed(-1));
    CHECK(!state.piece_at({99, 0}) && state.targets({-1, -1}).empty());
#ifdef __cpp_exceptions
    std::string thrown;
    try {
        refused.value();
    } catch (const Error &error) {
        thrown = error.rule;
    }
    CHECK(thrown == "B4");
#endif
}

void squares_have_names() {
    CHECK(Square::parse("M12") == Square{12, 11} && name(*Square::parse("a1")) == "a1");
    for (const char *bad : {"", "f", "f0", "4f", "f4x", "f100", "@1"}) CHECK(!Square::parse(bad));
    CHECK(Square{9, 0} < Square{0, 1} && !(Square{1, 1} < Square{0, 1}) && name(Square{-1, 0}) == "?1");
    CHECK(State(manevar).perft(1).value_or(0) == 102 && State(manevar).perft(99).value_or(7) == 7);
}

void a_state_describes_itself() {
    State state =
        *State::from_position(manevar, "13/13/13/13/13/5N7/7k5/6hba4/6K3n2/13/13/2Q2B7 b - 7");
    const Square from{7, 4}, to{5, 6};
    Explanation why = *state.explain(from, to);
    CHECK(why.legal && why.action->kind == ActionKind::shot && why.action->from == from &&
          why.action->to == to);
    CHECK(why.removed.size() == 1 && why.removed[0].letter == 'N' &&
          why.removed[0].player == Player::white);
    CHECK(state.explain(*why.action->id)->message == why.message &&
          *state.action_id("H5 F7") == why.action->id);
    CHECK(!state.explain("c1-c2")->legal && !state.explain("c1-c2")->action->id);
    CHECK(state.player() == Player::black && state.turns() == 7 && state.pieces().size() == 9 &&
          !state.piece_at({0, 0}));
    CHECK(!state.targets(from).empty() && !state.covered(Player::black).empty() &&
          !state.threats(Player::white).empty());
    CHECK(!state.engaged().empty() && !state.clock(Player::white) &&
          State(bayonet).wires() == std::vector{2, 6});

    const Shape shape = manevar.shape();
    std::array<uint16_t, 1024> ids{};
    std::vector<float> floats(shape.observation_len);
    std::vector<int8_t> mask(shape.num_actions);
    CHECK(*state.legal_actions(ids) == *state.perft(1) && ids[0] == state.legal_actions()[0] &&
          ids[0] == state.legal_moves()[0].id);
    CHECK(state.legal_actions({ids.data(), 1}).error().status == OUTFLANK_BUFFER_TOO_SMALL);
    CHECK(state.observation(Player::black, floats) && state.action_mask(mask) &&
          mask == state.action_mask());
    const std::vector<uint8_t> bytes = state.observation();
    CHECK(floats == std::vector<float>(bytes.begin(), bytes.end()) &&
          manevar.mirrored_actions().size() == mask.size());
    CHECK(state.apply(from, to) && !state.outcome() && !state.explain_outcome());
}

void games_are_stored_and_drawn() {
    State state(bayonet);
    CHECK(state.play_randomly(0, 100) == state.history().size());
    CHECK(state.outcome()->truncated && !state.outcome()->winner &&
          name(state.outcome()->reason) == "turn_limit");
    CHECK(state.explain_outcome()->rule == "B18" && *State::from_json(state.to_json()) == state);
    const std::string record = *state.to_record(R"({"round": 1})");
    CHECK(*State::from_record(record) == state && *record_tags(record) == R"({"round":1})");
    CHECK(has(state.to_svg(), "</svg>") && has(*state.to_html("Final"), "Final") &&
          has(state.to_text(), "a b c"));
    CHECK(has(games_json(), "manevar") && has(bayonet.house_rules(), R"("turn_limit":2)") &&
          !version().empty());
}

void a_batch_steps() {
    BatchOptions options;
    options.start = Start::random_placement;
    options.seat = Seat::black;
    options.opponent = "greedy";
    options.threads = 2;
    Batch batch = *Batch::create(bayonet, 40, options), copy = batch;
    const Shape shape = batch.rules().shape();
    std::vector<int32_t> actions(batch.num_games());
    std::vector<uint8_t> observations(40 * shape.observation_len), truncated(40);
    std::vector<float> logits(40 * shape.num_actions), log_probs(40);
    Outputs outputs;
    outputs.observation = observations;
    outputs.truncated = truncated;
    CHECK(batch.sample_logits(logits, 0, actions, log_probs) &&
          actions[9] == batch.legal_actions(9)->front());
    CHECK(!batch.step(actions, {}, std::vector<uint8_t>(39)) &&
          batch.step(actions, {}, std::vector<uint8_t>(40)));
    CHECK(batch.endings().empty());
    while (!truncated[0]) CHECK(batch.sample_actions(actions) && batch.step(actions, outputs));
    CHECK(batch.endings()[0].viewer == Player::black && batch.final_state(0)->outcome() &&
          !batch.state(40));
    CHECK(batch.final_observations(observations) && batch.observe(outputs) && batch.threads() == 2);
    CHECK(std::vector(observations.begin(), observations.begin() + shape.observation_len) ==
          batch.state(0)->observation());
    CHECK(batch.sample_actions(actions));
    actions[7] = -1;
    CHECK(batch.step(actions).error().index == 7u);
    CHECK(batch.reset(3) && copy.reset(3) &&
          *Batch::from_json(*batch.to_json())->to_json() == *copy.to_json());

    // Hurried, a batch goes on as one with a random opponent does.
    options.opponent = "random";
    batch.stopper().stop();
    Batch unhurried = *copy.copy();
    copy = *Batch::create(bayonet, 40, options);
    CHECK(batch.reset(3) && copy.reset(3) && unhurried.reset(3));
    auto positions = [](const Batch &games) {
        std::string all;
        for (size_t i = 0; i < games.num_games(); i++) all += games.state(i)->position();
        return all;
    };
    CHECK(positions(batch) == positions(copy) && positions(batch) != positions(unhurried));

    options = {};
    options.positions = {State(bayonet).position(), "8/8/8/8/8/8/8/2S5 w place - - 0"};
    CHECK(Batch::create(bayonet, 2, options)->state(1)->position() == options.positions[1]);
}

void a_step_overlaps_other_work() {
    std::vector<int8_t> lent(40 * manevar.shape().num_actions), mask = lent;
    std::vector<int32_t> actions(40);
    BatchOptions options;
    options.seat = Seat::white;
    Batch twin = *Batch::create(manevar, 40, options);
    options.borrow = true;
    Batch batch = *Batch::create(manevar, 40, options);
    Outputs outputs, expected;
    outputs.action_mask = lent;
    expected.action_mask = mask;
    CHECK(!batch.set_opponent("chess") && batch.set_opponent("greedy") && twin.set_opponent("greedy"));
    for (int step = 0; step < 3; step++) {
        CHECK(twin.sample_actions(actions) && batch.sample_actions(actions));
        CHECK(batch.step_async(actions, outputs) && !batch.state(0) && twin.step(actions, expected));
        CHECK(batch.step_wait() && !batch.step_wait() && lent == mask);
    }
}

void positions_are_packed() {
    State state(manevar);
    Batch batch = *Batch::create(manevar, 3);
    const std::vector<uint8_t> start = batch.positions();
    CHECK(state.apply("f4-f6") && start.size() == 3 * manevar.shape().packed_size);
    CHECK(*State::from_packed(manevar, state.to_packed()) == state &&
          !State::from_packed(bayonet, state.to_packed()));
    CHECK(batch.set_positions(std::vector<size_t>{2}, state.to_packed()) &&
          *batch.state(2) == state);
    CHECK(batch.set_positions(std::vector<size_t>{0, 1, 1}, start).error().index == 2u);
    CHECK(batch.reset_masked(std::vector<uint8_t>{0, 0, 1}) && batch.positions() == start);
}

void agents_and_searches_choose() {
    State state(manevar);
    Agent agent = *Agent::create("alphabeta", 1);
    Limits limits;
    limits.time = std::chrono::minutes(1);
    std::thread other([stopper = agent.stopper()] { stopper.stop(); });
    CHECK(agent.choose(state, limits)->stopped);
    other.join();
    limits.depth = 1;
    CHECK(Agent(agent).spec() == "alphabeta" && state.apply(agent.choose(state, limits)->action));

    TreeSearch search = *TreeSearch::create(manevar, 2, R"({"simulations": 4})");
    const size_t width = manevar.shape().num_actions;
    std::vector<float> logits(2 * width), values(2);
    std::array<int32_t, 2> actions{}, counts{};
    Outputs leaves;
    leaves.legal_counts = counts;
    CHECK(search.begin(*Batch::create(manevar, 2)) && search.begin(state) &&
          search.num_roots() == 1);
    CHECK(search.begin(std::vector{state, State(manevar)}) && search.leaves(leaves) &&
          counts[1] == 102);
    while (size_t rows = search.pending())
        CHECK(search.submit({logits.data(), rows * width}, {values.data(), rows}));
    TreeResults results;
    results.actions = actions;
    CHECK(search.results(results) && state.apply(actions[0]));
    search.reset();
    CHECK(!search.results(results) && search.memory_bound() > 0 &&
          has(search.options(), R"("simulations":4)"));

    BatchOptions recording;
    recording.record = true;
    Batch batch = *Batch::create(manevar, 2, recording);
    CHECK(agent.choose_batch(batch, actions, values, limits) && batch.step(actions) &&
          batch.state(1)->history() == std::vector{static_cast<uint16_t>(actions[1])});
    const std::vector<uint8_t> roots = batch.positions();
    const std::vector<int32_t> budgets{1, 5};
    CHECK(search.begin_packed(roots, budgets).error().index == 1 && search.begin_packed(roots, 2));
    CHECK(search.num_leaves() == 2 && search.leaf_trees() == std::vector{0, 1});
}

}  // namespace

int main() {
    objects_are_values();
    failures_are_results();
    turns_lines_and_thoughts();
    messages_are_data_and_turns_come_back();
    a_conclusion_is_kept_and_taken_back();
    squares_have_names();
    a_state_describes_itself();
    games_are_stored_and_drawn();
    a_batch_steps();
    a_step_overlaps_other_work();
    positions_are_packed();
    agents_and_searches_choose();
}
