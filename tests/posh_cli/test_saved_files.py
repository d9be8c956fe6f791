"""Plans and TOML files as people really save them, and past their limits."""

import codecs
import re
from pathlib import Path
from random import Random

import pytest

from benchmarks.fuzz.openings import try_opening
from benchmarks.fuzz.plans import try_plan
from benchmarks.fuzz.toml_files import try_map, try_rules, try_scenario
from posh import load_plan
from posh_arena import SetupError, registry
from posh_arena.tournament.config import read_config
from sim.config import FileError, read_tables
from sim.duel.rules import read_rules
from sim.rts.maps import read_map
from sim.rts.minigames.settings import GatherSettings, load
from sim.rts.rules import changed_rules
from tests.support.paths import ROOT

pytestmark = pytest.mark.usefixtures("empty_folder")


def read_league(file, data):
    Path(file).write_bytes(data)
    return read_config(file)


FILES = {
    "map": (read_map, (ROOT / "sim/rts/maps/crossroads.toml").read_text(encoding="utf-8")),
    "rules": (changed_rules, '[units.zergling]\nspeed = 5.5\nflies = true\npriority = -1\nsize = "large"\n'),
    "gather": (lambda file, data: load(GatherSettings, file, data), "[scenario]\nworkers = 12\n"),
    "duel": (read_rules, "kills = 3\nrespawn_seconds = 12.5\n"),
    "league": (read_league, 'plans = ["a", { plan = "zoë.lap", name = "Zoë\u2019s" }]\nlimit = "2:00"\n'),
}
SAVES = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-le": lambda text: text.encode("utf-16-le"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "windows": lambda text: f"# règles\n{text}".encode("cp1252"),
    "tabs": lambda text: text.replace(" = ", "\t=\t").encode(),
    "no-break": lambda text: text.replace(" = ", "\u00a0=\u202f").replace("= -", "= \u2212").encode(),
    "curly": lambda text: re.sub(r'"([^"\n]*)"', "\u201c\\1\u201d", text).encode(),
    "curly singles": lambda text: re.sub(r'"([^"\n]*)"', "\u2018\\1\u2019", text).encode(),
    "capitals": lambda text: re.sub(
        r"\w+ =|^\[.*|true|large", lambda one: one[0].upper(), text, flags=re.M
    ).encode(),
}


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("kind", FILES)
def test_toml_means_the_same_however_it_was_saved(kind, save):
    read, text = FILES[kind]
    assert read("mine.toml", SAVES[save](text)) == read("mine.toml", text.encode())


def test_text_in_quotes_is_left_as_it_is():
    name = "Zoë\u2019s \u201cbest\u201d\u00a0bot"
    assert read_league("mine.toml", f'out = "{name}"'.encode()).out == name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("speed = 0,5\n", "write a decimal point, not a comma"),
        ("matches = 1,000", "thousands with no separator"),
        ("limit = 20:00\n", "put text and times in quotes"),
        ("limit = 00:20:00\n", "limit: this reads as a time of day; put text and times in quotes"),
        ('plans = [{ plan = "a",\n name = "b" }]', "between { and } on one line"),
        ("at = (59, 64)", "in square brackets"),
        ("[players]\n[players]", "needs double brackets"),
        ("race = zerg\n", "put text and times in quotes"),
        ('out = "C:\\Users\\ada"\n', "write a path with / or in single quotes"),
        ('plans = ["bots\\new.lap"]\n', r"plans\[0\]: .* write a path with /"),
        ("seed = 1\nSeed = 2\n", "Seed: this key is given twice"),
        ("a = " + "[" * 30 + "]" * 30, "nested more than 20 deep"),
        ("a = " + "[" * 100_000, "nested more than 20 deep"),
        ("[" + "a." * 1_000_000 + "a]", "nested more than 20 deep"),
        ("a = " + "9" * 5000, "thousands of digits"),
        ("#" * 4_000_001, "larger than the limit of 4,000,000 bytes"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_the_cause(text, message):
    with pytest.raises(FileError, match=f"^mine.toml: .*{message}"):
        read_tables("mine.toml", text.encode())


def test_a_huge_file_is_not_read_to_its_end(monkeypatch):
    monkeypatch.setattr(registry, "MAX_INPUT_BYTES", 10)
    Path("mine.toml").write_text("seed = 12345")
    with pytest.raises(SetupError, match="it is over the limit of 10 bytes"):
        read_config("mine.toml")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_plan_in_utf_16_with_no_mark_is_read_and_kept_so(posh, encoding):
    Path("mine.lap").write_bytes("; café\r\n((RDC life   (drives ((rest idle)))))".encode(encoding))
    assert posh("fmt", "mine.lap").stdout == "mine.lap: reformatted\n"
    text = load_plan("mine.lap").text
    assert (text[:8], Path("mine.lap").read_bytes()) == ("; café\r\n", text.encode(encoding))


def test_a_plan_in_utf_32_is_named_as_such(posh):
    Path("mine.lap").write_bytes(codecs.BOM_UTF32_LE + "((RDC life))".encode("utf-32-le"))
    assert "UTF-32" in posh("check", "mine.lap").stderr


@pytest.mark.parametrize(
    ("attempt", "cases"),
    [(try_plan, 12), (try_opening, 4), (try_scenario, 30), (try_map, 8), (try_rules, 12)],
)
def test_a_little_fuzzing(attempt, cases):
    assert {attempt(Random(seed)) for seed in range(cases)} == {True, False}
