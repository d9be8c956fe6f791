"""Completion of the name or the argument that is being typed in a field."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import Literal, NamedTuple

from abode.diagram.index import DEFINITIONS, file_of, file_title
from abode.document.view_state import ViewState
from abode.editing.fields import NameKinds
from abode.library.introspection import PrimitiveInfo
from posh.library.signature import Formal, Signature
from posh.plan.edits import Address, Item, Typing, show_operand, typing_at, variables_at
from posh.plan.model import Variable
from posh.plan.syntax.literals import is_name
from posh.plan.traversal import calls_in, steps_in, vars_of
from posh.values import spell_value

_MAX_SUGGESTIONS = 60
_OPEN_CALL = re.compile(r"\w\([^()]*\Z")
_KEYWORDS = ("and", "or", "not", "new")
_GRAMMARS: dict[NameKinds, Literal["guard", "target", "step"]] = {"senses": "guard", "targets": "target"}


class Suggestion(NamedTuple):
    """One entry in the completion list, with its description. A call that needs arguments ends in `()`."""

    text: str
    detail: str
    guess: bool = False  # what is typed may well be meant as it stands, so Enter does not take this


class Completion(NamedTuple):
    """The suggestions for the word `text[start:end]`. If `confident`, Enter takes the first.

    Within a call, `hint` is its signature as HTML, with the parameter that is being given in bold.
    """

    start: int
    end: int
    suggestions: list[Suggestion]
    confident: bool
    hint: str = ""


def describe(entry: PrimitiveInfo) -> str:
    """The first paragraph of a primitive's description, followed by its group."""
    summary = " ".join(entry.description.partition("\n\n")[0].split())
    return f"{summary} ({entry.group or 'built in'})".strip()


def describe_item(item: Item) -> str:
    """What a definition or a constant is and where it comes from, followed by its note."""
    origin = file_title(file_of(item.address)) or "this plan"
    value = f": {show_operand(item.node.value)}" if item.kind == "constant" else ""
    return " ".join([f"A {item.kind} of {origin}{value}.", *item.note.split()])


def complete(
    state: ViewState, completes: NameKinds, address: Address | None, text: str, cursor: int, *, asked: bool
) -> Completion | None:
    """Suggest what fits at `cursor`. Outside a call, an empty word gets nothing unless the user `asked`."""
    typing = typing_at(text, cursor, _GRAMMARS.get(completes, "step"))
    word, within_call = typing.prefix, bool(_OPEN_CALL.search(text, 0, cursor))
    signature = state.signature_of(typing.call if within_call else "")
    formal = signature.named(typing.keyword) if typing.keyword else signature.at(typing.position)
    if typing.kind == "variable":
        offered = _variables(state, address)
    elif typing.kind == "argument":
        offered = [*_values(state, typing.call, formal, set()), *_keywords(signature, typing)]
        offered += _variables(state, address, formal) if formal else []
    elif typing.kind == "nothing" or not (word or asked):
        offered = []
    elif typing.kind == "operand":
        offered = [*_readings(state, typing.call), *_variables(state, address), *_other_senses(state)]
    else:
        called = text[typing.end :].startswith("(") or completes == "primitives"
        offered = [one if called else _as_call(state, one) for one in _names(state, completes)]
    found = _ranked(state, word, offered, keep_order=typing.kind == "argument")
    exact = bool(found) and found[0].text == word
    likely = bool(word and found) and found[0].text.lower().startswith(word.lower()) and not found[0].guess
    if completes in ("targets", "steps") and is_name(word) and not exact and word == text.strip():
        found.append(Suggestion(f"new competence {word}", "A small plan of its own, for one job."))
        found.append(Suggestion(f"new pattern {word}", "A fixed run of steps."))
    hint = _hint(typing.call, signature, formal)
    confident = likely and not exact and word.lower() not in _KEYWORDS
    return Completion(typing.start, typing.end, found, confident, hint) if found or hint else None


def _ranked(state: ViewState, word: str, offered: list[Suggestion], *, keep_order: bool) -> list[Suggestion]:
    prefix, other_races = word.lower(), state.libraries.inventory.of_other_races(state.index.name_counts)

    def rank(one: Suggestion) -> tuple[object, ...]:
        name = one.text.removesuffix("()")
        closeness = name != word, not name.lower().startswith(prefix), one.guess, name in other_races
        return closeness if keep_order and not word else (*closeness, len(name), name)

    matching = {one.text: one for one in offered if prefix in one.text.lower()}
    return sorted(matching.values(), key=rank)[:_MAX_SUGGESTIONS]


def _hint(name: str, signature: Signature, formal: Formal | None) -> str:
    """A signature as HTML. It leaves out the choices, since the list below it has them."""
    words = []
    for one in signature.parameters:
        text = escape(str(replace(one, choices=(), types=()) if one.choices else one))
        words.append(f"<b><u>{text}</u></b>" if one == formal else text)
    return f"{escape(name)}({', '.join(words)})" if words else ""


def _as_call(state: ViewState, name: Suggestion) -> Suggestion:
    signature = state.signature_of(name.text)
    if not signature.parameters:
        return name
    brackets = "()" if any(one.required for one in signature.parameters) else ""
    return Suggestion(name.text + brackets, f"{name.text}{signature}\n{name.detail}")


def _names(state: ViewState, completes: NameKinds) -> Iterator[Suggestion]:
    kinds = {"senses": ["sense"], "targets": ["action"]}.get(completes, ["sense", "action"])
    defined = state.index.definitions
    entries = state.libraries.inventory.entries
    yield from (Suggestion(entry.name, describe(entry)) for entry in entries if entry.kind in kinds)
    if completes in ("targets", "steps"):
        yield from (Suggestion(name, describe_item(item)) for name, item in defined.items() if not item.muted)
    if not any(entry.group for entry in entries):
        used = state.index.name_counts.keys() - defined.keys() - state.libraries.by_name.keys()
        yield from (Suggestion(name, "Used in this plan.") for name in used)


def _other_senses(state: ViewState) -> list[Suggestion]:
    """The senses to compare one with. Without its brackets, a sense on the right would be a word."""
    return [Suggestion(f"{one.text}()", one.detail, guess=True) for one in _names(state, "senses")]


def _readings(state: ViewState, sense: str) -> list[Suggestion]:
    entry = state.libraries.by_name.get(sense)
    return [
        Suggestion(spell_value(value), f"A value of {sense}.") for value in (entry.values if entry else ())
    ]


def _variables(state: ViewState, address: Address | None, formal: Formal | None = None) -> list[Suggestion]:
    """The parameters and constants in scope at an item, less any constant that `formal` would refuse."""
    plan, found, top = state.document.plan, [], state.locate(address and address.root)
    members = vars_of(top.node) if top and top.kind in DEFINITIONS else ()
    parameters = {f"${one.variable.name}" for one in members}
    for name in variables_at(plan, address) if plan and address else ():
        constant = None if name in parameters else state.index.constants.get(name)
        if constant is None:
            found.append(Suggestion(name, "A parameter of this definition."))
        elif formal is None or formal.accepts(constant.node.value.value, state.libraries.inventory.name_sets):
            found.append(Suggestion(name, describe_item(constant)))
    return found


def _keywords(signature: Signature, typing: Typing) -> Iterator[Suggestion]:
    for position, formal in enumerate(() if typing.keyword else signature.parameters):
        later = formal.passing == "either" and position >= typing.position + (not typing.given)
        if (later or formal.passing == "keyword") and formal.name not in typing.given:
            yield Suggestion(f"{formal.name}=", str(formal), guess=True)


def _values(
    state: ViewState, call: str, formal: Formal | None, seen: set[tuple[str, str]]
) -> Iterator[Suggestion]:
    """What a parameter is known to take. A definition's takes whatever those that it is passed to take."""
    if formal is None or (call, formal.name) in seen:
        return
    seen.add((call, formal.name))
    values = [*formal.choices, *([True, False] if "bool" in formal.types else [])]
    values += [name for one in formal.name_sets for name in state.libraries.inventory.name_sets.get(one, ())]
    yield from (Suggestion(spell_value(value), "", guess="str" in formal.types) for value in values)
    definition = state.index.definitions.get(call)
    for inner in calls_in(steps_in(definition.node)) if definition else ():
        for position, argument in enumerate(inner.arguments):
            if isinstance(argument.value, Variable) and argument.value.name == formal.name.removeprefix("$"):
                takes = state.signature_of(inner.text)
                onward = takes.named(argument.keyword.text) if argument.keyword else takes.at(position)
                yield from _values(state, inner.text, onward, seen)
