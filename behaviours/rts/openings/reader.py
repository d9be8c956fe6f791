"""Reads an opening from a text: chooses it, finds its race, and reports what is wrong."""

import re
from collections import Counter

from behaviours.rts.openings.files import Line, Section, sections_in
from behaviours.rts.openings.notation import read_line
from behaviours.rts.openings.phrases import Phrase, UnknownWordError
from behaviours.rts.openings.steps import Opening, StepWriter
from behaviours.rts.openings.words import Lexicon, words_in
from posh.diagnostics import (
    Diagnostic,
    PlanError,
    Report,
    has_errors,
    in_order,
    listed,
    nearest_name,
    quoted,
    suggest,
)
from posh.source import Source
from sim.rts.rules.model import Rules

MAX_LINES = 1000
MAX_CHARACTERS = 20_000
_TITLE = re.compile(r"\b(?:[ztp]v[ztpx]|vs|build order|opening|opener|standard|rush)\b", re.IGNORECASE)


def read_opening(text: str, file: str, rules: Rules, name: str | None = None) -> Opening:
    """Read the opening in a text, or the one of several that has `name`. Raises PlanError for any fault."""
    report = Report(Source(text, file))
    section = _chosen(sections_in(report), name, report)
    phrases = _phrases_of(section, Lexicon(rules), report)
    race = _race_of(phrases, section, rules, report)
    opening = Opening(section.name or name or "", race)
    StepWriter(opening, rules, report, is_list=section.is_list, phrases=phrases).write()
    _raise_errors(report)
    opening.notes = in_order(report.diagnostics)
    return opening


def _raise_errors(report: Report, message: str | None = None, fix: str | None = None) -> None:
    """Raise PlanError if there are errors, or else if there is a `message` about the whole file."""
    if message and not has_errors(report.diagnostics):
        raise PlanError([Diagnostic(report.source.file, 1, 1, "error", "bad-opening", message, fix)])
    if has_errors(report.diagnostics):
        raise PlanError(in_order(found for found in report.diagnostics if found.severity == "error"))


def _chosen(sections: list[Section], name: str | None, report: Report) -> Section:
    _raise_errors(
        report, None if sections else "there is no opening here", "write steps such as '9 overlord'"
    )
    names = [section.name for section in sections if section.name]
    shown = listed(
        [*map(quoted, names[:20]), *[f"{len(names) - 20} more"] * (len(names) > 20)] or ["unnamed"]
    )
    if len(sections) == 1 and not (name and names and sections[0].is_list):
        return sections[0]
    if name is None:
        _raise_errors(report, f"there are {len(sections)} openings here: {shown}", "choose one with --name")
    found = [one for one in sections if one.name == name] or [
        one for one in sections if "".join(words_in(one.name)) == "".join(words_in(name or ""))
    ]
    if not found:
        nearest = suggest(nearest_name(name or "", names))
        fix = nearest.text if nearest else f"the openings are {shown}"
        _raise_errors(report, f"there is no opening called {quoted(name or '')}", fix)
    return found[0]


def _phrases_of(section: Section, lexicon: Lexicon, report: Report) -> list[Phrase]:
    source, lines = report.source, section.lines
    if len(lines) > MAX_LINES or sum(len(line.text) for line in lines) > MAX_CHARACTERS:
        limit = f"{MAX_LINES:,} lines and {MAX_CHARACTERS:,} characters"
        _raise_errors(report, f"this is too long for an opening, which may have {limit}")
    readings: list[list[Phrase] | UnknownWordError] = []
    for line in lines:
        try:
            readings.append(read_line(line, lexicon))
        except UnknownWordError as error:
            readings.append(error)
    while not section.is_list and len(lines) > 1 and _starts_with_title(lines, readings, source):
        is_header = bool(re.search(r"\w\s*[|\t]\s*\w", lines[0].text))
        section.name = section.name or ("" if is_header else lines[0].text.strip(" \t*_"))
        span = source.span(lines[0].start, lines[0].start + len(lines[0].text))
        report.warning(
            span, "opening-note", f"{quoted(lines[0].text.strip())} is taken as a title, not a step"
        )
        lines, readings = lines[1:], readings[1:]
    phrases: list[Phrase] = []
    for reading in readings:
        if isinstance(reading, UnknownWordError):
            span = source.span(reading.start, reading.end)
            fix = (
                suggest(reading.nearest)
                or "put a remark in brackets, or see docs/designers/openings.md for the words"
            )
            report.error(span, "unknown-word", f"{reading.message} {quoted(source.excerpt(span))}", fix)
        else:
            phrases += reading
    is_empty = not any(phrase.verb == "make" for phrase in phrases)
    _raise_errors(
        report, "the opening makes nothing" if is_empty else None, "write steps such as '9 overlord'"
    )
    return phrases


def _starts_with_title(
    lines: list[Line], readings: list[list[Phrase] | UnknownWordError], source: Source
) -> bool:
    """Return whether the first line is a title or a table's header, such as "12 Hatch" above "9 overlord"."""
    first, text = readings[0], lines[0].text
    later = [phrase for reading in readings[1:] if isinstance(reading, list) for phrase in reading]
    if not later:
        return False
    numbers = [source.span(line.start, line.start).line for line in lines[:3]]
    stands_apart = len(numbers) == 3 and numbers[1] - numbers[0] > numbers[2] - numbers[1]
    supplies = [supply for phrase in later if (supply := phrase.supply or phrase.number)]
    if isinstance(first, UnknownWordError):
        if _TITLE.search(text) or re.match(r"\W*\d", text):
            return bool(_TITLE.search(text) or (stands_apart and not first.nearest))
        return stands_apart or not first.nearest or (len(supplies) > 1 and len(words_in(text)) > 2)
    items = [phrase for phrase in first if phrase.verb == "make"]
    if not (items and supplies) or items[0].supply or "," in text:
        return False
    again = [phrase for phrase in later if phrase.meanings == items[0].meanings]
    if not again:  # an opening makes what it is named after
        return False
    number = items[0].number or 0
    if number and len(items) > 1 and not any(item.number or item.supply for item in items[1:]):
        return True  # as in "9 pool speed"
    is_repeated = any(number == (phrase.supply or phrase.number) for phrase in again)
    goes_back = number > supplies[0] + 1 > 5 and (is_repeated or not later[0].plural)
    return goes_back or (stands_apart and (is_repeated or 0 < number < 4) and not items[0].plural)


def _race_of(phrases: list[Phrase], section: Section, rules: Rules, report: Report) -> str:
    """Return the race of most of the words, and report those of any other."""
    races = [{rules.race_of(item) for item in phrase.meanings} for phrase in phrases]
    votes = Counter(race for found in races if len(found) == 1 for race in found if race)
    if not votes and section.race not in rules.races:
        _raise_errors(report, "nothing here tells the opening's race", "name one of its units or buildings")
    race = votes.most_common(1)[0][0] if votes else str(section.race)
    for phrase, found in zip(phrases, races, strict=True):
        if found and race not in found:
            span = report.source.span(phrase.start, phrase.end)
            other = str(rules.race_of(phrase.meanings[0])).title()
            words = quoted(report.source.excerpt(span))
            message = f"{words} is {other}, and the rest of the opening is {race.title()}"
            report.error(span, "mixed-races", message, "keep to one race")
    _raise_errors(report)
    return race
