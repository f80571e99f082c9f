"""Parity for one batch, from which a lost stretch of its parts or its marker is restored exactly.

The files are cut into blocks, which are dealt into groups in turn, so that neighbours fall in different groups.
The parity file holds a checksum of each block, which shows the damaged ones, and then the XOR of each group. A group's
one damaged block is the XOR of that with all its other blocks.
"""

import errno
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64, xxh3_64_intdigest

from ccetl.store import checksummed, disk

BLOCK_BYTES = 4096
_BLOCKS_IN_A_GROUP = 56  # So parity is under 2% of what it protects.
# N groups restore any run of N - 1 blocks, wherever it starts: 4 kB in every batch, and 64 kB in one of 2 MB.
_FEWEST_GROUPS = 2
_LARGE_BATCH_BLOCKS, _FEWEST_GROUPS_WHEN_LARGE = 512, 17


class ProtectedFile(NamedTuple):
    size: int
    digest: int
    checksums: str  # The CRC-32 of each block, as eight hexadecimal digits.


class Parity(NamedTuple):
    files: dict[str, ProtectedFile]  # By their path within the generation.
    groups: list[bytes]

    @classmethod
    def of(cls, paths: Mapping[str, Path]) -> "Parity":
        sizes = {name: path.stat().st_size for name, path in paths.items()}
        blocks = sum(-(-size // BLOCK_BYTES) for size in sizes.values())
        fewest = _FEWEST_GROUPS_WHEN_LARGE if blocks >= _LARGE_BATCH_BLOCKS else _FEWEST_GROUPS
        sums, files, number = [0] * max(fewest, blocks // _BLOCKS_IN_A_GROUP), {}, 0
        for name, path in paths.items():
            digest, checksums = xxh3_64(), []
            for block in _blocks(path, sizes[name]):
                sums[number % len(sums)] ^= int.from_bytes(block, "little")
                digest.update(block)
                checksums.append(_checksum(block))
                number += 1
            files[name] = ProtectedFile(sizes[name], digest.intdigest(), "".join(checksums))
        return cls(files, [total.to_bytes(BLOCK_BYTES, "little") for total in sums])

    @classmethod
    def read(cls, path: Path, *, is_strict: bool = True) -> "Parity | None":
        """None if it is missing or damaged. Unless `is_strict`, damaged groups are kept: the others still serve."""
        first_line, _, body = disk.read(path).partition(b"\n")
        header = checksummed.loads(first_line)
        if not header or (is_strict and header["groups_digest"] != checksummed.digest(body)):
            return None
        groups = [body[number * BLOCK_BYTES : (number + 1) * BLOCK_BYTES] for number in range(header["groups"])]
        return cls({name: ProtectedFile(*file) for name, file in header["files"].items()}, groups)

    def encoded(self) -> bytes:
        body = b"".join(self.groups)
        header = {"files": self.files, "groups": len(self.groups), "groups_digest": checksummed.digest(body)}
        return checksummed.dumps(header) + b"\n" + body

    def restore(self, root: Path) -> dict[Path, bytes | None]:
        """Each damaged file under `root`, with its true content, or None where too much is lost. It writes nothing."""
        damaged = [name for name, file in self.files.items() if not _is_sound(root / name, file)]
        if not damaged:
            return {}
        sums = [int.from_bytes(group, "little") for group in self.groups]
        contents = {name: bytearray() for name in damaged}
        holes, number = [], 0
        for name, file in self.files.items():
            for index, block in enumerate(_blocks(root / name, file.size)):
                group, number = number % len(sums), number + 1
                if _checksum(block) == file.checksums[8 * index : 8 * index + 8]:
                    sums[group] ^= int.from_bytes(block, "little")
                else:
                    holes.append((name, index * BLOCK_BYTES, group))
                if name in contents:
                    contents[name] += block.ljust(BLOCK_BYTES, b"\0")
        for name, start, group in holes:
            contents[name][start : start + BLOCK_BYTES] = sums[group].to_bytes(BLOCK_BYTES, "little")
        # Two holes in one group give nonsense, which the hash of the whole file then refuses.
        guesses = {name: bytes(content[: self.files[name].size]) for name, content in contents.items()}
        return {
            root / name: guess if xxh3_64_intdigest(guess) == self.files[name].digest else None
            for name, guess in guesses.items()
        }


def _is_sound(path: Path, file: ProtectedFile) -> bool:
    digest = xxh3_64()
    for block in _blocks(path, file.size):
        digest.update(block)
    return digest.intdigest() == file.digest and path.stat().st_size == file.size


def _blocks(path: Path, size: int) -> Iterator[bytes]:
    """As many blocks as `size` makes. One that is missing, or that the disk cannot read, is empty."""
    starts = iter(range(0, size, BLOCK_BYTES))
    with suppress(FileNotFoundError), path.open("rb", buffering=0) as file:
        for start in starts:
            try:
                file.seek(start)
                yield file.read(min(BLOCK_BYTES, size - start))
            except OSError as error:
                if error.errno != errno.EIO:
                    raise
                yield b""
    yield from (b"" for _ in starts)


def _checksum(block: bytes) -> str:
    return f"{zlib.crc32(block):08x}"
