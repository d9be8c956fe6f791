"""Builds the plan model from the parse tree."""

from collections.abc import Callable

from lark import Token

from posh.diagnostics import Report, quoted, source_fix
from posh.plan.model import (
    ActionPattern,
    Collection,
    Competence,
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
    Text,
)
from posh.plan.syntax.conditions import read_guard, read_sense
from posh.plan.syntax.literals import read_label, read_name, read_number, read_text
from posh.plan.syntax.parser import Form, Part, find, forms_in, inside, span_of, tokens_in
from posh.plan.syntax.periods import read_period
from posh.source import Span


class AstBuilder:
    """Builds the model with one method for each rule of the grammar, and reports what the grammar lets by."""

    def __init__(self, report: Report) -> None:
        self._report = report

    def plan(self, form: Form) -> Plan:
        """The plan of a whole parse tree, without its header and comments."""
        report = self._report
        definitions: list[Definition] = []
        documentation: list[Documentation] = []
        collections: list[Collection] = []
        for part in forms_in(form):
            if part.data == "documentation":
                documentation.append(self._documentation(part))
            elif part.data == "collection":
                collections.append(self._collection(part))
            else:
                definitions.append(self._pattern(part) if part.data == "pattern" else self._competence(part))
        for repeat in documentation[1:]:
            message = f"the plan already has documentation, on line {documentation[0].span.line}"
            report.warning(repeat.span, "bad-documentation", message, "merge the two")
        for extra in collections[1:]:
            message = f"the plan already has a drive collection, on line {collections[0].span.line}"
            report.error(extra.kind.span, "duplicate-collection", message, "move these drives into that one")
        if not collections:
            message = "the plan has no drive collection, so it cannot run"
            fix = source_fix("add (RDC life (drives ...))")
            report.warning(self._span(form.children[0]), "no-collection", message, fix)
        return Plan(
            self._span(form),
            report.source.text,
            report.source.file,
            documentation[0] if documentation else None,
            tuple(definitions),
            collections[0] if collections else None,
        )

    def _documentation(self, form: Form) -> Documentation:
        texts = [read_text(token, self._report) for token in tokens_in(form)[1:]]
        if len(texts) != 3:
            message = f"documentation takes 3 strings, and this has {len(texts)}"
            fix = source_fix('write (documentation "title" "author" "notes")')
            self._report.warning(self._span(form), "bad-documentation", message, fix)
        title, author, notes, *_ = [*texts, None, None, None]
        return Documentation(self._span(form), title, author, notes)

    def _pattern(self, form: Form) -> ActionPattern:
        name, body = read_name(tokens_in(form)[1], self._report), forms_in(form)[-1]
        steps = [
            read_name(part, self._report) if isinstance(part, Token) else read_sense(part, self._report)
            for part in inside(body)
        ]
        if not steps:
            message = f"the action pattern {quoted(name.text)} has no steps"
            self._report.error(self._span(body), "empty-pattern", message, "add an action, such as idle")
        return ActionPattern(
            self._span(form),
            name,
            self._time(form),
            tuple(step for step in steps if step),
            self._note(form),
            self._span(body),
        )

    def _competence(self, form: Form) -> Competence:
        body = find(form, "elements")
        competence = Competence(
            self._span(form),
            read_name(tokens_in(form)[1], self._report),
            self._time(form),
            self._guard(form, "goal"),
            self._groups(body, self._element) if body else (),
            self._note(form),
            self._span(body) if body else None,
        )
        if not competence.elements:
            message = f"the competence {quoted(competence.name.text)} has no elements, so it fails when run"
            self._report.warning(competence.name.span, "empty-competence", message, "add one, or remove it")
        return competence

    def _collection(self, form: Form) -> Collection:
        kind, label, *_ = tokens_in(form)
        body = forms_in(form)[-1]
        collection = Collection(
            self._span(form),
            Name(self._span(kind), kind.type),
            read_label(label, self._report),
            self._guard(form, "goal"),
            self._groups(body, self._drive),
            self._span(body),
        )
        if not collection.drives:
            message = "the drive collection has no drives, so it can never act"
            fix = source_fix("add one, such as ((rest idle))")
            self._report.warning(collection.body, "empty-collection", message, fix)
        return collection

    def _groups(self, body: Form, read: Callable[[Form], Member]) -> tuple[Group[Member], ...]:
        # A group may be empty: that is what commenting out its one member leaves.
        return tuple(Group(self._span(group), tuple(map(read, forms_in(group)))) for group in forms_in(body))

    def _element(self, form: Form) -> Element:
        label, target = self._label_and_target(form)
        count = self._token(form, "NUMBER")
        retries = read_number(count, self._report) if count else None
        if retries and retries.value != int(retries.value):
            message = f"retries must be a whole number, not {count}"
            self._report.error(retries.span, "bad-retries", message, "round it, or leave it out for no limit")
        trigger = self._guard(form, "trigger")
        return Element(self._span(form), label, trigger, target, retries, self._note(form))

    def _drive(self, form: Form) -> Drive:
        label, target = self._label_and_target(form)
        trigger = self._guard(form, "trigger")
        return Drive(self._span(form), label, trigger, target, self._time(form), self._note(form))

    def _label_and_target(self, form: Form) -> tuple[Name, Name]:
        label, *rest = tokens_in(form)
        target = next(token for token in rest if token.type != "NIL")
        return read_label(label, self._report), read_name(target, self._report)

    def _guard(self, form: Form, rule: str) -> Guard | None:
        guard = find(form, rule)
        return read_guard(guard, self._report) if guard else None

    def _time(self, form: Form) -> Period | None:
        time = find(form, "time")
        return read_period(time, self._report, of_drive=form.data == "drive") if time else None

    def _note(self, form: Form) -> Text | None:
        note = self._token(form, "STRING")
        return read_text(note, self._report) if note else None

    @staticmethod
    def _token(form: Form, terminal: str) -> Token | None:
        """The first such token after the form's keyword or label."""
        return next((token for token in tokens_in(form)[1:] if token.type == terminal), None)

    def _span(self, part: Part) -> Span:
        return span_of(self._report.source, part)
