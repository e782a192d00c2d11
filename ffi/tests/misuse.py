"""Writes a C program that misuses every parameter of every function of the header, one at a time.

Usage: misuse.py HEADER OUTPUT. Each function is also called properly, so that a refusal is known to
come from the one bad argument. A parameter that the tables below do not know is an error.
The names in the C expressions are those of misuse.h.
"""

import sys
from pathlib import Path

from header import functions

NULL, ARGUMENT, SHORT = "NULL_POINTER", "INVALID_ARGUMENT", "BUFFER_TOO_SMALL"

# Keys are `parameter`, or `function.parameter` without the function's prefix.
TEXT = {
    "game": '"bayonet"',
    "house_rules": r'"{\"files\": 6}"',
    "position": "POSITION",
    "state_from_json.json": "the.state_json",
    "batch_from_json.json": "the.batch_json",
    "record": "the.state_json",
    "action": "CAPTURE",
    "actions": "CAPTURE",
    "tags": r'"{\"event\": 1}"',
    "title": '"A game"',
    "code": '"no_piece"',
    "details": r'"{\"square\": \"a1\"}"',
    "catalogue_new.json": '"{}"',
    "spec": '"greedy"',
    "options": r'"{\"simulations\": 2}"',
}
GOOD = {
    "other": "the.state",
    "state_wires.state": "the.bayonet",
    "tree_search_begin_states.states": "the.states",
    "tree_search_results.search": "the.finished_search",
    "batch_step.actions": "the.actions",
    "batch_step_async.actions": "the.actions",
    "batch_set_opponent.batch": "the.seated",
    "batch_step_wait.batch": "the.stepping",
    "mask": "the.active",
    "simulations": "the.budgets",
    "row_len": "sizeof the.row",
    "rows_len": "sizeof the.rows",
    "batch_new.num_games": "GAMES",
    "tree_search_new.rules": "the.batch_rules",
    "state_undo.state": "the.bayonet",
    "state_undo_turn.state": "the.bayonet",
    "state_redo.state": "the.undone",
    "state_redo_turn.state": "the.undone",
    "state_apply_turn.turn": "&the.turn",
    "agent_analyse.agent": "the.analyst",
    "num_lines": "GAMES",
    "state_conclude.reason": "OUTFLANK_REASON_TIMEOUT",
    "state_history.state": "the.bayonet",
    "state_history_moves.state": "the.bayonet",
    "state_last_turn.state": "the.bayonet",
    "version": "OUTFLANK_ABI_VERSION",
    "id": "the.capture",
    "from": "FROM",
    "to": "TO",
    "square": "FROM",
    "logits_len": "the.logits_len",
    "max_actions": "3",
    **dict.fromkeys(["num_games", "num_trees", "num_states", "values_len", "capacity"], "GAMES"),
    "count": "GAMES",
    **dict.fromkeys(["depth", "reason", "seed", "temperature", "colour"], "1"),
    **dict.fromkeys(["distinct", "num_turns", "nodes"], "1"),
    **dict.fromkeys(["player", "winner", "format", "index", "layout"], "0"),
}
OPTIONAL = {
    "simulations",
    "options",
    "outputs",
    "limits",
    "seed",
    "active",
    "played",
    "state_undo.id",
    "state_redo.id",
    "state_undo_turn.count",
    "state_redo_turn.count",
}
SQUARES = ["SQUARE(-1, 0)", "SQUARE(13, 0)", "SQUARE(0, 12)", "SQUARE(261, 260)"]
COUNTS = ["0", "GAMES + 1", "SIZE_MAX"]
OUT_OF_RANGE = {
    "version": {"ABI_MISMATCH": ["0", "OUTFLANK_ABI_VERSION + 1"]},
    "id": {"INVALID_ACTION": ["-1", "65536 + the.capture", "INT32_MAX", "INT32_MIN"]},
    "player": {ARGUMENT: ["-1", "2", "256"]},
    "key": {ARGUMENT: ["the.key + 1"]},
    "reason": {ARGUMENT: ["-1", "0", "14", "257"]},
    "state_conclude.reason": {ARGUMENT: ["-1", "0", "OUTFLANK_REASON_CHECKMATE", "14", "267"]},
    "winner": {ARGUMENT: ["OUTFLANK_NONE", "-2", "2", "256"]},
    "format": {ARGUMENT: ["4", "UINT32_MAX"]},
    "layout": {ARGUMENT: ["-1", "2"]},
    "index": {ARGUMENT: ["GAMES", "SIZE_MAX"]},
    "depth": {"LIMIT": ["UINT32_MAX"]},
    "temperature": {ARGUMENT: ["-1.0f", "(float)NAN", "(float)INFINITY"]},
    "capacity": {SHORT: ["0", "GAMES - 1"]},
    "logits_len": {ARGUMENT: ["0", "the.logits_len - 1", "SIZE_MAX"]},
    **{name: {ARGUMENT: COUNTS} for name in ["num_games", "num_states", "values_len", "count"]},
    **{name: {ARGUMENT: COUNTS} for name in ["row_len", "rows_len"]},
    **{
        name: {ARGUMENT: ["0"], "LIMIT": ["SIZE_MAX"]}
        for name in ["batch_new.num_games", "num_trees"]
    },
    **{name: {ARGUMENT: SQUARES} for name in ["from", "to", "square"]},
    **{name: {} for name in ["seed", "max_actions", "colour", "distinct", "nodes"]},
    "num_turns": {ARGUMENT: ["0"], "LIMIT": ["33", "UINT32_MAX"]},
    "num_lines": {ARGUMENT: ["0"], "LIMIT": ["257", "SIZE_MAX"]},
}
GROWING = {"shape", "explanation", "choice", "limits", "options", "outputs", "results", "solution"}
FIRST_SIZES = {
    "shape": "offsetof(outflank_shape, packed_size)",
    "state_explain_outcome.explanation": "offsetof(outflank_outcome_explanation, code)",
    "explanation": "offsetof(outflank_explanation, code)",
    "options": "offsetof(outflank_batch_options, record)",
    "results": "offsetof(outflank_tree_results, legal_q)",
    "choice": "offsetof(outflank_choice, stopped) + sizeof(((outflank_choice *)0)->stopped)",
}
HANDLES = {"rules", "state", "batch", "agent", "stopper", "search", "other", "turns", "thought"}


def slots(function):
    """For each argument, or group of them: its good value and its (bad value, status) pairs."""
    short_name = function.name.removeprefix("outflank_")
    remaining = list(function.parameters)
    while remaining:
        kind, name = remaining.pop(0)
        keys = [f"{short_name}.{name}", name]
        good = look_up(GOOD, keys, f"the.{name}")
        nulls = [("NULL", "OK" if OPTIONAL.intersection(keys) else NULL)]
        bare = kind.removeprefix("const ").rstrip(" *")
        if kind == "const char *":
            remaining.pop(0)
            bad = [("NULL, 3", NULL), ('"x", SIZE_MAX - 1', "LIMIT")]
            bad += [
                (rf'Z("{text}")', "INVALID_UTF8") for text in [r"\xff", r"a\xc3", r"\xed\xa0\x80"]
            ]
            text = look_up(TEXT, keys)
            yield f"unterminated({text}), strlen({text})", bad
        elif name == "buffer":
            del remaining[:2]
            size = "1" if bare == "void" else f"sizeof({bare})"
            # The first case finds the length that the others use. Text needs room for its NUL.
            room = "needed + 1" if bare == "char" else "needed"
            bad = [("NULL, 0, &needed", SHORT), (f"NULL, {room}, NULL", NULL)]
            bad += [(f"output({size} * ({room} - 1)), {room} - 1, NULL", SHORT)]
            yield f"output({size} * ({room})), {room}, NULL", bad
        elif not kind.endswith("*"):
            ranges = look_up(OUT_OF_RANGE, keys).items()
            yield good, [(value, status) for status, values in ranges for value in values]
        elif kind.endswith("**"):
            yield f"&made.{bare.removeprefix('outflank_')}", nulls
        elif name in GROWING:
            first_size = look_up(FIRST_SIZES, keys, f"sizeof({bare})")
            sizes = ["0", f"{first_size} - 1", "UINT32_MAX"]
            bad = [(f"sized(sizeof({bare}), {size})", ARGUMENT) for size in sizes]
            yield f"sized(sizeof({bare}), sizeof({bare}))", nulls + bad
        elif (name in HANDLES and bare.startswith("outflank_")) or kind.startswith("const"):
            yield ("&the.seed" if name == "seed" else good), nulls
        else:
            yield f"output(GAMES * sizeof({bare}))", nulls


def look_up(table, keys, *default):
    found = [table[key] for key in keys if key in table] + list(default)
    if not found:
        sys.exit(f"misuse.py does not know what to pass as {keys[0]}")
    return found[0]


def cases(function):
    if function.name.endswith("_free"):
        yield f"{function.name}(NULL);"
    if function.returns != "outflank_status" or not function.parameters:
        return
    arguments = list(slots(function))
    good = [value for value, _ in arguments]
    for index, (_, bad) in reversed(list(enumerate(arguments))):
        for value, status in bad:
            call = ", ".join([*good[:index], value, *good[index + 1 :]])
            yield f"CASE(OUTFLANK_{status}, {function.name}({call}));"
    yield f"CASE(OUTFLANK_OK, {function.name}({', '.join(good)}));"


def main(header, output):
    lines = [line for function in functions(Path(header).read_text()) for line in cases(function)]
    assert len(lines) > 500
    body = "".join(f"    {line}\n" for line in ["set_up();", *lines, "tear_down();", "return 0;"])
    Path(output).write_text(f'#include "misuse.h"\n\nint main(void) {{\n{body}}}\n')


if __name__ == "__main__":
    main(*sys.argv[1:])
