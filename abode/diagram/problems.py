"""Maps a plan's diagnostics to the diagram's items."""

from collections.abc import Iterable
from functools import lru_cache

from abode.diagram.index import ItemIndex, owner_of
from abode.diagram.rows import DiagramRow
from abode.diagram.scene import Hotspot
from posh.diagnostics import Diagnostic, Severity
from posh.plan.edits import Address
from posh.plan.model import Drive, Element, Plan
from posh.source import LINE_END


def offset_of(plan: Plan, line: int, column: int) -> int:
    """The offset in a plan's text of a line and a column, both counted from 1."""
    starts = _line_starts(plan.text)
    return starts[min(line, len(starts)) - 1] + column - 1


@lru_cache(maxsize=4)
def _line_starts(text: str) -> list[int]:
    return [0, *(end.end() for end in LINE_END.finditer(text))]


class ProblemMarks:
    """Diagnostics by the address of their item, so that marks stay in place until the next check."""

    def __init__(self) -> None:
        self._of_row: dict[Address, list[Diagnostic]] = {}
        self._of_clause: dict[Address, Severity] = {}
        self._of_target: dict[Address, Severity] = {}
        self._beneath: dict[Address, Severity] = {}

    @classmethod
    def of(cls, index: ItemIndex, problems: Iterable[Diagnostic]) -> "ProblemMarks":
        """The marks for the diagnostics of a plan and of the files that it uses."""
        marks = cls()
        for problem in sorted(problems, key=lambda one: one.severity):  # errors first, so that they win
            plan = index.plan_of(problem.used)
            offset = offset_of(plan, problem.line, problem.column) if plan else 0
            if address := index.address_at(offset, problem.used):
                item = index.locate(address)
                call = item.node.target.span if item and isinstance(item.node, (Drive, Element)) else None
                if call and call.start <= offset < call.end:
                    marks._of_target.setdefault(address, problem.severity)
                marks._add(address, problem, index)
        return marks

    def _add(self, address: Address, problem: Diagnostic, index: ItemIndex) -> None:
        self._of_row.setdefault(owner_of(address), []).append(problem)
        self._of_clause.setdefault(address, problem.severity)
        while address.parent and address.parent.kind != "use":
            address = address.parent
        waiting = [address]
        while waiting:
            if (top := waiting.pop()) not in self._beneath:
                self._beneath[top] = problem.severity
                waiting += index.callers.get(top, [])

    def about(self, address: Address) -> list[Diagnostic]:
        """The diagnostics of the row at an address, errors first."""
        return self._of_row.get(address, [])

    def severity_of(self, row: DiagramRow) -> Severity | None:
        """The worst severity among a row's own diagnostics."""
        found = self.about(row.item.address)
        return found[0].severity if found else None

    def severity_beneath(self, row: DiagramRow) -> Severity | None:
        """The worst severity among the rows that a folded row hides."""
        if row.children or row.silenced or not row.foldable:
            return None
        hidden = row.target.definition if row.target else row.item
        return self._beneath.get(hidden.address) if hidden else None

    def severity_at(self, row: DiagramRow, spot: Hotspot) -> Severity | None:
        """The severity at a clause or a target in a row."""
        if spot.clause:
            return self._of_clause.get(spot.clause)
        return self._of_target.get(row.item.address) if spot.part == "target" else None
