"""The terminal game, and the programs of the manual."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic"]
COMPILERS = {"c": ["cc", "-std=c99"], "cpp": ["c++", "-std=c++17"]}
MANUAL = (ROOT / "README.md").read_text() + (ROOT / "docs/c.md").read_text()
# Each program, and the output that is shown after it.
PROGRAMS = re.findall(r"```(c|cpp)\n(.*?)```\s*(?:```text\n(.*?)```)?", MANUAL, re.DOTALL)


@pytest.fixture(scope="module")
def game(cmake_build, prefix):
    flags = " ".join([*STRICT, "-fno-exceptions"])
    return (
        cmake_build(ROOT / "examples/cpp", CMAKE_PREFIX_PATH=prefix, CMAKE_CXX_FLAGS=flags) / "game"
    )


def test_the_game_explains_hints_and_undoes(run, game):
    typed = "undo\nf4-f9\nwhat\n Hint\r\nF4 - F6\nend\nundo\nundo\nquit\n"
    shown = run(game, "Manevar", "white", "greedy", stdin=typed)
    for words in ["nothing to undo", "illegal (M6)", "not an action", "Try ", "computer plays"]:
        assert words in shown
    boards = re.findall(r"^12 .*?a b c", shown, re.MULTILINE | re.DOTALL)
    assert boards[-1] == boards[0] != boards[-2]


@pytest.mark.parametrize("name", ["bayonet", "manevar"])
def test_the_game_is_played_to_its_end(game, name):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([game, name, "black", "alphabeta:level=2"], **pipes) as child:
        for line in child.stdout:
            if "a b c" in line:
                reply = "moves"
            elif moves := re.fullmatch(r"> (\S+) (\S+ )*\n", line):
                reply = moves[1]
            else:
                continue
            try:
                child.stdin.buffer.raw.write(f"{reply}\n".encode())
            except BrokenPipeError:
                continue
    assert re.match(r"(You win|You lose|Nobody wins) \([BM]\d+\): ", line)
    assert child.returncode == 0


def test_the_game_refuses_bad_arguments(run, game):
    assert 'did you mean "manevar"' in run(game, "manever", status=2)
    assert "usage" in run(game, "bayonet", "green", status=2)


def test_the_manual_has_programs_in_both_languages():
    assert {language for language, _, _ in PROGRAMS} == set(COMPILERS)


@pytest.mark.parametrize("number", range(len(PROGRAMS)))
def test_a_program_of_the_manual(run, prefix, tmp_path, number):
    language, source, output = PROGRAMS[number]
    (tmp_path / f"main.{language}").write_text(source)
    flags = [f"-I{prefix}/include", f"-L{prefix}/lib", "-loutflank", "-pthread"]
    run(*COMPILERS[language], *STRICT, f"main.{language}", *flags, cwd=tmp_path)
    assert run(tmp_path / "a.out", LD_LIBRARY_PATH=prefix / "lib") == output
