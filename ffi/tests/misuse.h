/* The arguments of the program that misuse.py writes, and what it checks after each call. */

#include <math.h>
#include <stddef.h>

#include "check.h"

enum { GAMES = 2, POISON = 0xab };

/* Black is to act, with a capture. White's Leader is threatened, and some pieces are engaged. */
#define POSITION "13/13/13/13/13/5N7/7k5/6hba4/6K3n2/13/13/2Q2B7 b - 7"
#define CAPTURE "h5:f7"
#define SQUARE(file, rank) \
    (outflank_square) { file, rank }
#define FROM SQUARE(7, 4)
#define TO SQUARE(5, 6)

static struct {
    outflank_rules *rules, *batch_rules;
    outflank_state *state, *bayonet, *undone;
    outflank_catalogue *catalogue;
    const outflank_state *states[GAMES];
    outflank_batch *batch, *seated, *stepping;
    outflank_agent *agent, *analyst;
    outflank_thought *thought;
    outflank_turns *turns;
    outflank_turn turn;
    outflank_stopper *stopper;
    outflank_tree_search *search, *finished_search;
    int32_t capture, actions[GAMES], budgets[GAMES];
    uint8_t active[GAMES], row[112], rows[GAMES * 48];
    size_t indices[GAMES];
    float *logits, values[GAMES];
    size_t logits_len;
    uint64_t seed, key;
    char state_json[2048], batch_json[2048];
} the;

/* Where new handles go. */
static struct {
    outflank_rules *rules;
    outflank_state *state;
    outflank_batch *batch;
    outflank_agent *agent;
    outflank_stopper *stopper;
    outflank_thought *thought;
    outflank_turns *turns;
    outflank_tree_search *tree_search;
    outflank_catalogue *catalogue;
} made, nothing_made;

/* The memory of one call's arguments. Each block has its exact size, for valgrind to guard. */
static struct {
    unsigned char *bytes, *before;
    size_t size;
} blocks[8];
static size_t block_count, needed;

static void *keep(void *bytes, size_t size) {
    blocks[block_count].bytes = bytes;
    blocks[block_count].before = memcpy(malloc(size + 1), bytes, size);
    blocks[block_count++].size = size;
    return bytes;
}

static void *output(size_t size) {
    CHECK(size < 1 << 24);
    return keep(memset(malloc(size ? size : 1), POISON, size), size);
}

static void *sized(size_t size, uint32_t stated) {
    return keep(memcpy(calloc(1, size), &stated, sizeof stated), size);
}

static const char *unterminated(const char *text) {
    size_t len = strlen(text);
    return keep(memcpy(malloc(len), text, len), len);
}

static outflank_tree_search *begun_search(void) {
    outflank_tree_search *search;
    OK(outflank_tree_search_new(the.batch_rules, GAMES, Z("{\"simulations\": 1, \"threads\": 1}"),
                                &search));
    OK(outflank_tree_search_begin(search, the.batch));
    return search;
}

static void set_up(void) {
    the.rules = new_rules("manevar", NULL);
    the.state = new_state("manevar", POSITION);
    OK(outflank_state_action_id(the.state, Z(CAPTURE), &the.capture));
    OK(outflank_state_to_json(the.state, INTO(the.state_json), NULL));
    OK(outflank_state_to_packed(the.state, INTO(the.row), NULL));

    /* The batch's last step has ended game 0. */
    outflank_batch_options options = {
        .size = sizeof options, .threads = 1, .start = OUTFLANK_START_RANDOM_PLACEMENT};
    the.batch_rules = new_rules("bayonet", "{\"turn_limit\": 1}");
    OK(outflank_batch_new(the.batch_rules, GAMES, &options, &the.batch));
    options.seat = OUTFLANK_SEAT_WHITE, options.start = OUTFLANK_START_USUAL;
    OK(outflank_batch_new(the.batch_rules, GAMES, &options, &the.seated));
    outflank_ending endings[GAMES] = {{.index = 1}};
    while (endings[0].index != 0) {
        OK(outflank_batch_sample_actions(the.batch, INTO(the.actions)));
        OK(outflank_batch_step(the.batch, the.actions, NULL, GAMES, NULL));
        OK(outflank_batch_endings(the.batch, INTO(endings), NULL));
    }
    OK(outflank_batch_sample_actions(the.batch, INTO(the.actions)));
    OK(outflank_batch_to_json(the.batch, INTO(the.batch_json), NULL));
    OK(outflank_batch_copy(the.batch, &the.stepping));
    OK(outflank_batch_step_async(the.stepping, the.actions, NULL, GAMES, NULL));
    memset(the.active, 1, GAMES);
    OK(outflank_batch_positions(the.batch, INTO(the.rows), NULL));
    the.indices[0] = 1;
    the.budgets[0] = the.budgets[1] = 1;

    OK(outflank_state_new(the.batch_rules, &the.bayonet));
    OK(outflank_state_apply_text(the.bayonet, Z("@c1")));
    the.states[0] = the.states[1] = the.bayonet;
    OK(outflank_state_copy(the.bayonet, &the.undone));
    OK(outflank_state_undo(the.undone, NULL));
    OK(outflank_state_key(the.state, &the.key));
    OK(outflank_catalogue_new(NULL, 0, &the.catalogue));
    OK(outflank_agent_new(Z("random"), 0, &the.agent));
    OK(outflank_agent_stopper(the.agent, &the.stopper));
    OK(outflank_agent_new(Z("alphabeta:nodes=9"), 0, &the.analyst));
    OK(outflank_agent_begin(the.agent, the.state, NULL, &the.thought));
    OK(outflank_state_legal_turns(the.state, 0, &the.turns));
    OK(outflank_turns_next(the.turns, &the.turn));

    the.logits_len = GAMES * shape_of(the.batch_rules).num_actions;
    the.logits = calloc(the.logits_len, sizeof(float));
    the.search = begun_search();
    the.finished_search = begun_search();
    for (size_t rows = GAMES; rows > 0;) {
        OK(outflank_tree_search_submit(the.finished_search, 0, the.logits,
                                       the.logits_len / GAMES * rows, the.values, rows));
        OK(outflank_tree_search_pending(the.finished_search, &rows));
    }
}

static void tear_down(void) {
    outflank_rules_free(the.rules);
    outflank_rules_free(the.batch_rules);
    outflank_state_free(the.state);
    outflank_state_free(the.bayonet);
    outflank_state_free(the.undone);
    outflank_catalogue_free(the.catalogue);
    outflank_batch_free(the.batch);
    outflank_batch_free(the.seated);
    outflank_batch_free(the.stepping);
    outflank_agent_free(the.agent);
    outflank_agent_free(the.analyst);
    outflank_thought_free(the.thought);
    outflank_turns_free(the.turns);
    outflank_stopper_free(the.stopper);
    outflank_tree_search_free(the.search);
    outflank_tree_search_free(the.finished_search);
    free(the.logits);
}

static void check_unchanged(void) {
    char json[2048];
    size_t count;
    CHECK(outflank_error_message()[0] != 0);
    CHECK(memcmp(&made, &nothing_made, sizeof made) == 0);
    for (size_t i = 0; i < block_count; i++)
        CHECK(!memcmp(blocks[i].bytes, blocks[i].before, blocks[i].size));
    OK(outflank_state_to_json(the.state, INTO(json), NULL));
    CHECK(SAME(json, the.state_json));
    OK(outflank_batch_to_json(the.batch, INTO(json), NULL));
    CHECK(SAME(json, the.batch_json));
    OK(outflank_tree_search_pending(the.search, &count));
    CHECK(count == GAMES);
}

static void start_again(void) {
    outflank_rules_free(made.rules);
    outflank_state_free(made.state);
    outflank_catalogue_free(made.catalogue);
    outflank_batch_free(made.batch);
    outflank_agent_free(made.agent);
    outflank_thought_free(made.thought);
    outflank_turns_free(made.turns);
    outflank_stopper_free(made.stopper);
    outflank_tree_search_free(made.tree_search);
    made = nothing_made;
    tear_down();
    set_up();
}

static void judge(outflank_status status, outflank_status expected) {
    CHECK(status == expected);
    if (status == OUTFLANK_OK) {
        start_again();
    } else {
        check_unchanged();
    }
    while (block_count > 0) {
        free(blocks[--block_count].bytes);
        free(blocks[block_count].before);
    }
}

#define CASE(expected, ...) (context = #expected ": " #__VA_ARGS__, judge(__VA_ARGS__, expected))
