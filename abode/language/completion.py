"""Completion of the name or the argument that is being typed."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import Literal, NamedTuple

from abode.diagram.index import DEFINITIONS
from abode.language.vocabulary import Vocabulary, describe, describe_item
from posh.library.signature import Formal, Signature
from posh.plan.edits import Address, Typing, typing_at, variables_at
from posh.plan.model import Variable
from posh.plan.syntax.literals import is_name
from posh.plan.traversal import calls_in, steps_in, vars_of
from posh.values import spell_value

NameKinds = Literal["senses", "targets", "steps", "primitives"]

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


def complete(
    vocabulary: Vocabulary,
    completes: NameKinds,
    address: Address | None,
    text: str,
    cursor: int,
    *,
    asked: bool,
) -> Completion | None:
    """Suggest what fits at `cursor`. Outside a call, an empty word gets nothing unless the user `asked`."""
    typing = typing_at(text, cursor, _GRAMMARS.get(completes, "step"))
    word, within_call = typing.prefix, bool(_OPEN_CALL.search(text, 0, cursor))
    wanted = word or asked or typing.kind == "argument"
    found = suggestions(vocabulary, completes, address, typing, text) if wanted else []
    exact = bool(found) and found[0].text == word
    likely = bool(word and found) and found[0].text.lower().startswith(word.lower()) and not found[0].guess
    if completes in ("targets", "steps") and is_name(word) and not exact and word == text.strip():
        found.append(Suggestion(f"new competence {word}", "A small plan of its own, for one job."))
        found.append(Suggestion(f"new pattern {word}", "A fixed run of steps."))
    hint = _hint(typing, vocabulary.signature_of(typing.call)) if within_call else ""
    confident = likely and not exact and word.lower() not in _KEYWORDS
    return Completion(typing.start, typing.end, found, confident, hint) if found or hint else None


def suggestions(
    vocabulary: Vocabulary, completes: NameKinds, address: Address | None, typing: Typing, text: str
) -> list[Suggestion]:
    """What fits the word that is being typed in `text`, best first. `address` decides what is in scope."""
    if typing.kind == "nothing":
        return []
    if typing.kind == "variable":
        offered = _variables(vocabulary, address)
    elif typing.kind == "argument":
        signature = vocabulary.signature_of(typing.call)
        formal = _formal(typing, signature)
        offered = [*_values(vocabulary, typing.call, formal, set()), *_keywords(signature, typing)]
        offered += _variables(vocabulary, address, formal) if formal else []
    elif typing.kind == "operand":
        offered = [
            *_readings(vocabulary, typing.call),
            *_variables(vocabulary, address),
            *_other_senses(vocabulary),
        ]
    else:
        called = text.startswith("(", typing.end) or completes == "primitives"
        offered = [one if called else _as_call(vocabulary, one) for one in _names(vocabulary, completes)]
    return _ranked(vocabulary, typing.prefix, offered, keep_order=typing.kind == "argument")


def _formal(typing: Typing, signature: Signature) -> Formal | None:
    return signature.named(typing.keyword) if typing.keyword else signature.at(typing.position)


def _ranked(
    vocabulary: Vocabulary, word: str, offered: list[Suggestion], *, keep_order: bool
) -> list[Suggestion]:
    prefix, other_races = (
        word.lower(),
        vocabulary.libraries.inventory.of_other_races(vocabulary.items.name_counts),
    )

    def rank(one: Suggestion) -> tuple[object, ...]:
        name = one.text.removesuffix("()")
        closeness = name != word, not name.lower().startswith(prefix), one.guess, name in other_races
        return closeness if keep_order and not word else (*closeness, len(name), name)

    matching = {one.text: one for one in offered if prefix in one.text.lower()}
    return sorted(matching.values(), key=rank)[:_MAX_SUGGESTIONS]


def _hint(typing: Typing, signature: Signature) -> str:
    """A signature as HTML. It leaves out the choices, since the list below it has them."""
    words, formal = [], _formal(typing, signature)
    for one in signature.parameters:
        text = escape(str(replace(one, choices=(), types=()) if one.choices else one))
        words.append(f"<b><u>{text}</u></b>" if one == formal else text)
    return f"{escape(typing.call)}({', '.join(words)})" if words else ""


def _as_call(vocabulary: Vocabulary, name: Suggestion) -> Suggestion:
    signature = vocabulary.signature_of(name.text)
    if not signature.parameters:
        return name
    brackets = "()" if any(one.required for one in signature.parameters) else ""
    return Suggestion(name.text + brackets, f"{name.text}{signature}\n{name.detail}")


def _names(vocabulary: Vocabulary, completes: NameKinds) -> Iterator[Suggestion]:
    kinds = {"senses": ["sense"], "targets": ["action"]}.get(completes, ["sense", "action"])
    defined = vocabulary.items.definitions
    entries = vocabulary.libraries.inventory.entries
    yield from (Suggestion(entry.name, describe(entry)) for entry in entries if entry.kind in kinds)
    if completes in ("targets", "steps"):
        yield from (Suggestion(name, describe_item(item)) for name, item in defined.items() if not item.muted)
    if not any(entry.group for entry in entries):
        used = vocabulary.items.name_counts.keys() - defined.keys() - vocabulary.libraries.by_name.keys()
        yield from (Suggestion(name, "Used in this plan.") for name in used)


def _other_senses(vocabulary: Vocabulary) -> list[Suggestion]:
    """The senses to compare one with. Without its brackets, a sense on the right would be a word."""
    return [Suggestion(f"{one.text}()", one.detail, guess=True) for one in _names(vocabulary, "senses")]


def _readings(vocabulary: Vocabulary, sense: str) -> list[Suggestion]:
    entry = vocabulary.libraries.by_name.get(sense)
    return [
        Suggestion(spell_value(value), f"A value of {sense}.") for value in (entry.values if entry else ())
    ]


def _variables(
    vocabulary: Vocabulary, address: Address | None, formal: Formal | None = None
) -> list[Suggestion]:
    """The parameters and constants in scope at an item, less any constant that `formal` would refuse."""
    plan, found, top = vocabulary.items.plan, [], vocabulary.items.locate(address.root) if address else None
    members = vars_of(top.node) if top and top.kind in DEFINITIONS else ()
    parameters = {f"${one.variable.name}" for one in members}
    for name in variables_at(plan, address) if plan and address else ():
        constant = None if name in parameters else vocabulary.items.constants.get(name)
        if constant is None:
            found.append(Suggestion(name, "A parameter of this definition."))
        elif formal is None or formal.accepts(
            constant.node.value.value, vocabulary.libraries.inventory.name_sets
        ):
            found.append(Suggestion(name, describe_item(constant)))
    return found


def _keywords(signature: Signature, typing: Typing) -> Iterator[Suggestion]:
    for position, formal in enumerate(() if typing.keyword else signature.parameters):
        later = formal.passing == "either" and position >= typing.position + (
            not (typing.given or typing.prefix)
        )
        if (later or formal.passing == "keyword") and formal.name not in typing.given:
            yield Suggestion(f"{formal.name}=", str(formal), guess=True)


def _values(
    vocabulary: Vocabulary, call: str, formal: Formal | None, seen: set[tuple[str, str]]
) -> Iterator[Suggestion]:
    """What a parameter is known to take. A definition's takes whatever those that it is passed to take."""
    if formal is None or (call, formal.name) in seen:
        return
    seen.add((call, formal.name))
    values = [*formal.choices, *([True, False] if "bool" in formal.types else [])]
    values += [
        name for one in formal.name_sets for name in vocabulary.libraries.inventory.name_sets.get(one, ())
    ]
    yield from (Suggestion(spell_value(value), "", guess="str" in formal.types) for value in values)
    definition = vocabulary.items.definitions.get(call)
    for inner in calls_in(steps_in(definition.node)) if definition else ():
        for position, argument in enumerate(inner.arguments):
            if isinstance(argument.value, Variable) and argument.value.name == formal.name.removeprefix("$"):
                takes = vocabulary.signature_of(inner.text)
                onward = takes.named(argument.keyword.text) if argument.keyword else takes.at(position)
                yield from _values(vocabulary, inner.text, onward, seen)
