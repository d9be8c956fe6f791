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


def anchors(text):
    headings = re.findall(r"^#+ (.+)", text, re.M)
    return {re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings}


def test_every_link_in_the_manual_leads_somewhere_and_the_readme_lists_every_page():
    texts, broken = pages(), []
    for page, text in texts.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / file).resolve() if file else page
            if not target.exists() or (anchor and anchor not in anchors(texts[target])):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []
    unlisted = [
        page.name
        for page in texts
        if f"({page.relative_to(ROOT).as_posix()})" not in texts[ROOT / "README.md"]
    ]
    assert unlisted == ["README.md"]
