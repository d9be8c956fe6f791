"""The calibration checks: build orders and measurements, run through the real simulator in game time.

Targets are from Liquipedia and from the timing tables of the bots PurpleWave, McRave and Stardust; see
docs/worlds/calibration.md. Their times are m:ss at 24 frames a second.
"""

from dataclasses import dataclass
from functools import cache
from math import dist, inf

from behaviours.rts import Economy
from behaviours.rts.macro.building.placement import Placement
from behaviours.rts.terrain.map_analysis import MapAnalysis
from behaviours.rts.world import RtsWorld
from posh.world import Setup
from sim.rts.game import RtsGame
from sim.rts.geometry import centre_of
from sim.rts.maps import find_map
from tests.support.small_map import bare, hp, run, run_until, spawn, steady, with_base

MINUTE = 60_000 / 42  # frames
SEEDS = range(4)


@dataclass
class Reading:
    check: int
    what: str
    ours: float
    low: float
    high: float
    target: str
    is_time: bool = False

    @property
    def within(self):
        return self.low <= self.ours <= self.high

    @property
    def shown(self):
        return (
            f"{int(self.ours / 24 + 0.5) // 60}:{int(self.ours / 24 + 0.5) % 60:02}"
            if self.is_time
            else f"{self.ours:g}"
        )


def frames(time):
    minutes, seconds = time.split(":")
    return (60 * int(minutes) + int(seconds)) * 24


class Opening:
    """Plays a build order: each step is started as soon as it can be, with workers sent to arrive in time.

    A step is a kind or an upgrade. `natural` is a depot at the natural, and `kind*3` repeats a step.
    """

    def __init__(self, race, steps, seed):
        self.world = world = RtsWorld(Setup(seed, races=(race, race)))
        for kind in world.library:
            world.behaviour(kind, 0)
        self.player = world.game.players[0]
        self.started = {}
        for step in steps.split():
            name, _, times = step.partition("*")
            for _ in range(int(times or 1)):
                self._do(name)
        while any(map(self.player.underway, self.started)):
            self._step()

    def done(self, name, number=1):
        return [one.frame for one in self.world.game.state.log if (one.player, one.name) == (0, name)][
            number - 1
        ]

    def _step(self):
        assert self.player.seconds < 600, f"the opening stalled: {self.player.refusal}"
        self.world.upkeep(0)
        self.world.step()

    def _do(self, step):
        player = self.player
        name = player.race.depot if step == "natural" else step
        kind = player.rules.units.get(name)
        if kind and kind.made_by == player.race.worker:
            self._build(name, step == "natural")
        else:
            # Nobody queues in an opening: the money is better spent when the maker is free.
            busy = kind and kind.how == "train"
            while (busy and not player.free(kind.made_by)) or not (player.train if kind else player.research)(
                name
            ):
                self._step()
        self.started.setdefault(name, self.world.game.state.frame)

    def _build(self, name, at_natural):
        player, economy = self.player, self.world.peer(Economy, 0)
        kind = player.rules.units[name]
        site = self.world.peer(MapAnalysis, 0).bases[1].site if at_natural else None
        while not (
            site := site or self.world.peer(Placement, 0).site_for(name, "main" if kind.depot else None)
        ):
            self._step()
        centre = centre_of(site, kind.tiles)
        walk = player.walking_tiles(centre)[player.start.site[::-1]] * 32 / 4.92 if at_natural else 45
        while player.minerals + 0.045 * walk * (player.finished(player.race.worker) - 1) < kind.minerals or (
            player.gas < kind.gas or "finished" in (player.lacks(name) or "")
        ):
            self._step()
        worker = economy.free_worker(centre)
        economy.claimed.add(worker.id)
        player.move(worker, centre)
        while not player.build(worker, name, site):
            self._step()
        while player.errands():
            self._step()
        economy.claimed.discard(worker.id)


def timings(check, race, steps, *wanted):
    """Each of `wanted` is a label, how to read the frame, and the least, the most and the target in words."""
    openings = [Opening(race, steps, seed) for seed in SEEDS]
    return [
        Reading(
            check, what, round(sum(map(read, openings)) / len(openings)), low, high, target, ":" in target
        )
        for what, read, (low, high, target) in wanted
    ]


def about(time, seconds):
    return frames(time) - 24 * seconds, frames(time) + 24 * seconds, f"{time} ± {seconds} s"


def by(time, seconds_under=inf):
    words = "" if seconds_under == inf else f", at most {seconds_under} s under"
    return frames(time) - 24 * seconds_under, frames(time), f"by {time}{words}"


def at_frame(frame, within):
    return frame - within, frame + within, f"frame {frame} ± {within}"


def done(name, number=1):
    return lambda opening: opening.done(name, number)


def started(name):
    return lambda opening: opening.started[name]


def income(workers, patches):
    """A minute's takings of SCVs at a real main, on some of its patches, or on gas if there are none."""
    total = 0
    for seed in SEEDS:
        game = RtsGame(find_map("heartland"), seed, ("terran", "terran"), bare=True)
        player = game.players[0]
        game.place(0, "command_center", player.start.site)
        sources = [] if patches else [game.place(0, "refinery", player.start.geysers[0])]
        game.refresh_vision()
        field = [one for one in player.resources() if one.kind == "mineral_field" and player.unit(one.id)]
        field.sort(key=lambda one: dist(one.position, player.start.centre))
        kept = field if patches == 9 else field[4 : 4 + patches]  # the middling one
        for patch in field:
            if patch not in kept:
                game.state.remove(game.state.units.slot_of(patch.id))
        for number in range(workers):
            player.gather(
                game.spawn(0, "scv", player.start.centre), (sources or kept)[number % len(sources or kept)]
            )
        run(game, 900)
        before = player.minerals + player.gas
        run(game, round(3 * MINUTE))
        total += (player.minerals + player.gas - before) / 3
    return round(total / len(SEEDS))


def rate(check, what, ours, target, share, most=None):
    words = f"{target} ± {share:.0%}" + (f", or up to {most}" if most else "")
    return Reading(check, what, ours, target * (1 - share), most or target * (1 + share), words)


def larva_interval():
    game, player = with_base(150)
    for _ in range(3):
        player.train("drone")
    run_until(game, lambda: player.finished("larva") == 1)
    return run_until(game, lambda: player.finished("larva") == 2)


def tank_shot():
    game = bare(rules=steady())
    game.grant(0, "tank_siege_mode")
    game.players[0].deploy(spawn(game, 0, "siege_tank", (10, 30)))
    run(game, 90)
    zealot = spawn(game, 1, "zealot", (19, 30))
    run_until(game, lambda: hp(game, zealot) < 100)
    return 60 - game.players[1].unit(zealot).shields, 100 - hp(game, zealot)


POOL, LINGS = done("spawning_pool"), done("zergling")
TWELVE_HATCH = "drone*5 overlord drone*3 natural spawning_pool"
THREE_HATCH = f"{TWELVE_HATCH} drone*3 hatchery extractor"

# fmt: off
CHECKS = {
    1: lambda: [
        rate(1, f"Minerals a minute from one patch, {n} SCV{'s' * (n > 1)}", income(n, 1), target, 0.05, most)
        for n, target, most in ((1, 65, None), (2, 104, 130), (3, 143, None), (4, 143, None))
    ],
    2: lambda: [
        rate(2, f"Minerals a minute from nine patches, {n} SCVs", income(n, 9), target, 0.1)
        for n, target in ((9, 585), (17, 896), (27, 1285))
    ],
    3: lambda: [rate(3, "Gas a minute, 3 workers", income(3, 0), 309, 0.05)],
    4: lambda: [Reading(4, "Frames between larvae", larva_interval(), 333, 351, "342 ± 9")],
    5: lambda: timings(
        5, "zerg", "spawning_pool drone zergling",
        ("4-pool: pool", POOL, about("1:32", 7)), ("4-pool: zerglings", LINGS, about("1:51", 7)),
    ),
    6: lambda: timings(
        6, "zerg", "drone spawning_pool drone*2 zergling",
        ("5-pool: pool", POOL, (frames("1:25"), frames("1:49"), "1:32 to 1:42, ± 7 s")),
        ("5-pool: zerglings", LINGS, about("1:55", 7)),
    ),
    7: lambda: timings(
        7, "zerg", "drone*5 spawning_pool drone overlord drone zergling",
        ("9-pool: pool", POOL, about("1:58", 7)), ("9-pool: zerglings", LINGS, about("2:17", 7)),
    ),
    8: lambda: timings(8, "zerg", "drone*5 overlord spawning_pool", ("Overpool", POOL, about("2:07", 7))),
    9: lambda: timings(
        9, "zerg", "drone*5 overlord drone*3 spawning_pool", ("12-pool: pool", POOL, about("2:22", 7)),
    ),
    10: lambda: timings(
        10, "zerg", TWELVE_HATCH,
        ("12-hatch: hatchery", done("hatchery"), about("2:54", 8)),
        ("12-hatch: pool", POOL, about("2:49", 8)),
    ),
    11: lambda: timings(
        11, "zerg", THREE_HATCH,
        ("3-hatch: third hatchery", done("hatchery", 2), about("3:50", 10)),
        ("3-hatch: extractor", done("extractor"), about("3:10", 10)),
    ),
    12: lambda: timings(
        12, "zerg", f"{THREE_HATCH} hydralisk_den hydralisk",
        ("3-hatch hydra: den", done("hydralisk_den"), by("5:00")),
        ("3-hatch hydra: first hydralisk", done("hydralisk"), by("5:18")),
    ),
    13: lambda: timings(
        13, "zerg", f"{TWELVE_HATCH} extractor lair spire mutalisk",
        ("2-hatch: first mutalisk", done("mutalisk"), about("5:47", 20)),
    ),
    14: lambda: timings(
        14, "zerg", f"{THREE_HATCH} lair extractor spire mutalisk",
        ("3-hatch: first mutalisk", done("mutalisk"), about("6:28", 25)),
    ),
    15: lambda: timings(
        15, "zerg",
        "drone*5 spawning_pool extractor drone overlord drone lair drone*2 hydralisk_den lurker_aspect drone "
        "hydralisk*3 lurker",
        ("Lurker rush: morph starts", started("lurker"), at_frame(6355, 200)),
    ),
    16: lambda: timings(
        16, "protoss", "probe*4 pylon",
        ("First pylon: started", started("pylon"), at_frame(1115, 75)),
        ("First pylon: done", done("pylon"), at_frame(1625, 75)),
    ),
    17: lambda: timings(
        17, "protoss", "probe*4 pylon probe gateway*2 probe*2 zealot pylon zealot*2",
        ("9/9 gate: second gateway", done("gateway", 2), by("2:18", 20)),
        ("9/9 gate: second zealot", done("zealot", 2), by("2:45", 20)),
        ("9/9 gate: third zealot", done("zealot", 3), by("2:50", 20)),
    ),
    18: lambda: timings(
        18, "protoss", "probe*4 pylon probe*2 gateway probe*2 gateway probe zealot pylon zealot*2",
        ("10/12 gate: second gateway", done("gateway", 2), by("2:35", 30)),
        ("10/12 gate: third zealot", done("zealot", 3), by("3:10", 30)),
    ),
    19: lambda: timings(
        19, "terran", "scv*5 supply_depot scv*2 barracks marine",
        ("11-barracks: barracks", done("barracks"), about("2:13", 7)),
        ("11-barracks: first marine", done("marine"), about("2:28", 7)),
    ),
    20: lambda: [
        Reading(20, f"A sieged tank's hit on a zealot: {what}", ours, target, target, f"{target} exactly")
        for what, ours, target in zip(("shields", "hit points"), tank_shot(), (60, 4.5), strict=True)
    ],
}

# The attacker and its upgrade, the target and its upgrade, and the attacks without and with regeneration.
ATTACKS_TO_KILL = [
    ("zealot", None, "zergling", None, 3, 3),
    ("zealot", "protoss_ground_weapons", "zergling", None, 2, 2),
    ("zealot", "protoss_ground_weapons", "zergling", "zerg_carapace", 3, 3),
    ("zealot", None, "marine", None, 3, 3),
    ("zealot", None, "drone", None, 3, 3),
    ("zergling", None, "marine", None, 8, 8),
    ("zergling", None, "zergling", None, 7, 8),
    ("zergling", None, "zealot", None, 37, 40),
    ("marine", None, "zergling", None, 6, 7),
    ("hydralisk", None, "zealot", None, 29, 30),
    ("mutalisk", None, "marine", None, 5, 5),
    ("mutalisk", None, "scv", None, 7, 7),
    ("vulture", None, "probe", None, 2, 2),
    ("vulture", None, "zergling", None, 2, 2),
    ("vulture", None, "drone", None, 2, 3),
    ("sunken_colony", None, "marine", None, 2, 2),
    ("sunken_colony", None, "marine", "terran_infantry_armor", 3, 3),
    ("sunken_colony", None, "zergling", None, 2, 2),
    ("dragoon", None, "marine", None, 4, 4),
    ("lurker", None, "marine", None, 2, 2),
    ("photon_cannon", None, "zergling", None, 2, 2),
]
# fmt: on


def attacks_to_kill(attacker, weapons, target, armour, *, healing):
    game = bare(rules=steady(healing=healing))
    for player, upgrade in enumerate((weapons, armour)):
        if upgrade:
            game.grant(player, upgrade)
    if any(game.state.rules.units[attacker].tiles):
        game.place(0, "pylon", (16, 30))
        game.place(0, attacker, (19, 30))
    elif attacker == "lurker":
        game.players[0].deploy(spawn(game, 0, attacker, (20, 30)))
    else:
        spawn(game, 0, attacker, (20, 30))
    victim = spawn(game, 1, target, (21, 30))
    slot, attacks = game.state.units.slot_of(victim), 0
    while game.state.units.slot_of(victim) is not None:
        assert game.state.frame < 3000
        game.state.units.rooted[slot] = game.state.units.cooldown[slot] = 9  # it only stands there
        before = game.state.units.hp[slot] + game.state.units.shields[slot]
        game.step()
        attacks += game.state.units.hp[slot] + game.state.units.shields[slot] < before
    return attacks


@cache
def readings(check):
    return CHECKS[check]()


def table():
    rows = [
        f"| {one.check} | {one.what} | {one.target} | {one.shown}{'' if one.within else ' **(miss)**'} |"
        for check in CHECKS
        for one in readings(check)
    ]
    return "\n".join(["| # | Check | Target | Ours |", "|---|---|---|---|", *rows])


if __name__ == "__main__":
    print(table())
