"""The tutorial in the window: the manual's lesson as a bar above the plan, with a button for each step."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from abode.debugger.controller import DebugController
from abode.page.page import Page
from abode.panels.bars import Notice
from posh import Plan
from posh.plan.edits import Address, Patch, apply
from posh.plan.model import ActionPattern

OPENING = "9 overlord\n12 hatch at natural\n11 pool\n6 lings\n13 gas\n16 hydra den\n"
OPPONENT = "zergling_rush"
BETTER_STEPS = """\
(workers_to(9) make(spawning_pool) make(drone) make(overlord) make(zergling, 6) workers_to(13)
     make(hatchery, at=natural) workers_to(13) make(extractor) workers_to(16) make(hydralisk_den))"""
REACTION = """\
((scout (trigger ((count(drone) 7 >=))) scout_drone once))
      ((answer-rush
        (trigger ((enemy_rushing) (finished(spawning_pool) 1 >=) (count(drone) 8 >=) (shown_force_size 15 <)))
        make(zergling)))
      """
_PATTERN, _ATTACK_AT = "build-order", "15"
_SPEED = 32.0


class _Step(NamedTuple):
    text: str
    button: str
    act: Callable[["Tutorial"], object]


def start(debugging: DebugController) -> None:
    """Open the tutorial's plan in a new tab, at the first step."""
    if page := debugging.workspace.open_opening(OPENING, "tutorial.lap"):
        page.notice.set_message("")
        page.add_bar(Tutorial(debugging, page))
        _show_pattern(page)


class Tutorial(Notice):
    """The bar. Its buttons do only what the user could do, and its edits can be undone."""

    def __init__(self, debugging: DebugController, page: Page) -> None:
        super().__init__()
        self._debugging, self._page = debugging, page
        self.go_to(0)

    def go_to(self, number: int) -> None:
        """Show a step, or past the last hide the bar."""
        if number >= len(_STEPS):
            self.set_message("")
            return
        step = _STEPS[number]

        def act() -> None:
            step.act(self)
            self.go_to(number + 1)

        back = [("Back", partial(self.go_to, number - 1))] if number else []
        text = f"Tutorial, {number + 1} of {len(_STEPS)}.  {step.text}"
        self.set_message(text, (step.button, act), *back, ("Close", partial(self.go_to, len(_STEPS))))

    def play(self) -> None:
        """Play the plan against the tutorial's opponent, on the usual map."""
        self._debugging.set_mode("debug")
        if debugger := self._debugging.current:
            debugger.options.opponent.setCurrentText(OPPONENT)
            debugger.options.map.setCurrentIndex(0)
            self._debugging.actions["play"].trigger()
            debugger.target.playback.speed = _SPEED

    def review(self) -> None:
        self._debugging.set_mode("review")

    def compare(self) -> None:
        self._debugging.set_mode("compare")

    def ask_why(self) -> None:
        """Select the drive that should have made more soldiers."""
        self._debugging.set_mode("debug")
        if debugger := self._debugging.current:
            debugger.target.reveal("zergling")

    def mend_opening(self) -> None:
        """Put the pool first."""
        plan = self._plan_to_edit()
        for pattern in plan.definitions if plan else ():
            if not (isinstance(pattern, ActionPattern) and pattern.name.text == _PATTERN):
                continue
            self._patch("earlier pool", [Patch(pattern.body.start, pattern.body.end, BETTER_STEPS)])
        _show_pattern(self._page)

    def add_reaction(self) -> None:
        """Add the drives that scout and answer a rush, and attack sooner."""
        if not ((plan := self._plan_to_edit()) and plan.collection):
            return
        groups = {drive.label.text: group for group in plan.collection.groups for drive in group.members}
        if groups and "answer-rush" not in groups:
            at = groups.get("emergency", plan.collection.groups[0]).span.start
            values = [one.value.span for one in plan.constants if one.variable.name == "attack_at"]
            self._patch(
                "reaction",
                [*(Patch(one.start, one.end, _ATTACK_AT) for one in values), Patch(at, at, REACTION)],
            )
        if debugger := self._debugging.current:
            debugger.target.reveal("answer-rush")

    def _plan_to_edit(self) -> Plan | None:
        """Stop the match, which would take the edit at once, and return the plan if it has no errors."""
        if debugger := self._debugging.current:
            debugger.target.playback.pause()
        self._debugging.set_mode("design")
        if (plan := self._page.document.current_plan()) is None:
            self._page.notice.notify(
                "The plan has an error, so the edit was not made. Mend it, and press Back."
            )
        return plan

    def _patch(self, label: str, patches: list[Patch]) -> None:
        self._page.document.replace_text(label, apply(self._page.document.text, patches))


def _show_pattern(page: Page) -> None:
    page.view_state.reveal(Address("pattern", _PATTERN))


_STEPS = (
    _Step(
        "This plan was made from the opening “9 overlord, 12 hatch at natural, 11 pool, 6 lings, 13 gas, "
        "16 hydra den”. Each row is a drive, and the highest one that is ready acts. Try it against an "
        "early attack.",
        "Play it",
        Tutorial.play,
    ),
    _Step(
        "Each drive lights up as it acts. Fights, under the map, follows the fighting. The plan loses in "
        "about five game minutes. When it has, find out why.",
        "Review the match",
        Tutorial.review,
    ),
    _Step(
        "The findings come with the most costly first, and a click on one goes to its moment and its "
        "drive. There was no army when the zerglings came, so the spawning pool has to come sooner.",
        "Put the pool first",
        Tutorial.mend_opening,
    ),
    _Step(
        "The pattern build-order now starts with the pool. Ctrl+Z would undo that, like any edit.",
        "Play again",
        Tutorial.play,
    ),
    _Step(
        "The first wave dies, but the next ones win. The last drive, zergling, is meant to make more "
        "soldiers.",
        "Ask why it did not",
        Tutorial.ask_why,
    ),
    _Step(
        "Why, under the plan, says that the opening outranked it. No fixed list of steps suits every "
        "enemy: the plan has to look at what this one does, and react.",
        "Add a reaction",
        Tutorial.add_reaction,
    ),
    _Step(
        "Now scout sends a drone to look, and answer-rush makes zerglings if it sees a rush. Both outrank "
        "the opening. The army also sets out at 15 supply.",
        "Play again",
        Tutorial.play,
    ),
    _Step(
        "One win may be luck, and there are other enemies. Compare plays many matches, against one "
        "opponent or a whole field. Review a loss there, and go round again.",
        "Open Compare",
        Tutorial.compare,
    ),
)
