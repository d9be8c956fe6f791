"""Parses yaPOSH, the dialect of Pogamut 3, so that its plans can be recognised and converted."""

import re
from collections.abc import Callable
from typing import NamedTuple, NoReturn, TypeVar

from posh.diagnostics import PlanError, Report, quoted
from posh.plan.syntax.lexer import MAX_TOKENS, Token

_NAME = r"[A-Za-z][A-Za-z0-9_-]*(?:\.[A-Za-z][A-Za-z0-9_-]*)*"
_TOKEN = re.compile(
    r"(?P<BLANK>[\s\ufeff\u200b\x1a]+|;[^\r\n]*)|(?P<PREDICATE>[=!<>]=|[<>])|(?P<MARK>[(),=])"
    r"|(?P<FLOAT>-?(?:[0-9]*\.[0-9]+|[0-9]+\.)(?:[eE][-+]?[0-9]+)?)|(?P<INT>-?[0-9]+)"
    rf"|(?P<NAME>{_NAME})|(?P<VARIABLE>\${_NAME})"
    r"|(?P<ENUM>'[A-Za-z_][A-Za-z0-9_]*(?:\.[A-Za-z_][A-Za-z0-9_]*)*)"
    r"""|(?P<STRING>"(?:[^"\\]|\\[btnfr'"\\0-7]|\\u+[0-9a-fA-F]{4})*+")|(?P<OTHER>.)"""
)
_KINDS = ("dc", "sdc", "rdc", "srdc")
_UNITS = ("hours", "minutes", "seconds", "hz", "pm", "none")
_VALUES = ("INT", "FLOAT", "STRING", "ENUM", "true", "false", "nil")
# A keyword's kind of token is the word itself, in lower case. Each is reserved everywhere.
_KEYWORDS = {*_KINDS, *_UNITS, "true", "false", "nil", "ap", "ad", "c", "vars"}
_KEYWORDS |= {"elements", "drives", "goal", "trigger", "documentation"}

_Item = TypeVar("_Item")


class Call(NamedTuple):
    """A name with any arguments, or a definition's name with any `vars`. `last` is its last token."""

    name: Token
    arguments: list[tuple[Token | None, Token]]  # each with its $name, if it has one
    last: Token


class Sense(NamedTuple):
    """A condition, from its `first` token to its `last`."""

    first: Token
    call: Call
    value: Token | None
    predicate: Token | None
    last: Token


class Senses(NamedTuple):
    """The conditions of a trigger or a goal. `first` is their opening bracket, or `nil`."""

    first: Token
    members: list[Sense]


class Choice(NamedTuple):
    """A drive, an element, a step (which is its own label) or what an adopt runs."""

    label: Token
    target: Call
    trigger: Senses | None = None
    retries: Token | None = None
    period: tuple[Token, ...] = ()  # its four tokens
    brackets: tuple[Token, ...] = ()
    shares_group: bool = False  # with the one before it


class Definition(NamedTuple):
    """A pattern, competence, adopt or drive collection. `brackets` are those round the body of an adopt."""

    keyword: Token
    head: Call
    goal: Senses | None
    choices: list[Choice]
    brackets: tuple[Token, ...] = ()


class YaposhPlan(NamedTuple):
    """A parsed plan, with all the tokens of its text."""

    tokens: list[Token]
    definitions: list[Definition]
    collection: Definition


def parse_yaposh(report: Report) -> YaposhPlan:
    """Parse the report's text. Raises PlanError at the first token that yaPOSH's grammar rejects."""
    return _Parser(report).plan()


class _Parser:
    """A recursive-descent parser, with a method for each rule of the grammar."""

    def __init__(self, report: Report) -> None:
        self._report, self._at, text = report, 0, report.source.text
        self._tokens: list[Token] = []
        for match in _TOKEN.finditer(text):
            word, kind = match[0].lower(), match.lastgroup or ""
            if kind != "BLANK":
                if len(self._tokens) == MAX_TOKENS:
                    message = f"a plan may have at most {MAX_TOKENS:,} words and brackets"
                    report.error(report.source.span(*match.span()), "too-large", message)
                    raise PlanError(report.diagnostics)
                kind = word if kind == "MARK" or word in _KEYWORDS else kind
                self._tokens.append(Token(match[0], kind, *match.span()))
        end = self._tokens[-1].end if self._tokens else 0
        self._tokens += [Token("", "END", end, end)] * 2

    def plan(self) -> YaposhPlan:
        self._need("the '(' that opens a plan", "(")
        if self._opens("documentation"):
            self._at += 2
            for _ in range(3):
                self._need("a string", "STRING")
            self._close()
        definitions: list[Definition] = []
        collection = None
        while not (collection and self._take(")")):
            self._need("a definition or ')'" if collection else "a drive collection", "(")
            if not collection and (kind := self._take(*_KINDS)):
                collection = self._collection(kind)
            else:
                wanted = "AP, C or AD" if collection else "AP, C, AD or DC"
                definitions.append(self._definition(self._need(wanted, "ap", "c", "ad")))
            self._close()
        self._need("the end of the file", "END")
        return YaposhPlan(self._tokens[:-2], definitions, collection)

    def _collection(self, kind: Token) -> Definition:
        name, goal = self._need("a name", "NAME"), self._guard("goal")
        return Definition(kind, Call(name, [], name), goal, self._groups("drives"))

    def _definition(self, keyword: Token) -> Definition:
        name = self._need("a name", "NAME")
        parameters = self._listed(self._parameter) if self._take("vars") else []
        head, goal = Call(name, parameters, self._previous), None
        brackets: tuple[Token, ...] = ()
        if keyword.kind == "c":
            choices = self._groups("elements")
        elif keyword.kind == "ap":
            self._need("a list of steps", "(")
            choices = [Choice(call.name, call) for call in self._several(self._call)]
        else:
            opening, goal = self._need("'('", "("), self._guard("goal") or self._fail("a goal")
            inner, call = self._need("'('", "("), self._call()
            choices = [Choice(call.name, call, brackets=(inner, self._close()))]
            brackets = opening, self._close()
        if keyword.kind != "ad":
            self._take("STRING")
        return Definition(keyword, head, goal, choices, brackets)

    def _groups(self, keyword: str) -> list[Choice]:
        self._need(f"'({keyword} ...)'", "(")
        self._need(f"'{keyword}'", keyword)

        def group() -> list[Choice]:
            self._need("a priority group", "(")
            first, *rest = self._several(lambda: self._choice(is_drive=keyword == "drives"))
            return [first, *(choice._replace(shares_group=True) for choice in rest)]

        return [choice for members in self._several(group) for choice in members]

    def _choice(self, *, is_drive: bool) -> Choice:
        opening = self._need("a drive in brackets" if is_drive else "an element in brackets", "(")
        label = self._need("a label", "NAME")
        trigger = None if is_drive and self._take("nil") else self._guard("trigger")
        target = self._call(before_period=is_drive)
        retries = None if is_drive else self._take("INT")
        period: tuple[Token, ...] = ()
        if is_drive and not self._take("nil") and (start := self._take("(")):
            period = (
                start,
                self._need("a unit", *_UNITS),
                self._need("a number", "INT", "FLOAT"),
                self._close(),
            )
        self._take("STRING")
        return Choice(label, target, trigger, retries, period, (opening, self._close()))

    def _guard(self, keyword: str) -> Senses | None:
        if not self._opens(keyword):
            return None
        self._at += 2
        first = self._need("a list of senses", "(", "nil")
        senses = Senses(first, self._several(self._sense) if first == "(" else [])
        self._close()
        return senses

    def _sense(self) -> Sense:
        first = self._need("a sense", "NAME", "(")
        if first != "(":
            return Sense(first, Call(first, [], first), None, None, first)
        call, value = self._call(), self._take(*_VALUES)
        predicate = self._take("PREDICATE") if value else None
        wanted = "')'" if predicate else "==, !=, <, >, <=, >= or ')'" if value else "a value or ')'"
        return Sense(first, call, value, predicate, self._need(wanted, ")"))

    def _call(self, *, before_period: bool = False) -> Call:
        name, arguments = self._need("a name", "NAME"), []
        if self._tokens[self._at] == "(" and not (before_period and self._opens(*_UNITS)):
            arguments = self._listed(self._argument)
        return Call(name, arguments, self._previous)

    def _argument(self) -> tuple[Token | None, Token]:
        first = self._need("a value or a $name", "VARIABLE", *_VALUES)
        if first.kind == "VARIABLE" and self._take("="):
            return first, self._need("a value or a $name", "VARIABLE", *_VALUES)
        return None, first

    def _parameter(self) -> tuple[Token | None, Token]:
        name = self._need("a $name", "VARIABLE")
        self._need("'=' and a default", "=")
        return name, self._need("a value", *_VALUES)

    def _listed(self, read: Callable[[], _Item]) -> list[_Item]:
        """One or more items in brackets, with commas between them."""
        self._need("'('", "(")
        items = [read()]
        while self._need("',' or ')'", ",", ")") == ",":
            items.append(read())
        return items

    def _several(self, read: Callable[[], _Item]) -> list[_Item]:
        """One or more items, and the bracket that closes them."""
        items = [read()]
        while not self._take(")"):
            items.append(read())
        return items

    @property
    def _previous(self) -> Token:
        return self._tokens[self._at - 1]

    def _opens(self, *keywords: str) -> bool:
        return self._tokens[self._at] == "(" and self._tokens[self._at + 1].kind in keywords

    def _take(self, *kinds: str) -> Token | None:
        if self._tokens[self._at].kind not in kinds:
            return None
        self._at += 1
        return self._previous

    def _need(self, wanted: str, *kinds: str) -> Token:
        token = self._take(*kinds)
        return self._fail(wanted) if token is None else token

    def _close(self) -> Token:
        return self._need("')'", ")")

    def _fail(self, wanted: str) -> NoReturn:
        token = self._tokens[self._at]
        found = quoted(token) if token else "the end of the file"
        if token.kind in _KEYWORDS:
            found = f"the keyword {found}"
        elif token == '"':
            found = "a string that is not closed, or has an unknown escape"
        span = self._report.source.span(token.start, token.end)
        self._report.error(span, "bad-yaposh", f"yaPOSH needs {wanted} here, not {found}")
        raise PlanError(self._report.diagnostics)
