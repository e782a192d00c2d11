/* Plays both games to the end at random, and says how each ended. Usage: playout [SEED] */

#include <outflank.h>
#include <stdio.h>
#include <stdlib.h>

static void check(outflank_status status) {
    if (status != OUTFLANK_OK) {
        fprintf(stderr, "outflank: %s\n", outflank_error_message());
        exit(EXIT_FAILURE);
    }
}

static void play(const char *game) {
    outflank_rules *rules;
    outflank_state *state;
    outflank_shape shape = {.size = sizeof shape};
    check(outflank_rules_new(game, OUTFLANK_STRLEN, NULL, 0, &rules));
    check(outflank_rules_shape(rules, &shape));
    check(outflank_state_new(rules, &state));
    outflank_rules_free(rules);

    uint16_t *legal = malloc(shape.max_legal_actions * sizeof *legal);
    size_t count, played = 0;
    for (;; played++) {
        check(outflank_state_legal_actions(state, legal, shape.max_legal_actions, &count));
        if (count == 0) break;
        check(outflank_state_apply(state, legal[(size_t)rand() % count]));
    }
    free(legal);

    outflank_outcome_explanation end = {.size = sizeof end};
    check(outflank_state_explain_outcome(state, &end));
    printf("%s ended after %lu actions (%s): %s\n", game, (unsigned long)played, end.rule,
           end.message);
    outflank_state_free(state);
}

int main(int argc, char **argv) {
    check(outflank_check_abi(OUTFLANK_ABI_VERSION));
    srand(argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 1);
    play("bayonet");
    play("manevar");
    return 0;
}
