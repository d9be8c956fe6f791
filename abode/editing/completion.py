"""Completion of the name that is being typed in a field."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from abode.document.view_state import ViewState
from abode.editing.fields import NameKinds
from abode.library.introspection import PrimitiveInfo
from posh.plan.syntax.literals import is_name

_MAX_SUGGESTIONS = 60
_KEYWORDS = ("and", "not", "new")


class Suggestion(NamedTuple):
    """One name in the completion list, with its description."""

    text: str
    detail: str


class Completion(NamedTuple):
    """The suggestions for the word `text[start:end]`. If `confident`, Enter takes the first."""

    start: int
    end: int
    suggestions: list[Suggestion]
    confident: bool


def describe(entry: PrimitiveInfo) -> str:
    """The first paragraph of a primitive's description, followed by its group."""
    summary = " ".join(entry.description.partition("\n\n")[0].split())
    return f"{summary} ({entry.group or 'built in'})".strip()


def complete(
    state: ViewState, completes: NameKinds, text: str, cursor: int, *, asked: bool
) -> Completion | None:
    """Suggest names for the word at `cursor`. An empty word gets none, unless the user `asked`."""
    start = cursor - len(re.split(r"[^\w-]", text[:cursor])[-1])
    end = cursor + len(re.split(r"[^\w-]", text[cursor:])[0])
    word, before = text[start:cursor], text[:start].split()
    # A name begins a clause. Anywhere else, a word is a value.
    if (before and before[-1].lower() not in ("and", "not")) or not (word or asked):
        return None
    prefix = word.lower()
    known = [one for one in _known(state, completes) if prefix in one.text.lower()]
    other_races = state.libraries.inventory.of_other_races(state.index.name_counts)

    def rank(one: Suggestion) -> tuple[bool, bool, bool, int, str]:
        name = one.text
        return name != word, not name.lower().startswith(prefix), name in other_races, len(name), name

    known.sort(key=rank)
    exact = bool(known) and known[0].text == word
    confident = bool(word and known) and known[0].text.lower().startswith(prefix) and not exact
    known = known[:_MAX_SUGGESTIONS]
    if completes in ("targets", "steps") and is_name(word) and not exact and not before:
        known.append(Suggestion(f"new competence {word}", "A small plan of its own, for one job."))
        known.append(Suggestion(f"new pattern {word}", "A fixed run of steps."))
    return Completion(start, end, known, confident and prefix not in _KEYWORDS) if known else None


def _known(state: ViewState, completes: NameKinds) -> Iterator[Suggestion]:
    kinds = {"senses": ["sense"], "targets": ["action"]}.get(completes, ["sense", "action"])
    defined = state.index.definitions
    entries = state.libraries.inventory.entries
    yield from (Suggestion(entry.name, describe(entry)) for entry in entries if entry.kind in kinds)
    if completes in ("targets", "steps"):
        for name, item in defined.items():
            if not item.muted:
                yield Suggestion(name, f"A {item.kind} of this plan.")
    if not any(entry.group for entry in entries):
        used = state.index.name_counts.keys() - defined.keys() - state.libraries.by_name.keys()
        yield from (Suggestion(name, "Used in this plan.") for name in used)
