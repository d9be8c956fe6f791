"""Says how to install an optional dependency, however the toolkit itself was installed."""

import shlex
import sys

# As in pyproject.toml. A wheel leaves no folder for `.[gym]`, and the project's name is not ours on PyPI.
_REQUIREMENTS = {"cluster": "distributed>=2024.8", "gym": "gymnasium>=1.0", "lsp": "pygls>=2.0"}


def install_advice(extra: str) -> str:
    """Return the end of a message: the extra's name, and a command that installs it for this Python."""
    command = shlex.join([sys.executable, "-m", "pip", "install", _REQUIREMENTS[extra]])
    return f"from the extra `{extra}`. To install it, run: {command}"
