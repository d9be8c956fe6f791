"""The room that a diagram keeps free for the debugger's overlay."""

from collections.abc import Sequence

from abode.diagram.chips import ClauseChip
from abode.diagram.rows import DiagramRow
from posh.plan.model import Call, Variable

_GAUGE_ROOM = 150  # for a row's state and count
_MARK_ROOM, _VALUE_ROOM, _TWO_VALUES_ROOM = 13, 56, 72


def reserve_debug_room(roots: Sequence[DiagramRow]) -> None:
    """Reserve a fixed room in each row for the debugger, so that nothing moves as a match runs.

    Any room in a pattern gives it a line, on which to say where it stands.
    """
    for row in (row for root in roots for row in root.walk()):
        row.room = _GAUGE_ROOM if row.kind in ("drive", "element", "pattern") else 0
        row.clauses = tuple(one._replace(room=_chip_room(one)) for one in row.clauses)


def shows_both_sides(chip: ClauseChip) -> bool:
    """Whether a chip compares with a sense or a variable, whose value its own words do not give."""
    return isinstance(chip.node.value, Call | Variable)


def _chip_room(chip: ClauseChip) -> int:
    return _TWO_VALUES_ROOM if shows_both_sides(chip) else _VALUE_ROOM if chip.test else _MARK_ROOM
