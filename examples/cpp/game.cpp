// A person against the computer, in the terminal. It builds with or without exceptions.
// Usage: game [bayonet|manevar] [white|black] [AGENT]

#include <algorithm>
#include <cctype>
#include <iostream>
#include <outflank.hpp>

using outflank::Agent;
using outflank::Player;
using outflank::State;

namespace {

constexpr const char *usage = "usage: game [bayonet|manevar] [white|black] [AGENT]\n";
constexpr const char *help =
    "Type an action (such as f4-f6, @c1 or end), or moves, hint, undo or quit.\n";

// A word without its spaces and capitals.
std::string plain(std::string word) {
    word.erase(
        std::remove_if(word.begin(), word.end(), [](unsigned char c) { return std::isspace(c); }),
        word.end());
    for (char &c : word) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return word;
}

// What an agent would do in a game that is not over.
outflank::Action advice(Agent &agent, const State &state) {
    return state.action(agent.choose(state)->action).value();
}

void computer_acts(Agent &agent, State &state) {
    outflank::Action action = advice(agent, state);
    std::cout << "The computer plays " << action.text;
    for (const outflank::Piece &piece : state.removed(*action.id).value())
        std::cout << ", removing the " << piece.name;
    std::cout << ".\n";
    state.apply(*action.id).value();
}

// Takes back the person's last action, and the computer's answer to it.
void undo(State &state, Player person) {
    for (State earlier = state; earlier.undo();) {
        if (earlier.player() != person) continue;
        state = earlier;
        return;
    }
    std::cout << "There is nothing to undo.\n";
}

// Reads commands until one changes the board. False if the person leaves.
bool person_acts(Agent &agent, State &state) {
    for (std::string line; std::cout << "> " << std::flush, std::getline(std::cin, line);) {
        line = plain(line);
        if (line == "quit") {
            break;
        } else if (line.empty() || line == "help") {
            std::cout << help;
        } else if (line == "moves") {
            for (const outflank::Action &action : state.legal_moves())
                std::cout << action.text << ' ';
            std::cout << '\n';
        } else if (line == "hint") {
            std::cout << "Try " << advice(agent, state).text << ".\n";
        } else if (line == "undo") {
            undo(state, state.player());
            return true;
        } else if (auto played = state.apply(line)) {
            return true;
        } else {
            std::cout << played.error().message << '\n';
        }
    }
    return false;
}

}  // namespace

int main(int argc, char **argv) {
    auto rules = outflank::Rules::create(argc > 1 ? argv[1] : "bayonet");
    std::string side = plain(argc > 2 ? argv[2] : "white");
    auto agent = Agent::create(argc > 3 ? argv[3] : "alphabeta:level=3");
    if (!rules) std::cerr << rules.error().message << '\n';
    if (!agent) std::cerr << agent.error().message << '\n';
    if (!rules || !agent || argc > 4 || (side != "white" && side != "black")) {
        std::cerr << usage;
        return 2;
    }

    Player person = side == "white" ? Player::white : Player::black;
    State state(*rules);
    std::cout << help;
    while (!state.outcome()) {
        if (state.player() != person) {
            computer_acts(*agent, state);
            continue;
        }
        std::cout << '\n' << state.to_text() << '\n';
        if (!person_acts(*agent, state)) return 0;
    }

    outflank::OutcomeExplanation end = *state.explain_outcome();
    const char *verdict = !end.outcome.winner            ? "Nobody wins"
                          : end.outcome.winner == person ? "You win"
                                                         : "You lose";
    std::cout << '\n'
              << state.to_text() << '\n'
              << verdict << " (" << end.rule << "): " << end.message << '\n';
}
