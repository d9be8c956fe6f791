"""The entry point of the `posh` command, which imports only the subcommand that is asked for."""

import gc
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup
from typer.main import get_command

from posh_cli.output.terminal import make_app, run
from posh_cli.output.text import visible_lines

# Each subcommand's module in posh_cli.commands, its function, and its line in `posh --help`.
COMMANDS = {
    "play": ("play", "play", "Play one match."),
    "review": ("review", "review", "Say why a recorded match was won or lost."),
    "why": ("why", "why", "Explain what a plan did in a recorded match."),
    "replay": ("replay", "replay", "Summarise a recording."),
    "tournament": ("tournament.command", "tournament", "Play many matches, and rank the plans."),
    "compare": ("tournament.compare", "compare", "Say whether one plan is better than another."),
    "tune": ("tune.command", "tune", "Search for a plan's best numbers."),
    "edit": ("edit", "edit", "Open ABODE, the plan editor."),
    "new": ("new", "new", "Write a small bot to start from."),
    "import": ("import_plan", "import_plan", "Write a plan from an opening or a yaPOSH plan."),
    "check": ("check", "check", "Report the errors and warnings in plans, without running them."),
    "fmt": ("fmt", "fmt", "Rewrite plans in the canonical layout."),
    "diff": ("diff", "diff", "Say what changed between two plans, by element."),
    "show": ("show", "show", "Print a plan as a tree, highest priority first."),
    "draw": ("draw", "draw", "Draw a plan as SVG, PDF or PNG."),
    "lsp": ("lsp", "lsp", "Serve a text editor, by the Language Server Protocol."),
    "list": ("listing", "list_command", "List the plans, parts, maps, scenarios, worlds or primitives."),
}


def _import_command(name: str) -> Any:
    module, function, _ = COMMANDS[name]
    return getattr(import_module(f"posh_cli.commands.{module}"), function)


class _LazyCommands(Mapping[str, Any]):
    """The subcommands by name, each imported when it is looked up."""

    def __getitem__(self, name: str) -> Any:
        single = make_app()
        single.command(name)(_import_command(name))
        return get_command(single)

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class _LazyGroup(TyperGroup):
    """A command group that can list its subcommands without importing them."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.commands = _LazyCommands()  # type: ignore[assignment]

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except typer.BadParameter as error:
            error.message = visible_lines(error.message)  # it may quote an argument
            raise

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (*_, summary) in COMMANDS.items()])


app = make_app(cls=_LazyGroup, no_args_is_help=True)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version  # slow to import

        print(f"posh {version('posh-bod')}")
        raise typer.Exit


@app.callback()
def _posh(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Check and play POSH plans."""


def main() -> None:
    """Run the `posh` command, and exit."""
    # Starting up makes many lasting objects and no garbage. At the usual 700, collections are a tenth of it.
    gc.set_threshold(100_000)
    if sys.argv[1:] and sys.argv[1] in COMMANDS:
        _import_command(sys.argv[1])
    gc.freeze()  # or Python searches all that was imported for garbage as it exits
    run(app, "posh")
