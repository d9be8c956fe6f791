"""Formulas over the values of senses, and a bounded search for values that satisfy them.

A subject is whatever has one value throughout a tick: a call of a sense, or the order of two. A set of its
values is an integer's bits, as `value_ranges` assigns them.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

Subject = str | tuple[str, str]
Masks = Mapping[Subject, int]

# The search can take exponential time, so it gives up after looking at so many formulas for one question, and
# much sooner once the plan has had its share. Giving up means "satisfiable", which causes no warning.
_EFFORT_PER_QUESTION = 10_000
_EFFORT_PER_PLAN = 200_000
_LEAST_EFFORT = 100


@dataclass(frozen=True, slots=True)
class Formula:
    """Holds if each subject's value is in its mask, and at least one formula of each of `choices` holds."""

    masks: Masks = field(default_factory=dict)
    choices: "tuple[Choice, ...]" = ()

    @property
    def subjects(self) -> dict[Subject, None]:
        """All that it depends on, in order."""
        found = dict.fromkeys(self.masks)
        for choice in self.choices:
            for option in choice:
                found |= option.subjects
        return found


Choice = tuple[Formula, ...]
ALWAYS, NEVER = Formula(), Formula(choices=((),))


def all_of(formulas: Iterable[Formula]) -> Formula:
    """Return the formula that holds when all of these do."""
    masks: dict[Subject, int] = {}
    choices: list[Choice] = []
    for formula in formulas:
        choices += formula.choices
        for subject, mask in formula.masks.items():
            masks[subject] = masks.get(subject, -1) & mask
    return Formula(masks, tuple(choices)) if all(masks.values()) and all(choices) else NEVER


def any_of(formulas: Iterable[Formula]) -> Formula:
    """Return the formula that holds when any of these does."""
    simple: dict[Subject, int] = {}
    options: list[Formula] = []
    for formula in formulas:
        if formula == ALWAYS:
            return ALWAYS
        is_choice = not formula.masks and len(formula.choices) == 1
        for option in formula.choices[0] if is_choice else [formula]:
            if len(option.masks) == 1 and not option.choices:
                [(subject, mask)] = option.masks.items()
                simple[subject] = simple.get(subject, 0) | mask
            else:
                options.append(option)
    options += (Formula({subject: mask}) for subject, mask in simple.items())
    return options[0] if len(options) == 1 else Formula(choices=(tuple(options),))


class Solver:
    """Answers the questions about one plan.

    `possible` has the values that each subject can take. `consistent` says whether some masks can be met
    together, as far as subjects depend on each other.
    """

    def __init__(self, possible: Masks, consistent: Callable[[Masks], bool]) -> None:
        self._possible, self._consistent = possible, consistent
        self._effort = self._limit = 0

    def satisfiable(self, *formulas: Formula) -> bool:
        """Return False only if the formulas certainly cannot all hold."""
        self._limit = self._effort + (
            _EFFORT_PER_QUESTION if self._effort < _EFFORT_PER_PLAN else _LEAST_EFFORT
        )
        return self._search({}, all_of(formulas), [])

    def _search(self, known: Masks, assumed: Formula, choices: list[Choice]) -> bool:
        values = dict(known)
        while True:
            for subject, mask in assumed.masks.items():
                values[subject] = values.get(subject, self._possible[subject]) & mask
            if not (all(values[subject] for subject in assumed.masks) and self._consistent(values)):
                return False
            undecided = (self._open_options(choice, values) for choice in (*choices, *assumed.choices))
            choices = [options for options in undecided if options is not None]
            if not all(choices):
                return False
            if not choices or self._effort > self._limit:
                return True
            if not (forced := [options[0] for options in choices if len(options) == 1]):
                break
            assumed, choices = all_of(forced), [options for options in choices if len(options) > 1]
        if self._guess(values, choices):
            return True
        # When one trigger implies another, each option of the widest choice fails at once.
        widest = max(choices, key=len)
        rest = [options for options in choices if options is not widest]
        return any(self._effort > self._limit or self._search(values, option, rest) for option in widest)

    def _guess(self, known: Masks, choices: list[Choice]) -> bool:
        """Return whether taking the first option that fits, each time, works. For most plans it does."""
        values, waiting = dict(known), list(choices)
        while waiting:
            options = self._open_options(waiting.pop(), values)
            if options == ():
                return False
            if options:
                waiting += options[0].choices
                for subject, mask in options[0].masks.items():
                    values[subject] = values.get(subject, self._possible[subject]) & mask
        return self._consistent(values)

    def _open_options(self, choice: Choice, values: Masks) -> Choice | None:
        """Return the options that may still hold, or None if one is sure to."""
        self._effort += len(choice)
        options = []
        for option in choice:
            sure = True
            for subject, mask in option.masks.items():
                left = values.get(subject) or self._possible[subject]
                if not left & mask:
                    break
                sure = sure and not left & ~mask
            else:
                inner = [self._open_options(one, values) for one in option.choices]
                if sure and all(one is None for one in inner):
                    return None
                if () not in inner:
                    options.append(option)
        return tuple(options)
