"""`CopyError`, and the words for what cannot be copied."""

import io
import sys
from types import GeneratorType

_PLAIN_NAMES = {
    "lock": "a lock",
    "RLock": "a lock",
    "socket": "a socket",
    "coroutine": "a coroutine",
    "async_generator": "a generator in mid-run",
}


class CopyError(TypeError):
    """Something cannot be copied. The original is as it was, and can go on.

    `what` describes the thing, and `holder` is the variable that it was found in, such as `Scout.log`.
    With an empty `holder`, `what` is the whole message.
    """

    def __init__(self, what: str, holder: str | None = None) -> None:
        super().__init__(what)
        self.what, self.holder = what, holder

    def __str__(self) -> str:
        return f"cannot copy {self.holder}, which holds {self.what}" if self.holder else self.what

    def found_in(self, owner: type, attribute: str) -> None:
        """Name the holder, unless a nearer one is known. The insides of Python's own classes say little."""
        if self.holder is None and owner.__module__.partition(".")[0] not in sys.stdlib_module_names:
            self.holder = f"{owner.__name__}.{attribute}"


def describe(value: object) -> str:
    """Return what a thing that cannot be copied is, such as "the open file 'log.txt'"."""
    if isinstance(value, io.IOBase):
        name = getattr(value, "name", None)
        return f"the open file '{name}'" if isinstance(name, str) else "an open file"
    if isinstance(value, GeneratorType):
        return f"the generator '{value.__name__}' in mid-run"
    kind = type(value)
    return _PLAIN_NAMES.get(kind.__name__, f"an object of the class {kind.__module__}.{kind.__qualname__}")
