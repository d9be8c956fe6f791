"""Families of primitives that differ only in the kind of thing that they name."""

from collections.abc import Callable, Mapping
from typing import Any

from posh import Behaviour


def add_family(
    behaviour: type[Behaviour],
    mark: Callable[[Any], Any],
    make: Callable[[str], Callable[[Any], object]],
    description: str,
    members: Mapping[str, str],
) -> None:
    """Give a behaviour one primitive, marked as an action or a sense, for each name in `members`.

    `make(thing)` returns the method. In the description, `{}` is the thing, and `{a}` it with its article.
    """
    for name, thing in members.items():
        method, words = make(thing), thing.replace("_", " ")
        method.__name__ = name
        method.__doc__ = description.format(words, a=with_article(words))
        setattr(behaviour, name, mark(method))


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
