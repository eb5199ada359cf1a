"""A run's identity: the settings that must stay the same for it to resume, each as text."""

import contextlib
import dataclasses
import re
from collections.abc import Mapping
from typing import Any

import gin

from drsparse.errors import DrsparseError

RATE, SCHEDULE = "optimizer.learning_rate", "optimizer.schedule"
_RETIRED = ("task.noise.rewritten",)  # Settings that records may have, and configs no longer can.


def describe(settings: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    """Flattens nested settings into texts under dotted names, such as `optimizer.schedule`.

    A dataclass's fields with `compare=False` are left out.
    """
    flat: dict[str, str] = {}
    for name, value in settings.items():
        inner = {}
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            flat[prefix + name] = type(value).__name__
            inner = {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.compare}
        elif callable(value) and hasattr(value, "__qualname__"):
            flat[prefix + name] = value.__qualname__
            with contextlib.suppress(ValueError):  # Gin does not know every function.
                inner = gin.get_bindings(value)
        else:
            flat[prefix + name] = re.sub(r" at 0x[0-9a-f]+", "", repr(value))
        flat |= describe(inner, f"{prefix}{name}.")
    return flat


def changes(kept: Mapping[str, str], ours: Mapping[str, str], location: str) -> list[str]:
    """Returns the settings in which `ours` differs from `kept`, a run's recorded identity.

    It raises if any differs but the schedule, or a learning rate that is now lower.
    """
    # Only what the record has, so that a setting added since does not shut its run out.
    names = [name for name in kept if name not in _RETIRED and kept[name] != ours.get(name)]
    for name in names:
        is_lower = name == RATE and name in ours and float(ours[name]) < float(kept[name])
        if name != SCHEDULE and not is_lower:
            raise DrsparseError(
                f"holds another config's run, whose {name} is {kept[name]}, not "
                f"{ours.get(name, 'unset')}; choose a new MODEL_DIR, or resume with that run's "
                "config" + " or a lower rate" * (name == RATE),
                path=location,
            )
    return names
