from tests.abode.user import FOLDED, SAMPLE


def test_perspectives_share_selection_and_folds(editing):
    editing.click(editing.at("keep-supply", "fold"))
    editing.click("one")
    shown = editing.shown
    editing.push("Overview")
    assert (editing.shown, editing.selected) == (shown, "one")
    editing.click(editing.at("supply", "fold"))
    editing.push("Print")
    assert (editing.shown, editing.selected) == (FOLDED, "keep-supply")
    assert editing.card("keep-supply").row.clauses
    editing.push("Source")
    assert "(keep-supply" in editing.page.views.source.textCursor().block().text()
    editing.press("Ctrl+Home", *["Down"] * 5, "End", *["Left"] * 4, "Ctrl+1")
    assert editing.selected == "many"


def test_search_finds_what_is_folded_away_and_notes(editing):
    editing.press("Ctrl+F")
    editing.type("mineral")
    assert (editing.selected, editing.page.views.find_bar.count.text()) == ("spare-supply", "1 of 3")
    editing.press("Return", "Return")
    assert editing.selected == "one"
    editing.retype("army")
    assert editing.selected == "strike"
    editing.retype("zzz")
    assert editing.page.views.find_bar.count.text() == "No match"


def test_an_empty_file_offers_to_become_a_plan(user):
    user.open("")
    user.push("Start a plan")
    user.press("Ctrl+D", "Esc")
    assert user.ranks() == [["new-drive"]]


def test_a_broken_file_opens_in_source_with_its_errors_and_can_be_saved(user):
    path = user.open(SAMPLE.replace("(rest", "((rest"))
    assert user.page.views.perspective == "source"
    assert "line 15" in user.problems[0]
    assert user.page.views.source.problem_lines == {15: "error"}
    user.type("; later\n")
    user.press("Ctrl+S")
    assert path.read_text().startswith("; later\n")


def test_while_the_text_is_broken_the_last_diagram_stays_greyed_and_locked(editing):
    editing.press("Ctrl+5")
    shown, lively = editing.shown, editing.card("strike").rect.topLeft().toPoint()

    def stripe():
        return editing.page.canvas.viewport().grab().toImage().pixelColor(lively.x() + 2, lively.y() + 12)

    bright = stripe().saturation()
    editing.click(editing.page.views.source)
    editing.press("Ctrl+End", "Backspace", "Backspace")
    editing.until(lambda: editing.page.document.broken)
    assert editing.shown == shown
    assert stripe().saturation() < bright * 0.6
    broken = editing.text
    editing.click("rest")
    editing.press("Del", "Ctrl+D")
    assert editing.text == broken
    editing.press("Ctrl+Z")
    assert (editing.text, editing.page.document.broken) == (SAMPLE, False)
