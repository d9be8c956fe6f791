"""The ways to draw a plan, by name."""

from collections.abc import Sequence
from typing import Literal

from abode.diagram.ladder import lay_out_ladder
from abode.diagram.rows import DiagramRow
from abode.diagram.scene import Scene
from abode.diagram.tree import lay_out_tree
from abode.style.theme import PRINT, Theme

Drawing = Literal["logic", "overview", "print"]


def lay_out(drawing: Drawing, roots: Sequence[DiagramRow], window_width: float | None = None) -> Scene:
    """With no window it is for a file: as wide as it likes, and with nothing to click."""
    if drawing == "logic":
        return lay_out_ladder(roots, window_width, offers=window_width is not None)
    return lay_out_tree(roots, printed=drawing == "print")


def colours(drawing: Drawing, theme: Theme) -> Theme:
    return PRINT if drawing == "print" else theme
