def test_problems_come_and_go_as_you_edit_on_the_node_and_in_the_list(editing):
    view_state = editing.page.view_state
    editing.press("Down", "Down", "Down", "Right", "Down", "Down", "D")
    editing.type("spawn_overlard\n")
    editing.until(lambda: any("did you mean 'spawn_overlord'" in line for line in editing.problems))
    assert view_state.marks.severity_of(editing.card("many").row) == "error"
    editing.press("Ctrl+[")
    assert view_state.marks.severity_beneath(editing.card("spare-supply").row) == "error"
    editing.press("F8")
    assert editing.selected == "many"
    editing.press("Ctrl+Z")
    editing.until(lambda: editing.problems == ["None found."])
