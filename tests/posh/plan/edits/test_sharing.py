"""Uses, shared files, and pieces that go from one plan to another."""

from pathlib import Path

import pytest

from posh import load_plan, parse_plan
from posh.plan import edits
from posh.plan.edits import COLLECTION, Address, EditError, Place

PART = """\
; lap: 2
(
  (const $spare 4)
  (AP supply ((free $spare <) make(overlord)))
)
"""
MINE = """\
; lap: 2
; world: rts
(
  (use "parts/basics.lap") ; Supply.
  (const $spare 6)
  (const $lings 12)

  ; Larvae first.
  (AP batch vars($kind) (make($kind, $lings)))

  (C army (elements
    ((room supply))
    ((more batch(zergling)))))

  (RDC life
    (drives
      ((grow (trigger ((count(zergling) $lings <))) army))
      ((again army))
      ((rest (trigger ((tired))) idle))
    )
  )
)
"""
OLD = "(\n  (RDC life\n    (drives\n      ((wait sit(seconds 1)))\n    )\n  )\n)\n"
ARMY, BATCH, USE = (
    Address("competence", "army"),
    Address("pattern", "batch"),
    Address("use", "parts/basics.lap"),
)
GROW, AGAIN, REST = (Address("drive", name, parent=COLLECTION) for name in ("grow", "again", "rest"))


def saved(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return load_plan(path)


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved("a/parts/basics.lap", PART)
    return saved("a/mine.lap", MINE)


def names(plan):
    return [item.address.name for item in edits.outline(plan)][:-1]


def test_two_drives_that_share_a_clashing_competence_bring_one_copy_of_it():
    text = "((AP p (a)) (C k (elements ((e p)) ((f k)))) (RDC life (drives ((grow k)) ((again k)))))"
    source, plan = parse_plan(text), parse_plan(text.replace("(a)", "(b)"))
    for address in (GROW, AGAIN, GROW):
        plan = edits.paste(plan, edits.copy(source, address)).plan
    assert names(plan) == ["p", "p-2", "k", "k-2"]
    assert [drive.target.text for drive in plan.collection.drives] == ["k", "k", "k-2", "k-2", "k-2"]


def test_a_piece_brings_its_uses_and_constants_into_an_old_plan_in_another_folder(mine):
    edit = edits.paste(saved("b/deep/old.lap", OLD), edits.copy(mine, GROW))
    assert edit.plan.version == 2
    assert names(edit.plan) == ["../../a/parts/basics.lap", "spare", "lings", "batch", "army"]
    assert "sit (seconds 1)" in edit.plan.text
    assert '.lap") ; Supply.' in edit.plan.text
    plan = edits.paste(saved("b/deep/old.lap", edit.plan.text), edits.copy(mine, AGAIN)).plan
    assert names(plan) == names(edit.plan)


def test_a_piece_with_no_new_form_leaves_an_old_plan_old_and_an_old_piece_keeps_its_meaning(mine):
    assert edits.paste(parse_plan(OLD), edits.copy(mine, REST)).plan.version == 1
    piece = edits.copy(parse_plan("((AP p (eat(hungry))) (DC l (drives ((rest p)))))"), REST)
    assert "(eat (hungry))" in edits.paste(mine, piece).plan.text


def test_a_constant_that_means_something_else_is_renamed(mine):
    other = saved("a/other.lap", MINE.replace("12", "20").replace("$spare 6", "$spare 8"))
    plan = edits.paste(edits.paste(other, edits.copy(mine, GROW)).plan, edits.copy(mine, AGAIN)).plan
    assert names(plan)[1:] == ["spare", "lings", "lings-2", "batch", "batch-2", "army", "army-2"]
    edit = edits.paste(other, edits.copy(mine, GROW.guard), REST)
    assert edits.show_guard(edits.locate(edit.plan, REST).node.trigger) == "count(zergling) < $lings-2"


def test_a_parameter_is_pasted_only_where_it_means_something(mine):
    piece = edits.copy(mine, Address("step", "make", parent=BATCH))
    assert "(make($kind, $lings) make($kind, $lings))" in edits.paste(mine, piece, BATCH).plan.text
    plan = edits.add_pattern(mine, "bare").plan
    with pytest.raises(EditError, match=r"uses '\$kind', and here no parameter"):
        edits.paste(plan, piece, Address("pattern", "bare"))
    plan = edits.set_parameters(plan, Address("pattern", "bare"), "$kind, $lings").plan
    assert (
        "(idle make($kind, $lings-2))"
        in edits.paste(plan, piece, Place(Address("pattern", "bare"))).plan.text
    )


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (OLD.replace("sit", "supply"), "'supply' is an action, and would become the pattern"),
        (OLD.replace("(\n", "((AP supply (x))\n", 1), "uses 'supply' of 'parts/basics.lap', but here"),
    ],
)
def test_a_pasted_use_may_change_no_meaning(mine, text, why):
    with pytest.raises(EditError, match=why):
        edits.paste(saved("a/old.lap", text), edits.copy(mine, GROW))


def test_a_piece_of_a_used_file_comes_with_the_plans_own_constant(mine):
    piece = edits.copy(mine, Address("step", "free", parent=Address("pattern", "supply")), "parts/basics.lap")
    assert piece == "; lap piece 2: step\n(const $spare 6)\n\n(free $spare <)\n"


def test_the_clipboards_second_format_can_be_pasted():
    stored = "; lap piece 2: drive\n(use zerg_basics)\n\n(const $few 9)\n\n(workers keep-drones($few) once)\n"
    plan = edits.paste(parse_plan(OLD), stored).plan
    assert names(plan) == ["zerg_basics", "few"]
    assert "((workers keep-drones($few) once))" in plan.text


def test_uses_are_added_and_removed(mine):
    old = saved("b/old.lap", OLD)
    edit = edits.add_use(old, Path("a/parts/basics.lap").absolute())
    assert edit.plan.text.startswith('; lap: 2\n(\n  (use "../a/parts/basics.lap")\n\n  (RDC')
    assert "(use zergling_rush)" in edits.add_use(edit.plan, "zergling_rush").plan.text
    assert not edits.delete(edit.plan, edit.selected).plan.used
    for file, why in [
        ("./parts/basics.lap", "already"),
        ("mine.lap", "itself"),
        ("parts/basic.lap", "did you mean"),
    ]:
        with pytest.raises(EditError, match=why):
            edits.add_use(mine, file)


def test_a_used_files_constant_is_set_in_the_plan(mine):
    plan = edits.remove_constant(mine, "spare").plan
    assert not edits.set_constant(plan, "spare", "4").patches
    assert names(edits.set_constant(plan, "spare", "5").plan)[1:3] == ["lings", "spare"]
    with pytest.raises(EditError, match="line 16 needs the constant"):
        edits.mute(edits.set_guard(plan, GROW, "free > $spare").plan, USE)


@pytest.mark.parametrize(
    ("edit", "arguments", "why"),
    [
        (edits.rename, ("supply", "room"), "comes from 'parts/basics.lap'"),
        (edits.rename, ("army", "supply"), "already in use"),
        (edits.rename, ("batch", "make"), "already in use"),
        (edits.rename, ("$spare", "room"), "would no longer get this one"),
        (edits.extract_competence, ([REST], "supply"), "already in use"),
        (edits.rebase_uses, ("a/parts/basics.lap",), "cannot take that file's place"),
    ],
)
def test_a_used_files_names_are_respected(mine, edit, arguments, why):
    with pytest.raises(EditError, match=why):
        edit(mine, *arguments)


def test_a_plan_saved_elsewhere_uses_the_same_files(mine):
    assert not edits.rebase_uses(mine, "a/copy.lap").patches
    moved = edits.rebase_uses(mine, "a/parts/moved.lap").plan
    assert saved(moved.file, moved.text).used_texts == moved.used_texts == {"basics.lap": PART}


def test_a_definition_moves_to_a_new_file_with_what_it_needs(mine):
    move = edits.move_to_shared_file(mine, ARMY, "parts/army.lap")
    assert move.moved == ("$lings", "batch", "army")
    assert move.shared.text == (
        '; lap: 2\n; world: rts\n(\n  (use "basics.lap")\n\n  (const $lings 12)\n\n  ; Larvae first.\n'
        "  (AP batch vars($kind) (make($kind, $lings)))\n\n"
        "  (C army (elements\n    ((room supply))\n    ((more batch(zergling)))))\n)\n"
    )
    assert names(move.edit.plan) == ["parts/basics.lap", "parts/army.lap", "spare"]
    assert not Path("a/parts/army.lap").exists()
    move.shared.save(move.shared.path)
    assert saved("a/mine.lap", move.edit.plan.text).used_texts == move.edit.plan.used_texts


def test_a_move_to_an_existing_file_keeps_what_both_files_mean(mine):
    shared = saved("a/parts/basics.lap", PART.replace("4)", "4) (const $lings 2)"))
    move = edits.move_to_shared_file(load_plan("a/mine.lap"), ARMY, "parts/basics.lap", shared)
    assert names(move.edit.plan) == ["parts/basics.lap", "spare", "lings"]
    assert [one.name.text for one in move.shared.definitions] == ["supply", "batch", "army"]
    for text, why in [
        ("((AP batch (x)))", "already has another pattern"),
        ("((AP p (batch)))", "in 'x.lap', 'batch' is an action"),
        ("((AP idle (x)))", "in this plan, 'idle' is an action"),
    ]:
        with pytest.raises(EditError, match=why):
            edits.move_to_shared_file(mine, BATCH, "x.lap", saved("a/x.lap", text))
