"""Explains a KeyError that comes of a wrong name for a kind or an upgrade.

Look-ups by name are the hot path of a match, so they check nothing, and the cause is worked out afterwards.
"""

import inspect
import linecache
import re
from itertools import islice
from types import TracebackType

from sim.rts.rules.model import Rules
from sim.rts.rules.naming import unknown_name_message

_OURS = "sim.rts.", "behaviours.rts."
_NAMING = "name", "kind", "kinds", "upgrade", "parent", "addon"  # arguments
# These have no frame of their own, so only the caller's text tells them from the caller's own dictionaries.
_FRAMELESS = re.compile(
    r"(?<!self)\.(?:finished|underway)\s*[(,]"
    r"|(?:counters\.(?:finished|underway)|rules\.(?:units|upgrades))\[[^][]*]$"
)


def misnaming(error: BaseException, rules: Rules) -> str | None:
    if not isinstance(error, KeyError) or len(error.args) != 1 or not isinstance(name := error.args[0], str):
        return None
    last, entry = error.__traceback__, None
    while last:
        is_ours = last.tb_frame.f_globals.get("__name__", "").startswith(_OURS)
        entry = (entry or last) if is_ours else None
        if last.tb_next is None:
            break
        last = last.tb_next
    if last is None or not (_was_given(entry, name) if entry else _looks_up(last, rules)):
        return None
    return None if name in rules.units else unknown_name_message("kind or upgrade", name, rules)


def _was_given(entry: TracebackType, name: str) -> bool:
    """Whether the call that left the user's code had that name for an argument."""
    given = [entry.tb_frame.f_locals.get(argument) for argument in _NAMING]
    return any(one is name for each in given for one in (each if isinstance(each, tuple) else (each,)))


def _looks_up(last: TracebackType, rules: Rules) -> bool:
    text = _expression(last)
    if _FRAMELESS.search(text):
        return True
    alias = last.tb_frame.f_locals.get(text.partition("(")[0])  # as after `count = player.finished`
    table = alias.__self__ if inspect.isbuiltin(alias) else None
    return isinstance(table, dict) and table.keys() >= rules.units.keys()


def _expression(last: TracebackType) -> str:
    """The text of what was being evaluated."""
    code = last.tb_frame.f_code
    first, final, start, end = next(islice(code.co_positions(), last.tb_lasti // 2, None))
    if first is None or final is None:
        return ""
    lines = [linecache.getline(code.co_filename, at).encode() for at in range(first, final + 1)]
    lines[-1] = lines[-1][:end]
    lines[0] = lines[0][start:]
    return b"".join(lines).decode(errors="replace").strip()
