"""The three kinds of diagram, and the layout and colours of each."""

from collections.abc import Sequence
from typing import Literal

from abode.diagram.index import DECLARATIONS
from abode.diagram.layouts.declarations import lay_out_declarations
from abode.diagram.layouts.ladder import lay_out_ladder
from abode.diagram.layouts.tree import lay_out_tree
from abode.diagram.rows import DiagramRow
from abode.diagram.scene import Scene
from abode.style.theme import PRINT, Theme

Drawing = Literal["logic", "overview", "print"]

_MARGIN = 16
_LEAST_WIDTH = 600  # for a plan that is all constants


def lay_out(drawing: Drawing, roots: Sequence[DiagramRow], window_width: float | None = None) -> Scene:
    """Lay out rows as a scene. With no `window_width` it is for a file: unwrapped, with no buttons."""
    declarations = [row for row in roots if row.kind in DECLARATIONS]
    roots = [row for row in roots if row.kind not in DECLARATIONS]
    if drawing == "logic":
        scene = lay_out_ladder(roots, window_width, buttons=window_width is not None)
    else:
        scene = lay_out_tree(roots, printed=drawing == "print")
    if declarations:
        scene.width = max(scene.width, min(window_width or _LEAST_WIDTH, _LEAST_WIDTH))
        scene.height = lay_out_declarations(scene, declarations, _MARGIN, scene.height - _MARGIN) + _MARGIN
    return scene


def colours(drawing: Drawing, theme: Theme) -> Theme:
    """The theme to paint a kind of diagram in. Print is always black and white."""
    return PRINT if drawing == "print" else theme
