"""Choosing the rules, the race and the limit in the editor."""

import pytest
from typer.testing import CliRunner

from posh_arena import play
from posh_cli.main import app

PLAN = """; world: rts
((RDC life (drives
  ((army (trigger ((pikeman_count 1 <))) train_pikeman)))))
"""
IDLE = "; world: rts\n((RDC life (drives ((rest (trigger ((game_over))) attack)))))\n"
RULES = 'version = 1\n[units.pikeman]\nlike = "marine"\n'


def options_for(user, debugging, plan):
    user.open(plan)
    user.push("Debug")
    return debugging.view.options


def choose_rules(user, options, text):
    path = user.folder / "mine.toml"
    path.write_text(text)
    user.will_answer(path)
    choose(user, options.rules, "A file…")
    return path


def choose(user, box, text):
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())
    user.until(lambda: not user.page.view_state.libraries.loading, 60)


def type_into(user, field, text):
    if not field.isVisible():
        user.push("More")
    user.click(field)
    user.retype(f"{text}\n")


def on_the_command_line(*arguments):
    output = CliRunner().invoke(app, ["play", *map(str, arguments)], env={"COLUMNS": "500"}).output
    return " ".join(output.split())


@pytest.mark.parametrize(
    ("world", "shown"),
    [
        ("rts", "opponent map seed rules race limit"),
        ("tanks", "opponent seed rules limit"),
        ("wumpus", "map seed limit"),
    ],
)
def test_only_what_the_world_takes_is_offered(user, debugging, world, shown):
    options = options_for(user, debugging, IDLE.replace("rts", world))
    fields = "opponent", "map", "seed", "rules", "race", "limit"
    if options.more.isVisible():
        assert not options.limit.isVisible()
        user.push("More")
    assert [name for name in fields if getattr(options, name).isVisible()] == shown.split()


def test_rules_add_names_and_f5_plays_what_the_command_line_would(user, debugging):
    options = options_for(user, debugging, PLAN)
    user.until(lambda: debugging.view.target.errors)
    rules = choose_rules(user, options, RULES)
    user.until(lambda: not debugging.view.target.errors)
    assert "train_pikeman" in debugging.view.target.primitive_names("action")
    choose(user, options.race, "terran")
    type_into(user, options.limit, "0:05")
    debugging.hurry()
    user.press("F5")
    result = debugging.to_the_end()
    header = debugging.playback.run.recording.header
    assert (header.setup.races[0], header.limit_seconds) == ("terran", 5)
    assert (
        result.state_hash == play(user.page.file.path, rules=rules, race="terran", limit_seconds=5).state_hash
    )


def test_compare_uses_them_too(user, debugging):
    options = options_for(user, debugging, IDLE)
    choose_rules(user, options, RULES)
    choose(user, options.race, "zerg")
    debugging.retrigger("rest", "pikeman_count > 0")
    user.push("Compare")
    panel = debugging.view.experiments.compare
    panel.matches.setValue(2)
    type_into(user, options.limit, "soon")
    user.click(panel.bar.button)
    assert panel.bar.experiment is None
    assert options.error.isVisible()
    type_into(user, options.limit, "3")
    user.click(panel.bar.button)
    user.until(lambda: panel.bar.experiment.schedule, 60)
    match = panel.bar.experiment.schedule.match(1)
    assert (match.setup.rules.data.decode(), match.setup.races[0], match.limit_seconds) == (RULES, "zerg", 3)


def test_a_mistake_gets_the_message_of_the_command_line(user, debugging):
    options = options_for(user, debugging, IDLE)
    for limit in "soon", "0":
        type_into(user, options.limit, limit)
        user.press("F5")
        assert not debugging.playback.session.starting
        message = options.error.text().removeprefix("Invalid limit: ")
        assert message and message in on_the_command_line("--limit", limit)
    type_into(user, options.limit, "5")
    assert not options.error.isVisible()

    type_into(user, options.race, "teran")
    user.press("F5")
    user.until(debugging.view.header.notice.isVisible, 60)
    message = debugging.view.header.notice.label.text().removeprefix("The match could not start: ")
    assert "did you mean 'terran'" in message
    assert message in on_the_command_line("--race", "teran")

    rules = choose_rules(user, options, RULES.replace("marine", "marin"))
    assert "did you mean 'marine'" in options.error.text()
    assert options.error.text() in on_the_command_line("--rules", rules)
    rules.write_text(RULES)
    user.until(lambda: "train_pikeman" in debugging.view.target.primitive_names("action"), 60)
    assert not options.error.isVisible()


def test_an_opened_match_keeps_its_rules_until_others_are_chosen(user, debugging):
    (user.folder / "mine.toml").write_text(RULES)
    (user.folder / "mine.lap").write_text(PLAN)
    replay = user.folder / "mine.replay"
    play(user.folder / "mine.lap", rules=user.folder / "mine.toml", limit_seconds=2, replay=replay)
    (user.folder / "mine.toml").unlink()
    user.window.workspace.open(replay)
    options = debugging.view.options
    user.until(lambda: "train_pikeman" in debugging.view.target.primitive_names("action"), 60)
    assert (options.rules.currentText(), options.limit.placeholderText()) == ("mine.toml", "0:02")
    assert options.config(PLAN).base.setup.rules.data.decode() == RULES
    choose(user, options.rules, "default")
    user.until(lambda: debugging.view.target.errors)
    assert options.config(PLAN).base.setup.rules is None
