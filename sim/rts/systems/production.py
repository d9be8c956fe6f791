"""Training, morphing and research: work that something does for a time. Rare, so plain Python."""

from functools import partial

from sim.rts.rules.model import Kind, Price
from sim.rts.state import tables
from sim.rts.state.game_state import GameState
from sim.rts.state.player_state import PlayerState
from sim.rts.systems import costs
from sim.rts.systems.construction import Construction
from sim.rts.systems.larvae import Broods

_RETRY_FRAMES = 9  # for a queued unit that is waiting for supply


class _Job:
    def __init__(self, name: str, price: Price) -> None:
        self.name = name
        self.price = price
        self.frames_left = price.frames + (price.delay_frames if isinstance(price, Kind) else 0)
        self.room = 0  # kept, under the limit on units, for what is to come
        if isinstance(price, Kind) and price.role != "building":
            self.room = price.batch - bool(price.interim)
        self.supply: int | None = None  # what it holds, once it has started
        self.due: int | None = None  # None while it waits or has no power


class Production:
    def __init__(self, state: GameState) -> None:
        self._state = state
        self.broods = Broods(state)
        self.construction = Construction(state, self.broods, self._on_power)
        self._queues: dict[int, list[_Job]] = {}  # by the maker's slot

    def queued(self, maker: int) -> int:
        return len(self._queues.get(maker, ()))

    def order(self, side: PlayerState, maker: int, name: str) -> None:
        """Pay for a unit, a morph or research, for which the player is known to have all that is needed."""
        state = self._state
        price = costs.price_of(state.rules, side, name)
        assert price is not None
        costs.pay(state, side, price)
        if isinstance(price, Kind) and price.interim:
            self.broods.let_go(maker)
            state.set_order(maker)
            state.change(maker, price.interim)
        side.underway[name] += 1
        side.note_work()
        queue = self._queues.setdefault(maker, [])
        queue.append(_Job(name, price))
        side.room -= queue[-1].room
        if len(queue) == 1:
            self._start(maker, queue[0], state.frame)
        side.reckon()

    def abandon(self, maker: int) -> None:
        """A maker is about to die. Units that it had not started are refunded, and research in part."""
        state = self._state
        side = state.sides[state.unit.owner[maker]]
        state.making.pop(maker, None)
        for job in self._queues.pop(maker, ()):
            side.underway[job.name] -= 1
            side.supply_used -= job.supply or 0
            side.room += job.room
            side.reckon()
            if job.name in state.rules.upgrades:
                costs.pay(state, side, job.price, -state.rules.economy.lost_research_refund_percent)
            elif job.supply is None:
                costs.pay(state, side, job.price, -100)

    def grant(self, side: PlayerState, upgrade: str) -> None:
        state = self._state
        side.finished[upgrade] += 1
        tables.apply_upgrade(upgrade, state.rules, state.stats[side.number], state.weapons[side.number])

    def _is_current(self, maker: int, job: _Job) -> bool:
        return maker in self._queues and self._queues[maker][0] is job

    def _start(self, maker: int, job: _Job, frame: int) -> None:
        state = self._state
        if not self._is_current(maker, job):
            return
        side, kind = state.sides[state.unit.owner[maker]], job.price
        state.making[maker] = job.name
        if isinstance(kind, Kind) and kind.how == "train" and costs.supply_shortfall(state, side, kind):
            state.at(frame + _RETRY_FRAMES, partial(self._start, maker, job))
            return
        job.supply = costs.supply_needed(kind) if isinstance(kind, Kind) else 0
        side.supply_used += job.supply
        side.reckon()
        if not state.unit.unpowered[maker]:
            self._run(maker, job, frame)

    def _run(self, maker: int, job: _Job, frame: int) -> None:
        job.due = frame + max(job.frames_left, 1)
        self._state.at(job.due, partial(self._finish, maker, job))

    def _on_power(self, maker: int) -> None:
        state = self._state
        state.sides[state.unit.owner[maker]].note_work()
        for job in self._queues.get(maker, [])[:1]:
            if state.unit.unpowered[maker] and job.due is not None:
                job.frames_left, job.due = job.due - state.frame, None
            elif not state.unit.unpowered[maker] and job.supply is not None:
                self._run(maker, job, state.frame)

    def _finish(self, maker: int, job: _Job, frame: int) -> None:
        state = self._state
        if job.due != frame or not self._is_current(maker, job):
            return
        side, kind, queue = state.sides[state.unit.owner[maker]], job.price, self._queues[maker]
        del queue[0], state.making[maker]
        side.note_work()
        side.underway[job.name] -= 1
        side.supply_used -= job.supply or 0
        side.room += job.room
        side.reckon()
        if not queue:
            del self._queues[maker]
        if not isinstance(kind, Kind):
            self.grant(side, job.name)
            state.credit(side, job.name, frame)
        elif kind.role == "building":
            self.construction.finish(state.unit.id[maker], job.name, frame)
        else:
            place = state.position_of(maker) if kind.interim else state.beside(maker)
            if kind.interim:
                state.remove(maker)
            for _ in range(kind.batch):
                state.add_unit(job.name, side.number, place)
                state.credit(side, job.name, frame)
        if queue:
            self._start(maker, queue[0], frame)
