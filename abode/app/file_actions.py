"""A former name, until its callers have moved."""

from pathlib import Path

from abode.page.page import Page


def folder_of(page: Page | None) -> Path:
    return page.file.folder if page else Path.cwd()
