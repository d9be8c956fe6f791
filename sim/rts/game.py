"""One RTS game: setting it up and stepping it."""

import hashlib
from collections.abc import Container, Sequence
from random import Random

from sim.rts.geometry import Point, Tile, area_of
from sim.rts.kernel import layout
from sim.rts.kernel.layout import NEUTRAL, NOBODY
from sim.rts.kernel.vision import VISION_FRAMES
from sim.rts.maps.model import Base, GameMap
from sim.rts.phases import StepPhases
from sim.rts.player import Player
from sim.rts.rules import standard_rules
from sim.rts.rules.model import Rules
from sim.rts.state.game_state import GameState
from sim.rts.state.player_state import PlayerState
from sim.rts.systems import cargo, placement
from sim.rts.systems.game_systems import GameSystems

_ROW_SPACING_PX = 24


class RtsGame:
    """A game between two players, with nothing hidden. Behaviours are given only `players[n]`."""

    def __init__(
        self,
        game_map: GameMap,
        seed: int = 0,
        races: Sequence[str] = ("zerg", "zerg"),
        rules: Rules | None = None,
        *,
        bare: bool = False,
        starts: Sequence[Base] = (),
        baseless: Container[int] = (),
    ) -> None:
        """A `bare` game has only the map's resources, for setting up a situation with `place` and `spawn`.

        `starts` are the players' bases, which the seed otherwise draws. A player in `baseless` starts with
        nothing, and loses only when it has no units either.
        """
        rules = rules or standard_rules()
        random = Random(f"game {seed}")
        drawn = random.sample(game_map.starts, layout.PLAYERS)
        self.state = state = GameState(
            rules, game_map, races, starts or drawn, random.randrange(1, 2**31 - 1)
        )
        self.systems = GameSystems(state)
        self.players = [Player(state, self.systems, player, seed) for player in state.players]
        self.phases = StepPhases(state)
        for base in game_map.bases:
            self._add_resources(base)
        for blocker in game_map.blockers:
            self._add_neutral(blocker.kind, blocker.tile, blocker.amount)
        for player in state.players:
            player.baseless = player.number in baseless
            if not (bare or player.baseless):
                self._add_starting_units(player)
        self.refresh_vision()

    def step(self) -> None:
        """Advances the game by three frames."""
        state, phases = self.state, self.phases
        state.advance_clock()
        while timer := state.timers.pop_due(state.frame):
            frame, _, kind, arguments = timer
            self.systems.timer_handlers[kind](*arguments, frame)
        for phase in phases.decide:
            phase()
        self._move()
        phases.fight()
        if state.game.events[0]:
            self._handle_events()
        for player in state.players:
            if player.pending_builds:
                self.systems.construction.start_pending_builds(player)
        if state.arrivals:
            self.systems.act_on_arrivals()
        self._update_vision(full=state.frame % VISION_FRAMES == 0)

    @property
    def survivors(self) -> list[int]:
        """The players who have not lost."""
        return [player.number for player in self.state.players if player.is_alive]

    def spawn(self, player: int, kind: str, point: Point) -> int:
        """Adds a fully armed unit at no cost, and returns its id. With no room, raises UnitLimitError."""
        slot = self.state.add_unit(kind, player, point)
        cargo.arm(self.state, slot)
        return self.state.units.id[slot]

    def has_room(self, kind: str, tile: Tile) -> bool:
        """Whether there is room to `place` a building. Creep and fog play no part."""
        return placement.has_room(self.state, self.state.rules.units[kind], tile)

    def place(self, player: int, kind: str, tile: Tile) -> int:
        """Adds a finished building at no cost, and returns its id. Raises UnitLimitError, as `spawn` does."""
        state, construction, owner = self.state, self.systems.construction, self.state.players[player]
        slot, building = construction.add_finished(owner, kind, tile), state.rules.units[kind]
        for parent in owner.slots[building.made_by or ""] if building.how == "addon" else ():
            if construction.addon_site(parent, kind) == tile:
                construction.attach_addon(parent, slot)
        return state.units.id[slot]

    def grant(self, player: int, upgrade: str) -> None:
        """Gives a player the next level of an upgrade at no cost, with any munitions that it allows."""
        owner, gained = self.state.players[player], self.state.rules.upgrades[upgrade]
        self.systems.production.grant_upgrade(owner, upgrade)
        for kind in gained.applies_to if gained.extra_ammo else ():
            for slot in owner.slots[kind]:
                cargo.arm(self.state, slot, len(self.systems.jobs.by_maker.get(slot, ())))

    def destroy(self, slot: int) -> None:
        """Kills the unit or the building in a slot."""
        self.systems.destroy(slot)

    def refresh_vision(self) -> None:
        """Brings the players' views up to date with what has been added since the last step."""
        self._update_vision(full=True)

    def state_hash(self) -> str:
        """A digest of the state, for telling whether two games have played alike."""
        state, units, tiles = self.state, self.state.units, self.state.tiles
        digest = hashlib.sha256()
        for array in units.records[units.living()], state.bank.records, state.stats, tiles.sight, tiles.creep:
            digest.update(array.tobytes())
        digest.update(state.effects.in_force().tobytes())
        digest.update(state.shots[: state.game.shots[0]].tobytes())
        scores = [(player.score.build, player.score.destroy) for player in state.players]
        digest.update(
            repr((state.frame, state.game.random[0], sorted(state.making.items()), scores)).encode()
        )
        return digest.hexdigest()[:32]

    def _move(self) -> None:
        self.phases.move()

    def _update_vision(self, *, full: bool) -> None:
        """Works out which units are seen. A `full` update also covers the tiles, buildings and resources."""
        state = self.state
        for phase in self.phases.full_vision if full else self.phases.unit_vision:
            phase()
        if state.game.events[0]:
            self._handle_events()
        if full:
            for player in state.players:
                player.memory.forget_seen_ghosts(state.frame)

    def _handle_events(self) -> None:
        state, units = self.state, self.state.units
        events = self.phases.events[: state.game.events[0]].tolist()
        state.game.events[0] = 0
        for what, slot, player in events:
            if units.id[slot] == NOBODY:
                continue  # a larva or an add-on that went with its building
            if what == layout.DIED:
                if units.hp[slot] <= 0:
                    self.destroy(slot)
            elif what == layout.EXHAUSTED:
                state.remove(slot)
            elif what == layout.BUILT:
                self.systems.construction.finish(units.id[slot], units.name_of(slot), state.frame)
            elif what == layout.ENTERED:
                cargo.board(state, slot)
            else:  # it has come into the player's sight, or gone out of it
                state.players[player].memory.remember(state.views.visible((slot,))[0])

    def _add_resources(self, base: Base) -> None:
        rules = self.state.rules
        for kind, tiles in (("mineral_field", base.minerals), ("vespene_geyser", base.geysers)):
            for tile in tiles:
                self._add_neutral(kind, tile, base.amount_at(tile))
                near = area_of(tile, rules.units[kind].tiles, rules.economy.depot_gap_tiles)
                self.state.tiles.near_resources[near] = True

    def _add_neutral(self, kind: str, tile: Tile, amount: int) -> None:
        """Adds a resource or an obstacle, which both players know of from the start."""
        (thing,) = self.state.views.visible((self.state.add_fixed(kind, NEUTRAL, tile, amount=amount),))
        for player in self.state.players:
            player.memory.remember(thing)

    def _add_starting_units(self, player: PlayerState) -> None:
        """Adds the depot, and the first units in a row beside it."""
        state, rules = self.state, self.state.rules
        race = rules.races[player.race]
        state.bank.minerals[player.number] = rules.economy.start_minerals
        depot = self.systems.construction.add_finished(player, race.depot, player.start.site)
        player.score.build += rules.units[race.depot].build_score
        for kind, number in race.start_units.items():
            player.score.build += rules.units[kind].build_score * number
            for place in range(number):
                self.spawn(player.number, kind, state.exit_point(depot, (place % 4 - 1) * _ROW_SPACING_PX))
