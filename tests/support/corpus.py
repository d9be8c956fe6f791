"""Plans by other people. They may not be copied into the project, so tests read them where they lie."""

import csv

import pytest

from tests.support.paths import SHARED

CORPUS = SHARED / "posh" / "corpus"

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="the corpus of real plans is not here")


def manifest():
    """A row for each file, or none if the corpus is absent."""
    if not CORPUS.is_dir():
        return []
    with (CORPUS / "MANIFEST.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
