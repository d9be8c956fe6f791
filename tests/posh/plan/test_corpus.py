"""Real plans, by the people who made and used the earlier engines."""

import pytest

from posh import load_plan
from posh.plan.checks import check_plan, read_draft
from tests.support.corpus import CORPUS, manifest, needs_corpus

pytestmark = needs_corpus

SOUND = [r["file"] for r in manifest() if r["well-formed"] == "yes" and "lap" in r["dialect"].split()]
FOREIGN = [(r["file"], r["dialect"].split()[0]) for r in manifest() if "lap" not in r["dialect"].split()]
FLAWED = {
    "abod3/POSHBot.lap": [(1, "stray-text")],
    "jyposh/defendbot.lap": [(5, "no-collection")],
    "jyposh/risk-assess.lap": [(35, "missing-item"), (35, "unclosed-bracket")],
    "scbot/PSCB-3HatchHydra-v2.lap": [(37, "empty-competence"), (51, "empty-competence")],
    "starcraftbod/starcraft-protoss-simple.lap": [(18, "unknown-unit")],
    "starcraftbod/starcraft-zergling-hydra-muta.lap": [
        (line, "missing-brackets") for line in (405, 443, 448)
    ],
}


@pytest.mark.parametrize("name", SOUND)
def test_a_valid_plan_loads_cleanly_and_saves_back(name, tmp_path):
    plan = load_plan(CORPUS / name)
    plan.save(tmp_path / "copy.lap")
    assert plan.warnings == ()
    assert (tmp_path / "copy.lap").read_bytes() == (CORPUS / name).read_bytes()


@pytest.mark.parametrize(("name", "dialect"), FOREIGN)
def test_another_format_is_refused_by_name(name, dialect):
    _, [found] = read_draft(CORPUS / name)
    assert found.code == "unsupported-format"
    assert dialect in found.message


@pytest.mark.parametrize("name", FLAWED)
def test_a_flaw_is_found_on_its_line(name):
    assert [(found.line, found.code) for found in read_draft(CORPUS / name)[1]] == FLAWED[name]


def test_each_of_many_unclosed_brackets_is_found_on_its_line():
    path = CORPUS / "abod3/test1.lap"
    lines = enumerate(path.read_text().splitlines(), 1)
    wrong = [number for number, line in lines if "((seconds" in line or "(goal ((goal" in line]
    assert [found.line for found in read_draft(path)[1] if found.code.endswith("-bracket")] == wrong


def test_structure_raises_only_these_alarms_and_each_was_read_and_is_true():
    found = [
        (name, each.line, each.code)
        for name in SOUND
        for each in check_plan(load_plan(CORPUS / name))
        if each.code != "unused-definition"
    ]
    assert found == [
        ("scbot/PSCB-3HatchHydra.lap", 128, "shadowed-element"),
        ("scbot/PSCB-3HatchHydra_full.lap", 191, "seconds-on-stepped-clock"),
    ]
