"""Says what kind of word is at an offset in a plan's text. The text may have errors."""

from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import Literal

from posh.plan.edits import COLLECTION, Address, Typing, typing_at
from posh.plan.edits.infix.cursor import TypingKind
from posh.plan.syntax.ast_builder import TOP_LEVEL_KEYWORDS
from posh.plan.syntax.calls import OPERATORS
from posh.plan.syntax.lexer import Token, tokenise
from posh.plan.syntax.sexpr import Form, Part, head_of, read_form
from posh.plan.used_files import shipped_files

# What a word is, if it is not part of a call or a test. "parameter" and "default" are within vars(...).
Role = Literal["", "declaration", "parameter", "default", "label", "file"]

_GUARDS = ("trigger", "goal")
_BODIES = ("drives", "elements")
_UNITS = ("seconds", "minutes", "hours", "hz", "ticks")


@dataclass(frozen=True, slots=True)
class Cursor:
    """The word at an offset: what may be typed there, and the collection or definition that it is in.

    `keywords` are the words of the language, or the shipped files, that fit there too.
    """

    typing: Typing
    owner: Address = COLLECTION
    role: Role = ""
    keywords: tuple[str, ...] = ()


def cursor_at(text: str, offset: int) -> Cursor:
    """Return what is at an offset."""
    tokens = list(takewhile(lambda token: token.start <= offset, tokenise(text)))
    word = next((one for one in reversed(tokens[-2:]) if one.end >= offset and one not in ("(", ")")), None)
    if word and word.kind == "COMMENT":
        if word.start < offset:
            return Cursor(Typing("nothing", offset, offset, ""))
        return cursor_at(text[:offset], offset)
    start, end = (word.start, word.end) if word else (offset, offset)
    here = Typing("nothing", start, end, text[start:offset])
    forms = _open_forms([one for one in tokens if one.start < start and one.kind != "COMMENT"])
    if len(forms) < 2:
        return Cursor(here)
    found = _in_call(text, offset, forms, here) or _in_form(forms, here)
    if text.startswith("(", end) and found.typing.kind == "operand":
        found = Cursor(replace(here, kind="sense"))
    return replace(found, owner=_owner(forms))


def _open_forms(tokens: list[Token]) -> list[Form]:
    """The forms that these tokens leave open, outermost first."""
    opening = next((at for at, token in enumerate(tokens) if token.kind == "OPEN"), None)
    forms: list[Form] = []
    last: Part | None = None if opening is None else read_form(tokens[opening:])[0]
    while isinstance(last, Form) and not last.closer:
        forms.append(last)
        last = last.items[-1] if last.items else None
    return forms


def _owner(forms: list[Form]) -> Address:
    for form in reversed(forms[:2]):
        if head_of(form) in ("c", "ap") and form.items[1:] and isinstance(name := form.items[1], Token):
            return Address("competence" if head_of(form) == "c" else "pattern", str(name))
    return COLLECTION


def _touches(name: Part, form: Part) -> bool:
    """Whether a form holds the arguments of the name before it."""
    is_name = isinstance(name, Token) and name.lower() not in (*OPERATORS, *_GUARDS, *_BODIES)
    return is_name and isinstance(form, Form) and name.end == form.start


def _in_call(text: str, offset: int, forms: list[Form], here: Typing) -> Cursor | None:
    name = forms[-2].items[-2] if forms[-2].items[1:] else None
    if not isinstance(name, Token) or not _touches(name, forms[-1]):
        return None
    closer = text.find(")", offset)
    call = text[name.start : closer if closer >= 0 else here.end]
    typing = typing_at(call, offset - name.start, "target")
    typing = replace(typing, start=typing.start + name.start, end=typing.end + name.start)
    if name.lower() != "vars":
        return Cursor(typing)
    if typing.keyword:  # a default, in which a $name can only be a constant
        return Cursor(replace(typing, kind="variable", call=""), role="default")
    return Cursor(replace(typing, kind="nothing"), role="parameter")


def _in_form(forms: list[Form], here: Typing) -> Cursor:
    heads, inner = [head_of(form) for form in forms], forms[-1]
    before = _without_arguments(inner.items)

    def wants(kind: TypingKind, *keywords: str) -> Cursor:
        return Cursor(replace(here, kind=kind), keywords=keywords)

    if len(forms) == 2:
        if not before:
            return wants("nothing", *TOP_LEVEL_KEYWORDS, "const", "use")
        if len(before) == 1 and heads[1] == "use":
            return Cursor(here, role="file", keywords=tuple(shipped_files()))
        return Cursor(
            here, role="declaration" if len(before) == 1 and heads[1] in ("c", "ap", "const") else ""
        )
    if heads[1] == "ap":
        return wants("step") if len(forms) == 3 else _in_condition(inner, before, here)
    if heads[-1] in _GUARDS or heads[-2] in _GUARDS:
        return wants("sense")
    if any(head in _GUARDS for head in heads):
        return _in_condition(inner, before, here)
    body = max((at for at, head in enumerate(heads) if head in _BODIES), default=0)
    depth = len(forms) - 1 - body
    if not body:
        return (
            Cursor(here) if before else wants("nothing", "goal", "elements" if heads[1] == "c" else "drives")
        )
    if depth == 2 and not before:
        return Cursor(here, role="label")
    if depth == 2 and not _has_target(before):
        return wants("target")
    if depth == 2 and heads[body] == "drives":
        return wants("nothing", "once")
    if depth == 3 and not before:
        return wants("nothing", *(_UNITS if _has_target(forms[-2].items) else ["trigger"]))
    return Cursor(here)


def _without_arguments(parts: list[Part]) -> list[Part]:
    return [*parts[:1], *(part for name, part in pairwise(parts) if not _touches(name, part))]


def _has_target(member: list[Part]) -> bool:
    return any(part.kind == "WORD" for part in member[1:])


def _in_condition(form: Form, before: list[Part], here: Typing) -> Cursor:
    if not before or head_of(form) in OPERATORS:
        return Cursor(replace(here, kind="sense"), keywords=() if before else OPERATORS)
    if len(before) == 1 and isinstance(sense := before[0], Token):
        kind: TypingKind = "variable" if here.prefix.startswith("$") else "operand"
        return Cursor(replace(here, kind=kind, call=str(sense)))
    return Cursor(here)
