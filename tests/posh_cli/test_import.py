"""`posh import`."""

from pathlib import Path

import pytest

from posh import load_plan

pytestmark = pytest.mark.usefixtures("write")  # which works in an empty folder

YAPOSH = """\
; café
(
  (C a-way (elements ((walk (trigger (bot.CanWalk)) bot.Walk($speed=2)))))
  (C other (elements ((fly (trigger (bot.CanFly)) bot.Fly))))
  (DC life (drives ((go a-way))))
)
"""


@pytest.mark.parametrize("flags", [[], ["--from", "yaposh"], ["--from", "yaPOSH"]])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_it_writes_a_plan_and_lists_the_differences_by_line(posh, flags, encoding):
    Path("old.lap").write_bytes(YAPOSH.encode(encoding))
    done = posh("import", "old.lap", *flags, "-o", "new.lap")
    lines = done.stdout.splitlines()
    assert (done.exit_code, done.stderr, lines[-1]) == (0, "", "Written to new.lap")
    assert lines[0].startswith("old.lap:3: when no element is ready")
    assert lines[0].endswith("(also on line 4)")
    assert "old.lap:4: 'bot.Fly' is called 'Fly' here" in lines
    assert load_plan("new.lap").text.startswith("; lap: 2\n; café\n")
    assert Path("old.lap").read_bytes() == YAPOSH.encode(encoding)


@pytest.mark.parametrize(
    ("text", "output", "words"),
    [
        (YAPOSH.replace("$speed=2", "speed"), "new.lap", "old.lap:3:62: error: yaPOSH needs a value"),
        (YAPOSH, "old.lap", "is the file to convert"),
        (YAPOSH, "absent/new.lap", "cannot write 'absent/new.lap'"),
        ("; lap: 2\n((RDC life (drives ((d a once)))))", "new.lap", "already a .lap plan"),
    ],
)
def test_a_refusal_writes_nothing(posh, text, output, words):
    Path("old.lap").write_text(text, encoding="utf-8")
    done = posh("import", "old.lap", "-o", output)
    assert (done.exit_code, done.stdout) == (1, "")
    assert words in done.stderr
    assert not Path("new.lap").exists()
    assert Path("old.lap").read_text(encoding="utf-8") == text


@pytest.mark.parametrize("arguments", ["old.lap", "old.lap --from xml -o new.lap"])
def test_a_wrong_call(posh, arguments):
    assert posh("import", *arguments.split()).exit_code == 2
