"""Finds the element, sense or action that a user means by a name."""

import re
from collections.abc import Collection

from posh.diagnostics import did_you_mean
from posh_arena.recording import RecordingError

_MAX_SUGGESTIONS, _MAX_LISTED = 4, 12
_ARGUMENTS = re.compile(r"\(.*\)")


def find_element(given: str, names: Collection[str], plan: str) -> str:
    """Return an element's full name. If it is unique, its competence or the arguments may be left out.

    Raises RecordingError, whose message calls the plan `plan`.
    """
    if given in names:
        return given
    wanted = _unspaced(given)
    found = [name for name in names if wanted in (_unspaced(name), _bare(name), name.rpartition("/")[2])]
    if len(found) == 1:
        return found[0]
    if found:
        raise RecordingError(f"'{given}' could be several elements; name one of {_listed(found)}")
    if found := [
        one for one in names if any(form.startswith(f"{wanted}/") for form in (_unspaced(one), _bare(one)))
    ]:
        raise RecordingError(f"'{given}' is a competence; name one of {_listed(found)}")
    labels = dict.fromkeys(name.rpartition("/")[2] for name in names)
    longer = [f"'{label}'" for label in labels if given and given in label][:_MAX_SUGGESTIONS]
    hint = did_you_mean(given, [*names, *labels]) or (longer and f"did you mean {' or '.join(longer)}?")
    raise RecordingError(f"{plan} has no drive or element called '{given}'" + (f"; {hint}" if hint else ""))


def find_calls(given: str, calls: Collection[str], complaint: str, *, several: bool) -> list[str]:
    """Return the calls that a name means: the very one, or else all of that name if there may be `several`.

    Raises RecordingError, whose message starts with `complaint`.
    """
    exact = [call for call in calls if _unspaced(call) == _unspaced(given).removesuffix("()")]
    named = [call for call in calls if _bare(call) == given]
    found = named if several and named else exact or named
    if len(found) > 1 and not several:
        raise RecordingError(f"'{given}' is called in several ways; name one of {_listed(found)}")
    if not found:
        hint = did_you_mean(given, calls)
        raise RecordingError(f"{complaint} called '{given}'" + (f"; {hint}" if hint else ""))
    return found


def is_call_of(call: str, given: str) -> bool:
    """Return whether a call, such as `make(drone, 2)`, is the one given or has the name given."""
    return _unspaced(given).removesuffix("()") in (_unspaced(call), _bare(call))


def _unspaced(name: str) -> str:
    return "".join(name.split())


def _bare(name: str) -> str:
    return _ARGUMENTS.sub("", name)


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MAX_LISTED:,} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(names[:_MAX_LISTED]) + more
