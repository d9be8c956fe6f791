"""The folds of a diagram: which rows are expanded."""

from dataclasses import dataclass, field

from abode.settings import FoldState
from posh.plan.edits import Address

RowPath = tuple[str, ...]
"""The keys of the rows that lead to one appearance of an item. A shared competence has several paths."""

MAX_DEPTH = 24  # deeper than this, a definition is shown by focusing on it


def key_of(address: Address) -> str:
    """An item's key in a path. Keys are stored in the folds file, so their form must not change."""
    return f"{address.kind}:{address.name}" + (f"#{address.nth}" if address.nth else "")


@dataclass(slots=True)
class Folds:
    """Rows are expanded down to `depth` definitions, except for those that the user set one by one."""

    depth: int = 0
    overrides: dict[RowPath, bool] = field(default_factory=dict)

    @classmethod
    def restored(cls, state: FoldState) -> "Folds":
        """The folds that a stored state describes."""
        opened = {tuple(path): True for path in state.opened}
        return cls(state.depth, opened | {tuple(path): False for path in state.closed})

    def state(self) -> FoldState:
        """The form in which the folds are stored."""
        opened = [list(path) for path, is_open in self.overrides.items() if is_open]
        closed = [list(path) for path, is_open in self.overrides.items() if not is_open]
        return FoldState(self.depth, opened, closed)

    def follow_rename(self, old: Address, new: Address) -> None:
        """Give a renamed item the folds that it had under its old name."""
        before, after = key_of(old), key_of(new)
        for path, is_open in list(self.overrides.items()):
            if before in path:
                # The old entry stays, for undo.
                self.overrides[tuple(after if key == before else key for key in path)] = is_open
