"""The bots that come with MicroRTS or with `gym-microrts`."""

from typing import NamedTuple


class Bot(NamedTuple):
    """A bot's Java class, and the jar that holds it if the game's own does not."""

    java_class: str
    description: str
    deterministic: bool = True
    jar: str | None = None  # in lib/bots


BOTS = {
    "WorkerRush": Bot("ai.abstraction.WorkerRush", "Mines with one worker, and attacks with all the rest."),
    "LightRush": Bot("ai.abstraction.LightRush", "Builds a barracks, and attacks with each light unit."),
    "HeavyRush": Bot("ai.abstraction.HeavyRush", "Builds a barracks, and attacks with each heavy unit."),
    "RangedRush": Bot("ai.abstraction.RangedRush", "Builds a barracks, and attacks with each ranged unit."),
    "CoacAI": Bot(
        "ai.coac.CoacAI",
        "The script that won the competition of 2020. A match may not repeat.",
        deterministic=False,  # a unit that is blocked steps at random, with no seed
        jar="Coac.jar",
    ),
    "mayari": Bot(
        "mayariBot.mayari",
        "The script that won the competition of 2021. A match does not repeat.",
        deterministic=False,
        jar="mayariBot.jar",
    ),
    "NaiveMCTS": Bot(
        "ai.mcts.naivemcts.NaiveMCTS",
        "Monte Carlo tree search, for 0.1 s a move. A match does not repeat.",
        deterministic=False,
    ),
    "RandomBiasedAI": Bot(
        "ai.RandomBiasedAI",
        "Acts at random, but prefers to attack and to mine. A match does not repeat.",
        deterministic=False,
    ),
    "PassiveAI": Bot("ai.PassiveAI", "Does nothing."),
}
