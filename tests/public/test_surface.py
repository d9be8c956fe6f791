import re

from tests.public.surface import ROOT, exports, pinned, surface


def test_the_public_names_flags_and_json_keys_are_the_pinned_ones():
    now, promised = surface(), pinned()
    assert sorted(promised - now) == [], "programs rely on these"
    assert sorted(now - promised) == [], "to promise these for good, run python -m tests.public.surface"


def pages():
    return {page: page.read_text("utf-8") for page in (*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"))}


def test_the_manual_imports_only_what_is_exported():
    imports = re.findall(
        r"^from ((?:posh|behaviours|sim)[\w.]*) import (.+)", "\n".join(pages().values()), re.M
    )
    used = {(module, name) for module, names in imports for name in names.split(", ")}
    assert used
    assert used - set(exports()) == set()
