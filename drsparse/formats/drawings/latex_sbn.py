"""Boxes for LaTeX, with SBN in its own shape."""

import functools

from drsparse.formats.drawings import latex
from drsparse.formats.drawings.latex import read

__all__ = ["format_entry", "read"]

format_entry = functools.partial(latex.format_entry, sbn_shape=True)
