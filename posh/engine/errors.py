"""A fault in a sense or an action."""


class PrimitiveError(Exception):
    """A primitive raised. `name` is the primitive, `file` and `line` its place in the plan.

    `__cause__` is the exception, with the primitive's own traceback.
    """

    def __init__(
        self, kind: str, name: str, file: str, line: int, column: int, problem: str, raised: bool = True
    ) -> None:
        # With every argument kept, the error survives the pickling that brings it back from a worker.
        super().__init__(kind, name, file, line, column, problem, raised)
        self.kind = kind
        self.name = name
        self.file = file
        self.line = line
        self.column = column
        self.problem = problem
        self.raised = raised  # false if it returned a value that cannot be tested

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: the {self.kind} '{self.name}' {self.problem}"
