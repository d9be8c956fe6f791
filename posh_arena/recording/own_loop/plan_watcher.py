"""`PlanWatcher`, which notices that a plan's file, or one that it uses, has been saved."""

from dataclasses import replace
from pathlib import Path

from posh import Plan, parse_plan
from posh.plan.reader import Folder, read_file
from posh.plan.used_files import path_of

_Contents = dict[Path, bytes | None]


class PlanWatcher:
    """Compares a plan's files with what they last held, since a quick save may leave their times the same."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.text = plan.text  # as it was last read, even if it has errors
        self._path = Path(plan.file).absolute()  # the program may change its folder
        self._keys = set(plan.used_texts)
        self._loaded: _Contents = {}
        self._seen = self._contents()

    def poll(self) -> Plan | None:
        """Return the saved plan if it is new, or else None. Raises PlanError, once, for a broken save.

        The files must be as they were at the last call, so that one which is half written is not read.
        """
        before, self._seen = self._seen, self._contents()
        if self._seen != before or self._seen == self._loaded:
            return None
        try:
            self.text, encoding = read_file(self._path)
            plan = parse_plan(self.text, self.plan.file, self)
        finally:
            self._loaded = self._contents() | self._seen
        if (plan.text, plan.used_texts) == (self.plan.text, self.plan.used_texts):
            return None
        return replace(plan, path=self.plan.path, encoding=encoding)

    def __getitem__(self, key: str) -> str:
        """Return a used file's text. It is watched from now on, even if it is not there yet."""
        self._keys.add(key)
        return Folder(self._path)[key]

    def _contents(self) -> _Contents:
        return {path: _read(path) for path in (self._path, *(path_of(key, self._path) for key in self._keys))}


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None
    except (OSError, ValueError):
        return None
