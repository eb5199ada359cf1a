"""Checks what must hold of a text's meaning, whatever its senses and the names of its roles.

A probe is a line of tab-separated fields: a kind, a text, and checks. `W#2` is the second W.

    asserted W, unasserted W    whether W is under a negation, modal, conditional or proposition
    negated W, positive W       whether it is under an odd number of negations
    link W1 W2, nolink W1 W2    whether a role joins them
    same W1 W2, distinct W1 W2  whether anaphora and equality join them
    has REGEX, lacks REGEX      whether the SBN matches
    differs TEXT                that text gets another meaning, senses aside
"""

import collections
import re
from collections.abc import Iterator
from typing import NamedTuple

from drsparse.logic.clausal.clauses import Clauses
from drsparse.parsers.parser import Parse, Parser

from .annotated import Counts, Parsed

_AFTER_ANTECEDENT = ("CONSEQUENCE", "PRECONDITION", "ALTERNATION")


class Probe(NamedTuple):
    kind: str
    text: str
    checks: list[str]


def read_probes(content: str) -> list[Probe]:
    rows = (line.split("\t") for line in content.splitlines() if line and line[0] != "#")
    return [Probe(kind, text, checks) for kind, text, *checks in rows]


def failures(parser: Parser, probes: list[Probe]) -> Iterator[tuple[Probe, list[str]]]:
    """Yields each probe with the checks that fail."""
    others = (
        c.removeprefix("differs ") for p in probes for c in p.checks if c.startswith("differs ")
    )
    texts = sorted({*(probe.text for probe in probes), *others})
    parses = dict(zip(texts, parser.parse(texts), strict=True))
    for probe in probes:
        yield (
            probe,
            [check for check in probe.checks if not _holds(check, parses[probe.text], parses)],
        )


def passes(parser: Parser, probes: list[Probe]) -> Counts:
    counts: Counts = collections.defaultdict(list)
    for probe, failed in failures(parser, probes):
        for kind in ("all", probe.kind):
            counts[kind].append(not failed)
    return counts


def _holds(check: str, parse: Parse, parses: dict[str, Parse]) -> bool:
    name, rest = check.split(" ", 1)
    if name in ("has", "lacks"):
        return bool(re.search(rest, parse.to("sbn"))) == (name == "has")
    if name == "differs":
        return len({re.sub(r"\.[nvar]\.\d\d", "", p.to("sbn")) for p in (parse, parses[rest])}) == 2
    assert isinstance(parse.meaning, Clauses)
    meaning = Parsed(parse.meaning, (note.spans for note in parse.notes))
    if not all(words := [meaning.at(_find(word, parse.text)) for word in rest.split()]):
        return False
    first, second = words[0], words[-1]
    if name == "link":
        return meaning.are_linked(first, second) or meaning.are_linked(second, first)
    if name == "nolink":
        return not meaning.near(first) & second
    if name in ("same", "distinct"):
        return bool(meaning.same_as(first) & second) == (name == "same")
    scopes = list(meaning.scopes(box := meaning.homes[min(first)]).values())
    is_antecedent = any(
        (box, relation) in meaning.openers.values() for relation in _AFTER_ANTECEDENT
    )
    is_bare, is_odd = not scopes and not is_antecedent, scopes.count("NEGATION") % 2 == 1
    return {
        "asserted": is_bare,
        "unasserted": not is_bare,
        "negated": is_odd,
        "positive": not is_odd,
    }[name]


def _find(name: str, text: str) -> tuple[int, int]:
    word, _, count = name.partition("#")
    return list(re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", text))[int(count or 1) - 1].span()
