"""`TanksWorld`, which joins the tanks minigame to its library of primitives."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from behaviours.colours import BATTLEFIELD_COLOURS
from behaviours.minigames.base_world import MINIGAME_FOLDERS, MinigameWorld
from behaviours.tanks.base import TankBehaviour
from behaviours.tanks.driving import Driving
from behaviours.tanks.gunnery import Gunnery
from behaviours.tanks.leader import SquadLeader
from behaviours.tanks.squad import Squad
from posh.world import Ending, Setup
from sim.rts.minigames.settings import BASE, TANK, MinigameConfig, TanksSettings

if TYPE_CHECKING:
    from sim.rts.minigames.tanks import Tank, TanksGame


class TanksWorld(MinigameWorld["TanksGame"]):
    """Fifty tanks a side, each with its own plan, fight to destroy the other side's bases."""

    players = 2
    library = (Squad, SquadLeader, Gunnery, Driving)
    built_in = True
    source_folders = ("behaviours/tanks", *MINIGAME_FOLDERS)
    default_plan = "tanks_squads"
    default_opponent = "tanks_attack_move"
    default_limit_seconds = 15 * 60
    colours: ClassVar[dict[str, str]] = BATTLEFIELD_COLOURS
    settings = TanksSettings
    agent_kind = TANK
    base = TankBehaviour
    verbs = ("move", "attack_move", "attack", "stop")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._at_start = self._forces(0)

    def _new_game(self, config: MinigameConfig[Any], seed: int) -> TanksGame:
        from sim.rts.minigames.tanks import TanksGame

        return TanksGame(config, seed)

    def _view(self, unit: int) -> Tank:
        from sim.rts.minigames.tanks import Tank

        return Tank(self.game, unit)

    def step(self) -> Ending | None:
        before = self._forces(0), self._forces(1)
        self._advance()
        after = self._forces(0), self._forces(1)
        if after == before:
            return None
        for player in range(self.players):
            self._report_losses(player, before[player], after[player])
        survivors = self.game.survivors
        if len(survivors) == 1:
            return Ending(survivors[0], "the loser has no bases left")
        if not survivors:
            return Ending(None, "both sides lost their last base")
        return None if after[0][0] or after[1][0] else Ending(None, "neither side has a tank left")

    def score(self, player: int) -> float:
        return self.game.state.players[player].score.destroy

    def figures(self, player: int) -> dict[str, float]:
        (tanks, bases), (enemy_tanks, enemy_bases) = self._forces(player), self._forces(1 - player)
        return {
            "tanks": tanks,
            "bases": bases,
            "tanks_destroyed": self._at_start[0] - enemy_tanks,
            "bases_destroyed": self._at_start[1] - enemy_bases,
            "wasted_shots": self.game.wasted_shots[player],
        }

    def _forces(self, player: int) -> tuple[int, int]:
        """Return how many tanks and bases a player has."""
        finished = self.game.state.players[player].counters.finished
        return finished[TANK], finished[BASE]

    def _report_losses(self, player: int, before: tuple[int, int], after: tuple[int, int]) -> None:
        tanks = self._at_start[0]
        for left, text in (
            (0, "its last tank"),
            (tanks // 2, "half its tanks"),
            (tanks - 1, "its first tank"),
        ):
            if after[0] <= left < before[0]:
                self._add_event(player, f"loses {text}")
                break
        if after[1] < before[1]:
            self._add_event(player, f"loses a base, and has {after[1] or 'none'} left")
