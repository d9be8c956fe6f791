"""The parser as a finite automaton, which is possible because no form of the grammar contains itself."""

from functools import cache
from threading import Lock

from lark.grammar import Rule

from posh.plan.syntax.parser import END, parser

_Stack = tuple[int, ...]


class Automaton:
    """The states of lark's LALR parser, numbered so that trying a token costs one look-up."""

    START = 0

    def __init__(self) -> None:
        table = parser().parse_interactive(start="plan").parser_state.parse_conf
        self._actions = table.states
        self._accepting = table.end_state
        self._stacks: list[_Stack] = [(table.start_state,)]
        self._numbers = {self._stacks[0]: self.START}
        self._lock = Lock()
        self.after = cache(self._after)

    def _after(self, state: int, terminal: str) -> int | None:
        """The state after reading a terminal, or None if the grammar does not allow it here."""
        stack = self._stacks[state]
        while terminal in self._actions[stack[-1]]:
            _, target = self._actions[stack[-1]][terminal]
            if not isinstance(target, Rule):
                return self._number((*stack, target))
            stack = stack[: len(stack) - len(target.expansion)]
            stack = (*stack, self._actions[stack[-1]][target.origin.name][1])
            if terminal == END and stack[-1] == self._accepting:
                return self._number(stack)
        return None

    def _number(self, stack: _Stack) -> int:
        with self._lock:
            if stack not in self._numbers:
                self._numbers[stack] = len(self._stacks)
                self._stacks.append(stack)
            return self._numbers[stack]


@cache
def automaton() -> Automaton:
    """The process's one automaton, which is shared because it caches the states that it has met."""
    return Automaton()
