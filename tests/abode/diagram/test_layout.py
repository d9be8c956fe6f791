import pytest
from PySide6.QtCore import QRectF, QSize

from abode.app.window import initial_size
from abode.diagram.folds import Folds
from abode.diagram.index import ItemIndex
from abode.diagram.layouts.debug_room import reserve_debug_room
from abode.diagram.perspectives import lay_out
from abode.diagram.rows import unfold
from abode.diagram.scene import Label, Line
from abode.style.theme import width_of
from plans import shipped
from posh import parse_plan
from tests.abode.user import RECURSIVE, SAMPLE
from tests.support.corpus import CORPUS, manifest, needs_corpus
from tests.support.depth import sample

PAPERS_PLAN = CORPUS / "abode-star" / "mutalisk-zergling - abode.lap"


def assert_legible(scene):
    """Every name is there in full, within the picture, and no text lies on any other."""
    boxes = []
    for card in scene.cards.values():
        labels = [shape for shape in card.shapes if isinstance(shape, Label)]
        wanted = {card.row.name, *(clause.sense for clause in card.row.clauses)}
        wanted |= {card.row.target.name} if card.row.target and not card.row.children else set()
        drawn = "".join(label.text for label in labels)  # a `$name` is a label of its own
        assert [words for words in wanted if words not in drawn] == []
        boxes += [(QRectF(one.x, one.y - 6, width_of(one.text, one.face), 12), one.text) for one in labels]
    boxes.sort(key=lambda box: box[0].top())
    for index, (box, text) in enumerate(boxes):
        assert QRectF(0, 0, scene.width, scene.height).contains(box), text
        for other, other_text in boxes[index + 1 :]:
            if other.top() >= box.bottom():
                break
            assert not box.intersects(other), (text, other_text)


def check_every_perspective(user, path):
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
def test_corpus_files_open_in_every_perspective(start):
    user = start((1366, 768))
    files = [CORPUS / next(iter(row.values())) for row in manifest()]
    assert len(files) > 50
    for path in sample(files, 12):
        check_every_perspective(user, path)


def test_shipped_plans_are_legible_in_every_perspective_on_a_small_screen(start):
    user = start((1366, 700))
    for path in sample(shipped().values(), 8):
        check_every_perspective(user, path)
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


def test_a_very_long_name_widens_the_diagram_and_is_not_cut(user):
    user.open(SAMPLE.replace("drones", "d" * 300).replace("force_size", "f" * 200))
    assert_legible(user.page.canvas.scene)
    assert user.page.canvas.horizontalScrollBar().maximum() > 0


def test_equal_priorities_are_bracketed(user):
    user.open(RECURSIVE)
    for key in "Ctrl+1", "Ctrl+2":
        user.press(key)
        (bracket,) = [
            s for s in user.page.canvas.scene.backdrop if isinstance(s, Line) and s.stroke == "accent"
        ]
        assert bracket.points[0][1] < user.card("first").rect.bottom() < bracket.points[-1][1]
        assert user.card("first").row.rank == user.card("second").row.rank == "1"


def test_a_tree_shows_the_arguments_of_each_open_call(user):
    definitions = "(AP fetch vars($item) (get($item)))"
    user.open(f"; lap: 2\n({definitions} (RDC life (drives ((a fetch(bolt)) (b fetch(item=nut))))))")
    user.press("Ctrl+]", "Ctrl+2")
    assert_legible(user.page.canvas.scene)
    for name, arguments in ("a", "(bolt)"), ("b", "(item=nut)"):
        assert arguments in [shape.text for shape in user.card(name).shapes if isinstance(shape, Label)]
    user.open(f"; lap: 2\n({definitions})", "part.lap")
    assert user.card("fetch").row.usage == "for other plans"


LONG_NAMES = """(
  (AP send-a-drone-to-the-site (send_drone_to_the_second_expansion))
  (C expand-when-safe (goal ((has_completed_second_expansion))) (elements
    ((send (trigger ((mineral_count 300 >))) send-a-drone-to-the-site))))
  (RDC life (drives
    ((send-to-second-expansion (trigger ((has_completed_spawning_pool) (supply_used 40 >))) expand-when-safe))
    ((rest nil idle)))))"""


@pytest.mark.parametrize(("depth", "width"), [(0, 465), (3, 600)])
def test_long_names_fit_beside_the_map_on_a_laptop(qapp, depth, width):
    roots = unfold(ItemIndex(parse_plan(LONG_NAMES)), Folds(depth))
    reserve_debug_room(roots)
    scene = lay_out("logic", roots, width)
    assert_legible(scene)
    assert scene.width == width
