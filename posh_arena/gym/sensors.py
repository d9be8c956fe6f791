"""`Sensors`, which reads a learner's observation and the mask of its actions from the library's senses."""

from collections.abc import Mapping, Sequence
from functools import partial
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from behaviours.rts.adapter.learning import precondition
from posh.diagnostics import did_you_mean
from posh.engine.binding import Function
from posh.plan.expansion import expand
from posh.plan.model import Competence, Expression
from posh.plan.notation import spell
from posh.plan.structure import definitions_of
from posh.plan.traversal import calls_in
from posh.world import SetupError
from posh_arena.gym.choices import bare_call, read_call, read_conditions
from posh_arena.libraries import load_libraries
from posh_arena.live.breakpoints import all_hold
from posh_arena.match.instrumentation import InstrumentedAgent
from posh_arena.match.model import Match, world_of

Observation = NDArray[np.float32]
_Conditions = tuple[Expression, ...]

MAX_READING = 1e9


class Sensors:
    """The senses behind an observation and a mask. `given` has the user's own conditions, by action."""

    def __init__(
        self, match: Match, senses: Sequence[str], actions: Sequence[str], given: Mapping[str, str | None]
    ) -> None:
        contender = match.contenders[0]
        self._catalogue = load_libraries(world_of(match), contender.libraries, match.setup.rules).catalogue
        self._observed = [read_conditions(text, "senses") for text in senses]
        # For each action, a goal that must not hold, and conditions of which one must.
        self._tests: list[tuple[_Conditions, list[_Conditions]]] = []
        self._functions: dict[str, Function] = {}
        expanded = expand(contender.plan()).plan
        assert expanded.collection
        known = definitions_of(expanded)
        for text, drive in zip(actions, expanded.collection.drives, strict=True):
            target, own = known[drive.target.text], given.get(text)
            if own is None and isinstance(target, Competence):
                elements = (one for group in target.groups for one in group.members)
                triggers = [one.trigger.conditions if one.trigger else () for one in elements]
                self._tests.append((target.goal.conditions if target.goal else (), triggers))
            else:
                needs = precondition(read_call(text), self._catalogue) if own is None else own
                self._tests.append(((), [read_conditions(needs, "actions")]))

    def bind(self, agent: InstrumentedAgent) -> None:
        """Read a new match's agent from now on. Raises SetupError for a sense that it lacks."""
        self._functions.clear()
        for conditions in (*self._observed, *(one for goal, ways in self._tests for one in (goal, *ways))):
            for call in calls_in(conditions):
                if (function := agent.sense(spell(call))) is None:
                    hint = (
                        did_you_mean(call.text, self._catalogue.senses) or "posh list primitives shows them"
                    )
                    raise SetupError(f"there is no sense called '{call.text}'", hint=hint)
                self._functions[spell(call)] = function

    def read(self) -> tuple[Observation, NDArray[np.bool_]]:
        """Return the observation and the mask. Each sense is read once, since that may move a latch."""
        readings = {text: function() for text, function in self._functions.items()}
        holds = partial(all_hold, read=readings.__getitem__)
        values = [
            _number(readings[spell(call)], spell(call)) if (call := bare_call(one)) else holds(one)
            for one in self._observed
        ]
        observation = np.nan_to_num(np.array(values, float)).clip(-MAX_READING, MAX_READING)
        mask = [not (goal and holds(goal)) and any(map(holds, ways)) for goal, ways in self._tests]
        return observation.astype(np.float32), np.array(mask)


def _number(value: object, sense: str) -> float:
    if value is None or isinstance(value, Real | np.bool_):
        return 0.0 if value is None else float(value)
    advice = f'compare it with something, as in "{sense} == {value}"'
    raise SetupError(f"senses: {sense} gave {value!r}, which is not a number", hint=advice)
