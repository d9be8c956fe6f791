"""Finds the openings in a file, and the lines of each: the strings of a JSON list, or lines of text."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from posh.diagnostics import Report, quoted

# Of a file, which may have many openings.
MAX_FILE_CHARACTERS = 2_000_000
MAX_FILE_LINES = 50_000
MAX_JSON_TOKENS = 400_000

_COMMENT = r"//[^\r\n]*|/\*.*?(?:\*/|\Z)|#[^\r\n]*"
_QUOTES = '"\u201c\u201d\u201e'
_STRING = rf"""[{_QUOTES}](?:[^{_QUOTES}\\\r\n]|\\.)*+[{_QUOTES}]|['\u2018][^'\u2018\u2019\r\n]*+['\u2019]"""
_JSON = re.compile(rf"(?P<skip>{_COMMENT})|(?P<string>{_STRING})|[][{{}}:]|[^][{{}}:,;\s\ufeff]+", re.DOTALL)
_IS_JSON = re.compile(rf"[\[{{]\s*+[{_QUOTES}'\u2018]")
_BUILD_ORDER_KEY = "openingbuildorder"

_LINE = re.compile(r"[^\r\n\ufeff]+")
_HEADING = re.compile(r"\s*(?:#+\s*(.*?)[\s#]*|=+\s*(.*?)[\s=]*|\[([^\d,]*)\]\s*|([^:@]*[^\W\d][^:@]*):\s*)")
_RULE = re.compile(r"[-=_*~|:+`\s]*|\s*```\w*\s*")
_COLUMN = (
    r"(?:supply|pop|psi|food|time|step|item|unit|build(?:ing| order)?|order|action|note|comment|count)s?"
)
_TABLE_HEADER = re.compile(rf"\W*+{_COLUMN}(?:(?=\W*?[|\t,;])\W++{_COLUMN})+\W*+", re.IGNORECASE)
_LINE_COMMENT = re.compile(r"//|(?<!\S)#(?!\d)|^\s*;")
_NUMBERING = re.compile(r"\s*(?:step\s*)?(\d{1,3})[.)](?!\d)", re.IGNORECASE)
_FIRST_SUPPLY = re.compile(r"[^\w@]*(\d{1,3})\b(?!\s*[x:]\d)")
_MAX_FIRST_SUPPLY = 12


@dataclass(frozen=True)
class Line:
    """The text of one line or string, and where it starts in the file."""

    start: int
    text: str


@dataclass
class Section:
    """One opening of a file. In a bot's list, `is_list`, each entry is an order, so a zergling is a pair."""

    name: str = ""
    lines: list[Line] = field(default_factory=list)
    is_list: bool = False
    race: str | None = None


def sections_in(report: Report) -> list[Section]:
    """Return the openings of the report's text. Faults in its JSON are reported."""
    text = report.source.text
    if len(text) > MAX_FILE_CHARACTERS or any(islice(_LINE.finditer(text), MAX_FILE_LINES, None)):
        return _too_large(report, f"{MAX_FILE_LINES:,} lines and {MAX_FILE_CHARACTERS:,} characters")
    is_json = _IS_JSON.search(re.sub(_COMMENT, "", text, flags=re.DOTALL))
    return _json_sections(report) if is_json else _text_sections(text)


def _too_large(report: Report, limit: str) -> list[Section]:
    message = f"this is too long for a file of openings, which may have {limit}"
    report.error(report.source.span(0, 0), "too-large", message, "copy the one opening to a file of its own")
    return []


@dataclass
class _Level:
    """An open bracket of a JSON text."""

    bracket: str
    start: int
    key: str  # that it is the value of
    lines: list[Line] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    race: str | None = None


def _json_sections(report: Report) -> list[Section]:
    """Read JSON as bots' files have it: with comments, stray commas, or cut out of a larger file."""
    source = report.source
    tokens = list(islice(_JSON.finditer(source.text), MAX_JSON_TOKENS + 1))
    if len(tokens) > MAX_JSON_TOKENS:
        return _too_large(report, f"{MAX_JSON_TOKENS:,} strings, brackets and comments")
    tokens = [token for token in tokens if not token["skip"]]
    has_key = any(token[0][1:-1].lower() == _BUILD_ORDER_KEY for token in tokens)
    levels, key, found = [_Level("", 0, "")], "", []
    for token, following in zip(tokens, [*(one[0] for one in tokens[1:]), ""], strict=False):
        level, word = levels[-1], _unescaped(token[0][1:-1]) if token["string"] else token[0]
        if token[0] == ":":
            continue
        if following == ":":
            key = word
            continue
        if token[0] in ("[", "{"):
            levels.append(_Level(word, token.start(), key))
        elif token[0] in ("]", "}") and len(levels) > 1:
            if word != {"[": "]", "{": "}"}[level.bracket]:
                break
            levels.pop()
            is_named = level.key.lower() == _BUILD_ORDER_KEY
            if word == "]" and (is_named or (level.lines and not has_key)):
                found.append(Section(levels[-1].key if is_named else level.key, level.lines, is_list=True))
                levels[-1].sections.append(found[-1])
            for section in level.sections:
                section.race = level.race
        elif level.bracket == "[" and token["string"]:
            level.lines.append(Line(token.start() + 1, word))
        elif level.bracket == "[" and level.lines:
            message = f"{quoted(word)} is in a list of steps, and is not in quotes"
            report.error(
                source.span(*token.span()), "bad-opening", message, "put each step in a pair of quotes"
            )
        elif key.lower() == "race":
            level.race = word.lower()
        key = ""
    if len(levels) > 1:
        start = levels[-1].start
        message = f"this {quoted(levels[-1].bracket)} is never closed"
        report.error(source.span(start, start + 1), "bad-opening", message, "copy the whole of the opening")
    return found


def _unescaped(text: str) -> str:
    """Return what a string's escapes stand for, if they are JSON's."""
    if "\\" in text:
        with suppress(ValueError):
            return str(json.loads(f'"{text}"')).encode(errors="replace").decode()  # with no lone surrogate
    return text


def _text_sections(text: str) -> list[Section]:
    """Split a text at each heading after which the supply starts again. Other headings are only remarks."""
    sections, heading, supply = [Section()], "", 0
    text = re.sub(r"/\*.*?(?:\*/|\Z)", _blanked, text, flags=re.DOTALL)
    for found in _LINE.finditer(text):
        line = found[0]
        if _RULE.fullmatch(line) or _TABLE_HEADER.fullmatch(line):
            continue
        if len(line) < 200 and (title := _HEADING.fullmatch(line)):
            heading = heading or next(filter(None, title.groups()), "").strip("* ")
            continue
        if not (line := _LINE_COMMENT.split(line)[0]).strip():
            continue
        first = _FIRST_SUPPLY.match(line)
        if heading and first and int(first[1]) <= min(supply - 2, _MAX_FIRST_SUPPLY):
            sections.append(Section())
            supply = 0
        if not sections[-1].lines:
            sections[-1].name = heading
        sections[-1].lines.append(Line(found.start(), line))
        heading, supply = "", max(supply, int(first[1]) if first else 0)
    for section in sections:
        section.lines = _without_numbering(section.lines)
    return [section for section in sections if section.lines]


def _blanked(found: re.Match[str]) -> str:
    return _LINE.sub(lambda line: " " * len(line[0]), found[0])


def _without_numbering(lines: list[Line]) -> list[Line]:
    """Take "1.", "2." and so on from the starts of lines. If the first is not 1, they are supply."""
    numbers = [_NUMBERING.match(line.text) for line in lines]
    if next((int(number[1]) for number in numbers if number), 0) != 1:
        return lines
    cuts = (number.end() if number else 0 for number in numbers)
    return [Line(line.start + cut, line.text[cut:]) for line, cut in zip(lines, cuts, strict=True)]
