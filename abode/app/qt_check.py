"""Checks that Qt can start, since Qt itself aborts the process when it cannot."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

_DEBIAN_PACKAGES = "libegl1 libgl1 libglib2.0-0 libxkbcommon0 libdbus-1-3 libfontconfig1 fonts-dejavu-core"
_DEBIAN_X11_PACKAGES = (
    "libxcb-cursor0 libxkbcommon-x11-0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-image0"
    " libxcb-render-util0 libxcb-xkb1"
)
_PROBE = "from PySide6.QtGui import QGuiApplication; QGuiApplication([])"
_PROBE_SECONDS = 30


class QtUnavailableError(Exception):
    """Qt cannot start here. The message says what to install or set."""


def require_qt() -> None:
    """Raise QtUnavailableError unless Qt can be imported, which is enough to draw into a file."""
    try:
        import PySide6.QtSvg
        import PySide6.QtWidgets  # noqa: F401
    except ModuleNotFoundError:
        raise QtUnavailableError("Qt is not installed. Run: pip install PySide6-Essentials") from None
    except ImportError as error:
        raise QtUnavailableError(_with_advice(f"Qt cannot be loaded ({error})", _DEBIAN_PACKAGES)) from None


def require_fonts() -> None:
    """Raise QtUnavailableError unless a font is installed. A QGuiApplication must exist."""
    from PySide6.QtGui import QFontDatabase

    if not QFontDatabase.families():
        raise QtUnavailableError(
            _with_advice("Qt needs a font, and this system has none", "fonts-dejavu-core")
        )


def require_display() -> None:
    """Raise QtUnavailableError unless Qt can open a window, which is tried in another process."""
    require_qt()
    if sys.platform in ("win32", "darwin"):
        return
    display = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY")
    if not display and not os.environ.get("QT_QPA_PLATFORM"):
        raise QtUnavailableError(
            "there is no display to open a window on (neither DISPLAY nor WAYLAND_DISPLAY is set).\n"
            "Run it on a desktop or over `ssh -X`; on a server, install xvfb and use `xvfb-run`.\n"
            "`posh draw PLAN -o plan.svg` draws a plan with no display."
        )
    try:
        # Without -P, a token.py in the working folder would be run in place of Python's own.
        command = [sys.executable, "-P", "-c", _PROBE]
        probe = subprocess.run(command, capture_output=True, timeout=_PROBE_SECONDS)
    except subprocess.TimeoutExpired:
        raise QtUnavailableError(f"the display '{display}' does not answer.") from None
    if probe.returncode == 0:
        return
    if missing := _missing_for_x11():
        problem = f"Qt needs {', '.join(missing)}, which this system lacks"
        raise QtUnavailableError(_with_advice(problem, _DEBIAN_X11_PACKAGES))
    chosen = os.environ.get("QT_QPA_PLATFORM")
    how = f" with QT_QPA_PLATFORM={chosen}" if chosen else ""
    raise QtUnavailableError(
        f"Qt cannot open the display '{display or ''}'{how}. Is it running, and do you have access?"
    )


def _missing_for_x11() -> list[str]:
    """The shared libraries that Qt's X11 plugin lacks. Only ldd lists them; Qt just aborts."""
    spec = find_spec("PySide6")
    plugin = Path(spec.origin or "" if spec else "").parent / "Qt" / "plugins" / "platforms" / "libqxcb.so"
    try:
        listing = subprocess.run(["ldd", plugin], capture_output=True, text=True).stdout
    except OSError:
        return []
    return sorted(set(re.findall(r"(\S+) => not found", listing)))


def _with_advice(problem: str, packages: str) -> str:
    return f"{problem}. On Debian or Ubuntu, run:\n  sudo apt-get install {packages}"
