"""`posh draw`."""

import os
import re
import subprocess
import sys
import zlib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from tests.support.qt import needs_qt

pytestmark = needs_qt

PLAN = """(
  (C rush nil nil (elements ((early-pool nil build_spawning_pool))))
  (RDC life nil (drives ((attack-enemy (trigger ((shown_force_size 3 >=))) attack)) ((grow nil rush)))))
"""


@pytest.fixture(autouse=True)
def in_a_folder_with_a_plan(tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path_factory.mktemp("plans"))
    Path("rush.lap").write_text(PLAN)


def draw(*arguments):
    """In a process of its own, with no display, as on a server."""
    blind = {
        k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [sys.executable, "-c", "from posh_cli.main import main; main()", "draw", *arguments]
    return subprocess.run(command, env=blind, capture_output=True, text=True)


def words_of(file):
    return {node.text for node in ElementTree.parse(file).iter("{http://www.w3.org/2000/svg}text")}


def test_an_svg_has_the_whole_plan_as_text(tmp_path):
    done = draw("rush.lap", "-o", tmp_path / "a.svg")
    assert (done.returncode, done.stderr) == (0, "")
    assert {"attack-enemy", "early-pool", "shown_force_size", "≥ 3"} <= words_of(tmp_path / "a.svg")
    assert "+ Add drive" not in words_of(tmp_path / "a.svg")


def test_depth_and_focus_choose_what_is_drawn(tmp_path):
    draw("rush.lap", "-o", tmp_path / "a.svg", "--depth", "0", "--view", "overview")
    draw("rush.lap", "-o", tmp_path / "b.svg", "--focus", "rush")
    both = {"attack-enemy", "early-pool"}
    assert [words_of(tmp_path / name) & both for name in ("a.svg", "b.svg")] == [
        {"attack-enemy"},
        {"early-pool"},
    ]


def test_a_pdf_keeps_its_text_as_text(tmp_path):
    draw("rush.lap", "-o", tmp_path / "a.PDF")
    data = (tmp_path / "a.PDF").read_bytes()
    packed = re.findall(rb"/FlateDecode\s*>>\s*stream\n(.*?)endstream", data, re.DOTALL)
    assert b"/ToUnicode" in data
    assert b"".join(map(zlib.decompress, packed)).count(b" Tj") > 50


def test_the_print_view_is_black_and_white(tmp_path):
    draw("rush.lap", "-o", tmp_path / "a.png", "--view", "print")
    with Image.open(tmp_path / "a.png") as picture:
        colours = {colour for _, colour in picture.convert("RGB").getcolors(1 << 24)}
    assert {(0, 0, 0), (255, 255, 255)} <= colours
    assert all(red == green == blue for red, green, blue in colours)


@pytest.mark.parametrize(
    ("plan", "output", "more", "status", "said"),
    [
        ("passive", "a.jpg", [], 2, ".svg, .pdf or .png"),
        ("passive", "nowhere/a.svg", [], 1, "No such file"),
        ("rush.lap", "a.svg", ["--focus", "rsuh"], 1, "did you mean 'rush'"),
        ("missing.lap", "a.svg", [], 1, "cannot read the plan"),
    ],
)
def test_a_mistake_gets_a_message_and_no_file(tmp_path, plan, output, more, status, said):
    done = draw(plan, "-o", tmp_path / output, *more)
    assert done.returncode == status
    assert said in " ".join(done.stderr.replace("│", " ").split())
    assert "Traceback" not in done.stderr
    assert list(tmp_path.iterdir()) == []
