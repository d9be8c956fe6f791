from math import nan

import pytest

from posh.messages import Message, Network


def subjects(radio):
    return [message.subject for message in radio.inbox]


def test_a_message_is_heard_by_the_others_for_the_one_step_after_it_is_sent():
    network = Network()
    first, second = network.join(1), network.join(2)
    first.send("food", (3, 4))
    assert not second.inbox
    network.deliver()
    assert list(second.inbox) == second.heard("food") == [Message(1, "food", (3, 4), None)]
    assert not first.inbox and not second.heard("danger")
    network.deliver()
    assert not second.inbox


def test_the_order_of_ticking_does_not_show():
    network = Network()
    radios = [network.join(address) for address in range(3)]
    for address, subject in (2, "c"), (1, "b"), (1, "a"):
        radios[address].send(subject)
    network.deliver()
    assert subjects(radios[0]) == ["b", "a", "c"]


def test_a_channel_is_heard_only_while_it_is_listened_to():
    network = Network()
    sender, red, other = map(network.join, range(3))
    red.listen("red")
    for heard in ["go", "all"], ["all"]:
        sender.send("go", channel="red")
        sender.send("all")
        network.deliver()
        assert (subjects(red), subjects(other)) == (heard, ["all"])
        red.ignore("red")


def test_the_networks_range_is_the_default_and_the_cap():
    network = Network(range=5)
    places = [[0, 0], [1, 0], [3, 4], [6, 0]]
    sender, *others = (network.join(at, lambda at=at: places[at]) for at in range(4))
    nowhere = network.join(9)
    sender.send("whisper", range=1)
    sender.send("say")
    sender.send("shout", range=100)
    places[0][0] = 50
    nowhere.send("order")
    network.deliver()
    assert list(map(subjects, [*others, nowhere])) == [
        ["whisper", "say", "shout", "order"],
        ["say", "shout", "order"],
        ["order"],
        ["whisper", "say", "shout"],
    ]


def test_last_words_are_delivered_and_then_there_is_silence():
    network, places = Network(range=5), {1: (0, 0)}
    leaver, other = network.join(1, lambda: places[1]), network.join(2, lambda: (1, 1))
    leaver.send("help")
    other.send("hello")
    network.leave(1)
    places.clear()
    leaver.send("boo")
    network.deliver()
    assert (subjects(other), subjects(leaver)) == (["help"], [])


def test_mistakes_are_named():
    network = Network()
    radio = network.join(1)
    with pytest.raises(ValueError, match="address 1 is already"):
        network.join(1)
    with pytest.raises(ValueError, match="range must be 0 or more"):
        radio.send("hello", range=-1)
    with pytest.raises(ValueError, match="range must be 0 or more"):
        Network(nan)
