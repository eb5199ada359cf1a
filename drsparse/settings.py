"""Checks settings, from gin or from a stored file, against their annotations."""

import dataclasses
import typing
from typing import Annotated, TypeVar

import msgspec

from drsparse.errors import DrsparseError

Positive = Annotated[int, msgspec.Meta(gt=0)]
Count = Annotated[int, msgspec.Meta(ge=0)]
Seed = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]  # Grain takes no larger one.
Share = Annotated[float, msgspec.Meta(ge=0, lt=1)]
Magnitude = Annotated[float, msgspec.Meta(ge=0)]

_Stored = TypeVar("_Stored")


@dataclasses.dataclass(frozen=True)
class Settings:
    """The base of a dataclass whose fields are checked against their annotations.

    Values come from gin and from JSON, which check no types. Each is also converted, as a list is
    to a tuple.
    """

    def __post_init__(self) -> None:
        for name, annotation in typing.get_type_hints(type(self), include_extras=True).items():
            value = getattr(self, name)
            try:
                object.__setattr__(self, name, msgspec.convert(value, annotation))
            except msgspec.ValidationError as error:
                choices = typing.get_origin(annotation) is typing.Literal
                cause = f"choose from {typing.get_args(annotation)}" if choices else str(error)
                raise DrsparseError(
                    f"{type(self).__name__}.{name} cannot be {value!r}: "
                    + (cause[0].lower() + cause[1:]).replace("`", "")
                ) from None


class _Version(msgspec.Struct):
    format_version: int


def decode_stored(content: bytes, kind: type[_Stored], newest: int, path: object) -> _Stored:
    """Decodes a JSON file that drsparse wrote as `kind`.

    It raises if the file is damaged, or if its format version is above `newest`.
    """
    try:
        if (version := msgspec.json.decode(content, type=_Version).format_version) > newest:
            raise DrsparseError(
                f"has format version {version}, and this drsparse reads up to {newest}; "
                "upgrade drsparse",
                path=path,
            )
        return msgspec.json.decode(content, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise DrsparseError(f"is damaged: {error}", path=path) from None
