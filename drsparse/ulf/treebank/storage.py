"""A learned grammar's file."""

import functools
import json
import os
from typing import Annotated, Any, NamedTuple

import msgspec

from drsparse.errors import DrsparseError
from drsparse.files import read_text, writing
from drsparse.json_text import load_json
from drsparse.ulf import notation
from drsparse.ulf.treebank.derivations import SLOT, WORD, Rule
from drsparse.ulf.treebank.lexicon import Lexicon, Observation
from drsparse.ulf.trees import Ulf, atoms

FORMAT_VERSION = 1
_DIGITS = 4  # Of a stored logarithm.

_Label = Annotated[str, msgspec.Meta(pattern=f"^[^{WORD}]")]
_Phrase = Annotated[str, msgspec.Meta(pattern=r"^\S+( \S+)*$")]
_Count = Annotated[int, msgspec.Meta(gt=0, lt=1 << 40)]
_Weight = Annotated[float, msgspec.Meta(ge=-1e9, le=0)]  # A cycle of rules must never gain.


class Parts(NamedTuple):
    """What a grammar's file holds.

    Attributes:
        rules: The log probability of each rule, given its label.
        priors: The log probability of each label.
        language: The only language that the grammar reads, if there is one.
    """

    rules: dict[Rule, float]
    lexicon: Lexicon
    priors: dict[str, float]
    language: str | None = None


class _Header(msgspec.Struct):
    format_version: int


class _Stored(_Header):
    rules: list[tuple[_Label, tuple[str, ...], str, _Weight]]
    lexicon: list[tuple[_Phrase, _Label, str, _Count]]
    priors: dict[_Label, _Weight]
    language: str | None = None


def write(parts: Parts, path: str | os.PathLike[str]) -> None:
    content = {
        "format_version": FORMAT_VERSION,
        "rules": [
            [rule.label, rule.items, notation.write(rule.template), round(weight, _DIGITS)]
            for rule, weight in parts.rules.items()
        ],
        "lexicon": [s._replace(ulf=notation.write(s.ulf)) for s in parts.lexicon.observations],
        "priors": {label: round(prior, _DIGITS) for label, prior in parts.priors.items()},
        "language": parts.language,
    }
    with writing(path) as stream:
        json.dump(content, stream, ensure_ascii=False)


def read(path: str | os.PathLike[str]) -> Parts:
    """Reads a grammar's file, and raises if it is damaged or of a later format.

    A user may name any file, so this does not use `decode_stored`, which assumes one of ours.
    """
    text = read_text(path)
    try:
        content = load_json(text)
        if msgspec.convert(content, _Header).format_version <= FORMAT_VERSION:
            return _parts(content)
    except (msgspec.ValidationError, DrsparseError) as error:
        cause = f"is not a grammar from `drsparse ulf learn`: {error.args[0]}"
        raise DrsparseError(cause, path=path) from None
    raise DrsparseError("has a newer format; upgrade drsparse", path=path)


def _parts(content: Any) -> Parts:
    stored = msgspec.convert(content, _Stored)
    read_ulf = functools.cache(notation.read)  # Most templates recur.
    rules = {Rule(a, items, read_ulf(b)): weight for a, items, b, weight in stored.rules}
    observations = [Observation(a, b, read_ulf(c), times) for a, b, c, times in stored.lexicon]
    for label, items, template in rules:
        slots = [f"{SLOT}{n}" for n in range(sum(item[:1] != WORD for item in items))]
        if label not in stored.priors or (items and _slots(template) != set(slots)):
            raise DrsparseError(f"a rule of {label!r} has no prior, or the wrong slots")
    for phrase, label, ulf, _ in observations:
        if Rule(label) not in rules or _slots(ulf):
            raise DrsparseError(f"the word {phrase!r} has no rule for {label!r}, or has a slot")
    return Parts(rules, Lexicon(observations), stored.priors, stored.language)


def _slots(template: Ulf) -> set[str]:
    return {atom for atom in atoms(template) if atom[0] == SLOT}
