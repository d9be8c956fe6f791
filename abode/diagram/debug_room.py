"""The room that a diagram keeps free for the debugger's overlay."""

from collections.abc import Sequence

from abode.diagram.rows import DiagramRow

GAUGE_ROOM = 138  # for a row's state and count
_MARK_ROOM, _VALUE_ROOM = 13, 56


def reserve_debug_room(roots: Sequence[DiagramRow]) -> None:
    """Reserve a fixed room in each row for the debugger, so that nothing moves as a match runs."""
    for row in (row for root in roots for row in root.walk()):
        row.room = GAUGE_ROOM if row.kind in ("drive", "element") else 0
        row.clauses = tuple(one._replace(room=_VALUE_ROOM if one.test else _MARK_ROOM) for one in row.clauses)
