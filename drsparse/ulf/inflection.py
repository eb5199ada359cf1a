"""Inflects English nouns and verbs, by the tables that come with the `lemminflect` package.

The tables are read as files. Importing the package would import spaCy wherever that is installed,
which takes seconds.
"""

import functools
import gzip
import importlib.metadata
import itertools
import re
from pathlib import Path

_RESOURCES = "lemminflect/resources"
# The Penn tag of each column of forms in the table, by part of speech.
_COLUMNS = {"noun": ("NNS",), "verb": ("VBD", "VBN", "VBG", "VBZ")}
# Forms that the tables lack, or for which they put a wrong or rare spelling first.
_CORRECTIONS = {
    "NNS": "fish:fish okay:okays person:people",
    "VBD": "be:was bestride:bestrode bide:bided lie:lied may:might must:must ought:ought "
    "shall:should weave:wove",
    "VBN": "be:been bide:bided light:lit okay:okayed ski:skied swell:swollen wake:woken",
    "VBG": "be:being sting:stinging",
    "VBZ": "be:is okay:okays",
}


@functools.lru_cache(maxsize=1 << 16)
def inflect(lemma: str, tag: str) -> str:
    """Returns the form of a noun or verb that has a Penn tag: `NNS`, `VBZ`, `VBD`, `VBN` or `VBG`.

    A word that the tables lack is inflected regularly. Capitals are kept.

    >>> inflect("mouse", "NNS"), inflect("wake", "VBN"), inflect("Skype", "VBG")
    ('mice', 'woken', 'Skyping')
    """
    lower, forms = lemma.lower(), _forms()
    listed = forms.get((lower, tag)) or (tag == "VBN" and forms.get((lower, "VBD")))
    form = listed or _regular(lower, tag)
    pairs = itertools.zip_longest(lemma[: len(form)], form, fillvalue="")
    return "".join(old if old.lower() == new else new for old, new in pairs)


def _regular(lemma: str, tag: str) -> str:
    """Returns a form by the rules of spelling. No final consonant is doubled."""
    if tag == "VBG":
        return re.sub(r"(?<=[^iyeo])e$", "", re.sub("ie$", "y", lemma)) + "ing"
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", lemma)
    if tag in ("VBD", "VBN"):
        return stem.removesuffix("e") + "ed"
    return stem + ("es" if stem.endswith(("s", "z", "x", "ch", "sh")) else "s")


@functools.cache
def _forms() -> dict[tuple[str, str], str]:
    """Returns the first spelling that is listed for each lemma and tag."""
    folder = Path(str(importlib.metadata.distribution("lemminflect").locate_file(_RESOURCES)))
    forms = {}
    for line in gzip.decompress((folder / "infl_lu.csv.gz").read_bytes()).decode().splitlines():
        lemma, part_of_speech, *columns = line.split(",")
        for tag, spellings in zip(_COLUMNS.get(part_of_speech, ()), columns, strict=False):
            forms[lemma, tag] = spellings.partition("/")[0].lower()
    for line in (folder / "infl_overrides.csv").read_text(encoding="utf-8").split():
        lemma, tag, form = line.split(",")
        forms[lemma, tag] = form
    for tag, pairs in _CORRECTIONS.items():
        for lemma, _, form in (pair.partition(":") for pair in pairs.split()):
            forms[lemma, tag] = form
    return forms
