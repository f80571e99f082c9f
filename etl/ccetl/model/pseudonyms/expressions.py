"""Expressions that give a string as others may see it. Exports and the dashboard both use them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from ccetl.model.pseudonyms import shapes
from ccetl.model.pseudonyms.known_words import FROM_LOGS, known_words
from ccetl.model.query.quoting import literal
from ccetl.store.folder import WarehouseFolder

_PSEUDONYM = re.compile(r"id:[0-9a-f]{16}")


@dataclass(frozen=True)
class Pseudonyms:
    """An id is made with the warehouse's key unless it has to be the same on every machine."""

    key: str = field(default="", repr=False)
    aliases: tuple[str, ...] = ()

    @classmethod
    def of(cls, warehouse: WarehouseFolder) -> "Pseudonyms":
        return cls(warehouse.key(), tuple(warehouse.config().repositories))

    def shown(self, column: str, value: str, *, is_key: bool = False) -> str:
        """`value` is an expression, as are all that these methods take and give. Null stays null."""
        if column in shapes.NOT_FROM_LOGS:
            return value
        if column in ("project", "repository"):
            return self.folder_name(value) if column == "project" else self.repository_name(value)
        other = f"'other-' || {_hashed(value, '' if shapes.is_joined(column) else self.key)}"
        if column in FROM_LOGS:
            words = ", ".join(map(literal, sorted(known_words(column))))
            return f"case when {value} not in ({words}) then {other if is_key else literal('other')} else {value} end"
        return f"case when {_fits(value, shapes.shape_or_word(column))} then {value} else {other} end"

    def pseudonym(self, column: str, value: str) -> str:
        if column == "repository":
            is_common = self._is_named(value)
        elif shapes.is_joined_if_it_fits(column):
            is_common = _fits(f"{value}::varchar", shapes.shape_or_word(column))
        else:
            return _hashed(value, self.key)
        return f"case when {is_common} then {_hashed(value, '')} else {_hashed(value, self.key)} end"

    def folder_name(self, path: str) -> str:
        """A home folder has its user's name."""
        whole = f"rtrim({path}, '/\\')"
        name = f"parse_filename({whole})"
        is_home = f"regexp_full_match({whole}, {literal(shapes.HOME)}) or {whole} = {literal(str(Path.home()))}"
        return (
            f"case when {is_home} then '~' "
            f"when {_fits(name, shapes.FOLDER)} then {name} else 'other-' || {_hashed(path, self.key)} end"
        )

    def repository_name(self, repository: str) -> str:
        """Without the host that tells two of one owner and name apart. Their ids still do."""
        hostless = f"regexp_replace({repository}, '^[^/]*\\.[^/]*/(.+/.+)', '\\1')"
        return f"case when {self._is_named(repository)} then {hostless} else {self.folder_name(repository)} end"

    def pseudonymised(self, name: str | None) -> str | None:
        """A filter's value, in a form that only this warehouse can read."""
        return name if name is None or is_pseudonym(name) else f"id:{fingerprint(self.key + name)}"

    def original(self, name: str | None, known: Iterable[str]) -> str | None:
        """The known name behind a pseudonym. An unknown pseudonym is returned as it is, and so matches no row."""
        unkeyed = Pseudonyms()  # The exports that ccetl 0.2 wrote record their filters without a key.
        fitting = (it for it in known if name in (self.pseudonymised(it), unkeyed.pseudonymised(it)))
        return next(fitting, name) if name else name

    def _is_named(self, repository: str) -> str:
        is_alias = f" or {repository} in ({', '.join(map(literal, self.aliases))})" if self.aliases else ""
        return f"({_fits(repository, shapes.REMOTE)}{is_alias})"


def is_pseudonym(name: str | None) -> bool:
    return _PSEUDONYM.fullmatch(name or "") is not None


def fingerprint(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def _hashed(value: str, key: str) -> str:
    return f"left(sha256({literal(key)} || {value}::varchar), 16)"


def _fits(value: str, shape: str) -> str:
    return f"(length({value}) <= {shapes.LONGEST} and regexp_full_match({value}, {literal(shape)}))"
