"""How one unit fights: whom it strikes, and when it steps forward, waits or steps back.

An action cannot be taken back, and everyone can see it. A blow takes 5 cycles and a move about 10, during
which the mover is still on its old square. So a fight goes to the unit that arrives just after its enemy has
begun a move.
"""

from collections import Counter
from collections.abc import Iterable
from random import Random

from sim.microrts.maps import Square
from sim.microrts.player import MicroRtsPlayer, steps, within
from sim.microrts.rules import ATTACK_CYCLES, BARRACKS
from sim.microrts.state import Doing, Unit

_SIGHT_STEPS = 7  # an enemy that is further off cannot matter to the next move
_WARINESS = 0.3  # the chance that an enemy stops and waits for a unit that is about to come within its reach
_PATIENCE_CYCLES = 60
# Worth is counted in resources. These small amounts settle what the blows leave open.
_PROGRESS, _POOR_TIMING, _EVEN_TRADE = 0.1, 0.15, 0.2


def strength(units: Iterable[Unit]) -> float:
    """Return the price of the fighters, each less the share of its hit points that it has lost."""
    return sum(one.kind.cost * one.hp / one.kind.hp for one in units if one.kind.damage)


class Tactics:
    """Chooses single units' actions near the enemy, from what each enemy is already committed to."""

    def __init__(self, player: MicroRtsPlayer, random: Random) -> None:
        self._player, self._random = player, random
        self._damage: Counter[int] = Counter()  # that our blows in flight will do, by the enemy's id
        self._waits: dict[int, tuple[int, int]] = {}  # the first and last cycles of each unit's latest wait

    def update(self) -> None:
        """Count the blows that are in flight."""
        player = self._player
        self._damage.clear()
        for unit in player.units.values():
            enemy = player.at.get(unit.target) if unit.target and unit.doing is Doing.ATTACKING else None
            if enemy and (enemy.doing is not Doing.MOVING or enemy.ready > unit.ready):
                self._damage[enemy.id] += unit.kind.damage

    def hp_left(self, enemy: Unit) -> int:
        """Return an enemy's hit points once the blows in flight have landed."""
        return enemy.hp - self._damage[enemy.id]

    def near(self, unit: Unit, most: int = _SIGHT_STEPS) -> list[Unit]:
        """Return the enemies within some moves of a unit that are not about to die."""
        square = unit.square
        return [
            one for one in self._player.enemies if steps(square, one.square) <= most and self.hp_left(one) > 0
        ]

    def act(self, unit: Unit, step: Square | None, *, eager: bool) -> None:
        """Strike if that is best. Otherwise take `step`, unless to wait or to go another way is worth more.

        Only an `eager` unit walks into an even trade.
        """
        player, near = self._player, self.near(unit)
        if near and self._strike(unit, near):
            return
        armed = [one for one in near if one.kind.damage]
        if unit.hp > 1:  # it cannot shoot back, so it takes the hits in order to get close
            armed = [one for one in armed if one.kind.reach <= unit.kind.reach]
        if eager and step and self._is_out_of_patience(unit):
            armed = []
        if not armed:
            if step and player.is_open(step):
                player.move(unit, step)
            return
        best, best_worth = None, self._worth(unit, unit.square, armed, eager=eager)
        for square in player.open_beside(unit.square):
            worth = self._worth(unit, square, armed, eager=eager) + self._random.random() / 1000
            worth += _PROGRESS if square == step else -_PROGRESS / 2
            if worth > best_worth:
                best, best_worth = square, worth
        if best:
            player.move(unit, best)

    def _is_out_of_patience(self, unit: Unit) -> bool:
        """Return whether a unit has wanted to go on for so long that the enemy is clearly not coming."""
        now = self._player.cycle
        since, last = self._waits.get(unit.id, (now, now))
        since = since if last >= now - 1 else now
        self._waits[unit.id] = since, now
        return now - since > _PATIENCE_CYCLES

    def _strike(self, unit: Unit, near: list[Unit]) -> bool:
        """Attack the best target that will still be there when the blow lands, and return whether it did."""
        lands, reach = self._player.cycle + ATTACK_CYCLES, unit.kind.reach
        targets = [
            one
            for one in near
            if within(reach, unit.square, one.square) and (one.doing is not Doing.MOVING or one.ready > lands)
        ]
        if not targets:
            return False
        target = max(targets, key=lambda one: self._priority(unit, one))
        if not target.kind.damage and any(
            one.kind.damage and one.ready < lands and within(reach, unit.square, one.next_square)
            for one in near
        ):
            return False  # a building can wait, and the unit must be ready for what is arriving
        self._damage[target.id] += unit.kind.damage
        return self._player.attack(unit, target)

    def _priority(self, unit: Unit, enemy: Unit) -> float:
        """Return the worth of a blow: the armed before buildings, and those that soon die before the rest."""
        blows = -(-self.hp_left(enemy) // unit.kind.damage)
        if not enemy.kind.damage:
            return (enemy.kind is BARRACKS) / 100 + 0.01 / blows
        is_threat = within(enemy.kind.reach, enemy.next_square, unit.square)
        return enemy.kind.cost * (1 + is_threat) / blows

    def _worth(self, unit: Unit, square: Square, armed: list[Unit], *, eager: bool) -> float:
        """Return the worth of the first blows that would be given and taken, if a unit went to a square."""
        kind, now = unit.kind, self._player.cycle
        moves = square != unit.square
        arrives = now + kind.move_cycles * moves
        taken = on_the_way = given = timing = 0.0
        for enemy in armed:
            there, ready, damage = enemy.next_square, enemy.ready, enemy.kind.damage
            if moves and (
                (enemy.doing is Doing.ATTACKING and enemy.target == unit.square)
                or (ready + ATTACK_CYCLES < arrives and within(enemy.kind.reach, there, unit.square))
            ):
                on_the_way += damage
            hits_us, we_hit = within(enemy.kind.reach, there, square), within(kind.reach, square, there)
            blow = enemy.kind.cost * min(kind.damage / self.hp_left(enemy), 1)
            kills = kind.damage >= self.hp_left(enemy)
            if enemy.doing is Doing.MOVING:
                is_first = ready > arrives + ATTACK_CYCLES and within(kind.reach, square, enemy.square)
            else:
                is_first = ready > arrives and we_hit
            if is_first:  # our blow lands before it can answer
                given = max(given, blow * (1 if moves else 0.5))
                taken += damage * (hits_us and not kills)
            elif ready >= arrives or enemy.doing is not Doing.MOVING:  # it is there to meet us
                given = max(given, blow * we_hit)
                taken += damage * hits_us
                if we_hit and hits_us and moves and not eager:
                    timing -= _EVEN_TRADE
            else:  # it chooses before we arrive, and most likely walks on
                is_caught = we_hit and arrives + ATTACK_CYCLES < ready + enemy.kind.move_cycles
                given = max(given, blow * we_hit * (1 if is_caught else _WARINESS))
                if hits_us:
                    taken += damage * (_WARINESS if is_caught and kills else 1 if not is_caught else 0.5)
                elif not we_hit and self._is_poorly_timed(unit, square, arrives, enemy):
                    timing -= _POOR_TIMING
        if on_the_way >= unit.hp:
            return -kind.cost - 1.0
        return given - kind.cost * min((taken + on_the_way) / unit.hp, 1.2) + timing

    @staticmethod
    def _is_poorly_timed(unit: Unit, square: Square, arrives: int, enemy: Unit) -> bool:
        """Return whether an enemy that walks on would come too close before the unit could strike first."""
        gap = steps(square, enemy.next_square) - max(unit.kind.reach, enemy.kind.reach)
        is_late = arrives + ATTACK_CYCLES > enemy.ready + enemy.kind.move_cycles - 1
        return unit.kind.reach <= enemy.kind.reach and (gap == 1 or (gap == 2 and is_late))
