"""Ordinary mistakes in a user's Python, and the messages for them."""

import pytest

from behaviours.rts import RtsBehaviour, Situation
from posh import Agent, Behaviour, Library, action, parse_plan, sense
from posh.library import LibraryError
from posh.library.library import MergedLibrary
from posh.plan.checks import check_plan
from posh_arena.match.instrumentation import InstrumentedAgent

PLAN = "((RDC life (drives ((a (trigger ((s))) act)) ((b idle)))))"
LIBRARY = """\
from behaviours.rts import *
from posh import *
{imports}
class B({base}):
    {extra}
    @sense
    def s(self): return {answer}
    @action
    def act(self): return True
"""


@pytest.fixture
def run(write, posh):
    def run(*options, command="play", extra="pass", answer="True", base="RtsBehaviour", imports=""):
        write("l.lap", PLAN)
        write("mine.py", LIBRARY.format(extra=extra, answer=answer, base=base, imports=imports))
        if command == "play":
            options = "--limit", "2", *(options or ("--vs", "passive"))
        return posh(command, "l.lap", "--library", "mine.py", *options)

    return run


@pytest.mark.parametrize(
    ("extra", "said"),
    [
        ("@sense\n    def t(): pass", "the sense B.t has no 'self'; write 'def t(self):'"),
        ("@action\n    @classmethod\n    def t(): pass", "the action B.t has no 'cls'"),
        ("@staticmethod\n    @sense\n    def t(self): pass", "the sense B.t is static"),
        ("def update(): pass", "the method B.update has no 'self'"),
    ],
)
def test_a_method_with_the_wrong_self_is_refused_at_load(run, extra, said):
    done = run(command="check", extra=extra)
    assert done.exit_code and f"mine.py:5: {said}" in done.stderr


def test_static_methods_and_those_with_starred_arguments_are_primitives():
    class Plain(Behaviour):
        @staticmethod
        @sense
        def s():
            return True

        @action
        @staticmethod
        def act():
            return True

        @action
        def other(*given):
            return True

    assert Agent(parse_plan(PLAN), Plain()).tick(0) == "followed"


@pytest.mark.parametrize(
    ("world", "base"),
    [
        ("rts", "RtsBehaviour"),
        ("wumpus", "WumpusBehaviour"),
        ("maze", "MazeBehaviour"),
        ("duel", "DuelBehaviour"),
        ("gather", "WorkerBehaviour"),
        ("tanks", "TankBehaviour"),
    ],
)
def test_a_constructor_that_the_world_cannot_call_is_placed(run, world, base):
    imports = f"from behaviours.{world} import {base}"
    done = run("--world", world, extra="def __init__(self): pass", base=base, imports=imports)
    assert "mine.py:5: cannot make B" in done.stderr and "def start(self)" in done.stderr


def test_so_are_other_constructors(run):
    assert "mine.py:5: cannot make B" in run(extra="def __init__(self, x): pass", base="Behaviour").stderr
    said = run(extra="x: int = 0", imports="import dataclasses\n@dataclasses.dataclass").stderr
    assert "mine.py:4: cannot make B" in said
    said = run(
        extra="def __init__(self): pass", base="Old", imports="from posh.compat import Behaviour as Old"
    )
    assert "mine.py:5: cannot make B" in said.stderr and "(self, agent)" in said.stderr


def test_a_type_error_inside_a_constructor_keeps_its_trace(run):
    said = run(extra="def __init__(self): len(1)", base="Behaviour").stderr
    assert "line 5, in __init__" in said and "cannot make" not in said


@pytest.mark.parametrize(
    "call",
    [
        *(
            f"self.player.{method}('zerling')"
            for method in (
                *("finished", "underway", "walking_to_build", "free", "price", "lacks"),
                *("units", "idle", "damaged", "targets", "sites_for"),
            )
        ),
        "self.player.units('drone', 'zerling')",
        "self.player.can_place('zerling', (1, 1))",
        "self.player.addon_site('factory', (1, 1), 'zerling')",
        "sum(map(self.player.finished, ['zerling']))",
        "(count := self.player.finished) and count('zerling')",
        "self.player.rules.units['zerling']",
        "self.peer(Production).train('zerling')",
        "self.peer(Construction).build('zerling')",
        "self.peer(Research).research('zerling')",
    ],
)
def test_a_wrong_kind_is_given_the_nearest(run, call):
    assert "no kind or upgrade called 'zerling'; did you mean 'zergling'?" in run(answer=call).stderr


def test_a_wrong_kind_is_explained_outside_a_primitive_too(run):
    assert "did you mean 'drone'?" in run(extra="def start(self): self.player.finished('drones')").stderr
    assert "is an upgrade, not a kind" in run(answer="self.player.units('metabolic_boost')").stderr


@pytest.mark.parametrize(
    "answer",
    ["{}['zerling']", "{}.pop('zerling')", "self.player.finished({}['zerling'])", "self.finished['x']"],
)
def test_a_users_own_key_error_is_left_alone(run, answer):
    said = run(answer=answer, extra="finished = {}").stderr
    assert "KeyError" in said and "there is no" not in said


def test_an_order_with_a_wrong_name_is_refused_with_the_nearest():
    player = Situation().player
    assert not player.train("zerling") and "did you mean 'zergling'?" in player.refusal
    assert not player.research("metabolic_bost") and "did you mean 'metabolic_boost'?" in player.refusal
    assert not player.research("drone") and "is a kind, not an upgrade" in player.refusal
    assert not player.build(player.units("drone")[0], "hatchry", (1, 1)) and "'hatchery'?" in player.refusal


@pytest.mark.parametrize(
    "answer", ["self.player.enemies", "self.player.seconds > 1 and self.player.finished"]
)
def test_a_method_that_is_not_called_is_warned_of_once(run, answer):
    done = run(answer=answer)
    assert (done.exit_code, done.stderr.count("[returned-method]")) == (0, 1)


def test_so_is_an_action_but_the_worlds_primitives_are_called_directly():
    worlds, warnings = Tactics(Situation().player, {}), []
    library = MergedLibrary([worlds], [Library(actions={"act": lambda: [].clear})])
    plan = parse_plan("((RDC life (drives ((a act)) ((b (trigger ((s))) idle)))))")
    agent = InstrumentedAgent(
        plan, library, take_reason=str, built_in_world=True, seed=0, on_warning=warnings.append
    )
    agent.tick(0)
    assert [one.code for one in warnings] == ["returned-method"]
    assert worlds.s in agent._current[0]._globals.values()


def test_an_override_of_nothing_is_warned_of_if_there_is_a_world(run):
    extra = "@sense(override=True)\n    def minerals_count(self): return 1"
    said = run(command="check", extra=extra).stderr
    assert "[replaces-nothing]" in said and "did you mean 'mineral_count'?" in said
    assert "replaces" not in run(command="check", extra=extra, base="Behaviour").stderr
    assert "replaces" not in run(command="check", extra=extra.replace("minerals", "mineral")).stderr


def test_a_plain_behaviours_start_is_not_called(run):
    assert run(extra="def start(self): raise ValueError", base="Behaviour").exit_code == 0


@pytest.mark.parametrize(
    "slip", [{"extra": "def start(self): self.s = 0"}, {"answer": "{}[self]"}, {"answer": "[].index(B)"}]
)
def test_no_message_has_a_private_module_name(run, slip):
    done = run(**slip)
    assert done.exit_code and "_posh_user" not in done.stderr + done.stdout


class Tactics(RtsBehaviour):
    @sense
    def s(self):
        return self.player.finished("drones")


def test_a_situation_takes_one_class_and_explains_as_a_match_does():
    with pytest.raises(KeyError) as caught:
        Situation(library=Tactics).sense("s")
    assert "did you mean 'drone'?" in str(caught.value)
    with pytest.raises(TypeError, match="a subclass of Behaviour"):
        Situation(library="tactics.py")

    class Eager(RtsBehaviour):
        def __init__(self):
            pass

    with pytest.raises(LibraryError, match="cannot make Eager"):
        Situation(library=Eager)


@pytest.mark.parametrize("given", [Tactics, [Tactics], Library({"s": bool})])
def test_check_plan_takes_behaviours(given):
    assert [(one.code, one.column) for one in check_plan(parse_plan(PLAN), given)] == [("unknown-name", 40)]
