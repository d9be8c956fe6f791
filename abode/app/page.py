"""A former name, until its callers have moved."""

from abode.page.page import Page as Page
from abode.page.panes import Mode as Mode
