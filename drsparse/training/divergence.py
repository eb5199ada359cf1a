"""Finds where a step first made a number that is not finite."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend import core, source_info_util
from jaxtyping import Array

_INFINITE, _NAN = 1, 2


class _Origin(NamedTuple):
    """The operation that an array's infinities or NaNs go back to."""

    kind: int
    is_made: bool  # As opposed to a constant, such as the -inf of a mask.
    place: int
    equation: Any


@jax.jit
def _worst(array: Array) -> Array:
    return jnp.max(jnp.where(jnp.isnan(array), _NAN, jnp.isinf(array)), initial=0)


def _kind(array: Any) -> int:
    """Returns `_NAN` if an array holds a NaN, else `_INFINITE` if it holds an infinity, else 0."""
    return int(_worst(array)) if jnp.issubdtype(array.dtype, jnp.floating) else 0


def _named(tree: Any) -> Iterator[tuple[str, Any]]:
    for path, leaf in jax.tree.leaves_with_path(tree):
        yield jax.tree_util.keystr(path, simple=True, separator="/"), leaf


def first_non_finite(tree: Any) -> str | None:
    """Returns the path of the first array that holds an infinity or a NaN."""
    return next((name for name, array in _named(tree) if not _is_finite(array)), None)


def _is_finite(array: Any) -> bool:
    if jax.default_backend() == "cpu" and jax.process_count() == 1:
        return bool(np.isfinite(np.asarray(array)).all())  # JAX would compile for each shape.
    return not _kind(array)


def explain(loss: Callable[[Any, Any], Array], params: Any, batch: Mapping[str, Array]) -> str:
    """Says what makes `loss(params, batch)` or its gradient not finite, or returns `''`."""
    if name := first_non_finite(params):
        return f"the step before left the parameter {name} not finite"
    if name := first_non_finite(batch):
        return f"the batch's {name} is not finite"
    if origin := _origins(loss, params, batch)[0]:
        name, size = max(
            ((name, float(jnp.abs(array).max(initial=0))) for name, array in _named(params)),
            key=lambda pair: pair[1],
        )
        return f"{_place(origin)}, and the largest parameter, {name}, reaches {size:.3g}"
    gradient = jax.grad(loss)
    for (name, _), origin in zip(_named(params), _origins(gradient, params, batch), strict=True):
        if origin:
            return f"{_place(origin)}, which spoils the gradient of {name}"
    return ""


def _origins(function: Callable[..., Any], *arguments: Any) -> list[_Origin | None]:
    """Runs a function one operation at a time, and returns each non-finite result's origin.

    `jax_debug_nans` would stop at the first NaN, even at one that a mask hides, and it cannot tell
    the infinity that caused a NaN from those that masks are made of.
    """
    closed = jax.make_jaxpr(function)(*arguments)
    jaxpr, inputs = closed.jaxpr, [*closed.consts, *jax.tree.leaves(arguments)]
    values = dict(zip([*jaxpr.constvars, *jaxpr.invars], inputs, strict=True))
    last_use = {id(var): equation for equation in jaxpr.eqns for var in equation.invars}
    origins: dict[int, _Origin] = {}
    for place, equation in enumerate(jaxpr.eqns):
        operands = [v.val if isinstance(v, core.Literal) else values[v] for v in equation.invars]
        with equation.ctx.manager:
            options = equation.primitive.get_bind_params(equation.params)
            results = equation.primitive.bind(*operands, **options)
        inherited = [origins[id(var)] for var in equation.invars if id(var) in origins]
        is_made = not inherited and all(map(_is_finite_constant, equation.invars))
        results = results if equation.primitive.multiple_results else [results]
        for var, result in zip(equation.outvars, results, strict=True):
            if id(var) in last_use:
                values[var] = result
            if kind := _kind(result):
                own = _Origin(kind, is_made or kind == _NAN, place, equation)
                made = [origin for origin in inherited if origin.is_made]
                origins[id(var)] = max(made, key=lambda o: (o.kind, -o.place), default=own)
        for var in equation.invars:
            if last_use[id(var)] is equation and not isinstance(var, core.Literal):
                values.pop(var, None)
    return [origins.get(id(var)) for var in jaxpr.outvars]


def _is_finite_constant(var: Any) -> bool:
    return not isinstance(var, core.Literal) or bool(np.isfinite(var.val).all())


def _place(origin: _Origin) -> str:
    """Says which operation an origin is, in which module and on which line."""
    equation, where = origin.equation, origin.equation.source_info
    name = equation.params.get("name") or equation.primitive.name
    stack = str(where.name_stack)
    module = re.sub(r"\w+\(|\)", "", stack).strip("/")
    line = re.search(r"[^/]+?:\d+", source_info_util.summarize(where))
    return (
        f"{'the derivative of ' * ('transpose(' in stack)}`{name}`{f' in {module}' * bool(module)} "
        + (f"({line[0]}) " if line else "")
        + "first gives "
        + ("NaN" if origin.kind == _NAN else "an infinity")
    )
