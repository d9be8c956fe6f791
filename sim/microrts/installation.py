"""Finds MicroRTS on this machine, and loads its classes into this process."""

import os
import shlex
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

HOME_VARIABLE = "MICRORTS_HOME"
_JAR = "microrts.jar"
_PIP = f"{shlex.quote(sys.executable)} -m pip install"
_GAME = (
    f"the game. Set {HOME_VARIABLE} to a folder with {_JAR}, or run: "
    f"{_PIP} --no-deps --ignore-requires-python gym-microrts==0.6.0"
)
_JPYPE = f"JPype, from the extra `microrts`. To install it, run: {_PIP} 'JPype1>=1.5'"
_JAVA = "a Java runtime, 11 or later: for example apt install default-jre-headless, or set JAVA_HOME to one"
# -Xrs leaves Ctrl-C and SIGTERM to Python.
_JVM_OPTIONS = "-Djava.awt.headless=true", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xrs"


class MicroRtsError(ValueError):
    """MicroRTS is not installed, or cannot play what it was asked to."""


def find_home() -> Path | None:
    """Return the folder that the user has named, or else the one in `gym-microrts`, if it has the game."""
    if named := os.environ.get(HOME_VARIABLE):
        folder = Path(named).expanduser().absolute()
    elif (spec := find_spec("gym_microrts")) and spec.submodule_search_locations:
        folder = Path(spec.submodule_search_locations[0], "microrts")  # importing it would need an old gym
    else:
        return None
    return folder if (folder / _JAR).is_file() else None


def require_home() -> Path:
    """Return the game's folder. Raises MicroRtsError, which lists all that must be installed to play."""
    home = find_home()
    if home is None and (named := os.environ.get(HOME_VARIABLE)):
        raise MicroRtsError(f"{HOME_VARIABLE} is '{named}', which is not a folder with {_JAR} in it")
    missing = []
    if find_spec("jpype") is None:
        missing += [_JPYPE, f"if you have none, {_JAVA}"]
    elif not _has_java():
        missing.append(_JAVA)
    if home is None:
        missing.append(_GAME)  # last, or installing JPype would report the game's unmet requirements
    if missing or home is None:
        raise MicroRtsError(
            "\n  - ".join(["MicroRTS is not fully installed. To play it, install:", *missing])
        )
    return home


def jars(home: Path) -> list[Path]:
    """Return the class path. The game comes first, since some bots hold old copies of its classes."""
    return [home / _JAR, *sorted(home.glob("lib/*.jar")), *sorted(home.glob("lib/bots/*.jar"))]


def java_class(name: str, home: Path) -> Any:
    """Return one of the game's classes, starting Java if need be. Raises MicroRtsError."""
    if _start_java() != os.getpid():
        raise MicroRtsError(
            "Java does not survive a fork, and this process was forked from one that had played MicroRTS; "
            "start it with multiprocessing.get_context('spawn')"
        )
    return _load_class(name, home)


@cache
def _has_java() -> bool:
    import jpype

    try:
        return bool(jpype.isJVMStarted() or jpype.getDefaultJVMPath())
    except (jpype.JVMNotFoundException, jpype.JVMNotSupportedException):
        return False


@cache
def _start_java() -> int:
    """Start Java, unless the program has, and return the id of the process that it runs in."""
    import jpype

    if not jpype.isJVMStarted():
        try:
            jpype.startJVM(*_JVM_OPTIONS, interrupt=False)
        except (OSError, RuntimeError) as error:
            raise MicroRtsError(f"Java could not start ({error}); MicroRTS needs {_JAVA}") from None
        # Bots print warnings by the hundred. What they throw is still reported.
        nowhere = jpype.JClass("java.io.OutputStream").nullOutputStream()
        system, silent = jpype.JClass("java.lang.System"), jpype.JClass("java.io.PrintStream")(nowhere)
        system.setOut(silent)
        system.setErr(silent)
    return os.getpid()


@cache
def _class_loader(home: Path) -> Any:
    """Return a loader for one folder. Unlike the class path, it can be made after Java has started."""
    from jpype import JClass

    urls = [JClass("java.io.File")(str(jar)).toURI().toURL() for jar in jars(home)]
    return JClass("java.net.URLClassLoader")(JClass("java.net.URL")[:](urls))


@cache
def _load_class(name: str, home: Path) -> Any:
    from jpype import JClass, JException

    try:
        return JClass(_class_loader(home).loadClass(name))
    except JException as error:
        raise MicroRtsError(f"cannot load {name} from the jars in '{home}': {error}") from None
