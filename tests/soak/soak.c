/* The C program of watch.py. */

#include "check.h"

enum { GAMES = 1000 };

static const char *const NAMES[] = {"bayonet", "manevar"};
static const long TENTHS[] = {9, 1};

static outflank_batch *new_batch(const outflank_rules *rules, size_t games) {
    const outflank_batch_options options = {.size = sizeof options, .threads = 2};
    outflank_batch *batch;
    OK(outflank_batch_new(rules, games, &options, &batch));
    return batch;
}

/* Returns the number of games that ended. */
static long step(outflank_batch *batch, size_t games) {
    static uint8_t planes[GAMES * 4096], reasons[GAMES];
    const outflank_outputs outputs = {.size = sizeof outputs,
                                      .observation = planes,
                                      .observation_capacity = sizeof planes,
                                      .reason = reasons,
                                      .reason_capacity = GAMES};
    int32_t actions[GAMES];
    long ended = 0;
    OK(outflank_batch_sample_actions(batch, INTO(actions)));
    OK(outflank_batch_step(batch, actions, NULL, games, &outputs));
    for (size_t game = 0; game < games; game++) ended += reasons[game] != OUTFLANK_REASON_NONE;
    return ended;
}

static void cycle(long number) {
    outflank_rules *rules = new_rules(NAMES[number % 2], NULL);
    outflank_state *state, *copy;
    outflank_agent *agent;
    outflank_tree_search *search;
    outflank_choice choice = {.size = sizeof choice};
    OK(outflank_state_new(rules, &state));
    OK(outflank_agent_new(Z("random"), (uint64_t)number, &agent));
    OK(outflank_agent_choose(agent, state, NULL, &choice));
    OK(outflank_state_apply(state, choice.action));
    OK(outflank_state_copy(state, &copy));
    CHECK(outflank_state_apply_text(copy, Z("a1-a9")) == OUTFLANK_ILLEGAL_ACTION);
    /* One in a thousand is large enough to start its threads. */
    const size_t games = number % 1000 ? 2 : GAMES;
    outflank_batch *batch = new_batch(rules, games);
    step(batch, games);
    OK(outflank_tree_search_new(rules, 1, Z("{\"simulations\": 2, \"threads\": 1}"), &search));
    OK(outflank_tree_search_begin_states(search, (const outflank_state *const *)&state, 1));
    outflank_tree_search_free(search);
    outflank_batch_free(batch);
    outflank_agent_free(agent);
    outflank_state_free(copy);
    outflank_state_free(state);
    outflank_rules_free(rules);
}

int main(void) {
    outflank_batch *batches[2];
    for (int game = 0; game < 2; game++) {
        outflank_rules *rules = new_rules(NAMES[game], NULL);
        batches[game] = new_batch(rules, GAMES);
        outflank_rules_free(rules);
    }
    for (long steps, cycles; scanf("%ld %ld", &steps, &cycles) == 2;) {
        long ended = 0;
        for (int game = 0; game < 2; game++) {
            for (long calls = steps * TENTHS[game] / 10 / GAMES; calls > 0; calls--)
                ended += step(batches[game], GAMES);
        }
        for (long number = 0; number < cycles; number++) cycle(number);
        printf("%ld\n", ended);
        fflush(stdout);
    }
    for (int game = 0; game < 2; game++) outflank_batch_free(batches[game]);
    return 0;
}
