import pytest
from PySide6.QtCore import QPoint, QRectF, QSize
from PySide6.QtGui import QAction, QContextMenuEvent
from PySide6.QtWidgets import QApplication, QTextBrowser

from abode.app.window import initial_size
from abode.diagram.scene import Label, Line
from abode.style.theme import DARK, width_of
from plans import shipped
from tests.abode.user import SAMPLE, SHIFT
from tests.support.corpus import CORPUS, manifest, needs_corpus

PAPERS_PLAN = CORPUS / "abode-star" / "mutalisk-zergling - abode.lap"
FOLDED = ["life", "strike", "keep-supply", "spare-supply", "drones", "rest"]
RECURSIVE = """(
  (C again (goal ((done))) (elements ((more (trigger ((ready))) again))))
  (C island (goal ((done))) (elements ((hop (trigger ((ready))) isle))))
  (C isle (goal ((done))) (elements ((back (trigger ((ready))) island))))
  (RDC life (goal ((done))) (drives ((first (trigger ((ready))) again) (second (trigger ((set))) go)))))
"""


def assert_legible(scene):
    """Every name is there in full, within the picture, and no text lies on any other."""
    boxes = []
    for card in scene.cards.values():
        labels = [shape for shape in card.shapes if isinstance(shape, Label)]
        wanted = {card.row.name, *(clause.sense for clause in card.row.clauses)}
        wanted |= {card.row.target.name} if card.row.target and not card.row.children else set()
        assert wanted <= {label.text for label in labels}
        boxes += [(QRectF(one.x, one.y - 6, width_of(one.text, one.face), 12), one.text) for one in labels]
    boxes.sort(key=lambda box: box[0].top())
    for index, (box, text) in enumerate(boxes):
        assert QRectF(0, 0, scene.width, scene.height).contains(box), text
        for other, other_text in boxes[index + 1 :]:
            if other.top() >= box.bottom():
                break
            assert not box.intersects(other), (text, other_text)


def tour(user, path):
    page = user.window.workspace.open(path)
    user.press("Ctrl+]")
    for key in "Ctrl+1", "Ctrl+2", "Ctrl+3":
        user.press(key)
        assert_legible(page.canvas.scene)
        drawn = {card.row.item.address for card in page.canvas.scene.cards.values()}
        assert drawn == {item.address for item in page.view_state.index.everything()}
    user.press("Ctrl+4")
    assert page.views.source.blockCount() >= page.document.text.count("\n")
    assert page.document.plan or page.document.problems
    assert not page.file.modified
    user.press("Ctrl+W")


@needs_corpus
def test_every_corpus_file_opens_in_every_perspective(start):
    user = start((1366, 768))
    files = [CORPUS / next(iter(row.values())) for row in manifest()]
    assert len(files) > 50
    for path in files:
        tour(user, path)


def test_every_shipped_plan_is_legible_in_every_perspective_on_a_small_screen(start):
    user = start((1366, 700))
    for path in shipped().values():
        tour(user, path)
    assert user.window.size().toTuple() == (1366, 700)


@needs_corpus
def test_all_the_drives_of_the_papers_plan_fit_a_full_hd_screen(start):
    user = start(initial_size(None, QSize(1920, 1040)).toTuple())  # less a task bar
    canvas = user.window.workspace.open(PAPERS_PLAN).canvas
    user.press("Ctrl+1")
    drives = [card.rect for card in canvas.scene.cards.values() if card.row.kind == "drive"]
    assert (len(drives), canvas.zoom) == (21, 1)
    assert all(QRectF(canvas.viewport().rect()).contains(rect) for rect in drives)
    assert user.page.view_state.libraries.world_name == "rts"


@needs_corpus
def test_the_papers_plan_needs_no_sideways_scrolling_on_a_small_screen(start):
    user = start((1366, 700))
    canvas = user.window.workspace.open(PAPERS_PLAN).canvas
    user.press("Ctrl+1")
    assert canvas.scene.width <= canvas.viewport().width()


def test_the_window_leaves_room_on_a_small_screen_for_its_title_bar():
    assert initial_size(None, QSize(1366, 768)).height() <= 768 - 30
    assert initial_size((900, 600), QSize(1366, 768)) == QSize(900, 600)


def test_a_very_long_name_widens_the_diagram_and_is_not_cut(user):
    user.open(SAMPLE.replace("drones", "d" * 300).replace("force_size", "f" * 200))
    assert_legible(user.page.canvas.scene)
    assert user.page.canvas.horizontalScrollBar().maximum() > 0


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


def test_print_is_black_and_white_even_in_the_dark(editing):
    editing.menu("View", "Appearance", "Dark")
    editing.press("Ctrl+]")
    viewport = editing.page.canvas.viewport()
    assert viewport.grab().toImage().pixelColor(2, 2) == DARK["canvas"]
    editing.press("Ctrl+3")
    picture = viewport.grab().toImage()
    assert picture.pixelColor(2, 2).name() == "#ffffff"
    assert picture.allGray()


def test_expanding_all_to_a_depth_and_a_subtree(editing):
    editing.press("Alt+1")
    assert (editing.shown.count("many"), editing.shown.count("two-overlords")) == (2, 0)
    editing.press("Ctrl+]")
    assert editing.shown.count("two-overlords") == 2
    editing.press("Ctrl+[")
    assert editing.shown == FOLDED
    editing.click(editing.at("spare-supply", "fold"), SHIFT)
    assert editing.shown.count("two-overlords") == 1
    assert editing.card("supply").row.usage == "used 2 times"
    editing.click(editing.at("supply", "uses"))
    assert editing.page.problems.uses.count() == 2


def test_folds_are_remembered_for_each_file(editing, start):
    editing.click(editing.at("spare-supply", "fold"))
    later = start()
    later.window.workspace.open(later.folder / "plan.lap")
    assert later.shown == editing.shown != FOLDED
    later.open(SAMPLE, "other.lap")
    assert later.shown == FOLDED


def test_recursion_opens_a_level_at_a_time_and_unused_cycles_are_shown(user):
    user.open(RECURSIVE)
    user.press("Ctrl+]")
    assert user.shown == ["life", "first", "again", "more", "second", "island", "hop", "isle", "back"]
    assert user.card("more").row.target.recursive
    user.click(user.at("more", "fold"))
    assert user.shown.count("more") == 2


@pytest.mark.parametrize("perspective", ["Ctrl+1", "Ctrl+2"])
def test_an_unused_definition_folds_too_and_a_search_opens_it(user, perspective):
    user.open(RECURSIVE)
    user.press(perspective)
    user.click(user.at("island", "fold"))
    assert user.shown[-1] == "island"
    user.press("Right")
    assert user.shown[-1] == "hop"
    user.press("Ctrl+[")
    assert user.shown[-1] == "island"
    user.press("Ctrl+F")
    user.type("back")
    assert user.selected == "back"


def test_equal_priorities_are_bracketed(user):
    user.open(RECURSIVE)
    for key in "Ctrl+1", "Ctrl+2":
        user.press(key)
        (bracket,) = [
            s for s in user.page.canvas.scene.backdrop if isinstance(s, Line) and s.stroke == "accent"
        ]
        assert bracket.points[0][1] < user.card("first").rect.bottom() < bracket.points[-1][1]
        assert user.card("first").row.rank == user.card("second").row.rank == "1"


def test_a_plan_that_doubles_at_every_level_still_expands_and_its_depths_can_be_found(user):
    levels = [f"(C c{n} nil nil (elements ((a{n} nil c{n + 1}) (b{n} nil c{n + 1}))))" for n in range(200)]
    user.open(f"({' '.join(levels)} (RDC life nil (drives ((go nil c0)))))")
    user.press("Ctrl+]")
    assert 1000 < len(user.shown) < 3000
    user.press("Ctrl+F")
    user.type("b199")
    assert user.selected == "b199"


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


def test_focus_on_one_competence(editing):
    editing.click("keep-supply")
    editing.press("Ctrl+Return")
    assert editing.shown == ["supply", "many", "one"]
    editing.press("F2")
    editing.type("feed\n")
    assert editing.shown == ["feed", "many", "one"]
    editing.press("Esc")
    assert editing.shown[0] == "life"


@pytest.mark.parametrize("perspective", ["Ctrl+1", "Ctrl+2"])
def test_zoom_pan_and_fit(editing, perspective):
    canvas = editing.page.canvas
    bars = canvas.horizontalScrollBar(), canvas.verticalScrollBar()
    editing.press(perspective, "Ctrl+]", *["Ctrl+="] * 6)
    assert canvas.zoom > 2.9
    editing.click("life")
    corner = canvas.viewport().mapTo(editing.window, QPoint(5, 400))
    editing.drag(corner, corner - QPoint(0, 100))
    assert bars[1].value() == 100
    editing.press("Ctrl+9")
    assert [bar.maximum() for bar in bars] == [0, 0]
    editing.click("rest")
    assert editing.selected == "rest"


def test_a_tool_tip_shows_a_note_as_text(user):
    user.open(SAMPLE.replace("big", "<b>big</b>"))
    point = user.page.canvas.viewport().mapFrom(user.window, user.at("strike", "clause"))
    tip = user.page.views.mouse.tip_at(point)
    assert "&lt;b&gt;big" in tip
    assert "force_size: " in tip


def test_export_draws_the_diagram_as_it_is_folded(editing):
    editing.will_answer(editing.folder / "picture")
    editing.menu("File", "Export as SVG")
    drawing = (editing.folder / "picture.svg").read_text()
    assert ">keep-supply<" in drawing
    assert ">many<" not in drawing


def test_no_two_commands_share_a_key(editing):
    keys = [key.toString() for action in editing.window.findChildren(QAction) for key in action.shortcuts()]
    assert "" not in keys
    assert len(keys) == len(set(keys)) > 50


def test_help_lists_the_keys(editing):
    editing.press("F1")
    listed = editing.window.findChild(QTextBrowser).toPlainText()
    assert all(words in listed for words in ("Ctrl+N", "New plan", "Alt+Up", "Move up", "Ctrl+Space"))


def test_a_right_click_selects_and_offers_only_what_applies(editing):
    point = editing.at("drones")
    viewport = editing.page.canvas.viewport()
    local, on_screen = viewport.mapFrom(editing.window, point), editing.window.mapToGlobal(point)
    QApplication.sendEvent(viewport, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, local, on_screen))
    offered = [action.iconText() for action in QApplication.activePopupWidget().actions()]
    assert "Duplicate" in offered
    assert not any(text.startswith("Leave") for text in offered)
    editing.press("Esc")
    assert editing.selected == "drones"


def test_a_hidden_panel_stays_hidden_next_time(editing, start):
    editing.menu("View", "Panels", "Library")
    later = start()
    later.open(SAMPLE, "other.lap")
    assert not later.page.library.isVisible()
    assert later.page.inspector.isVisible()
