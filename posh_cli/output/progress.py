"""Shows the progress and the faults of a series of matches on stderr."""

import sys
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from posh_arena.tournament.config import TournamentConfig
from posh_cli.output.text import visible, visible_lines

INTERRUPTED = 130  # the exit status after Ctrl-C
_SECONDS_BETWEEN_LINES = 10


class ProgressDisplay:
    """A progress bar in a terminal, shown while `bar` is entered, and elsewhere a line now and then."""

    def __init__(self, title: str, config: TournamentConfig) -> None:
        self.done = 0
        self._traces: set[str] = set()
        self._console = Console(stderr=True, highlight=False, soft_wrap=True)
        self._next_line_at = monotonic() + _SECONDS_BETWEEN_LINES
        columns = TextColumn(title), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
        self.bar = Progress(*columns, console=self._console, transient=True, disable=not sys.stderr.isatty())
        self._task = self.bar.add_task("", total=None)
        if config.scheduler is not None and config.jobs is not None:
            self.notify("With --scheduler, the cluster's workers decide how many matches run at once.")

    def notify(self, message: str) -> None:
        """Print a line above the bar."""
        self._next_line_at = monotonic() + _SECONDS_BETWEEN_LINES
        self._console.print(Text(visible_lines(message)))

    def update(self, done: int, total: int) -> None:
        """Show how many matches are done, and of how many."""
        self.done = done
        self.bar.update(self._task, completed=done, total=total)
        if self.bar.disable and monotonic() > self._next_line_at:
            self.notify(f"Played {done:,} of {total:,} matches.")

    def show_fault(self, message: str, trace: str, prefix: str = "", label: str = "fault") -> None:
        """Print a fault, with its trace unless that has been shown already."""
        self._console.print(
            Text.assemble(prefix, (f"{visible(label)}: ", "bold red"), visible_lines(message))
        )
        if trace and trace not in self._traces:
            self._traces.add(trace)
            self.notify(trace)
