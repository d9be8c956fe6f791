"""`TickRecorder`, which gathers agents' ticks into batches. It knows nothing of a world or a match."""

from collections.abc import Callable

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from posh.engine import Tick
from posh.engine.action_call import ONGOING
from posh.engine.binding import Function
from posh.engine.events import BLANK, Halt, LogSchema
from posh.library.marks import Mark
from posh.library.primitive import Kind
from posh_arena.match.instrumentation import FailedAction
from posh_arena.recording.decisions import event_nodes
from posh_arena.recording.format import EventSite, RecordedPlan, Ticks
from posh_arena.recording.values import is_storable, to_storable

_encode = msgspec.msgpack.Encoder().encode


class TickRecorder:
    """Holds the `batches` of ticks since it was last cleared, and all the `plans` that have run, by number.

    Its owner keeps `now_ms` at the time of the tick. `stored_name` gives the name to store for a plan's file.
    """

    def __init__(self, now_ms: float, stored_name: Callable[[str], str]) -> None:
        self.now_ms = now_ms
        self.batches: list[Ticks] = []
        self.plans: list[RecordedPlan] = []
        self._stored_name = stored_name
        self._numbers: dict[bytes, int] = {}  # by the encoded plan
        self._schemas: dict[int, tuple[LogSchema, int]] = {}  # by id, which is quicker than hashing one

    def open_batch(self, player: int, agent: int, schema: LogSchema) -> Ticks:
        """Start a batch of one agent's ticks, and return it to be filled."""
        if id(schema) not in self._schemas:
            plan = _recorded_plan(schema, self._stored_name(schema.plan.file))
            number = self._numbers.setdefault(_encode(plan), len(self.plans))
            self.plans += [plan] * (number == len(self.plans))
            self._schemas[id(schema)] = schema, number
        self.batches.append(Ticks(player, agent, self._schemas[id(schema)][1], [], [], {}))
        return self.batches[-1]

    def mark_raised(self, batch: Ticks) -> None:
        """Record that a primitive raised in the last tick of a batch."""
        at = next(at for at in reversed(range(len(self.batches))) if self.batches[at] is batch)
        self.batches[at] = replace(batch, raised=True)

    def drop_unfinished(self, *, keep_raised: bool) -> None:
        """Drop what Ctrl-C left of a tick, or of storing one. `keep_raised` spares one that raised."""
        for at, batch in enumerate(self.batches):
            whole, raised = len(batch.logs) - (batch.raised and not keep_raised), batch.raised and keep_raised
            self.batches[at] = replace(
                batch, times_ms=batch.times_ms[:whole], logs=batch.logs[:whole], raised=raised
            )
        self.batches = [batch for batch in self.batches if batch.logs]


class TickWriter:
    """Adds one agent's ticks to a `TickRecorder`. Give the agent `on_tick` as an observer.

    Any marks that are in the list `earlier` at a tick are moved into that tick.
    """

    _batch: Ticks

    def __init__(self, recorder: TickRecorder, player: int, agent: int, earlier: list[Mark]) -> None:
        self._recorder, self._key, self._earlier = recorder, (player, agent), earlier
        self._schema: LogSchema | None = None
        self._batches: list[Ticks] | None = None  # the recorder's list that has `_batch`
        self._copies: list[tuple[object, object]] = []

    def on_tick(self, tick: Tick, reason: str = "") -> None:
        """Store a tick. `reason` is why its last action refused, unless its log says so."""
        recorder, schema, log = self._recorder, tick.schema, tick.log
        if schema is not self._schema or recorder.batches is not self._batches:
            self._batch = recorder.open_batch(*self._key, schema)
            self._schema, self._batches = schema, recorder.batches
        batch = self._batch
        if log and type(failure := log[-1]) is FailedAction:
            log, reason = (*log[:-1], failure.value), str(failure.reason)
        if reason:
            batch.reasons[len(batch.logs)] = reason if is_storable(reason) else str(to_storable(reason))
        if copies := self._copies:
            log = [copies.pop(0)[1] if copies and one is copies[0][0] else one for one in log]
            copies.clear()
        try:
            data = _encode(log)
        except (TypeError, OverflowError, UnicodeError):
            data = _encode(
                [one if one is BLANK or type(one) in (tuple, Halt) else to_storable(one) for one in log]
            )
        batch.times_ms.append(recorder.now_ms)
        batch.logs.append(Raw(data))
        if tick.marks or self._earlier:
            batch.marks[len(batch.logs) - 1] = [*self._earlier, *tick.marks]
            self._earlier.clear()
        if tick.outcome is None:
            recorder.mark_raised(batch)
            self._schema = None  # only a batch's last tick can have raised

    def skip_tick(self) -> None:
        """Forget the values that were copied for a tick which is not to be stored."""
        self._copies.clear()

    def copying(self, kind: Kind, name: str, function: Function) -> Function:
        """Wrap a user's primitive to copy its value, since the tick's action may then change that."""
        copies = self._copies

        def call() -> object:
            value = function()
            if not is_storable(value) and not (kind == "action" and isinstance(value, ONGOING)):
                copies.append((value, to_storable(value)))
            return value

        return call


def _recorded_plan(schema: LogSchema, file: str) -> RecordedPlan:
    plan = schema.plan
    homes = {node: definition for definition, node in event_nodes(plan)}
    slots, codes = (
        tuple(EventSite(kind, node.span.start, node.span.end, homes[node]) for kind, node in part)
        for part in (schema.slots, schema.codes)
    )
    return RecordedPlan(file, plan.text, slots, codes, plan.used_texts)
