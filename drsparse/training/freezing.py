"""Takes the parameters that are trained out of a model's, and puts them back."""

from collections.abc import Mapping, Sequence
from typing import Any

from drsparse.errors import DrsparseError, suggestion


def without(params: Mapping[str, Any], paths: Sequence[str]) -> Any:
    """Returns nested parameters less some modules, and raises if a path names none.

    >>> without({"encoder": {"first": 1, "second": 2}, "decoder": 3}, ["encoder/first"])
    {'encoder': {'second': 2}, 'decoder': 3}
    """
    if not paths:
        return params
    inner: dict[str, list[str]] = {}
    for name, _, rest in (path.partition("/") for path in paths):
        if not (isinstance(params, Mapping) and name in params):
            advice = suggestion(name, params) if isinstance(params, Mapping) else ""
            raise DrsparseError(f"Trainer.frozen names no module: {name!r}{advice}")
        inner.setdefault(name, []).append(rest)
    kept = (name for name in params if "" not in inner.get(name, ()))
    return {name: without(params[name], inner.get(name, ())) for name in kept}


def updated(params: Any, changed: Any) -> Any:
    """Returns nested parameters with new values for those that `changed` has."""
    if not isinstance(params, dict):
        return changed
    return params | {name: updated(params[name], value) for name, value in changed.items()}
