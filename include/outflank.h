/*
 * Outflank: the rules of the board games Bayonet and Manevar.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * These conventions hold for every function. Its own comment adds what is particular to it.
 *
 * Statuses. A call that can fail returns OUTFLANK_OK or another outflank_status. On failure it has
 * changed no handle and written no output, and outflank_error_message() says why. Any such call
 * may give OUTFLANK_NULL_POINTER or OUTFLANK_PANIC; one that reads text, OUTFLANK_INVALID_UTF8,
 * OUTFLANK_LIMIT or OUTFLANK_OUT_OF_RESOURCES; one that fills a buffer, OUTFLANK_BUFFER_TOO_SMALL;
 * one that takes a number, an array or a struct, OUTFLANK_INVALID_ARGUMENT. A "Fails" line lists
 * any others.
 *
 * Ownership. A function whose last parameter points to a handle's pointer makes a new handle, which
 * the caller releases once with that type's _free function. Handles are independent, and may be
 * freed in any order. The library keeps no pointer of the caller's after a call returns.
 *
 * Threads. A handle may move between threads. Any number of threads may share it through functions
 * that take it as const; a function that takes it without const needs it to itself. Once every
 * handle is freed, no thread of the library is left and it may be unloaded.
 *
 * Text in is UTF-8, with its length in bytes or OUTFLANK_STRLEN. NULL with length 0 is empty text.
 *
 * Buffers out belong to the caller, need not be initialised, and come as (buffer, capacity, len).
 * Both numbers count elements. *len is set to the number needed, also when the status is
 * OUTFLANK_BUFFER_TOO_SMALL, so (NULL, 0, &len) asks for the size. len may be NULL. Text out is
 * UTF-8 with a closing NUL, which *len does not count: it needs a capacity of *len + 1.
 *
 * Arrays of observations, and all arrays of a batch or a search, must be aligned for their type,
 * and one that a call writes must not overlap another of that call.
 *
 * A struct whose first field is `size` may gain fields in later versions. Zero it and set size to
 * its sizeof before the call; zero is the default of every input. The other structs never change.
 */

#ifndef OUTFLANK_H
#define OUTFLANK_H

/* Generated from ffi/src by `make header`. Do not edit. */

#include <stddef.h>
#include <stdint.h>

/** As the length of input text: the text ends at its first NUL. */
#define OUTFLANK_STRLEN ((size_t)-1)

/**
 * The ABI that this header describes. It rises whenever something is added.
 */
#define OUTFLANK_ABI_VERSION 2

/**
 * The oldest ABI whose programs still run on this version. It is the number in the soname.
 */
#define OUTFLANK_MIN_COMPATIBLE_ABI_VERSION 1

/**
 * In place of a player, a file, a rank, an id or a clock: there is none.
 */
#define OUTFLANK_NONE -1

/**
 * The player who starts, from rank 1.
 */
#define OUTFLANK_WHITE 0

/**
 * The other player.
 */
#define OUTFLANK_BLACK 1

/**
 * A piece goes to an empty square: f4-f6. In Bayonet it may capture pieces beside it.
 */
#define OUTFLANK_ACTION_MOVE 0

/**
 * A Manevar piece goes to an enemy's square: f6xg7.
 */
#define OUTFLANK_ACTION_CAPTURE 1

/**
 * A Manevar piece removes an enemy and stays where it is: d5:d9.
 */
#define OUTFLANK_ACTION_SHOT 2

/**
 * A Manevar player gives up a piece: sac@e6.
 */
#define OUTFLANK_ACTION_SACRIFICE 3

/**
 * A Bayonet piece is set up: @c1.
 */
#define OUTFLANK_ACTION_PLACE 4

/**
 * A Bayonet captive is taken one square: d1-d2.
 */
#define OUTFLANK_ACTION_STEP 5

/**
 * A Bayonet captive is freed: free.
 */
#define OUTFLANK_ACTION_FREE 6

/**
 * The rest of the turn is declined: end.
 */
#define OUTFLANK_ACTION_END 7

/**
 * The game goes on.
 */
#define OUTFLANK_REASON_NONE 0

/**
 * B13: a freed prisoner reached his home rank.
 */
#define OUTFLANK_REASON_ESCAPED 1

/**
 * B14: a prisoner was captured.
 */
#define OUTFLANK_REASON_PRISONER_CAPTURED 2

/**
 * B15: a side has no fighter left.
 */
#define OUTFLANK_REASON_SOLDIERS_CAPTURED 3

/**
 * B16: a side's clock ran out.
 */
#define OUTFLANK_REASON_OUT_OF_TIME 4

/**
 * B17, M22: the side to move has no action.
 */
#define OUTFLANK_REASON_NO_MOVES 5

/**
 * B18, M23: the turn limit was reached.
 */
#define OUTFLANK_REASON_TURN_LIMIT 6

/**
 * M19: a Leader was captured.
 */
#define OUTFLANK_REASON_LEADER_CAPTURED 7

/**
 * M20: only the two Leaders are left.
 */
#define OUTFLANK_REASON_BARE_LEADERS 8

/**
 * M21: no turn saves the Leader.
 */
#define OUTFLANK_REASON_CHECKMATE 9

/**
 * A player gave an illegal action where that loses the game, or did not play. This reason and the
 * next three are no position's: see outflank_state_conclude().
 */
#define OUTFLANK_REASON_FORFEIT 10

/**
 * A player gave up.
 */
#define OUTFLANK_REASON_RESIGNATION 11

/**
 * A player took too long to think.
 */
#define OUTFLANK_REASON_TIMEOUT 12

/**
 * The players agreed on the result.
 */
#define OUTFLANK_REASON_AGREEMENT 13

/**
 * Observations as uint8_t, in the order (plane, rank, file). Add the flags below to change that.
 */
#define OUTFLANK_FORMAT_DEFAULT 0

/**
 * Observations as float, with the same values.
 */
#define OUTFLANK_FORMAT_FLOAT 1

/**
 * Observations in the order (rank, file, plane).
 */
#define OUTFLANK_FORMAT_CHANNELS_LAST 2

/**
 * A square, in `piece.square`.
 */
#define OUTFLANK_DETAIL_SQUARE 0

/**
 * A piece where it stands before the action, in `piece`.
 */
#define OUTFLANK_DETAIL_PIECE 1

/**
 * One piece of a list, in `piece`. The others follow, with the same name.
 */
#define OUTFLANK_DETAIL_PIECES 2

/**
 * A player, in `number`.
 */
#define OUTFLANK_DETAIL_PLAYER 3

/**
 * A count or an action's id, in `number`.
 */
#define OUTFLANK_DETAIL_NUMBER 4

/**
 * The code of another message, in `code`. Its details follow.
 */
#define OUTFLANK_DETAIL_CODE 5

/**
 * The solver could not tell within its limit.
 */
#define OUTFLANK_SOLVED_UNKNOWN 0

/**
 * The side to act wins, whatever the other does.
 */
#define OUTFLANK_SOLVED_WIN 1

/**
 * The other side can hold out.
 */
#define OUTFLANK_SOLVED_NO_WIN 2

/**
 * Games start at the usual start, or at the given positions.
 */
#define OUTFLANK_START_USUAL 0

/**
 * Games of Bayonet start after a uniformly random placement.
 */
#define OUTFLANK_START_RANDOM_PLACEMENT 1

/**
 * A step with an illegal action fails, and no game changes.
 */
#define OUTFLANK_ON_ILLEGAL_RAISE 0

/**
 * An illegal action loses its game, by OUTFLANK_REASON_FORFEIT.
 */
#define OUTFLANK_ON_ILLEGAL_FORFEIT 1

/**
 * The caller plays both colours.
 */
#define OUTFLANK_SEAT_BOTH 0

/**
 * The caller plays White. The opponent plays within each reset and step.
 */
#define OUTFLANK_SEAT_WHITE 1

/**
 * The caller plays Black.
 */
#define OUTFLANK_SEAT_BLACK 2

/**
 * The caller's colour is drawn anew for each game.
 */
#define OUTFLANK_SEAT_RANDOM 3

/**
 * Logits in rows of num_actions, by id. Those of illegal actions are not read.
 */
#define OUTFLANK_LOGITS_DENSE 0

/**
 * Logits in rows of max_legal_actions, in the order of the leaf's legal actions.
 */
#define OUTFLANK_LOGITS_LEGAL 1

/**
 * A computer player of any game. It thinks on the caller's thread, unless its spec has `threads`.
 */
typedef struct outflank_agent outflank_agent;

/**
 * Games under one set of rules that are stepped together, on threads that the batch owns.
 *
 * A game that ends restarts within the same step. For one seed and one sequence of calls, the
 * results are the same on any number of threads and on any platform.
 */
typedef struct outflank_batch outflank_batch;

/**
 * A template for each message's code, and for the words in them. It never changes.
 */
typedef struct outflank_catalogue outflank_catalogue;

/**
 * A game and its house rules. It never changes.
 */
typedef struct outflank_rules outflank_rules;

/**
 * One game, in progress or finished: its rules, its position and the actions that led there.
 */
typedef struct outflank_state outflank_state;

/**
 * Stops an agent, or hurries a batch, from any thread: also while another call has that to itself.
 */
typedef struct outflank_stopper outflank_stopper;

/**
 * A choice in the making, for a frame loop without threads.
 */
typedef struct outflank_thought outflank_thought;

/**
 * Search trees that hand out their leaves as one batch and take back a network's answers, on
 * threads that the search owns.
 *
 * A search is _begin, then _leaves and _submit while any leaf is _pending, then _results. Values
 * are for the side to act, so they change sign only when the player changes.
 */
typedef struct outflank_tree_search outflank_tree_search;

/**
 * The turns of a position, made as they are asked for.
 */
typedef struct outflank_turns outflank_turns;

/**
 * OUTFLANK_OK, or what went wrong. Later versions may add statuses.
 */
typedef int32_t outflank_status;

/**
 * The sizes that follow from a game's rules.
 */
typedef struct {
    /**
     * sizeof(outflank_shape), set by the caller.
     */
    uint32_t size;
    /**
     * "bayonet" or "manevar".
     */
    char game[32];
    /**
     * The board's width.
     */
    uint32_t files;
    /**
     * The board's height.
     */
    uint32_t ranks;
    /**
     * The planes of an observation.
     */
    uint32_t observation_planes;
    /**
     * The values in an observation: observation_planes * ranks * files.
     */
    uint32_t observation_len;
    /**
     * The planes that action ids map onto.
     */
    uint32_t action_planes;
    /**
     * The number of action ids, and the length of a mask: action_planes * ranks * files.
     */
    uint32_t num_actions;
    /**
     * No position has more legal actions than this.
     */
    uint32_t max_legal_actions;
    /**
     * The bytes of a packed position. See outflank_state_to_packed().
     */
    uint32_t packed_size;
} outflank_shape;

/**
 * How a game stands.
 */
typedef struct {
    /**
     * An OUTFLANK_REASON_ constant; OUTFLANK_REASON_NONE while the game goes on.
     */
    int32_t reason;
    /**
     * A player, or OUTFLANK_NONE.
     */
    int32_t winner;
    /**
     * 1 if the turn limit cut the game short, and otherwise 0.
     */
    int32_t truncated;
} outflank_outcome;

/**
 * A square, counted from 0 at White's left corner a1. Where there is none, both are OUTFLANK_NONE.
 */
typedef struct {
    /**
     * 0 is file a.
     */
    int32_t file;
    /**
     * 0 is rank 1.
     */
    int32_t rank;
} outflank_square;

/**
 * An action taken apart.
 */
typedef struct {
    /**
     * Its id in the position where it is played; OUTFLANK_NONE if it is illegal there.
     */
    int32_t id;
    /**
     * An OUTFLANK_ACTION_ constant.
     */
    int32_t kind;
    /**
     * The square of the piece that moves, captures, shoots or is stepped.
     */
    outflank_square from;
    /**
     * The destination, the target, or the square of a placement or a sacrifice.
     */
    outflank_square to;
    /**
     * The action in the game's notation.
     */
    char text[16];
} outflank_action;

/**
 * What stands on a square.
 */
typedef struct {
    /**
     * The square.
     */
    outflank_square square;
    /**
     * Whose colour it has; OUTFLANK_NONE if the square is empty. A prisoner has his rescuer's.
     */
    int32_t player;
    /**
     * Its ASCII letter in a position, a capital for White; 0 if the square is empty.
     */
    int32_t letter;
    /**
     * Its name in the rule book, such as "heavy infantry".
     */
    char name[32];
} outflank_piece;

/**
 * Whether an action is legal, by which rule, and what it would do.
 */
typedef struct {
    /**
     * sizeof(outflank_explanation), set by the caller.
     */
    uint32_t size;
    /**
     * 1 or 0.
     */
    int32_t legal;
    /**
     * 1 if a sacrifice must follow (M15).
     */
    int32_t owes_sacrifice;
    /**
     * 1 if the other side is next, as it also is after a side's last placement.
     */
    int32_t ends_turn;
    /**
     * The action. Its kind is OUTFLANK_NONE for an id that names no squares of the board.
     */
    outflank_action action;
    /**
     * How the game would stand after a legal action.
     */
    outflank_outcome outcome;
    /**
     * The rule that forbids the action, or the most particular one that allows it: "M12".
     */
    char rule[8];
    /**
     * One sentence that names the pieces and squares.
     */
    char message[1024];
    /**
     * Which message it is, such as "blocked".
     */
    char code[32];
    /**
     * What it names, as JSON. See outflank_details() and outflank_catalogue_message().
     */
    char details[2560];
} outflank_explanation;

/**
 * Why a game has ended. While it goes on, the texts are empty.
 */
typedef struct {
    /**
     * sizeof(outflank_outcome_explanation), set by the caller.
     */
    uint32_t size;
    /**
     * The result.
     */
    outflank_outcome outcome;
    /**
     * The rule that ended the game: "M21". It is empty if the game was concluded.
     */
    char rule[8];
    /**
     * One sentence that names the pieces and squares.
     */
    char message[1024];
    /**
     * Which message it is, such as "blocked".
     */
    char code[32];
    /**
     * What it names, as JSON. See outflank_details() and outflank_catalogue_message().
     */
    char details[2560];
} outflank_outcome_explanation;

/**
 * One thing that a message names. Fields that its kind does not use are OUTFLANK_NONE or empty.
 */
typedef struct {
    /**
     * Its name, such as "obstacle".
     */
    char name[32];
    /**
     * An OUTFLANK_DETAIL_ constant.
     */
    int32_t kind;
    /**
     * A player, a count or an id.
     */
    int32_t number;
    /**
     * A square, or a piece and its square.
     */
    outflank_piece piece;
    /**
     * Another message's code.
     */
    char code[32];
} outflank_detail;

/**
 * The actions of one turn. A side's whole set-up counts as one here.
 */
typedef struct {
    /**
     * Their number.
     */
    uint32_t len;
    /**
     * Their ids.
     */
    uint16_t ids[8];
} outflank_turn;

/**
 * Whether there is a forced win, and how.
 */
typedef struct {
    /**
     * sizeof(outflank_solution), set by the caller.
     */
    uint32_t size;
    /**
     * One of OUTFLANK_SOLVED_.
     */
    int32_t result;
    /**
     * The positions that were looked at.
     */
    uint64_t nodes;
    /**
     * After a win: 1 if all winning first turns reach one position, and 0 if not. OUTFLANK_NONE if
     * that is unknown.
     */
    int32_t unique;
    /**
     * After a win: the turns of both sides in a game to its end, which need not be the shortest.
     */
    uint32_t num_turns;
    /**
     * The number of actions in each of those.
     */
    uint8_t turn_lens[64];
    /**
     * Their ids, end to end.
     */
    uint16_t line[192];
} outflank_solution;

/**
 * The settings of a batch.
 */
typedef struct {
    /**
     * sizeof(outflank_batch_options), set by the caller.
     */
    uint32_t size;
    /**
     * The most threads to use, the caller's included, up to 1024; 0 is one for each core.
     */
    uint32_t threads;
    /**
     * The seed of all randomness.
     */
    uint64_t seed;
    /**
     * Positions to start from, one to a line, dealt round in order. NULL or blank text names none.
     */
    const char *positions;
    /**
     * The length of that text.
     */
    size_t positions_len;
    /**
     * An OUTFLANK_START_ constant.
     */
    int32_t start;
    /**
     * An OUTFLANK_ON_ILLEGAL_ constant.
     */
    int32_t on_illegal;
    /**
     * An OUTFLANK_SEAT_ constant.
     */
    int32_t seat;
    /**
     * 0. It leaves the struct without padding.
     */
    int32_t reserved;
    /**
     * The spec of the agent that plays the other colour, if the caller has one only; or NULL for
     * "random". See outflank_agent_new().
     */
    const char *opponent;
    /**
     * The length of that text.
     */
    size_t opponent_len;
    /**
     * 1 keeps each game's actions, so that the batch's states have their histories.
     */
    int32_t record;
    /**
     * 1 promises that nothing but this batch writes to an action_mask, or frees it, between two steps
     * that are given it. The second then changes only the values that differ. Every other
     * call writes it all. A copy of the batch keeps the promise; its JSON does not.
     */
    int32_t borrow;
} outflank_batch_options;

/**
 * The caller's arrays for one call, each with a row for every game and its capacity in
 * elements. An array that is NULL is not computed.
 *
 * The first five describe the position to act in next. The last four describe the game that the
 * step ended, and are 0 where it ended none.
 */
typedef struct {
    /**
     * sizeof(outflank_outputs), set by the caller.
     */
    uint32_t size;
    /**
     * The OUTFLANK_FORMAT_ flags of `observation`.
     */
    uint32_t format;
    /**
     * Rows of observation_len, from the acting player's side.
     */
    void *observation;
    size_t observation_capacity;
    /**
     * Rows of num_actions: 1 for a legal action and otherwise 0.
     */
    int8_t *action_mask;
    size_t action_mask_capacity;
    /**
     * Rows of max_legal_actions: the legal ids, ascending, and then -1.
     */
    int16_t *legal_actions;
    size_t legal_actions_capacity;
    /**
     * The number of legal actions.
     */
    int32_t *legal_counts;
    size_t legal_counts_capacity;
    /**
     * The side to act.
     */
    int8_t *player;
    size_t player_capacity;
    /**
     * Rows of two: White's reward and Black's, each 1, -1 or 0.
     */
    float *rewards;
    size_t rewards_capacity;
    /**
     * 1 if the game was won, drawn or forfeited.
     */
    uint8_t *terminated;
    size_t terminated_capacity;
    /**
     * 1 if the game reached the turn limit.
     */
    uint8_t *truncated;
    size_t truncated_capacity;
    /**
     * An OUTFLANK_REASON_ constant.
     */
    uint8_t *reason;
    size_t reason_capacity;
} outflank_outputs;

/**
 * A game that the last step of a batch ended.
 */
typedef struct {
    /**
     * The game's index in the batch.
     */
    uint32_t index;
    /**
     * The side from which outflank_batch_final_observations() shows it.
     */
    int32_t viewer;
    /**
     * Its result.
     */
    outflank_outcome outcome;
} outflank_ending;

/**
 * Bounds on one choice, which ends at the first that it meets. 0 sets no bound. If any is set,
 * they replace those of the agent's spec. A level that it names keeps its nodes, unless those are
 * set.
 */
typedef struct {
    /**
     * sizeof(outflank_limits), set by the caller.
     */
    uint32_t size;
    /**
     * The iterations of alphabeta, each a turn further in Bayonet and half of one in Manevar.
     */
    uint32_t depth;
    /**
     * The positions to look at; for mcts, the simulations.
     */
    uint64_t nodes;
    /**
     * The time, in milliseconds.
     */
    uint64_t millis;
} outflank_limits;

/**
 * An agent's answer.
 */
typedef struct {
    /**
     * sizeof(outflank_choice), set by the caller.
     */
    uint32_t size;
    /**
     * The id of a legal action.
     */
    int32_t action;
    /**
     * How the agent rates its prospects: from -1, a certain loss, to 1, a certain win.
     */
    float value;
    /**
     * The last depth that it searched in full; for mcts, the tree's greatest.
     */
    uint32_t depth;
    /**
     * The positions that it looked at; for mcts, the simulations.
     */
    uint64_t nodes;
    /**
     * 1 if it was told to stop.
     */
    int32_t stopped;
} outflank_choice;

/**
 * A turn, and what a search makes of it.
 */
typedef struct {
    /**
     * The actions that finish the turn under way.
     */
    outflank_turn actions;
    /**
     * The prospects of the side to act: from -1, a proven loss, to 1, a proven win.
     */
    float value;
    /**
     * If a result is proven, the most turns that the winner needs, negative for a loss; otherwise 0.
     */
    int32_t wins_in;
    /**
     * The number of actions in the whole turns that the search expects to follow.
     */
    uint32_t continuation_len;
    /**
     * Their ids. Each belongs to the position in which it is played: to show them, play them on a copy.
     */
    uint16_t continuation[192];
} outflank_line;

/**
 * The caller's arrays for the results of a search, each with a row for every root and its capacity
 * in elements. An array that is NULL is not written.
 */
typedef struct {
    /**
     * sizeof(outflank_tree_results), set by the caller.
     */
    uint32_t size;
    /**
     * The action to play.
     */
    int32_t *actions;
    size_t actions_capacity;
    /**
     * The root's mean value, for its side to act.
     */
    float *values;
    size_t values_capacity;
    /**
     * Rows of num_actions: the policy to train toward, by id.
     */
    float *policy;
    size_t policy_capacity;
    /**
     * Rows of max_legal_actions: the root's legal ids, ascending, and then -1.
     */
    int16_t *legal_actions;
    size_t legal_actions_capacity;
    /**
     * The policy in the order of legal_actions, and then 0.
     */
    float *legal_policy;
    size_t legal_policy_capacity;
    /**
     * The visits, those of a reused tree included, in the order of legal_actions, and then 0.
     */
    int32_t *legal_visits;
    size_t legal_visits_capacity;
    /**
     * Each action's mean value for the side to act, in the order of legal_actions, and then 0. For
     * one without visits, what the search took it to be worth.
     */
    float *legal_q;
    size_t legal_q_capacity;
} outflank_tree_results;

/**
 * Success.
 */
#define OUTFLANK_OK 0

/**
 * The rules forbid the action. outflank_error_rule() names the rule.
 */
#define OUTFLANK_ILLEGAL_ACTION 1

/**
 * Text that is no action in the game's notation, or an id outside the action space.
 */
#define OUTFLANK_INVALID_ACTION 2

/**
 * A position that is malformed or impossible.
 */
#define OUTFLANK_INVALID_POSITION 3

/**
 * An unknown game, an unknown house rule or a value that it does not take.
 */
#define OUTFLANK_INVALID_RULES 4

/**
 * JSON that cannot be read.
 */
#define OUTFLANK_INVALID_DATA 5

/**
 * A number out of range, a struct's wrong size, a misaligned or overlapping array, or a call that
 * makes no sense now.
 */
#define OUTFLANK_INVALID_ARGUMENT 6

/**
 * Input past a stated limit.
 */
#define OUTFLANK_LIMIT 7

/**
 * Memory or a thread could not be had.
 */
#define OUTFLANK_OUT_OF_RESOURCES 8

/**
 * A pointer that is required is NULL.
 */
#define OUTFLANK_NULL_POINTER 9

/**
 * A buffer's capacity is less than the call needs.
 */
#define OUTFLANK_BUFFER_TOO_SMALL 10

/**
 * Text that is not UTF-8.
 */
#define OUTFLANK_INVALID_UTF8 11

/**
 * The loaded library is too old or too new for the program.
 */
#define OUTFLANK_ABI_MISMATCH 12

/**
 * A bug in the library, caught before it reached the host. Outputs may be partly written, and a
 * handle that the call could change is good only for freeing.
 */
#define OUTFLANK_PANIC 13

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The release of the loaded library, such as "1.1.0". The text is static.
 */
const char *outflank_version(void);

/**
 * The OUTFLANK_ABI_VERSION of the loaded library.
 */
uint32_t outflank_abi_version(void);

/**
 * Checks that the loaded library serves a program built for `version`: pass OUTFLANK_ABI_VERSION.
 *
 * Fails: OUTFLANK_ABI_MISMATCH.
 */
outflank_status outflank_check_abi(uint32_t version);

/**
 * Why this thread's last failed call failed, in at most 1023 bytes; "" if none has.
 *
 * The library owns the text. It lasts until the thread's next failure, or its end.
 */
const char *outflank_error_message(void);

/**
 * The rule behind this thread's last failure, such as "M4"; "" if no rule was.
 *
 * The library owns the text. It lasts until the thread's next failure, or its end.
 */
const char *outflank_error_rule(void);

/**
 * The index of the game at fault in this thread's last failure, in a batch or a search; or -1.
 */
int64_t outflank_error_index(void);

/**
 * Panics on purpose, so that a host can check that its way of linking lets panics be caught.
 *
 * Fails: OUTFLANK_PANIC, always. Like any panic, it also prints to standard error.
 */
outflank_status outflank_test_panic(void);

/**
 * The rule book's name for the reason that a game ended, such as "leader_captured".
 */
outflank_status outflank_reason_name(int32_t reason, char *buffer, size_t capacity, size_t *len);

/**
 * Every game, as a JSON array. Each has its `name`, `house_rules` (`name`, `default`, and either
 * `choices` or `min` and `max`), observation `planes` (`name`, `max`), `pieces` (`player`,
 * `letter`, `name`) and `rule_numbers`.
 */
outflank_status outflank_games_json(char *buffer, size_t capacity, size_t *len);

/**
 * Makes the rules of the game "bayonet" or "manevar". house_rules is a JSON object such as
 * {"mate": "off"}, of at most 4096 bytes; NULL or empty text gives the standard game.
 *
 * Fails: OUTFLANK_INVALID_RULES, OUTFLANK_INVALID_DATA.
 */
outflank_status outflank_rules_new(const char *game,
                                   size_t game_len,
                                   const char *house_rules,
                                   size_t house_rules_len,
                                   outflank_rules **rules);

/**
 * Makes a copy.
 */
outflank_status outflank_rules_copy(const outflank_rules *rules, outflank_rules **copy);

/**
 * Releases rules. NULL is ignored.
 */
void outflank_rules_free(outflank_rules *rules);

/**
 * The game's name, and the sizes of its board, observations and actions.
 */
outflank_status outflank_rules_shape(const outflank_rules *rules, outflank_shape *shape);

/**
 * The value of every house rule, as a JSON object that outflank_rules_new() reads.
 */
outflank_status outflank_rules_house_rules(const outflank_rules *rules,
                                           char *buffer,
                                           size_t capacity,
                                           size_t *len);

/**
 * For each action id, the id of the same action mirrored left to right. An observation is
 * mirrored by reversing its files.
 */
outflank_status outflank_rules_mirrored_actions(const outflank_rules *rules,
                                                uint16_t *buffer,
                                                size_t capacity,
                                                size_t *len);

/**
 * Makes a game at its start.
 */
outflank_status outflank_state_new(const outflank_rules *rules, outflank_state **state);

/**
 * Makes a game at a position, given in the game's notation in at most 4096 bytes.
 *
 * Fails: OUTFLANK_INVALID_POSITION.
 */
outflank_status outflank_state_from_position(const outflank_rules *rules,
                                             const char *position,
                                             size_t position_len,
                                             outflank_state **state);

/**
 * Makes a game at a position of outflank_state_to_packed().
 *
 * Fails: OUTFLANK_INVALID_POSITION, or OUTFLANK_INVALID_ARGUMENT if the row's length is not
 * packed_size.
 */
outflank_status outflank_state_from_packed(const outflank_rules *rules,
                                           const uint8_t *row,
                                           size_t row_len,
                                           outflank_state **state);

/**
 * Makes a game from the JSON of outflank_state_to_json(), of at most 64 MiB.
 *
 * Fails: OUTFLANK_INVALID_DATA, and whatever refuses its rules, its position or an action.
 */
outflank_status outflank_state_from_json(const char *json, size_t json_len, outflank_state **state);

/**
 * Makes a copy, history and all.
 */
outflank_status outflank_state_copy(const outflank_state *state, outflank_state **copy);

/**
 * Makes a copy, history and all, mirrored left to right.
 */
outflank_status outflank_state_mirrored(const outflank_state *state, outflank_state **mirrored);

/**
 * Releases a state. NULL is ignored.
 */
void outflank_state_free(outflank_state *state);

/**
 * Makes a copy of the state's rules.
 */
outflank_status outflank_state_rules(const outflank_state *state, outflank_rules **rules);

/**
 * The game, its house rules, its first position and its actions, as JSON that later versions read.
 */
outflank_status outflank_state_to_json(const outflank_state *state,
                                       char *buffer,
                                       size_t capacity,
                                       size_t *len);

/**
 * The position, in the game's notation.
 */
outflank_status outflank_state_position(const outflank_state *state,
                                        char *buffer,
                                        size_t capacity,
                                        size_t *len);

/**
 * The position as a row of packed_size bytes, the same on every platform, that later versions read.
 */
outflank_status outflank_state_to_packed(const outflank_state *state,
                                         uint8_t *buffer,
                                         size_t capacity,
                                         size_t *len);

/**
 * The position at which the history begins.
 */
outflank_status outflank_state_start_position(const outflank_state *state,
                                              char *buffer,
                                              size_t capacity,
                                              size_t *len);

/**
 * The side to act. The same player often acts several times in a row.
 */
outflank_status outflank_state_player(const outflank_state *state, int32_t *player);

/**
 * The turns played, by both sides together.
 */
outflank_status outflank_state_turns(const outflank_state *state, uint32_t *turns);

/**
 * Whether the game is over, why, and who has won.
 */
outflank_status outflank_state_outcome(const outflank_state *state, outflank_outcome *outcome);

/**
 * A hash of the rules and the position, the same on every platform and in every release.
 */
outflank_status outflank_state_key(const outflank_state *state, uint64_t *key);

/**
 * The outflank_state_key() that the position would have with no turns played: it tells a repetition.
 */
outflank_status outflank_state_repetition_key(const outflank_state *state,
                                              uint64_t *key);

/**
 * 1 if two states have the same rules, position and outcome, whatever their histories; otherwise 0.
 */
outflank_status outflank_state_equals(const outflank_state *state,
                                      const outflank_state *other,
                                      int32_t *equal);

/**
 * The observation from a player's side of the board: observation_len values, as `format` says.
 */
outflank_status outflank_state_observation(const outflank_state *state,
                                           int32_t player,
                                           uint32_t format,
                                           void *buffer,
                                           size_t capacity,
                                           size_t *len);

/**
 * For each of the num_actions ids, 1 if it is legal and otherwise 0.
 */
outflank_status outflank_state_action_mask(const outflank_state *state,
                                           int8_t *buffer,
                                           size_t capacity,
                                           size_t *len);

/**
 * The number of sequences of `depth` actions from here. The time grows exponentially with depth.
 *
 * Fails: OUTFLANK_LIMIT.
 */
outflank_status outflank_state_perft(const outflank_state *state, uint32_t depth, uint64_t *nodes);

/**
 * Plays uniformly random actions, to the end of the game or for max_actions, and counts them in
 * `played`, which may be NULL. Without a turn limit some games never end, and play stops when the
 * history is full.
 */
outflank_status outflank_state_play_randomly(outflank_state *state,
                                             uint64_t seed,
                                             uint64_t max_actions,
                                             uint64_t *played);

/**
 * The ids of the legal actions, ascending: at most max_legal_actions, and none once the game is
 * over. Ids are from the acting player's side of the board.
 */
outflank_status outflank_state_legal_actions(const outflank_state *state,
                                             uint16_t *buffer,
                                             size_t capacity,
                                             size_t *len);

/**
 * The same actions as outflank_state_legal_actions(), as fields and text.
 */
outflank_status outflank_state_legal_moves(const outflank_state *state,
                                           outflank_action *buffer,
                                           size_t capacity,
                                           size_t *len);

/**
 * The fields and text of an id, whether or not it is legal.
 *
 * Fails: OUTFLANK_INVALID_ACTION.
 */
outflank_status outflank_state_action(const outflank_state *state,
                                      int32_t id,
                                      outflank_action *action);

/**
 * The id of a legal action given as text, in any letter case and with any spaces.
 *
 * Fails: OUTFLANK_ILLEGAL_ACTION, OUTFLANK_INVALID_ACTION.
 */
outflank_status outflank_state_action_id(const outflank_state *state,
                                         const char *action,
                                         size_t action_len,
                                         int32_t *id);

/**
 * The pieces that a legal action takes off the board, a sacrificed one included.
 *
 * Fails: OUTFLANK_ILLEGAL_ACTION, OUTFLANK_INVALID_ACTION.
 */
outflank_status outflank_state_removed(const outflank_state *state,
                                       int32_t id,
                                       outflank_piece *buffer,
                                       size_t capacity,
                                       size_t *len);

/**
 * The squares that a legal move, capture or shot passes between its two, in that order. On a bent
 * move the last of them is the corner.
 *
 * Fails: OUTFLANK_ILLEGAL_ACTION, OUTFLANK_INVALID_ACTION.
 */
outflank_status outflank_state_path(const outflank_state *state,
                                    int32_t id,
                                    outflank_square *buffer,
                                    size_t capacity,
                                    size_t *len);

/**
 * Plays an action, given as an id.
 *
 * Fails: OUTFLANK_ILLEGAL_ACTION, OUTFLANK_INVALID_ACTION; OUTFLANK_LIMIT once the history has
 * 4,194,304 actions, as do the other ways to play one.
 */
outflank_status outflank_state_apply(outflank_state *state, int32_t id);

/**
 * Plays an id that was chosen in the position with this outflank_state_key(). An id means another
 * action to the other side, so one that arrives twice must not be played twice.
 *
 * Fails: OUTFLANK_INVALID_ARGUMENT in any other position, and as outflank_state_apply().
 */
outflank_status outflank_state_apply_at(outflank_state *state, uint64_t key, int32_t id);

/**
 * Plays an action, given as text.
 *
 * Fails: OUTFLANK_ILLEGAL_ACTION, OUTFLANK_INVALID_ACTION.
 */
outflank_status outflank_state_apply_text(outflank_state *state,
                                          const char *action,
                                          size_t action_len);

/**
 * Has the piece on one square of the board act on another.
 *
 * Fails: OUTFLANK_ILLEGAL_ACTION.
 */
outflank_status outflank_state_apply_squares(outflank_state *state,
                                             outflank_square from,
                                             outflank_square to);

/**
 * Ends the game where it stands, by OUTFLANK_REASON_RESIGNATION, _TIMEOUT, _AGREEMENT or _FORFEIT.
 * By agreement, winner may be OUTFLANK_NONE. JSON and records keep the conclusion; the position, its
 * packed row and its keys do not.
 *
 * Fails: OUTFLANK_INVALID_ARGUMENT, also if the game is over.
 */
outflank_status outflank_state_conclude(outflank_state *state,
                                        int32_t winner,
                                        int32_t reason);

/**
 * The ids of the actions played since outflank_state_start_position().
 */
outflank_status outflank_state_history(const outflank_state *state,
                                       uint16_t *buffer,
                                       size_t capacity,
                                       size_t *len);

/**
 * The same actions as outflank_state_history(), as fields and text.
 */
outflank_status outflank_state_history_moves(const outflank_state *state,
                                             outflank_action *buffer,
                                             size_t capacity,
                                             size_t *len);

/**
 * The actions so far of the turn under way, or else those of the turn before it.
 */
outflank_status outflank_state_last_turn(const outflank_state *state,
                                         outflank_action *buffer,
                                         size_t capacity,
                                         size_t *len);

/**
 * Explains an action, given as an id. An illegal action is no failure here.
 *
 * Fails: OUTFLANK_INVALID_ACTION.
 */
outflank_status outflank_state_explain(const outflank_state *state,
                                       int32_t id,
                                       outflank_explanation *explanation);

/**
 * Explains an action, given as text. An illegal action is no failure here.
 *
 * Fails: OUTFLANK_INVALID_ACTION.
 */
outflank_status outflank_state_explain_text(const outflank_state *state,
                                            const char *action,
                                            size_t action_len,
                                            outflank_explanation *explanation);

/**
 * Explains the action of the piece on one square of the board on another, legal or not.
 */
outflank_status outflank_state_explain_squares(const outflank_state *state,
                                               outflank_square from,
                                               outflank_square to,
                                               outflank_explanation *explanation);

/**
 * Says why the game is over, if it is.
 */
outflank_status outflank_state_explain_outcome(const outflank_state *state,
                                               outflank_outcome_explanation *explanation);

/**
 * Takes back the last action, and gives its id unless `id` is NULL. In a game that was concluded it
 * takes back that alone, and gives OUTFLANK_NONE.
 *
 * Fails: OUTFLANK_INVALID_ARGUMENT if there is nothing to take back.
 */
outflank_status outflank_state_undo(outflank_state *state, int32_t *id);

/**
 * Takes back all of outflank_state_last_turn(), or else a conclusion. Unless `count` is NULL, it
 * gets how many times that took outflank_state_undo().
 *
 * Fails: OUTFLANK_INVALID_ARGUMENT if there is nothing to take back.
 */
outflank_status outflank_state_undo_turn(outflank_state *state, size_t *count);

/**
 * 1 if something has been taken back, and nothing played or concluded since; otherwise 0. Copies
 * of a state keep that, but JSON and records do not.
 */
outflank_status outflank_state_can_redo(const outflank_state *state, int32_t *can_redo);

/**
 * Reverses the last outflank_state_undo(), and gives what that gave unless `id` is NULL.
 *
 * Fails: OUTFLANK_INVALID_ARGUMENT if there is nothing to play again.
 */
outflank_status outflank_state_redo(outflank_state *state, int32_t *id);

/**
 * Plays actions again until the other side is next or none is left, or else a conclusion. Unless
 * `count` is NULL, it gets how many times that took outflank_state_redo().
 *
 * Fails: OUTFLANK_INVALID_ARGUMENT if there is nothing to play again.
 */
outflank_status outflank_state_redo_turn(outflank_state *state, size_t *count);

/**
 * The `details` of an explanation as structs, given its `code` too.
 *
 * Fails: OUTFLANK_INVALID_ARGUMENT for an unknown code, OUTFLANK_INVALID_DATA for another's details.
 */
outflank_status outflank_details(const char *code,
                                 size_t code_len,
                                 const char *details,
                                 size_t details_len,
                                 outflank_detail *buffer,
                                 size_t capacity,
                                 size_t *len);

/**
 * Makes a catalogue from a JSON object of templates, of at most 1 MiB. English stands in for each
 * that it lacks, and so for all if the text is NULL or empty.
 *
 * Fails: OUTFLANK_INVALID_DATA, with the key, for a key, a placeholder or a form that is unknown.
 */
outflank_status outflank_catalogue_new(const char *json,
                                       size_t json_len,
                                       outflank_catalogue **catalogue);

/**
 * Frees a catalogue. NULL is ignored.
 */
void outflank_catalogue_free(outflank_catalogue *catalogue);

/**
 * Every template by its key, as a JSON object: the file to translate.
 */
outflank_status outflank_catalogue_to_json(const outflank_catalogue *catalogue,
                                           char *buffer,
                                           size_t capacity,
                                           size_t *len);

/**
 * The sentence for the `code` and `details` of an explanation.
 *
 * Fails: as outflank_details().
 */
outflank_status outflank_catalogue_message(const outflank_catalogue *catalogue,
                                           const char *code,
                                           size_t code_len,
                                           const char *details,
                                           size_t details_len,
                                           char *buffer,
                                           size_t capacity,
                                           size_t *len);

/**
 * Begins to list every way to finish the turn. Unless distinct is 0, only the first that reaches each
 * position is listed.
 */
outflank_status outflank_state_legal_turns(const outflank_state *state,
                                           int32_t distinct,
                                           outflank_turns **turns);

/**
 * Gives the next turn, or one whose len is 0 after the last.
 */
outflank_status outflank_turns_next(outflank_turns *turns, outflank_turn *turn);

/**
 * Releases a list of turns. NULL is ignored.
 */
void outflank_turns_free(outflank_turns *turns);

/**
 * Plays the rest of a turn, or nothing. A last `end` may be left out, or be given needlessly.
 *
 * Fails: as outflank_state_apply(), and OUTFLANK_INVALID_ARGUMENT for actions past the turn's end.
 */
outflank_status outflank_state_apply_turn(outflank_state *state, const outflank_turn *turn);

/**
 * outflank_state_apply_turn() for text, such as "f4-f6 h4-h6".
 */
outflank_status outflank_state_apply_turn_text(outflank_state *state,
                                               const char *actions,
                                               size_t actions_len);

/**
 * Finds out whether the side to act wins by force by the end of so many of its turns, the one under
 * way being the first. The answer is exact, or unknown after so many nodes; 0 is some seconds' worth.
 * It cannot be stopped, so a frame loop gives few nodes.
 *
 * Fails: OUTFLANK_INVALID_ARGUMENT in a set-up or if the game is over; OUTFLANK_LIMIT past 32 turns.
 */
outflank_status outflank_state_solve(const outflank_state *state,
                                     uint32_t num_turns,
                                     uint64_t nodes,
                                     outflank_solution *solution);

/**
 * What stands on a square of the board, which may be nothing.
 */
outflank_status outflank_state_piece_at(const outflank_state *state,
                                        outflank_square square,
                                        outflank_piece *piece);

/**
 * Every piece on the board. Like all lists of squares, it is sorted by rank and then file.
 */
outflank_status outflank_state_pieces(const outflank_state *state,
                                      outflank_piece *buffer,
                                      size_t capacity,
                                      size_t *len);

/**
 * The squares on which the piece on `from` can legally act now.
 */
outflank_status outflank_state_targets(const outflank_state *state,
                                       outflank_square from,
                                       outflank_square *buffer,
                                       size_t capacity,
                                       size_t *len);

/**
 * The engaged pieces of both sides (M13). There are none in Bayonet.
 */
outflank_status outflank_state_engaged(const outflank_state *state,
                                       outflank_square *buffer,
                                       size_t capacity,
                                       size_t *len);

/**
 * The squares in range of a player's archers and horse archers (M12). There are none in Bayonet.
 */
outflank_status outflank_state_covered(const outflank_state *state,
                                       int32_t player,
                                       outflank_square *buffer,
                                       size_t capacity,
                                       size_t *len);

/**
 * The enemy pieces that threaten a player's Leader (M21). There are none in Bayonet.
 */
outflank_status outflank_state_threats(const outflank_state *state,
                                       int32_t player,
                                       outflank_square *buffer,
                                       size_t capacity,
                                       size_t *len);

/**
 * A player's clock (B12); OUTFLANK_NONE while it does not run, and in Manevar.
 */
outflank_status outflank_state_clock(const outflank_state *state, int32_t player, int32_t *clock);

/**
 * For each wire, the number of ranks on White's side of it (B2). There are none in Manevar.
 */
outflank_status outflank_state_wires(const outflank_state *state,
                                     int32_t *buffer,
                                     size_t capacity,
                                     size_t *len);

/**
 * The game as a record: one line of JSON, without the line's end. tags is a JSON object of
 * whatever else there is to say, such as the players' names; it may be NULL or empty.
 *
 * Fails: OUTFLANK_INVALID_DATA.
 */
outflank_status outflank_state_to_record(const outflank_state *state,
                                         const char *tags,
                                         size_t tags_len,
                                         char *buffer,
                                         size_t capacity,
                                         size_t *len);

/**
 * Replays one record, of at most 64 MiB, and makes its last state with the whole history.
 *
 * Fails: OUTFLANK_INVALID_DATA, also for a wrong outcome, and whatever refuses its rules, its
 * position or an action.
 */
outflank_status outflank_state_from_record(const char *record,
                                           size_t record_len,
                                           outflank_state **state);

/**
 * The tags of a record, as a JSON object.
 *
 * Fails: OUTFLANK_INVALID_DATA, OUTFLANK_INVALID_RULES.
 */
outflank_status outflank_record_tags(const char *record,
                                     size_t record_len,
                                     char *buffer,
                                     size_t capacity,
                                     size_t *len);

/**
 * The board as lines of text for a person to read; with ANSI colours unless `colour` is 0.
 */
outflank_status outflank_state_to_text(const outflank_state *state,
                                       int32_t colour,
                                       char *buffer,
                                       size_t capacity,
                                       size_t *len);

/**
 * The board as an SVG picture.
 */
outflank_status outflank_state_to_svg(const outflank_state *state,
                                      char *buffer,
                                      size_t capacity,
                                      size_t *len);

/**
 * The game as a self-contained web page that steps through it. title may be NULL or empty.
 *
 * Fails: OUTFLANK_OUT_OF_RESOURCES.
 */
outflank_status outflank_state_to_html(const outflank_state *state,
                                       const char *title,
                                       size_t title_len,
                                       char *buffer,
                                       size_t capacity,
                                       size_t *len);

/**
 * Makes a batch of 1 to 16,777,216 games, each at its start. options may be NULL.
 *
 * Fails: OUTFLANK_INVALID_POSITION, OUTFLANK_LIMIT, OUTFLANK_OUT_OF_RESOURCES.
 */
outflank_status outflank_batch_new(const outflank_rules *rules,
                                   size_t num_games,
                                   const outflank_batch_options *options,
                                   outflank_batch **batch);

/**
 * Makes a batch that resumes exactly from the JSON of outflank_batch_to_json().
 *
 * Fails: OUTFLANK_INVALID_DATA, OUTFLANK_INVALID_RULES, and as outflank_batch_new().
 */
outflank_status outflank_batch_from_json(const char *json, size_t json_len, outflank_batch **batch);

/**
 * Makes a copy with threads of its own, which goes on exactly as the original would.
 *
 * Fails: OUTFLANK_OUT_OF_RESOURCES.
 */
outflank_status outflank_batch_copy(const outflank_batch *batch, outflank_batch **copy);

/**
 * Releases a batch, and waits for its threads to end. NULL is ignored.
 *
 * On Windows, do not call it from DllMain or from the destructor of a DLL's static object.
 */
void outflank_batch_free(outflank_batch *batch);

/**
 * Makes a copy of the batch's rules.
 */
outflank_status outflank_batch_rules(const outflank_batch *batch, outflank_rules **rules);

/**
 * The number of games.
 */
outflank_status outflank_batch_num_games(const outflank_batch *batch, size_t *num_games);

/**
 * The most threads that a call uses, the caller's included. Small batches use fewer.
 */
outflank_status outflank_batch_threads(const outflank_batch *batch, uint32_t *threads);

/**
 * Makes a stopper that hurries a slow call: from outflank_stopper_stop() until
 * outflank_stopper_clear(), the batch's opponent plays at random instead of searching.
 */
outflank_status outflank_batch_stopper(const outflank_batch *batch, outflank_stopper **stopper);

/**
 * Lets the games under way go on against another agent. See outflank_agent_new() for its spec.
 *
 * Fails: OUTFLANK_INVALID_ARGUMENT if the caller plays both colours.
 */
outflank_status outflank_batch_set_opponent(outflank_batch *batch,
                                            const char *spec,
                                            size_t spec_len);

/**
 * The whole batch, its options included, as JSON that later versions read.
 *
 * Fails: OUTFLANK_OUT_OF_RESOURCES.
 */
outflank_status outflank_batch_to_json(const outflank_batch *batch,
                                       char *buffer,
                                       size_t capacity,
                                       size_t *len);

/**
 * Restarts every game. With a seed, the batch is as if it had just been made with that seed.
 * seed and outputs may be NULL.
 *
 * Fails: OUTFLANK_OUT_OF_RESOURCES.
 */
outflank_status outflank_batch_reset(outflank_batch *batch,
                                     const uint64_t *seed,
                                     const outflank_outputs *outputs);

/**
 * Restarts the games whose entry of `mask` is not 0, and writes the outputs for all games. `mask`
 * holds num_games values. outputs may be NULL.
 *
 * Fails: OUTFLANK_OUT_OF_RESOURCES.
 */
outflank_status outflank_batch_reset_masked(outflank_batch *batch,
                                            const uint8_t *mask,
                                            size_t num_games,
                                            const outflank_outputs *outputs);

/**
 * Every game's position, as rows of packed_size bytes. See outflank_state_to_packed().
 */
outflank_status outflank_batch_positions(const outflank_batch *batch,
                                         uint8_t *buffer,
                                         size_t capacity,
                                         size_t *len);

/**
 * Puts game indices[k] at the position of the k-th packed row, for each k below `count`, and writes
 * the outputs for all games. rows_len is count * packed_size. outputs may be NULL.
 *
 * Fails, with k as outflank_error_index(): OUTFLANK_INVALID_ARGUMENT for an index that is out of
 * range or given twice; OUTFLANK_INVALID_POSITION for a row that is damaged, whose game is over, or
 * in which the opponent is to act. Also OUTFLANK_OUT_OF_RESOURCES.
 */
outflank_status outflank_batch_set_positions(outflank_batch *batch,
                                             const size_t *indices,
                                             size_t count,
                                             const uint8_t *rows,
                                             size_t rows_len,
                                             const outflank_outputs *outputs);

/**
 * Plays one action in each game. `actions` and `active` hold num_games values each. A game whose
 * entry of `active` is 0 stays as it is; if active is NULL, all games play. outputs may be NULL.
 *
 * Fails: OUTFLANK_ILLEGAL_ACTION or OUTFLANK_INVALID_ACTION, with outflank_error_index(), unless
 * such actions forfeit; OUTFLANK_OUT_OF_RESOURCES.
 */
outflank_status outflank_batch_step(outflank_batch *batch,
                                    const int32_t *actions,
                                    const uint8_t *active,
                                    size_t num_games,
                                    const outflank_outputs *outputs);

/**
 * Starts outflank_batch_step() on a thread of the batch's own. `actions` and `active` are copied. The
 * arrays of `outputs` must stay, and be left alone, until outflank_batch_step_wait() or
 * outflank_batch_free() returns. Meanwhile the batch gives only its rules, its numbers of games and
 * threads, and its stopper; other calls fail with OUTFLANK_INVALID_ARGUMENT. Where there is no
 * thread to be had, as in WebAssembly, this call does the step.
 *
 * Fails: OUTFLANK_OUT_OF_RESOURCES.
 */
outflank_status outflank_batch_step_async(outflank_batch *batch,
                                          const int32_t *actions,
                                          const uint8_t *active,
                                          size_t num_games,
                                          const outflank_outputs *outputs);

/**
 * Waits for the step that outflank_batch_step_async() has started.
 *
 * Fails: as outflank_batch_step(), and with OUTFLANK_INVALID_ARGUMENT if none was started.
 */
outflank_status outflank_batch_step_wait(outflank_batch *batch);

/**
 * Writes the outputs of the last reset or step again.
 *
 * Fails: with `borrow`, OUTFLANK_OUT_OF_RESOURCES.
 */
outflank_status outflank_batch_observe(outflank_batch *batch, const outflank_outputs *outputs);

/**
 * Draws a uniformly random legal action for each game. The capacity must be num_games or more.
 */
outflank_status outflank_batch_sample_actions(outflank_batch *batch,
                                              int32_t *actions,
                                              size_t capacity);

/**
 * Draws each game's action from the softmax of logits / temperature over its legal actions, with
 * its log-probability. A temperature of 0 takes the first of the best.
 *
 * `logits` has a row for each game: of num_actions by id, or of max_legal_actions in the order of the
 * legal actions. Only the legal actions' entries are read, and -INFINITY rules one out. `capacity`
 * is that of both outputs: num_games or more.
 *
 * Fails: OUTFLANK_INVALID_ARGUMENT, with outflank_error_index(), for a logit that is NaN or
 * +INFINITY, or a row that rules out every action.
 */
outflank_status outflank_batch_sample_logits(outflank_batch *batch,
                                             const float *logits,
                                             size_t logits_len,
                                             float temperature,
                                             int32_t *actions,
                                             float *log_probs,
                                             size_t capacity);

/**
 * The ids of one game's legal actions, ascending.
 */
outflank_status outflank_batch_legal_actions(const outflank_batch *batch,
                                             size_t index,
                                             uint16_t *buffer,
                                             size_t capacity,
                                             size_t *len);

/**
 * Makes a state of one game, at its current position. It has its history if the batch records.
 */
outflank_status outflank_batch_state(const outflank_batch *batch,
                                     size_t index,
                                     outflank_state **state);

/**
 * The games that the last step ended, by ascending index.
 */
outflank_status outflank_batch_endings(const outflank_batch *batch,
                                       outflank_ending *buffer,
                                       size_t capacity,
                                       size_t *len);

/**
 * Makes a state of the last position of a game that the last step ended. A game that was forfeited
 * is concluded. It has its history if the batch records.
 */
outflank_status outflank_batch_final_state(const outflank_batch *batch,
                                           size_t index,
                                           outflank_state **state);

/**
 * The last observation of each of outflank_batch_endings(), one after another, as `format` says.
 */
outflank_status outflank_batch_final_observations(const outflank_batch *batch,
                                                  uint32_t format,
                                                  void *buffer,
                                                  size_t capacity,
                                                  size_t *len);

/**
 * Makes the agent that a spec describes: "random", "greedy", "mcts" or "alphabeta", with options
 * after a colon, as in "mcts:simulations=200", "alphabeta:level=3" or "alphabeta:millis=100".
 * Without a time limit, its choices follow from the seed and the game alone, on every platform.
 */
outflank_status outflank_agent_new(const char *spec,
                                   size_t spec_len,
                                   uint64_t seed,
                                   outflank_agent **agent);

/**
 * Makes a copy that makes the same choices. The original's stoppers do not stop it.
 */
outflank_status outflank_agent_copy(const outflank_agent *agent, outflank_agent **copy);

/**
 * Releases an agent. NULL is ignored.
 */
void outflank_agent_free(outflank_agent *agent);

/**
 * The spec that the agent was made from.
 */
outflank_status outflank_agent_spec(const outflank_agent *agent,
                                    char *buffer,
                                    size_t capacity,
                                    size_t *len);

/**
 * Chooses an action for the side to act, and does not play it. limits may be NULL.
 *
 * Fails: OUTFLANK_INVALID_ARGUMENT if the game is over.
 */
outflank_status outflank_agent_choose(outflank_agent *agent,
                                      const outflank_state *state,
                                      const outflank_limits *limits,
                                      outflank_choice *choice);

/**
 * Chooses an action in each game of a batch, on the batch's threads, and plays none. It knows the
 * positions alone. limits are for each choice, and may be NULL. `values` are those of
 * outflank_choice. `capacity` is that of both outputs: num_games or more.
 *
 * Fails: OUTFLANK_OUT_OF_RESOURCES.
 */
outflank_status outflank_agent_choose_batch(outflank_agent *agent,
                                            outflank_batch *batch,
                                            const outflank_limits *limits,
                                            int32_t *actions,
                                            float *values,
                                            size_t capacity);

/**
 * Makes a stopper for an agent. Make it before the agent starts to choose; it may outlive the agent.
 */
outflank_status outflank_agent_stopper(const outflank_agent *agent,
                                       outflank_stopper **stopper);

/**
 * Makes the choice under way end at once, with the best action so far. If none is under way, the
 * next one does: a request is not lost to a thread that was slow to start.
 */
outflank_status outflank_stopper_stop(const outflank_stopper *stopper);

/**
 * Withdraws a request to stop that no choice has taken up.
 */
outflank_status outflank_stopper_clear(const outflank_stopper *stopper);

/**
 * Releases a stopper. NULL is ignored.
 */
void outflank_stopper_free(outflank_stopper *stopper);

/**
 * Writes the best turns of the side to act, best first, and their number: num_lines, unless fewer
 * reach different positions. Each gets a search within the limits, which may be NULL, without a
 * level's errors, so N lines can take N times a limit of time. The agent's stoppers end it, and its later choices stay as they were.
 *
 * Fails: OUTFLANK_INVALID_ARGUMENT if the game is over or the agent is not alphabeta; OUTFLANK_LIMIT
 * past 256 lines.
 */
outflank_status outflank_agent_analyse(const outflank_agent *agent,
                                       const outflank_state *state,
                                       const outflank_limits *limits,
                                       outflank_line *lines,
                                       size_t num_lines,
                                       size_t *found);

/**
 * Begins outflank_agent_choose(), for the caller to carry on in slices. However it is sliced, the
 * choice is the same. A limit of time counts only the time inside outflank_thought_think().
 * The agent's stoppers do not reach a thought: to end it early, take its best action.
 *
 * Fails: OUTFLANK_INVALID_ARGUMENT if the game is over.
 */
outflank_status outflank_agent_begin(outflank_agent *agent,
                                     const outflank_state *state,
                                     const outflank_limits *limits,
                                     outflank_thought **thought);

/**
 * Looks at so many more positions, or simulations for mcts, and sets *done to 1 if the choice is made.
 * 0 nodes do no work. A search on several threads rounds them up to about a thousand a thread.
 */
outflank_status outflank_thought_think(outflank_thought *thought,
                                       uint64_t nodes,
                                       int32_t *done);

/**
 * The best action so far. There is one from the start.
 */
outflank_status outflank_thought_best(const outflank_thought *thought, outflank_choice *choice);

/**
 * Releases a thought. NULL is ignored.
 */
void outflank_thought_free(outflank_thought *thought);

/**
 * Makes room for num_trees searches at a time. options is a JSON object of at most 4096 bytes,
 * such as {"algorithm": "puct", "simulations": 200, "seed": 7}, and may be NULL or empty.
 * outflank_tree_search_options() lists every option.
 *
 * Fails: OUTFLANK_INVALID_DATA, OUTFLANK_LIMIT, OUTFLANK_OUT_OF_RESOURCES.
 */
outflank_status outflank_tree_search_new(const outflank_rules *rules,
                                         size_t num_trees,
                                         const char *options,
                                         size_t options_len,
                                         outflank_tree_search **search);

/**
 * Releases a search, as outflank_batch_free() does a batch. NULL is ignored.
 */
void outflank_tree_search_free(outflank_tree_search *search);

/**
 * The value of every option, as a JSON object.
 */
outflank_status outflank_tree_search_options(const outflank_tree_search *search,
                                             char *buffer,
                                             size_t capacity,
                                             size_t *len);

/**
 * The bytes that the trees take if every node has the most legal actions there can be.
 */
outflank_status outflank_tree_search_memory_bound(const outflank_tree_search *search,
                                                  uint64_t *bytes);

/**
 * Forgets the trees, as after a change to the network. With a seed, the search is as if it had
 * just been made with that seed. seed may be NULL.
 */
outflank_status outflank_tree_search_reset(outflank_tree_search *search, const uint64_t *seed);

/**
 * Starts a search from each game of a batch, and drops any search under way. Tree i keeps what it
 * knows of game i's position, if it met that in its last search.
 *
 * Fails: OUTFLANK_OUT_OF_RESOURCES; OUTFLANK_INVALID_ARGUMENT for other rules, or more games than
 * trees.
 */
outflank_status outflank_tree_search_begin(outflank_tree_search *search,
                                           const outflank_batch *batch);

/**
 * outflank_tree_search_begin() from an array of states.
 *
 * Fails: as outflank_tree_search_begin(), and with outflank_error_index() for a finished game.
 */
outflank_status outflank_tree_search_begin_states(outflank_tree_search *search,
                                                  const outflank_state *const *states,
                                                  size_t num_states);

/**
 * outflank_tree_search_begin() from packed rows, end to end. simulations may be NULL, or give each
 * tree a number of its own for this search, from 1 to that of the options. rows_len is
 * count * packed_size.
 *
 * Fails: as outflank_tree_search_begin(), and with outflank_error_index():
 * OUTFLANK_INVALID_POSITION for a row that is damaged or whose game is over,
 * OUTFLANK_INVALID_ARGUMENT for a number out of range.
 */
outflank_status outflank_tree_search_begin_packed(outflank_tree_search *search,
                                                  const uint8_t *rows,
                                                  size_t rows_len,
                                                  const int32_t *simulations,
                                                  size_t count);

/**
 * The roots of the current search, and so the rows of its results.
 */
outflank_status outflank_tree_search_num_roots(const outflank_tree_search *search,
                                               size_t *num_roots);

/**
 * The leaves that wait for the network: at most "leaves_per_tree" for each root, and 0 once the
 * search is done.
 */
outflank_status outflank_tree_search_pending(const outflank_tree_search *search, size_t *pending);

/**
 * The rows of the leaves and of the answer: the pending leaves, and after those any padding that the
 * option "pad" asks for. A row of padding has no legal action, and its answer is not read.
 */
outflank_status outflank_tree_search_num_leaves(const outflank_tree_search *search,
                                                size_t *num_leaves);

/**
 * For each row of the leaves, the index of its tree, or -1 for padding.
 */
outflank_status outflank_tree_search_leaf_trees(const outflank_tree_search *search,
                                                int32_t *buffer,
                                                size_t capacity,
                                                size_t *len);

/**
 * Describes the leaves in _num_leaves rows, in the order of their trees. A leaf ends no game.
 */
outflank_status outflank_tree_search_leaves(outflank_tree_search *search,
                                            const outflank_outputs *outputs);

/**
 * Takes the network's answer, with exactly _num_leaves rows of logits and as many values,
 * and finds the next leaves. layout is an OUTFLANK_LOGITS_ constant, and -INFINITY rules an action
 * out. A value is for the side to act in the leaf, from -1 to 1.
 *
 * Fails: OUTFLANK_OUT_OF_RESOURCES; OUTFLANK_INVALID_ARGUMENT if nothing is pending, or, with the
 * row in outflank_error_index(), for NaN, +INFINITY or a row that rules out every action.
 */
outflank_status outflank_tree_search_submit(outflank_tree_search *search,
                                            int32_t layout,
                                            const float *logits,
                                            size_t logits_len,
                                            const float *values,
                                            size_t values_len);

/**
 * Writes what a search has found.
 *
 * Fails: OUTFLANK_INVALID_ARGUMENT unless a search has been run to its end.
 */
outflank_status outflank_tree_search_results(outflank_tree_search *search,
                                             const outflank_tree_results *results);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* OUTFLANK_H */
