"""jyPOSH's profiler, which counts the calls of the methods that behaviours register with it."""

from collections.abc import Callable, Iterable


class Profiler:
    """Counts the calls of one agent's registered methods. It is always on, and writes no files."""

    def __init__(self, name: object = None) -> None:
        self.total_calls = 0
        self._name = name
        self._counts: dict[str, int] = {}
        self._owners: dict[str, str] = {}

    def register(self, behaviour: object, names: Iterable[str] = ()) -> None:
        """Count the calls of these methods or, if none is named, of all those called `a_*` and `s_*`."""
        prefixed = (name for name in dir(type(behaviour)) if name.startswith(("a_", "s_")))
        for name in list(names) or [name for name in prefixed if callable(getattr(behaviour, name))]:
            self._counts[name], self._owners[name] = 0, type(behaviour).__name__
            setattr(behaviour, name, _CountedMethod(behaviour, name, self._counts))

    def increase_total_calls(self, num_calls: int = 1) -> None:
        """Add to `total_calls`, which is the library's own count."""
        self.total_calls += num_calls

    def get_name(self) -> object:
        """Return the agent's id."""
        return self._name

    def get_num_calls(self, name: str) -> int:
        """Return how often a method has been called. Raises KeyError if it is not registered."""
        return self._counts[name]

    def get_logger(self) -> dict[str, int]:
        """Return the number of calls of each registered method."""
        return self._counts

    def get_registered_methods(self) -> list[str]:
        """Return the names of the registered methods."""
        return list(self._counts)

    def get_associations(self) -> dict[str, str]:
        """Return the name of the behaviour that registered each method."""
        return self._owners


class _CountedMethod:
    """A method that counts its calls. Like a bound method, it shows its behaviour as `__self__`."""

    def __init__(self, behaviour: object, name: str, counts: dict[str, int]) -> None:
        self.__self__, self._name, self._counts = behaviour, name, counts
        self.__wrapped__: Callable[..., object] = getattr(behaviour, name)  # whose signature it then has

    def __call__(self, *arguments: object, **keywords: object) -> object:
        self._counts[self._name] += 1
        return self.__wrapped__(*arguments, **keywords)
