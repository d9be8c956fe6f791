"""What the fuzzers share: running a command, and saving a file with some damage."""

from random import Random
from typing import Any

from typer.testing import CliRunner

from posh import PlanError
from posh_arena import SetupError, start_match
from posh_cli.main import app


def posh(*arguments: str) -> int:
    """Run a command and return its exit status. It must not raise, or print a file's control characters."""
    done = CliRunner().invoke(app, arguments, catch_exceptions=False, color=True)
    assert "\x1b[2J" not in done.output, f"posh {arguments[0]} would clear the screen"
    return done.exit_code


def saved(random: Random, text: str) -> bytes:
    """Text in a random encoding, now and then with a byte changed."""
    encoding = random.choice([*["utf-8"] * 6, "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
    data = text.encode(encoding, "replace")
    return flipped(random, data) if random.random() < 0.1 else data


def flipped(random: Random, data: bytes) -> bytes:
    at = random.randrange(len(data))
    return data[:at] + random.randbytes(1) + random.choice([data[at + 1 :]] * 3 + [data[at:], b""])


def play(*plans: str, steps: int = 10**6, **options: Any) -> bool:
    """Play some steps of a match, in which our library must not fail. Returns whether it could be set up."""
    try:
        match = start_match(*plans, **options)
    except (SetupError, PlanError):
        return False
    with match:
        if result := match.step(steps):
            assert not any(one.fault for one in result.players), result.reason
    return True
