"""Which files have to be resolved together."""

from collections.abc import Iterable
from typing import NamedTuple


class Member(NamedTuple):
    """A file, as far as resolving needs to know it."""

    file_id: int
    size: int
    batches: frozenset[int]  # A number in each stored batch that has rows of it.

    def joined(self, other: "Member | None") -> "Member":
        return Member(self.file_id, max(self.size, other.size), self.batches | other.batches) if other else self


def bytes_in(files: Iterable[Member]) -> int:
    return sum(file.size for file in files)


def connected(file_ids: Iterable[int], pairs: Iterable[tuple[int, int]]) -> dict[int, int]:
    """Numbers the families from 0, in the order of their first files."""
    leaders = {file_id: file_id for file_id in file_ids}

    def leader_of(file_id: int) -> int:
        while leaders[file_id] != file_id:
            leaders[file_id] = leaders[leaders[file_id]]
            file_id = leaders[file_id]
        return file_id

    for one, other in pairs:
        leaders[leader_of(one)] = leader_of(other)
    numbers: dict[int, int] = {}
    return {file_id: numbers.setdefault(leader_of(file_id), len(numbers)) for file_id in leaders}
