"""Training, morphing and research."""

from sim.rts.rules.model import Kind
from sim.rts.state.game_state import GameState
from sim.rts.state.player_state import PlayerState
from sim.rts.state.rule_tables import apply_upgrade
from sim.rts.state.timers import TimerKind
from sim.rts.systems import cargo, costs
from sim.rts.systems.construction import ConstructionSystem
from sim.rts.systems.exits import on_home_side
from sim.rts.systems.jobs import JobQueues, ProductionJob
from sim.rts.systems.larvae import LarvaSystem

_RETRY_FRAMES = 9  # for a queued unit that is waiting for supply


class ProductionSystem:
    """Takes each job from its payment to the unit, building or upgrade that it makes."""

    def __init__(
        self, state: GameState, jobs: JobQueues, larvae: LarvaSystem, construction: ConstructionSystem
    ) -> None:
        self._state = state
        self._jobs = jobs
        self._larvae = larvae
        self._construction = construction

    def enqueue(self, player: PlayerState, maker: int, name: str) -> None:
        """Pays for a unit, a morph or an upgrade and queues it. The caller has checked that it is legal."""
        state = self._state
        price = costs.price_of(state.rules, player, name)
        assert price is not None
        costs.pay(state, player, price)
        if isinstance(price, Kind) and price.interim:
            self._larvae.release(maker)
            state.set_order(maker)
            state.change_kind(maker, price.interim)
        job = self._jobs.add(maker, name, price)
        player.count_job(name, job.room, +1)
        self.start_job(maker, job.number, state.frame)

    def cancel(self, maker: int, job: ProductionJob) -> None:
        """Ends one job and refunds it. A shell is again the unit that it was, but a larva's egg dies."""
        state, player, price = self._state, self._state.owner_of(maker), job.price
        queue = self._jobs.by_maker[maker]
        was_first = job is queue[0]
        queue.remove(job)
        _count_out(player, job)
        building = isinstance(price, Kind) and price.role == "building"
        costs.pay(state, player, price, -state.rules.economy.building_refund_percent if building else -100)
        if not queue:
            del self._jobs.by_maker[maker], state.making[maker]
        elif was_first:
            self.start_job(maker, queue[0].number, state.frame)
        if isinstance(price, Kind) and price.interim and price.made_by:
            if state.rules.units[price.made_by].role == "interim":
                state.remove(maker)
            else:
                state.change_kind(maker, price.made_by)

    def cancel_all(self, maker: int) -> None:
        """Ends a dying maker's jobs. Units not yet started are refunded in full, and research in part."""
        state, player = self._state, self._state.owner_of(maker)
        state.making.pop(maker, None)
        for job in self._jobs.by_maker.pop(maker, ()):
            _count_out(player, job)
            if job.name in state.rules.upgrades:
                costs.pay(state, player, job.price, -state.rules.economy.lost_research_refund_percent)
            elif job.supply is None:
                costs.pay(state, player, job.price, -100)

    def grant_upgrade(self, player: PlayerState, upgrade: str) -> None:
        """Gives a player the next level of an upgrade."""
        state = self._state
        player.count_upgrade(upgrade)
        apply_upgrade(upgrade, state.rules, state.stats[player.number], state.weapons[player.number])

    def start_job(self, maker: int, number: int, frame: int) -> None:
        """Starts a job if it is first in its queue. With too little supply, it is tried again later."""
        state, job = self._state, self._jobs.current(maker, number)
        if job is None:
            return
        player, kind = state.owner_of(maker), job.price
        state.making[maker] = job.name
        if isinstance(kind, Kind) and kind.how == "train" and costs.supply_shortfall(state, player, kind):
            state.timers.add(frame + _RETRY_FRAMES, TimerKind.START_JOB, maker, number)
            return
        job.supply = kind.supply * kind.batch if isinstance(kind, Kind) else 0
        player.reserve_supply(job.supply)
        if not state.units.unpowered[maker]:
            self._jobs.run(maker, job, frame)

    def finish_job(self, maker: int, number: int, frame: int) -> None:
        """Delivers a job and starts the next, unless it was cancelled or paused since its timer was set."""
        state, job = self._state, self._jobs.current(maker, number)
        if job is None or job.due != frame:
            return
        player, kind, queue = state.owner_of(maker), job.price, self._jobs.by_maker[maker]
        del queue[0], state.making[maker]
        _count_out(player, job)
        if not queue:
            del self._jobs.by_maker[maker]
        if not isinstance(kind, Kind):
            self.grant_upgrade(player, job.name)
            state.record_completion(player, job.name, frame)
        elif kind.role == "building":
            self._construction.finish(state.units.id[maker], job.name, frame)
        elif kind.role == "munition":
            cargo.add_munition(state, maker, job.name)
            state.record_completion(player, job.name, frame)
        else:
            if kind.interim:
                place = state.units.position_of(maker)
                state.remove(maker)
            else:
                place = on_home_side(state, maker, state.exit_point(maker))
            for _ in range(kind.batch):
                state.add_unit(job.name, player.number, place)
                state.record_completion(player, job.name, frame)
        if queue:
            self.start_job(maker, queue[0].number, frame)


def _count_out(player: PlayerState, job: ProductionJob) -> None:
    player.count_job(job.name, job.room, -1)
    player.reserve_supply(-(job.supply or 0))
