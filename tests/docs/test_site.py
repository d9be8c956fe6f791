"""The manual's links and lists of pages, and its generated pages."""

import re
import runpy

import pytest

from tests.public.surface import exports
from tests.support.paths import DOCS, ROOT


@pytest.fixture(scope="module")
def texts():
    pages = *ROOT.glob("*.md"), *DOCS.rglob("*.md")
    return {page: re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL) for page in pages}


@pytest.fixture(scope="module")
def generator():
    return runpy.run_path(str(DOCS / "generate.py"))


def anchors(text):
    headings = re.findall(r"^#+ (.+)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings}


def test_every_link_leads_to_a_file_and_a_heading(texts):
    broken = []
    for page, text in texts.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / file).resolve() if file else page
            if not target.exists() or (anchor and anchor not in anchors(texts[target])):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def test_the_readme_and_the_site_list_every_page(texts):
    pages = [page.relative_to(DOCS).as_posix() for page in DOCS.glob("*/*.md")]
    settings = (ROOT / "mkdocs.yml").read_text("utf-8")
    assert [page for page in pages if f"(docs/{page})" not in texts[ROOT / "README.md"]] == []
    assert [page for page in pages if f" {page}\n" not in settings] == [], "add these to mkdocs.yml"


def test_the_generated_pages_are_current(generator):
    stale = [page.name for page, text in generator["pages"]().items() if page.read_text("utf-8") != text]
    assert stale == [], "run: python docs/generate.py"


def test_the_reference_has_every_public_module(generator):
    assert set(generator["MODULES"]) == {module for module, _ in exports()}
