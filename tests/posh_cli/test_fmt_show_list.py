"""`posh fmt`, `posh show` and `posh list`."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from plans import shipped
from posh_cli.main import app

UNTIDY = "; café\r\n((RDC life (drives ((rest idle)))))"
LIBRARY = '''from posh import Behaviour, sense

class Kitchen(Behaviour):
    @sense
    def hunger(self) -> int | None:
        """How empty.

        More detail."""
'''


@pytest.fixture
def posh(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: CliRunner(**options).invoke(app, arguments)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_fmt_rewrites_in_the_same_encoding_and_line_ends(posh, encoding):
    path = Path("plan.lap")
    path.write_bytes(UNTIDY.encode(encoding))
    result = posh("fmt", "--check", "plan.lap")
    assert (result.exit_code, result.stdout) == (1, "plan.lap: would be reformatted\n")
    assert path.read_bytes() == UNTIDY.encode(encoding)
    assert posh("fmt", "plan.lap").stdout == "plan.lap: reformatted\n"
    assert path.read_bytes().startswith("; café\r\n(\r\n  (RDC life (goal ())\r\n".encode(encoding))
    result = posh("fmt", "--check", "plan.lap")
    assert (result.exit_code, result.stdout) == (0, "plan.lap: unchanged\n")


def test_fmt_leaves_a_broken_plan_alone_and_goes_on(posh):
    Path("bad.lap").write_text("((RDC life")
    Path("good.lap").write_bytes(UNTIDY.encode())
    result = posh("fmt", "bad.lap", "absent.lap", "good.lap")
    assert (result.exit_code, result.stdout) == (1, "good.lap: reformatted\n")
    assert result.stderr.startswith("bad.lap:1:")
    assert Path("bad.lap").read_text() == "((RDC life"


def test_fmt_does_not_rewrite_a_shipped_plan_by_name(posh, monkeypatch):
    path = Path("installed.lap")
    path.write_bytes(UNTIDY.encode())
    monkeypatch.setattr("posh_arena.registry.shipped_plans", lambda: {"ours": path})
    result = posh("fmt", "ours")
    assert (result.exit_code, path.read_bytes()) == (1, UNTIDY.encode())
    assert "shipped plan" in result.stderr


def test_show_opens_each_definition_once(posh):
    Path("plan.lap").write_text("""(
      (AP spare (a)) (AP raid (open (jar 0 >) feed))
      (C feed (goal (full)) (elements ((snack (trigger (jar)) raid 3) (search wander))))
      (RDC life (drives ((flee (trigger (danger (legs 2))) run) (eat feed (seconds 2)))
                        ((rest idle (hz 5))))))""")
    assert posh("show", "plan.lap").stdout.splitlines() == [
        "life [RDC]",
        "├─ 1 flee  if danger and legs == 2  → run",
        "├─ 1 eat  every 2 seconds",
        "│  └─ feed [competence]  until full",
        "│     ├─ 1 snack  if jar  3 tries",
        "│     │  └─ raid [pattern]",
        "│     │     ├─ open",
        "│     │     ├─ check jar > 0",
        "│     │     └─ feed [competence]  (see above)",
        "│     └─ 2 search  → wander",
        "└─ 2 rest  at 5 hz  → idle",
        "",
        "spare [pattern]  (unused)",
        "└─ a",
    ]


def test_show_keeps_a_long_chain_on_the_screen(posh):
    chain = " ".join(f"(C c{n} (elements ((e c{n + 1}))))" for n in range(1200))
    Path("plan.lap").write_text(f"({chain} (DC life (drives ((d c0)))))")
    lines = posh("show", "plan.lap").stdout.splitlines()
    assert (max(map(len, lines)) < 100, lines[-1].endswith("c1200")) == (True, True)


def test_show_falls_back_on_ascii(posh):
    assert "`- 1 wait  -> idle" in posh("show", "passive", charset="cp1252").stdout


def test_show_reports_a_missing_plan(posh):
    result = posh("show", "absent.lap")
    assert (result.exit_code, result.stderr.startswith("absent.lap:1:1: error")) == (1, True)


@pytest.mark.parametrize(
    ("subject", "name"), [("plans", "passive"), ("maps", "heartland"), ("worlds", "rts")]
)
def test_list(posh, subject, name):
    names = [row["name"] for row in json.loads(posh("list", subject, "--json").stdout)[subject]]
    assert name in names
    assert [line.split()[0] for line in posh("list", subject).stdout.splitlines()] == names


def test_every_shipped_plan_is_listed_with_its_description(posh):
    rows = json.loads(posh("list", "plans", "--json").stdout)["plans"]
    assert [row["name"] for row in rows if row["description"]] == list(shipped())
    assert {row["name"]: row["description"] for row in rows}["passive"] == "Mines, and does nothing else."


def test_primitives_have_descriptions_and_places(posh, tmp_path):
    Path("kitchen.py").write_text(LIBRARY)
    rows = json.loads(posh("list", "primitives", "--library", "kitchen.py", "--json").stdout)["primitives"]
    assert all(row["description"] and Path(row["file"]).is_file() for row in rows)
    assert {"attack", "hunger", "idle"} <= {row["name"] for row in rows}
    text = posh("list", "primitives", "--library", "kitchen.py").stdout
    assert "Kitchen\n  hunger  sense: int | None  How empty.  kitchen.py:4\n" in text


def test_list_refuses_what_it_cannot_do(posh):
    assert posh("list", "cheeses").exit_code == 2
    assert posh("list", "maps", "--library", "kitchen.py").exit_code == 2
    for subject in "plans", "maps", "worlds", "primitives":
        result = posh("list", subject, "--world", "rtss")
        assert (result.exit_code, "did you mean 'rts'?" in result.stderr) == (1, True)
