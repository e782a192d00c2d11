/* Random games through the C ABI: one call for the legal actions and one to apply, each step.
 * state.rs is the same loop in Rust. Usage: playout [SECONDS] */

#define _POSIX_C_SOURCE 200809L
#include <outflank.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { RUNS = 5 };

static void check(outflank_status status) {
    if (status != OUTFLANK_OK) {
        fprintf(stderr, "%s\n", outflank_error_message());
        exit(EXIT_FAILURE);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double steps_per_second(const outflank_rules *rules, double seconds) {
    uint16_t legal[4096];
    uint64_t random = 1, steps = 0;
    const double start = now();
    while (now() - start < seconds) {
        outflank_state *state;
        check(outflank_state_new(rules, &state));
        for (;; steps++) {
            size_t count;
            check(outflank_state_legal_actions(state, legal, sizeof legal / sizeof *legal, &count));
            if (count == 0) break;
            random = random * 6364136223846793005u + 1442695040888963407u;
            check(outflank_state_apply(state, legal[(random >> 32) * count >> 32]));
        }
        outflank_state_free(state);
    }
    return (double)steps / (now() - start);
}

int main(int argc, char **argv) {
    const double seconds = argc > 1 ? atof(argv[1]) : 2;
    const char *const games[] = {"bayonet", "manevar"};
    for (size_t game = 0; game < 2; game++) {
        outflank_rules *rules;
        double best = 0;
        check(outflank_rules_new(games[game], OUTFLANK_STRLEN, NULL, 0, &rules));
        for (int run = 0; run < RUNS; run++) {
            const double rate = steps_per_second(rules, seconds / RUNS);
            if (rate > best) best = rate;
        }
        printf("{\"name\": \"c/%s/playout\", \"unit\": \"steps\", \"total_wall\": %.0f}\n",
               games[game], best);
        outflank_rules_free(rules);
    }
    return 0;
}
