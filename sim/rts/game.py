"""One game: setting it up, stepping it, and saying who won."""

import hashlib
from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from sim.rts import sweeping
from sim.rts.geometry import Point, Tile
from sim.rts.kernel import layout
from sim.rts.kernel.jit import announcing
from sim.rts.kernel.layout import NEUTRAL, NOBODY
from sim.rts.kernel.queries import sees_any
from sim.rts.kernel.render_rows import fill_render_rows
from sim.rts.kernel.vision import LOOK_FRAMES
from sim.rts.maps.distances import tiles_to
from sim.rts.maps.model import Base, GameMap
from sim.rts.phases import Phases
from sim.rts.player import Player
from sim.rts.rules import standard_rules
from sim.rts.rules.model import Rules
from sim.rts.state.game_state import GameState
from sim.rts.state.player_state import PlayerState
from sim.rts.systems import deaths, fog, placement
from sim.rts.systems.production import Production

_ROW_SPACING_PX = 24


class RtsGame:
    """The whole truth. Behaviours get only `players[n]`."""

    def __init__(
        self,
        game_map: GameMap,
        seed: int = 0,
        races: Sequence[str] = ("zerg", "zerg"),
        rules: Rules | None = None,
        *,
        bare: bool = False,
    ) -> None:
        """A `bare` game has only the map's resources, for setting up a situation with `place` and `spawn`."""
        rules = rules or standard_rules()
        random = Random(f"game {seed}")
        starts = random.sample(game_map.starts, layout.PLAYERS)
        self.sides = [PlayerState(n, races[n], starts[n], rules, game_map) for n in range(layout.PLAYERS)]
        self.state = state = GameState(rules, game_map, self.sides, random.randrange(1, 2**31 - 1))
        self.production = Production(state)
        self.players = [Player(state, self.production, side, seed) for side in self.sides]

        self._phases = Phases(state)
        sweeping.note(state, state.ground.size)

        for base in game_map.bases:
            self._add_resources(base)
        if not bare:
            for side in self.sides:
                self._settle(side)
        self.look_round()

    def step(self) -> None:
        """Advance by three frames."""
        state, phases = self.state, self._phases
        state.advance()
        for phase in phases.deciding:
            phase()
        self._move()
        phases.fight()
        if state.game.events[0]:
            self._handle_events()
        for side in self.sides:
            if side.errands:
                self.production.construction.run_errands(side)
        self._look(renew=state.frame % LOOK_FRAMES == 0)

    @property
    def survivors(self) -> list[int]:
        """The players who still have a building."""
        return [side.number for side in self.sides if side.buildings]

    def spawn(self, player: int, kind: str, point: Point) -> int:
        """Add a unit for nothing, and return its id."""
        return self.state.unit.id[self.state.add_unit(kind, player, point)]

    def can_hold(self, kind: str, tile: Tile) -> bool:
        """Whether there is room to `place` a building. Creep and fog play no part."""
        return placement.has_room(self.state, self.state.rules.units[kind], tile)

    def place(self, player: int, kind: str, tile: Tile) -> int:
        """Add a finished building for nothing, and return its id."""
        state, construction = self.state, self.production.construction
        slot, thing = construction.found(self.sides[player], kind, tile), state.rules.units[kind]
        for parent in self.sides[player].slots[thing.made_by or ""] if thing.how == "addon" else ():
            if construction.addon_site(parent, kind) == tile:
                construction.attach(parent, slot)
        return state.unit.id[slot]

    def destroy(self, slot: int) -> None:
        deaths.destroy(self.state, self.production, slot)

    def look_round(self) -> None:
        """Bring the players' views up to date with what has been added since the last step."""
        self._look(renew=True)

    def state_hash(self) -> str:
        state = self.state
        digest = hashlib.sha256()
        for array in (state.units[state.living()], state.banks, state.stats, state.sight, state.creep):
            digest.update(array.tobytes())
        scores = [(side.build_score, side.destroy_score) for side in self.sides]
        digest.update(
            repr((state.frame, state.game.random[0], sorted(state.making.items()), scores)).encode()
        )
        return digest.hexdigest()[:32]

    def _move(self) -> None:
        self._phases.move()

    def _look(self, *, renew: bool) -> None:
        state = self.state
        for phase in self._phases.looking_round if renew else self._phases.glancing:
            phase()
        if state.game.events[0]:
            self._handle_events()
        if renew:
            for side in self.sides:
                if side.gone_unseen:
                    fog.forget_what_is_gone(state, side)

    def _handle_events(self) -> None:
        state = self.state
        events = self._phases.events[: state.game.events[0]].tolist()
        state.game.events[0] = 0
        for what, slot, player in events:
            if state.unit.id[slot] == NOBODY:
                continue  # a larva or an add-on that went with its building
            if what == layout.DIED:
                if state.unit.hp[slot] <= 0:
                    self.destroy(slot)
            elif what == layout.EXHAUSTED:
                state.remove(slot)
            elif what == layout.BUILT:
                self.production.construction.finish(state.unit.id[slot], state.name_of(slot), state.frame)
            elif what == layout.ENTERED:
                self._shelter(slot)
            else:
                fog.note(state, self.sides[player], slot)

    def _shelter(self, slot: int) -> None:
        state = self.state
        bunker = state.slot_of(state.unit.target[slot])
        state.set_order(slot)
        if bunker is not None and len(state.sheltered_by(bunker)) < state.kind_of(bunker).holds:
            state.put(slot, state.position_of(bunker))
            state.unit.shelter[slot], state.unit.inside[slot] = state.unit.id[bunker], 1

    def _add_resources(self, base: Base) -> None:
        for kind, tiles, amount in (
            ("mineral_field", base.minerals, base.mineral_amount),
            ("vespene_geyser", base.geysers, base.gas_amount),
        ):
            for tile in tiles:
                slot = self.state.add_fixed(kind, NEUTRAL, tile, amount=amount)
                for side in self.sides:
                    fog.note(self.state, side, slot)

    def _settle(self, side: PlayerState) -> None:
        """The depot, and the first units in a row beside it."""
        rules = self.state.rules
        race = rules.races[side.race]
        self.state.bank.minerals[side.number] = rules.economy.start_minerals
        depot = self.production.construction.found(side, race.depot, side.start.site)
        side.build_score += rules.units[race.depot].build_score
        for kind, number in race.start_units.items():
            side.build_score += rules.units[kind].build_score * number
            for place in range(number):
                self.spawn(side.number, kind, self.state.beside(depot, (place % 4 - 1) * _ROW_SPACING_PX))


def load_kernels(game_map: GameMap, on_compile: Callable[[], None]) -> None:
    """Load the machine code now, so that no match pays for it. `on_compile` is called if it must be made."""
    with announcing(on_compile):
        state, numbers = RtsGame(game_map).state, np.empty((1, 1), np.int32)
        sees_any.bind(state.sight, np.empty(0, np.intp), 0)
        fill_render_rows.bind(state.games, state.units, state.stats, numbers[0], numbers, numbers[0])
        tiles_to(game_map, game_map.starts[0].site)
