"""A base for frozen settings that checks each value against its annotation."""

import dataclasses
import typing
from typing import Annotated

import msgspec

from drsparse.errors import DrsparseError

Positive = Annotated[int, msgspec.Meta(gt=0)]
Count = Annotated[int, msgspec.Meta(ge=0)]
Share = Annotated[float, msgspec.Meta(ge=0, lt=1)]
Magnitude = Annotated[float, msgspec.Meta(ge=0)]


@dataclasses.dataclass(frozen=True)
class Settings:
    """Values reach settings from gin and from JSON, and neither has types of its own."""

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
