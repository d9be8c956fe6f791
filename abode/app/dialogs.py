"""A former name, until its callers have moved."""

from abode.dialogs import *  # noqa: F403
