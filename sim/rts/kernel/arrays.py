"""The types of the arrays that Python passes to kernels: the element, and the number of dimensions."""

from typing import Annotated, Any

import numpy as np

from sim.rts.kernel import layout

Games = Annotated[Any, layout.GAME, 1]
Units = Annotated[Any, layout.UNIT, 1]
Stats = Annotated[Any, layout.STATS, 2]  # by owner and kind
Weapons = Annotated[Any, layout.WEAPON, 3]  # by owner, kind and layer of target
Abilities = Annotated[Any, layout.ABILITY, 1]
Affects = Annotated[Any, np.bool_, 3]  # which kinds each ability affects
Effects = Annotated[Any, layout.EFFECT, 1]
Shots = Annotated[Any, layout.SHOT, 1]
Banks = Annotated[Any, layout.BANK, 1]
Bodies = Annotated[Any, layout.BODY, 1]
Events = Annotated[Any, layout.EVENT, 1]
FieldIndex = Annotated[Any, layout.FIELD, 1]

Ground = Annotated[Any, np.int16, 2]  # by row and column
Cells = Annotated[Any, np.int32, 3]  # by owner, row and column
Sight = Annotated[Any, np.int32, 3]  # by player, row and column
Field = Annotated[Any, np.uint16, 2]
Fields = Annotated[Any, np.uint16, 3]

Flags = Annotated[Any, np.bool_, 1]
Ints = Annotated[Any, np.int32, 1]
IntTable = Annotated[Any, np.int32, 2]
Indices = Annotated[Any, np.intp, 1]
