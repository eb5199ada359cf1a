"""Finds the user's own modules that a config imports, so that another machine can get them."""

import ast
import hashlib
import importlib.util
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

_OURS = ("drsparse", "gin", "__gin__", "__main__")


class Modules(NamedTuple):
    """What a config imports, at any depth, besides drsparse and Python's own modules.

    Attributes:
        own: The file or folder of each module that is not installed, under its own name.
        installed: The top-level names of the others.
    """

    own: dict[str, Path]
    installed: frozenset[str] = frozenset()

    def joined(self, other: "Modules") -> "Modules":
        return Modules(self.own | other.own, self.installed | other.installed)


NO_MODULES = Modules({})


def find(names: Iterable[str]) -> Modules:
    """Returns the modules of these names, and all that those of the user's own import."""
    libraries = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    own, installed, seen, pending = {}, set(), {*_OURS, *sys.stdlib_module_names}, list(names)
    while pending:
        if (name := pending.pop().partition(".")[0]) in seen:
            continue
        seen.add(name)
        if not (spec := importlib.util.find_spec(name)):
            continue
        path = Path(next(iter(spec.submodule_search_locations or ()), spec.origin or ""))
        if any(map(path.is_relative_to, libraries)):
            installed.add(name)
        else:
            own[path.name] = path
            pending += (name for file in _sources(path) for name in _imports(file))
    return Modules(dict(sorted(own.items())), frozenset(installed))


def digest(modules: Mapping[str, Path]) -> str:
    """Returns a hash of the modules' code."""
    files = (file for path in modules.values() for file in _sources(path))
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()


def _sources(path: Path) -> list[Path]:
    return sorted(path.rglob("*.py")) if path.is_dir() else [path] * (path.suffix == ".py")


def _imports(file: Path) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError:  # Then nothing can have imported it.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module
