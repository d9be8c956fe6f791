"""Messages between the agents of a team, in any world or none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import dist, inf
from typing import Any

__all__ = ["Message", "Network", "Radio"]

Place = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Message:
    """A message from one radio. All who hear it get the same `data`, not a copy, so do not change it."""

    sender: int
    subject: str
    data: Any = None
    channel: str | None = None


class Network:
    """One team's radios. `range` is how far a message can carry. Raises ValueError if it is negative."""

    def __init__(self, range: float = inf) -> None:
        self.range = _validated_range(range)
        self._radios: dict[int, Radio] = {}
        self._posted: list[tuple[Message, Place | None, float]] = []

    def join(self, address: int, place: Callable[[], Place] | None = None) -> "Radio":
        """Add a radio and return it. Raises ValueError if the address is taken.

        `place` tells where the radio is now. One with no place is within range of every other.
        """
        if address in self._radios:
            raise ValueError(f"the address {address} is already on this network")
        self._radios[address] = radio = Radio(self, address, place)
        return radio

    def leave(self, address: int) -> None:
        """Remove a radio, which neither sends nor hears again. What it has sent is still delivered."""
        if radio := self._radios.pop(address, None):
            radio.inbox = ()

    def post(self, radio: "Radio", message: Message, range: float | None) -> None:
        """Queue a radio's message for the next delivery, unless it has left. `Radio.send` calls this."""
        reach = self.range if range is None else min(_validated_range(range), self.range)
        if self._radios.get(radio.address) is radio:
            origin = radio.place() if radio.place and reach < inf else None
            # The place is copied, since a world may hand out one that it goes on to change.
            self._posted.append((message, None if origin is None else (origin[0], origin[1]), reach))

    def deliver(self) -> None:
        """Replace every inbox with what was sent since the last call, in the order of senders' addresses."""
        posted, self._posted = sorted(self._posted, key=lambda post: post[0].sender), []
        limited = any(origin is not None for _, origin, _ in posted)
        for address, radio in self._radios.items():
            here, channels = radio.place() if limited and radio.place else None, radio.channels
            heard = [
                message
                for message, origin, reach in posted
                if message.channel in channels
                and message.sender != address
                and (origin is None or here is None or dist(origin, here) <= reach)
            ]
            radio.inbox = tuple(heard)


class Radio:
    """An agent's end of a network. `inbox` is the last delivery, which never has the radio's own messages."""

    def __init__(self, network: Network, address: int, place: Callable[[], Place] | None) -> None:
        self.address = address
        self.inbox: Sequence[Message] = ()
        self._network, self.place = network, place
        self.channels: set[str | None] = {None}

    def send(
        self, subject: str, data: Any = None, *, channel: str | None = None, range: float | None = None
    ) -> None:
        """Send a message to the team, or to those who listen on `channel`, within `range` of this radio now.

        Raises ValueError if `range` is negative.
        """
        self._network.post(self, Message(self.address, subject, data, channel), range)

    def listen(self, channel: str) -> None:
        """Hear a channel too, from the next delivery."""
        self.channels.add(channel)

    def ignore(self, channel: str) -> None:
        """Stop hearing a channel, from the next delivery."""
        if channel is not None:
            self.channels.discard(channel)

    def heard(self, subject: str) -> list[Message]:
        """Return the messages in the inbox with this subject."""
        return [message for message in self.inbox if message.subject == subject]


def _validated_range(range: float) -> float:
    if not range >= 0:
        raise ValueError(f"a range must be 0 or more, not {range!r}")
    return range
