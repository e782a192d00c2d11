/* Agents and tree search. */

#include <math.h>

#include "rows.h"
#include "thread.h"

enum { TREES = 20, SIMULATIONS = 64 };

/* Black wins at once by taking the Leader. */
#define WON "13/13/7k5/13/13/3p2p6/11P1/6K3n2/13/13/13/13 b - 6"
#define WINNING "k5xg5"

static outflank_agent *new_agent(const char *spec) {
    outflank_agent *agent;
    OK(outflank_agent_new(Z(spec), 7, &agent));
    return agent;
}

static outflank_choice choose(outflank_agent *agent, const outflank_state *state,
                              outflank_limits limits) {
    outflank_choice choice = {.size = sizeof choice};
    limits.size = sizeof limits;
    OK(outflank_agent_choose(agent, state, &limits, &choice));
    return choice;
}

static void an_agent_takes_a_win(void) {
    outflank_state *state = new_state("manevar", WON);
    outflank_agent *agent = new_agent("alphabeta:depth=2");
    outflank_choice choice = choose(agent, state, (outflank_limits){0});
    outflank_outcome outcome;
    CHECK(choice.value > 0.9f && !choice.stopped);
    OK(outflank_state_apply(state, choice.action));
    OK(outflank_state_outcome(state, &outcome));
    CHECK(outcome.winner == OUTFLANK_BLACK);
    CHECK(outflank_agent_choose(agent, state, NULL, &choice) == OUTFLANK_INVALID_ARGUMENT);
    outflank_agent_free(agent);
    outflank_state_free(state);
    CHECK(outflank_agent_new(Z("alphabeta:level=99"), 0, &agent) == OUTFLANK_INVALID_ARGUMENT);
}

static void limits_bound_a_choice(void) {
    outflank_state *state = new_state("bayonet", NULL);
    outflank_agent *mcts = new_agent("mcts"), *alphabeta = new_agent("alphabeta"), *copy;
    char spec[16];
    OK(outflank_agent_copy(mcts, &copy));
    OK(outflank_agent_spec(copy, INTO(spec), NULL));
    const outflank_choice first = choose(mcts, state, (outflank_limits){.nodes = 25});
    const outflank_choice second = choose(copy, state, (outflank_limits){.nodes = 25});
    CHECK(SAME(spec, "mcts") && first.nodes == 25 && first.action == second.action &&
          first.value == second.value);
    OK(outflank_state_play_randomly(state, 0, 20, NULL));
    CHECK(choose(alphabeta, state, (outflank_limits){.depth = 2}).depth == 2);
    CHECK(!choose(alphabeta, state, (outflank_limits){.millis = 5}).stopped);
    outflank_agent_free(mcts), outflank_agent_free(alphabeta), outflank_agent_free(copy);
    outflank_state_free(state);
}

static outflank_stopper *stopper;

static void stop(void) { OK(outflank_stopper_stop(stopper)); }

static void another_thread_stops_an_agent(void) {
    outflank_state *state = new_state("manevar", NULL);
    outflank_agent *agent = new_agent("alphabeta");
    OK(outflank_agent_stopper(agent, &stopper));
    start_thread(stop);
    const outflank_choice choice = choose(agent, state, (outflank_limits){.millis = 60000});
    join_thread();
    CHECK(choice.stopped);
    OK(outflank_state_apply(state, choice.action));

    stop();
    OK(outflank_stopper_clear(stopper));
    CHECK(!choose(agent, state, (outflank_limits){.depth = 1}).stopped);
    outflank_agent_free(agent);
    stop();
    outflank_stopper_free(stopper);
    outflank_state_free(state);
}

/* Answers like a network that knows nothing, until the search is done. */
static void run(outflank_tree_search *search, outflank_shape shape) {
    float *logits = calloc(TREES * shape.max_legal_actions, sizeof *logits), values[TREES] = {0};
    outflank_outputs leaves = new_outputs(shape, TREES);
    size_t pending;
    OK(outflank_tree_search_leaves(search, &leaves));
    CHECK(leaves.player[TREES - 1] == OUTFLANK_BLACK &&
          memchr(leaves.observation, 1, shape.observation_len));
    values[4] = (float)NAN;
    CHECK(outflank_tree_search_submit(search, OUTFLANK_LOGITS_LEGAL, logits,
                                      TREES * shape.max_legal_actions, values,
                                      TREES) == OUTFLANK_INVALID_ARGUMENT);
    CHECK(outflank_error_index() == 4);
    values[4] = 0;
    for (;;) {
        OK(outflank_tree_search_pending(search, &pending));
        if (pending == 0) break;
        OK(outflank_tree_search_submit(search, OUTFLANK_LOGITS_LEGAL, logits,
                                       pending * shape.max_legal_actions, values, pending));
    }
    free_outputs(&leaves);
    free(logits);
}

static void a_search_finds_a_win(void) {
    outflank_rules *rules = new_rules("manevar", NULL);
    const outflank_shape shape = shape_of(rules);
    outflank_state *state = new_state("manevar", WON);
    const outflank_state *states[TREES];
    outflank_tree_search *search;
    char options[1024];
    size_t roots;
    CHECK(outflank_tree_search_new(rules, TREES, Z("{\"simulation\": 1}"), &search) ==
          OUTFLANK_INVALID_DATA);
    CHECK(outflank_tree_search_new(rules, TREES, Z("{\"simulations\": 0}"), &search) ==
          OUTFLANK_INVALID_ARGUMENT);
    sprintf(options, "{\"simulations\": %d, \"max_considered\": %d, \"threads\": 2}", SIMULATIONS,
            SIMULATIONS);
    OK(outflank_tree_search_new(rules, TREES, Z(options), &search));
    OK(outflank_tree_search_options(search, INTO(options), NULL));
    CHECK(strstr(options, "\"algorithm\":\"gumbel\"") && strstr(options, "\"threads\":2"));
    for (size_t i = 0; i < TREES; i++) states[i] = state;
    states[1] = NULL;
    CHECK(outflank_tree_search_begin_states(search, INTO(states)) == OUTFLANK_NULL_POINTER);
    states[1] = state;
    OK(outflank_tree_search_begin_states(search, INTO(states)));
    OK(outflank_tree_search_num_roots(search, &roots));
    CHECK(roots == TREES);

    const size_t dense = TREES * shape.num_actions, legal = TREES * shape.max_legal_actions;
    outflank_tree_results results = {sizeof results, NULL,  TREES, NULL,  TREES, NULL, dense,
                                     NULL,           legal, NULL,  legal, NULL,  legal};
#define EACH_RESULT(DO) \
    DO(actions) DO(values) DO(policy) DO(legal_actions) DO(legal_policy) DO(legal_visits)
#define ALLOCATE_RESULT(name) results.name = malloc(results.name##_capacity * sizeof *results.name);
    EACH_RESULT(ALLOCATE_RESULT)
    CHECK(outflank_tree_search_results(search, &results) == OUTFLANK_INVALID_ARGUMENT);
    run(search, shape);
#define SHORT_RESULT(name)                                                              \
    results.name##_capacity--;                                                          \
    CHECK(outflank_tree_search_results(search, &results) == OUTFLANK_BUFFER_TOO_SMALL); \
    results.name##_capacity++;
    EACH_RESULT(SHORT_RESULT)
    OK(outflank_tree_search_results(search, &results));

    int32_t winning, visits = 0;
    OK(outflank_state_action_id(state, Z(WINNING), &winning));
    for (size_t i = 0; i < legal; i++) {
        const int16_t id = results.legal_actions[i];
        const float *policy = results.policy + i / shape.max_legal_actions * shape.num_actions;
        CHECK(results.legal_policy[i] == (id < 0 ? 0 : policy[id]) && policy[winning] > 0.1f);
        visits += results.legal_visits[i];
    }
    CHECK(visits == TREES * SIMULATIONS && results.values[0] > 0);
    OK(outflank_state_apply(state, results.actions[0]));
    OK(outflank_tree_search_reset(search, NULL));
    CHECK(outflank_tree_search_results(search, &results) == OUTFLANK_INVALID_ARGUMENT);
#define FREE_RESULT(name) free(results.name);
    EACH_RESULT(FREE_RESULT)
    outflank_tree_search_free(search);
    outflank_state_free(state);
    outflank_rules_free(rules);
}

int main(void) {
    an_agent_takes_a_win();
    limits_bound_a_choice();
    another_thread_stops_an_agent();
    a_search_finds_a_win();
    return 0;
}
