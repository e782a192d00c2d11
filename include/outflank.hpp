// Outflank for C++17: the rules of the board games Bayonet and Manevar. Header-only, over
// outflank.h. SPDX-License-Identifier: MIT OR Apache-2.0
//
// A call that input can make fail returns a Result, and then has changed nothing. Result::value()
// throws the Error, or under -fno-exceptions prints it and aborts, so test a Result first there.
// The other calls fail only on an object that was moved from, on a Batch between step_async() and
// step_wait(), for a number that was cast to an enum without such a value, for want of memory or by
// a bug in the library, and then act as value() does.
//
// Objects are values: a copy is independent, and threads may share one through const members.
// outflank.h documents each call in full, and handle() gives access to it.

#ifndef OUTFLANK_HPP
#define OUTFLANK_HPP

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "outflank.h"

namespace outflank {

// Errors ------------------------------------------------------------------------------------------

/// Why a call failed.
struct Error : std::exception {
    outflank_status status = OUTFLANK_OK;
    std::string message;
    std::string rule;             ///< The rule that forbids an action, such as "M4"; or empty.
    std::optional<size_t> index;  ///< The game at fault, in a batch or a search.

    const char *what() const noexcept override { return message.c_str(); }
};

namespace detail {

inline Error last_error(outflank_status status) {
    Error error;
    error.status = status;
    error.message = outflank_error_message();
    error.rule = outflank_error_rule();
    if (outflank_error_index() >= 0) error.index = static_cast<size_t>(outflank_error_index());
    return error;
}

inline const Error &no_error() {
    static const Error none{};
    return none;
}

[[noreturn]] inline void raise(const Error &error) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw error;
#else
    std::fprintf(stderr, "outflank: %s\n", error.what());
    std::abort();
#endif
}

}  // namespace detail

/// A value or an Error, after C++23's std::expected. It is true if the call succeeded. What -> gives
/// lives only as long as the Result, so in a range-for over a temporary write .value().member.
template <class T = void>
class [[nodiscard]] Result {
public:
    Result(T value) : content_(std::move(value)) {}
    Result(Error error) : content_(std::move(error)) {}

    bool has_value() const noexcept { return content_.index() == 0; }
    explicit operator bool() const noexcept { return has_value(); }
    /// After a success its status is OUTFLANK_OK, and the rest is empty.
    const Error &error() const { return has_value() ? detail::no_error() : std::get<1>(content_); }

    T &value() & { return require_value(), std::get<0>(content_); }
    const T &value() const & { return require_value(), std::get<0>(content_); }
    T value() && { return std::move(value()); }
    T value_or(T otherwise) const { return has_value() ? value() : std::move(otherwise); }
    T &operator*() & { return value(); }
    const T &operator*() const & { return value(); }
    T operator*() && { return std::move(value()); }
    T *operator->() { return &value(); }
    const T *operator->() const { return &value(); }

private:
    void require_value() const {
        if (!has_value()) detail::raise(error());
    }

    std::variant<T, Error> content_;
};

template <>
class [[nodiscard]] Result<void> {
public:
    /// From the status of the C call that has just returned.
    Result(outflank_status status) {
        if (status != OUTFLANK_OK) error_ = detail::last_error(status);
    }

    bool has_value() const noexcept { return !error_; }
    explicit operator bool() const noexcept { return has_value(); }
    /// After a success its status is OUTFLANK_OK, and the rest is empty.
    const Error &error() const { return error_ ? *error_ : detail::no_error(); }
    void value() const {
        if (error_) detail::raise(*error_);
    }

private:
    std::optional<Error> error_;
};

// Values ------------------------------------------------------------------------------------------

enum class Player : int32_t { white = OUTFLANK_WHITE, black = OUTFLANK_BLACK };

enum class ActionKind : int32_t {
    move = OUTFLANK_ACTION_MOVE,
    capture = OUTFLANK_ACTION_CAPTURE,
    shot = OUTFLANK_ACTION_SHOT,
    sacrifice = OUTFLANK_ACTION_SACRIFICE,
    place = OUTFLANK_ACTION_PLACE,
    step = OUTFLANK_ACTION_STEP,
    free = OUTFLANK_ACTION_FREE,
    end = OUTFLANK_ACTION_END,
};

enum class Reason : int32_t {
    escaped = OUTFLANK_REASON_ESCAPED,
    prisoner_captured = OUTFLANK_REASON_PRISONER_CAPTURED,
    soldiers_captured = OUTFLANK_REASON_SOLDIERS_CAPTURED,
    out_of_time = OUTFLANK_REASON_OUT_OF_TIME,
    no_moves = OUTFLANK_REASON_NO_MOVES,
    turn_limit = OUTFLANK_REASON_TURN_LIMIT,
    leader_captured = OUTFLANK_REASON_LEADER_CAPTURED,
    bare_leaders = OUTFLANK_REASON_BARE_LEADERS,
    checkmate = OUTFLANK_REASON_CHECKMATE,
    forfeit = OUTFLANK_REASON_FORFEIT,
    resignation = OUTFLANK_REASON_RESIGNATION,
    timeout = OUTFLANK_REASON_TIMEOUT,
    agreement = OUTFLANK_REASON_AGREEMENT,
};

/// The order of an observation's axes: (plane, rank, file) or (rank, file, plane).
enum class Layout : uint32_t { channels_first = 0, channels_last = OUTFLANK_FORMAT_CHANNELS_LAST };

using Shape = outflank_shape;

/// A square, counted from 0 at White's left corner a1.
struct Square {
    int32_t file = 0, rank = 0;

    /// From a name such as "f4", in either case. Whether a board has it is not checked.
    static std::optional<Square> parse(std::string_view name) {
        if (name.size() < 2 || name.size() > 3 || name[1] == '0') return std::nullopt;
        Square square{(name[0] | ' ') - 'a', 0};
        for (char digit : name.substr(1)) {
            if (digit < '0' || digit > '9') return std::nullopt;
            square.rank = 10 * square.rank + (digit - '0');
        }
        if (square.file < 0 || square.file >= 26) return std::nullopt;
        return Square{square.file, square.rank - 1};
    }

    /// By rank, then file.
    friend bool operator<(Square a, Square b) {
        return std::pair(a.rank, a.file) < std::pair(b.rank, b.file);
    }
    friend bool operator==(Square a, Square b) { return a.file == b.file && a.rank == b.rank; }
    friend bool operator!=(Square a, Square b) { return !(a == b); }
};

struct Piece {
    Square square;
    Player player;
    char letter;       ///< As in a position: a capital for White.
    std::string name;  ///< As in the rule book.
};

struct Action {
    std::optional<int32_t> id;  ///< If it is legal.
    ActionKind kind;
    std::optional<Square> from, to;
    std::string text;
};

struct Outcome {
    std::optional<Player> winner;
    Reason reason;
    bool truncated;
};

/// One thing that a message names: a number is a count or an id, and a string another message's code.
using Detail = std::variant<Square, Piece, std::vector<Piece>, Player, int32_t, std::string>;

/// What a message names.
struct Details {
    std::map<std::string, Detail> by_name;
    std::string json;
};

struct Explanation {
    std::optional<Action> action;  ///< Nothing for an id that names no squares of the board.
    bool legal;
    std::string rule, message;
    std::vector<Piece> removed;
    bool owes_sacrifice, ends_turn;
    std::optional<Outcome> outcome;
    std::string code = {};  ///< Which message it is, such as "blocked".
    Details details = {};
};

struct OutcomeExplanation {
    Outcome outcome;
    std::string rule, message;
    std::string code = {};
    Details details = {};
};

/// A game that the last step of a batch ended.
struct Ending {
    size_t index;
    Outcome outcome;
    Player viewer;
};

/// A view of the caller's array, from a pointer and a length or from any contiguous container.
template <class T>
struct Span {
    T *data = nullptr;
    size_t size = 0;

    Span() = default;
    Span(T *first, size_t count) : data(first), size(count) {}
    template <class C, class = std::enable_if_t<
                           std::is_convertible_v<decltype(std::data(std::declval<C &>())), T *>>>
    Span(C &&items) : data(std::data(items)), size(std::size(items)) {}
};

/// A view of the caller's array for observations, of uint8_t or float.
struct Observations {
    void *data = nullptr;
    size_t size = 0;
    uint32_t format = OUTFLANK_FORMAT_DEFAULT;

    Observations() = default;
    template <class T>
    Observations(T *first, size_t count, Layout layout = Layout::channels_first)
        : data(first), size(count), format(static_cast<uint32_t>(layout)) {
        static_assert(std::is_same_v<T, uint8_t> || std::is_same_v<T, float>);
        if constexpr (std::is_same_v<T, float>) format |= OUTFLANK_FORMAT_FLOAT;
    }
    template <class C, class = decltype(std::data(std::declval<C &>()))>
    Observations(C &items, Layout layout = Layout::channels_first)
        : Observations(std::data(items), std::size(items), layout) {}
};

// From C to C++ -----------------------------------------------------------------------------------

namespace detail {

inline void must(outflank_status status) { Result<>(status).value(); }

/// A zeroed C struct that carries its size.
template <class T>
T sized() {
    T value{};
    value.size = sizeof value;
    return value;
}

/// The answer of a C function whose last parameter is its one output.
template <class T, class Function, class... Args>
Result<T> attempt(Function function, Args... args) {
    T value{};
    if (outflank_status status = function(args..., &value)) return last_error(status);
    return value;
}

/// attempt(), for a call that no input can make fail.
template <class T, class Function, class... Args>
T get(Function function, Args... args) {
    return attempt<T>(function, args...).value();
}

/// The answer of a C function that ends in (buffer, capacity, len), in a string or a vector.
template <class Container, class Function, class... Args>
Result<Container> fill(Function function, Args... args) {
    Container items(256, typename Container::value_type{});
    size_t len = 0;
    outflank_status status = function(args..., items.data(), items.size(), &len);
    if (status == OUTFLANK_BUFFER_TOO_SMALL) {
        items.resize(len + 1);
        status = function(args..., items.data(), items.size(), &len);
    }
    if (status != OUTFLANK_OK) return last_error(status);
    items.resize(len);
    return Result<Container>(std::move(items));
}

template <class Function, class... Args>
std::string text(Function function, Args... args) {
    return fill<std::string>(function, args...).value();
}

template <class T, class Function, class... Args>
std::vector<T> numbers(Function function, Args... args) {
    return fill<std::vector<T>>(function, args...).value();
}

inline outflank_square raw(Square square) { return {square.file, square.rank}; }
inline int32_t raw(Player player) { return static_cast<int32_t>(player); }

inline Square convert(outflank_square square) { return {square.file, square.rank}; }

inline Piece convert(const outflank_piece &piece) {
    return {convert(piece.square), static_cast<Player>(piece.player),
            static_cast<char>(piece.letter), piece.name};
}

inline Action convert(const outflank_action &given) {
    Action action{{}, static_cast<ActionKind>(given.kind), {}, {}, given.text};
    if (given.id != OUTFLANK_NONE) action.id = given.id;
    if (given.from.file != OUTFLANK_NONE) action.from = convert(given.from);
    if (given.to.file != OUTFLANK_NONE) action.to = convert(given.to);
    return action;
}

inline std::optional<Outcome> convert(const outflank_outcome &given) {
    if (given.reason == OUTFLANK_REASON_NONE) return std::nullopt;
    Outcome outcome{{}, static_cast<Reason>(given.reason), given.truncated != 0};
    if (given.winner != OUTFLANK_NONE) outcome.winner = static_cast<Player>(given.winner);
    return outcome;
}

inline Ending convert(const outflank_ending &ending) {
    return {ending.index, *convert(ending.outcome), static_cast<Player>(ending.viewer)};
}

inline Details details(const char *code, const char *json) {
    Details found{{}, json};
    for (const outflank_detail &row :
         numbers<outflank_detail>(outflank_details, code, OUTFLANK_STRLEN, json, OUTFLANK_STRLEN)) {
        Detail &value = found.by_name.try_emplace(row.name, std::vector<Piece>{}).first->second;
        switch (row.kind) {
            case OUTFLANK_DETAIL_SQUARE: value = convert(row.piece.square); break;
            case OUTFLANK_DETAIL_PIECE: value = convert(row.piece); break;
            case OUTFLANK_DETAIL_PIECES: std::get<std::vector<Piece>>(value).push_back(convert(row.piece)); break;
            case OUTFLANK_DETAIL_PLAYER: value = static_cast<Player>(row.number); break;
            case OUTFLANK_DETAIL_NUMBER: value = row.number; break;
            default: value = std::string(row.code);
        }
    }
    return found;
}

/// fill(), with each C struct converted.
template <class Raw, class Function, class... Args>
Result<std::vector<decltype(convert(Raw{}))>> list(Function function, Args... args) {
    auto given = fill<std::vector<Raw>>(function, args...);
    if (!given) return given.error();
    std::vector<decltype(convert(Raw{}))> items;
    items.reserve(given->size());
    for (const Raw &item : *given) items.push_back(convert(item));
    return items;
}

/// The owner of a C handle.
template <class Handle, void (*Free)(Handle *)>
class Owner {
public:
    using Raw = Handle;

    /// Takes over a handle that was made in C.
    explicit Owner(Handle *adopted) noexcept : handle_(adopted) {}

    const Handle *handle() const noexcept { return handle_.get(); }
    Handle *handle() noexcept { return handle_.get(); }

private:
    struct Deleter {
        void operator()(Handle *owned) const noexcept { Free(owned); }
    };

    std::unique_ptr<Handle, Deleter> handle_;
};

/// An Owner whose copies are made by a C function.
template <class Handle, void (*Free)(Handle *), outflank_status (*Copy)(const Handle *, Handle **)>
class Value : public Owner<Handle, Free> {
public:
    using Owner<Handle, Free>::Owner;

    Value(const Value &other)
        : Owner<Handle, Free>(other.handle() ? get<Handle *>(Copy, other.handle()) : nullptr) {}
    Value(Value &&) noexcept = default;
    Value &operator=(const Value &other) { return *this = Value(other); }
    Value &operator=(Value &&) noexcept = default;
};

/// An object from a C function whose last parameter is the new handle.
template <class Object, class Function, class... Args>
Result<Object> make(Function function, Args... args) {
    typename Object::Raw *handle = nullptr;
    outflank_status status = outflank_check_abi(OUTFLANK_ABI_VERSION);
    if (status == OUTFLANK_OK) status = function(args..., &handle);
    if (status != OUTFLANK_OK) return last_error(status);
    return Object(handle);
}

}  // namespace detail

/// The release of the loaded library.
inline std::string_view version() { return outflank_version(); }
/// Every game with its house rules, planes and pieces, as JSON.
inline std::string games_json() { return detail::text(outflank_games_json); }
/// The rule book's name, such as "leader_captured".
inline std::string name(Reason reason) {
    return detail::text(outflank_reason_name, static_cast<int32_t>(reason));
}
/// Such as "f4".
inline std::string name(Square square) {
    char file = square.file >= 0 && square.file < 26 ? static_cast<char>('a' + square.file) : '?';
    return file + std::to_string(int64_t{square.rank} + 1);
}
/// The tags of a record, as a JSON object.
inline Result<std::string> record_tags(std::string_view record) {
    return detail::fill<std::string>(outflank_record_tags, record.data(), record.size());
}

// Rules and states --------------------------------------------------------------------------------

/// A game and its house rules.
class Rules : public detail::Value<outflank_rules, outflank_rules_free, outflank_rules_copy> {
public:
    using Value::Value;

    /// From "bayonet" or "manevar", and a JSON object such as {"mate": "off"}.
    static Result<Rules> create(std::string_view game, std::string_view house_rules = {}) {
        return detail::make<Rules>(outflank_rules_new, game.data(), game.size(), house_rules.data(),
                                   house_rules.size());
    }

    Shape shape() const {
        auto shape = detail::sized<Shape>();
        detail::must(outflank_rules_shape(handle(), &shape));
        return shape;
    }
    std::string game() const { return shape().game; }
    /// The value of every house rule, as a JSON object.
    std::string house_rules() const { return detail::text(outflank_rules_house_rules, handle()); }
    std::vector<uint16_t> mirrored_actions() const {
        return detail::numbers<uint16_t>(outflank_rules_mirrored_actions, handle());
    }

    friend bool operator==(const Rules &a, const Rules &b) {
        return a.game() == b.game() && a.house_rules() == b.house_rules();
    }
    friend bool operator!=(const Rules &a, const Rules &b) { return !(a == b); }
};

/// The ids of a turn's actions. A side's whole set-up counts as one turn here.
using Turn = std::vector<uint16_t>;

/// The turns of a position, made as they are asked for. It can be moved, but not copied.
class Turns : public detail::Owner<outflank_turns, outflank_turns_free> {
public:
    using Owner::Owner;

    /// Nothing after the last.
    std::optional<Turn> next() {
        auto turn = detail::get<outflank_turn>(outflank_turns_next, handle());
        if (turn.len == 0) return std::nullopt;
        return Turn(turn.ids, turn.ids + turn.len);
    }
};

enum class Solved : int32_t {
    unknown = OUTFLANK_SOLVED_UNKNOWN,
    win = OUTFLANK_SOLVED_WIN,
    no_win = OUTFLANK_SOLVED_NO_WIN
};

/// See outflank_solution.
struct Solution {
    Solved result;
    std::vector<Turn> line;
    std::optional<bool> unique;
    uint64_t nodes;
};

/// One game with its history. States are equal if their rules, positions and outcomes are.
class State : public detail::Value<outflank_state, outflank_state_free, outflank_state_copy> {
public:
    using Value::Value;

    /// A game at its start.
    explicit State(const Rules &rules)
        : Value(detail::get<Raw *>(outflank_state_new, rules.handle())) {}
    static Result<State> from_position(const Rules &rules, std::string_view position) {
        return detail::make<State>(outflank_state_from_position, rules.handle(), position.data(),
                                   position.size());
    }
    static Result<State> from_packed(const Rules &rules, Span<const uint8_t> row) {
        return detail::make<State>(outflank_state_from_packed, rules.handle(), row.data, row.size);
    }
    static Result<State> from_json(std::string_view json) {
        return detail::make<State>(outflank_state_from_json, json.data(), json.size());
    }
    static Result<State> from_record(std::string_view record) {
        return detail::make<State>(outflank_state_from_record, record.data(), record.size());
    }

    Rules rules() const { return detail::make<Rules>(outflank_state_rules, handle()).value(); }
    State mirrored() const {
        return detail::make<State>(outflank_state_mirrored, handle()).value();
    }
    std::string position() const { return detail::text(outflank_state_position, handle()); }
    /// The position as shape().packed_size bytes, which later versions read on any platform.
    std::vector<uint8_t> to_packed() const {
        return detail::numbers<uint8_t>(outflank_state_to_packed, handle());
    }
    std::string start_position() const {
        return detail::text(outflank_state_start_position, handle());
    }
    Player player() const {
        return static_cast<Player>(detail::get<int32_t>(outflank_state_player, handle()));
    }
    uint32_t turns() const { return detail::get<uint32_t>(outflank_state_turns, handle()); }
    uint64_t key() const { return detail::get<uint64_t>(outflank_state_key, handle()); }
    /// The key that the position would have with no turns played.
    uint64_t repetition_key() const {
        return detail::get<uint64_t>(outflank_state_repetition_key, handle());
    }
    std::optional<Outcome> outcome() const {
        return detail::convert(detail::get<outflank_outcome>(outflank_state_outcome, handle()));
    }

    std::vector<uint16_t> legal_actions() const {
        return detail::numbers<uint16_t>(outflank_state_legal_actions, handle());
    }
    /// Writes the ids without allocating, and returns how many there are.
    Result<size_t> legal_actions(Span<uint16_t> ids) const {
        return detail::attempt<size_t>(outflank_state_legal_actions, handle(), ids.data, ids.size);
    }
    std::vector<Action> legal_moves() const { return actions(outflank_state_legal_moves); }
    std::vector<uint16_t> history() const {
        return detail::numbers<uint16_t>(outflank_state_history, handle());
    }
    std::vector<Action> history_moves() const { return actions(outflank_state_history_moves); }
    std::vector<Action> last_turn() const { return actions(outflank_state_last_turn); }
    /// The fields of an id, whether or not it is legal.
    Result<Action> action(int32_t id) const {
        auto fields = detail::attempt<outflank_action>(outflank_state_action, handle(), id);
        if (!fields) return fields.error();
        return detail::convert(*fields);
    }
    /// The id of a legal action.
    Result<int32_t> action_id(std::string_view text) const {
        return detail::attempt<int32_t>(outflank_state_action_id, handle(), text.data(),
                                        text.size());
    }
    /// The pieces that a legal action takes off the board.
    Result<std::vector<Piece>> removed(int32_t id) const {
        return detail::list<outflank_piece>(outflank_state_removed, handle(), id);
    }
    /// The squares that a legal action passes between its two.
    Result<std::vector<Square>> path(int32_t id) const {
        return detail::list<outflank_square>(outflank_state_path, handle(), id);
    }

    Result<> apply(int32_t id) { return outflank_state_apply(handle(), id); }
    Result<> apply(std::string_view text) {
        return outflank_state_apply_text(handle(), text.data(), text.size());
    }
    Result<> apply(Square from, Square to) {
        return outflank_state_apply_squares(handle(), detail::raw(from), detail::raw(to));
    }
    /// Plays an id that was chosen in the position with this key; any other refuses it.
    Result<> apply_at(uint64_t key, int32_t id) { return outflank_state_apply_at(handle(), key, id); }
    /// Every way to finish the turn; if distinct, only the first that reaches each position.
    Turns legal_turns(bool distinct = false) const {
        return detail::make<Turns>(outflank_state_legal_turns, handle(), distinct).value();
    }
    /// Plays the rest of a turn, or nothing. A last `end` may be left out, or be given needlessly.
    Result<> apply_turn(const Turn &ids) {
        outflank_turn turn{static_cast<uint32_t>(ids.size()), {}};
        for (size_t i = 0; i < ids.size() && i < std::size(turn.ids); i++) turn.ids[i] = ids[i];
        return outflank_state_apply_turn(handle(), &turn);
    }
    Result<> apply_turn(std::string_view text) {
        return outflank_state_apply_turn_text(handle(), text.data(), text.size());
    }
    /// Whether the side to act wins by force within so many turns. See outflank_state_solve().
    Result<Solution> solve(uint32_t turns, uint64_t nodes = 0) const {
        auto raw = detail::sized<outflank_solution>();
        if (outflank_status status = outflank_state_solve(handle(), turns, nodes, &raw))
            return detail::last_error(status);
        Solution solution{static_cast<Solved>(raw.result), {}, {}, raw.nodes};
        if (raw.unique != OUTFLANK_NONE) solution.unique = raw.unique != 0;
        const uint16_t *ids = raw.line;
        for (uint32_t turn = 0; turn < raw.num_turns; ids += raw.turn_lens[turn++])
            solution.line.emplace_back(ids, ids + raw.turn_lens[turn]);
        return solution;
    }
    /// Ends the game where it stands: by resignation, timeout, agreement or forfeit. By agreement
    /// there may be no winner.
    Result<> conclude(std::optional<Player> winner, Reason reason) {
        return outflank_state_conclude(handle(),
                                       winner ? static_cast<int32_t>(*winner) : OUTFLANK_NONE,
                                       static_cast<int32_t>(reason));
    }
    /// Takes back the last action, and returns its id; or a conclusion, and returns OUTFLANK_NONE.
    Result<int32_t> undo() { return detail::attempt<int32_t>(outflank_state_undo, handle()); }
    /// Takes back all of last_turn(), or else a conclusion. Returns how many times that took undo().
    Result<size_t> undo_turn() { return detail::attempt<size_t>(outflank_state_undo_turn, handle()); }
    /// Whether something has been taken back, and nothing played since.
    bool can_redo() const { return detail::get<int32_t>(outflank_state_can_redo, handle()) != 0; }
    /// Reverses the last undo(), and returns what that returned.
    Result<int32_t> redo() { return detail::attempt<int32_t>(outflank_state_redo, handle()); }
    /// Plays actions again until the other side is next. Returns how many times that took redo().
    Result<size_t> redo_turn() { return detail::attempt<size_t>(outflank_state_redo_turn, handle()); }
    /// Plays random actions, to the end or for max_actions, and returns how many.
    uint64_t play_randomly(uint64_t seed, uint64_t max_actions = UINT64_MAX) {
        return detail::get<uint64_t>(outflank_state_play_randomly, handle(), seed, max_actions);
    }

    /// An illegal action is no failure here: the Result is true, and its `legal` is false.
    Result<Explanation> explain(int32_t id) const { return explained(outflank_state_explain, id); }
    Result<Explanation> explain(std::string_view text) const {
        return explained(outflank_state_explain_text, text.data(), text.size());
    }
    Result<Explanation> explain(Square from, Square to) const {
        return explained(outflank_state_explain_squares, detail::raw(from), detail::raw(to));
    }
    std::optional<OutcomeExplanation> explain_outcome() const {
        auto why = detail::sized<outflank_outcome_explanation>();
        detail::must(outflank_state_explain_outcome(handle(), &why));
        if (auto end = detail::convert(why.outcome))
            return OutcomeExplanation{*end, why.rule, why.message, why.code,
                                      detail::details(why.code, why.details)};
        return std::nullopt;
    }

    /// Nothing if the square is empty or off the board.
    std::optional<Piece> piece_at(Square square) const {
        outflank_piece piece;
        outflank_status status = outflank_state_piece_at(handle(), detail::raw(square), &piece);
        if (status == OUTFLANK_INVALID_ARGUMENT) return std::nullopt;
        detail::must(status);
        if (piece.player == OUTFLANK_NONE) return std::nullopt;
        return detail::convert(piece);
    }
    std::vector<Piece> pieces() const {
        return detail::list<outflank_piece>(outflank_state_pieces, handle()).value();
    }
    /// Where the piece on a square can legally act now; nowhere from an empty square or off the
    /// board.
    std::vector<Square> targets(Square from) const {
        return piece_at(from) ? squares(outflank_state_targets, detail::raw(from))
                              : std::vector<Square>{};
    }
    std::vector<Square> engaged() const { return squares(outflank_state_engaged); }
    std::vector<Square> covered(Player by) const {
        return squares(outflank_state_covered, detail::raw(by));
    }
    std::vector<Square> threats(Player to) const {
        return squares(outflank_state_threats, detail::raw(to));
    }
    std::optional<int32_t> clock(Player of) const {
        auto left = detail::get<int32_t>(outflank_state_clock, handle(), detail::raw(of));
        return left == OUTFLANK_NONE ? std::nullopt : std::optional(left);
    }
    std::vector<int32_t> wires() const {
        return detail::numbers<int32_t>(outflank_state_wires, handle());
    }

    /// The observation of the side to act: bytes, channels first.
    std::vector<uint8_t> observation() const {
        return detail::numbers<uint8_t>(outflank_state_observation, handle(), detail::raw(player()),
                                        0u);
    }
    Result<> observation(Player viewer, Observations out) const {
        return outflank_state_observation(handle(), detail::raw(viewer), out.format, out.data,
                                          out.size, nullptr);
    }
    std::vector<int8_t> action_mask() const {
        return detail::numbers<int8_t>(outflank_state_action_mask, handle());
    }
    Result<> action_mask(Span<int8_t> out) const {
        return outflank_state_action_mask(handle(), out.data, out.size, nullptr);
    }
    Result<uint64_t> perft(uint32_t depth) const {
        return detail::attempt<uint64_t>(outflank_state_perft, handle(), depth);
    }

    std::string to_json() const { return detail::text(outflank_state_to_json, handle()); }
    /// One line of JSON. tags is a JSON object.
    Result<std::string> to_record(std::string_view tags = {}) const {
        return detail::fill<std::string>(outflank_state_to_record, handle(), tags.data(),
                                         tags.size());
    }
    std::string to_text(bool colour = false) const {
        return detail::text(outflank_state_to_text, handle(), colour);
    }
    std::string to_svg() const { return detail::text(outflank_state_to_svg, handle()); }
    Result<std::string> to_html(std::string_view title = {}) const {
        return detail::fill<std::string>(outflank_state_to_html, handle(), title.data(),
                                         title.size());
    }

    friend bool operator==(const State &a, const State &b) {
        return detail::get<int32_t>(outflank_state_equals, a.handle(), b.handle()) != 0;
    }
    friend bool operator!=(const State &a, const State &b) { return !(a == b); }

private:
    template <class Function>
    std::vector<Action> actions(Function function) const {
        return detail::list<outflank_action>(function, handle()).value();
    }

    template <class Function, class... Args>
    std::vector<Square> squares(Function function, Args... args) const {
        return detail::list<outflank_square>(function, handle(), args...).value();
    }

    template <class Function, class... Args>
    Result<Explanation> explained(Function function, Args... args) const {
        auto why = detail::sized<outflank_explanation>();
        if (outflank_status status = function(handle(), args..., &why))
            return detail::last_error(status);
        Explanation answer{
            {}, why.legal != 0,          why.rule,           why.message,
            {}, why.owes_sacrifice != 0, why.ends_turn != 0, detail::convert(why.outcome)};
        answer.code = why.code;
        answer.details = detail::details(why.code, why.details);
        if (why.action.kind != OUTFLANK_NONE) answer.action = detail::convert(why.action);
        if (answer.legal) answer.removed = removed(why.action.id).value();
        return answer;
    }
};

/// The templates that put explanations into words. It can be moved, but not copied.
class Catalogue : public detail::Owner<outflank_catalogue, outflank_catalogue_free> {
public:
    using Owner::Owner;

    /// From a JSON object of templates. English stands in for each that it lacks.
    static Result<Catalogue> create(std::string_view json = {}) {
        return detail::make<Catalogue>(outflank_catalogue_new, json.data(), json.size());
    }

    /// Every template by its key: the file to translate.
    std::string to_json() const { return detail::text(outflank_catalogue_to_json, handle()); }
    /// The sentence for an Explanation or an OutcomeExplanation.
    template <class Why>
    Result<std::string> message(const Why &why) const {
        return detail::fill<std::string>(outflank_catalogue_message, handle(), why.code.data(), why.code.size(), why.details.json.data(), why.details.json.size());
    }
};

// Batches -----------------------------------------------------------------------------------------

enum class Start : int32_t {
    usual = OUTFLANK_START_USUAL,
    random_placement = OUTFLANK_START_RANDOM_PLACEMENT
};

enum class OnIllegal : int32_t {
    raise = OUTFLANK_ON_ILLEGAL_RAISE,
    forfeit = OUTFLANK_ON_ILLEGAL_FORFEIT
};

enum class Seat : int32_t {
    both = OUTFLANK_SEAT_BOTH,
    white = OUTFLANK_SEAT_WHITE,
    black = OUTFLANK_SEAT_BLACK,
    random = OUTFLANK_SEAT_RANDOM,
};

/// See outflank_batch_options.
struct BatchOptions {
    uint64_t seed = 0;
    uint32_t threads = 0;
    Start start = Start::usual;
    std::vector<std::string> positions;
    OnIllegal on_illegal = OnIllegal::raise;
    Seat seat = Seat::both;
    std::string opponent;
    bool record = false;
    bool borrow = false;
};

/// See outflank_outputs. What is left unset is not computed.
struct Outputs {
    Observations observation;
    Span<int8_t> action_mask;
    Span<int16_t> legal_actions;
    Span<int32_t> legal_counts;
    Span<int8_t> player;
    Span<float> rewards;
    Span<uint8_t> terminated, truncated, reason;
};

namespace detail {

inline outflank_outputs raw(const Outputs &out) {
    return {sizeof(outflank_outputs), out.observation.format, out.observation.data,
            out.observation.size,     out.action_mask.data,   out.action_mask.size,
            out.legal_actions.data,   out.legal_actions.size, out.legal_counts.data,
            out.legal_counts.size,    out.player.data,        out.player.size,
            out.rewards.data,         out.rewards.size,       out.terminated.data,
            out.terminated.size,      out.truncated.data,     out.truncated.size,
            out.reason.data,          out.reason.size};
}

}  // namespace detail

/// Stops an Agent, or hurries a Batch, from any thread. Copies stop the same one.
class Stopper {
public:
    using Raw = outflank_stopper;

    explicit Stopper(Raw *adopted) : handle_(adopted, outflank_stopper_free) {}

    /// Makes the choice under way end at once, or else the next one.
    void stop() const { detail::must(outflank_stopper_stop(handle())); }
    /// Withdraws a request that no choice has taken up.
    void clear() const { detail::must(outflank_stopper_clear(handle())); }
    const Raw *handle() const noexcept { return handle_.get(); }

private:
    std::shared_ptr<Raw> handle_;
};

/// Many games stepped at once, on threads that the batch owns. A game that ends restarts at once.
class Batch : public detail::Value<outflank_batch, outflank_batch_free, outflank_batch_copy> {
public:
    using Value::Value;

    /// A copy that memory may be unable to hold. The copy constructor then acts as value() does.
    Result<Batch> copy() const { return detail::make<Batch>(outflank_batch_copy, handle()); }

    static Result<Batch> create(const Rules &rules, size_t num_games,
                                const BatchOptions &options = {}) {
        std::string lines;
        for (const std::string &position : options.positions) lines += position + '\n';
        auto raw = detail::sized<outflank_batch_options>();
        raw.seed = options.seed;
        raw.threads = options.threads;
        raw.start = static_cast<int32_t>(options.start);
        raw.on_illegal = static_cast<int32_t>(options.on_illegal);
        raw.seat = static_cast<int32_t>(options.seat);
        raw.positions = lines.data();
        raw.positions_len = lines.size();
        raw.opponent = options.opponent.data();
        raw.opponent_len = options.opponent.size();
        raw.record = options.record;
        raw.borrow = options.borrow;
        return detail::make<Batch>(outflank_batch_new, rules.handle(), num_games, &raw);
    }
    static Result<Batch> from_json(std::string_view json) {
        return detail::make<Batch>(outflank_batch_from_json, json.data(), json.size());
    }

    Rules rules() const { return detail::make<Rules>(outflank_batch_rules, handle()).value(); }
    size_t num_games() const { return detail::get<size_t>(outflank_batch_num_games, handle()); }
    uint32_t threads() const { return detail::get<uint32_t>(outflank_batch_threads, handle()); }
    Result<std::string> to_json() const {
        return detail::fill<std::string>(outflank_batch_to_json, handle());
    }
    /// From its stop() until its clear(), the opponent plays at random instead of searching.
    Stopper stopper() const {
        return detail::make<Stopper>(outflank_batch_stopper, handle()).value();
    }
    Result<> set_opponent(std::string_view spec) {
        return outflank_batch_set_opponent(handle(), spec.data(), spec.size());
    }

    Result<> reset(std::optional<uint64_t> seed = {}, const Outputs &outputs = {}) {
        auto raw = detail::raw(outputs);
        return outflank_batch_reset(handle(), seed ? &*seed : nullptr, &raw);
    }
    /// Restarts the games whose entry of mask is not 0.
    Result<> reset_masked(Span<const uint8_t> mask, const Outputs &outputs = {}) {
        auto raw = detail::raw(outputs);
        return outflank_batch_reset_masked(handle(), mask.data, mask.size, &raw);
    }
    /// Every game's position, as rows of State::to_packed().
    std::vector<uint8_t> positions() const {
        return detail::numbers<uint8_t>(outflank_batch_positions, handle());
    }
    /// Puts game indices[k] at the position of the k-th row.
    Result<> set_positions(Span<const size_t> indices, Span<const uint8_t> rows,
                           const Outputs &outputs = {}) {
        auto raw = detail::raw(outputs);
        return outflank_batch_set_positions(handle(), indices.data, indices.size, rows.data,
                                            rows.size, &raw);
    }
    /// A game whose entry of active is 0 stays as it is. If active is left out, all games play.
    Result<> step(Span<const int32_t> actions, const Outputs &outputs = {},
                  Span<const uint8_t> active = {}) {
        auto raw = detail::raw(outputs);
        return outflank_batch_step(handle(), actions.data, active.data, length(actions, active), &raw);
    }
    /// Starts step() on another thread. It writes to the outputs' arrays until step_wait() or the
    /// destructor returns, so declare those before the batch. Until then, do not copy the batch or ask
    /// for its positions() or endings().
    Result<> step_async(Span<const int32_t> actions, const Outputs &outputs = {},
                        Span<const uint8_t> active = {}) {
        auto raw = detail::raw(outputs);
        size_t len = length(actions, active);
        return outflank_batch_step_async(handle(), actions.data, active.data, len, &raw);
    }
    Result<> step_wait() { return outflank_batch_step_wait(handle()); }
    Result<> observe(const Outputs &outputs) {
        auto raw = detail::raw(outputs);
        return outflank_batch_observe(handle(), &raw);
    }
    Result<> sample_actions(Span<int32_t> actions) {
        return outflank_batch_sample_actions(handle(), actions.data, actions.size);
    }
    Result<> sample_logits(Span<const float> logits, float temperature, Span<int32_t> actions,
                           Span<float> log_probs) {
        size_t capacity = actions.size < log_probs.size ? actions.size : log_probs.size;
        return outflank_batch_sample_logits(handle(), logits.data, logits.size, temperature,
                                            actions.data, log_probs.data, capacity);
    }

    Result<std::vector<uint16_t>> legal_actions(size_t index) const {
        return detail::fill<std::vector<uint16_t>>(outflank_batch_legal_actions, handle(), index);
    }
    Result<State> state(size_t index) const {
        return detail::make<State>(outflank_batch_state, handle(), index);
    }
    std::vector<Ending> endings() const {
        return detail::list<outflank_ending>(outflank_batch_endings, handle()).value();
    }
    Result<State> final_state(size_t index) const {
        return detail::make<State>(outflank_batch_final_state, handle(), index);
    }
    Result<> final_observations(Observations out) const {
        return outflank_batch_final_observations(handle(), out.format, out.data, out.size, nullptr);
    }

private:
    /// C takes one length for both, so pass on whichever is wrong.
    size_t length(Span<const int32_t> actions, Span<const uint8_t> active) const {
        return active.data && actions.size == num_games() ? active.size : actions.size;
    }
};

// Agents and search -------------------------------------------------------------------------------

/// See outflank_limits. 0 sets no bound.
struct Limits {
    uint64_t nodes = 0;
    uint32_t depth = 0;
    std::chrono::milliseconds time{0};
};

/// See outflank_choice.
struct Choice {
    int32_t action;
    float value;
    uint64_t nodes;
    uint32_t depth;
    bool stopped;
};

/// See outflank_line.
struct Line {
    Turn actions;
    std::vector<uint16_t> continuation;
    float value;
    std::optional<int32_t> wins_in;
};

namespace detail {

inline outflank_limits raw(const Limits &limits) {
    auto bounds = sized<outflank_limits>();
    bounds.nodes = limits.nodes;
    bounds.depth = limits.depth;
    // Time that has already run out is the least there is, not the most.
    bounds.millis = limits.time.count() < 0 ? 1 : static_cast<uint64_t>(limits.time.count());
    return bounds;
}

inline Choice convert(const outflank_choice &choice) {
    return {choice.action, choice.value, choice.nodes, choice.depth, choice.stopped != 0};
}

}  // namespace detail

/// A choice in the making, for a frame loop without threads. It can be moved, but not copied.
class Thought : public detail::Owner<outflank_thought, outflank_thought_free> {
public:
    using Owner::Owner;

    /// Looks at so many more positions, and tells whether the choice is made.
    bool think(uint64_t nodes) {
        return detail::get<int32_t>(outflank_thought_think, handle(), nodes) != 0;
    }
    /// The best action so far. There is one from the start.
    Choice best() const {
        auto choice = detail::sized<outflank_choice>();
        detail::must(outflank_thought_best(handle(), &choice));
        return detail::convert(choice);
    }
};

/// A computer player of any game. It thinks on the caller's thread.
class Agent : public detail::Value<outflank_agent, outflank_agent_free, outflank_agent_copy> {
public:
    using Value::Value;

    /// From a spec such as "greedy", "mcts:simulations=200" or "alphabeta:level=3".
    /// Without a seed it takes a fresh one.
    static Result<Agent> create(std::string_view spec, uint64_t seed = std::random_device{}()) {
        return detail::make<Agent>(outflank_agent_new, spec.data(), spec.size(), seed);
    }

    std::string spec() const { return detail::text(outflank_agent_spec, handle()); }
    /// Take it before choose() starts.
    Stopper stopper() const {
        return detail::make<Stopper>(outflank_agent_stopper, handle()).value();
    }
    /// Fails if the game is over.
    Result<Choice> choose(const State &state, const Limits &limits = {}) {
        auto raw = detail::raw(limits);
        auto choice = detail::sized<outflank_choice>();
        if (outflank_status status =
                outflank_agent_choose(handle(), state.handle(), &raw, &choice)) {
            return detail::last_error(status);
        }
        return detail::convert(choice);
    }
    /// Chooses in each game of a batch, on the batch's threads. See outflank_agent_choose_batch().
    Result<> choose_batch(Batch &batch, Span<int32_t> actions, Span<float> values,
                          const Limits &limits = {}) {
        auto raw = detail::raw(limits);
        size_t capacity = actions.size < values.size ? actions.size : values.size;
        return outflank_agent_choose_batch(handle(), batch.handle(), &raw, actions.data,
                                           values.data, capacity);
    }
    /// Begins choose(), to be carried on in slices. However it is sliced, the choice is the same.
    Result<Thought> begin(const State &state, const Limits &limits = {}) {
        auto raw = detail::raw(limits);
        return detail::make<Thought>(outflank_agent_begin, handle(), state.handle(), &raw);
    }
    /// The best turns, best first. See outflank_agent_analyse().
    Result<std::vector<Line>> analyse(const State &state, size_t lines = 1,
                                      const Limits &limits = {}) const {
        constexpr size_t max_lines = 256;
        auto raw = detail::raw(limits);
        std::vector<outflank_line> found(lines < max_lines ? lines : max_lines);
        if (outflank_status status = outflank_agent_analyse(handle(), state.handle(), &raw,
                                                            found.data(), lines, &lines)) {
            return detail::last_error(status);
        }
        found.resize(lines);
        std::vector<Line> best;
        for (const outflank_line &line : found) {
            best.push_back({{line.actions.ids, line.actions.ids + line.actions.len},
                            {line.continuation, line.continuation + line.continuation_len},
                            line.value,
                            line.wins_in ? std::optional(line.wins_in) : std::nullopt});
        }
        return best;
    }
};

/// The rows of a network's logits: num_actions by id, or max_legal_actions in the leaf's order.
enum class Logits : int32_t { dense = OUTFLANK_LOGITS_DENSE, legal = OUTFLANK_LOGITS_LEGAL };

/// See outflank_tree_results. What is left unset is not written.
struct TreeResults {
    Span<int32_t> actions;
    Span<float> values, policy;
    Span<int16_t> legal_actions;
    Span<float> legal_policy;
    Span<int32_t> legal_visits;
    Span<float> legal_q = {};
};

/// Search trees that share the caller's network: begin(), then leaves() and submit() while any leaf
/// is pending(), then results(). It can be moved, but not copied.
class TreeSearch : public detail::Owner<outflank_tree_search, outflank_tree_search_free> {
public:
    using Owner::Owner;

    /// options is a JSON object such as {"algorithm": "puct", "simulations": 200}.
    static Result<TreeSearch> create(const Rules &rules, size_t num_trees,
                                     std::string_view options = {}) {
        return detail::make<TreeSearch>(outflank_tree_search_new, rules.handle(), num_trees,
                                        options.data(), options.size());
    }

    std::string options() const { return detail::text(outflank_tree_search_options, handle()); }
    uint64_t memory_bound() const {
        return detail::get<uint64_t>(outflank_tree_search_memory_bound, handle());
    }
    size_t num_roots() const {
        return detail::get<size_t>(outflank_tree_search_num_roots, handle());
    }
    size_t pending() const { return detail::get<size_t>(outflank_tree_search_pending, handle()); }
    /// pending(), and any padding.
    size_t num_leaves() const {
        return detail::get<size_t>(outflank_tree_search_num_leaves, handle());
    }
    /// For each row of the leaves, the index of its tree, or -1 for padding.
    std::vector<int32_t> leaf_trees() const {
        return detail::numbers<int32_t>(outflank_tree_search_leaf_trees, handle());
    }

    void reset(std::optional<uint64_t> seed = {}) {
        detail::must(outflank_tree_search_reset(handle(), seed ? &*seed : nullptr));
    }
    Result<> begin(const Batch &batch) {
        return outflank_tree_search_begin(handle(), batch.handle());
    }
    Result<> begin(const State &state) { return begin(Span<const State>(&state, 1)); }
    Result<> begin(Span<const State> states) {
        std::vector<const outflank_state *> handles;
        for (size_t i = 0; i < states.size; i++) handles.push_back(states.data[i].handle());
        return outflank_tree_search_begin_states(handle(), handles.data(), handles.size());
    }
    /// From rows of State::to_packed(), each with a number of simulations of its own.
    Result<> begin_packed(Span<const uint8_t> rows, Span<const int32_t> simulations) {
        return outflank_tree_search_begin_packed(handle(), rows.data, rows.size, simulations.data,
                                                 simulations.size);
    }
    Result<> begin_packed(Span<const uint8_t> rows, size_t count) {
        return outflank_tree_search_begin_packed(handle(), rows.data, rows.size, nullptr, count);
    }
    Result<> leaves(const Outputs &outputs) {
        auto raw = detail::raw(outputs);
        return outflank_tree_search_leaves(handle(), &raw);
    }
    /// Takes exactly num_leaves() rows of logits and values.
    Result<> submit(Span<const float> logits, Span<const float> values,
                    Logits layout = Logits::dense) {
        return outflank_tree_search_submit(handle(), static_cast<int32_t>(layout), logits.data,
                                           logits.size, values.data, values.size);
    }
    Result<> results(const TreeResults &out) {
        outflank_tree_results raw{sizeof(outflank_tree_results),
                                  out.actions.data,
                                  out.actions.size,
                                  out.values.data,
                                  out.values.size,
                                  out.policy.data,
                                  out.policy.size,
                                  out.legal_actions.data,
                                  out.legal_actions.size,
                                  out.legal_policy.data,
                                  out.legal_policy.size,
                                  out.legal_visits.data,
                                  out.legal_visits.size,
                                  out.legal_q.data,
                                  out.legal_q.size};
        return outflank_tree_search_results(handle(), &raw);
    }
};

}  // namespace outflank

namespace std {

template <>
struct hash<outflank::State> {
    size_t operator()(const outflank::State &state) const {
        return static_cast<size_t>(state.key());
    }
};

}  // namespace std

#endif  // OUTFLANK_HPP
