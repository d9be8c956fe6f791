from hypothesis import given
from hypothesis import strategies as st

from abode.document.text_offsets import ShownText, difference

texts = st.lists(st.sampled_from(["a", "b", "\r\n", "\n", "🐛", "\u2029"])).map("".join)


@given(texts, texts)
def test_a_difference_leads_from_one_text_to_the_other(old, new):
    start, end, text = difference(old, new)
    assert old[:start] + text + old[end:] == new


@given(texts, texts)
def test_typing_between_two_texts_leaves_both_as_they_were(before, after):
    shown_text = ShownText(before + after)
    assert (
        shown_text.text_showing(ShownText(before).shown + "X" + ShownText(after).shown) == f"{before}X{after}"
    )
    assert shown_text.offset_of(shown_text.position_of(len(before))) == len(before)
