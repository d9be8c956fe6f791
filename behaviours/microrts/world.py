"""`MicrortsWorld`, which joins MicroRTS to its library of primitives."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, ClassVar

from behaviours.built_in import BuiltInWorld
from behaviours.microrts.frames import COLOURS, VIEW, entities_of, terrain_of
from behaviours.microrts.ledger import Ledger
from behaviours.microrts.library import Army, Economy, Intelligence, MicroRtsBehaviour
from behaviours.microrts.side import Side
from posh import Behaviour
from posh.diagnostics import did_you_mean
from posh.library.copying import CopyError
from posh.world import Ending, Frame, InputFile, Opponent, Setup, SetupError, Symptom
from posh.world.behaviour import BehaviourSet
from sim.microrts.bots import BOTS
from sim.microrts.game import BotError, MicroRtsGame
from sim.microrts.installation import MicroRtsError, find_home, jars, java_class, require_home
from sim.microrts.maps import GameMap, map_files, read_map
from sim.microrts.player import MicroRtsPlayer
from sim.microrts.rules import CYCLE_MS

DEFAULT_MAP = "basesWorkers16x16"
_USUAL_MAPS = "basesWorkers8x8", DEFAULT_MAP, "basesWorkers24x24"
# The cycles that the competitions allow, by the map's longer side.
_LIMITS = {8: 3000, 16: 4000, 24: 5000, 32: 6000, 64: 8000}
_LONGEST_LIMIT = 12000


class MicrortsWorld(BuiltInWorld):
    """MicroRTS, the research game, with its own bots to play against. It is installed separately."""

    players = 2
    library = (Economy, Army, Intelligence)
    built_in = True
    source_folders = ("behaviours/microrts", "sim/microrts")
    view = VIEW
    default_plan = "microrts_standard"
    default_opponent = "WorkerRush"
    colours: ClassVar[dict[str, str]] = COLOURS

    def __init__(self, setup: Setup) -> None:
        self.map_name, game_map = _load_map(setup.map)
        with _as_setup_error():
            self.game = MicroRtsGame(require_home(), game_map, [setup.opponent(0), setup.opponent(1)])
        self._sides = {
            number: Side(MicroRtsPlayer(number, game_map, self.game.state), setup.seed)
            for number, bot in enumerate(self.game.bots)
            if bot is None
        }
        self._behaviours = {
            number: BehaviourSet(MicroRtsBehaviour, side.player, side) for number, side in self._sides.items()
        }
        self._ledger, self._terrain = Ledger(self.game.state), terrain_of(game_map)

    @classmethod
    def maps(cls) -> list[str]:
        """Return the three usual maps, and then the others that the game has, if it is installed."""
        return list(dict.fromkeys([*_USUAL_MAPS, *(map_files(home) if (home := find_home()) else ())]))

    @classmethod
    def opponents(cls) -> Mapping[str, Opponent]:
        return {name: Opponent(bot.description, bot.deterministic) for name, bot in BOTS.items()}

    @classmethod
    def limit_for(cls, setup: Setup) -> float:
        _, game_map = _load_map(setup.map)
        side = max(game_map.width, game_map.height)
        return (
            next((cycles for most, cycles in _LIMITS.items() if side <= most), _LONGEST_LIMIT)
            * CYCLE_MS
            / 1000
        )

    @classmethod
    def source_files(cls) -> Sequence[Path]:
        home = find_home()
        return [*super().source_files(), *([*jars(home), *map_files(home).values()] if home else ())]

    @classmethod
    def prepare(cls, say: Callable[[str], None]) -> None:
        """Start Java. What is missing is reported only when a match starts, since a recording needs none."""
        with suppress(MicroRtsError):
            java_class("rts.GameState", require_home())

    def behaviour(self, kind: type[Behaviour], player: int) -> Behaviour:
        return self._behaviours[player].add(kind)

    def upkeep(self, player: int) -> None:
        self._behaviours[player].update(self.game.state.cycle)

    def step(self) -> Ending | None:
        """Play one cycle. A bot that crashes loses, as it would in a competition."""
        game, sides = self.game, self._sides
        for side in sides.values():
            side.command()
        try:
            game.step(tuple(sides[one].player.take_commands() if one in sides else () for one in (0, 1)))
        except BotError as error:
            return Ending(1 - error.player, str(error))
        for side in sides.values():
            side.player.see(game.state)
            side.update()
        self._events.extend(self._ledger.watch(game.state))
        if not game.over:
            return None
        winner = game.winner
        return Ending(
            winner,
            "both sides lost their last units at once" if winner is None else "the enemy has nothing left",
        )

    @property
    def now_ms(self) -> int:
        return self.game.state.cycle * CYCLE_MS

    def score(self, player: int) -> float:
        return self._ledger.score(player)

    def figures(self, player: int) -> dict[str, float]:
        return self._ledger.figures(player)

    def details(self, player: int) -> dict[str, Any]:
        return {"made": self._ledger.made(player)}

    def symptoms(self, player: int) -> Sequence[Symptom]:
        return list(self._ledger.symptoms(player))

    def frame(self) -> Frame:
        entities = tuple(entities_of(self.game.state))
        return Frame(self.now_ms / 1000, self._terrain, entities, (self.figures(0), self.figures(1)))

    def state_hash(self) -> str:
        return sha256(repr(self.game.state).encode()).hexdigest()[:16]

    def order(self, player: int, order: Mapping[str, Any]) -> bool:
        return self._sides[player].manual.give(order)

    def take_reason(self, player: int) -> str:
        if player not in self._sides:
            return ""
        view = self._sides[player].player
        reason, view.refusal = view.refusal, ""
        return reason

    def __getstate__(self) -> object:
        """Refuse a copy that would be of another game, since it is made by playing this one again."""
        if name := next((one for one in self.game.bots if one and not BOTS[one].deterministic), None):
            raise CopyError(
                f"a match with {name} cannot be copied, because {name} does not repeat its play", ""
            )
        return super().__getstate__()


def _load_map(given: str | InputFile | None) -> tuple[str, GameMap]:
    """Return a map's name and contents. Raises SetupError, also if the game is not installed."""
    with _as_setup_error():
        files = map_files(require_home())
        if isinstance(given, InputFile):
            return Path(given.file).stem, read_map(given.file, given.data)
        name = DEFAULT_MAP if given is None else given
        if name not in files:
            hint = did_you_mean(name, files) or "posh list maps --world microrts shows them"
            raise SetupError(f"MicroRTS has no map called '{name}'", hint=hint)
        return name, read_map(name, files[name].read_bytes())


@contextmanager
def _as_setup_error() -> Iterator[None]:
    try:
        yield
    except MicroRtsError as error:
        raise SetupError(str(error)) from None
