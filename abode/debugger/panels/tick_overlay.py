"""Redraws a diagram's cards to show the tick under the playhead."""

from bisect import bisect_right
from collections.abc import Iterator
from math import log1p

from PySide6.QtCore import QPointF, QRectF

from abode.debugger.model.tick_state import FAILED, HELD, Moment, moment_at
from abode.diagram.rows import GAUGE_ROOM, ClauseChip, DiagramRow
from abode.diagram.scene import Box, Card, Label, Polygon, Scene, Shape
from abode.document.view_state import ViewState
from abode.style.theme import Face, width_of
from posh.plan.edits import Address
from posh.plan.model import ActionPattern, Drive, Element
from posh_arena.explain.outline import clause_text
from posh_arena.explain.results import TraceStep
from posh_arena.explain.sentences import value_text
from posh_arena.live.breakpoints import Breakpoint, outline_of
from posh_arena.live.playback import Playback
from posh_arena.timefmt import format_time

_GLOW_SECONDS = 1.2  # of real time


def elided(text: str, face: Face, room: float) -> str:
    if width_of(text, face) <= room:
        return text
    fits = bisect_right(range(len(text)), room, key=lambda end: width_of(f"{text[:end]}…", face))
    return f"{text[: max(fits - 1, 0)]}…"


def element_name(session: ViewState, row: DiagramRow | None) -> str | None:
    """What a recording calls a row, if it is a drive or an element that is not muted."""
    plan, node = session.index.plan, row.item.node if row else None
    if plan and plan.collection and isinstance(node, Drive | Element):
        return outline_of(plan).names.get(node)
    return None


class Lighting:
    """With `heat`, each row is shaded by its firings in the whole match."""

    def __init__(self, session: ViewState, playback: Playback, player: int) -> None:
        self._session, self._playback, self.player = session, playback, player
        self.heat = False
        self.moment: Moment | None = None
        self.culprits: list[Address] = []
        self._fired: dict[str, list[float]] = {}
        self._most = 1

    def update(self) -> None:
        run, self.moment, self._fired = self._playback.run, None, {}
        if run and self.player in run.players:
            self.moment = moment_at(run, self.player, self._playback.seconds)
            self._fired = run.tally(self.player).fired
            self._most = max([1, *map(len, self._fired.values())])

    def shapes(self, card: Card) -> list[Shape]:
        row, shapes = card.row, list(card.shapes)
        name, reached = element_name(self._session, row), self._reached(row)
        if self.moment and not row.silenced:
            if row.kind == "step":
                return [*self._step(card, shapes, reached)]
            spots = [spot.rect for spot in card.spots if spot.part == "clause"]
            for clause, rect in zip(row.clauses, spots, strict=True):
                step = self.moment.clauses.get((name or row.name, self._text(clause))) if reached else None
                shapes = [*_chip(shapes, rect, clause, step)]
        if name and self.moment:
            # A drive's or a tree node's first shape is its background.
            under = int(isinstance(shapes[0], Box) and shapes[0].rect == card.rect)
            shapes[under:under] = self._glow(card, name, reached)
            shapes += [*self._gauge(card, name, reached), *self._inside(card, name)]
        if name and Breakpoint("fires", name, self.player) in self._playback.breakpoints:
            rank = next((one for one in shapes if isinstance(one, Label) and one.text == row.rank), None)
            if rank:
                shapes.remove(rank)
                x = rank.x + width_of(rank.text, "small") - 9
                shapes.append(Box(QRectF(x, rank.y - 6, 12, 12), "error", None, 6))
        return shapes

    def above(self, scene: Scene) -> Iterator[Shape]:
        """The fault that stopped the match, hung from the nodes that it came from."""
        run = self._playback.run
        fault = run.fault(self.player) if run and self.player in run.players else None
        for card in scene.cards.values() if fault and self.culprits else ():
            if fault and card.row.item.address in self.culprits:
                yield Box(card.rect.adjusted(-2, -2, 2, 2), None, "error", 6)
                # The words cover the next row, so they go once the user has dismissed the notice.
                said = fault.message if self._playback.session.trouble else "fault"
                words = elided(f"!  {said}", "name", scene.width - 60)
                width = width_of(words, "name") + 20
                tag = QRectF(max(card.rect.right() - width, 8), card.rect.bottom() + 1, width, 24)
                yield Box(tag, "error_tint", "error", 5)
                yield Label(tag.left() + 10, tag.center().y(), words, "name", "error")

    def _text(self, clause: ClauseChip) -> str:
        return (
            ""
            if clause.muted
            else clause_text(self._session.index.tests_of(clause.owner)[clause.position][0])
        )

    def _reached(self, row: DiagramRow) -> bool:
        """A shared competence is drawn under each caller, and lights only under the one that fired."""
        above = row.parent
        while above and self.moment:
            if (name := element_name(self._session, above)) and not self.moment.fired(name):
                return False
            above = above.parent
        return True

    def _glow(self, card: Card, name: str, reached: bool) -> list[Shape]:
        assert self.moment
        times, now, rect = self._fired.get(name, []), self.moment.story.seconds, card.rect
        glow: list[Shape] = []
        if self.heat:
            share = log1p(len(times)) / log1p(self._most)
            bar = QRectF(rect.left(), rect.top(), rect.width() * share, rect.height())
            glow.append(Box(bar, "drive", None, 5, alpha=0.08 + 0.2 * share))
        elif before := bisect_right(times, now):
            age = (now - times[before - 1]) / (
                _GLOW_SECONDS * max(self._playback.speed * self._playback.playing, 2)
            )
            if age < 1 and (reached or age):
                glow.append(Box(rect, "good", None, 5, alpha=0.13 * (1 - age) ** 2))
        if reached and self.moment.fired(name):
            glow += [Box(rect.adjusted(-by, -by, by, by), None, "good", 5) for by in (0, 1)]
        return glow

    def _gauge(self, card: Card, name: str, reached: bool) -> Iterator[Shape]:
        assert self.moment
        if spot := card.spot("limit"):
            x, y, times = spot.rect.left() + 4, spot.rect.center().y(), self._fired.get(name, [])
            state = self.moment.state(name) if reached else "· not reached"
            fired = reached and self.moment.fired(name)
            yield Label(x, y, state, "name" if fired else "small", "good" if fired else "soft")
            count = len(times) if self.heat else bisect_right(times, self.moment.story.seconds)
            words = f"{count}×" if count < 10_000 else f"{count // 1000}k×"
            right = x + GAUGE_ROOM - 10
            last, plate = self.moment.story.steps[-1:], card.spot("target")
            if fired and plate and not card.row.foldable and last[0].kind == "acted":
                yield from _result(plate.rect.right(), plate.rect.top() + 3, worked=bool(last[0].held))
            yield Label(right - width_of(words, "small"), y, words, "small", "ink" if count else "soft")

    def _inside(self, card: Card, name: str) -> Iterator[Shape]:
        """What a folded row did when it last fired."""
        run, times, room = self._playback.run, self._fired.get(name, []), card.inside
        assert run and self.moment
        if room is None:
            return
        words, ink = "↳ nothing yet", "wire"
        before = bisect_right(times, self.moment.story.seconds)
        if before and (then := moment_at(run, self.player, times[before - 1])):
            when = "" if then is self.moment else f"{format_time(then.story.seconds)}   "
            words, ink = f"↳ {when}{then.trail(name)}", "soft" if when else "good"
        yield Label(room.left(), room.center().y(), elided(words, "small", room.width()), "small", ink)

    def _step(self, card: Card, shapes: list[Shape], reached: bool) -> Iterator[Shape]:
        row, step = card.row, None
        pattern = row.item.parent.node if row.item.parent else None
        if self.moment and reached and isinstance(pattern, ActionPattern):
            place = next((at for at, one in enumerate(pattern.steps) if one is row.item.node), -1)
            step = self.moment.steps.get((pattern.name.text, place))
        if row.clauses:
            yield from _chip(shapes, card.rect, row.clauses[0], step if step and step.clause else None)
            return
        for shape in shapes:
            lit = step and isinstance(shape, Polygon)
            yield Polygon(shape.points, "good_tint", "good") if lit and isinstance(shape, Polygon) else shape
        if step and step.held is not None:
            yield from _result(*card.marker, worked=step.held)


def _result(x: float, y: float, *, worked: bool) -> Iterator[Shape]:
    sign = HELD if worked else FAILED
    yield Box(QRectF(x - 7, y - 6, 14, 14), "good" if worked else "error", None, 7)
    yield Label(x - width_of(sign, "badge") / 2, y + 1, sign, "badge", "on_accent")


def _chip(shapes: list[Shape], rect: QRectF, clause: ClauseChip, step: TraceStep | None) -> Iterator[Shape]:
    """Held is filled and ticked, failed is outlined and crossed, and unread is dashed."""
    drawn, radius = False, rect.height() / 2
    for shape in shapes:
        if isinstance(shape, Box) and shape.rect == rect and shape.fill == "chip":
            continue
        if not (isinstance(shape, Label) and rect.contains(QPointF(shape.x + 1, shape.y))):
            yield shape
            continue
        if not drawn:
            drawn, pad = True, 4 * (shape.x - rect.left() < 4)  # in a tree, a clause has no margin
            plate = rect.adjusted(-pad, 0, pad, 0)
            if step is None:
                yield Box(plate, None, "wire", radius, dashed=True)
                words = "unread" if clause.test else "?"
                yield Label(plate.right() - 8 - width_of(words, "small"), shape.y, words, "small", "wire")
            else:
                yield Box(plate, "good_tint" if step.held else "card", "card" if step.held else "ink", radius)
                end, ink = plate.right() - 16 + pad / 2, "good" if step.held else "ink"
                yield Label(end, shape.y, HELD if step.held else FAILED, "small", ink)
                if clause.test:
                    value = f"{step.value:.4g}" if isinstance(step.value, float) else value_text(step.value)
                    room = clause.room - 16
                    words = f"is {value}" if width_of(f"is {value}", "small") <= room else value
                    words = elided(words, "small", room)
                    yield Label(end - 4 - width_of(words, "small"), shape.y, words, "small", ink)
        yield shape if step and not step.held else shape._replace(ink="good" if step else "soft")
