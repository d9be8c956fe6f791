"""The page that `posh review --html` writes."""

import gzip
import json
import re
import shutil
from base64 import b64decode
from pathlib import Path

import pytest
from typer.testing import CliRunner

from posh.world.review import Curve
from posh_arena import read_recording, review_match
from posh_arena.review.page import writer
from posh_arena.review.page.axes import time_ticks, value_ticks
from posh_cli.main import app
from tests.support.browser import CHROMIUM, Browser
from tests.support.reviewed import MARKUP, full_review, record_pet

OLD = Path(__file__).parents[1] / "recording" / "samples" / "format-1.replay"
READY = "!document.getElementById('transport').hidden"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    made = Browser(tmp_path_factory.mktemp("profile"))
    yield made
    made.close()


def page_of(folder, review=full_review, **options):
    record_pet(folder / "pet.replay", **options)
    recording = read_recording(folder / "pet.replay")
    writer.write_page(recording, review(recording), folder / "pet.html")
    return folder / "pet.html"


def colour_at(browser, across):
    canvas = "document.querySelector('#map canvas')"
    pixel = f"getImageData({canvas}.width * {across}, {canvas}.height / 2, 1, 1).data"
    return bytes(browser.value(f"[...{canvas}.getContext('2d').{pixel}]")[:3]).hex()


def test_a_click_goes_to_the_moment_and_the_element(browser, tmp_path):
    browser.open(page := page_of(tmp_path))
    browser.until(READY)
    assert browser.texts(".row.succeeded b") == ["walk"]

    browser.click("#finding-0 h3 a")
    browser.until("clock.textContent == '0:07 / 0:20'")
    assert browser.texts("details[open] .row.chosen b") == ["gorge"]
    assert browser.texts(".row.succeeded b") == ["feed", "bite"]
    assert browser.texts(".clause.held") == ["hunger >= 3(3)"]
    assert browser.texts(".clause.blocked") == ["hunger > 9(3)"]
    assert browser.texts("figcaption > :last-child > :last-child") == ["70"]
    assert colour_at(browser, 7.5 / 21) != "808080" == colour_at(browser, 11.5 / 21)

    browser.click("#forward")
    assert browser.texts("#clock, .row.succeeded b") == ["0:08 / 0:20", "walk"]
    browser.click("#marks a")
    browser.until("clock.textContent == '0:11 / 0:20' && !fights.hidden")
    assert colour_at(browser, 11.5 / 21) != "808080"
    browser.click(".plot", across=0.22)
    assert browser.texts("#clock") == ["0:04 / 0:20"]
    browser.click("#scrubber", across=0.97)
    assert browser.texts("#clock") == ["0:19 / 0:20"]
    browser.click("#play")
    browser.until("clock.textContent == '0:20 / 0:20' && play.textContent == 'Play'")

    for part in "h1", "#findings", "#fights", "#build_orders", "#notes", "#armies", "#curves":
        assert MARKUP in browser.texts(part)[0]
    assert not browser.texts("i")
    assert not browser.errors
    assert [one for one in browser.requests if not one.startswith(("data:", "blob:"))] == [page.as_uri()]


def test_an_old_recording_plays_on_a_narrow_screen(browser, tmp_path):
    result = CliRunner().invoke(app, ["review", str(OLD), "--html", str(page := tmp_path / "old.html")])
    assert result.exit_code == 0, result.output
    browser.open(page, width=360)
    browser.until(READY)
    assert "drone\xa0×4" in browser.texts("#armies p")[0]
    assert browser.texts("figcaption b")[:2] == ["workers", "army"]
    assert browser.value("document.documentElement.scrollWidth") <= 360
    assert not browser.errors


def test_a_program_with_no_frames_has_its_plan_and_its_drawings(browser, tmp_path):
    browser.open(page_of(tmp_path, review_match, frames=False))
    browser.until(READY)
    assert browser.texts(".row.succeeded b") == ["walk"]
    assert browser.value("!map.hidden && follow.hidden") and not browser.texts("figure")
    assert not browser.errors


def test_what_is_too_large_is_thinned_and_the_page_says_so(tmp_path, monkeypatch):
    assert sum(writer._BUDGETS.values()) * 4 / 3 < 4_500_000
    monkeypatch.setitem(writer._BUDGETS, "frames", 600)
    text = page_of(tmp_path, seconds=400).read_text("utf-8")
    data = b64decode(re.search(r'id="data-frames">([^<]*)', text)[1])
    times = [one[0] for one in json.loads(gzip.decompress(data))["frames"]]
    assert len(data) <= 600 and (times[0], times[-1]) == (0, 400) and 2 < len(times) < 400
    assert "some frames are left out" in text


@pytest.mark.parametrize(
    ("name", "message"), [("old.replay", "must end in .html"), ("none/old.html", "cannot write")]
)
def test_a_bad_name_is_refused_and_nothing_is_lost(tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(tmp_path)
    shutil.copy(OLD, "old.replay")
    result = CliRunner().invoke(app, ["review", "old.replay", "--html", name])
    assert result.exit_code == 1 and message in result.output
    assert Path("old.replay").read_bytes() == OLD.read_bytes()


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ((0, 0), "0 1"),
        ((1, 2), "0 1 2"),
        ((4, 60), "0 20 40 60"),
        ((-0.3, 0.1), "-0.3 -0.2 -0.1 0 0.1"),
        ((5, 3093), "0 1,000 2,000 3,000 4,000"),
    ],
)
def test_an_axis_has_round_values(values, labels):
    assert " ".join(text for _, text in value_ticks(Curve("", "", (values,)))) == labels


def test_a_clock_that_starts_late_has_round_times():
    assert [text for _, text in time_ticks(570, 787, 5)] == ["10:00", "11:00", "12:00", "13:00"]
