"""`GatherWorld`, which joins the gather minigame to its library of primitives."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from behaviours.colours import BATTLEFIELD_COLOURS
from behaviours.gather.base import WorkerBehaviour
from behaviours.gather.claims import Claims
from behaviours.gather.hauling import Hauling
from behaviours.minigames.base_world import MINIGAME_FOLDERS, MinigameWorld
from posh.world import Ending
from sim.rts.minigames.settings import WANDERER, WORKER, GatherSettings, MinigameConfig

if TYPE_CHECKING:
    from sim.rts.minigames.gather import GatherGame, Worker

_MILESTONE = 2000  # minerals


class GatherWorld(MinigameWorld["GatherGame"]):
    """Twenty workers, each with its own plan, gather what they can in ten minutes."""

    library = (Claims, Hauling)
    built_in = True
    source_folders = ("behaviours/gather", *MINIGAME_FOLDERS)
    default_plan = "gather_claims"
    default_limit_seconds = 10 * 60
    colours: ClassVar[dict[str, str]] = BATTLEFIELD_COLOURS | {WANDERER: "#e8e2d0"}
    settings = GatherSettings
    agent_kind = WORKER
    base = WorkerBehaviour
    verbs = ("move", "attack_move", "gather", "stop")

    def _new_game(self, config: MinigameConfig[Any], seed: int) -> GatherGame:
        from sim.rts.minigames.gather import GatherGame

        return GatherGame(config, seed)

    def _view(self, unit: int) -> Worker:
        from sim.rts.minigames.gather import Worker

        return Worker(self.game, unit)

    def step(self) -> Ending | None:
        game = self.game
        gathered, patches = game.gathered, len(game.patches)
        self._advance()
        if game.gathered and not gathered:
            self._add_event(0, "brings in its first load")
        if game.gathered // _MILESTONE > gathered // _MILESTONE:
            self._add_event(0, f"has gathered {game.gathered // _MILESTONE * _MILESTONE:,}")
        if len(game.patches) < patches == game.patches_at_start:
            self._add_event(0, "mines out its first patch")
        return Ending(0, "every mineral has been gathered") if game.all_gathered else None

    def score(self, player: int) -> float:
        return self.game.gathered

    def figures(self, player: int) -> dict[str, float]:
        game = self.game
        return {
            "minerals_gathered": game.gathered,
            "minerals_left": game.minerals_left,
            "patches_mined_out": game.patches_at_start - len(game.patches),
            "queueing_seconds": round(game.queueing_seconds),
        }
