"""How many cases the tests try. `THOROUGH=1 ./run test` tries every one, and ten times the random ones."""

import os

THOROUGH = bool(os.environ.get("THOROUGH"))


def tries(usual):
    """The number of random cases to try."""
    return usual * 10 if THOROUGH else usual


def sample(cases, count):
    """That many of the cases, evenly spaced from the first to the last, or all of them in a thorough run."""
    cases = list(cases)
    if THOROUGH or len(cases) <= count:
        return cases
    return [cases[number * (len(cases) - 1) // max(count - 1, 1)] for number in range(count)]
