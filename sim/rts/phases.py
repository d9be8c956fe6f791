"""The kernels of a step, bound to one game's arrays."""

import numpy as np

from sim.rts.kernel import layout, vision
from sim.rts.kernel.cargo import carry
from sim.rts.kernel.combat.skirmish import skirmish
from sim.rts.kernel.combat.targeting import choose_targets
from sim.rts.kernel.combat.weapons import fight
from sim.rts.kernel.effects import apply_effects
from sim.rts.kernel.grid import index_units
from sim.rts.kernel.harvest import harvest
from sim.rts.kernel.motion.movement import move
from sim.rts.kernel.motion.paths import route
from sim.rts.kernel.support import support
from sim.rts.state.game_state import GameState


class StepPhases:
    """The calls that make up a step, and the kernels' scratch arrays, which are not part of the state."""

    def __init__(self, state: GameState) -> None:
        weapons, banks, tiles = state.weapons, state.bank.records, state.tiles
        ground, sight, detection = tiles.ground, tiles.sight, tiles.detection
        rows, columns = ground.shape
        self.events = events = np.empty(3 * layout.SLOTS, layout.EVENT)
        self.fields = np.empty((layout.FIELDS, rows, columns), np.uint16)
        self.field_index = np.zeros(layout.FIELDS, layout.FIELD)
        cells = np.full((layout.NEUTRAL + 1, rows // 2 + 1, columns // 2 + 1), layout.NOBODY, np.int32)
        self.queue = queue = np.empty((layout.BUCKETS + 1, rows * columns), np.int32)
        bodies, found = np.empty(layout.SLOTS, layout.BODY), np.empty(layout.SLOTS, np.int32)

        common = state.kernel_arrays
        self.decide = (
            index_units.bind(state.game.records, state.units.records, cells),
            apply_effects.bind(*state.effects.kernel_arguments),
            choose_targets.bind(*common, weapons, cells, ground),
            skirmish.bind(*common, weapons, cells, ground, found),
            harvest.bind(*common, cells, banks, events),
            support.bind(*common, cells, ground, banks, events),
            carry.bind(*common, weapons, cells, ground, events),
            route.bind(*common, ground, self.fields, self.field_index, queue),
        )
        self.move = move.bind(*common, cells, ground, bodies, found)
        self.fight = fight.bind(*common, weapons, cells, tiles.levels, sight, banks, events, state.shots)
        self.unit_vision = (vision.update_seen_by.bind(*common, sight, detection, events, False),)
        self.full_vision = (
            vision.update_sight.bind(
                *common, sight, detection, tiles.levels, *vision.make_bitmaps(tiles.levels)
            ),
            vision.update_seen_by.bind(*common, sight, detection, events, True),
        )
