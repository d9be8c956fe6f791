"""What holds after any sequence of edits, on generated plans, the shipped ones and the corpus."""

import re
from collections import Counter
from pathlib import Path
from random import Random
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plans
from posh import PlanError, load_plan, parse_plan
from posh.plan import edits
from posh.plan.edits import EditError
from posh.plan.edits.core.items import walk
from posh.plan.notation import spell
from tests.posh.plan.edits.random_edits import items_of, muted_items, random_edit, random_plan
from tests.support.corpus import CORPUS
from tests.support.depth import sample, tries

FILES = [
    *sample(sorted(Path(plans.__file__).parent.rglob("*.lap")), 8),
    *sample(sorted(CORPUS.glob("*/*.lap")), 12),
]
REARRANGING = ("move", "move_up", "move_down", "join_group", "leave_group")
# These follow a name to wherever it is used.
FOLLOWING = ("set_label", "make_constant", "remove_constant", "set_parameters")
ADDING = (
    "add_drive",
    "add_element",
    "add_step",
    "add_clause",
    "add_competence",
    "add_pattern",
    "add_constant",
    "duplicate",
)
# What the generated edits may fairly be refused for. Breaking the text is not among them.
REFUSALS = (
    "cannot be done|can go|is muted|something muted|no clauses|at least one step|same one|already|into itself"
    "|no step can follow|contain each other|which has no|has no collection"
    "|needs the (constant|parameter|argument)|no constant or parameter|no such parameter|only once"
    "|has no value for|takes no arguments|takes at most|has no parameter|no parameter or constant"
)

seeded = settings(max_examples=tries(20))


def loaded(path):
    try:
        return load_plan(path)
    except PlanError:
        pytest.skip("not a valid .lap plan")


def meaning(item):
    """What an item means, apart from its children."""
    if item.kind in ("step", "clause"):
        return edits.show_clause(item.node)
    if item.group:
        return (
            item.node.label.text,
            spell(item.node.target),
            edits.show_guard(item.guard and item.guard.node),
        )
    return item.address.name


def count_items(plan):
    """Each drive, element and definition, with its note."""
    kinds = ("drive", "element", "competence", "pattern")
    items = [item for item in items_of(plan) if item.kind in kinds]
    return Counter((item.address.name, item.muted, item.note) for item in items)


def numbered_comments(plan):
    return Counter(re.findall(r"c[0-9]+\.", plan.text))


def text_of(plan, item):
    return plan.text[item.entry.start : item.entry.end]


def check(before, name, item, edit):
    after = edit.plan
    assert edits.apply(before.text, edit.patches) == after.text
    assert parse_plan(after.text, after.file, after.used_texts).version == after.version
    selected = edit.selected and edits.locate(after, edit.selected)
    if item is None and name not in ADDING:
        assert (
            list(map(meaning, items_of(before))) == list(map(meaning, items_of(after)))
            or not before.collection
        )
    elif name not in ("delete", "remove_constant") and edit.selected != (item and item.address.guard):
        assert selected
    if name not in ("delete", "remove_constant", "set_note", "set_guard") and (
        name != "paste" or item.kind not in ("trigger", "goal")
    ):
        assert not numbered_comments(before) - numbered_comments(after)
    if name in REARRANGING:
        assert (meaning(selected), selected.muted) == (meaning(item), item.muted)
        assert item.note in selected.note
        assert sum(bool(each.group) for each in items_of(after)) == sum(
            bool(each.group) for each in items_of(before)
        )
    if name in ADDING:
        assert not count_items(before) - count_items(after)
    if name in ("mute", "unmute"):
        assert (meaning(selected), selected.note, selected.muted) == (
            meaning(item),
            item.note,
            name == "mute",
        )
    # Stepping up or down is a swap, so the neighbour moves too and may be indented afresh.
    if after.version > before.version:
        check_the_rest_means_the_same(before, after, item, name)
    elif name not in (*FOLLOWING, "paste", "extract_competence", "move_up", "move_down"):
        check_the_rest_is_untouched(before, after, item, selected)


def check_the_rest_means_the_same(before, after, item, name):
    """Raising the version loses no clause or step, muted or live, but those that the edit is about."""
    touched = set(walk([item])) if item else set()
    old, new = (
        Counter(
            (meaning(one), one.muted)
            for one in walk(edits.outline(plan))
            if one.steps and not one.group and one not in touched
        )
        for plan in (before, after)
    )
    assert name == "make_constant" or not old - new


def check_the_rest_is_untouched(before, after, item, selected):
    """Every other live drive, element and definition keeps its bytes and its note."""
    involved = set()
    for each in (item, selected):
        while each:
            involved.add((each.address.name, each.group is None))
            each = each.parent
    now = Counter((text_of(after, other), other.note) for other in walk(edits.outline(after)))
    for other in items_of(before):
        inside = item and other.parent is item
        listed = other.group or other.kind in ("pattern", "competence")
        if (
            listed
            and not inside
            and not other.muted
            and (other.address.name, other.group is None) not in involved
        ):
            assert any(text == text_of(before, other) and other.note in note for text, note in now), other


def edit_and_undo(plan, random, count, version):
    original, undoing = plan.text, []
    for _ in range(count):
        name, item, arguments = random_edit(random, plan, version)
        try:
            edit = getattr(edits, name)(plan, *arguments)
            check(plan, name, item, edit)
            assert version > 1 or edit.plan.version == plan.version
        except EditError as error:
            assert re.search(REFUSALS, str(error)), f"{name}{arguments}\n{plan.text}"
            continue
        except AssertionError as error:
            error.add_note(f"{name}{arguments}\n{plan.text}\n{edit.plan.text}")
            raise
        undoing.append(edits.invert(plan.text, edit.patches))
        plan = edit.plan
    text = plan.text
    for patches in reversed(undoing):
        text = edits.apply(text, patches)
    assert text == original
    return plan


def mute_and_unmute(plan, items):
    for item in items:
        if (
            item.muted
            or item.kind in ("collection", "constant", "use")
            or (item.kind in ("trigger", "goal") and not item.node.conditions)
        ):
            continue
        muted = edits.mute(plan, item.address)
        reopened = parse_plan(muted.plan.text)
        assert muted.selected in [each.address for each in muted_items(reopened)]
        assert edits.unmute(reopened, muted.selected).plan.text == plan.text, muted.plan.text


@seeded
@given(st.integers(0, 2**32))
@pytest.mark.parametrize(("version", "edited_in"), [(1, 1), (1, 2), (2, 2)])
def test_edits_of_generated_plans(version, edited_in, seed):
    random = Random(seed)
    plan = edit_and_undo(parse_plan(random_plan(random, version)), random, 10, edited_in)
    mute_and_unmute(plan, random.sample(items_of(plan), min(4, len(items_of(plan)))))


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_edits_of_real_plans(path):
    plan, random = loaded(path), Random(path.name)
    edit_and_undo(plan, random, 6, 2)
    mute_and_unmute(plan, random.sample(items_of(plan), min(3, len(items_of(plan)))))
    for item in sample([item for item in items_of(plan) if item.guard and not item.guard.muted], 12):
        assert not edits.set_guard(plan, item.address, edits.show_guard(item.guard.node)).patches


@seeded
@given(st.text(max_size=12), st.sampled_from(["utf-8", "windows-1252", "utf-16-le"]))
def test_typed_text_survives_a_save_or_is_refused(tmp_path_factory, text, encoding):
    path = tmp_path_factory.getbasetemp() / "typed.lap"
    mark = "\ufeff" if encoding == "utf-16-le" else ""
    path.write_bytes(f"{mark}; é\r\n((RDC life (drives ((rest idle)))))".encode(encoding))
    drive = edits.Address("drive", "rest", parent=edits.COLLECTION)
    plain = re.sub("\r\n|[\r\u2028\u2029]", "\n", text)
    fields = [
        (lambda plan: edits.set_note(plan, drive, text), lambda plan: edits.locate(plan, drive).note.split()),
        (
            lambda plan: edits.set_documentation(plan, text, "", ""),
            lambda plan: edits.documentation_of(plan)[0],
        ),
        (lambda plan: edits.set_label(plan, drive, text), lambda plan: plan.collection.drives[0].label.text),
    ]
    for (edit, read), expected in zip(
        fields, (plain.split(), plain, normalize("NFC", text.strip())), strict=True
    ):
        try:
            edit(load_plan(path)).plan.save(path)
        except EditError as error:
            assert "break the plan" not in str(error)
        else:
            assert read(load_plan(path)) == expected
