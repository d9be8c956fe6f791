"""The three kinds of diagram, and the layout and colours of each."""

from collections.abc import Sequence
from typing import Literal

from abode.diagram.ladder import lay_out_ladder
from abode.diagram.rows import DiagramRow
from abode.diagram.scene import Scene
from abode.diagram.tree import lay_out_tree
from abode.style.theme import PRINT, Theme

Drawing = Literal["logic", "overview", "print"]


def lay_out(drawing: Drawing, roots: Sequence[DiagramRow], window_width: float | None = None) -> Scene:
    """Lay out rows as a scene. With no `window_width` it is for a file: unwrapped, with no buttons."""
    if drawing == "logic":
        return lay_out_ladder(roots, window_width, buttons=window_width is not None)
    return lay_out_tree(roots, printed=drawing == "print")


def colours(drawing: Drawing, theme: Theme) -> Theme:
    """The theme to paint a kind of diagram in. Print is always black and white."""
    return PRINT if drawing == "print" else theme
