/* Every output of a batch, in uninitialised blocks of the exact size, for valgrind to watch. */

#include "check.h"

#define EACH_OUTPUT(DO) \
    DO(action_mask)     \
    DO(legal_actions)   \
    DO(legal_counts) DO(player) DO(rewards) DO(terminated) DO(truncated) DO(reason)

static inline outflank_outputs new_outputs(outflank_shape shape, size_t rows) {
    outflank_outputs out = {
        .size = sizeof out,
        .observation = malloc(rows * shape.observation_len),
        .observation_capacity = rows * shape.observation_len,
        .action_mask_capacity = rows * shape.num_actions,
        .legal_actions_capacity = rows * shape.max_legal_actions,
        .legal_counts_capacity = rows,
        .player_capacity = rows,
        .rewards_capacity = rows * 2,
        .terminated_capacity = rows,
        .truncated_capacity = rows,
        .reason_capacity = rows,
    };
#define ALLOCATE(name) out.name = malloc(out.name##_capacity * sizeof *out.name);
    EACH_OUTPUT(ALLOCATE)
    return out;
}

static inline void free_outputs(const outflank_outputs *out) {
#define FREE(name) free(out->name);
    FREE(observation) EACH_OUTPUT(FREE)
}

/* FNV-1a, continued from `hash`. */
static inline uint64_t digest(uint64_t hash, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3u;
    return hash;
}

static inline uint64_t digest_outputs(uint64_t hash, const outflank_outputs *out) {
#define DIGEST(name) hash = digest(hash, out->name, out->name##_capacity * sizeof *out->name);
    EACH_OUTPUT(DIGEST)
    return digest(hash, out->observation, out->observation_capacity);
}
