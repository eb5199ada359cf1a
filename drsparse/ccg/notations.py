"""The table of notations for CCG derivations. A notation's module is imported on first use.

A derivation is a tree of categories and rules, which no notation of meanings can hold. Those are
listed in `drsparse.formats.notations`.
"""

import importlib
from types import ModuleType
from typing import NamedTuple

from drsparse.errors import DrsparseError, suggestion


class DerivationNotation(NamedTuple):
    """A way to write derivations.

    Attributes:
        module: Its module in `drsparse.ccg.formats`.
        extension: The end of its files' names.
        pattern: A regular expression that recognises its files. Empty if it cannot be read.
        keeps_terms: Whether it has room for the λ-term of each node.
        keeps_tags: A regular expression for the names of the words' tags that it has room for.
    """

    module: str
    extension: str
    pattern: str = ""
    keeps_terms: bool = False
    keeps_tags: str = ""


_TREE = r"^ID\s\S|[├└]─ (\"|[a-z]+ [A-Z(])"
_AUTO = r"^ID=|\(<[LT] "
_PROLOG = r"^[ \t]*(ccg\(|:- op\(|w\(\d)"
DERIVATION_NOTATIONS = {
    "derivation": DerivationNotation("tree", ".derivation", _TREE, keeps_terms=True),
    "auto": DerivationNotation("auto", ".auto", _AUTO, keeps_tags="pos|treebank_pos"),
    "der-xml": DerivationNotation("gmb", ".der.xml", r"<der\b", keeps_terms=True, keeps_tags=".*"),
    "pmb-ccg": DerivationNotation("prolog", ".parse.tags", _PROLOG, keeps_tags=".*"),
    "dependencies": DerivationNotation("dependency_table", ".deps"),
    "svg-derivation": DerivationNotation("picture", ".derivation.svg"),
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
