"""MkDocs hooks for what the site has beyond the plain pages.

These are the Python API's pages, and the files outside docs/ that pages link to, such as the changelog.
"""

import inspect
import posixpath
import re
import runpy
from importlib import import_module
from pathlib import Path

from mkdocs.structure.files import File

DOCS = Path(__file__).parent
ROOT = DOCS.parent
MODULES = runpy.run_path(str(DOCS / "generate.py"))["MODULES"]
# The names on each page of the API. A behaviour is handed its Player, so no module exports that.
API = {name: import_module(name).__all__ for name in MODULES} | {"sim.rts.player": ["Player"]}
PINNED = (ROOT / "tests" / "public" / "surface.txt").read_text("utf-8").splitlines()
LANGUAGES = {".lap": "lap", ".py": "python", ".toml": "toml"}


def on_config(config):
    [reference] = (section["Reference"] for section in config.nav if "Reference" in section)
    reference.append({"Python modules": [{name: f"api/{name}.md"} for name in API]})


def on_files(files, config):
    outside = {page.name for page in ROOT.glob("*.md")}
    for file in files.documentation_pages():
        file.content_string = _relink(file.content_string, f"docs/{file.src_uri}", outside)
    for path in sorted(outside):
        text = (ROOT / path).read_text("utf-8")
        if language := LANGUAGES.get(Path(path).suffix):
            text = f"# {path}\n\n```{language}\n{text}```\n"
        files.append(File.generated(config, _page_of(path), content=_relink(text, path, set())))
    for name in API:
        files.append(File.generated(config, f"api/{name}.md", content=_api_page(name)))


def _page_of(path: str) -> str:
    """Return the site's page for a path in the repository."""
    if path.startswith("docs/"):
        return path.removeprefix("docs/")
    return f"repository/{path.removesuffix('.md')}.md"


def _relink(text: str, path: str, outside: set[str]) -> str:
    """Point the links of the file at `path` at the site's pages, and note those that leave docs/."""

    def relink(link):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), link[1]))
        if not target.startswith("docs/"):
            outside.add(target)
        return "](" + posixpath.relpath(_page_of(target), posixpath.dirname(_page_of(path)) or ".")

    return re.sub(r"\]\((?!http)([^)#\s]+)", relink, text)


def _api_page(name: str) -> str:
    """Return mkdocstrings' directives for a module's public names, with only their public members."""
    module = import_module(name)
    parts = [f"# {name}", inspect.getdoc(module)]
    for export in API[name]:
        thing = getattr(module, export)
        if not (inspect.isclass(thing) or inspect.isfunction(thing)):
            parts += [f"## `{export}`", inspect.getdoc(thing) or f"The type `{thing}`."]
            continue
        members = [found[1] for line in PINNED if (found := re.fullmatch(rf"{name}\.{export}\.(\w+)", line))]
        is_made_by_users = any(line.startswith(f"{name}.{export}(") for line in PINNED)
        options = {"members": members, "merge_init_into_class": is_made_by_users}
        parts.append(f"::: {thing.__module__}.{thing.__name__}\n    options: {options}")
    return "\n\n".join(parts)
