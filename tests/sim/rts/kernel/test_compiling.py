"""Whatever state the cache is in, and whatever other processes do, kernels are compiled and run."""

import errno
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from numba.core import config
from numba.core.errors import TypingError

from behaviours.rts.adapter import warmup
from sim.rts.kernel import jit
from sim.rts.kernel.compiler import building, machine_code, processes
from sim.rts.kernel.compiler.cache import KernelCache
from tests.support.small_kernels import cube_first, double, mistaken, times

pytestmark = pytest.mark.skipif(config.DISABLE_JIT, reason="nothing is compiled")
compile_once = cache(machine_code.compile_kernel)


def compiles(kept):
    """Runs a kernel as a new process would, and says whether it had to be compiled."""
    heard = []
    (code,) = building.build([double.function], kept, lambda: heard.append(True)).values()
    assert machine_code.load(double.function, code)(21) == 42
    return bool(heard)


@pytest.fixture
def kept(tmp_path, monkeypatch):
    """An empty cache, on a machine where no child process can be started."""
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no python"))
    monkeypatch.setattr(building, "compile_kernel", compile_once)
    return KernelCache(tmp_path, "1")


@pytest.fixture
def children(monkeypatch):
    """The processes that have been started, on a machine with two cores."""
    started, start = [], processes._start_child
    monkeypatch.setattr(processes, "_cores", lambda: 2)
    monkeypatch.setattr(processes, "_start_child", lambda: started.append(start()) or started[-1])
    return started


def test_children_compile_side_by_side_and_leave_out_what_fails(children):
    codes = {}
    processes.compile_in_children(
        [mistaken.function, double.function, cube_first.function], codes.__setitem__
    )
    assert codes.keys() == {double.function, cube_first.function}
    assert machine_code.load(cube_first.function, codes[cube_first.function])(np.int32([3000])) == 3000**3
    assert [child.returncode is None for child in children] == [False, False]


def test_ctrl_c_ends_the_children_and_frees_the_cache(children, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(processes, "wait", interrupt)
    with pytest.raises(KeyboardInterrupt):
        building.build([double.function, cube_first.function], KernelCache(tmp_path, "1"), lambda: None)
    assert [child.returncode is None for child in children] == [False, False]
    with KernelCache(tmp_path, "1").turn_to_compile() as ours:
        assert ours


def test_a_mistake_in_a_kernel_is_raised(kept):
    with pytest.raises(TypingError, match="colour"):
        building.build([mistaken.function], kept, lambda: None)


def test_a_process_waits_for_another_that_is_compiling(kept, monkeypatch):
    monkeypatch.setattr(building, "compile_kernel", None)
    with ThreadPoolExecutor() as threads, kept.turn_to_compile():
        code, name = compile_once(double.function), building._file_name(double.function)
        waiter = threads.submit(building.build, [double.function], kept, lambda: None)
        with pytest.raises(TimeoutError):
            waiter.result(0.2)
        kept.write(name, code)
        assert waiter.result() == {double.function: code}


def test_it_does_not_wait_for_ever(kept, monkeypatch):
    monkeypatch.setattr(building, "PATIENCE_SECONDS", 0.1)
    with kept.turn_to_compile():
        assert compiles(kept)


def test_a_killed_process_frees_the_cache(tmp_path):
    script = (
        "import pathlib, sys; from sim.rts.kernel.compiler.cache import KernelCache\n"
        "with KernelCache(pathlib.Path(sys.argv[1]), '1').turn_to_compile(): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], **pipes) as other:
        other.stdout.readline()
        with KernelCache(tmp_path, "1").turn_to_compile() as before:
            other.kill()
    with KernelCache(tmp_path, "1").turn_to_compile() as after:
        assert (before, after) == (False, True)


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[: len(data) // 2], lambda data: data[:600] + b"?" * 200 + data[800:]],
    ids=["emptied", "cut short", "overwritten"],
)
def test_damaged_files_are_made_again(kept, tmp_path, damage):
    assert compiles(kept)
    for file in tmp_path.glob("kernels/1/*"):
        file.write_bytes(damage(file.read_bytes()))
    assert [compiles(kept), compiles(kept)] == [True, False]


@pytest.mark.usefixtures("kept")
def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert compiles(blocked := KernelCache(tmp_path / "file", "1"))
    assert str(tmp_path / "file") in blocked.problem


@pytest.mark.usefixtures("kept", "empty_folder")
def test_with_no_home_nothing_is_written_to_the_working_folder():
    assert compiles(homeless := KernelCache(Path("~/.cache"), "1"))
    assert (list(Path().iterdir()), "no home" in homeless.problem) == ([], True)


def test_a_full_disk_is_noted_and_leaves_nothing_in_the_way(kept, tmp_path, monkeypatch):
    def full(path, _):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        assert compiles(kept)
    assert f"{tmp_path} (No space left on device)" in kept.problem
    assert [file.name for file in tmp_path.glob("kernels/1/*")] == ["lock"]
    assert [compiles(kept), compiles(kept)] == [True, False]


def test_the_user_is_told_when_the_code_could_not_be_kept(monkeypatch):
    monkeypatch.setattr(jit, "load_kernels", lambda on_compile: on_compile() or "the disk is full")
    monkeypatch.setattr(warmup, "_loaded", False)
    said = []
    warmup.load("heartland", said.append)
    assert said[0].startswith("Compiling the simulator")
    assert said[1].endswith("because the disk is full.")


def test_every_kernel_is_found():
    marked = sum(
        path.read_text().count("\n@kernel\n") for path in Path(jit.__file__).parents[1].rglob("*.py")
    )
    assert len(jit.all_kernels()) == marked


def test_a_helper_is_compiled_once_for_all_integers():
    compile_once(double.function), compile_once(cube_first.function)
    assert len(times.overloads) == 1


def test_an_array_of_the_wrong_type_is_refused():
    with pytest.raises(TypeError, match=r"cube_first takes array\(int32, 1d, C\) as 'numbers', not .*int64"):
        cube_first(np.int64([3]))


def test_a_parameter_with_no_type_is_refused():
    with pytest.raises(TypeError, match=r"'units' of the kernel .* must be annotated"):
        machine_code.signature(lambda units: None)
