"""Sums up the actions that failed, waited or were halted, and the drives that held others back."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from posh.plan.model import Drive, Name
from posh.plan.notation import spell
from posh_arena.explain.index import Setback, Tally, TickIndex, count_ticks, span_of
from posh_arena.explain.outline import Member
from posh_arena.explain.paths import TickPath
from posh_arena.explain.results import ActionRecord, Cause, HoldUp, ReasonCount, Result

_NUMBERS = re.compile(r"[0-9]+(?:\.[0-9]+)?")
# A drive is named as holding others back if it runs or fails for this share of the ticks, or this long.
_STUCK_SHARE, _STUCK_SECONDS = 0.1, 30
# Or if it takes this share, whatever comes of it, from a drive that never fires.
_STARVING_SHARE = 0.5
_NEARLY_ALL = 0.9  # a period that leaves so few ticks to the others is as good as none


def action_records(index: TickIndex) -> tuple[ActionRecord, ...]:
    """Return each action that was called, with those that failed most first."""
    calls: Counter[str] = Counter()
    for path in index.paths():
        for kind, node in path.happened:
            if kind in ("started", "acted") and isinstance(node, Name):
                calls[spell(node)] += len(path.times)
    # A call that ran on was counted both as it started and as it finished.
    runs = (run for history in index.histories().values() for run in history.runs)
    calls.subtract(run.action for run in runs if run.result in ("succeeded", "failed"))
    setbacks: defaultdict[tuple[str, Result], list[tuple[Setback, Tally]]] = defaultdict(list)
    for setback, tally in index.setbacks().items():
        if setback.is_action:
            setbacks[setback.subject, setback.result].append((setback, tally))
    found = []
    for name, count in calls.items():
        reasons, waits, halts = (_reasons(setbacks[name, one]) for one in ("failed", "running", "halted"))
        failed, running, halted = (sum(one.count for one in some) for some in (reasons, waits, halts))
        found.append(ActionRecord(name, count, failed, reasons, running, waits, halted, halts))
    return tuple(sorted(found, key=lambda one: (-one.failed, -one.calls)))


def held_back_in(path: TickPath) -> list[str]:
    """Return the drives that a tick did not read because a higher one fired, but for any that idle."""
    cause = Cause("outranked", path.fired[0].name) if path.fired else None
    drives = path.outline.collection.members.values()
    return [one.name for one in drives if path.causes[one.name] == cause and one.node.target.text != "idle"]


def has_period(drive: Member) -> bool:
    """Return whether a drive has a period, in which those below it can fire."""
    return isinstance(drive.node, Drive) and bool(drive.node.period and drive.node.period.length)


def hold_ups(index: TickIndex) -> tuple[HoldUp, ...]:
    """Return the drives that held back those below them, with the one that took most ticks first."""
    paths = list(index.paths())
    if not paths:
        return ()
    total, (start, end) = count_ticks(paths), span_of(paths)
    by_drive: defaultdict[str, list[TickPath]] = defaultdict(list)
    for path in paths:
        if path.fired:
            by_drive[path.fired[0].name].append(path)
    setbacks: defaultdict[str, list[tuple[Setback, Tally]]] = defaultdict(list)
    for setback, tally in index.setbacks().items():
        if setback.result != "halted":
            setbacks[setback.drive].append((setback, tally))
    found = []
    for drive, own in by_drive.items():
        held = {path: names for path in own if (names := held_back_in(path))}
        below = tuple(dict.fromkeys(name for names in held.values() for name in names))
        if not held or (has_period(own[-1].fired[0]) and count_ticks(own) / total < _NEARLY_ALL):
            continue
        counted = [path for path in held if path.result in ("failed", "running")]
        share = count_ticks(counted) / total
        if share >= _STUCK_SHARE or share * (end - start) >= _STUCK_SECONDS:
            result, subject, reason = _main(setbacks[drive])
        elif count_ticks(counted := [*held]) / total >= _STARVING_SHARE and not by_drive.keys() >= {*below}:
            result, subject, reason = "succeeded", max(held, key=lambda path: len(path.times)).subject, ""
        else:
            continue
        ticks, (first, last) = count_ticks(counted), span_of(counted)
        found.append(HoldUp(drive, below, ticks, ticks / total, first, last, result, subject, reason))
    return tuple(sorted((one for one in found if one.ticks > 1), key=lambda one: -one.ticks))


def _main(setbacks: list[tuple[Setback, Tally]]) -> tuple[Result, str, str]:
    """Return the result, the subject and the reason that came most often."""
    counts: Counter[tuple[Result, str]] = Counter()
    for setback, tally in setbacks:
        counts[setback.result, setback.subject] += tally.count
    main = counts.most_common(1)[0][0]
    return *main, _reasons(one for one in setbacks if (one[0].result, one[0].subject) == main)[0].reason


def _reasons(setbacks: Iterable[tuple[Setback, Tally]]) -> tuple[ReasonCount, ...]:
    """Return the reasons, the commonest first. Those that differ only in their numbers count as the last."""
    known: dict[str, ReasonCount] = {}
    for (*_, reason), one in setbacks:
        pattern = _NUMBERS.sub("0", reason)
        other = known.get(pattern) or ReasonCount(reason, 0, one.first, one.last)
        latest = reason if one.last >= other.last else other.reason
        first, last = min(one.first, other.first), max(one.last, other.last)
        known[pattern] = ReasonCount(latest, other.count + one.count, first, last)
    return tuple(sorted(known.values(), key=lambda one: -one.count))
