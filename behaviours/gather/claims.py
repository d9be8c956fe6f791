"""Primitives with which workers share out the mineral patches by radio."""

from __future__ import annotations

from collections import Counter
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from behaviours.gather.base import WorkerBehaviour
from posh import action, sense
from sim.rts.geometry import FRAME_MS

if TYPE_CHECKING:
    from sim.rts.minigames.gather import MineralPatch

CLAIM = "claim"
_EXPIRY_SECONDS = 30  # after which a claim that has not been heard again is forgotten
_SLACK = 1.4  # workers arrive unevenly, so they queue before a patch is busy all the time
_MAX_PERCENT = 1000


class Claim(NamedTuple):
    """A worker's claim to a patch."""

    patch: int
    since: float  # the game time: the older of two claims takes precedence


class _Gains(NamedTuple):
    """The loads a second that this worker would add to the team's, at its own patch and at the best other."""

    own: float
    best: float
    patch: MineralPatch | None  # the best, other than its own


class Claims(WorkerBehaviour):
    """A worker's claim to a patch, and the claims that it has heard from the others.

    A patch serves one worker at a time, so a near one is kept busy by two or three.
    """

    def start(self) -> None:
        self.own: Claim | None = None
        self.heard: dict[int, Claim] = {}
        """The other workers' claims, by their ids."""
        self._heard_at: dict[int, float] = {}
        self._turn_seconds = _SLACK * self.player.rules.economy.mining_frames * FRAME_MS / 1000
        self._gains: _Gains | None = None
        self._patches = self.player.patch_count
        self._next_expiry = inf

    def update(self) -> None:
        for message in self.radio.inbox:
            if message.subject == CLAIM:
                self._heard_at[message.sender] = now = self.player.seconds
                self._next_expiry = min(self._next_expiry, now + _EXPIRY_SECONDS)
                if self.heard.get(message.sender) != message.data:
                    self.heard[message.sender], self._gains = Claim(*message.data), None
        if self._patches != self.player.patch_count:
            self._patches, self._gains = self.player.patch_count, None
            if self.patch is None:
                self.own = None
        if self.player.seconds >= self._next_expiry:
            self._expire_claims()

    @property
    def patch(self) -> MineralPatch | None:
        """The patch that it has claimed, until that is mined out."""
        return self.player.patch(self.own.patch) if self.own else None

    def claim(self, patch: MineralPatch) -> bool:
        """Claim a patch in place of any other, without announcing it, and return True."""
        self.own, self._gains = Claim(patch.id, self.player.seconds), None
        return True

    @sense
    def patch_count(self) -> int:
        """How many patches have minerals left."""
        return self.player.patch_count

    @sense
    def has_claim(self) -> bool:
        """It has claimed a patch, which is not yet mined out."""
        return self.own is not None

    @sense
    def claim_use_percent(self) -> int:
        """How much of its time is of use at its patch, given the older claims that it has heard of."""
        return round(100 * self._estimate_gains().own * patch.trip_seconds) if (patch := self.patch) else 0

    @sense
    def better_patch_percent(self) -> int:
        """How much more it would add to the team's income at the best other patch; at most 1000."""
        own, best, _ = self._gains or self._estimate_gains()
        if best <= own:
            return 0
        return min(round(100 * (best - own) / own), _MAX_PERCENT) if own else _MAX_PERCENT

    @action
    def claim_best_patch(self) -> bool:
        """Claim the other patch at which it would add most, given the claims that it has heard of."""
        patch = self._estimate_gains().patch
        return self.claim(patch) if patch else self.refuse("there is no other patch")

    @action
    def claim_random_patch(self) -> bool:
        """Claim any patch that has minerals."""
        patches = self.player.patches()
        return self.claim(self.player.random.choice(patches)) if patches else self.refuse("there is no patch")

    @action
    def announce_claim(self) -> bool:
        """Tell the workers within range which patch it has claimed, and since when."""
        if self.own is None:
            return self.refuse("it has claimed no patch")
        self.radio.send(CLAIM, self.own)
        return True

    def _estimate_gains(self) -> _Gains:
        if self._gains is None:
            own, claims = self.patch, Counter(claim.patch for claim in self.heard.values())
            best = max(
                (patch for patch in self.player.patches() if patch is not own),
                key=lambda patch: (
                    self._gain_at(patch, claims[patch.id]),
                    -claims[patch.id],
                    -patch.trip_seconds,
                ),
                default=None,
            )
            self._gains = _Gains(
                self._gain_at(own, self._older_claims()) if own else 0,
                self._gain_at(best, claims[best.id]) if best else 0,
                best,
            )
        return self._gains

    def _older_claims(self) -> int:
        assert self.own is not None
        patch, rank = self.own.patch, (self.own.since, self.player.id)
        return sum(one.patch == patch and (one.since, worker) < rank for worker, one in self.heard.items())

    def _gain_at(self, patch: MineralPatch, others: int) -> float:
        spare = 1 / self._turn_seconds - others / patch.trip_seconds
        return min(max(spare, 0), 1 / patch.trip_seconds)

    def _expire_claims(self) -> None:
        for worker, seconds in list(self._heard_at.items()):
            if self.player.seconds >= seconds + _EXPIRY_SECONDS:
                del self.heard[worker], self._heard_at[worker]
                self._gains = None
        self._next_expiry = min(self._heard_at.values(), default=inf) + _EXPIRY_SECONDS
