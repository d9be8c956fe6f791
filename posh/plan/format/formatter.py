"""Formats a plan in the canonical layout, for `posh fmt`.

A plan of version 1 is also made readable to the Java ABODE. That reads forms by position, so every time-out,
goal and trigger is written out, and `nil` never stands for one. It knows only `;` comments, and takes those
above a form as its note, counting forms from the documentation.
"""

from bisect import bisect
from collections import deque
from collections.abc import Iterator, Sequence

from posh.diagnostics import PlanError, has_errors
from posh.plan.format.pretty_printer import Brackets, CommentLine, LayoutItem, Word, lay_out
from posh.plan.model import (
    ActionPattern,
    Argument,
    Call,
    Collection,
    Competence,
    Compound,
    Condition,
    Constant,
    Definition,
    Drive,
    Element,
    Group,
    Guard,
    Name,
    Node,
    Period,
    Plan,
    Step,
    Text,
    Use,
    Var,
)
from posh.plan.reader import read_syntax
from posh.plan.syntax.lexer import tokenise
from posh.plan.traversal import conditions_of, owners_in
from posh.source import LINE_END, Span

_PLAIN = str.maketrans({"\u2212": "-", "\u2018": "'", "\u2019": "'"})


def format_plan(plan: Plan) -> str:
    """The plan's text in the canonical layout, with its comments and its first line's line end."""
    text = _with_semicolons(plan) if plan.version == 1 else plan.text
    root = _LayoutBuilder(plan).plan()
    inside = (comment for comment in plan.comments if root.start < comment.span.start < root.end)
    _insert_comments(deque(_comment_line(comment.span, text) for comment in inside), root)
    lines = lay_out(root)
    same_line, *below = _outside(text[root.end :])
    lines[-1] += f" {same_line}" if same_line else ""
    above = _outside(text[: root.start])
    lines = [*(above if above[-1] else above[:-1]), *lines, *below]
    line_end = LINE_END.search(text)
    return (line_end[0] if line_end else "\n").join([*_without_spare_blanks(lines), ""])


def format_text(text: str, file: str) -> str:
    """A text in the canonical layout, whether or not the files that it uses are at hand. Raises PlanError."""
    plan, found = read_syntax(text, file)
    if plan is None or has_errors(found):
        raise PlanError(found)
    return format_plan(plan)


def _with_semicolons(plan: Plan) -> str:
    """The plan's text with `;` for each `#` that starts a comment."""
    pieces, done = [], 0
    for comment in plan.comments:
        marks = len(comment.text) - len(comment.text.lstrip("#"))
        pieces += [plan.text[done : comment.span.start], ";" * marks]
        done = comment.span.start + marks
    return "".join([*pieces, plan.text[done:]])


def _outside(text: str) -> list[str]:
    """The lines outside the plan's brackets, with their margins trimmed. Stray text is kept."""
    return [line.lstrip() if ";" in line or "#" in line else line.strip() for line in LINE_END.split(text)]


def _without_spare_blanks(lines: list[str]) -> list[str]:
    kept = [line for index, line in enumerate(lines) if line or (index and lines[index - 1])]
    return kept if kept[-1] else kept[:-1]


def _comment_line(span: Span, text: str) -> CommentLine:
    start, end = span.start, span.end
    while text[start - 1].isspace():
        start -= 1
    while text[end].isspace():
        end += 1
    before = len(LINE_END.findall(text, start, span.start))
    after = len(LINE_END.findall(text, span.end, end))
    return CommentLine(text[span.start : span.end], span.start, before == 0, before > 1, after > 1)


def _insert_comments(waiting: deque[CommentLine], brackets: Brackets) -> None:
    """Put each comment in the list that held it, between the same neighbours."""
    items: list[LayoutItem] = []
    for item in brackets.items:
        while waiting and waiting[0].start < item.start:
            items.append(waiting.popleft())
        if isinstance(item, Brackets):
            _insert_comments(waiting, item)
        items.append(item)
    while waiting and waiting[0].start < brackets.end:
        items.append(waiting.popleft())
    brackets.items = items
    is_group = brackets.style == "column" and brackets.breaks
    if is_group and any(isinstance(item, CommentLine) for item in items):
        brackets.style = "block"


class _LayoutBuilder:
    """Turns the model into lists for the pretty printer, with words spelt as their author spelt them."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._text = plan, plan.text
        self._for_java = plan.version == 1

    def plan(self) -> Brackets:
        plan = self._plan
        forms = sorted((*plan.uses, *plan.constants, *owners_in(plan)), key=lambda form: form.span.start)
        items: list[LayoutItem] = []
        at = plan.span.start + 1
        for form in forms:
            items += self._documentation(at, form.span.start)
            items += self._note_above(form.note, form) if isinstance(form, Definition) else []
            items.append(self._top_level(form))
            at = form.span.end
        items += self._documentation(at, plan.span.end - 1)
        if self._for_java and (any(isinstance(item, CommentLine) for item in items) or _has_notes(plan)):
            _put_documentation_first(items, plan)
        return Brackets("block", items, plan.span.start, plan.span.end, spaced=True)

    def _top_level(self, form: Use | Constant | Definition | Collection) -> Brackets:
        if isinstance(form, ActionPattern):
            return self._pattern(form)
        if isinstance(form, Competence | Collection):
            return self._competence_or_collection(form)
        keyword = "use" if isinstance(form, Use) else "const"
        parts: list[Node] = [form.file] if isinstance(form, Use) else [form.variable, form.value]
        words: list[LayoutItem] = [Word(keyword, form.span.start), *map(self._word, parts)]
        return Brackets("hang", words, form.span.start, form.span.end, breaks=True, is_close=True)

    def _documentation(self, start: int, end: int) -> Iterator[Brackets]:
        """Read from the text between other forms, because the model drops repeats and extra strings."""
        opened, strings = start, list[Word]()
        for token in tokenise(self._text[start:end]):
            if token.kind == "OPEN":
                opened, strings = start + token.start, []
            elif token.kind == "STRING":
                strings.append(Word(f'"{token[1:-1]}"', start + token.start, breaks=True))
            elif token.kind == "CLOSE":
                yield _documentation_of(strings, opened, start + token.end)

    def _pattern(self, pattern: ActionPattern) -> Brackets:
        steps: list[LayoutItem] = [*map(self._step, pattern.steps)]
        body = Brackets("fill", steps, pattern.body.start, pattern.body.end, breaks=True)
        items = [*self._head("AP", pattern), body, *self._note(pattern.note)]
        return Brackets("hang", items, pattern.span.start, pattern.span.end, breaks=True)

    def _competence_or_collection(self, form: Competence | Collection) -> Brackets:
        start = form.span.start
        head: list[LayoutItem]
        if isinstance(form, Competence):
            keyword, head, note = "elements", self._head("C", form), self._note(form.note)
        else:
            keyword, head, note = "drives", [Word(form.kind.text, start), self._word(form.label)], []
        inner_start, inner_end = (form.body.start, form.body.end) if form.body else (start, start)
        groups = [item for group in form.groups for item in self._group(group)]
        body = Brackets("block", [Word(keyword, inner_start), *groups], inner_start, inner_end, breaks=True)
        items = [*head, *self._guard("goal", form.goal, form), body, *note]
        return Brackets("block", items, start, form.span.end, breaks=True)

    def _head(self, keyword: str, form: Definition) -> list[LayoutItem]:
        """A definition's keyword, name, parameters and time-out."""
        at = form.span.start
        items: list[LayoutItem] = [Word(keyword, at), self._word(form.name)]
        if form.vars:
            items.append(self._entries("vars", form.vars.members, form.vars))
        if form.timeout:
            items.append(self._period(form.timeout))
        elif self._for_java:  # no engine uses time-outs
            items.append(Brackets("hang", [Word("minutes", at), Word("1", at)], at, at))
        return items

    def _group(self, group: Group[Drive] | Group[Element]) -> list[LayoutItem]:
        members: Sequence[Drive | Element] = group.members
        above: list[LayoutItem] = []
        items: list[LayoutItem] = []
        for member in members:
            alone = len(members) == 1
            (above if alone else items).extend(self._note_above(member.note, group if alone else member))
            items.append(self._member(member))
        return [*above, Brackets("column", items, group.span.start, group.span.end, breaks=True)]

    def _member(self, member: Drive | Element) -> Brackets:
        parts = [*self._guard("trigger", member.trigger, member), self._step(member.target)]
        for part in parts:
            part.breaks = len(parts) > 1
        items: list[LayoutItem] = [self._word(member.label), *parts]
        if isinstance(member, Drive):
            items += [self._period(member.period)] if member.period else []
            items += [Word("once", member.once.span.start)] if member.once else []
        elif member.retries:
            items.append(Word(str(int(member.retries.value)), member.retries.span.start))
        return Brackets(
            "hang", [*items, *self._note(member.note)], member.span.start, member.span.end, breaks=True
        )

    def _guard(self, keyword: str, guard: Guard | None, owner: Node) -> list[Word | Brackets]:
        if not (guard or self._for_java):
            return []
        start, end = (guard.span.start, guard.span.end) if guard else (owner.span.start, owner.span.start)
        senses = Brackets("column", [*map(self._step, conditions_of(guard))], start, end)
        return [Brackets("hang", [Word(keyword, start), senses], start, end)]

    def _step(self, step: Step) -> Word | Brackets:
        start, end = step.span.start, step.span.end
        if isinstance(step, Compound):
            return Brackets(
                "column", [*map(self._step, step.operands)], start, end, opening=f"({step.operator} "
            )
        if isinstance(step, Condition):
            parts = filter(None, (step.sense, step.value, step.predicate))
            words = [self._step(part) if isinstance(part, Name) else self._word(part) for part in parts]
            return Brackets("hang", [*words], start, end)
        if isinstance(step, Call):
            return self._entries(self._text[step.head.start : step.head.end], step.arguments, step)
        return self._word(step)

    def _entries(self, name: str, entries: Sequence[Argument | Var], whole: Node) -> Brackets:
        """A call with its arguments, or `vars` with its parameters."""
        words: list[LayoutItem] = []
        for entry in entries:
            parts = (
                (entry.keyword, entry.value)
                if isinstance(entry, Argument)
                else (entry.variable, entry.default)
            )
            text = "=".join(self._word(part).text for part in parts if part)
            words.append(Word(text if entry is entries[-1] else f"{text},", entry.span.start))
        return Brackets("fill", words, whole.span.start, whole.span.end, opening=f"{name}(")

    def _period(self, period: Period) -> Brackets:
        words: list[LayoutItem] = [Word(period.unit.text, period.unit.span.start), self._word(period.amount)]
        return Brackets("hang", words, period.span.start, period.span.end)

    def _note(self, note: Text | None) -> list[LayoutItem]:
        """A note as the string that ends its form."""
        if not note or self._for_java:
            return []
        return [Word(f'"{note.text}"', note.span.start, breaks=True)]

    def _note_above(self, note: Text | None, form: Node) -> list[LayoutItem]:
        """A note as comments above its form, where the Java ABODE keeps it."""
        lines = LINE_END.split(note.text.strip()) if self._for_java and note and note.text.strip() else []
        return [CommentLine(f"; {line.strip()}".rstrip(), form.span.start) for line in lines]

    def _word(self, node: Node) -> Word:
        text = self._text[node.span.start : node.span.end]
        is_string = text[0] in '"\u201c\u201e'
        return Word(f'"{text[1:-1]}"' if is_string else text.translate(_PLAIN), node.span.start)


def _documentation_of(strings: list[Word], start: int, end: int) -> Brackets:
    missing = [Word('""', start, breaks=True) for _ in range(3 - len(strings))]
    return Brackets("hang", [Word("documentation", start), *strings, *missing], start, end, breaks=True)


def _has_notes(plan: Plan) -> bool:
    """Whether any comment stands among the plan's definitions, rather than within one."""
    edges = sorted(edge for node in (plan, *owners_in(plan)) for edge in (node.span.start, node.span.end - 1))
    return any(bisect(edges, comment.span.start) % 2 for comment in plan.comments)


def _put_documentation_first(items: list[LayoutItem], plan: Plan) -> None:
    """Move the documentation to the front, or put an empty one there. The comments keep their places."""
    start = plan.documentation.span.start if plan.documentation else None
    found = next((item for item in items if isinstance(item, Brackets) and item.start == start), None)
    if found and found is items[0]:
        return
    at = plan.span.start
    strings = (
        [Word(word.text, at, breaks=True) for word in found.items[1:] if isinstance(word, Word)]
        if found
        else []
    )
    items[:] = [_documentation_of(strings, at, at), *(item for item in items if item is not found)]
