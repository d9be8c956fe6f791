"""Builds the plan model from S-expressions, with a function for each form that reports what is wrong with it.

A keyword is one only where its position makes it so: `c` and `goal` are fair names.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

from posh.diagnostics import nearest_name, quoted, source_fix
from posh.plan.model import (
    ActionPattern,
    Collection,
    Competence,
    Constant,
    Definition,
    Documentation,
    Drive,
    Element,
    Group,
    Guard,
    Member,
    Name,
    Period,
    Plan,
    Step,
    Text,
    Use,
)
from posh.plan.syntax.calls import call_token, join_calls, read_callable, read_vars
from posh.plan.syntax.conditions import read_condition, read_guard
from posh.plan.syntax.forms import FormReader, MisshapenError, SyntaxReport
from posh.plan.syntax.lexer import Token
from posh.plan.syntax.literals import (
    is_name,
    read_label,
    read_name,
    read_number,
    read_text,
    read_value,
    read_variable,
)
from posh.plan.syntax.periods import UNITS, read_period
from posh.plan.syntax.sexpr import Form, forms_in, head_of

TOP_LEVEL_KEYWORDS = ("AP", "C", "RDC", "SRDC", "SDC", "DC", "documentation")
_NEW_KEYWORDS = ("const", "use")
_LABEL = ("WORD", "NUMBER", "NIL")
_BODIES = ("elements", "drives")

_TopLevel = Definition | Collection | Documentation | Constant | Use


def build_plan(form: Form, report: SyntaxReport) -> Plan:
    """The plan in the outermost form, without its header and comments, or any form that is misshapen."""
    items = FormReader(form, "plan", report)
    parts: tuple[_TopLevel, ...] = ()
    with suppress(MisshapenError):
        parts = items.each("definition", _top_level)
    documentation = [part for part in parts if isinstance(part, Documentation)]
    collections = [part for part in parts if isinstance(part, Collection)]
    for repeat in documentation[1:]:
        message = f"the plan already has documentation, on line {documentation[0].span.line}"
        report.warning(repeat.span, "bad-documentation", message, "merge the two")
    for extra in collections[1:]:
        message = f"the plan already has a drive collection, on line {collections[0].span.line}"
        report.error(extra.kind.span, "duplicate-collection", message, "move these drives into that one")
    is_part = report.version > 1 and len(parts) > len(documentation)  # a file for others to use
    if not collections and not is_part:
        message = "the plan has no drive collection, so it cannot run"
        fix = source_fix("add (RDC life (drives ...))")
        report.warning(report.source.span(form.start, form.start + 1), "no-collection", message, fix)
    return Plan(
        items.span,
        report.source.text,
        report.source.file,
        documentation[0] if documentation else None,
        tuple(part for part in parts if isinstance(part, Definition)),
        collections[0] if collections else None,
        constants=tuple(part for part in parts if isinstance(part, Constant)),
        uses=tuple(part for part in parts if isinstance(part, Use)),
    )


def _top_level(items: FormReader) -> _TopLevel:
    keyword = items.keyword(*TOP_LEVEL_KEYWORDS, *(_NEW_KEYWORDS if items.report.version > 1 else ()))
    if keyword.endswith("DC"):
        return _collection(items, Name(items.report.span(items.form.items[0]), keyword))
    if keyword in _NEW_KEYWORDS:
        items.report.new_form(f"'{keyword}'", items.form)
    return _READERS[keyword](items)


def _constant(items: FormReader) -> Constant:
    items.call_it("constant")
    if isinstance(items.next, Token) and "=" in items.next:
        items.fail("a $name with no '='")
    variable = read_variable(items.name("a $name", "WORD"), items.report)
    if isinstance(items.next, Token) and items.next.startswith(("$", "=")):
        items.fail("a number, a word or a string")
    value = items.token("WORD", "NUMBER", "NIL", "STRING") or items.fail("a value")
    return Constant(items.span, variable, read_value(value, items.report))


def _use(items: FormReader) -> Use:
    items.call_it("use")
    file = items.token("STRING", "WORD") or items.fail("a name or a path")
    if file.kind == "STRING":
        return Use(items.span, read_text(file, items.report))
    if not is_name(file):
        fix = source_fix('write (use "PATH")')
        items.report.error(items.report.span(file), "bad-name", "a path goes in double quotes", fix)
        raise MisshapenError
    return Use(items.span, read_name(file, items.report))


def _documentation(items: FormReader) -> Documentation:
    items.call_it("documentation")
    texts = list(iter(lambda: _note(items), None))
    if len(texts) != 3 and not items.rest:
        message = f"documentation takes 3 strings, and this has {len(texts)}"
        fix = source_fix('write (documentation "title" "author" "notes")')
        items.report.warning(items.span, "bad-documentation", message, fix)
    title, author, notes, *_ = [*texts, None, None, None]
    return Documentation(items.span, title, author, notes)


def _pattern(items: FormReader) -> ActionPattern:
    items.call_it("action pattern")
    name = read_name(items.name("a name", "WORD"), items.report)
    parameters = read_vars(items)
    kinds = [part.kind for part in items.next.items] if isinstance(items.next, Form) else []
    is_followed = [part.kind for part in items.rest[-2:]] == ["FORM", "FORM"]
    timeout = _time(items, kinds == ["WORD", "NUMBER"] or (is_followed and head_of(items.next) in UNITS))
    parameters = parameters or read_vars(items)
    body = items.inner("list of steps") or items.fail("a list of steps")
    if not body.rest:
        message = f"the action pattern {quoted(name.text)} has no steps"
        items.report.error(body.span, "empty-pattern", message, "add an action, such as idle")
    return ActionPattern(items.span, name, timeout, tuple(_steps(body)), _note(items), body.span, parameters)


def _steps(items: FormReader) -> Iterator[Step]:
    for part in join_calls(items.form.items, items.report):
        if isinstance(part, Form):
            yield from filter(None, [read_condition(part, items.report)])
        elif part.kind in ("WORD", "CALL"):
            yield read_callable(part, items.report)
        else:
            items.unexpected(part)


def _competence(items: FormReader) -> Competence:
    items.call_it("competence")
    name = read_name(items.name("a name", "WORD"), items.report)
    parameters = read_vars(items)
    timeout = _time(items, not forms_in(items.next) and head_of(items.next) not in ("goal", "elements"))
    parameters = parameters or read_vars(items)
    goal, body = _goal(items), items.inner("list of elements")
    groups = _groups(body, "element", _element) if body else ()
    if not any(group.members for group in groups):
        message = f"the competence {quoted(name.text)} has no elements, so it fails when run"
        items.report.warning(name.span, "empty-competence", message, "add one, or remove it")
    note = _note(items)
    return Competence(items.span, name, timeout, goal, groups, note, body.span if body else None, parameters)


def _collection(items: FormReader, kind: Name) -> Collection:
    items.call_it("drive collection")
    label = read_label(items.name("a name", *_LABEL), items.report)
    goal, body = _goal(items), items.inner("list of drives") or items.fail("a list of drives")
    groups = _groups(body, "drive", _drive)
    if not any(group.members for group in groups):
        message = "the drive collection has no drives, so it can never act"
        fix = source_fix("add one, such as ((rest idle))")
        items.report.warning(body.span, "empty-collection", message, fix)
    return Collection(items.span, kind, label, goal, groups, body.span)


def _groups(items: FormReader, noun: str, read: Callable[[FormReader], Member]) -> tuple[Group[Member], ...]:
    items.keyword(f"{noun}s")
    # A group may be empty: that is what commenting out its one member leaves.
    return items.each("priority group", lambda group: Group(group.span, group.each(noun, read)))


def _element(items: FormReader) -> Element:
    label, trigger, target = _choice(items)
    count = None if items.token("NIL") else items.token("NUMBER")
    retries = read_number(count, items.report) if count else None
    if retries and retries.value != int(retries.value):
        message = f"retries must be a whole number, not {count}"
        items.report.error(retries.span, "bad-retries", message, "round it, or leave it out for no limit")
    if once := _once(items):
        message = "only a drive can be marked 'once'"
        items.report.error(once.span, "unexpected-text", message, "give the element 1 as its retries")
    return Element(items.span, label, trigger, target, retries, _note(items))


def _drive(items: FormReader) -> Drive:
    label, trigger, target = _choice(items)
    once = _once(items)
    period = _time(items, not forms_in(items.next), of_drive=True)
    once = once or _once(items)
    return Drive(items.span, label, trigger, target, period, _note(items), once)


def _once(items: FormReader) -> Name | None:
    word = items.next
    if items.report.version == 1 or not isinstance(word, Token) or word.lower() != "once":
        return None
    items.report.new_form("'once'", items.rest.pop())
    return Name(items.report.span(word), "once")


def _choice(items: FormReader) -> tuple[Name, Guard | None, Name]:
    """The label, trigger and target with which a drive or an element starts."""
    label = read_label(items.name("a label", *_LABEL), items.report)
    trigger = _guard(items, "trigger", bool(forms_in(items.next)) or head_of(items.next) == "trigger")
    target, form = items.token("WORD") or items.fail("a target"), items.next
    if items.report.version > 1 and isinstance(form, Form) and _are_arguments(target, form):
        target = call_token(target, form, items.report)
        items.rest.pop()
    return label, trigger, read_callable(target, items.report)


def _are_arguments(target: Token, form: Form) -> bool:
    """Whether the form after a target is its arguments, rather than a period."""
    words = [item for item in form.items if isinstance(item, Token)]
    has_marks = any(word.kind == "WORD" and ("," in word or "=" in word) for word in words)
    if target.end == form.start:
        return has_marks or len(form.items) != 2 or head_of(form) not in UNITS
    is_period = head_of(form) in UNITS or (len(words) == 2 and not has_marks)
    return not is_period and not forms_in(form) and head_of(form) not in ("once", "trigger")


def _goal(items: FormReader) -> Guard | None:
    head, after = head_of(items.next), head_of(items.rest[-2]) if len(items.rest) > 1 else ""
    is_meant = head == "goal" or after in _BODIES or (head not in _BODIES and nearest_name(head, ["goal"]))
    return _guard(items, "goal", bool(is_meant))


def _guard(items: FormReader, keyword: str, fits: bool) -> Guard | None:
    guard = None if items.token("NIL") else items.inner(keyword, fits)
    return read_guard(guard, keyword) if guard else None


def _time(items: FormReader, fits: bool, *, of_drive: bool = False) -> Period | None:
    time = None if items.token("NIL") else items.inner("period", fits)
    return read_period(time, of_drive=of_drive) if time else None


def _note(items: FormReader) -> Text | None:
    note = items.token("STRING")
    return read_text(note, items.report) if note else None


_READERS: dict[str, Callable[[FormReader], _TopLevel]] = {
    "AP": _pattern,
    "C": _competence,
    "documentation": _documentation,
    "const": _constant,
    "use": _use,
}
