"""Boxer's XML, written in the dialect of GMB 1.0.0."""

import functools

from drsparse.formats.boxer import boxer_xml
from drsparse.formats.boxer.boxer_xml import HEAD, TAIL, entry_losses, losses, read

__all__ = ["HEAD", "TAIL", "entry_losses", "format_entry", "losses", "read"]

format_entry = functools.partial(boxer_xml.format_entry, early=True)
