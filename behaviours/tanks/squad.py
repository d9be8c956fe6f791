"""Primitives for a member of a squad: its channel, its roll call, and its place in the formation."""

from __future__ import annotations

from math import dist, inf
from typing import TYPE_CHECKING, NamedTuple

from behaviours.tanks.base import FAR, Place, TankBehaviour, nearest
from posh import action, sense

if TYPE_CHECKING:
    from sim.rts.minigames.base import SeenUnit

HERE, PLACES, MERGE, SQUAD = "here", "places", "merge", "squad"
_EXPIRY_SECONDS = 5  # after which a tank or a squad that has not been heard again is forgotten
_NEVER_SECONDS = 999.0


class SquadReport(NamedTuple):
    """A squad as its leader announces it."""

    channel: str
    middle: Place
    members: tuple[int, ...]


class Squad(TankBehaviour):
    """A tank's squad: the tanks that hear each other on one channel. The one with the lowest id leads."""

    def start(self) -> None:
        home = nearest(self.player.bases(), self.player.place)
        self.channel = f"squad {home.id if home else 0}"
        self.radio.listen(self.channel)
        self.leader = self.player.id
        self.post: Place | None = None
        """Its place in the formation."""
        self._is_post_new = False
        self._heard_at = {self.player.id: inf}  # when each was last heard
        self._reports: dict[int, tuple[SquadReport, float]] = {}  # by their leaders
        self._reported = -inf

    def update(self) -> None:
        now = self.player.seconds
        for message in self.radio.inbox:
            subject = message.subject
            if subject == SQUAD:
                self._reports[message.sender] = message.data, now
            elif message.channel != self.channel:
                continue
            elif subject == HERE:
                self._heard_at[message.sender] = now
                self.leader = min(self.leader, message.sender)
            elif subject == PLACES and message.sender == self.leader:
                self.assign_post(message.data.get(self.player.id))
            elif subject == MERGE and message.sender == self.leader:
                self.join(message.data)
        if self._heard_at[self.leader] < now - _EXPIRY_SECONDS or not self.player.exists(self.leader):
            self.leader = min(one.id for one in self.members())

    def members(self) -> list[SeenUnit]:
        """Return the living tanks that have answered the roll call lately, and this one."""
        heard_at, since = self._heard_at, self.player.seconds - _EXPIRY_SECONDS
        return [one for one in self.player.friends() if heard_at.get(one.id, -inf) >= since]

    def other_squads(self) -> list[SquadReport]:
        """Return the latest report of each other squad that has been heard of lately."""
        since = self.player.seconds - _EXPIRY_SECONDS
        latest: dict[str, SquadReport] = {}
        claimed = {one.id for one in self.members()}
        # A squad that has merged into another is known by its members' being in a later report.
        for report, seconds in sorted(self._reports.values(), key=lambda heard: -heard[1]):
            living = tuple(filter(self.player.exists, report.members))
            if seconds >= since and living and report.channel != self.channel and claimed.isdisjoint(living):
                latest.setdefault(report.channel, report._replace(members=living))
                claimed.update(living)
        return list(latest.values())

    def join(self, squad: SquadReport) -> None:
        """Move to the channel of a squad from `other_squads`, and count its members as this tank's squad."""
        self.radio.ignore(self.channel)
        self.channel, self._reported = squad.channel, -inf
        self.radio.listen(self.channel)
        self._heard_at |= dict.fromkeys(squad.members, self.player.seconds) | {self.player.id: inf}
        self.leader = min(one.id for one in self.members())

    def assign_post(self, place: Place | None) -> None:
        """Take a new place in the formation, unless `place` is None."""
        if place is not None:
            self.post, self._is_post_new = place, True

    @sense
    def leads_squad(self) -> bool:
        """It has the lowest id of the living tanks that it has heard on its channel in the last 5 seconds."""
        return self.leader == self.player.id

    @sense
    def squad_size(self) -> int:
        """How many tanks its squad has, as far as it has heard."""
        return len(self.members())

    @sense
    def seconds_since_report(self) -> float:
        """Since it last answered the roll call of the squad that it is in now, or 999."""
        return min(self.player.seconds - self._reported, _NEVER_SECONDS)

    @sense
    def has_new_post(self) -> bool:
        """Its leader has given it a place in the formation, for which it has not yet set off."""
        return self._is_post_new

    @sense
    def post_tiles(self) -> float:
        """How far it is from its place in the formation, or 999 if it has none."""
        return FAR if self.post is None else dist(self.player.place, self.post)

    @action
    def report(self) -> bool:
        """Answer the roll call, on its squad's channel."""
        self.radio.send(HERE, channel=self.channel)
        self._reported = self.player.seconds
        return True

    @action
    def take_post(self) -> bool:
        """Drive to its place in the formation, without stopping to fight."""
        if self.post is None:
            return self.refuse("its leader has given it no place")
        self._is_post_new = False
        return self.player.move(self.post)
