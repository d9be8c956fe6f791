"""Which rows are open."""

from dataclasses import dataclass, field

from abode.settings import FoldState
from posh.plan.edits import Address

Path = tuple[str, ...]
"""One appearance of an item: the keys of the rows that lead to it. A shared competence has several."""

MAX_DEPTH = 24  # deeper than this, a definition is shown by focusing on it


def key_of(address: Address) -> str:
    """This is stored, so it may not change."""
    return f"{address.kind}:{address.name}" + (f"#{address.nth}" if address.nth else "")


@dataclass(slots=True)
class Folds:
    """Rows are open down to `depth` definitions, but for those that were chosen one by one."""

    depth: int = 0
    chosen: dict[Path, bool] = field(default_factory=dict)

    @classmethod
    def restored(cls, state: FoldState) -> "Folds":
        chosen = {tuple(path): True for path in state.opened} | {tuple(path): False for path in state.closed}
        return cls(state.depth, chosen)

    def state(self) -> FoldState:
        opened, closed = (
            [list(p) for p, is_open in self.chosen.items() if is_open is way] for way in (True, False)
        )
        return FoldState(self.depth, opened, closed)

    def follow_rename(self, old: Address, new: Address) -> None:
        before, after = key_of(old), key_of(new)
        for path, is_open in list(self.chosen.items()):
            if before in path:
                # The old entry stays, for undo.
                self.chosen[tuple(after if key == before else key for key in path)] = is_open
