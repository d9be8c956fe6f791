"""Formats a plan in the canonical layout, for `posh fmt`.

The Java ABODE reads forms by position, so every time-out, goal and trigger is written out, `nil` never stands
for one, and a note becomes a comment above its form, which is where that editor keeps notes.
"""

from collections import deque
from collections.abc import Iterator, Sequence

from posh.plan.format.pretty_printer import Brackets, CommentLine, LayoutItem, Word, lay_out
from posh.plan.model import (
    ActionPattern,
    Collection,
    Comment,
    Competence,
    Condition,
    Drive,
    Element,
    Group,
    Guard,
    Name,
    Node,
    Period,
    Plan,
    Text,
)
from posh.plan.syntax.lexer import tokenise
from posh.source import LINE_END

_PLAIN = str.maketrans({"\u2212": "-", "\u2018": "'", "\u2019": "'"})


def format_plan(plan: Plan) -> str:
    """The plan's text in the canonical layout, with its comments and its first line's line end."""
    root = _LayoutBuilder(plan.text).plan(plan)
    inside = (comment for comment in plan.comments if root.start < comment.span.start < root.end)
    _insert_comments(deque(_comment_line(comment, plan.text) for comment in inside), root)
    lines = lay_out(root)
    same_line, *below = _outside(plan.text[root.end :])
    lines[-1] += f" {same_line}" if same_line else ""
    above = _outside(plan.text[: root.start])
    lines = [*(above if above[-1] else above[:-1]), *lines, *below]
    line_end = LINE_END.search(plan.text)
    return (line_end[0] if line_end else "\n").join([*_without_spare_blanks(lines), ""])


def _outside(text: str) -> list[str]:
    """The lines outside the plan's brackets, with their margins trimmed. Stray text is kept."""
    return [line.lstrip() if ";" in line or "#" in line else line.strip() for line in LINE_END.split(text)]


def _without_spare_blanks(lines: list[str]) -> list[str]:
    kept = [line for index, line in enumerate(lines) if line or (index and lines[index - 1])]
    return kept if kept[-1] else kept[:-1]


def _comment_line(comment: Comment, text: str) -> CommentLine:
    start, end = comment.span.start, comment.span.end
    while text[start - 1].isspace():
        start -= 1
    while text[end].isspace():
        end += 1
    before = len(LINE_END.findall(text, start, comment.span.start))
    after = len(LINE_END.findall(text, comment.span.end, end))
    return CommentLine(comment.text, comment.span.start, before == 0, before > 1, after > 1)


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

    def __init__(self, text: str) -> None:
        self._text = text

    def plan(self, plan: Plan) -> Brackets:
        forms = [*plan.definitions, *([plan.collection] if plan.collection else [])]
        items: list[LayoutItem] = []
        at = plan.span.start + 1
        for form in sorted(forms, key=lambda form: form.span.start):
            items += self._documentation(at, form.span.start)
            if not isinstance(form, Collection):
                items += _note(form.note, form)
            items.append(
                self._pattern(form)
                if isinstance(form, ActionPattern)
                else self._competence_or_collection(form)
            )
            at = form.span.end
        items += self._documentation(at, plan.span.end - 1)
        return Brackets("block", items, plan.span.start, plan.span.end, spaced=True)

    def _documentation(self, start: int, end: int) -> Iterator[Brackets]:
        """Read from the text between other forms, because the model drops repeats and extra strings."""
        if "(" not in self._text[start:end]:
            return
        opened = start
        strings: list[LayoutItem] = []
        for token in tokenise(self._text[start:end]):
            at = start + token.start
            if token.kind == "OPEN":
                opened, strings = at, []
            elif token.kind == "STRING":
                strings.append(Word(f'"{token[1:-1]}"', at, breaks=True))
            elif token.kind == "CLOSE":
                strings += [Word('""', opened, breaks=True) for _ in range(3 - len(strings))]
                items = [Word("documentation", opened), *strings]
                yield Brackets("hang", items, opened, start + token.end, breaks=True)

    def _pattern(self, pattern: ActionPattern) -> Brackets:
        steps: list[LayoutItem] = [
            self._word(step) if isinstance(step, Name) else self._condition(step) for step in pattern.steps
        ]
        body = Brackets("fill", steps, pattern.body.start, pattern.body.end, breaks=True)
        head: list[LayoutItem] = [
            Word("AP", pattern.span.start),
            self._word(pattern.name),
            self._timeout(pattern),
        ]
        return Brackets("hang", [*head, body], pattern.span.start, pattern.span.end, breaks=True)

    def _competence_or_collection(self, form: Competence | Collection) -> Brackets:
        start = form.span.start
        head: list[LayoutItem]
        if isinstance(form, Competence):
            keyword, head = "elements", [Word("C", start), self._word(form.name), self._timeout(form)]
        else:
            keyword, head = "drives", [Word(form.kind.text, start), self._word(form.label)]
        inner_start, inner_end = (form.body.start, form.body.end) if form.body else (start, start)
        groups = [item for group in form.groups for item in self._group(group)]
        body = Brackets("block", [Word(keyword, inner_start), *groups], inner_start, inner_end, breaks=True)
        items: list[LayoutItem] = [*head, self._guard("goal", form.goal, form), body]
        return Brackets("block", items, start, form.span.end, breaks=True)

    def _group(self, group: Group[Drive] | Group[Element]) -> list[LayoutItem]:
        members: Sequence[Drive | Element] = group.members
        if len(members) == 1:
            above, items = _note(members[0].note, group), list[LayoutItem]([self._member(members[0])])
        else:
            above, items = (
                [],
                [item for one in members for item in (*_note(one.note, one), self._member(one))],
            )
        return [*above, Brackets("column", items, group.span.start, group.span.end, breaks=True)]

    def _member(self, member: Drive | Element) -> Brackets:
        trigger, target = self._guard("trigger", member.trigger, member), self._word(member.target)
        trigger.breaks = target.breaks = True
        items: list[LayoutItem] = [self._word(member.label), trigger, target]
        if isinstance(member, Drive) and member.period:
            items.append(self._period(member.period))
        elif isinstance(member, Element) and member.retries:
            items.append(self._word(member.retries))
        return Brackets("hang", items, member.span.start, member.span.end, breaks=True)

    def _guard(self, keyword: str, guard: Guard | None, owner: Node) -> Brackets:
        start, end = (guard.span.start, guard.span.end) if guard else (owner.span.start, owner.span.start)
        conditions: list[LayoutItem] = [self._condition(each) for each in guard.conditions] if guard else []
        return Brackets(
            "hang", [Word(keyword, start), Brackets("column", conditions, start, end)], start, end
        )

    def _condition(self, condition: Condition) -> Brackets:
        parts = condition.sense, condition.value, condition.predicate
        words: list[LayoutItem] = [self._word(part) for part in parts if part]
        return Brackets("hang", words, condition.span.start, condition.span.end)

    def _timeout(self, form: ActionPattern | Competence) -> Brackets:
        if form.timeout:
            return self._period(form.timeout)
        at = form.span.start
        return Brackets("hang", [Word("minutes", at), Word("1", at)], at, at)  # no engine uses time-outs

    def _period(self, period: Period) -> Brackets:
        words: list[LayoutItem] = [Word(period.unit.text, period.unit.span.start), self._word(period.amount)]
        return Brackets("hang", words, period.span.start, period.span.end)

    def _word(self, node: Node) -> Word:
        text = self._text[node.span.start : node.span.end]
        is_string = text[0] in '"\u201c\u201e'
        return Word(f'"{text[1:-1]}"' if is_string else text.translate(_PLAIN), node.span.start)


def _note(note: Text | None, form: Node) -> list[LayoutItem]:
    lines = LINE_END.split(note.text.strip()) if note and note.text.strip() else []
    return [CommentLine(f"; {line.strip()}".rstrip(), form.span.start) for line in lines]
