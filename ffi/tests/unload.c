/* A host may unload the library once its handles are freed. For Linux. Usage: unload LIBRARY */

#define _POSIX_C_SOURCE 200809L
#include <dirent.h>
#include <dlfcn.h>
#include <outflank.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* check.h would need the library at link time. */
#define CHECK(condition)   \
    ((condition) ? (void)0 \
                 : (fprintf(stderr, "unload.c:%d: failed: %s\n", __LINE__, #condition), exit(1)))
#define CALL(name) (__extension__(__typeof__(&name)) dlsym(library, #name))

enum { GAMES = 512, THREADS = 3 };

/* Those that an emulator runs for itself. */
static int foreign_threads;

static int count_threads(void) {
    DIR *tasks = opendir("/proc/self/task");
    CHECK(tasks);
    int count = 0;
    for (struct dirent *entry; (entry = readdir(tasks));) count += entry->d_name[0] != '.';
    closedir(tasks);
    return count - foreign_threads;
}

/* The kernel lists a thread for a moment after it has been joined. */
static int is_alone(void) {
    const struct timespec millisecond = {0, 1000000};
    for (int tries = 0; tries < 1000 && count_threads() > 1; tries++) nanosleep(&millisecond, NULL);
    return count_threads() == 1;
}

static void use(void *library) {
    outflank_rules *rules;
    outflank_batch *batch;
    outflank_batch_options options = {.size = sizeof options, .threads = THREADS};
    static int32_t actions[GAMES];
    CHECK(CALL(outflank_rules_new)("chess", 5, NULL, 0, &rules) == OUTFLANK_INVALID_RULES);
    CHECK(strstr(CALL(outflank_error_message)(), "chess"));
    CHECK(CALL(outflank_rules_new)("manevar", 7, NULL, 0, &rules) == OUTFLANK_OK);
    CHECK(CALL(outflank_batch_new)(rules, GAMES, &options, &batch) == OUTFLANK_OK);
    CHECK(CALL(outflank_batch_sample_actions)(batch, actions, GAMES) == OUTFLANK_OK);
    CHECK(CALL(outflank_batch_step)(batch, actions, NULL, GAMES, NULL) == OUTFLANK_OK);
    CHECK(count_threads() == THREADS);
    CHECK(CALL(outflank_batch_sample_actions)(batch, actions, GAMES) == OUTFLANK_OK);
    CHECK(CALL(outflank_batch_step_async)(batch, actions, NULL, GAMES, NULL) == OUTFLANK_OK);
    CHECK(CALL(outflank_batch_step_wait)(batch) == OUTFLANK_OK);
    CALL(outflank_batch_free)(batch);
    CALL(outflank_rules_free)(rules);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    foreign_threads = count_threads() - 1;
    for (int round = 0; round < 3; round++) {
        void *library = dlopen(argv[1], RTLD_NOW);
        CHECK(library);
        use(library);
        CHECK(is_alone());
        CHECK(dlclose(library) == 0);
        CHECK(dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD) == NULL);
    }
    return 0;
}
