"""What programs may rely on, a line for each thing. `python -m tests.public.surface` adds what is new.

A line may be added to surface.txt, but once released it may never be changed or taken out.
"""

import ast
import inspect
import json
import re
import shutil
import tempfile
from contextlib import chdir, suppress
from enum import Enum
from importlib import import_module
from pathlib import Path
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace
from typer.main import get_command
from typer.testing import CliRunner

from plans import shipped
from posh import Behaviour
from posh.library import catalogue_of
from posh.world.behaviour import WorldBehaviour
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Call, Order, Swap
from posh_arena.match.runner import Runner
from posh_arena.recording import recording_to
from posh_arena.registry import find_world, world_names
from posh_cli.main import app
from tests.support.paths import ROOT

PINNED = Path(__file__).with_name("surface.txt")
PACKAGES = "posh", "sim", "behaviours", "plans", "posh_arena", "abode", "posh_cli"
FAULTY = "from posh import Library\nbroken = Library(actions={'explore': lambda: 1 / 0})"
ONE_JOB = "--jobs 1"
COMMANDS = (
    "play zergling_rush --vs passive --limit 1:00 --replay rts.replay --profile",
    "play zergling_rush --vs passive --limit 4:00 --replay longer.replay",
    "play wumpus_explorer --map 9x9:0% --library faulty.py",
    "play --world tanks --limit 2 --replay tanks.replay",
    "play poor.lap --vs passive --limit 2:00 --replay poor.replay",
    "why poor.replay",
    "review poor.replay",
    "review longer.replay",
    "diff wumpus_explorer copy.lap",
    "list scenarios",
    "check bad.lap",
    "replay rts.replay --verify",
    "replay tanks.replay",
    "replay longer.replay",
    "why rts.replay",
    "why rts.replay attack-enemy",
    "why rts.replay --at 0:30",
    "why tanks.replay",
    "list plans",
    "list maps",
    "list worlds",
    "list primitives --world maze",
    f"tournament wumpus_explorer --matches 2 {ONE_JOB}",
    f"compare wumpus_explorer copy.lap --matches 2 {ONE_JOB}",
    "tune copy.lap --list",
    f"tune archer.lap --world archery.py -o t.lap --generations 2 --matches 1 --test-matches 2 {ONE_JOB}",
    "replay meddled.replay",
    "why tanks.replay --at 1",
)
# Their keys are a match's own, such as the kinds of unit that it made.
OPEN = "completed", "first_completed", "order", "armies", "lost"


# A user is handed these, and does not import or make them.
HANDED = (
    ("sim.rts.player", "Player"),
    ("posh_arena.result", "PlayerResult"),
    ("posh_arena.recording.decisions", "Decision"),
    ("posh_arena.tournament.standings", "Standing"),
    ("posh_arena.tournament.rows", "Row"),
)
MADE_BY_US = "Recording", "MatchResult", "TournamentResult", "Comparison", "TuningResult"
MADE_BY_US += "Review", "Finding", "RunningMatch", "LoopRecorder", "FightPrediction", "MicroRtsBehaviour"
# Members whose names the manual has only for other things, and arguments that are for our own use.
NOT_PROMISED = {
    "posh_arena.Recording": {"append", "save", "name", "header", "records", "symptoms", "view"},
    "posh_arena.Why": {"find", "history"},
    "posh.compat.Agent": {"make", "check", "prepare", "engine"},
    "posh_arena.SetupError": {"problem", "hint"},
    "posh_arena.RecordingError": {"problem", "hint"},
    "posh.Latch": {"level"},
    "posh.library.Latch": {"level"},
    "posh.PrimitiveError": {"problem", "raised"},
    "posh.engine.PrimitiveError": {"problem", "raised"},
    "posh.Agent": {"blame"},
    "posh.engine.Agent": {"blame"},
    "posh.Plan": {"source"},
    "posh.engine.Tick": {"log", "marks"},
    "posh.anticipation.Imagination": {"agent"},
    "posh.messages.Network": {"post"},
    "posh.messages.Radio": {"place"},
    "behaviours.gather.Claims": {"own"},
    "behaviours.rts.Allocator.claim": {"force"},
    "behaviours.rts.Economy": {"income"},
    "behaviours.rts.Army": {"focus", "soldiers"},
    "posh_arena.CopyError": {"holder", "what"},
    "posh_arena.Snapshot": {"looks", "states"},
    "posh_arena.TuningResult": {"save"},
    "posh_arena.World": {"scenarios", "scenario_editor"},
    "sim.rts.player.Player": {"counters"},
}


def exports():
    for file in sorted(file for package in PACKAGES for file in (ROOT / package).rglob("*.py")):
        for node in ast.parse(file.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
                module = ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
                yield from ((module, name) for name in ast.literal_eval(node.value))


def arguments(owner, thing):
    """Each by itself, so that one with a default can be added."""
    if isinstance(thing, type(Struct)):  # its signature needs types that are imported only for checking
        required = len(thing.__struct_fields__) - len(thing.__struct_defaults__)
        for place, field in enumerate(thing.__struct_fields__):
            yield f"{owner}({field}) {place} {'required' if place < required else 'optional'}"
        return
    with suppress(TypeError, ValueError):
        own = (one for one in inspect.signature(thing).parameters.values() if one.name not in ("self", "cls"))
        for place, one in enumerate(own):
            if one.kind is one.VAR_KEYWORD:
                for options in get_args(one.annotation):
                    yield from (f"{owner}({name}) keyword optional" for name in options.__annotations__)
                continue
            if one.name in NOT_PROMISED.get(owner, ()) and inspect.isfunction(thing):
                continue
            where = "keyword" if one.kind is one.KEYWORD_ONLY else place
            yield f"{owner}({one.name}) {where} {'required' if one.default is one.empty else 'optional'}"


def members(kind):
    """Less primitives, which are pinned as their worlds', and what a behaviour inherits."""
    if issubclass(kind, Behaviour) and kind.__module__.startswith("behaviours."):
        lifecycle = declared(WorldBehaviour) if WorldBehaviour in kind.__bases__ else set()
        return (declared(kind) | lifecycle) - {one.name for one in catalogue_of([kind])}
    return {name for base in kind.__mro__ if base.__module__.startswith(PACKAGES) for name in declared(base)}


def declared(kind):
    """With the attributes that its instances are given."""
    targets = (
        node for node in ast.walk(ast.parse(inspect.getsource(kind))) if isinstance(node, ast.Attribute)
    )
    assigned = {
        one.attr for one in targets if isinstance(one.ctx, ast.Store) and ast.unparse(one.value) == "self"
    }
    return {*vars(kind), *inspect.get_annotations(kind), *assigned}


def python_names():
    """A class's members are promised only if the manual names them."""
    pages = (page for page in (ROOT / "docs").rglob("*.md") if page.stem not in ("command-line", "python"))
    manual = " ".join(page.read_text(encoding="utf-8") for page in pages)
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`+([^`]+)`+", manual))))
    for module, name in *exports(), *HANDED:
        thing, owner = getattr(import_module(module), name), f"{module}.{name}"
        yield owner
        if not getattr(thing, "__module__", "").startswith(PACKAGES):
            continue
        made_by_us = (
            (module, name) in HANDED
            or name in MADE_BY_US
            or (inspect.isclass(thing) and issubclass(thing, BaseException | Enum))
        )
        if not made_by_us:
            yield from arguments(owner, thing)
        for member in sorted(named.intersection(members(thing))) if inspect.isclass(thing) else ():
            if not member.startswith("_") and member not in NOT_PROMISED.get(owner, ()):
                yield f"{owner}.{member}"
                yield from arguments(f"{owner}.{member}", getattr(thing, member, None))


def flags():
    for name, command in get_command(app).commands.items():
        yield f"posh {name}"
        yield from (f"posh {name} {flag}" for one in command.params for flag in one.opts if flag[0] == "-")


def plan_names():
    yield from (f"plan {name}" for name in shipped())
    for name in world_names():
        world = find_world(name)
        catalogue = catalogue_of(world.library)
        maps = world.maps()[:3] if name == "microrts" else world.maps()  # the rest are the installed game's
        yield from (f"world {name}: map {one}" for one in maps)
        yield from (f"world {name}: opponent {one}" for one in world.opponents())
        yield from (f"world {name}: {one.kind} {one.name}" for one in catalogue)
        yield from (f"world {name}: parameter {one}" for one in catalogue.parameters)


def keys_in(value, path):
    for one in value if isinstance(value, list) else ():
        yield from keys_in(one, f"{path}[]")
    for key, one in value.items() if isinstance(value, dict) else ():
        yield f"{path}.{key}"
        yield from () if key in OPEN else keys_in(one, f"{path}.{key}")


def record_interventions(file):
    cave = build_match(MatchConfig(world="wumpus", limit_seconds=9))
    meddling = (
        Order({"do": "turn_left"}, seconds=1),
        Swap(cave.contenders[0].text, seconds=2),
        Call("climb", seconds=3),
    )
    with recording_to(Runner(replace(cave, interventions=meddling)), file):
        pass


def json_keys():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("faulty.py").write_text(FAULTY)
        Path("poor.lap").write_text("((RDC life (drives ((grow spawn_drone)))))")
        Path("bad.lap").write_text("((RDC life")
        Path("copy.lap").write_text(shipped()["wumpus_explorer"].read_text().replace(" 0 >", " 2 >"))
        shutil.copytree(ROOT / "tests" / "posh_arena" / "tuning" / "samples", ".", dirs_exist_ok=True)
        record_interventions("meddled.replay")
        for line in COMMANDS:
            done = CliRunner().invoke(app, [*line.split(), "--json"], catch_exceptions=False)
            assert done.stdout, f"{line}: {done.stderr}"
            yield from keys_in(json.loads(done.stdout), f"json {line.split()[0]} ")


def surface():
    return {*python_names(), *flags(), *plan_names(), *json_keys()}


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned() | surface())), encoding="utf-8")
