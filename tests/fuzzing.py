"""Spoilt files for the readers, and all that a user could then do with what they accept."""

import contextlib
import io
import re
import xml.etree.ElementTree as ET

import drsparse
from drsparse import DrsparseError, formats
from drsparse.formats.conversion import convert_entries, losses
from drsparse.formats.notations import READABLE, RESOLVING_NOTATIONS
from drsparse.formats.verdicts import entry_faults
from drsparse.logic.checks.checking import dialect_of
from drsparse.logic.clausal.clauses import Clauses, one_token
from drsparse.logic.equality import equal
from drsparse.logic.flattening import to_clauses
from drsparse.scoring.ngrams import ngram_score
from drsparse.viewer.report import comparison_page

_PIECE = re.compile(r'"[^"\s]*"|[\w.]+|\s+|.', re.DOTALL)
_LINE = re.compile(r".*\n|.+")
_ODD = [
    *"()[]{}<>\"'\\/%#~,:;.@&$=+-_ \t\n\x00\x0c\x85\u2028\ufeff²٣İé猫λ┌│─",
    *("\n\n", '""', "+0", "<0", ">1", "-9", "9" * 30, "x0", "x01", "v1", "k1", "b1", "w1", "null"),
    *("REF", "DRS", "PRP", "IMP", "EQU", "NEGATION", "PRESUPPOSITION", "member", "box", "Of"),
    *('"n.01"', "a.n.01", "%%% ", "lam(v1, ", "app(", "const(", "lab(k1, ", "Named_", "Card"),
]


def spoilt(text, others, rng):
    """Returns `text` after a few slips of the kind that a hand or a parser makes."""
    for _ in range(rng.choice((1, 1, 2, 3, 6))):
        unit = rng.choice((_PIECE, _PIECE, _PIECE, _LINE))
        pieces = unit.findall(text) or [""]
        at, other = (rng.randrange(len(pieces)) for _ in range(2))
        foreign = unit.findall(rng.choice(others))
        match rng.randrange(9):
            case 0:
                del pieces[at : at + rng.choice((1, 1, 2, 8, len(pieces)))]
            case 1:
                pieces[at], pieces[other] = pieces[other], pieces[at]
            case 2:
                pieces[at:at] = pieces[other : other + rng.choice((1, 2, 8))]
            case 3:
                pieces[at : at + rng.randrange(2)] = [rng.choice(_ODD)]
            case 4:
                pieces.insert(at, rng.choice(foreign))
            case _:  # A word for a word is the slip that a reader is likeliest to let through.
                words = [n for n, piece in enumerate(pieces) if re.search(r"\w", piece)] or [at]
                at = rng.choice(words)
                alike = [word for word in pieces + foreign if _shape(word) == _shape(pieces[at])]
                pieces[at] = rng.choice(alike if rng.random() < 0.7 else _ODD)
        text = "".join(pieces)
    return text


def _shape(word):
    return word[:1].isupper(), word[:1] == '"', word[-1:].isdigit(), "." in word


def noise(rng):
    return "".join(rng.choices(_ODD, k=rng.randint(1, 12)))


def try_everything(text, notation, gold):
    """Returns how many meanings of `text` could be read. Raises on all but a `DrsparseError`."""
    entries = []
    with _refusal():
        entries = list(formats.read_string(text, notation, "spoilt"))
    readable = [entry for entry in entries if not entry.fault]
    assert all(str(entry.fault).startswith("spoilt:") for entry in entries if entry.fault)
    for entry in readable:
        well_formed = False
        with _refusal():
            well_formed = not entry_faults(entry, dialect_of([entry.meaning]))
        for target in formats.NOTATIONS:
            _convert(entry, target, well_formed)
        for sides in ((entry, gold), (gold, entry)):
            with _refusal():
                score = drsparse.score(*sides)
                assert 0 <= score.f1 <= 1
                ngram_score(score)
                comparison_page(score, "")
        if well_formed:
            score = drsparse.score(entry, entry)
            assert score.f1 == 1 or not score.gold
    return len(readable)


def _convert(entry, target, well_formed):
    """A well-formed meaning must come back from what is written, but for the losses named."""
    written = None
    with _refusal():
        convert_entries([entry], target, stream := io.StringIO())
        written = stream.getvalue()
    if written and target.startswith("svg"):
        ET.fromstring(written)
    elif written and well_formed and target in READABLE and entry.meaning != Clauses():
        back = list(formats.read_string(written, target))
        assert [each.fault for each in back] == [None], f"{target}: {[e.fault for e in back]}"
        is_projected = target in RESOLVING_NOTATIONS and any(note.pointer for note in entry.notes)
        if not is_projected and set(losses(formats.Entry(entry.meaning), target)) <= {"comments"}:
            assert equal(_plain(back[0].meaning), _plain(entry.meaning)), f"{target} changes it"


def _plain(meaning):
    """Clauses and SBN spell a space differently."""
    clauses = to_clauses(meaning).clauses
    return Clauses(tuple(c._replace(arguments=tuple(map(one_token, c.arguments))) for c in clauses))


@contextlib.contextmanager
def _refusal():
    try:
        yield
    except DrsparseError as error:
        assert error.cause in str(error)
