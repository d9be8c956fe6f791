"""`posh lsp`: the language server."""

import sys
from importlib.util import find_spec
from typing import Annotated, TextIO, cast

import typer

from posh_arena.extras import install_advice
from posh_cli.options import LibraryOption, RulesOption, WorldOption
from posh_cli.output.errors import print_error
from posh_cli.output.terminal import stdout_for_json
from posh_cli.signals import restore_signals


def lsp(
    world: WorldOption = None,
    library: LibraryOption = None,
    rules: RulesOption = None,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,  # many clients add it unasked
) -> None:
    """Serve a text editor by the Language Server Protocol, on standard input and output.

    The editor starts this command. Its settings for the server take the place of these options.
    """
    if find_spec("pygls") is None:
        print_error(f"the language server needs pygls, {install_advice('lsp')}")
        raise typer.Exit(1)
    from abode.lsp.project import Settings
    from abode.lsp.server import PlanServer

    restore_signals()  # there is nothing to save, and the thread that reads would outlive an interrupt
    with stdout_for_json() as output:
        server = PlanServer(Settings(world, tuple(library or ()), rules))
        server.serve(sys.stdin.buffer, cast(TextIO, output).buffer)
