"""What a text editor or a hook calls: `check` and `fmt` on folders and standard input, and the lexer."""

import sys
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest
from pygments.token import Token
from typer.testing import CliRunner

from plans import shipped
from posh_cli.main import app

UNTIDY = "; café\r\n((RDC life (drives ((rest idle)))))"


@pytest.fixture
def posh(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "bots/a.lap", "bots/deep/b.lap", "bots/.hidden/c.lap", "empty/notes.txt":
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(UNTIDY.encode())
    return lambda *arguments, input=None: CliRunner().invoke(app, arguments, input=input)


@pytest.mark.parametrize("command", ["check", "fmt"])
def test_a_folder_stands_for_its_plans(posh, command):
    done = posh(command, "bots", "bots/a.lap")
    assert [line.split(":")[0] for line in done.stdout.splitlines()] == ["bots/a.lap", "bots/deep/b.lap"]
    done = posh(command, "empty")
    assert (done.exit_code, "no .lap file in the folder 'empty'" in done.stderr) == (1, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_standard_input_is_formatted_as_the_same_file_would_be(posh, encoding):
    Path("a.lap").write_bytes(data := UNTIDY.encode(encoding))
    posh("fmt", "a.lap")
    assert posh("fmt", "-", input=data).stdout_bytes == Path("a.lap").read_bytes() != data
    assert [
        posh("fmt", "--check", "-", input=one).exit_code for one in (data, Path("a.lap").read_bytes())
    ] == [1, 0]


def test_a_broken_plan_on_standard_input_prints_only_its_errors(posh):
    for command in "fmt", "check":
        done = posh(command, "-", input="((RDC")
        assert (done.exit_code, done.stderr.startswith("<stdin>:1:"), "RDC" in done.stdout) == (
            1,
            True,
            False,
        )


def test_used_files_count_from_the_name_given_to_standard_input(posh):
    text = '; lap: 2\n((use "a.lap") (RDC life (drives ((rest idle)))))'
    assert "missing-file" in posh("check", "-", input=text).stderr
    assert posh("check", "-", "--stdin-filename", "bots/new.lap", input=text).exit_code == 0
    assert posh("fmt", "-", input=text).exit_code == 0


def test_the_missing_extra_is_named(posh, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    done = posh("lsp")
    assert (done.exit_code, "-m pip install 'pygls>=" in done.stderr) == (1, True)


def test_the_lexer_of_the_entry_point_keeps_every_character():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    lexer = resolve_name(project["entry-points"]["pygments.lexers"]["lap"])()
    text = '(C go vars($n=1) (goal ((a $n >=))) "x;\ny") ; z\n'
    kinds = {word: kind for kind, word in lexer.get_tokens(text)}
    assert [kinds[word] for word in ("C", "$n", ">=", '"x;\ny"', "; z")] == [
        Token.Keyword.Declaration, Token.Name.Variable, Token.Operator, Token.String, Token.Comment.Single,
    ]  # fmt: skip
    for one in text, shipped()["zerg_standard"].read_text():
        assert "".join(word for _, word in lexer.get_tokens(one)) == one
