"""Reads gin files and bindings as t5x does, and refuses mistakes that gin would accept."""

import contextlib
import importlib
import io
import re
import sys
import tokenize
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import gin
from gin import config_parser

from drsparse import buckets
from drsparse.errors import DrsparseError, suggestion
from drsparse.files import read_text, shipped
from drsparse.training import config_errors, user_modules
from drsparse.training.config_errors import first_line, unknown

_WRITTEN_BY_GIN = "# Macros:\n# ====="


class _Source(NamedTuple):
    """A file of gin, or a binding from the command line."""

    text: str
    path: Path | None = None

    def error(self, cause: str, line: int, column: int | None = None) -> DrsparseError:
        if self.path is None:
            return DrsparseError(cause, path=f"--gin.{self.text.partition('=')[0].strip()}")
        source = "".join(self.text.split("\n")[line - 1 :][:1])
        return DrsparseError(cause, path=self.path, line=line, column=column, source=source)

    def opened(self) -> io.StringIO:
        stream = io.StringIO(self.text)
        stream.name = str(self.path or "")
        return stream


class _Statement(NamedTuple):
    """What gin's parser made of a statement, and the macros and the scopes that its value names."""

    source: _Source
    parsed: Any
    macros: list[str]
    scopes: list[str]


class _Uses(config_parser.ParserDelegate):
    """Records the macros and the scopes that gin's parser meets in a value."""

    def __init__(self) -> None:
        self.macros: list[str] = []
        self.scopes: list[str] = []

    def macro(self, name: str) -> None:
        self.macros.append(name)

    def configurable_reference(self, name: str, evaluate: bool) -> None:
        self.scopes += name.split("/")[:-1]


class Config:
    """The gin config of this process: `files` in order, then `bindings`.

    Modules are imported from where Python finds them, or else from a search path, the current
    folder, or the folder of a gin file.
    """

    def __init__(
        self, files: Sequence[str], bindings: Sequence[str] = (), search_paths: Sequence[str] = ()
    ) -> None:
        self._folders = [*map(buckets.local_once, search_paths), Path(), shipped("gin")]
        self._files: dict[str, _Source] = {}  # Under the names that they were asked for by.
        self._statements: list[_Statement] = []
        self._sources = [self._read(name, ()) for name in files]
        self._sources += [self._scan(_Source(_quoted(binding)), ()) for binding in bindings]

    def text(self) -> str:
        """Returns the config as one file, which includes no other."""
        self._parse()
        return str(gin.config_str())

    def modules(self) -> user_modules.Modules:
        """Returns the modules that the config needs."""
        self._extend_python_path()
        return user_modules.find(self._imports())

    def build(self, root: type) -> Any:
        """Returns an instance of `root`, which gin must know."""
        self._parse()
        self._check_macros_and_scopes()
        for name in re.findall(r"^([\w./]+) = %gin.REQUIRED", gin.config_str(), re.MULTILINE):
            raise DrsparseError(f"{name} is not set; add --gin.{name}=...")
        try:
            return gin.get_configurable(root)()
        except Exception as error:  # A user's classes may raise anything.
            raise config_errors.building_error(error) from None

    def _read(self, name: str, chain: tuple[Path, ...]) -> _Source:
        own = buckets.local_once(name)
        path = next((folder / own for folder in self._folders if (folder / own).is_file()), None)
        if path is None:
            ours = [
                file.relative_to(shipped("gin")).as_posix()
                for file in shipped("gin").rglob("*.gin")
            ]
            advice = suggestion(name, ours) or "; give its folder with --gin_search_paths"
            raise DrsparseError(f"no gin file {name!r}{advice}", path=chain[-1] if chain else None)
        if path in chain:
            raise DrsparseError("includes itself", path=path)
        self._files[name] = source = _Source(read_text(path), path)
        return self._scan(source, (*chain, path))

    def _scan(self, source: _Source, chain: tuple[Path, ...]) -> _Source:
        """Notes the statements of some gin and of the files that it includes, but runs none."""
        for statement in _statements(source):
            self._statements.append(statement)
            if isinstance(statement.parsed, config_parser.IncludeStatement):
                self._read(statement.parsed.filename, chain)
        return source

    def _imports(self) -> list[str]:
        parsed = (statement.parsed for statement in self._statements)
        return [each.module for each in parsed if isinstance(each, config_parser.ImportStatement)]

    def _extend_python_path(self) -> None:
        if not self._imports():
            return
        homes = (source.path.parent for source in self._files.values() if source.path)
        for folder in map(Path.resolve, (*self._folders, *homes)):
            if not folder.is_relative_to(shipped("gin").resolve()) and str(folder) not in sys.path:
                sys.path.append(str(folder))
        importlib.invalidate_caches()

    def _parse(self) -> None:
        self._extend_python_path()
        gin.clear_config()
        # Gin's own reader would come first. It looks in the current folder before any search path,
        # and reads a byte order mark as text.
        readers = [(lambda name: self._files[name].opened(), self._files.__contains__)]
        theirs, gin.config._FILE_READERS = gin.config._FILE_READERS, readers
        try:
            for source in self._sources:
                gin.parse_config(source.opened())
        except Exception as error:  # A module that is imported may raise anything.
            place = config_errors.place(error) or self._failed_import()
            file, line = place or (str(source.path), 1)
            named = (own for own in self._files.values() if str(own.path) == file)
            raise next(named, source).error(config_errors.parsing_cause(error), line) from None
        finally:
            gin.config._FILE_READERS = theirs

    def _failed_import(self) -> tuple[str, int] | None:
        """Returns the file and line of the first import that did not load.

        Gin does not give them when the module has a syntax error.
        """
        for source, parsed, *_ in self._statements:
            is_import = isinstance(parsed, config_parser.ImportStatement)
            if is_import and parsed.module not in (*sys.modules, "__gin__.dynamic_registration"):
                return str(source.path), parsed.location.line_num
        return None

    def _check_macros_and_scopes(self) -> None:
        """Raises if a macro is used but not set, or if a macro or a scope is set but not used.

        Gin accepts these, though they are how a misspelt name looks.
        """
        used = {name for each in self._statements for name in each.macros}
        scopes = {name for each in self._statements for name in each.scopes}
        bindings = [
            s for s in self._statements if isinstance(s.parsed, config_parser.BindingStatement)
        ]
        bound = {_name(each.parsed) for each in bindings if not each.parsed.arg_name}
        for each in bindings:
            if _WRITTEN_BY_GIN in each.source.text:  # It has lost the uses that were overridden.
                used.add(_name(each.parsed))
                scopes.update(each.parsed.scope.split("/"))
        for source, parsed, macros, _ in bindings:
            faults = [unknown("macro", name, bound) for name in macros if not _is_constant(name)]
            if parsed.arg_name:
                faults += [unknown("scope", s, scopes) for s in parsed.scope.split("/") if s]
            else:
                faults.append(unknown("macro", _name(parsed), used - {"gin.REQUIRED"}))
            for cause in filter(None, faults):
                raise source.error(cause, parsed.location.line_num)


def records() -> dict[str, str]:
    """Returns the files that record a config that was built: as given, and with its defaults."""
    return {"config.gin": gin.config_str(), "operative_config.gin": gin.operative_config_str()}


def _statements(source: _Source) -> list[_Statement]:
    statements, uses = [], _Uses()
    with _reading(source):
        for parsed in config_parser.ConfigParser(source.text, uses):
            statements.append(_Statement(source, parsed, uses.macros, uses.scopes))
            uses.macros, uses.scopes = [], []
    return statements


@contextlib.contextmanager
def _reading(source: _Source) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # gin raises whatever Python's tokeniser and parser do.
        cause = first_line(error)
        if cause.startswith("malformed node"):
            cause = "put a text in quotes, and write True, False and None with a capital"
        line, column = getattr(error, "lineno", None) or 1, None
        if isinstance(error, tokenize.TokenError):
            line = min(error.args[1][0], source.text.rstrip().count("\n") + 1)
            cause = cause.replace("EOF in multi-line statement", "a bracket is never closed")
        elif isinstance(error, SyntaxError) and error.offset is not None:
            column = error.offset + 1
        raise source.error(f"cannot read this gin: {cause}", line, column) from None


def _name(binding: Any) -> str:
    return f"{binding.scope}/{binding.selector}".lstrip("/")


def _is_constant(name: str) -> bool:
    return bool(gin.config._CONSTANTS.matching_selectors(name))


def _quoted(binding: str) -> str:
    """Adds the quotes that a string on the command line may leave out."""
    name, equals, value = (part.strip() for part in binding.partition("="))
    if not equals:
        raise DrsparseError(f"has no value; write --gin.{name}=VALUE", path=f"--gin.{name}")
    is_path = name.lower().endswith("_dir")
    if value.startswith(("'", '"', "%", "@", "[", "{", "(")):
        return f"{name} = {value}"
    if value.lower() in ("true", "false", "none") and not is_path:
        return f"{name} = {value.capitalize()}"
    is_number = re.fullmatch(r"-?(\d[\d_]*\.?\d*|\.\d+)(e[-+]?\d+)?", value, re.IGNORECASE)
    return f"{name} = {value if is_number and not is_path else repr(value)}"
