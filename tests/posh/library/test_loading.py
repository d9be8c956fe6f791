import json
import shutil
import sys

import msgspec
import pytest

from posh import PlanError, parse_plan
from posh_arena import SetupError, play
from posh_arena.libraries import catalogue_for, read_libraries
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Match
from posh_arena.match.runner import Runner
from posh_arena.registry import find_world

PLAN = "; world: wumpus\n((RDC life (drives\n  ((out (trigger ((ready))) climb))\n  ((rest idle)))))"


def library(body="return True", name="ready", top="", mark="@sense"):
    return f"from posh import *\n{top}\nclass Mine(Behaviour):\n  {mark}\n  def {name}(self):\n    {body}\n"


def climbs_at(*libraries):
    result = play(parse_plan(PLAN), libraries=libraries, limit_seconds=20)
    assert result.players[0].fault is None
    return result.game_seconds


@pytest.mark.parametrize("given", ["bot/main.py", "bot", "bot/", "bot.main"])
@pytest.mark.parametrize(
    "imports",
    [
        "from helpers import YES",
        "import helpers; YES = helpers.YES",
        "from .helpers import *",
        "from . import helpers; YES = helpers.YES",
        "from bot.helpers import YES",
        "import deep.er; YES = deep.er.YES",
        "from deep import er; YES = er.YES",
        "from .behaviours import YES",
    ],
)
def test_a_librarys_modules_import_each_other(write, given, imports):
    write("bot/main.py", library("return YES", top=imports))
    write("bot/helpers.py", "YES = True")
    write("bot/behaviours.py", "import behaviours.wumpus, random; random.Random; YES = True")
    write("bot/random.py", "")
    write("bot/deep/er.py", "from ..helpers import YES")
    write("bot/test_bot.py", "raise SystemExit")
    path = list(sys.path)
    assert climbs_at(given) == 1
    assert (sys.path, "helpers" in sys.modules) == (path, False)


def test_an_installed_module_is_a_library(write, monkeypatch):
    write("site/some_bots/__init__.py", "")
    write("site/some_bots/base.py", "YES = True")
    write("site/some_bots/brave.py", library("return YES", top="from .base import YES"))
    monkeypatch.syspath_prepend("site")
    assert climbs_at("some_bots.brave") == climbs_at("some_bots") == 1


def test_a_folder_does_not_hide_an_installed_package_of_its_name(write):
    write("msgspec/mine.py", library(top="from msgspec import Struct"))
    assert climbs_at("msgspec/mine.py") == 1


def test_importing_ones_own_behaviours_py_by_our_name_gets_advice(write, posh):
    write("behaviours.py", library())
    write("mine.py", "from behaviours import Mine")
    assert climbs_at("behaviours.py") == 1
    assert "write `from .behaviours import ...`" in posh("play", "--library", "mine.py").stderr


def test_plain_functions_dataclasses_and_pickle_work(write):
    write(
        "mine.py",
        """
        from __future__ import annotations
        import dataclasses, pickle
        from posh import Library

        @dataclasses.dataclass
        class Note:
            yes: bool

        mine = Library(senses={"ready": lambda: pickle.loads(pickle.dumps(Note(True))).yes})
        """,
    )
    assert climbs_at("mine.py") == 1


def test_no_module_state_outlives_a_match(write):
    write("calls.py", "seen = []")
    write("mine.py", library("from calls import seen; seen.append(1); return len(seen) == 3"))
    assert [climbs_at("mine.py") for _ in range(2)] == [3, 3]


def test_a_match_carries_its_source(write):
    folder = write("bot/mine.py", library("return 1 / helpers.ZERO", top="import helpers")).parent
    write("bot/helpers.py", "ZERO = 0")
    sent = msgspec.msgpack.encode(build_match(MatchConfig(parse_plan(PLAN), libraries=["bot/mine.py"])))
    shutil.rmtree(folder)
    fault = Runner(msgspec.msgpack.decode(sent, type=Match)).finish().players[0].fault
    assert "return 1 / helpers.ZERO" in fault.trace


@pytest.mark.parametrize("head", [b"\xef\xbb\xbf", b"# coding: latin-1\r\n# caf\xe9\r\n", b"\r\r# \x0c\r"])
def test_a_trace_quotes_the_right_line_however_the_file_was_saved(write, head):
    write("mine.py", "").write_bytes(head + library("return 1 / 0").encode())
    fault = play(parse_plan(PLAN), libraries=["mine.py"]).players[0].fault
    assert "return 1 / 0" in fault.trace


def test_a_digest_follows_the_content_and_not_the_place(write):
    for folder, value in (("a", 1), ("b", 1), ("c", 2)):
        write(f"{folder}/mine.py", "import helpers")
        write(f"{folder}/helpers.py", f"X = {value}")
    a, b, c = (code.digest for code in read_libraries(["a/mine.py", "b/mine.py", "c/mine.py"]))
    assert a == b != c


@pytest.mark.parametrize(("mark", "warnings"), [("@sense", 1), ("@sense(override=True)", 0)])
def test_a_users_primitive_replaces_the_worlds(write, posh, mark, warnings):
    write("mine.py", library(name="has_gold", mark=mark))
    done = posh("play", "--world", "wumpus", "--map", "9x9:0%", "--library", "mine.py", "--json")
    assert json.loads(done.stdout)["players"][0]["figures"]["moves"] == 1
    assert done.stderr.count("mine.py:4:3: warning: the sense 'has_gold' replaces") == warnings


def test_a_users_action_hides_the_worlds_sense_of_that_name(write):
    write("mine.py", library(name="breeze", mark="@action"))
    catalogue, _ = catalogue_for(find_world("wumpus"), ["mine.py"])
    assert ("breeze" in catalogue.senses, "breeze" in catalogue.actions) == (False, True)


def test_a_clash_names_both_libraries_but_one_file_twice_is_none(write):
    write("a.py", library())
    write("b.py", library())
    write("c.py", "from a import Mine\nclass Better(Mine):\n    def ready(self): return False")
    with pytest.raises(SetupError, match=r"'ready' is offered by both 'a.py' .*a.py:4.* and 'b.py' .*b.py:4"):
        climbs_at("a.py", "b.py")
    assert (climbs_at("a.py", "./a.py"), climbs_at("a.py", "c.py")) == (1, 20)


def test_the_opponent_does_not_get_the_library(write):
    write("mine.py", library())
    plan = parse_plan("((RDC life (drives ((rest (trigger ((ready))) idle)))))")
    with pytest.raises(PlanError, match="unknown sense 'ready'"):
        build_match(MatchConfig(plan, plan, libraries=["mine.py"]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1\nprint 'hello'", "mine.py:2: SyntaxError"),
        ("def f():\n    1 / 0\nf()", "mine.py:2: ZeroDivisionError"),
        ("import sys\nsys.exit(3)", "mine.py:2: SystemExit: 3"),
        ("import no_such_package", "mine.py:1: ModuleNotFoundError"),
        ("from .absent import x", "mine.py:1: ModuleNotFoundError"),
        ("from POSH import Behaviour", "import from posh.compat"),
        ("x = 1", "has no behaviours"),
        ("x\0", "save it as UTF-8"),
        (library().replace("def ", "async def "), "cannot be async"),
        ("from behaviours.rts import *\nclass Mine(Economy): ...", "subclass RtsBehaviour"),
    ],
)
def test_a_library_that_cannot_load_says_where(write, posh, text, message):
    write("mine.py", text)
    done = posh("play", "--library", "mine.py")
    assert (done.exit_code, done.stdout) == (1, "")
    assert message in done.stderr
    assert "loader.py" not in done.stderr


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("mines.py", "did you mean 'mine.py'?"),
        ("", "there is no file, folder or module"),
        ("docs", "has no Python files"),
        ("docs/notes.txt", "is not a Python file"),
        ("behaviours", "give your own by its path"),
    ],
)
def test_a_library_that_is_not_there(write, posh, given, message):
    write("mine.py", "")
    write("docs/notes.txt", "")
    assert message in posh("play", "--library", given).stderr
