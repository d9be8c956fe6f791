from posh import load_plan

YAPOSH = """(
  (C approach vars($speed=2)
    (elements ((step (trigger ((bot.senses.Near 5 >))) bot.actions.Walk($speed=$speed)))))
  (DC life (drives ((go (trigger ((bot.senses.Sees))) approach($speed=3)))))
)
"""


def test_a_yaposh_plan_is_converted_into_a_new_file(user):
    original = user.open(YAPOSH, "bot.lap")
    user.push("Convert a copy")
    converted = user.page
    assert converted.file.modified
    assert converted.problems.differences.isVisible()
    user.press("Ctrl+S")
    assert load_plan(user.folder / "bot-converted.lap").version == 2
    assert original.read_text() == YAPOSH
    user.click(user.line(converted.problems.differences, converted.problems.differences.item(0)))
    assert user.page.file.path == original
