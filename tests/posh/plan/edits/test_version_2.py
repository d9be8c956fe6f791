"""Edits with the forms of version 2, and the edit that first needs one."""

import pytest

from posh import parse_plan
from posh.plan import edits
from posh.plan.edits import COLLECTION, Address, EditError, Place
from posh.plan.notation import spell

OLD = """\
; lap: 1
(
  (AP meal (sit(hungry) eat))

  (RDC life
    (drives
      ((flee (trigger ((wolves 3.0 >) ; many
                       (awake))) run(seconds 1)))
      ;~ ((nap (trigger (tired(wolves 3 <))) doze))
      ((single once))
      ((rest (trigger ((wolves 3 <) (food 3 >))) meal)))))
"""
TEXT = """\
; lap: 2
(
  ; Enough for one base.
  (const $drones 24)

  (AP opening (make(drone) make(zergling, 6) (or (rich) (count(drone) $drones >=))))

  (C keep vars($kind, $n=12) (goal ((count($kind) $n >=)))
    (elements
      ((more (trigger ((can_afford($kind)))) make($kind)))
      ((wait (trigger ((count(drone) $drones <) (poor))) idle))))

  (RDC life
    (drives
      ((defend (trigger ((or (rushed) ; early
                             (threat(natural) 2.0 >=)))) hold(army,ramp) (seconds 1)))
      ((open opening once))
      ((army keep(zergling, n=40)))
      ;~ ((air keep(mutalisk, $drones)))
      ((guard keep(hydralisk))))))
"""
PLAN = parse_plan(TEXT)
KEEP, OPENING, DRONES = (
    Address("competence", "keep"),
    Address("pattern", "opening"),
    Address("constant", "drones"),
)
MORE, WAIT = (Address("element", name, parent=KEEP) for name in ("more", "wait"))


def drive(name):
    return Address("drive", name, parent=COLLECTION)


def with_changes(text, *pairs):
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


def test_the_first_new_form_raises_the_header_and_spaces_what_would_become_calls():
    edit = edits.set_target(parse_plan(OLD), drive("rest"), "make(drone)")
    assert edit.plan.version == 2
    assert edits.apply(OLD, edit.patches) == with_changes(
        OLD,
        ("lap: 1", "lap: 2"),
        ("sit(", "sit ("),
        ("run(", "run ("),
        ("tired(", "tired ("),
        (" meal)", " make(drone))"),
    )
    assert not edit.plan.collection.drives[1].once
    assert edits.set_once(edit.plan, drive("rest"), True).plan.text.count("lap: 2") == 1


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_a_plan_with_no_header_is_given_one(start):
    edit = edits.set_once(parse_plan(f"{start}; Mine.\r\n((DC a (drives ((b c nil)))))"), drive("b"), True)
    assert edit.plan.text == f"{start}; lap: 2\r\n; Mine.\r\n((DC a (drives ((b c nil once)))))"


@pytest.mark.parametrize("typed", ["not dark", "(dark and cold) and wet()", 'tag == "$x"'])
def test_what_version_1_can_say_leaves_the_plan_in_it(typed):
    edit = edits.set_guard(parse_plan(OLD), drive("rest"), typed)
    assert edit.plan.version == 1
    assert edits.new_plan().version == 1


@pytest.mark.parametrize("old", ["(not food)", "(or)", ";~ (and 1 >)\n"])
def test_a_sense_that_would_become_an_operator_stops_the_raise(old):
    with pytest.raises(EditError, match="is a word of the language, and line 11 uses it"):
        edits.add_constant(parse_plan(OLD.replace("(food 3 >)", old)), "gap", "1")


def test_clauses_that_go_into_an_or_keep_their_spelling_and_comments():
    plan = edits.set_guard(parse_plan(OLD), drive("flee"), "awake or wolves > 3").plan
    assert "(or (awake) (wolves 3.0 >))" in plan.text
    assert "; many" in plan.text


@pytest.mark.parametrize(
    ("edit", "arguments", "changes"),
    [
        (
            edits.set_guard,
            (drive("defend"), "rushed or threat(main) > 2"),
            [("(natural) 2.0 >=", "(main) 2.0 >")],
        ),
        (
            edits.set_guard,
            (drive("defend"), "rushed or threat(natural) >= 2 or x"),
            [("2.0 >=)", "2.0 >=) (x)")],
        ),
        (
            edits.set_target,
            (drive("defend"), "send(army, $drones)"),
            [("hold(army,ramp)", "send(army,$drones)")],
        ),
        (edits.set_target, (drive("army"), "keep(zergling, 40)"), [("n=40", "40")]),
        (edits.set_clause, (Address("step", "make", 1, OPENING), "make(zergling, 8)"), [(", 6)", ", 8)")]),
        (
            edits.add_step,
            (Place(OPENING, "first"), "a and b(1)"),
            [("(make(drone)", "((and (a) (b(1))) make(drone)")],
        ),
        (edits.set_once, (drive("open"), False), [(" once", "")]),
        (edits.set_once, (drive("defend"), True), [("(seconds 1)", "(seconds 1) once")]),
        (edits.set_period, (drive("open"), "2 s"), [(" once", " (seconds 2) once")]),
        (edits.set_period, (KEEP, "2 s"), [("=12)", "=12) (seconds 2)")]),
        (edits.rename, ("keep", "have"), [("keep", "have")]),
        (edits.rename, ("count", "total"), [("count(", "total(")]),
        (edits.rename_constant, ("drones", "$workers"), [("$drones", "$workers")]),
        (edits.set_constant, ("$drones", "30.0"), [(" 24", " 30.0")]),
        (edits.add_constant, ("home", '"the main"'), [("24)", '24)\n  (const $home "the main")')]),
        (
            edits.remove_constant,
            ("drones",),
            [("  ; Enough for one base.\n  (const $drones 24)\n\n", ""), ("$drones", "24")],
        ),
        (
            edits.set_parameters,
            (KEEP, "what, $many=12"),
            [("$kind", "$what"), ("$n", "$many"), ("n=40", "many=40")],
        ),
        (
            edits.set_parameters,
            (KEEP, "$n, $kind"),
            [
                ("$kind, $n=12", "$n, $kind"),
                ("zergling, n=40", "kind=zergling, n=40"),
                ("mutalisk, $drones", "$drones, mutalisk"),
                ("(hydralisk)", "(12, hydralisk)"),
            ],
        ),
        (edits.set_parameters, (OPENING, "$drones=9"), [("AP opening", "AP opening vars($drones=9)")]),
    ],
)
def test_an_edit_changes_only_what_it_must(edit, arguments, changes):
    assert edit(PLAN, *arguments).plan.text == with_changes(TEXT, *changes)


@pytest.mark.parametrize(
    ("edit", "arguments", "why"),
    [
        (edits.set_guard, (drive("open"), "a > $drone"), r"did you mean '\$drones'"),
        (edits.set_guard, (drive("open"), "a > $kind"), "no constant or parameter"),
        (edits.set_guard, (drive("open"), "`or`"), "word of the language"),
        (edits.set_target, (drive("open"), "keep"), "needs the argument 'kind'"),
        (edits.set_target, (drive("open"), "keep(a, m=1)"), "no parameter 'm'"),
        (edits.delete, (DRONES,), "line 6 needs the constant"),
        (edits.mute, (DRONES,), "line 6 needs the constant"),
        (edits.add_constant, ("drones", "1"), "already a constant"),
        (edits.rename_constant, ("drones", "n"), "already means a parameter"),
        (edits.set_parameters, (KEEP, "$kind"), r"needs the parameter '\$n'"),
        (edits.set_parameters, (KEEP, "$kind, $drones=1"), "already means a constant"),
        (edits.set_parameters, (KEEP, "$kind, $n=12, $at"), "give it a default"),
        (edits.move, (MORE, Place(COLLECTION)), "no such parameter among the drives"),
        (edits.extract_competence, ([drive("open")], "k"), "only once"),
    ],
)
def test_a_refusal_says_why(edit, arguments, why):
    with pytest.raises(EditError, match=why):
        edit(PLAN, *arguments)


def test_a_parameter_hides_a_constant_of_its_name():
    plan = edits.add_constant(PLAN, "n", "5").plan
    plan = edits.set_guard(plan, drive("open"), "gas > $n").plan
    assert [use.address.root for use in edits.find_uses(plan, "$n")] == [COLLECTION]
    assert edits.variables_at(plan, MORE) == ("$kind", "$n", "$drones")
    with pytest.raises(EditError, match="that name means a parameter"):
        edits.move(plan, drive("open"), Place(KEEP))


def test_a_drive_that_becomes_an_element_loses_once():
    assert "((open opening))" in edits.move(PLAN, drive("open"), Place(KEEP)).plan.text


def test_an_extracted_competence_takes_parameters_and_is_chosen_exactly_when_its_elements_were():
    plan = edits.extract_competence(PLAN, [MORE, WAIT], "grow").plan
    [caller] = plan.definitions[1].elements
    assert edits.show_guard(caller.trigger) == "can_afford($kind) or (count(drone) < $drones and poor)"
    assert (spell(caller.target), edits.show_parameters(plan.definitions[2])) == (
        "grow($kind)",
        "$kind",
    )


def test_a_number_becomes_a_constant_with_its_equals_of_the_same_sense():
    plan = parse_plan(OLD)
    [three] = edits.literals_in(edits.locate(plan, drive("flee")))
    assert [one.span.line for one in edits.equal_literals(plan, three)] == [11]
    assert edits.suggest_constant_name(plan, three) == "$wolves"
    assert "(wolves 3 <) (food" in edits.make_constant(plan, three, "pack").plan.text
    text = edits.make_constant(plan, three, "pack", equal_too=True).plan.text
    assert "(\n  (const $pack 3.0)\n\n  (AP" in text
    assert "(wolves $pack >)" in text
    assert "(wolves $pack <) (food 3 >)" in text


def test_an_argument_becomes_a_constant_unless_a_parameter_would_hide_it():
    _, six = edits.literals_in(edits.locate(PLAN, Address("step", "make", 1, OPENING)))
    assert edits.suggest_constant_name(PLAN, six) == "$make_zergling"
    assert "make(zergling, $lings)" in edits.make_constant(PLAN, six, "lings").plan.text
    with pytest.raises(EditError, match="which is 24"):
        edits.make_constant(PLAN, six, "drones")
    [drone] = edits.literals_in(edits.locate(PLAN, WAIT))
    with pytest.raises(EditError, match="already means a parameter"):
        edits.make_constant(PLAN, drone, "kind")


def test_prose_is_not_taken_for_a_muted_form():
    plan = parse_plan(
        TEXT.replace("; Enough for one base.", "; (use sparingly)").replace("(poor)", "\n; (or so)\n")
    )
    assert [item.kind for item in edits.outline(plan)][:2] == ["constant", "pattern"]
    assert len(edits.locate(plan, WAIT.guard).children) == 1
