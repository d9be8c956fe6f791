"""The `posh` command: joins the subcommands, a file for each."""

import gc
from typing import Annotated

import typer

from posh_cli.commands.check import check
from posh_cli.commands.draw import draw
from posh_cli.commands.edit import edit
from posh_cli.commands.fmt import fmt
from posh_cli.commands.listing import list_things
from posh_cli.commands.new import new
from posh_cli.commands.play import play
from posh_cli.commands.replay import replay
from posh_cli.commands.show import show
from posh_cli.commands.tournament.command import tournament
from posh_cli.commands.tournament.compare import compare
from posh_cli.commands.tune.command import tune
from posh_cli.commands.why import why
from posh_cli.output.terminal import run

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
app.command()(play)
app.command(short_help="Explain what a plan did in a recorded match.")(why)
app.command()(replay)
app.command(short_help="Play many matches, and rank the plans.")(tournament)
app.command(short_help="Say whether one plan is better than another.")(compare)
app.command(short_help="Search for a plan's best numbers.")(tune)
app.command()(edit)
app.command(short_help="Write a small bot to start from.")(new)
app.command()(check)
app.command(short_help="Rewrite plans in the canonical layout.")(fmt)
app.command()(show)
app.command()(draw)
app.command("list", short_help="List the plans, maps, worlds or primitives.")(list_things)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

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
    gc.freeze()  # or Python searches all that was imported for garbage as it exits
    run(app, "posh")
