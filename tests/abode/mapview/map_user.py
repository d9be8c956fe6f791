"""Recordings made from frames, and a person at the map."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from abode.mapview import MapView
from abode.mapview.overlays import describe
from behaviours.rts.world import RtsWorld
from posh.world import Entity, Frame, Setup
from posh_arena.recording import Recording
from posh_arena.recording import format as fmt
from posh_arena.recording.frames import Sampler

LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
FIELD = ("." * 32,) * 32
MONEY = {"minerals": 1250, "gas": 8, "supply_used": 9.5, "supply_total": 10.0}


def unit(number, kind, owner, x, y, shape="disc", **rest):
    return Entity(number, kind, owner, x, y, 0.8, 0.8, shape, **rest)


def building(number, kind, owner, x, y, **rest):
    return Entity(number, kind, owner, x, y, 3, 2, "box", **rest)


def frame(seconds, *entities, terrain=FIELD, figures=(MONEY, MONEY), fog=None):
    return Frame(seconds, terrain, entities, figures, fog)


def chunk(number, *frames):
    sampler = Sampler("the frame")
    for one in frames:
        sampler.sample(one.seconds * 1000, one)
    return fmt.Chunk(number, frames[-1].seconds * 1000, [], [], sampler.take(), [], [])


def recording_of(*frames, world=RtsWorld, colours=None, view=None, players=("mine", "theirs"), seed=1):
    sides = tuple(fmt.RecordedContender(name, "", "", ()) for name in players)
    looks = dict(world.colours if colours is None else colours), view or world.view_for(None)
    made = Recording(fmt.pack(fmt.RecordingHeader("made", "", False, Setup(seed), 60, sides, "", *looks)))
    if frames:
        made.append(fmt.pack(chunk(0, *frames)))
    return made


class MapUser:
    """A person at the map. Places are in tiles."""

    def __init__(self, qtbot, recording):
        self.qtbot, self.view = qtbot, MapView()
        self.canvas = self.view.canvas
        self.orders, self.selections, self.sights = [], [], []
        self.view.ordered.connect(lambda *args: self.orders.append(args))
        self.view.selected.connect(self.selections.append)
        self.view.sight_changed.connect(lambda *args: self.sights.append(args))
        qtbot.addWidget(self.view)
        self.view.resize(640, 700)
        self.view.set_recording(recording)
        self.view.show()
        self.picture()

    def picture(self):
        QApplication.processEvents()
        return self.view.grab().toImage()

    def point_of(self, x, y):
        return self.canvas.camera.transform.map(QPointF(x, y)).toPoint()

    def colour_at(self, x, y):
        return self.picture().pixelColor(self.canvas.mapTo(self.view, self.point_of(x, y)))

    def take_over(self, player=0):
        self.view.set_player(player)
        self.view.set_take_over(True)
        self.picture()
        return self

    def click(self, x, y, button=LEFT, keys=PLAIN):
        self.qtbot.mouseClick(self.canvas, button, keys, self.point_of(x, y))

    def drag(self, start, end, button=LEFT):
        start, end = self.point_of(*start), self.point_of(*end)
        self.qtbot.mousePress(self.canvas, button, PLAIN, start)
        self.qtbot.mouseMove(self.canvas, (start + end) / 2)
        self.qtbot.mouseMove(self.canvas, end)
        self.picture()
        self.qtbot.mouseRelease(self.canvas, button, PLAIN, end)

    def scroll(self, x, y, notches):
        at, turn = QPointF(self.point_of(x, y)), QPoint(0, 120 * notches)
        event = QWheelEvent(
            at, at, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(self.canvas, event)

    def press(self, label):
        buttons = (*self.view.view_bar.buttons.values(), *self.view.order_bar.buttons.values())
        self.qtbot.mouseClick(next(one for one in buttons if one.text() == label and one.isVisible()), LEFT)

    def order(self, x, y, keys=PLAIN):
        """What a right click asks for."""
        self.orders.clear()
        self.click(x, y, RIGHT, keys)
        self.picture()
        return [order for _, order in self.orders]

    @property
    def selected(self):
        return {entity.id for entity in self.canvas.selected}

    @property
    def card(self):
        return describe(self.canvas.scene, self.canvas.selected)

    @property
    def scores(self):
        return [[f"{value} {name}" for value, name, _ in line] for _, line in self.view.scoreboard.lines]
