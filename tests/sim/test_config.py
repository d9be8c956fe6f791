import codecs

import pytest
from msgspec import Struct

from sim.config import FileError, MissingKeyError, convert, read_tables

TEXT = 'Name = "Zoë"\n'


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        codecs.BOM_UTF32_BE + TEXT.encode("utf-32-be"),
        codecs.BOM_UTF8 + TEXT.encode("cp1252"),
        ("# a long preamble\n" * 20_000 + TEXT).encode("cp1252"),
        (TEXT + "# café").encode("cp1252"),
        TEXT.encode() + b"\x1a",
    ],
    ids=range(12),
)
def test_every_encoding_gives_the_same_tables(data):
    assert read_tables("mine.toml", data) == {"name": "Zoë", "version": 1}


def test_a_missing_key_has_its_own_type_of_error():
    class Weapon(Struct):
        damage: int

    with pytest.raises(MissingKeyError, match=r"^mine.toml: club.damage: this key is needed$"):
        convert("mine.toml", {}, Weapon, "club")
    with pytest.raises(FileError) as caught:
        convert("mine.toml", {"damage": "high"}, Weapon, "club")
    assert not isinstance(caught.value, MissingKeyError)
