"""Turns an error from gin into one line, with the mistake's place and the nearest valid name."""

import importlib
import inspect
import re
import sys
import tokenize
import traceback
from collections.abc import Collection

import gin

from drsparse.errors import DrsparseError, suggestion
from drsparse.training.optimizer import OPTAX_ADVICE

_MOST_OPTIONS = 30


def unknown(what: str, name: str, known: Collection[str], advice: str = "") -> str:
    """Returns the message that `name` is an unknown gin `what`, or `''` if it is among `known`."""
    if name in known:
        return ""
    options = f"; choose from {', '.join(sorted(known))}" * (0 < len(known) <= _MOST_OPTIONS)
    return f"unknown gin {what} {name!r}" + (suggestion(name, known) or advice or options)


def first_line(error: BaseException) -> str:
    said = error.args[0] if isinstance(error, SyntaxError | tokenize.TokenError) else error
    return str(said).strip().partition("\n")[0]


def place(error: Exception) -> tuple[str, int] | None:
    """Returns the file and the line that gin has added to an error."""
    if isinstance(error, SyntaxError) and not str(error.filename).endswith(".py"):
        return str(error.filename), error.lineno or 1
    found = re.search(r'In file "(.*)", line (\d+)', str(error))
    return (found[1], int(found[2])) if found else None


def parsing_cause(error: Exception) -> str:
    """Returns what is wrong with a statement that gin could read, but not carry out."""
    said = first_line(error)
    if isinstance(error, ModuleNotFoundError) and not _frames_of_user(error):
        return f"cannot import it: {said}; put it beside the gin file, or in --gin_search_paths"
    if found := re.match(r"No configurable matching (?:reference )?'@?([\w.]+)", said):
        kinds = gin.config._INVERSE_REGISTRY.values()
        names = {
            kind.selector if kind.selector.startswith("optax.") else kind.name for kind in kinds
        }
        return unknown("class", found[1], names, "; import the module that registers it")
    if found := re.match(r"Configurable '(.*)' doesn't have a parameter named '(.*)'", said):
        kind = gin.config._REGISTRY.get_match(found[1])
        names = set(inspect.signature(kind.wrapped).parameters) if kind else set()
        return unknown(f"{found[1]} parameter", found[2], names)
    if found := re.match(r"Couldn't resolve selector .*<module '(.*?)'.* attribute (\w+)", said):
        return unknown("class", found[2], dir(importlib.import_module(found[1])))
    if found := re.match(r"'(\w+)' was not provided by an import", said):
        return f"with dynamic registration, {found[1]} must come from an import in this file"
    return of_users_code(error) or f"cannot read this gin: {said}"


def building_error(error: Exception) -> DrsparseError:
    """Returns the `DrsparseError` to raise for a config whose classes could not be made."""
    said = first_line(error)
    if isinstance(error, DrsparseError):
        return DrsparseError(error.cause)
    if re.search(r"argument: 'learning_rate'(?s:.*)configurable '\w+' \(<function", str(error)):
        return DrsparseError(f"{said}; {OPTAX_ADVICE}")
    advice = "" if "abstract" in said else "; set it, or start from a file in runs/"
    return DrsparseError(of_users_code(error) or f"the config is incomplete: {said}{advice}")


def of_users_code(error: Exception) -> str:
    """Returns an error as `file:line: message` if the user's own code raised it, or else `''`."""
    if isinstance(error, SyntaxError) and str(error.filename).endswith(".py"):
        return f"{error.filename}:{error.lineno}: SyntaxError: {error.msg}"
    frames = _frames_of_user(error)
    said = f"{type(error).__name__}: {first_line(error)}"
    return f"{frames[-1].filename}:{frames[-1].lineno}: {said}" if frames else ""


def _frames_of_user(error: Exception) -> list[traceback.FrameSummary]:
    installed = ("<", sys.prefix, sys.base_prefix, *sys.modules["drsparse"].__path__)
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if not frame.filename.startswith(installed)]
