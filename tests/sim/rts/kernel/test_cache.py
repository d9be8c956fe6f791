"""Whatever state the cache of machine code is in, kernels run."""

import errno
from pathlib import Path

import pytest
from numba.core import caching

from behaviours.rts.adapter import warmup
from sim.rts.kernel import cache, jit
from sim.rts.kernel.cache import KernelCache


def double(number):
    return 2 * number


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    """Runs a kernel as a new process would, and says whether it had to be compiled."""

    def run(root=tmp_path):
        monkeypatch.setattr(jit, "CACHE", KernelCache(root))
        heard = []
        with jit.notify_on_compile(lambda: heard.append(True)):
            assert jit.kernel(double)(21) == 42
        return bool(heard)

    return run


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize(
    "damage",
    [lambda data: data[: len(data) // 2], lambda data: data[:600] + bytes(200) + data[800:]],
    ids=["cut short", "overwritten"],
)
def test_a_damaged_file_is_made_again(compiles, tmp_path, pattern, damage):
    assert compiles()
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_a_folder_that_cannot_be_made_is_named(compiles, tmp_path):
    (tmp_path / "file").touch()
    assert compiles(tmp_path / "file")
    assert str(tmp_path / "file") in jit.CACHE.problem


def test_with_no_home_nothing_is_written_to_the_working_folder(compiles, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert compiles(Path("~/.cache"))
    assert (list(tmp_path.iterdir()), "no home" in jit.CACHE.problem) == ([], True)


def test_a_full_disk_is_noted_and_leaves_nothing_in_the_way(compiles, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(caching.IndexDataCacheFile, "_save_data", full)
        assert compiles()
    assert "No space left on device" in jit.CACHE.problem
    assert [compiles(), compiles()] == [True, False]


def test_the_user_is_told_when_the_code_could_not_be_kept(tmp_path, monkeypatch):
    def load_kernels(_, on_compile):
        on_compile()
        cache.CACHE.note(OSError(errno.ENOSPC, "No space left on device"))

    monkeypatch.setattr("sim.rts.game.load_kernels", load_kernels)
    monkeypatch.setattr(cache, "CACHE", KernelCache(tmp_path))
    monkeypatch.setattr(warmup, "_loaded", False)
    said = []
    warmup.load("heartland", said.append)
    assert said[0].startswith("Compiling the simulator")
    assert f"{tmp_path} (No space left on device)" in said[1]
