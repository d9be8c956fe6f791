"""`posh lsp` as an editor meets it: one real server, spoken to over its pipes."""

import json
import re
import subprocess
import sys
import threading
from itertools import count
from queue import Queue

import pytest

pytest.importorskip("pygls")

PART = """\
; lap: 2
((const $level 3)
 ; Eats until full.
 (C feed vars($food, $bites=2) (goal ((hunger $bites <)))
  (elements ((bite (trigger ((hunger $level >))) eat($food))))))
"""
# The form feed and U+2028 end no line, and each face is two units of UTF-16.
MAIN = """\
; lap: 2\r
; \x0c \u2028\r
((use "part.lap")\r
 (RDC life (drives ((nap idle (seconds 9) "😀😀")) ((dine (trigger ((hunger $level >)))\r
  feed(soup, bites=1))))))\r
"""
LIBRARY = '''\
from pathlib import Path
from typing import Literal
import os
from posh import Behaviour, action, sense

print("this must not reach the editor")
Path(__file__).with_suffix(".ran").write_text(str(os.getpid()))

class Kitchen(Behaviour):
    @sense
    def hunger(self) -> int:
        """How empty it is."""

    @action
    def eat(self, food: Literal["soup", "bread"]):
        """Takes a bite."""
'''


def position(text, word, into=0):
    before = text[: text.index(word) + into].split("\n")
    return {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}


def edited(text, edits):
    def offset(at):
        lines = re.split("(?<=\n)", text)
        start = lines[at["line"]].encode("utf-16-le")[: 2 * at["character"]].decode("utf-16-le")
        return sum(map(len, lines[: at["line"]])) + len(start)

    patches = [(offset(one["range"]["start"]), offset(one["range"]["end"]), one["newText"]) for one in edits]
    for start, end, new in sorted(patches, reverse=True):
        text = text[:start] + new + text[end:]
    return text


class Editor:
    def __init__(self, folder):
        self.folder, self.texts, self._ids, self._inbox = folder, {}, count(1), Queue()
        command = [sys.executable, "-c", "from posh_cli.main import main; main()", "lsp"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self._read, daemon=True).start()
        self.request("initialize", processId=None, rootUri=folder.as_uri(), capabilities={})
        self.send("initialized")

    def _read(self):
        with self.process.stdout as pipe:
            while header := pipe.readline():
                length = int(header.removeprefix(b"Content-Length:"))
                while pipe.readline().strip():
                    pass
                self._inbox.put(json.loads(pipe.read(length)))

    def send(self, method, id=None, **params):
        message = {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": id} if id else {})
        data = json.dumps(message).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
        self.process.stdin.flush()

    def wait_for(self, wanted):
        while not wanted(message := self._inbox.get(timeout=60)):
            pass
        return message

    def request(self, method, **params):
        self.send(method, id := next(self._ids), **params)
        answer = self.wait_for(lambda message: message.get("id") == id)
        return answer["error"]["message"] if "error" in answer else answer["result"]

    def uri(self, name):
        return (self.folder / name).as_uri()

    def type(self, name, text):
        document = {"uri": self.uri(name), "version": next(self._ids)}
        if name in self.texts:
            self.send("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
        else:
            self.send("textDocument/didOpen", textDocument=document | {"languageId": "lap", "text": text})
        self.texts[name] = text

    def close(self, name):
        del self.texts[name]
        self.send("textDocument/didClose", textDocument={"uri": self.uri(name)})

    def ask(self, method, word, into=0, name="main.lap", **params):
        where = position(self.texts[name], word, into)
        return self.request(
            f"textDocument/{method}", textDocument={"uri": self.uri(name)}, position=where, **params
        )

    def problems(self, *codes):
        """Wait until main.lap has just these problems."""

        def fits(message):
            found = message.get("params", {})
            return (
                found.get("uri") == self.uri("main.lap")
                and tuple(one.get("code") for one in found["diagnostics"]) == codes
            )

        return self.wait_for(fits)["params"]["diagnostics"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my plans é")
    (folder / "part.lap").write_text(PART)
    (folder / "kitchen.py").write_text(LIBRARY)
    editor = Editor(folder)
    with editor.process.stdin:
        editor.type("main.lap", MAIN.replace("hunger", "hungr"))
        editor.problems()
        editor.ran_unasked = (folder / "kitchen.ran").exists()
        editor.send("workspace/didChangeConfiguration", settings={"posh": {"libraries": ["kitchen.py"]}})
        editor.problems("unknown-name")
        yield editor
        editor.request("shutdown")
        editor.send("exit")
    assert editor.process.wait(60) == 0


@pytest.fixture
def editor(server):
    for name in server.texts.keys() - {"main.lap"}:
        server.close(name)
    server.type("main.lap", MAIN)
    server.ask("hover", "nap")  # so that all that was published before has been read
    return server


def test_a_library_runs_only_when_the_settings_name_it_and_then_in_a_worker(editor):
    assert not editor.ran_unasked
    assert int((editor.folder / "kitchen.ran").read_text()) != editor.process.pid


def test_a_problem_is_placed_in_utf_16(editor):
    editor.type("main.lap", text := MAIN.replace("hunger", "hungr"))
    [found] = editor.problems("unknown-name")
    assert found["range"] == {"start": position(text, "hungr"), "end": position(text, "hungr", 5)}
    assert found["message"].endswith("did you mean 'hunger'?")


def test_a_used_file_counts_as_it_is_in_the_editor_until_it_is_closed(editor):
    editor.type("part.lap", text := PART.replace("eat(", "eet("))
    [found] = editor.problems("unknown-name")
    assert found["range"]["start"] == position(MAIN, '"part.lap"')
    assert found["relatedInformation"][0]["location"]["range"]["start"] == position(text, "eet")
    editor.close("part.lap")
    editor.problems()


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("((a (trigger ((hun", ["hunger"]),
        ("((a (trigger ((or (fail) (not (hun", ["hunger"]),
        ("((a (trigger ((hunger $", ["$level"]),
        ("((a (tr", ["trigger"]),
        ("((a (trigger ((hunger))) fe", ["feed"]),
        ("((a feed(", ["soup", "bread"]),
        ("((a feed(soup, bi", ["bites="]),
        ("((a eat(food=b", ["bread"]),
        ("((a eat(soup) (sec", ["seconds"]),
        ("((a idle)))) (AP b (idle ea", ["eat"]),
        ("((a idle)))) (use zerg_bas", ["zerg_basics"]),
        ("((a idle)) ; hun", []),
        ("((hun", []),
    ],
)
def test_completion_in_a_text_that_is_half_typed(editor, typed, first):
    editor.type("main.lap", MAIN[: MAIN.index("((dine")] + typed)
    found = editor.ask("completion", '")) ' + typed, len(typed) + 4)["items"]
    assert [one["label"] for one in found][: len(first) or None] == first


@pytest.mark.parametrize(
    ("word", "says", "file", "there"),
    [
        ("feed", "feed($food, $bites=2)\n\nA competence of part.lap. Eats until full.", "part.lap", "feed"),
        ("$level", "A constant of part.lap: 3.", "part.lap", "$level"),
        ("bites", "A parameter of feed($food, $bites=2).", "part.lap", "$bites"),
        ("hunger", "hunger\n\nHow empty it is.\n\nSense of Kitchen.", "kitchen.py", "    @sense"),
        ("part.lap", None, "part.lap", "; lap"),
    ],
)
def test_hover_and_definition(editor, word, says, file, there):
    hover, found = editor.ask("hover", word, 1), editor.ask("definition", word, 1)
    assert (hover and hover["contents"]["value"]) == says
    text = (editor.folder / file).read_text()
    assert (found["uri"], found["range"]["start"]) == (editor.uri(file), position(text, there))


@pytest.mark.parametrize(
    ("old", "new"), [("feed", "gorge"), ("level", "limit"), ("bites", "n"), ("dine", "sup")]
)
def test_rename_reaches_every_file_that_shares_the_name(editor, old, new):
    texts = {"main.lap": MAIN, "part.lap": PART, "more/other.lap": MAIN.replace("part", "../part")}
    (editor.folder / "more").mkdir(exist_ok=True)
    (editor.folder / "more/other.lap").write_bytes(texts["more/other.lap"].encode())
    (editor.folder / "apart.lap").write_text(PART)
    changes = editor.ask("rename", old, 1, newName=new)["changes"]
    names = ["main.lap"] if old == "dine" else list(texts)
    assert changes.keys() == set(map(editor.uri, names))
    for name in names:
        assert edited(texts[name], changes[editor.uri(name)]) == texts[name].replace(old, new)


@pytest.mark.parametrize(
    ("word", "new", "why"),
    [
        ("feed", "eat", "'eat' is already in use"),
        ("level", "bites", "already means a parameter"),
        ("bites", "food", "'$food' is already in use in 'feed'"),
        ("hunger", "thirst", "'hunger' is a primitive"),
    ],
)
def test_a_rename_that_would_change_the_meaning_is_refused(editor, word, new, why):
    assert why in editor.ask("rename", word, 1, newName=new)


def test_a_shipped_file_is_never_renamed(editor):
    editor.type("main.lap", "; lap: 2\n((use zerg_basics) (RDC life (drives ((a hold-rush)))))")
    assert "the shipped file zerg_basics.lap" in editor.ask("rename", "hold-rush", newName="peek")


def test_format_keeps_line_ends_and_refuses_errors(editor):
    def formatted():
        options = {"tabSize": 4, "insertSpaces": True}
        return editor.request(
            "textDocument/formatting", textDocument={"uri": editor.uri("main.lap")}, options=options
        )

    editor.type("main.lap", text := edited(MAIN, formatted()))
    assert (text.count("\r\n"), formatted()) == (text.count("\n"), [])
    assert text.count("\n") > MAIN.count("\n")
    editor.type("main.lap", MAIN[:-5])
    assert formatted().startswith("a plan with errors cannot be formatted")


def test_a_misspelt_setting_is_named(editor):
    editor.send("workspace/didChangeConfiguration", settings={"posh": {"library": "kitchen.py"}})
    shown = editor.wait_for(lambda message: message.get("method") == "window/showMessage")
    assert "`library`" in shown["params"]["message"]
