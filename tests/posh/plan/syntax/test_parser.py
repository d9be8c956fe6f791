"""The parser's cache on disk."""

import pytest

from posh.plan.syntax.parser import parser


@pytest.mark.parametrize("state", ["cold", "warm", "damaged", "unwritable"])
def test_the_parser_is_the_same_whatever_state_its_cache_is_in(state, tmp_path, monkeypatch):
    folder = tmp_path / "cache"
    monkeypatch.setattr("posh.plan.syntax.parser.user_cache_path", lambda *_, **__: folder)
    if state == "unwritable":
        folder.write_text("a file where the folder should be")
    elif state != "cold":
        parser.__wrapped__()
        [kept] = folder.iterdir()
        if state == "damaged":
            kept.write_bytes(kept.read_bytes()[:500])
    text = '((AP go (a (b 1 >)) "note"))'
    assert parser.__wrapped__().parse(text, start="plan") == parser().parse(text, start="plan")
