"""Reading only what an edit has changed gives just what reading the whole text does."""

from dataclasses import fields
from random import Random

import pytest

from plans import shipped
from posh import load_plan, parse_plan
from posh.plan.edits import reread_plan
from posh.plan.model import Node
from posh.plan.reader import read_plan
from tests.support.depth import sample, tries

SMALL = """; lap: 2
(
  (const $n 3)
  (AP first (idle)) ; a remark
  (C second (goal ((done))) (elements
    ; inside
    ((one (trigger ((count $n <))) first "a
    note"))))
  (AP third (idle)) (AP fourth (idle))
  (C empty (goal ((done))) (elements))
  (AP fifth (idle))
  (RDC life (drives ((live second))))
)
"""
PIECES = ["(", ")", '"', ";", "\n", "\r", " ", "x", "1", "", "(AP new (idle))\n", "\u201c", ")\n(", "(C c "]


def contents(part):
    if isinstance(part, Node):
        return type(part), [contents(getattr(part, one.name)) for one in fields(part) if one.name != "used"]
    return list(map(contents, part)) if isinstance(part, tuple | list) else part


def assert_same(old, text):
    found = reread_plan(old, text, old.file, old.used_texts)
    assert contents(found) == contents(read_plan(text, old.file, old.used_texts)), text


def typed_over(text, random):
    for _ in range(random.choice([1, 1, 2])):
        at = random.randrange(len(text))
        text = text[:at] + random.choice(PIECES) + text[at + random.choice([0, 0, 1, 20]) :]
    return text


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_random_typing_in_a_small_plan(line_end):
    old, random = parse_plan(SMALL.replace("\n", line_end)), Random(1)
    for _ in range(tries(100)):
        assert_same(old, typed_over(old.text, random))


@pytest.mark.parametrize("path", sample(shipped().values(), 3), ids=lambda path: path.stem)
def test_random_typing_in_a_shipped_plan(path):
    old, random = load_plan(path), Random(2)
    for _ in range(3):
        assert_same(old, typed_over(old.text, random))


@pytest.mark.parametrize(
    ("before", "after"),
    [("lap: 2", "lap: 1"), ("  (AP fifth", ";  (AP fifth"), ("3)", "3))"), ("; lap: 2\n", '; lap: 2\n"\n')],
)
def test_an_edit_that_changes_the_meaning_of_the_rest(before, after):
    assert_same(parse_plan(SMALL), SMALL.replace(before, after))


def test_definitions_before_an_edit_are_kept_as_they_are():
    old = parse_plan(SMALL)
    new, _ = reread_plan(old, SMALL.replace("live", "be"), old.file, {})
    assert new.definitions[1] is old.definitions[1] and new.collection.drives[0].label.text == "be"
