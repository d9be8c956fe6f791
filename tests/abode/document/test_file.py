import pytest

from tests.abode.user import SAMPLE

ODD = SAMPLE.replace("big enough", "big\u00a0enough, café")
FILES = {
    "crlf": ODD.replace("\n", "\r\n").encode(),
    "cr": ODD.replace("\n", "\r").encode(),
    "mixed": ODD.replace("\n", "\r\n", 3).rstrip().encode(),
    "bom": ODD.encode("utf-8-sig"),
    "utf-16": ODD.encode("utf-16"),
    "windows": ODD.encode("cp1252"),
    "astral": ODD.replace("café", "🐛 \u2029 \u2028 🐛").encode(),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_save_changes_only_the_bytes_that_were_edited(user, kind):
    path = user.open(FILES[kind])
    user.press("Ctrl+2", "Ctrl+4", "Ctrl+S")
    assert path.read_bytes() == FILES[kind]
    user.retype_threshold("45")
    user.press("Ctrl+S")
    old, new = (text.encode("utf-16-le" if kind == "utf-16" else "ascii") for text in ("70", "45"))
    assert path.read_bytes() == FILES[kind].replace(old, new)


def test_new_lines_end_as_the_file_s_own_do(user):
    user.open(FILES["crlf"])
    user.press("Ctrl+4", "Ctrl+End")
    user.type("; one\n; two")
    assert user.text.endswith("\r\n; one\r\n; two")


def test_text_that_the_old_encoding_lacks_is_saved_as_utf_8(user):
    path = user.open(FILES["windows"])
    user.press("End", "N")
    user.type("龍\n")
    user.press("Ctrl+S")
    assert {"龍", "é"} <= set(path.read_text(encoding="utf-8"))
    assert "UTF-8" in user.status


def test_an_outside_change_is_loaded_and_can_be_undone(editing):
    for threshold in "71", "72":  # twice, since a replaced file drops out of a watcher
        draft = editing.folder / "draft"
        draft.write_text(changed := SAMPLE.replace("70", threshold))
        draft.replace(editing.folder / "plan.lap")
        editing.until(lambda: editing.text == changed)
    assert not editing.page.file.modified
    editing.press("Ctrl+Z")
    assert "71" in editing.text


@pytest.mark.parametrize("choice", ["Load theirs", "Keep mine"])
def test_an_outside_change_to_an_edited_plan_is_the_user_s_choice(editing, choice):
    editing.press("End", "Del")
    mine, theirs, path = editing.text, SAMPLE.replace("70", "71"), editing.folder / "plan.lap"
    path.write_text(theirs)
    editing.will_answer("Cancel")
    editing.press("Ctrl+S")
    assert (editing.text, path.read_text()) == (mine, theirs)
    editing.push(choice)
    editing.press("Ctrl+S")
    assert path.read_text() == (mine if choice == "Keep mine" else theirs)


def test_an_outside_change_does_not_take_away_what_is_half_typed(editing):
    editing.press("End", "N")
    editing.type("A long thought")
    (editing.folder / "plan.lap").write_text(SAMPLE.replace("(rest ", "(nap "))
    editing.until(lambda: editing.page.file.conflict, 5)
    editing.press("Return")
    assert "; A long thought\n" in editing.text
