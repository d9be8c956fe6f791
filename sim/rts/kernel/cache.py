"""The folder in which the kernels' machine code is kept between runs."""

import hashlib
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numba
from numba.core import config
from platformdirs import user_cache_path


class KernelCache:
    """The cache folder for this version of the kernels. A failure to use it is noted, and never raised."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self.folder: Path | None = None
        self.problem: str | None = None
        """Why code cannot be kept, if it cannot."""
        if not root.is_absolute():
            self.problem = "there is no home folder to keep it in"
            return
        folder = root / "kernels" / _version()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            self.note(error)
        else:
            self.folder = folder

    def note(self, error: OSError) -> None:
        """Records an error as the reason why code cannot be kept."""
        self.problem = f"it cannot be kept in {self._root} ({error.strerror or error})"

    def seal(self, files: Iterable[Path]) -> None:
        """Marks files as intact, with an empty file named after the checksum of each."""
        for file in files:
            _seal_of(file).touch()

    def discard_damaged(self, files: Iterable[Path]) -> None:
        """Deletes the files that have changed since they were sealed.

        numba has no checksum: it raises for a file that is cut short, and runs one with a changed byte.
        Checking all the files takes about 4 ms.
        """
        for file in files:
            if not _seal_of(file).exists():
                file.unlink()


def _seal_of(file: Path) -> Path:
    return file.with_name(f"{hashlib.sha256(file.read_bytes()).hexdigest()[:32]}.seal")


def _version() -> str:
    """A digest of all the kernels' source. numba itself misses a change to a callee in another file."""
    here = Path(__file__).parent
    checked = config.BOUNDSCHECK  # type: ignore[attr-defined]
    digest = hashlib.sha256(f"{numba.__version__} {checked}".encode())
    for source in [*sorted(here.rglob("*.py")), here.parent / "geometry.py"]:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


CACHE = KernelCache(user_cache_path("posh-bod", appauthor=False))
