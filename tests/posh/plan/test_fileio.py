"""Loading and saving."""

import codecs
import errno
import os
import stat
import sys

import pytest

from posh import PlanError, load_plan, parse_plan
from posh.fileio import decode, encode, write_atomically

TEXT = '; café\r\n((documentation "naïve €" "" "")\n(DC life (drives ((d idle)))))\r'

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links and permissions")


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8"),
        TEXT.encode("utf-8-sig"),
        codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.encode("utf-16-le"),
        TEXT.encode("utf-16-be"),
        TEXT.encode("cp1252"),
    ],
    ids=["utf-8", "bom", "utf-16-le", "utf-16-be", "unmarked-le", "unmarked-be", "windows"],
)
def test_every_encoding_reads_alike_and_is_kept(tmp_path, data):
    (tmp_path / "in.lap").write_bytes(data)
    plan = load_plan(tmp_path / "in.lap")
    plan.save(tmp_path / "out.lap")
    assert plan.text == TEXT
    assert (tmp_path / "out.lap").read_bytes() == data


@pytest.mark.parametrize(
    ("data", "text", "encoding"),
    [
        (b"", "", "utf-8"),
        (b"()", "()", "utf-8"),
        (codecs.BOM_UTF8, "", "utf-8-sig"),
        (codecs.BOM_UTF16_BE + b"\0(", "(", "utf-16-be"),
        (b"() ; caf\xe9", "() ; café", "windows-1252"),
        (b"; \x80\x81", "; €\x81", "windows-1252"),
        ("# coding: latin-1 é\n()".encode(), "# coding: latin-1 é\n()", "utf-8"),
        pytest.param(b"; a\n" * 99_999 + b";\xe9\n", "; a\n" * 99_999 + ";é\n", "windows-1252", id="far"),
    ],
)
def test_bytes_with_little_to_tell_their_encoding_by(data, text, encoding):
    assert decode(data) == (text, encoding)
    assert encode(text, encoding) == data


def test_bytes_that_windows_1252_leaves_undefined_are_kept(tmp_path):
    data = b"; \x81\x8d\x8f\x90\x9d\n" + TEXT.encode("cp1252")
    (tmp_path / "in.lap").write_bytes(data)
    load_plan(tmp_path / "in.lap").save(tmp_path / "in.lap")
    assert (tmp_path / "in.lap").read_bytes() == data


@pytest.mark.parametrize(("name", "cause"), [("absent.lap", "no such file"), (".", ""), ("a\0b", "null")])
def test_an_unreadable_file_is_a_plan_error(tmp_path, name, cause):
    with pytest.raises(PlanError, match=f"cannot read the plan: .*{cause}") as caught:
        load_plan(tmp_path / name)
    assert caught.value.diagnostics[0].file == str(tmp_path / name)


@pytest.mark.parametrize(
    "data", [codecs.BOM_UTF8 + b"(\n  \xff", codecs.BOM_UTF16_LE + "(\n  ".encode("utf-16-le") + b"("]
)
def test_bytes_that_do_not_match_the_byte_order_mark_are_located(tmp_path, data):
    (tmp_path / "in.lap").write_bytes(data)
    with pytest.raises(PlanError, match=r"in\.lap:2:3: error: the file starts as UTF-"):
        load_plan(tmp_path / "in.lap")


@posix_only
def test_a_save_follows_a_link_and_keeps_permissions(tmp_path):
    real, link = tmp_path / "real.lap", tmp_path / "link.lap"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    parse_plan(TEXT).save(link)
    assert link.is_symlink()
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (TEXT.encode(), 0o640)


@posix_only
def test_a_save_does_not_replace_what_is_not_a_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="Not a regular file"):
        parse_plan(TEXT).save(tmp_path / "pipe")
    assert (tmp_path / "pipe").is_fifo()


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "plan.lap"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*plan\.lap"):
        parse_plan(TEXT).save(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@posix_only
@pytest.mark.parametrize("target", ["precious", "missing", "."])
def test_a_generated_file_replaces_a_link_and_not_its_target(tmp_path, target):
    (tmp_path / "precious").write_text("kept")
    (tmp_path / "report").symlink_to(target)
    write_atomically(tmp_path / "report", b"new", follow_links=False)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {
        "precious": "kept",
        "report": "new",
    }
