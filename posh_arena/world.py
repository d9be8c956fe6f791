"""The World contract, here so that `posh_arena` can export it: a lazy export must be inside the package."""

from posh.world import *  # noqa: F403
