from abode.document.file import FileContents
from posh import load_plan
from tests.abode.hive import DEFENCE, MAIN


def sunkens(page):
    return page.view_state.index.constants["$sunkens"].node.value.value


def test_a_used_definition_unfolds_in_place_and_is_edited_only_in_its_tab(hive):
    hive.open(MAIN)
    main, changes = hive.page, []
    main.document.plan_changed.connect(lambda: changes.append(sunkens(main)))
    hive.click("hold")
    hive.press("Right", "Down", "Down")
    assert (hive.selected, hive.card("defend").row.file) == ("dig-in", "parts/defence.lap")
    hive.press("M", "Del", "T", "Ctrl+E", "Alt+Down")
    assert (hive.text, main.views.inline_editor.box) == (MAIN, None)
    assert "defence.lap" in hive.status
    hive.press("F12")
    assert (hive.text, hive.selected) == (DEFENCE, "dig-in")
    hive.click("$sunkens")
    hive.press("V")
    hive.type("5\n")
    assert changes == [5]
    hive.will_answer("Discard")
    hive.press("Ctrl+W")
    assert changes == [5, 2]


def test_a_used_file_is_followed_on_disk_and_its_problems_lead_there(hive):
    hive.open(MAIN)
    main, part = hive.page, hive.folder / "parts" / "defence.lap"
    part.unlink()
    hive.until(lambda: main.document.broken)
    part.write_text(DEFENCE.replace("ramp", "rmap"))
    hive.until(lambda: "did you mean" in hive.problems[0])
    assert hive.problems[0].endswith("defence.lap, line 8")
    assert main.view_state.marks.severity_beneath(hive.card("hold").row) == "error"
    hive.press("F8")
    assert (hive.page.file.path, hive.selected) == (part, "fall-back")


def test_save_as_keeps_the_paths_working(hive):
    hive.open(MAIN)
    (hive.folder / "other").mkdir()
    hive.will_answer(path := hive.folder / "other" / "copy.lap")
    hive.press("Ctrl+Shift+S")
    assert load_plan(path).used_texts == {"../parts/defence.lap": DEFENCE}
    assert not hive.page.file.modified
    assert not hive.page.document.broken


def test_a_move_to_a_shared_file_is_undone_in_both_files(hive):
    hive.open(MAIN)
    hive.click("army")
    hive.will_answer(shared := hive.folder / "shared.lap")
    hive.press("Ctrl+Shift+E")
    assert "(C keep" in shared.read_text()
    assert "(C keep" not in hive.text
    assert hive.card("army").row.target.file == "shared.lap"
    hive.press("Ctrl+Z")
    assert (hive.text, shared.exists()) == (MAIN, False)
    hive.press("Ctrl+Shift+Z", "Ctrl+S", "Ctrl+Z")
    assert hive.text == MAIN
    assert load_plan(hive.folder / "plan.lap")  # the saved plan still has its file


def test_a_recordings_texts_stand_in_for_the_disk(hive):
    main = hive.window.workspace.add(
        FileContents(MAIN, used={"parts/defence.lap": DEFENCE.replace("s 2)", "s 7)")})
    )
    assert sunkens(main) == 7
    hive.double_click("parts/defence.lap")
    assert hive.page.file.path is None
    hive.page.document.replace_text("typing", DEFENCE.replace("s 2)", "s 8)"))
    assert sunkens(main) == 8
