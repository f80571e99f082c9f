"""Which of a view's columns leave the machine, and in what form.

Numbers, times and flags do. A column of strings does only if the view's header lists it under `exports:`, or, as a
stand-in id, under `exports hashed:` or `grain:`. Each value must then fit its column's shape, in `model/pseudonyms/`.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ccetl.base.errors import CcetlError
from ccetl.model.pseudonyms.expressions import Pseudonyms
from ccetl.model.pseudonyms.known_words import FROM_LOGS
from ccetl.model.pseudonyms.shapes import shape_of
from ccetl.model.query.library import View
from ccetl.model.query.quoting import identifier, literal
from ccetl.share.export.tables import TABLES

UNDATED = "undated"
LINE_IDS, STORED_TIMES = "_line_ids", "_stored_times"


_INTEGERS = ("tinyint", "smallint", "integer", "bigint", "hugeint")
_PLAIN_TYPES = {
    **{sign + name: "bigint" for name in _INTEGERS for sign in ("", "u")},
    **dict.fromkeys(("float", "double", "decimal"), "double"),
    **dict.fromkeys(("timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns"), "timestamptz"),
    "timestamp with time zone": "timestamptz",
    "boolean": "boolean",
    "date": "date",
}
_NESTED_TYPES = {"list", "array", "struct", "map", "union", "variant"}
_PLACES = {
    "project": (
        "The name of the folder that the session started in, or ~ for a home folder. It is only a label, which "
        "different folders can share: group and join by project_id.",
        "The key to group and join folders by. It stands in for the full path, within one warehouse's exports.",
    ),
    "repository": (
        "Its alias or its owner/name, or else the name of its folder. It is only a label, which different "
        "repositories can share: group and join by repository_id.",
        "The key to group and join repositories by. For an alias or an owner/name it is the same on every machine.",
    ),
}


class Column(NamedTuple):
    name: str
    type: str
    expression: str
    description: str


_LINE_ID = Column(
    "line_id",
    "varchar",
    "coalesce(lines.line_id, concat_ws('-', original.file_id, original.byte_offset))",
    "Stands for the log's line, on every machine and in every copy of a session.",
)
_STORED_AT = Column(
    "stored_at",
    "timestamptz",
    "times.stored_at",
    "When this machine first stored the session. Of equal copies, the earliest counts. Null is earlier than all.",
)


@dataclass(frozen=True)
class Table:
    """A view as it is exported."""

    view: View
    columns: list[Column]
    left_out: list[str]
    key: list[str]  # The exported columns that tell its rows apart.
    has_line_id: bool

    @property
    def dated_by(self) -> Column | None:
        times = (column for column in self.columns if column.type in ("timestamptz", "date") and column != _STORED_AT)
        return next(times, None)

    def query(self) -> str:
        """The columns, then each row's month and a hash of it."""
        selected = ", ".join(f"{column.expression} as {identifier(column.name)}" for column in self.columns)
        # A sum of doubles varies in its last bits with the order of the rows, and that is no change.
        hashed = ", ".join(
            f"round({identifier(column.name)}, 10)" if column.type == "double" else identifier(column.name)
            for column in self.columns
        )
        month = "null"
        if moment := self.dated_by:
            utc = identifier(moment.name) + (" at time zone 'UTC'" if moment.type == "timestamptz" else "")
            month = f"case when year({utc}) between 1 and 9999 then strftime({utc}, '%Y-%m') end"
        lines = f"left join {LINE_IDS} as lines using (file_id, byte_offset)" if self.has_line_id else ""
        if _STORED_AT in self.columns:
            lines += f" left join {STORED_TIMES} as times on original.session_id = times.session_id"
        return (
            f"select *, coalesce({month}, '{UNDATED}') as _month, hash(hash({hashed})) as _row_hash "
            f"from (select {selected} from {identifier(self.view.name)} as original {lines})"
        )


def shared_columns(view: View, types: Mapping[str, str]) -> list[str]:
    """Those that an export without text holds. A user's view shares nothing until its header says what."""
    named = view.named_in("exports")
    if view.is_own and not named:
        return []
    return [name.lower() for name, kind in types.items() if kind in _PLAIN_TYPES or name.lower() in named]


def shape(
    view: View,
    types: Mapping[str, str],
    allowed: Collection[str] | None,
    label: str | None,
    sources: str,
    pseudonyms: Pseudonyms,
) -> Table:
    """`allowed` is None for an export with text. `sources` stands in where the view does not say whose a row is."""
    left_out = [name for name in types if allowed is not None and name.lower() not in allowed]
    whose = "Whose export the row is from."
    source = Column("source", "varchar", literal(label or sources), whose)
    grain = [name for name in types if name.lower() in view.named_in("grain")]
    hashed = [name for name in types if name.lower() in view.named_in("exports hashed")]
    kept = {name: kind for name, kind in types.items() if name not in left_out or name in (*grain, *hashed)}
    columns = {} if any(name.lower() == "source" and name not in left_out for name in kept) else {"source": source}
    key, descriptions = [], view.columns
    for name, kind in kept.items():
        column = _plain(name, kind, descriptions.get(name, ""))
        match name.lower():
            case _ if name in left_out:
                derived = [_pseudonym(column, pseudonyms)]
            case "source" if label:
                derived = [source]
            case "project":
                derived = _place_columns(column, pseudonyms, with_path=allowed is None)
            case "repository" if not view.is_own:
                derived = _place_columns(column, pseudonyms, with_path=allowed is None)
            case "month":  # The folders have taken this name.
                derived = [column._replace(name="calendar_month")]
            case word if allowed is not None and column.type == "varchar" and (not view.is_own or _is_known(word)):
                derived = [_shaped(column, pseudonyms, is_key=name in grain)]
            case _ if name in hashed:
                derived = [column, _pseudonym(column, pseudonyms)]
            case _:
                derived = [column]
        if name in grain:
            key.append(derived[1 if len(derived) > 1 else 0].name)
        for column in derived:
            if column.name.lower() in columns:
                raise CcetlError(
                    f"An export adds the column {column.name}, which {view.name} has too. Rename it there."
                )
            columns[column.name.lower()] = column
    if has_line_id := view.name in TABLES and {"file_id", "byte_offset"} <= set(grain):
        columns[_LINE_ID.name] = _LINE_ID
    if view.name in TABLES and "session_id" in types:
        columns[_STORED_AT.name] = _STORED_AT
    return Table(view, list(columns.values()), left_out, key, has_line_id)


def _plain(name: str, kind: str, description: str) -> Column:
    plain_type, value = _PLAIN_TYPES.get(kind, "varchar"), f"original.{identifier(name)}"
    if kind in _NESTED_TYPES:
        value = f"to_json({value})"
    elif plain_type == "timestamptz" and kind != "timestamp with time zone":
        value = f"timezone('UTC', {value}::timestamp)"
    return Column(name, plain_type, f"{value}::{plain_type}", description)


def _place_columns(place: Column, pseudonyms: Pseudonyms, *, with_path: bool) -> list[Column]:
    name, whole = place.name.lower(), f"{place.expression}::varchar"
    meaning, id_meaning = _PLACES[name]
    return [
        Column(name, "varchar", pseudonyms.shown(name, whole), meaning),
        Column(f"{name}_id", "varchar", pseudonyms.pseudonym(name, whole), id_meaning),
        *([place._replace(name=f"{name}_path")] if with_path else []),
    ]


def _is_known(column: str) -> bool:
    """In a view of the user's, only such a column is held to a shape. They have vouched for the others."""
    return column == "repository" or shape_of(column) is not None


def _pseudonym(column: Column, pseudonyms: Pseudonyms) -> Column:
    expression = pseudonyms.pseudonym(column.name.lower(), column.expression)
    return Column(f"{column.name}_id", "varchar", expression, f"Stands in for {column.name}, which is text.")


def _shaped(column: Column, pseudonyms: Pseudonyms, *, is_key: bool) -> Column:
    name, unknown = column.name.lower(), " A value that ccetl does not know is exported as other."
    return column._replace(
        expression=pseudonyms.shown(name, column.expression, is_key=is_key),
        description=column.description + (unknown if name in FROM_LOGS else ""),
    )
