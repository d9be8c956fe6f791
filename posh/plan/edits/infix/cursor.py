"""Says what is being typed at a cursor, so that an editor can offer completions."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from posh.plan.edits.infix.lexer import OPERATORS, Token, tokenise

TypedField = Literal["guard", "target", "step"]
TypingKind = Literal["sense", "target", "step", "argument", "variable", "operand", "nothing"]


@dataclass(frozen=True, slots=True)
class Typing:
    """What belongs at a cursor. A completion replaces `[start:end]`, of which `prefix` is before the cursor.

    Among arguments, `call` is the name that is called and `position` counts from 0. `keyword` is the one
    before the argument's `=`, and `given` has those of the other arguments. After a comparison's sign, `call`
    is the sense on its left. A word that starts with `$` is a "variable" in either place.
    """

    kind: TypingKind
    start: int
    end: int
    prefix: str
    call: str = ""
    position: int = 0
    keyword: str | None = None
    given: frozenset[str] = frozenset()


def typing_at(text: str, cursor: int, field: TypedField = "guard") -> Typing:
    """What is being typed at the offset `cursor` in a field of this kind. The text may be unfinished."""
    tokens = tokenise(text)[:-1]
    word = next((one for one in tokens if _is_word(one) and one.start <= cursor <= one.end), None)
    start, end = (word.start, word.end) if word else (cursor, cursor)
    here = Typing("nothing", start, end, text[start:cursor])
    before = [one for one in tokens if one.start < start]
    last = before[-1] if before else None
    if last is None:
        return replace(here, kind="sense" if field == "guard" else field)
    if last.kind == "string" or last.end > start:
        return here
    value_kind: TypingKind = "variable" if here.prefix.startswith("$") else "argument"
    if (opener := _open_call(before)) is not None:
        if last.text not in ("(", ",", "="):
            return here
        rest = tokens[opener + 1 :]
        inside = rest[: next((at for at, one in enumerate(rest) if one.kind == ")"), len(rest))]
        own = before[-2] if last.text == "=" else word
        keywords = (one for one, sign in pairwise(inside) if sign.text == "=" and one != own)
        return replace(
            here,
            kind=value_kind,
            call=_name(before[opener - 1]),
            position=sum(one.kind == "," for one in before[opener:]),
            keyword=before[-2].text.removeprefix("$") if last.text == "=" else None,
            given=frozenset(one.text.removeprefix("$") for one in keywords),
        )
    if field == "target":
        return here
    if last.kind == "sign" and before[1:]:
        opener = _open_call(before[:-2]) if before[-2].kind == ")" else None
        sense = before[-2 if opener is None else opener - 1]
        return replace(here, kind="variable" if value_kind == "variable" else "operand", call=_name(sense))
    return replace(here, kind="sense") if last.kind in (*OPERATORS, "(") else here


def _is_word(token: Token) -> bool:
    """Whether a token is a word, or could be the start of one, as `or` is of `ore`."""
    return token.kind == "word" or token.text.isalpha()


def _open_call(tokens: list[Token]) -> int | None:
    """The index of the bracket that opens the arguments among which these tokens end, if they do."""
    last = max((at for at, one in enumerate(tokens) if one.kind in ("(", ")")), default=0)
    return last if last and tokens[last].kind == "(" and tokens[last - 1].kind == "word" else None


def _name(token: Token) -> str:
    return token.text.strip("`")
