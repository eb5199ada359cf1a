"""Reads gin files and bindings as t5x does, and refuses the slips that gin lets through."""

import contextlib
import re
import tokenize
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import gin
from gin import config_parser

from drsparse import buckets
from drsparse.errors import DrsparseError, suggestion
from drsparse.files import read_text, shipped

_INCLUDE = re.compile(r"""^[ \t]*include[ \t]*(?P<file>'[^'\n]*'|"[^"\n]*")[ \t]*(#.*)?$""", re.M)


class _Piece(NamedTuple):
    """Some gin, with the file that it is from, if any, and the number of its first line."""

    text: str
    path: Path | None = None
    line: int = 1

    def error(self, cause: str, own_line: int, column: int | None = None) -> DrsparseError:
        if self.path is None:
            return DrsparseError(cause, path=f"--gin.{self.text.partition('=')[0].strip()}")
        line, source = self.line + own_line - 1, "".join(self.text.split("\n")[own_line - 1 :][:1])
        return DrsparseError(cause, path=self.path, line=line, column=column, source=source)

    @contextlib.contextmanager
    def parsing(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # gin raises whatever Python's tokeniser and parser do.
            cause = _first_line(error)
            if cause.startswith("malformed node"):
                cause = "put a text in quotes, and write True, False and None with a capital"
            line, column = getattr(error, "lineno", None) or 1, None
            if isinstance(error, tokenize.TokenError):
                line = min(error.args[1][0], self.text.rstrip().count("\n") + 1)
                cause = cause.replace("EOF in multi-line statement", "a bracket is never closed")
            elif isinstance(error, SyntaxError) and error.offset is not None:
                column = error.offset + 1
            raise self.error(f"cannot read this gin: {cause}", line, column) from None


class _Uses(config_parser.ParserDelegate):
    """Notes the macros and the scoped classes that gin's parser meets in values."""

    def __init__(self) -> None:
        self.macros: list[str] = []
        self.references: list[str] = []

    def macro(self, name: str) -> None:
        self.macros.append(name)

    def configurable_reference(self, name: str, evaluate: bool) -> None:
        self.references.append(name)


class _Statement(NamedTuple):
    piece: _Piece
    parsed: Any
    macros: list[str]
    references: list[str]


class Config:
    """The gin config of this process: `files` in order, then `bindings`."""

    def __init__(
        self, files: Sequence[str], bindings: Sequence[str] = (), search_paths: Sequence[str] = ()
    ) -> None:
        self._folders = [*map(buckets.local_once, search_paths), Path(), shipped("gin")]
        self._pieces = [piece for file in files for piece in self._read(file, ())]
        self._pieces += [_Piece(_quoted(binding)) for binding in bindings]

    def text(self) -> str:
        """Returns the config as one file, which includes no other."""
        return "\n".join(piece.text for piece in self._pieces)

    def build(self, root: type, names: Iterable[type]) -> Any:
        """Returns an instance of `root`, given every class that the config may name."""
        classes = {kind.__name__: kind for kind in names}
        self._check_names(classes)
        gin.clear_config()
        for piece in self._pieces:
            with piece.parsing():
                gin.parse_config(piece.text)
        self._check_required()
        try:
            return gin.get_configurable(root)()
        except DrsparseError as error:
            raise DrsparseError(error.cause) from None
        except (TypeError, ValueError, RecursionError) as error:
            raise DrsparseError(
                f"the config is incomplete: {_first_line(error)}; start from a file in runs/"
            ) from None

    def _read(self, name: str, chain: tuple[Path, ...]) -> Iterator[_Piece]:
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
        text, start = read_text(path), 0
        for include in [*_INCLUDE.finditer(text), None]:
            own_text = text[start : include.start() if include else None]
            yield _Piece(own_text, path, text.count("\n", 0, start) + 1)
            if include:
                yield from self._read(include["file"][1:-1], (*chain, path))
                start = include.end()

    def _check_names(self, classes: dict[str, type]) -> None:
        statements = [statement for piece in self._pieces for statement in _statements(piece)]
        macros = {name for each in statements for name in each.macros}
        paths = [name.split("/") for each in statements for name in each.references]
        scopes = {scope for path in paths for scope in path[:-1]}
        bindings = [each.parsed for each in statements if _is_binding(each.parsed)]
        bound = {_name(binding) for binding in bindings if not binding.arg_name} | {"gin.REQUIRED"}
        for piece, parsed, own_macros, references in statements:
            faults = [_statement_fault(parsed, macros, scopes, classes)]
            faults += [_unknown("macro", name, bound) for name in own_macros]
            faults += [_unknown("class", re.split("[./]", r)[-1], classes) for r in references]
            for cause in filter(None, faults):
                raise piece.error(cause, parsed.location.line_num)

    def _check_required(self) -> None:
        for name in re.findall(r"^([\w./]+) = %gin.REQUIRED", gin.config_str(), re.MULTILINE):
            raise DrsparseError(f"{name} is not set; add --gin.{name}=...")


def records() -> dict[str, str]:
    """Returns the files that record a config that was built: as given, and with its defaults."""
    return {"config.gin": gin.config_str(), "operative_config.gin": gin.operative_config_str()}


def _statements(piece: _Piece) -> Iterator[_Statement]:
    with piece.parsing():
        for parsed in config_parser.ConfigParser(piece.text, uses := _Uses()):
            yield _Statement(piece, parsed, uses.macros, uses.references)
            uses.macros, uses.references = [], []


def _is_binding(statement: Any) -> bool:
    return isinstance(statement, config_parser.BindingStatement)


def _name(binding: Any) -> str:
    return f"{binding.scope}/{binding.selector}".lstrip("/")


def _statement_fault(
    statement: Any, macros: set[str], scopes: set[str], classes: dict[str, Any]
) -> str:
    if isinstance(statement, config_parser.ImportStatement):
        return f"a config needs no import, and cannot use {statement.module}; delete this line"
    if not _is_binding(statement):
        return ""
    if not statement.arg_name:
        return _unknown("macro", _name(statement), macros)
    *own_scopes, selector = _name(statement).split("/")
    kind = selector.rpartition(".")[2]
    faults = [_unknown("scope", scope, scopes) for scope in own_scopes]
    faults.append(
        _unknown("class", kind, classes)
        or _unknown(f"{kind} parameter", statement.arg_name, classes[kind].__dataclass_fields__)
    )
    return next(filter(None, faults), "")


def _unknown(what: str, name: str, known: Iterable[str]) -> str:
    if name in known:
        return ""
    options = ", ".join(sorted(set(known) - {"gin.REQUIRED"}))
    return f"unknown gin {what} {name!r}" + (suggestion(name, known) or f"; choose from {options}")


def _first_line(error: Exception) -> str:
    said = error.args[0] if isinstance(error, SyntaxError | tokenize.TokenError) else error
    return str(said).strip().partition("\n")[0]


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
