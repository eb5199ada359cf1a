"""The table of notations for derivations. A notation's module is imported only when it is used."""

import importlib
from types import ModuleType
from typing import NamedTuple

from drsparse.errors import DrsparseError, suggestion


class _Notation(NamedTuple):
    module: str
    extension: str
    telltale: str = ""
    keeps_terms: bool = False
    keeps_tags: str = ""  # A pattern of their names.


DERIVATION_NOTATIONS = {
    "derivation": _Notation("tree", ".derivation", r"^ID\s\S|[├└]─ (\"|[a-z]+ [A-Z(])", True),
    "auto": _Notation("auto", ".auto", r"^ID=|\(<[LT] ", False, "pos|treebank_pos"),
    "der-xml": _Notation("gmb", ".der.xml", r"<der\b", True, ".*"),
    "pmb-ccg": _Notation("prolog", ".parse.tags", r"^[ \t]*(ccg\(|:- op\(|w\(\d)", False, ".*"),
    "dependencies": _Notation("dependency_table", ".deps"),
    "svg-derivation": _Notation("picture", ".derivation.svg"),
}


def notation_module(name: str) -> ModuleType:
    """Returns the module of `drsparse.ccg.formats` that writes the notation of that name."""
    if name.lower() not in DERIVATION_NOTATIONS:
        advice = suggestion(name, DERIVATION_NOTATIONS)
        choices = f"; choose from {', '.join(DERIVATION_NOTATIONS)}"
        raise DrsparseError(f"{name!r} is not a format of derivations{advice or choices}")
    return importlib.import_module(
        f"drsparse.ccg.formats.{DERIVATION_NOTATIONS[name.lower()].module}"
    )
