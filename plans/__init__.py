"""The shipped plans: the .lap files in this folder."""

from pathlib import Path


def shipped() -> dict[str, Path]:
    """Return the file of each shipped plan, by its name."""
    return {file.stem: file for file in sorted(Path(__file__).parent.glob("*.lap"))}
