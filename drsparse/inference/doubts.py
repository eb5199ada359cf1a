"""Finds the signs that a parse is wrong, and so not safe to reason from."""

import re
import textwrap
from collections.abc import Iterator

from drsparse.logic.clausal.clauses import Clauses, is_constant
from drsparse.logic.sbn.anchors import AnchoredMeaning
from drsparse.parsers.parser import Parse
from drsparse.text.words import Word, find_words

# Words that a parser may drop without changing the meaning.
_HARMLESS = re.compile(r"\b(at all|it|there|whether or|(or|and) if)$", re.IGNORECASE)


def doubts(parse: Parse, min_confidence: float) -> Iterator[str]:
    """Yields a message for each reason to distrust a parse."""
    if parse.fault:
        yield f"a text has no well-formed parse: {parse.fault}"
    if parse.meaning == Clauses():
        yield f"the parse of {_short(parse.text)} is empty"
    # Only a lexical parser's own work, which has sentences, is checked for its shape.
    clauses = parse.meaning if parse.sentences and isinstance(parse.meaning, Clauses) else Clauses()
    meaning = AnchoredMeaning(clauses, (note.spans for note in parse.notes[: len(clauses.clauses)]))
    for word in (*parse.dropped, *_lost_connectives(parse.text, meaning)):
        if not _HARMLESS.search(parse.text, 0, word.end):
            yield f"the parser dropped {word.text!r} from {_short(parse.text)}"
    for start, end, confidence, is_cut in parse.sentences:
        sentence, needed = _short(parse.text[start:end]), f"and {min_confidence} is needed"
        if is_cut:
            yield f"the parser cut a sentence that is too long, at {sentence}"
        if confidence < min_confidence:
            yield f"the parser's confidence in {sentence} is {confidence:.2f}, {needed}"
    if _breaks_scope(meaning, clauses):
        yield f"the parse of {_short(parse.text)} has an empty scope, or a role points into one"
    roles = [role for role in meaning.roles if role.label != "ANA"]
    linked = {name for role in roles for name in (role.source, role.target)}
    for name, (start, end) in meaning.spans.items():
        noun, is_loose = parse.text[start:end], linked and name not in linked
        if is_loose and ".n." in meaning.concepts.get(name, "") and noun.lower() != "there":
            yield f"the parser linked {noun!r} to nothing in {_short(parse.text)}"


def _lost_connectives(text: str, meaning: AnchoredMeaning) -> Iterator[Word]:
    """Yields each `or`, `if` and `whether` of a text that its meaning does not account for.

    Without a box for such a word, the clauses that it joins would count as asserted.
    """
    is_asking = any(relation == "Proposition" for _, relation in meaning.openers.values())
    needed = ("or",) if is_asking else ("or", "if", "whether")
    for word in find_words(text) if meaning.covered else ():
        if word.text.lower() in needed and not any(a <= word.start < b for a, b in meaning.covered):
            yield word


def _breaks_scope(meaning: AnchoredMeaning, clauses: Clauses) -> bool:
    """Tells whether a negation, modal or conditional is empty, or a role points into one."""
    fixed = {clause.arguments[0] for clause in clauses.clauses if is_constant(clause.arguments[-1])}
    scopes = {name: meaning.scopes(box).keys() for name, box in meaning.homes.items()}
    roles = (role for role in meaning.roles if role.label != "ANA" and role.target not in fixed)
    empty = meaning.openers.keys() - {clause.box for clause in clauses.clauses}
    is_void = any(box in meaning.scopes(box) for box in empty)
    return is_void or any(scopes[role.target] - scopes[role.source] for role in roles)


def _short(text: str) -> str:
    return repr(textwrap.shorten(text, 60, placeholder=" ..."))
