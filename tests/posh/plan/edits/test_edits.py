"""Each edit leaves the text as a person would have typed it."""

import difflib
from dataclasses import replace

import pytest

from posh import parse_plan
from posh.plan import edits
from posh.plan.edits import COLLECTION, Address, EditError, Patch, Place
from tests.posh.plan.edits.random_edits import muted_items

TEXT = """\
; lap: 1
(
  (AP meal (minutes 1) (sit eat))

  ; Food first.
  (C forage (minutes 1) (goal ((full)))
    (elements
      ((dine (trigger ((has_food))) meal 3))
      ((look (trigger ()) wander))
    )
  )

  (RDC life (goal ((dead)))
    (drives
      ; Wolves kill.
      ((flee (trigger ((wolves 0 >) (hidden 0 =))) run)) ; fast
      ((feed (trigger ((hunger 70.0 >=) (day))) forage (seconds 0.5))
       (drink (trigger ((thirst 5 >) (day))) sip (seconds 0.5)))
      ((rest (trigger ()) idle))
    )
  )
)
"""
PLAN = parse_plan(TEXT)
FLEE, FEED, DRINK, REST = (
    Address("drive", name, parent=COLLECTION) for name in ("flee", "feed", "drink", "rest")
)
MEAL, FORAGE = Address("pattern", "meal"), Address("competence", "forage")
DINE, LOOK = (Address("element", name, parent=FORAGE) for name in ("dine", "look"))
SIT, EAT = (Address("step", name, parent=MEAL) for name in ("sit", "eat"))
WOLVES = Address("clause", "wolves", parent=FLEE.guard)

JAVA = """\
(
\t(RDC life (goal ((dead)))
\t\t(drives
\t\t\t;(
\t\t\t;\t(hide (trigger ((wolves 0 >)
\t\t\t;\t\t(tired))) burrow(seconds 1.0))
\t\t\t;)
\t\t\t(
\t\t\t\t; (see above)
\t\t\t\t(rest (trigger ((tired))) sleep(seconds 1.0))
\t\t\t\t; (play (trigger ((bored))) romp(seconds 1.0))
\t\t\t)
\t\t)
\t)
)
""".replace("\n", "\r\n")


def added(edit, before=TEXT):
    """The lines that are new."""
    lines = difflib.ndiff(before.splitlines(), edit.plan.text.splitlines())
    return [line[2:] for line in lines if line[0] == "+"]


def ranks(plan, parent=COLLECTION):
    """Like `flee | feed drink | ~rest`."""
    groups = {}
    for item in edits.locate(plan, parent).children:
        groups.setdefault(item.rank, []).append(("~" if item.muted else "") + item.address.name)
    return " | ".join(map(" ".join, groups.values()))


def test_a_plan_is_built_from_nothing():
    plan = edits.new_plan("rts", "Rush")
    assert [warning.code for warning in plan.warnings] == ["empty-collection"]
    plan = edits.add_drive(plan, "attack", "strike", "force_size >= 70 and not is_attacking", "500 ms").plan
    plan = edits.add_competence(plan, "strike", "won").plan
    plan = edits.add_element(plan, Place(Address("competence", "strike")), "go", "charge", retries=2).plan
    plan = edits.add_pattern(plan, "charge", ["gather", "gap < 3", "attack"]).plan
    assert (
        plan.text
        == """\
; lap: 1
; world: rts
(
  (documentation "Rush" "" "")

  (AP charge (minutes 1) (gather (gap 3 <) attack))

  (C strike (minutes 1) (goal ((won)))
    (elements
      ((go (trigger ()) charge 2))
    )
  )

  (RDC life (goal ())
    (drives
      ((attack (trigger ((force_size 70 >=) (is_attacking 0 =))) strike (seconds 0.5)))
    )
  )
)
"""
    )


@pytest.mark.parametrize(
    ("edit", "arguments", "old", "new"),
    [
        (edits.set_label, (REST, "doze"), "(rest ", "(doze "),
        (edits.set_target, (REST, "sleep"), "idle", "sleep"),
        (edits.set_period, (REST, "2 min"), "idle", "idle (minutes 2)"),
        (edits.set_period, (FEED, ""), "forage (seconds 0.5)", "forage"),
        (edits.set_period, (MEAL, "10 hz"), "meal (minutes 1)", "meal (hz 10)"),
        (edits.set_period, (MEAL, ""), "meal (minutes 1)", "meal (seconds 0)"),
        (edits.set_retries, (DINE, None), "meal 3", "meal"),
        (edits.set_retries, (LOOK, 2), "wander", "wander 2"),
        (edits.set_kind, ("srdc",), "RDC", "SRDC"),
        (edits.set_world, ("wumpus",), "; lap: 1\n", "; lap: 1\n; world: wumpus\n"),
        (edits.set_documentation, ("A; b", "", "c"), "1\n(\n", '1\n(\n  (documentation "A; b" "" "c")\n'),
        (edits.set_note, (FLEE, "One\n\nTwo"), "; Wolves kill.", "; One\n      ;\n      ; Two"),
        (edits.set_note, (FORAGE, ""), "  ; Food first.\n", ""),
        (edits.set_note, (DRINK, "Often."), "(drink", "; Often.\n       (drink"),
        (
            edits.set_guard,
            (FLEE, "not hidden and wolves > 1"),
            "(wolves 0 >) (hidden 0 =)",
            "(hidden 0 =) (wolves 1 >)",
        ),
        (edits.set_guard, (FEED, "hunger >= 70 and safe and day"), "70.0 >=)", "70.0 >=) (safe)"),
        (edits.set_guard, (COLLECTION, ""), "((dead))", "()"),
        (edits.set_clause, (EAT, "chew"), "eat)", "chew)"),
        (edits.add_step, (Place(SIT, "after"), "food > 0"), "sit", "sit (food 0 >)"),
        (edits.add_clause, (Place(REST), "not day"), "()) idle", "((day 0 =))) idle"),
        (edits.delete, (WOLVES,), "(wolves 0 >) ", ""),
        (edits.delete, (FLEE.guard,), "(wolves 0 >) (hidden 0 =)", ""),
        (edits.delete, (MEAL,), "  (AP meal (minutes 1) (sit eat))\n\n", ""),
        (edits.delete, (DRINK,), "\n       (drink (trigger ((thirst 5 >) (day))) sip (seconds 0.5))", ""),
        (edits.duplicate, (REST,), "idle))\n", "idle))\n      ((rest-2 (trigger ()) idle))\n"),
        (edits.mute, (FLEE,), "((flee", ";~ ((flee"),
        (edits.mute, (SIT,), "sit ", ";~ sit \\\n" + " " * 24),
        (edits.move_down, (SIT,), "sit eat", "eat sit"),
        (edits.rename, ("meal", "lunch"), "meal", "lunch"),
        (edits.rename, ("day", "light"), "(day)", "(light)"),
    ],
)
def test_an_edit_changes_only_what_it_must(edit, arguments, old, new):
    assert edit(PLAN, *arguments).plan.text == TEXT.replace(old, new)


def test_a_new_threshold_is_one_token():
    at = TEXT.index("70.0")
    assert edits.set_guard(PLAN, FEED, "hunger >= 75 and day").patches == (Patch(at, at + 4, "75"),)


def test_an_edit_that_changes_nothing_has_no_patches():
    for edit in (
        edits.set_guard(PLAN, FEED, "hunger>=70 AND day"),
        edits.set_period(PLAN, FEED, "500 ms"),
        edits.move_up(PLAN, FLEE),
        edits.move(PLAN, REST, Place(FEED, "after")),
        edits.leave_group(PLAN, REST),
    ):
        assert (edit.patches, edit.plan) == ((), PLAN)


@pytest.mark.parametrize(
    ("edit", "arguments", "expected"),
    [
        (edits.move_down, (FLEE,), "feed drink | flee | rest"),
        (edits.move_up, (DRINK,), "flee | drink feed | rest"),
        (edits.move_up, (FEED,), "flee | feed | drink | rest"),
        (edits.move, (REST, Place(COLLECTION, "first")), "rest | flee | feed drink"),
        (edits.move, (FLEE, Place(DRINK, "join-before")), "feed flee drink | rest"),
        (edits.move, (DRINK, Place(FEED, "before")), "flee | drink | feed | rest"),
        (edits.join_group, (REST,), "flee | feed drink rest"),
        (edits.leave_group, (DRINK,), "flee | feed | drink | rest"),
        (edits.mute, (FEED,), "flee | ~feed drink | rest"),
    ],
)
def test_ranks(edit, arguments, expected):
    result = edit(PLAN, *arguments)
    assert (ranks(result.plan), result.selected) == (expected, arguments[0])


def test_comments_go_into_a_group_and_out_again():
    joined = edits.move(PLAN, FLEE, Place(DRINK, "join-after"))
    assert (
        "0.5))\n       ; Wolves kill.\n       (flee (trigger ((wolves 0 >) (hidden 0 =))) run)) ; fast\n"
        in joined.plan.text
    )
    assert edits.move(joined.plan, FLEE, Place(COLLECTION, "first")).plan.text == TEXT


def test_a_drive_moved_into_a_competence_loses_its_period():
    edit = edits.move(PLAN, DRINK, Place(LOOK, "before"))
    assert added(edit)[0] == "      ((drink (trigger ((thirst 5 >) (day))) sip))"
    assert edit.selected == Address("element", "drink", parent=FORAGE)


def test_a_plan_loads_with_its_last_drive_element_and_step_gone():
    for remove in edits.delete, edits.mute:
        plan = PLAN
        for address in FLEE, FEED, DRINK, REST, DINE, LOOK, SIT, EAT:
            plan = remove(plan, address).plan
        assert {warning.code for warning in plan.warnings} == {"empty-collection", "empty-competence"}
        assert [step.text for step in plan.definitions[0].steps] == ["idle"]
    for address in EAT, SIT, LOOK, DINE, REST, DRINK, FEED, FLEE:
        plan = edits.unmute(plan, address).plan
    assert plan.text == TEXT


def test_a_deletion_selects_the_neighbour():
    assert [edits.delete(PLAN, address).selected for address in (FLEE, REST)] == [FEED, DRINK]


def test_a_muted_item_is_read_with_its_note_and_true_spans_and_follows_a_rename():
    plan = edits.rename(edits.mute(PLAN, FORAGE).plan, "meal", "lunch").plan
    (forage,) = muted_items(plan)
    target = forage.children[0].node.target
    assert (forage.note, plan.text[target.span.start : target.span.end]) == ("Food first.", "lunch")
    assert plan.text.splitlines()[target.span.line - 1][target.span.column - 1 :].startswith("lunch")
    assert edits.address_at(plan, target.span.start) == DINE
    assert [(use.address, use.muted) for use in edits.find_uses(plan, "lunch")] == [(DINE, True)]


def test_java_abodes_disabled_elements_are_muted_and_its_prose_is_not():
    plan = parse_plan(JAVA)
    assert (ranks(plan), edits.locate(plan, REST).note) == ("~hide | rest ~play", "(see above)")
    edit = edits.unmute(plan, Address("drive", "hide", parent=COLLECTION))
    assert edit.plan.text == JAVA.replace(";(", "(").replace(";\t", "\t").replace(";)", ")")


def test_one_member_of_a_disabled_group_is_unmuted():
    plan = parse_plan("((RDC life (drives\n  ;((a (trigger ()) x)\n  ; (b (trigger ()) y))\n)))")
    assert ranks(edits.unmute(plan, Address("drive", "b", parent=COLLECTION)).plan) == "~a b"


def test_new_text_follows_the_files_layout_and_line_ends():
    edit = edits.add_drive(parse_plan(JAVA), "eat", "graze")
    new = "\t\t\t(\r\n\t\t\t\t(eat (trigger ()) graze)\r\n\t\t\t)\r\n"
    assert edit.plan.text == JAVA.replace("\n\t\t)\r\n", f"\n{new}\t\t)\r\n")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(C k nil nil)", "(C k (seconds 2) (goal ((done))) (elements\n"),
        ("(C k)", "(C k (seconds 2) (goal ((done))) (elements\n"),
        ('(C k nil (goal nil) "why")', "(C k (seconds 2) (goal ((done))) (elements\n"),
    ],
)
def test_parts_that_were_left_out_are_filled_in(old, new):
    plan, k = parse_plan(f"({old})"), Address("competence", "k")
    plan = edits.set_period(edits.set_guard(plan, k, "done").plan, k, "2 s").plan
    plan = edits.add_drive(edits.add_element(plan, Place(k), "e").plan, "d", "k").plan
    assert new in plan.text
    assert (ranks(plan), ranks(plan, k)) == ("d", "e")


def test_extracting_keeps_the_shared_clauses_and_period_outside():
    edit = edits.extract_competence(PLAN, [DRINK, FEED], "needs")
    assert (
        """
  (C needs (minutes 1) (goal ())
    (elements
      ((feed (trigger ((hunger 70.0 >=) (day))) forage)
       (drink (trigger ((thirst 5 >) (day))) sip))
    )
  )
"""
        in edit.plan.text
    )
    assert "; fast\n      ((needs (trigger ((day))) needs (seconds 0.5)))\n      ((rest" in edit.plan.text
    assert edit.selected == Address("drive", "needs", parent=COLLECTION)


def test_a_piece_brings_its_definitions_in_the_new_files_layout():
    edit = edits.paste(parse_plan(JAVA), edits.copy(PLAN, FEED), REST)
    assert [definition.name.text for definition in edit.plan.definitions] == ["meal", "forage"]
    assert "\t; Food first.\r\n\t(C forage (minutes 1) (goal ((full)))\r\n\t\t(elements\r\n" in edit.plan.text
    assert (ranks(edit.plan), edit.selected) == ("~hide | rest ~play | feed", FEED)


def test_pasting_reuses_identical_definitions():
    respelt = parse_plan(TEXT.replace("(minutes 1) (sit", "(seconds 60.0)\n(sit"))
    edit = edits.paste(respelt, edits.copy(PLAN, FEED))
    assert added(edit, respelt.text) == [
        "      ((feed-2 (trigger ((hunger 70.0 >=) (day))) forage (seconds 0.5)))"
    ]
    assert edit.selected == replace(FEED, name="feed-2")


def test_pasting_renames_a_clashing_definition_and_whatever_leads_to_it():
    plan = edits.paste(edits.delete(PLAN, SIT).plan, edits.copy(PLAN, FEED)).plan
    assert [definition.name.text for definition in plan.definitions] == [
        "meal",
        "meal-2",
        "forage",
        "forage-2",
    ]
    assert plan.collection.drives[-1].target.text == "forage-2"
    assert plan.definitions[-1].elements[0].target.text == "meal-2"


def test_the_clipboards_first_format_and_plain_source_can_be_pasted():
    stored = "; lap piece 1: drive\n(AP nap (minutes 1) (lie doze))\n\n; Zzz.\n(c (trigger ((tired))) nap)\n"
    plan = edits.paste(PLAN, stored).plan
    plan = edits.paste(plan, "((snack (trigger ((peckish))) meal))", FLEE).plan
    assert ranks(plan) == "flee | snack | feed drink | rest | c"
    assert edits.locate(plan, Address("drive", "c", parent=COLLECTION)).note == "Zzz."


@pytest.mark.parametrize(
    ("edit", "arguments", "why"),
    [
        (edits.set_label, (REST, "lie down"), "cannot have a space"),
        (edits.set_target, (REST, "make zergling 6"), "as in 'make.zergling, 6.'"),
        (edits.set_target, (REST, "NIL"), "cannot be a name"),
        (edits.set_note, (REST, "((a (trigger ()) b))"), "read back as a muted item"),
        (edits.set_note, (REST, "a\0"), r"U\+0000"),
        (edits.set_documentation, ('say "no"', "", ""), "double quote"),
        (edits.rename, ("meal", "forage"), "already a competence"),
        (edits.rename, ("meal", "run"), "already in use, on line 16"),
        (edits.rename, ("run", "meal"), "already a pattern"),
        (edits.add_step, (Place(MEAL, "first"), "forage"), "no step can follow"),
        (edits.move, (SIT, Place(COLLECTION)), "no step can go into the collection"),
        (edits.delete, (COLLECTION,), "cannot be done to the collection"),
        (edits.delete, (Address("pattern", "gone"),), "no pattern 'gone'"),
        (edits.extract_competence, ([FLEE, REST], "k"), "next to each other"),
        (edits.extract_competence, ([DRINK, REST], "k"), "periods"),
        (edits.paste, ("Dear Sir (or Madam)",), "not a piece"),
        (edits.paste, ("(dear sir)",), "not a piece"),
        (edits.paste, ("; lap piece 3: drive\n(a b)",), "newer version"),
        (edits.paste, ("; lap piece 1: drive\n(a meal)",), "here that is a pattern"),
    ],
)
def test_a_refusal_says_why(edit, arguments, why):
    with pytest.raises(EditError, match=why):
        edit(PLAN, *arguments)


def test_a_windows_file_takes_only_its_own_characters():
    plan = replace(PLAN, encoding="windows-1252")
    assert edits.set_note(plan, REST, "café €").plan.encoding == "windows-1252"
    with pytest.raises(EditError, match="Windows-1252, which has no '休'"):
        edits.set_note(plan, REST, "休む")
