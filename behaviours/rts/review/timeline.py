"""`Timeline`: what each player had, began and lost, worked out from a recording's frames."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import dist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from behaviours.rts.review.items import Item, is_fighter
from posh.world import COLUMNS, NONE, WHOLE
from posh.world.review import FrameBlock

# `_KIND` and `_JOB` take the places of the look and the state, as numbers of items.
_ID, _KIND, _OWNER, _X, _Y, _, _JOB, _TARGET, _, _SEEN_BY = range(len(COLUMNS))
_UNFINISHED, _CLOAKED, _BUILDING = -2, -3, -4  # in place of a job
_STATES = {"under construction": _UNFINISHED, "cloaked": _CLOAKED, "build": _BUILDING}
_FIGHT_TILES = 12  # from a death, within which a unit takes part
_BASE_TILES = 10  # from a depot to its minerals
_SURVEY_FRAMES = 8  # between counts of bases, which change slowly

Rows = NDArray[np.int32]
Point = tuple[float, float]


class Start(NamedTuple):
    """A player began an item."""

    seconds: float
    player: int
    item: str


class Loss(NamedTuple):
    """A player lost a unit or a building. `near` has each player's fighters close by, as kinds by ids.

    `killer` is the kind of the enemy that was firing at it or else nearest, if any was firing. `unseen` is
    whether that was cloaked and not detected.
    """

    seconds: float
    player: int
    kind: str
    at: Point
    near: tuple[dict[int, str], ...]
    killer: str | None
    unseen: bool


@dataclass
class Site:
    """A base that a player held, with the first and the last time at which a depot stood there."""

    at: Point
    since: float
    until: float


class Timeline:
    """The arrays are by frame, player and item. `idle` counts the finished that are making nothing.

    `bases` and `patches` count each player's places with minerals left, and those minerals. `sites` has
    where and when each player's depots stood, in order.
    """

    def __init__(
        self, items: dict[str, Item], times: NDArray[np.float64], lost: Rows, blocks: Iterable[FrameBlock]
    ) -> None:
        """`lost` has each player's count of losses at each frame, which tells a death from a change."""
        self.items, self.names, self.times = items, [*items], times
        self.number = {name: number for number, name in enumerate(items)}
        shape = len(times), 2, len(items)
        self.finished, self.idle, self.underway = (np.zeros(shape, np.int16) for _ in range(3))
        self.bases, self.patches = np.zeros(shape[:2], np.int16), np.zeros(shape[:2], np.int16)
        self.starts: list[Start] = []
        self.losses: list[Loss] = []
        self.sites: tuple[list[Site], list[Site]] = [], []
        self.first_seen: dict[int, float] = {}  # by its enemy, of each unit that ever was
        self._lost = lost
        self._since: dict[int, float] = {}  # when each unit began its present job
        self._fights = np.array([is_fighter(one) for one in items.values()])
        self._depot = np.array([one.depot for one in items.values()])
        self._mineral = np.array([one.role == "minerals" for one in items.values()])
        done, last = 0, np.empty((0, len(COLUMNS)), np.int32)
        for block in blocks:
            rows = self._translated(block, len(last))
            self._count(rows, done)
            last = np.concatenate([last, np.full((rows.shape[1] - len(last), len(COLUMNS)), NONE, np.int32)])
            self._compare(np.concatenate([last[None] if done else rows[:1], rows[:-1]]), rows, done)
            done, last = done + len(rows), rows[-1]
        for row in last[last[:, _JOB] >= 0].tolist():
            if self._is_trained(item := items[self.names[row[_JOB]]]) and row[_ID] in self._since:
                into = (times[-1] - self._since[row[_ID]]) % max(item.seconds, 1)
                self.starts.append(Start(float(times[-1] - into), row[_OWNER], self.names[row[_JOB]]))
        self.starts.sort(key=lambda one: one.seconds)

    def _translated(self, block: FrameBlock, least_rows: int) -> Rows:
        """Return a block's rows with items for looks and states, and empty rows for what is no item."""
        number = self.number
        rows = np.full((len(block.rows), max(least_rows, block.rows.shape[1]), len(COLUMNS)), NONE, np.int32)
        rows[:, : block.rows.shape[1]] = block.rows
        kinds = {at: number.get(look.kind, NONE) for at, look in block.looks.items()}
        jobs = {
            at: _STATES.get(state) or number.get(state.removeprefix("making "), NONE)
            for at, state in block.states.items()
        }
        for column, table in (_KIND, kinds), (_JOB, jobs):
            keys = np.array([NONE, *sorted(table)])
            values = np.array([NONE, *(table[key] for key in sorted(table))])
            rows[..., column] = values[np.searchsorted(keys, rows[..., column], "right") - 1]
        rows[(rows[..., _ID] == NONE) | (rows[..., _KIND] == NONE)] = NONE
        return rows

    def _count(self, rows: Rows, first: int) -> None:
        frames, slots = np.nonzero(rows[..., _OWNER] >= 0)
        owner, kind, job = (rows[frames, slots, column] for column in (_OWNER, _KIND, _JOB))
        cell, shape = (frames * 2 + owner) * len(self.names), (len(rows), 2, len(self.names))
        done = job != _UNFINISHED
        for array, cells in (
            (self.finished, (cell + kind)[done]),
            (self.idle, (cell + kind)[done & (job < 0)]),
            (self.underway, np.where(done, cell + job, cell + kind)[~done | (job >= 0)]),
        ):
            array[first : first + len(rows)] = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)
        seen = (rows[frames, slots, _SEEN_BY] >> 1 - owner & 1).astype(np.bool_)
        ids, places = np.unique(rows[frames, slots, _ID][seen], return_index=True)
        times = self.times[first + frames[seen][places]]
        self.first_seen = dict(zip(ids.tolist(), times.tolist(), strict=True)) | self.first_seen
        for place in range(len(rows)):
            if (frame := first + place) % _SURVEY_FRAMES == 0:
                self._survey(rows[place][rows[place, :, _ID] != NONE], slice(frame, frame + _SURVEY_FRAMES))

    def _survey(self, rows: Rows, frames: slice) -> None:
        minerals = rows[self._mineral[rows[:, _KIND]]][:, [_X, _Y]] / WHOLE
        free = np.ones(len(minerals), np.bool_)
        since, until = self.times[max(frames.start - _SURVEY_FRAMES, 0)], self.times[frames][-1]
        for row in sorted(rows[self._depot[rows[:, _KIND]]].tolist()):
            at, player = (row[_X] / WHOLE, row[_Y] / WHOLE), row[_OWNER]
            site = next((one for one in self.sites[player] if dist(one.at, at) <= _BASE_TILES), None)
            if (near := free & (np.hypot(*(minerals - at).T) < _BASE_TILES)).any():
                free &= ~near
                self.bases[frames, player] += 1
                self.patches[frames, player] += near.sum()
                if site is None:
                    self.sites[player].append(site := Site(at, since, until))
            if site:
                site.until = until

    def _compare(self, before: Rows, after: Rows, first: int) -> None:
        """Note what began and what died between each frame and the one before it."""
        replaced = before[..., _ID] != after[..., _ID]
        new_job = (before[..., _JOB] != after[..., _JOB]) & (after[..., _JOB] >= 0)
        changed = replaced | new_job | (before[..., _KIND] != after[..., _KIND])
        for place in np.flatnonzero(changed.any(axis=1)).tolist():
            frame, slots = first + place, changed[place]
            old, new, gone = before[place], after[place][slots].tolist(), replaced[place]
            begun = [self._begun(*pair, old, frame) for pair in zip(old[slots].tolist(), new, strict=True)]
            self.starts += filter(None, begun)
            for player in (0, 1):
                if (count := int(self._lost[frame, player] - self._lost[max(frame - 1, 0), player])) > 0:
                    vanished = old[gone & (old[:, _OWNER] == player)].tolist()
                    # All that come of one egg may hatch and die between two frames.
                    vanished += [row for row in vanished if self._hatches_twins(row, frame)]
                    for row in sorted(vanished, key=lambda row: self._doubt(row, frame))[:count]:
                        self._note_loss(row, old, frame)

    def _begun(self, old: list[int], new: list[int], before: Rows, frame: int) -> Start | None:
        if new[_OWNER] < 0:
            return None
        seconds, player = float(self.times[frame - 1] + self.times[frame]) / 2, new[_OWNER]
        if new[_JOB] >= 0:
            if old[_ID] == new[_ID] and old[_JOB] == new[_JOB]:
                return None
            self._since[new[_ID]] = seconds
            item = self.items[name := self.names[new[_JOB]]]
            return None if self._is_trained(item) or item.role == "munition" else Start(seconds, player, name)
        item = self.items[name := self.names[new[_KIND]]]
        if new[_JOB] == _UNFINISHED:
            return Start(seconds, player, name)
        # A queue shows no change from one unit to the next, so a trained unit is counted as it comes out.
        if self._is_trained(item) and ((before[:, _JOB] == new[_KIND]) & (before[:, _OWNER] == player)).any():
            return Start(max(seconds - item.seconds, float(self.times[0])), player, name)
        return None

    @staticmethod
    def _is_trained(item: Item) -> bool:
        return item.how == "train" and item.role in ("unit", "worker")

    def _doubt(self, row: list[int], frame: int) -> int:
        """Return how likely it is that something vanished without dying, as an egg does when it hatches."""
        if (role := self.items[self.names[row[_KIND]]].role) == "interim" and row[_JOB] >= 0:
            due = self._since.get(row[_ID], 0) + self.items[self.names[row[_JOB]]].seconds
            return 2 * int(due < 2 * self.times[frame] - self.times[frame - 1])
        return 3 if role in ("interim", "munition") else int(row[_JOB] == _BUILDING)

    def _hatches_twins(self, row: list[int], frame: int) -> bool:
        return self._doubt(row, frame) == 2 and self.items[self.names[row[_JOB]]].batch > 1

    def _note_loss(self, row: list[int], rows: Rows, frame: int) -> None:
        is_shell = self.items[self.names[row[_KIND]]].role == "interim"
        if is_shell and row[_JOB] < 0:
            return
        player, gaps = row[_OWNER], np.hypot(rows[:, _X] - row[_X], rows[:, _Y] - row[_Y])
        close = (rows[:, _OWNER] >= 0) & (gaps <= _FIGHT_TILES * WHOLE)
        near: tuple[dict[int, str], ...] = {}, {}
        fighters = rows[close & self._fights[rows[:, _KIND]] & (rows[:, _JOB] != _UNFINISHED)]
        for number, kind, owner in fighters[:, : _OWNER + 1].tolist():
            near[owner][number] = self.names[kind]
        killer, unseen = None, False
        if (firing := np.flatnonzero(close & (rows[:, _OWNER] != player) & (rows[:, _TARGET] >= 0))).size:
            order = gaps[firing] + _FIGHT_TILES * WHOLE * (rows[firing, _TARGET] != row[_ID])
            enemy = rows[firing[order.argmin()]].tolist()
            killer = self.names[enemy[_KIND]]
            can_hide = self.items[killer].cloaked or enemy[_JOB] == _CLOAKED
            unseen = can_hide and not enemy[_SEEN_BY] >> player & 1
        kind, at = self.names[row[_JOB if is_shell else _KIND]], (row[_X] / WHOLE, row[_Y] / WHOLE)
        self.losses.append(Loss(float(self.times[frame]), player, kind, at, near, killer, unseen))
