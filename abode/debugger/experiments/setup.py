"""`ExperimentSetup`, which turns the options that every experiment shares into a tournament's config."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSpinBox

from abode.debugger.experiments.picker import PlanPicker
from abode.debugger.model.target import DebugTarget
from abode.debugger.panels.match_options import MatchOptionsForm
from abode.style import widgets
from plans import shipped
from posh_arena.match.config import Contender, ContenderLike, as_contender
from posh_arena.tournament.config import TournamentConfig


class ExperimentSetup(QObject):
    """A page's match options and its `opponents`. With none of those ticked, it meets that of Debug mode."""

    changed = Signal()  # the opponents, or the world

    def __init__(self, target: DebugTarget, options: MatchOptionsForm) -> None:
        super().__init__(target.page)
        self.target, self.page, self.options = target, target.page, options
        self.opponents = PlanPicker(
            "Opponents", options.opponent_names, options.opponent.currentText, lambda: self.page.file.folder
        )
        self._world: str | None = None
        self._is_pinned = False
        self._counts: dict[str, tuple[QSpinBox, int]] = {}
        self.opponents.changed.connect(self._on_opponents_chosen)
        self.page.view_state.libraries.changed.connect(self.follow_world)
        options.opponent.currentTextChanged.connect(self.opponents.refresh)
        options.scenario.activated.connect(self.follow_world)

    @property
    def opponent_count(self) -> int:
        """How many pairings each plan has."""
        return max(len(self.opponents.chosen), 1)

    def count_box(self, field: str, name: str, default: int, maximum: int = 2000) -> QSpinBox:
        """Create a box for a number that is remembered for each world, as a field of `MatchChoices`."""
        box = QSpinBox(minimum=1, maximum=maximum, value=default)
        self._counts[field] = box, default
        box.editingFinished.connect(self._remember_counts)
        return widgets.set_properties(box, accessibleName=name, toolTip=name)

    def follow_world(self) -> None:
        """Restore what was last chosen for the world, but not over a scenario's or a match's opponent."""
        world, is_pinned = self.options.world, self.options.has_own_opponent
        if (world, is_pinned) == (self._world, self._is_pinned):
            return
        choices, is_new = self.page.store.choices_for(world), world != self._world
        self._world, self._is_pinned = world, is_pinned
        self.opponents.choose(() if is_pinned else choices.opponents)
        for field, (box, default) in self._counts.items() if is_new else ():
            box.setValue(min(max(getattr(choices, field) or default, 1), box.maximum()))
        self.changed.emit()

    def meet(self, name: str, file: str) -> None:
        """Make one plan the only opponent for now. If it cannot be found, that of Debug mode is."""
        is_offered = name in self.options.opponent_names() and file == str(shipped().get(name, file))
        self.opponents.choose(
            [] if name == self.options.opponent.currentText() else [name if is_offered else file]
        )
        self.changed.emit()

    def config(
        self, matches: int, others: Sequence[Contender] = (), *, has_opponents: bool = True
    ) -> TournamentConfig | None:
        """Return the config in which the plan and `others` are tested, or None after showing an error."""
        if (text := self.target.runnable_text()) is None or not (match := self.options.config(text)):
            return None
        self._remember_counts()
        assert match.plan is not None
        own = replace(as_contender(match.plan), name=Path(self.page.file.title).stem)
        opponents: Sequence[ContenderLike] = self.opponents.chosen or (
            [match.vs] if match.vs is not None else []
        )
        return TournamentConfig(
            (own, *others),
            tuple(map(as_contender, opponents)) if has_opponents else (),
            replace(match, plan=None, vs=None, map=None),
            () if match.map is None else (match.map,),
            matches,
        )

    def _remember_counts(self) -> None:
        counts = {field: box.value() for field, (box, _) in self._counts.items()}
        self.page.store.remember(self.options.world, **counts)

    def _on_opponents_chosen(self) -> None:
        if not self._is_pinned:
            self.page.store.remember(self.options.world, opponents=tuple(self.opponents.chosen))
        self.changed.emit()
