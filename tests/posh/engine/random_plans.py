"""Random version 2 plans, each with a version 1 twin that is expanded here, with no help from the engine."""

import operator
from random import Random

from posh import parse_plan

VALUES = 1, 2, 3
SYMBOLS = {"==": operator.eq, "<": operator.lt, ">=": operator.ge}
DEFINITIONS = "c0", "c1", "p0", "p1"


class RandomPlan:
    """Every definition has one parameter, `$x`, and every call one operand: a number, `$k`, `$x` or none.

    A condition is ("or" | "and" | "not", operands), or ("test", left, symbol, right).
    """

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.kind, self.k = random.choice(["DC", "SDC", "RDC", "SRDC"]), random.choice(VALUES)
        self.competences = {
            name: (
                [self._condition(True)] * random.randint(0, 1),
                [
                    (self._guard(True), self._call(True), random.randint(0, 2))
                    for _ in range(random.randint(1, 3))
                ],
            )
            for name in ("c0", "c1")
        }
        self.patterns = {"p0": [*self._steps(["p1"]), self._call(True, ["c0", "act"])], "p1": self._steps([])}
        self.goal = [("and", [self._condition(False) for _ in range(3)])]
        self.groups = [
            [
                (self._guard(False), self._call(False), random.choice([0, 0, 2, 3]))
                for _ in range(random.randint(1, 2))
            ]
            for _ in range(random.randint(1, 4))
        ]

    def _operand(self, inside):
        return self.random.choice([*VALUES, "$k", *["$x"] * 3 * inside])

    def _call(self, inside, names=(*DEFINITIONS, "act", "slow", "beside")):
        name = self.random.choice(names)
        return name, None if name in DEFINITIONS and self.random.random() < 0.3 else self._operand(inside)

    def _condition(self, inside, depth=0):
        random = self.random
        if depth < 3 and random.random() < 0.4:
            word = random.choice(["or", "and", "not"])
            return word, [
                self._condition(inside, depth + 1)
                for _ in range(1 if word == "not" else random.randint(2, 3))
            ]
        right = random.choice([None, self._operand(inside), ("level", self._operand(inside))])
        return "test", self._operand(inside), random.choice(list(SYMBOLS)), right

    def _guard(self, inside):
        return [self._condition(inside) for _ in range(self.random.randint(0, 2))]

    def _steps(self, patterns):
        return [
            self._condition(True)
            if self.random.random() < 0.2
            else self._call(True, [*patterns, "act", "slow", "beside"])
            for _ in range(self.random.randint(1, 3))
        ]

    def version_2(self):
        """Its patterns are in a file that it uses, and it sets that file's constant."""

        def condition(node):
            if node[0] != "test":
                return f"({node[0]} {' '.join(map(condition, node[1]))})"
            _, left, symbol, right = node
            other = f"level({right[1]})" if isinstance(right, tuple) else right
            return f"(level({left}))" if right is None else f"(level({left}) {other} {symbol})"

        def call(name, operand):
            keyword = "x=" * (operand == 2)
            return name if operand is None else f"{name}({keyword}{operand})"

        used = "".join(self._definition(name, f"{name} vars($x=$k)", condition, call) for name in ("p1",))
        own = "".join(
            self._definition(name, f"{name} vars($x=$k)", condition, call) for name in DEFINITIONS[:3]
        )
        text = f'; lap: 2\n((use "part.lap") (const $k {self.k})\n{own}{self._collection(condition, call)})'
        return parse_plan(text, files={"part.lap": f"; lap: 2\n((const $k 9)\n{used})"})

    def version_1(self, level, actions):
        """Return the twin, and the senses and actions that it needs, made from those of the original."""
        senses, bound = {}, {}

        def writers(x):
            def value(operand):
                return {"$x": x, "$k": self.k, None: self.k}.get(operand, operand)

            def holds(node):
                if node[0] != "test":
                    results = map(holds, node[1])
                    return (
                        not next(results) if node[0] == "not" else {"or": any, "and": all}[node[0]](results)
                    )
                _, left, symbol, right = node
                reading = level(value(left))
                if right is None:
                    return reading
                return SYMBOLS[symbol](
                    reading, level(value(right[1])) if isinstance(right, tuple) else value(right)
                )

            def condition(node):
                senses[name := f"s{len(senses)}"] = lambda: holds(node)
                return f"({name})"

            def call(name, operand):
                if name in actions:
                    bound[f"{name}-{value(operand)}"] = name, value(operand)
                return f"{name}-{value(operand)}"

            return condition, call

        text = "".join(
            self._definition(name, f"{name}-{x}", *writers(x)) for name in DEFINITIONS for x in VALUES
        )
        return parse_plan(f"({text}{self._collection(*writers(None))})"), senses, bound

    def _definition(self, name, heading, condition, call):
        if name in self.patterns:
            steps = (
                call(*step) if isinstance(step[1], int | str | None) and len(step) == 2 else condition(step)
                for step in self.patterns[name]
            )
            return f"(AP {heading} ({' '.join(steps)}))\n"
        goal, elements = self.competences[name]
        rows = (
            f"((e {_guard('trigger', guard, condition)} {call(*target)} {tries}))"
            for guard, target, tries in elements
        )
        return f"(C {heading} {_guard('goal', goal, condition)} (elements {' '.join(rows)}))\n"

    def _collection(self, condition, call):
        groups = (
            " ".join(
                f"(d {_guard('trigger', guard, condition)} {call(*target)} (none {period}))"
                for guard, target, period in group
            )
            for group in self.groups
        )
        rows = "\n".join(f"({group})" for group in groups)
        return f"({self.kind} life {_guard('goal', self.goal, condition)} (drives\n{rows}))"


def _guard(keyword, conditions, condition):
    return f"({keyword} ({' '.join(map(condition, conditions))}))"
