"""Messages between the agents of a team, in any world or none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import dist, inf
from typing import Any

__all__ = ["Message", "Network", "Radio"]

Place = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Message:
    """Everyone who hears it gets the same `data`, not a copy, so nobody should change it."""

    sender: int
    subject: str
    data: Any = None
    channel: str | None = None


class Network:
    """One team's radios. `range` is how far a message carries, unless its sender asks for less."""

    def __init__(self, range: float = inf) -> None:
        self.range = _checked(range)
        self._radios: dict[int, Radio] = {}
        self._posted: list[tuple[Message, Place | None, float]] = []

    def join(self, address: int, place: Callable[[], Place] | None = None) -> "Radio":
        """`place` tells where the radio is now. One with no place is within range of every other."""
        if address in self._radios:
            raise ValueError(f"the address {address} is already on this network")
        self._radios[address] = radio = Radio(self, address, place)
        return radio

    def leave(self, address: int) -> None:
        """Its radio neither sends nor hears again, but what it has sent is still delivered."""
        if radio := self._radios.pop(address, None):
            radio.inbox = ()

    def deliver(self) -> None:
        """Replace every inbox with what was sent since the last call, in the order of senders' addresses."""
        posted, self._posted = sorted(self._posted, key=lambda post: post[0].sender), []
        limited = any(origin is not None for _, origin, _ in posted)
        for address, radio in self._radios.items():
            here, channels = radio._place() if limited and radio._place else None, radio._channels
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
        self._network, self._place = network, place
        self._channels: set[str | None] = {None}

    def send(
        self, subject: str, data: Any = None, *, channel: str | None = None, range: float | None = None
    ) -> None:
        """Tell the team, or those who listen on `channel`, if they are within range of where this is now."""
        network = self._network
        reach = network.range if range is None else min(_checked(range), network.range)
        if network._radios.get(self.address) is self:
            origin = self._place() if self._place and reach < inf else None
            # The place is copied, since a world may hand out one that it goes on to change.
            at = None if origin is None else (origin[0], origin[1])
            network._posted.append((Message(self.address, subject, data, channel), at, reach))

    def listen(self, channel: str) -> None:
        """Hear a channel too, from the next delivery."""
        self._channels.add(channel)

    def ignore(self, channel: str) -> None:
        if channel is not None:
            self._channels.discard(channel)

    def heard(self, subject: str) -> list[Message]:
        """The messages in the inbox with this subject."""
        return [message for message in self.inbox if message.subject == subject]


def _checked(range: float) -> float:
    if not range >= 0:
        raise ValueError(f"a range must be 0 or more, not {range!r}")
    return range
