"""The manual's page on the checks."""

import re

from tests.docs.test_manual import examples
from tests.support.paths import ROOT


def test_every_code_is_in_the_manual():
    sources = [*(ROOT / "posh" / "plan").rglob("*.py"), ROOT / "posh_arena" / "checking.py"]
    text = "".join(source.read_text(encoding="utf-8") for source in sources)
    found = set(re.findall(r'(?:span|body|report|\)|"error"),\s+"([a-z]+(?:-[a-z]+)+)",', text))
    manual = (ROOT / "docs" / "reference/checks.md").read_text(encoding="utf-8")
    assert len(found) > 40
    assert [code for code in found if f"| `{code}` |" not in manual] == []


def test_the_manuals_example_runs():
    [example] = examples("reference/checks.md", "python")
    names = {}
    exec(example, names)
    assert names["found"][1].fix == "did you mean 'eat'?"
