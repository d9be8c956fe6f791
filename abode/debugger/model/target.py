"""`DebugTarget`, what every part of one page's debugger is looking at."""

from dataclasses import dataclass
from functools import lru_cache

from abode.debugger.model.row_subject import RowSubject, RowSubjects
from abode.diagram.index import owner_of
from abode.diagram.rows import DiagramRow
from abode.document.view_state import ViewState
from abode.page.page import Page
from posh.diagnostics import Diagnostic
from posh.library.primitive import Kind
from posh_arena.explain.outline import Outline, outline_of
from posh_arena.live.breakpoints import Breakpoint
from posh_arena.live.playback import Playback
from posh_arena.live.run import PlanTexts, Run
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Match

_subjects_of = lru_cache(maxsize=8)(RowSubjects)


@dataclass(slots=True)
class DebugTarget:
    """A page's plan as one player of a playback. The page of the other player's plan shares the playback."""

    page: Page
    playback: Playback
    is_opponent: bool  # whether the page was opened as that of the other player

    @property
    def player(self) -> int:
        """The player that the page's plan is in the run in view."""
        return self.playback.player ^ self.is_opponent

    @property
    def view_state(self) -> ViewState:
        return self.page.view_state

    @property
    def run(self) -> Run | None:
        """The run in view, if this player takes part in it."""
        run = self.playback.run
        return run if run and self.player in run.players else None

    @property
    def is_own_loop(self) -> bool:
        """Whether the run in view is of a program's own loop, which the debugger can only watch."""
        return bool((run := self.run) and run.recording.header.own_loop)

    @property
    def errors(self) -> list[Diagnostic]:
        """The diagnostics that keep the plan from being played."""
        return [one for one in self.page.document.problems if one.severity == "error"]

    @property
    def selected_element(self) -> str | None:
        """The name of the selected drive or element, or else of the nearest one above the selection."""
        row = self.view_state.row
        while row and not self.element_name(row):
            row = row.parent
        return self.element_name(row)

    @property
    def outline(self) -> Outline | None:
        """The names of the drives and elements of the plan as it is drawn, if it has any."""
        plan = self.view_state.index.plan
        return outline_of(plan) if plan and plan.collection else None

    @property
    def plan_texts(self) -> PlanTexts:
        """The texts of the plan as it stands, and of the files that it uses."""
        document = self.page.document
        return PlanTexts(
            document.text, tuple(sorted(document.plan.used_texts.items())) if document.plan else ()
        )

    def subject(self, row: DiagramRow | None) -> RowSubject | None:
        """Return what a row stands for in a recording, unless it is muted."""
        return _subjects_of(outline).of(row) if row and (outline := self.outline) else None

    def element_name(self, row: DiagramRow | None) -> str | None:
        """Return what a recording calls a row, if it is a drive or an element that is not muted."""
        subject = self.subject(row) if row and row.kind in ("drive", "element") else None
        return subject.member.name if subject and subject.member else None

    def reveal(self, element: str) -> None:
        """Select a drive or an element by its name in a recording, under the call that it is in."""
        view_state, outline = self.view_state, self.outline
        member = outline.members.get(element) if outline else None
        if not (outline and member):
            return
        heading = next((row for row in view_state.roots if row.kind == "collection"), None)
        for definition in _subjects_of(outline).route_to(member.owner.node):
            rows = heading.children if heading else ()
            caller = next(
                (row for row in rows if (one := self.subject(row)) and one.definition is definition), None
            )
            if caller and not caller.children:
                view_state.set_open(caller, True)
                caller = view_state.rows.get(caller.path)
            heading = caller.children[0] if caller and caller.children else None
        span = member.node.label.span
        if row := next(
            (row for row in (heading.children if heading else ()) if self.element_name(row) == element), None
        ):
            view_state.select(row)
        elif address := view_state.index.address_at(span.start, span.file):  # the collection is not in view
            view_state.reveal(owner_of(address))

    def toggle_breakpoint(self) -> None:
        """Set or remove the breakpoint on the selected drive or element."""
        if name := self.selected_element:
            self.playback.toggle_breakpoint(Breakpoint("fires", name, self.player))

    def primitive_names(self, kind: Kind) -> list[str]:
        return sorted(one.name for one in self.view_state.libraries.inventory.entries if one.kind == kind)

    def offer_plan(self) -> None:
        """Give the playback the plan as it stands, which a live match takes as a hot swap."""
        texts = self.plan_texts
        self.playback.offer(self.player, texts.text, str(self.page.document.used.plan_file), dict(texts.used))

    def play(self, source: MatchConfig | Match, player: int, until: float = 0) -> None:
        """Start a new match, in which the page's plan is `player`'s, and show it from the time `until`."""
        self.offer_plan()
        self.playback.play(source, player ^ self.is_opponent, until)

    def runnable_text(self) -> str | None:
        """Return the plan as it stands. If it has errors, point them out and return None."""
        page = self.page
        page.commit()
        page.document.current_plan()
        page.document.check()
        if self.errors:
            page.notified.emit("The plan has an error, so it cannot be played yet.")
            page.problems.show()
            page.problems.go_to_next_problem()
            return None
        return page.document.text
