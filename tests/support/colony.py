"""A world with calls and running actions that needs no simulator, and a version 2 plan for it."""

# A tick a second for a minute. Ten coins come each second, and there is a raid from 0:08 to 0:10.
WORLD = """
from posh import RUNNING, Behaviour, action, sense
from posh_arena import Ending, Entity, Frame, World

PRICES = {"worker": 20, "soldier": 40, "barracks": 150}


class Governor(Behaviour):
    def __init__(self, colony):
        self.colony = colony

    @sense
    def clock(self) -> int:
        return self.colony.now_ms // 1000

    @sense
    def count(self, kind: str) -> int:
        return self.colony.made.count(kind)

    @sense
    def enemies(self) -> int:
        return 2 + self.clock() // 20

    @sense
    def raided(self) -> bool:
        return 8 <= self.clock() <= 10

    @action
    def make(self, kind: str, n: int = 1):
        for _ in range(n):
            while not self.buy(kind):
                yield f"{PRICES[kind]} coins"
        return True

    @action
    def buy(self, kind: str) -> bool:
        if self.colony.coins < PRICES[kind]:
            self.colony.reason = f"needs {PRICES[kind]} coins, has {self.colony.coins}"
            return False
        self.colony.coins -= PRICES[kind]
        self.colony.made.append(kind)
        return True

    @action
    def hide(self) -> bool:
        return True

    @action(concurrent=True)
    def scout(self):
        return True if self.clock() >= 30 else RUNNING


class Colony(World):
    library = (Governor,)
    now_ms = coins = 0
    reason = ""

    def __init__(self, setup):
        self.made = []

    def behaviour(self, kind, player):
        return kind(self) if issubclass(kind, Governor) else kind()

    def step(self):
        self.now_ms += 1000
        self.coins += 10
        return Ending(0, "winter comes") if self.now_ms == 60_000 else None

    def score(self, player):
        return len(self.made)

    def take_reason(self, player):
        reason, self.reason = self.reason, ""
        return reason

    def frame(self):
        things = (Entity(at, kind, 0, 1.5 + at % 8, 1.5 + at // 8, 1, 1) for at, kind in enumerate(self.made))
        terrain = ("#" * 10, *["#" + "." * 8 + "#"] * 4, "#" * 10)
        return Frame(self.now_ms / 1000, terrain, tuple(things), ({"coins": self.coins},))
"""

PLAN = """\
; lap: 2
(
  (use "parts/keep.lap")
  (const $workers 4)
  (AP build-up (make(worker, 2) make(barracks) make(soldier)))
  (RDC life
    (drives
      ((defend (trigger ((or (raided) (enemies 9 >=)))) hide))
      ((opening build-up once))
      ((strike (trigger ((not (raided)) (count(soldier) enemies() >))) hide))
      ((staff (trigger ((count(worker) $workers <))) keep(worker, $workers)))
      ((army keep(soldier) (seconds 2)))
      ((rest idle)))))
"""

PART = """\
; lap: 2
(
  (C keep vars($kind, $n=3) (goal ((count($kind) $n >=)))
    (elements ((more (trigger ((clock 0 >=))) buy($kind))))))
"""


def write_colony(folder):
    (folder / "parts").mkdir(parents=True, exist_ok=True)
    for name, text in ("colony.py", WORLD), ("town.lap", PLAN), ("parts/keep.lap", PART):
        (folder / name).write_text(text)
