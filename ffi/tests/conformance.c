/* Every case of tests/conformance/, through the C ABI.
 * Usage: conformance [MAX_PERFT_NODES], from the repository's root. The limit is for emulators. */

#include "check.h"

static unsigned long long max_nodes = (unsigned long long)-1;

/* The files are compact JSON without escapes, and no key is also a value, so a search will do. */
static const char *field(const char *line, const char *key) {
    char pattern[32];
    sprintf(pattern, "\"%s\":", key);
    const char *found = strstr(line, pattern);
    return found ? found + strlen(pattern) : NULL;
}

/* A field's string, as the two arguments of input text. */
#define TEXT(value) (value) + 1, strcspn((value) + 1, "\"")

static int is(const char *value, const char *expected) {
    size_t len = strlen(expected);
    return value[0] == '"' && strncmp(value + 1, expected, len) == 0 && value[len + 1] == '"';
}

static void check_position(const outflank_state *state, const char *expected) {
    char position[512];
    OK(outflank_state_position(state, INTO(position), NULL));
    CHECK(is(expected, position));
}

static void check_legal(const outflank_state *state, const char *list) {
    static outflank_action moves[4096];
    size_t count, expected = 0;
    OK(outflank_state_legal_moves(state, INTO(moves), &count));
    for (const char *item = list + 1; *item == '"'; expected++) {
        size_t at = 0;
        while (at < count && !is(item, moves[at].text)) at++;
        CHECK(at < count);
        int32_t id;
        OK(outflank_state_action_id(state, TEXT(item), &id));
        CHECK(id == moves[at].id);
        item += strcspn(item, ",]") + 1;
    }
    CHECK(count == expected);
}

static void check_outcome(const outflank_state *state, const char *expected) {
    outflank_outcome outcome;
    OK(outflank_state_outcome(state, &outcome));
    CHECK((outcome.reason == OUTFLANK_REASON_NONE) == (*expected == 'n'));
    if (outcome.reason == OUTFLANK_REASON_NONE) return;
    char reason[32];
    const char *winner = field(expected, "winner");
    OK(outflank_reason_name(outcome.reason, INTO(reason), NULL));
    CHECK(is(field(expected, "reason"), reason));
    CHECK((outcome.winner == OUTFLANK_WHITE) == is(winner, "white"));
    CHECK((outcome.winner == OUTFLANK_BLACK) == is(winner, "black"));
    CHECK(outcome.truncated == SAME(reason, "turn_limit"));
}

static void check_perft(const outflank_state *state, const char *list) {
    for (uint32_t depth = 1; *list != ']'; depth++) {
        char *end;
        uint64_t nodes, expected = strtoull(list + 1, &end, 10);
        if (expected > max_nodes) return;
        OK(outflank_state_perft(state, depth, &nodes));
        CHECK(nodes == expected);
        list = end;
    }
}

static void check_case(const char *line) {
    const char *house_rules = field(line, "rules"), *position = field(line, "position"), *value;
    outflank_rules *rules;
    outflank_state *state = NULL;
    OK(outflank_rules_new(TEXT(field(line, "game")), house_rules, strcspn(house_rules, "}") + 1,
                          &rules));
    outflank_status status = outflank_state_from_position(rules, TEXT(position), &state);
    outflank_rules_free(rules);
    if (field(line, "refused")) {
        CHECK(status == OUTFLANK_INVALID_POSITION && state == NULL);
        return;
    }
    OK(status);
    check_position(state, position);
    CHECK(field(line, "perft") || (field(line, "legal") && field(line, "outcome")));
    if ((value = field(line, "legal"))) check_legal(state, value);
    if ((value = field(line, "outcome"))) check_outcome(state, value);
    if ((value = field(line, "perft"))) check_perft(state, value);
    if ((value = field(line, "action"))) {
        OK(outflank_state_apply_text(state, TEXT(value)));
        check_position(state, field(line, "next"));
        OK(outflank_state_undo(state, NULL));
        check_position(state, position);
    }
    outflank_state_free(state);
}

static int check_file(const char *name) {
    static char line[1 << 16];
    sprintf(line, "tests/conformance/%s.jsonl", name);
    context = line;
    FILE *file = fopen(line, "r");
    CHECK(file);
    int cases = 0;
    for (; fgets(line, sizeof line, file); cases++) check_case(line);
    fclose(file);
    return cases;
}

int main(int argc, char **argv) {
    if (argc > 1) max_nodes = strtoull(argv[1], NULL, 10);
    CHECK(check_file("bayonet") == 384);
    CHECK(check_file("manevar") == 449);
    CHECK(check_file("more-house-rules") == 124);
    CHECK(check_file("perft") == 27);
    CHECK(check_file("refused") == 24);
    CHECK(check_file("hard-mates") == 3);
    return 0;
}
