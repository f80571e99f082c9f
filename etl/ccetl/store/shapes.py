"""Checks saved JSON against type annotations. Importing msgspec for this would slow down every command."""

from types import UnionType
from typing import Any, Union, get_args, get_origin, is_typeddict


def has_shape(value: Any, shape: Any) -> bool:
    """Shapes are plain types, unions, lists, tuples, dicts with text keys, and TypedDicts."""
    inner = get_args(shape)
    if get_origin(shape) in (UnionType, Union):
        return any(has_shape(value, choice) for choice in inner)
    if is_typeddict(shape):
        fields = shape.__annotations__
        is_alike = isinstance(value, dict) and value.keys() == fields.keys()
        return is_alike and all(has_shape(value[name], fields[name]) for name in fields)
    if get_origin(shape) is dict:
        return isinstance(value, dict) and all(has_shape(item, inner[1]) for item in value.values())
    if get_origin(shape) is list:
        return isinstance(value, list) and all(has_shape(item, inner[0]) for item in value)
    if get_origin(shape) is tuple:
        return isinstance(value, list) and len(value) == len(inner) and all(map(has_shape, value, inner))
    return type(value) is shape


def well_formed(fields: dict[str, Any], owner: type) -> dict[str, Any]:
    """The fields that a class declares, and whose values have the declared type."""
    shapes = owner.__annotations__
    return {name: value for name, value in fields.items() if name in shapes and has_shape(value, shapes[name])}
