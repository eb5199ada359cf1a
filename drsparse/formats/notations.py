"""The table of notations for meanings. A notation's module is imported on first use.

The module has `format_entry(entry) -> str`, which gives one entry without a final line end, and,
if the notation can be read, `read(text) -> Iterator[Entry]`. It may also have
`losses(meaning)` and `entry_losses(entry)`, which name what else it cannot write, and the `HEAD`
and `TAIL` of a file. With `IS_NUMBERED`, `format_entry` also takes the entry's place in the file.
A picture's module also has `draw(entry) -> Figure`, so that one file can hold several pictures.
"""

import functools
import importlib
from types import ModuleType
from typing import Any, NamedTuple

from drsparse.errors import chosen
from drsparse.logic.clausal.signatures import SBN_SENSE

_import = functools.cache(importlib.import_module)  # Each entry asks for its module several times.


class Notation(NamedTuple):
    """A way to write meanings.

    Attributes:
        name: What `--to` and `--from` call it.
        module_name: Its module in `drsparse.formats`.
        extensions: The ends of its files' names, with spaces between them.
        pattern: A regular expression that lines of its files match. Empty if it cannot be read.
        keeps: What it has room for beside the meaning, as words with spaces between them: `text`,
            `id`, `comments`, `diagnostics`, and the fields of `Note`.
        between: What separates two entries, beside the line end after each.
        shows: `term` or `clauses`, if it turns every meaning into that structure.
    """

    name: str
    module_name: str
    extensions: str
    pattern: str = ""
    keeps: str = "text"
    between: str = ""
    shows: str = ""

    @property
    def module(self) -> ModuleType:
        return _import(f"drsparse.formats.{self.module_name}")

    def format_entry(self, entry: Any, number: int = 1) -> str:
        """Returns an `Entry` in this notation. `number` is its place in its file, from 1."""
        numbers = [number] * hasattr(self.module, "IS_NUMBERED")
        return str(self.module.format_entry(entry, *numbers))


# UD-Boxer's `p11/d0001,` before a meaning. A lemma such as `1,000` or `2,4-d` starts with no id.
SBN_ID = r'"?(?=[^\s,;"]*\d)([^\s,;"]++)(?:(?<=/d\d{4})[,;]|"?[,;](?![\d_.]))'
_START = r'(?:^|\t)"? *'
_SBN = _START + rf'({SBN_ID} *"?)?([A-Z]+ +[<>+-]\d+ +)*\S+\.{SBN_SENSE}(\s|$)'
_CLAUSE = r'^\s*[a-z]+\d+\s+(\S+\s+"[a-z]\.\d+"|[A-Z]\S*)(\s+\S+){1,2}\s*(%[^\t]*)?$'
_TYPED = _START + r"(lam:term|s?drs:s?drs|lab:partition|\w+:predicate)(\s|$)"
_TERM = _START + r"(lam|lab|s?drs|merge|alfa|app) *\("
_NLTK = _START + r"[-(]*((DRS)?\(\[|\\[A-Za-z][\w ]*\.)"
_XML = r"^\s*<(\?xml|/?[a-z][\w-]*(\s+[\w:]+=|/?>))"
_PROLOG = r"^\s*(sem\(\s*\d|ccg\(\s*\d|:- *\w+ +sem/\d)"
_LATEX = r"\\begin\{array\}|\\lambda v_"
_BOX = r"[┌╔][─═ ]|^λv"
_JSON = r'^[\s\[]*\{\s*("|$)'
_PENMAN = r"^\s*\(\s*[^\s/]+\s*/"
_ANNOTATED = "text id spans comments"
# The first pattern that fits names the notation, so the loosest patterns come last.
NOTATIONS = {
    notation.name: notation
    for notation in (
        Notation(
            "json",
            "records.json_lines",
            ".json .jsonl",
            _JSON,
            f"{_ANNOTATED} confidence pointer diagnostics",
        ),
        Notation("xml", "boxer.boxer_xml", ".xml", _XML, "text id spans pointer"),
        Notation("xml-1.0", "boxer.early_xml", "", _XML, "text id spans"),
        Notation(
            "prolog", "boxer.boxer_prolog", ".pl", _PROLOG, "text id spans pointer", shows="term"
        ),
        Notation("latex", "drawings.latex", ".tex", _LATEX, between="\n", shows="term"),
        Notation("latex-sbn", "drawings.latex_sbn", "", _LATEX, between="\n", shows="term"),
        Notation("box", "box", ".box", _BOX, between="\n", shows="term"),
        Notation("box-sbn", "box_sbn", "", _BOX, between="\n", shows="term"),
        Notation("typed", "typed", ".typed", _TYPED, shows="term"),
        Notation("term", "term", ".term .terms", _TERM, shows="term"),
        Notation("nltk", "reasoners.nltk_drt", ".nltk .drt", _NLTK, shows="term"),
        Notation("penman", "pmb.penman", ".penman .amr", _PENMAN, "text id", "\n", "clauses"),
        Notation("clf", "pmb.clf", ".clf", _CLAUSE, _ANNOTATED, "\n", "clauses"),
        Notation("sbn", "pmb.sbn", ".sbn", _SBN, shows="clauses"),
        Notation("sbn-multiline", "pmb.sbn_multiline", "", _SBN, _ANNOTATED, "\n", "clauses"),
        Notation("fol", "reasoners.fol", ".fol"),
        Notation("tptp", "reasoners.tptp", ".tptp .p", keeps="text id"),
        Notation("smtlib", "smtlib", ".smt2", between="(reset)\n"),
        Notation("csv", "records.table", ".csv", keeps="id spans confidence"),
        Notation("svg", "pictures.boxes", ".svg", shows="term"),
        Notation("svg-sbn", "pictures.boxes_sbn", "", shows="term"),
        Notation("svg-graph", "pictures.graph", "", shows="clauses"),
        Notation("svg-tree", "pictures.tree", "", shows="term"),
    )
}
# Those that hold SBN's graphs, which are scored with Smatch.
GRAPH_NOTATIONS = ("sbn", "sbn-multiline", "penman")
# Those that have no way to mark a presupposition, and so put each where it is true.
RESOLVING_NOTATIONS = (*GRAPH_NOTATIONS, "nltk", "fol", "tptp", "smtlib")
READABLE = [name for name, notation in NOTATIONS.items() if notation.pattern]


def find_notation(name: str) -> Notation:
    """Returns the notation of that name, in any case."""
    return NOTATIONS[chosen("format", name, NOTATIONS)]


def by_extension(path: str) -> Notation | None:
    """Returns the notation that a file's name ends in, if any."""
    name = path.lower()
    endings = ((notation, tuple(notation.extensions.split())) for notation in NOTATIONS.values())
    return next((notation for notation, ends in endings if name.endswith(ends)), None)
