"""Sandbox mode, through the window."""

from PySide6.QtCore import QPointF

from tests.abode.user import SAMPLE


def tile(user, canvas, x, y):
    return canvas.mapTo(user.window, canvas.camera.transform.map(QPointF(x, y)).toPoint())


def choose(box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def test_units_are_placed_moved_ordered_played_saved_and_opened_again(editing):
    user = editing
    user.press("Ctrl+Alt+5")
    debugger = user.window.debugging.current
    sandbox = debugger.sandbox
    bench, document = sandbox.bench, sandbox.document
    side, canvas = bench.side, bench.canvas
    choose(bench.contents.map, "flat")
    side.tabs.setCurrentIndex(1)
    choose(side.race, "Terran")
    user.until(lambda: not bench.task.busy, 120)

    user.click(side.search)
    user.type("marin\n")
    side.count.setValue(4)
    for x in 40, 60:
        user.click(tile(user, canvas, x, 30))
    user.press("Esc", "Del")
    user.until(lambda: not bench.task.busy)
    user.drag(tile(user, canvas, 40, 30), tile(user, canvas, 50, 90))
    (group,) = document.draft.sides[1].groups
    assert (group.kind, group.count) == ("marine", 4) and abs(group.at[0] - 50) + abs(group.at[1] - 90) < 4
    user.press("Ctrl+Z", "Ctrl+Z")
    assert [round(one.at[0]) for one in document.draft.sides[1].groups] == [40, 60]
    user.press("Ctrl+Y", "Ctrl+Y", "Ctrl+D")
    assert (document.draft.sides[1].groups, user.text) == ((group,), SAMPLE)

    user.push("Attack")
    user.click(tile(user, canvas, 20, 64))
    user.click(bench.contents.time)
    user.type("soon\n")
    assert sandbox.notice.label.text().startswith("The time: ")
    user.retype("0:02\n")
    user.click(side.resources["minerals"])
    user.type("1,234")
    user.press("F5")
    playback = debugger.target.playback
    user.until(lambda: playback.run, 120)
    first = playback.run.recording.frame_at(0)
    assert (user.page.mode, first.figures[1]["minerals"]) == ("debug", 1234)
    user.until(lambda: playback.seconds > 4)
    marines = [one for one in playback.run.recording.frame_at(4).entities if one.kind == "marine"]
    assert [one.state for one in marines] == ["attack_move"] * 4

    user.press("Ctrl+Alt+5")
    made = document.draft
    user.will_answer(user.folder / "raid.toml")
    user.press("Ctrl+S")
    user.push("Take the match at")
    assert document.draft.clock >= 3 and not document.draft.sides[0].start
    user.will_answer(user.folder / "raid.toml", "Discard")
    user.push("Open…")
    assert document.draft.sides[1] == made.sides[1] and not document.modified

    user.click(side.start)
    user.will_answer("Cancel")
    user.press("Ctrl+W")
    assert user.page and user.asked[-1].startswith("Save the scenario 'raid'?")


def test_a_world_without_scenarios_has_no_sandbox(user):
    user.open("; world: wumpus\n((RDC life nil (drives ((rest nil idle)))))")
    user.press("Ctrl+Alt+5")
    assert user.page.mode == "design" and not user.window.debugging.actions["sandbox"].isVisible()


def test_saving_asks_before_it_loses_comments_or_another_program_s_changes(editing):
    user, path = editing, editing.folder / "raid.toml"
    text = '# A raid.\nmap = "flat"\n[[players]]\nrace = "zerg" # or "terran"\n[[players]]\nrace = "terran"\n'
    path.write_text(text)
    user.press("Ctrl+Alt+5")
    user.page.scenario.open(path)
    user.will_answer("Cancel")
    user.press("Ctrl+S")
    assert '# or "terran"' in user.asked[-1] and path.read_text() == text
    user.will_answer("Replace")
    user.press("Ctrl+S", "Ctrl+S")
    assert len(user.asked) == 2 and path.read_text().startswith("# A raid.\n")
    path.write_text(path.read_text().replace("terran", "protoss"))
    user.will_answer("Cancel")
    user.press("Ctrl+S")
    assert "Another program" in user.asked[-1] and "protoss" in path.read_text()


def test_an_unsaved_scenario_comes_back_after_a_crash(editing, start):
    editing.press("Ctrl+Alt+5")
    editing.click(editing.page.scenario.bench.side.resources["minerals"])
    editing.type("700\n")
    draft = editing.page.scenario.document.draft
    editing.window.workspace.autosave_now()
    (copy,) = editing.store.autosave_files()
    copy.with_stem("crashed").write_bytes(copy.read_bytes())  # which no editor has locked
    editing.page.file.path.write_text(SAMPLE + "; newer\n")
    user = start()
    document = user.page.scenario.document
    assert (user.page.mode, document.draft, document.modified) == ("sandbox", draft, True)
    assert user.text.endswith("; newer\n") and not user.page.file.modified
    user.press("Ctrl+Z")
    user.until(lambda: not copy.with_stem("crashed").exists())
