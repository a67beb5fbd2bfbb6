"""A library's facts by column, so that a filter costs no loop of its own, and a site's answers no search."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import compress, count
from operator import attrgetter
from typing import Any

from citelens.library.metrics.facts import Facts

Flags = bytes  # 1 or 0 for each answer
NamesOf = Callable[[Facts], Iterable[str | None]]


class Columns:
    def __init__(self, library: Sequence[Facts]) -> None:
        self._library = library
        self._values: dict[str, list[Any]] = {}
        self._indexes: dict[NamesOf, dict[Any, list[int]]] = {}

    def values(self, name: str) -> list[Any]:
        if name not in self._values:
            self._values[name] = list(map(attrgetter(name), self._library))
        return self._values[name]

    def where(self, name: str, test: Callable[[Any], object]) -> Flags:
        """For a column with few different values."""
        return among(self.values(name), set(filter(test, set(self.values(name)))))

    def index(self, names_of: NamesOf) -> dict[Any, list[int]]:
        """The numbers of the answers that have each name."""
        if names_of not in self._indexes:
            found = self._indexes[names_of] = defaultdict(list)
            for number, names in enumerate(map(names_of, self._library)):
                for name in names:
                    found[name].append(number)
        return self._indexes[names_of]

    def having(self, names_of: NamesOf, names: Iterable[str]) -> set[int]:
        index = self.index(names_of)
        return set[int]().union(*(index.get(name, ()) for name in names))


def among(values: Iterable[Hashable], wanted: set[Any]) -> Flags:
    return bytes(map(wanted.__contains__, values))


def both(one: Flags, other: Flags) -> Flags:
    return (int.from_bytes(one) & int.from_bytes(other)).to_bytes(len(one))


def flagged(flags: Flags, numbers: Sequence[int] | None = None) -> Iterator[int]:
    """The numbers that have their flag: of these, or of all answers."""
    return compress(count(), flags) if numbers is None else compress(numbers, map(flags.__getitem__, numbers))


def coded(values: Iterable[Hashable]) -> list[int]:
    """Equal values get equal numbers, which are quicker to compare."""
    return list(map(dict[Hashable, int]().setdefault, values, count()))
