"""The kernels of a step, joined to one game's arrays."""

import numpy as np

from sim.rts.kernel import layout, vision
from sim.rts.kernel.combat.kiting import skirmish
from sim.rts.kernel.combat.targeting import choose_targets
from sim.rts.kernel.combat.weapons import fight
from sim.rts.kernel.grid import index_units
from sim.rts.kernel.harvest import harvest
from sim.rts.kernel.motion.movement import move
from sim.rts.kernel.motion.paths import route
from sim.rts.kernel.support import support
from sim.rts.state.game_state import GameState


class Phases:
    """It holds the kernels' scratch space too, none of which is part of the game's state."""

    def __init__(self, state: GameState) -> None:
        weapons, ground, banks, sight = state.weapons, state.ground, state.banks, state.sight
        rows, columns = ground.shape
        self.events = events = np.empty(3 * layout.SLOTS, layout.EVENT)
        self.fields = np.empty((layout.FIELDS, rows, columns), np.uint16)
        self.field_index = np.zeros(layout.FIELDS, layout.FIELD)
        cells = np.full((layout.NEUTRAL + 1, rows // 2 + 1, columns // 2 + 1), layout.NOBODY, np.int32)
        queue = np.empty((layout.BUCKETS + 1, rows * columns), np.int32)
        bodies, found = np.empty(layout.SLOTS, layout.BODY), np.empty(layout.SLOTS, np.int32)

        things = state.games, state.units, state.stats
        self.deciding = (
            index_units.bind(state.games, state.units, cells),
            choose_targets.bind(*things, weapons, cells, ground),
            harvest.bind(*things, cells, banks, events),
            support.bind(*things, cells, ground, banks, events),
            route.bind(*things, ground, self.fields, self.field_index, queue),
            skirmish.bind(*things, weapons, cells, ground, found),
        )
        self.move = move.bind(*things, cells, ground, bodies, found)
        self.fight = fight.bind(*things, weapons, cells, state.high, sight, banks, events)
        self.glancing = (vision.spot.bind(*things, sight, state.detection, events, False),)
        self.looking_round = (
            vision.renew.bind(*things, sight, state.detection, *vision.sketch_for(state.high)),
            vision.spot.bind(*things, sight, state.detection, events, True),
        )
