import pytest

from abode.page.file_actions import show_code
from abode.panels.code_view import CodeView


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_code_is_shown_as_it_was_typed(editing, encoding):
    file = editing.folder / "mine.py"
    file.write_bytes("# café\r\nx = 1\r\n".encode(encoding))
    show_code(editing.page, file, 2)
    text = editing.page.findChild(CodeView).text
    assert (text.toPlainText(), text.textCursor().block().text()) == ("# café\nx = 1\n", "x = 1")


def test_a_damaged_file_is_reported(editing):
    file = editing.folder / "mine.py"
    file.write_bytes(b"\xff\xfe\x00\xd8")
    show_code(editing.page, file, 1)
    assert "Could not read" in editing.page.notice.label.text()
