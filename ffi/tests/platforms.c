/* Seeded results are the same on every platform and on any number of threads.
 *
 * A failure prints the value that it found. None of them may change. */

#include "rows.h"

enum { GAMES = 70, STEPS = 30 };

static int failures;

static void expect(const char *game, const char *what, uint64_t found, uint64_t expected) {
    if (found == expected) return;
    fprintf(stderr, "%s, %s: found 0x%08lx%08lx\n", game, what, (unsigned long)(found >> 32),
            (unsigned long)(found & 0xffffffff));
    failures++;
}

static float *new_logits(size_t len) {
    float *logits = malloc(len * sizeof *logits);
    for (size_t i = 0; i < len; i++) logits[i] = (float)(i * 37 % 101) / 32;
    return logits;
}

static uint64_t digest_batch(outflank_batch *batch, outflank_shape shape) {
    outflank_outputs out = new_outputs(shape, GAMES);
    float *logits = new_logits(GAMES * shape.num_actions), log_probs[GAMES];
    int32_t actions[GAMES];
    uint64_t hash = 0;
    for (int step = 0; step < STEPS; step++) {
        OK(outflank_batch_sample_logits(batch, logits, GAMES * shape.num_actions, 0.7f, actions,
                                        log_probs, GAMES));
        if (step % 2) OK(outflank_batch_sample_actions(batch, INTO(actions)));
        OK(outflank_batch_step(batch, actions, NULL, GAMES, &out));
        hash = digest(digest(hash, log_probs, sizeof log_probs), out.reason, GAMES);
    }
    hash = digest_outputs(hash, &out);
    free_outputs(&out);
    free(logits);
    return hash;
}

static uint64_t digest_search(const outflank_rules *rules, const outflank_batch *batch,
                              const char *algorithm, uint32_t threads) {
    const size_t width = shape_of(rules).max_legal_actions;
    float *logits = new_logits(GAMES * width), values[GAMES];
    int32_t actions[GAMES];
    outflank_tree_search *search;
    char options[96];
    sprintf(options, "{\"algorithm\": \"%s\", \"simulations\": 4, \"threads\": %d}", algorithm,
            (int)threads);
    OK(outflank_tree_search_new(rules, GAMES, Z(options), &search));
    OK(outflank_tree_search_begin(search, batch));
    for (size_t i = 0; i < GAMES; i++) values[i] = logits[i] / 2 - 1;
    for (size_t pending = GAMES; pending > 0;) {
        OK(outflank_tree_search_submit(search, OUTFLANK_LOGITS_LEGAL, logits, pending * width,
                                       values, pending));
        OK(outflank_tree_search_pending(search, &pending));
    }
    const outflank_tree_results results = {.size = sizeof results,
                                           .actions = actions,
                                           .actions_capacity = GAMES,
                                           .legal_policy = logits,
                                           .legal_policy_capacity = GAMES * width};
    OK(outflank_tree_search_results(search, &results));
    const uint64_t hash =
        digest(digest(0, actions, sizeof actions), logits, GAMES * width * sizeof *logits);
    outflank_tree_search_free(search);
    free(logits);
    return hash;
}

static void check_game(const char *game, const char *position, uint64_t key, uint64_t played,
                       uint64_t searched) {
    outflank_state *state = new_state(game, position);
    uint64_t found;
    OK(outflank_state_key(state, &found));
    expect(game, "key", found, key);
    outflank_state_free(state);

    outflank_rules *rules = new_rules(game, "{\"turn_limit\": 8}");
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        const outflank_batch_options options = {
            .size = sizeof options, .threads = threads, .seed = 2024};
        outflank_batch *batch;
        OK(outflank_batch_new(rules, GAMES, &options, &batch));
        expect(game, "batch", digest_batch(batch, shape_of(rules)), played);
        found = digest_search(rules, batch, "gumbel", threads) ^
                digest_search(rules, batch, "puct", threads);
        expect(game, "search", found, searched);
        outflank_batch_free(batch);
    }
    outflank_rules_free(rules);
}

int main(void) {
    check_game("bayonet", "8/8/4SPS1/2sSS1s1/1sSf4/8/8/8 b move - 1 0", 0x5a7c5f37022fd851,
               0x4d5a8e2421c40bd7, 0x78580fe5ae4caf9a);
    check_game("manevar", "13/13/13/13/13/5N7/7k5/6hba4/6K6/13/13/2Q2B7 b - 7", 0xf4752879a72f0627,
               0xcbd3582032f2c5ee, 0xd518c653697e4128);
    return failures > 0;
}
