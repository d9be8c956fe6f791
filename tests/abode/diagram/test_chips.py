import pytest

from abode.diagram.folds import MAX_DEPTH, Folds
from abode.diagram.index import ItemIndex
from abode.diagram.perspectives import lay_out
from abode.diagram.rows import unfold
from abode.diagram.scene import Label
from posh import parse_plan
from tests.abode.hive import DEFENCE, MAIN


@pytest.mark.parametrize(
    ("trigger", "reads"),
    [
        ("(a) (not (b))", "[a] [not b]"),
        ("(or (a) (b(x) c() >))", "[a] or [b(x) > c()]"),
        ("(a) (or (b) (not (and (c) (d))))", "[a] and ( [b] or not ( [c] and [d] ) )"),
        ("(not (a 0 =))", "not [not a]"),
    ],
)
def test_each_simple_test_has_a_chip(trigger, reads):
    plan = parse_plan(f"; lap: 2\n((RDC life (drives ((it (trigger ({trigger})) go)))))")
    words = []
    for chip in unfold(ItemIndex(plan), Folds())[0].children[0].clauses:
        inside = " ".join(filter(None, ["not" * chip.negated, chip.sense, chip.test]))
        words += [*chip.before, f"[{inside}]", *chip.after]
    assert " ".join(words) == reads


@pytest.mark.parametrize("drawing", ["logic", "overview", "print"])
def test_every_perspective_shows_the_new_forms(application, drawing):
    plan = parse_plan(MAIN, files={"parts/defence.lap": DEFENCE})
    cards = lay_out(drawing, unfold(ItemIndex(plan), Folds(MAX_DEPTH))).cards.values()
    drawn = "".join(shape.text for card in cards for shape in card.shapes if isinstance(shape, Label))
    for words in "enemy_rushingor", "once", "keep($kind, $n=12)", "make(zergling, 6)", "$drones = 24":
        assert words in drawn
    assert all([chip for chip, _ in card.tests] == list(card.row.clauses) for card in cards)
