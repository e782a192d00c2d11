/* Batches. */

#include <math.h>
#include <stddef.h>

#include "rows.h"

enum { GAMES = 40 };

static outflank_rules *rules;
static outflank_shape shape;
static outflank_outputs out;
static int32_t actions[GAMES];

static outflank_batch *new_batch(outflank_batch_options options) {
    outflank_batch *batch;
    options.size = sizeof options;
    OK(outflank_batch_new(rules, GAMES, &options, &batch));
    return batch;
}

static void step(outflank_batch *batch) {
    OK(outflank_batch_sample_actions(batch, INTO(actions)));
    OK(outflank_batch_step(batch, actions, NULL, GAMES, &out));
}

static int shows(const outflank_state *state, int32_t viewer, const void *rows, size_t row) {
    uint8_t expected[4096];
    OK(outflank_state_observation(state, viewer, 0, INTO(expected), NULL));
    return memcmp(expected, (const uint8_t *)rows + row * shape.observation_len,
                  shape.observation_len) == 0;
}

static void check_row(const outflank_batch *batch, size_t game) {
    outflank_state *state;
    uint16_t ids[1024];
    size_t count;
    int32_t player;
    OK(outflank_batch_state(batch, game, &state));
    OK(outflank_state_player(state, &player));
    OK(outflank_batch_legal_actions(batch, game, INTO(ids), &count));
    CHECK(out.player[game] == player && shows(state, player, out.observation, game));
    CHECK(out.legal_counts[game] == (int32_t)count &&
          out.legal_actions[game * shape.max_legal_actions + count] == -1);
    for (size_t i = 0; i < count; i++) {
        CHECK(out.legal_actions[game * shape.max_legal_actions + i] == ids[i]);
        CHECK(out.action_mask[game * shape.num_actions + ids[i]] == 1);
    }
    outflank_state_free(state);
}

static void outputs_describe_the_games(void) {
    outflank_batch *batch =
        new_batch((outflank_batch_options){.threads = 2, .start = OUTFLANK_START_RANDOM_PLACEMENT});
    outflank_ending endings[GAMES];
    size_t count = 0;
    uint32_t threads;
    OK(outflank_batch_threads(batch, &threads));
    OK(outflank_batch_num_games(batch, &count));
    CHECK(threads == 1 + HAS_THREADS && count == GAMES);
    for (count = 0; count == 0;) {
        step(batch);
        for (size_t game = 0; game < GAMES; game++) check_row(batch, game);
        OK(outflank_batch_endings(batch, INTO(endings), &count));
    }
    uint8_t *last = malloc(count * shape.observation_len);
    OK(outflank_batch_final_observations(batch, 0, last, count * shape.observation_len, NULL));
    for (size_t i = 0; i < count; i++) {
        const outflank_ending end = endings[i];
        outflank_state *state;
        outflank_outcome outcome;
        OK(outflank_batch_final_state(batch, end.index, &state));
        OK(outflank_state_outcome(state, &outcome));
        CHECK(memcmp(&outcome, &end.outcome, sizeof outcome) == 0 &&
              shows(state, end.viewer, last, i));
        CHECK(out.reason[end.index] == outcome.reason &&
              out.truncated[end.index] == outcome.truncated);
        CHECK(out.terminated[end.index] == !outcome.truncated);
        outflank_state_free(state);
    }
    free(last);
    outflank_batch_free(batch);
}

static void an_illegal_action_is_refused_or_forfeits(void) {
    outflank_batch *strict = new_batch((outflank_batch_options){.seed = 1});
    outflank_batch *lenient =
        new_batch((outflank_batch_options){.on_illegal = OUTFLANK_ON_ILLEGAL_FORFEIT});
    step(strict);
    OK(outflank_batch_step(lenient, actions, NULL, GAMES, NULL));
    const uint64_t before = digest_outputs(0, &out);
    const int32_t taken = actions[37];
    OK(outflank_batch_sample_actions(strict, INTO(actions)));
    actions[37] = taken;
    CHECK(outflank_batch_step(strict, actions, NULL, GAMES, &out) == OUTFLANK_ILLEGAL_ACTION);
    CHECK(outflank_error_index() == 37 && SAME(outflank_error_rule(), "B4") &&
          digest_outputs(0, &out) == before);
    OK(outflank_batch_observe(strict, &out));
    CHECK(digest_outputs(0, &out) == before);

    uint8_t active[GAMES] = {1};
    OK(outflank_batch_step(strict, actions, active, GAMES, &out));
    CHECK(out.legal_counts[0] == 14 && out.legal_counts[37] == 15);
    OK(outflank_batch_step(lenient, actions, NULL, GAMES, &out));
    CHECK(out.reason[37] == OUTFLANK_REASON_FORFEIT && out.rewards[74] == -1 &&
          out.rewards[75] == 1);
    CHECK(out.reason[36] == OUTFLANK_REASON_NONE);
    outflank_batch_free(strict);
    outflank_batch_free(lenient);
}

static void bad_arrays_are_refused(void) {
    outflank_batch *batch = new_batch((outflank_batch_options){0});
    outflank_outputs bad;
    OK(outflank_batch_sample_actions(batch, INTO(actions)));
#define REFUSED(change, status, words)                                        \
    bad = out, change;                                                        \
    CHECK(outflank_batch_step(batch, actions, NULL, GAMES, &bad) == status && \
          strstr(outflank_error_message(), words));
#define SHORT(name) REFUSED(bad.name##_capacity--, OUTFLANK_BUFFER_TOO_SMALL, #name)
    SHORT(observation)
    EACH_OUTPUT(SHORT)
    REFUSED(bad.format = 4, OUTFLANK_INVALID_ARGUMENT, "OUTFLANK_FORMAT_")
    REFUSED(bad.truncated = bad.terminated, OUTFLANK_INVALID_ARGUMENT,
            "truncated overlaps terminated")
        REFUSED(bad.legal_counts = actions, OUTFLANK_INVALID_ARGUMENT,
                "legal_counts overlaps actions")
            REFUSED(bad.player = bad.action_mask + bad.action_mask_capacity - 1,
                    OUTFLANK_INVALID_ARGUMENT, "overlaps")
                REFUSED(bad.rewards = (void *)((char *)bad.rewards + 1), OUTFLANK_INVALID_ARGUMENT,
                        "rewards is not aligned")

        /* Arrays may touch, and capacity that a call does not use is left alone. */
        uint8_t flags[2 * GAMES + 1];
    memset(flags, 9, sizeof flags);
    bad = (outflank_outputs){.size = sizeof bad,
                             .terminated = flags,
                             .terminated_capacity = sizeof flags,
                             .truncated = flags + GAMES,
                             .truncated_capacity = GAMES + 1};
    OK(outflank_batch_step(batch, actions, NULL, GAMES, &bad));
    CHECK(flags[0] == 0 && flags[2 * GAMES - 1] == 0 && flags[2 * GAMES] == 9);
    outflank_batch_free(batch);
}

static void bad_options_are_refused(void) {
    const outflank_batch_options bad[] = {
        {.start = 2},
        {.on_illegal = -1},
        {.seat = 4},
        {.reserved = 1},
        {.start = OUTFLANK_START_RANDOM_PLACEMENT, .positions = "8", .positions_len = 1},
        {.seat = OUTFLANK_SEAT_WHITE, .opponent = "nobody", .opponent_len = 6},
    };
    struct {
        outflank_batch_options options;
        uint64_t later;
    } grown;
    outflank_batch *batch;
#define NEW_BATCH(...)                                               \
    (grown.options = __VA_ARGS__, grown.options.size = sizeof grown, \
     outflank_batch_new(rules, 1, &grown.options, &batch))
    grown.later = 0;
    for (size_t i = 0; i < COUNT(bad); i++) CHECK(NEW_BATCH(bad[i]) == OUTFLANK_INVALID_ARGUMENT);
    CHECK(NEW_BATCH((outflank_batch_options){.threads = UINT32_MAX}) == OUTFLANK_LIMIT);
    CHECK(NEW_BATCH((outflank_batch_options){.positions_len = 1}) == OUTFLANK_NULL_POINTER);
    CHECK(NEW_BATCH((outflank_batch_options){.opponent = "\xff", .opponent_len = 1}) ==
          OUTFLANK_INVALID_UTF8);
    CHECK(NEW_BATCH((outflank_batch_options){.positions = "8", .positions_len = 1}) ==
          OUTFLANK_INVALID_POSITION);

    /* A later version's struct serves for as long as its new fields are at their defaults. */
    OK(NEW_BATCH((outflank_batch_options){0}));
    outflank_batch_free(batch);
    grown.later = 1;
    CHECK(NEW_BATCH((outflank_batch_options){0}) == OUTFLANK_INVALID_ARGUMENT);
}

static void games_start_where_they_are_told(void) {
#define FIRST "8/8/8/8/8/8/8/2S5 w place - - 0"
#define SECOND "8/8/4SPS1/2sSS1s1/1sSf4/8/8/8 b move - 1 0"
    outflank_batch *batch = new_batch(
        (outflank_batch_options){.positions = "\xef\xbb\xbf" FIRST "\r\n \r\n" SECOND "\n",
                                 .positions_len = OUTFLANK_STRLEN});
    for (size_t game = 0; game < 4; game++) {
        outflank_state *state;
        OK(outflank_batch_state(batch, game, &state));
        CHECK(is_at(state, game % 2 ? SECOND : FIRST));
        outflank_state_free(state);
    }
    outflank_batch_free(batch);

    batch = new_batch((outflank_batch_options){
        .seat = OUTFLANK_SEAT_BLACK, .opponent = "greedy", .opponent_len = 6});
    step(batch);
    for (size_t game = 0; game < GAMES; game++) CHECK(out.player[game] == OUTFLANK_BLACK);
    outflank_batch_free(batch);
}

static void logits_steer_the_draw(void) {
    outflank_batch *batch = new_batch((outflank_batch_options){0});
    const size_t len = GAMES * shape.num_actions;
    float *logits = calloc(len, sizeof *logits), log_probs[GAMES];
    OK(outflank_batch_observe(batch, &out));
    const int16_t wanted = out.legal_actions[5];
    float *logit = &logits[3 * shape.num_actions + (size_t)wanted];
    *logit = 100;
    OK(outflank_batch_sample_logits(batch, logits, len, 1, actions, log_probs, GAMES));
    CHECK(actions[3] == wanted && log_probs[3] == 0 && log_probs[0] > -2.773f &&
          log_probs[0] < -2.772f); /* 1 in 16 */
    CHECK(outflank_batch_sample_logits(batch, logits, len, 1, actions, logits, GAMES) ==
          OUTFLANK_INVALID_ARGUMENT);
    *logit = (float)NAN;
    CHECK(outflank_batch_sample_logits(batch, logits, len, 1, actions, log_probs, GAMES) ==
          OUTFLANK_INVALID_ARGUMENT);
    CHECK(outflank_error_index() == 3);
    free(logits);
    outflank_batch_free(batch);
}

static void copies_go_on_alike(void) {
    static char json[1 << 16];
    const uint64_t seed = 5;
    outflank_batch *batches[4] = {new_batch((outflank_batch_options){.seed = seed}),
                                  new_batch((outflank_batch_options){0})};
    OK(outflank_batch_reset(batches[0], NULL, NULL));
    OK(outflank_batch_reset(batches[1], &seed, NULL));
    step(batches[0]);
    step(batches[1]);
    OK(outflank_batch_copy(batches[0], &batches[2]));
    OK(outflank_batch_to_json(batches[0], INTO(json), NULL));
    OK(outflank_batch_from_json(Z(json), &batches[3]));
    uint64_t digests[COUNT(batches)];
    for (size_t i = 0; i < COUNT(batches); i++) {
        for (int steps = 0; steps < 20; steps++) step(batches[i]);
        digests[i] = digest_outputs(0, &out);
        CHECK(digests[i] == digests[0]);
        outflank_batch_free(batches[i]);
    }
}

static void chosen_games_are_replaced_and_restarted(void) {
    enum { SIZE = 48 };
    outflank_batch *batch = new_batch((outflank_batch_options){.seed = 1});
    outflank_state *state;
    uint8_t start[GAMES * SIZE], before[GAMES * SIZE], after[GAMES * SIZE], mask[GAMES] = {0};
    const size_t indices[] = {33, 2};
    size_t len;
    OK(outflank_batch_positions(batch, INTO(start), &len));
    CHECK(shape.packed_size == SIZE && len == sizeof start);
    for (int i = 0; i < 5; i++) step(batch);
    OK(outflank_batch_positions(batch, INTO(before), NULL));

    OK(outflank_batch_set_positions(batch, INTO(indices), before, 2 * SIZE, &out));
    mask[5] = 7;
    OK(outflank_batch_reset_masked(batch, INTO(mask), &out));
    OK(outflank_batch_positions(batch, INTO(after), NULL));
    for (size_t game = 0; game < GAMES; game++) {
        const size_t source = game == 33 ? 0 : game == 2 ? 1 : game;
        CHECK(!memcmp(after + game * SIZE, game == 5 ? start : before + source * SIZE, SIZE));
        check_row(batch, game);
    }
    OK(outflank_state_from_packed(rules, after + 33 * SIZE, SIZE, &state));
    CHECK(shows(state, out.player[33], out.observation, 33));
    outflank_state_free(state);

    before[SIZE + 9] ^= 1;
    CHECK(outflank_batch_set_positions(batch, INTO(indices), before, 2 * SIZE, NULL) ==
              OUTFLANK_INVALID_POSITION &&
          outflank_error_index() == 1);
    outflank_batch_free(batch);
}

static void the_first_shape_is_not_overrun(void) {
    outflank_shape old = {.size = offsetof(outflank_shape, packed_size), .packed_size = 7};
    OK(outflank_rules_shape(rules, &old));
    CHECK(old.max_legal_actions == shape.max_legal_actions && old.packed_size == 7);
}

/* Outputs past 8 MiB are written another way. */
static void large_outputs_are_filled(void) {
    outflank_batch *batch;
    const size_t games = (9 << 20) / (shape.observation_len + shape.num_actions);
    OK(outflank_batch_new(rules, games, NULL, &batch));
    outflank_outputs large = new_outputs(shape, games);
    OK(outflank_batch_observe(batch, &large));
    /* Every game is at its start, so each row is like the next. */
    const uint8_t *observation = large.observation;
    CHECK(memchr(observation, 1, shape.observation_len) &&
          memchr(large.action_mask, 1, shape.num_actions));
    CHECK(!memcmp(observation, observation + shape.observation_len,
                  (games - 1) * shape.observation_len));
    CHECK(!memcmp(large.action_mask, large.action_mask + shape.num_actions,
                  (games - 1) * shape.num_actions));
    free_outputs(&large);
    outflank_batch_free(batch);
}

static void a_step_overlaps_other_work(void) {
    outflank_batch *plain = new_batch((outflank_batch_options){.seed = 3});
    outflank_batch *batch = new_batch((outflank_batch_options){.seed = 3});
    outflank_outputs late = new_outputs(shape, GAMES);
    size_t games;
    CHECK(outflank_batch_step_wait(batch) == OUTFLANK_INVALID_ARGUMENT);
    for (int round = 0; round < 12; round++) {
        step(plain);
        OK(outflank_batch_step_async(batch, actions, NULL, GAMES, &late));
        actions[7] = -1;
        OK(outflank_batch_num_games(batch, &games));
        CHECK(outflank_batch_reset(batch, NULL, NULL) == OUTFLANK_INVALID_ARGUMENT);
        CHECK(outflank_batch_step_async(batch, actions, NULL, games, NULL) == OUTFLANK_INVALID_ARGUMENT);
        OK(outflank_batch_step_wait(batch));
        CHECK(!memcmp(late.observation, out.observation, GAMES * shape.observation_len));
    }
    OK(outflank_batch_sample_actions(batch, INTO(actions)));
    actions[7] = -1;
    OK(outflank_batch_step_async(batch, actions, NULL, GAMES, &late));
    CHECK(outflank_batch_step_wait(batch) == OUTFLANK_INVALID_ACTION && outflank_error_index() == 7);
    OK(outflank_batch_sample_actions(batch, INTO(actions)));
    OK(outflank_batch_step_async(batch, actions, NULL, GAMES, &late));
    outflank_batch_free(batch);
    outflank_batch_free(plain);
    free_outputs(&late);
}

static void the_opponent_is_replaced(void) {
    outflank_batch_options options = {.seat = OUTFLANK_SEAT_BLACK};
    outflank_batch *batch = new_batch(options);
    options.opponent = "greedy", options.opponent_len = 6;
    outflank_batch *expected = new_batch(options);
    outflank_outputs theirs = new_outputs(shape, GAMES);
    OK(outflank_batch_set_opponent(batch, "greedy", 6));
    CHECK(outflank_batch_set_opponent(batch, "nobody", 6) == OUTFLANK_INVALID_ARGUMENT);
    OK(outflank_batch_reset(batch, NULL, &out));
    OK(outflank_batch_reset(expected, NULL, &theirs));
    CHECK(!memcmp(theirs.observation, out.observation, GAMES * shape.observation_len));
    outflank_batch_free(batch);
    outflank_batch_free(expected);
    free_outputs(&theirs);
}

static void a_borrowed_mask_is_patched(void) {
    outflank_batch *plain = new_batch((outflank_batch_options){.seed = 3});
    outflank_batch *batch = new_batch((outflank_batch_options){.seed = 3, .borrow = 1});
    outflank_outputs lent[2] = {new_outputs(shape, GAMES), new_outputs(shape, GAMES)};
    for (int round = 0; round < 30; round++) {
        outflank_outputs *given = round % 5 == 4 ? NULL : &lent[round / 3 % 2];
        step(plain);
        OK(outflank_batch_step(batch, actions, NULL, GAMES, given));
        CHECK(!given || !memcmp(given->action_mask, out.action_mask, GAMES * shape.num_actions));
    }
    outflank_batch_free(batch);
    outflank_batch_free(plain);
    free_outputs(&lent[0]);
    free_outputs(&lent[1]);
}

int main(void) {
    rules = new_rules("bayonet", "{\"turn_limit\": 6}");
    shape = shape_of(rules);
    out = new_outputs(shape, GAMES);
    outputs_describe_the_games();
    an_illegal_action_is_refused_or_forfeits();
    bad_arrays_are_refused();
    bad_options_are_refused();
    games_start_where_they_are_told();
    logits_steer_the_draw();
    copies_go_on_alike();
    chosen_games_are_replaced_and_restarted();
    the_first_shape_is_not_overrun();
    large_outputs_are_filled();
    a_step_overlaps_other_work();
    the_opponent_is_replaced();
    a_borrowed_mask_is_patched();
    free_outputs(&out);
    outflank_rules_free(rules);
    return 0;
}
