import sys
import weakref
from collections import OrderedDict, defaultdict, deque
from functools import partial
from types import MappingProxyType, SimpleNamespace

import numpy as np
import pytest
from msgspec import Struct

from posh import RUNNING
from posh.library.copying import CopyError, deep_copy


class Node(Struct):
    others: list


class Thing:
    pass


def test_views_stay_views_of_the_copy():
    records = np.zeros(4, [("x", "i4"), ("y", "i4")])
    views = records["y"], records[::-1]["y"], memoryview(records["y"])[2:].toreadonly(), records[2]
    new, (field, backwards, sliced, record) = deep_copy((records, views))
    new["y"][2] = 7
    assert (field[2], backwards[1], sliced[0], record["y"], sliced.readonly) == (7, 7, 7, 7, True)
    assert not records["y"].any()


def test_functions_work_on_the_copy():
    done = []
    table = {"done": done}
    ways = (
        done.append,
        lambda one: done.append(one),
        partial(list.append, done),
        lambda x, to=done: to.append(x),
    )
    new, copies, view, values = deep_copy((done, ways, MappingProxyType(table), table.values()))
    for number, way in enumerate(copies):
        way(number)
    assert (new, done) == ([0, 1, 2, 3], [])
    assert view["done"] is next(iter(values)) is new


def test_containers_cycles_and_weak_references():
    node, thing = Node([]), Thing()
    node.others.append(node)
    held = deque([thing], 3), defaultdict(list, a=[thing]), OrderedDict(a=thing), weakref.WeakSet([thing])
    weak = weakref.ref(thing), weakref.WeakValueDictionary(a=thing)
    new_node, new, (queue, lists, ordered, members), (reference, names) = deep_copy((node, thing, held, weak))
    assert new_node.others[0] is new_node is not node
    assert (
        [queue[0], lists["a"][0], ordered["a"], *members, reference(), names["a"]] == [new] * 6 != [thing] * 6
    )


def test_a_set_that_has_only_grown_keeps_its_order():
    grown = set()
    for number in range(0, 600, 21):
        grown.add(number)
    assert list(deep_copy(grown)) == list(grown)


def test_constants_and_the_standard_streams_are_shared():
    constants = [RUNNING, object(), sys.stdout, np, Thing, test_functions_work_on_the_copy]
    assert all(new is old for new, old in zip(deep_copy(constants), constants, strict=True))


def test_a_chain_that_is_too_long_is_refused():
    chain = None
    for _ in range(5000):
        chain = SimpleNamespace(next=chain)
    with pytest.raises(CopyError, match="nested so deeply"):
        deep_copy(chain)
