"""Tells when the variable of a coordination's first member stands for the whole group.

In `L.and=R`, the variable L is both the first member and the group. A body is in the order of its
words, so a triple's position tells which of the two is meant.
"""

from drsparse.lwfg.molecules import Body, Molecule, Term

CONJUNCTIONS = ("and", "or", "but")
MODALITY = ("neg", "mod")


class Coordinations:
    """The coordinations in one body."""

    def __init__(self, body: Body) -> None:
        self._links: dict[Term, list[tuple[int, Term]]] = {}
        self._introduced: dict[Term, int] = {}
        links = [(at, triple) for at, triple in enumerate(body) if triple[1] in CONJUNCTIONS]
        if not links:
            return
        related = {(a, c) for a, b, c in body if b not in CONJUNCTIONS}
        for at, (left, _, right) in links:
            # "Is a bird and hunts" links a subject to its own verb, which makes no group.
            if (left, right) not in related and (right, left) not in related:
                self._links.setdefault(left, []).append((at, right))
        for at, (concept, attribute, _) in enumerate(body):
            if attribute in ("isa", "name"):
                self._introduced.setdefault(concept, at)

    def values(self, term: Term, at: int) -> list[Term]:
        """Returns the variables that `term` stands for as the value of the triple at index `at`.

        Those are all the members of its group, unless the triple lies within the first member's own
        phrase.
        """
        members = [term]
        for member in members:
            for link, right in self._links.get(member, ()):
                if right not in members and not self._introduced.get(member, -1) < at < link:
                    members.append(right)
        return members

    def concepts(self, term: Term, at: int) -> list[Term]:
        """Returns the variables that `term` stands for as the concept of the triple at index `at`.

        Those are `term`, and the members that were joined to it before that triple.
        """
        members = [term]
        for member in members:
            links = self._links.get(member, ())
            members += [right for link, right in links if link < at and right not in members]
        return members


def flattened(subject: Molecule) -> Molecule:
    """Regroups `a and (b and c)` as `(a and b) and c`, unless something concerns `b and c` alone.

    A list has exponentially many bracketings, and this gives them all one form.
    """
    body = list(subject.body)
    firsts: dict[tuple[Term, Term], Term] = {}
    for at, (left, conjunction, right) in enumerate(body):
        if conjunction in CONJUNCTIONS:
            if (left, conjunction) in firsts and not _is_group(subject, left, at):
                left = firsts[left, conjunction]
                body[at] = left, conjunction, right
            firsts[right, conjunction] = left
    return subject._replace(body=tuple(body))


def _is_group(subject: Molecule, member: Term, link: int) -> bool:
    """Tells whether `member` stands anywhere for the group that the triple at `link` makes."""
    is_introduced = False
    for at, (concept, label, value) in enumerate(subject.body):
        if member not in (concept, value):
            continue
        if label in CONJUNCTIONS:
            if label != subject.body[link][1]:
                return True
        elif at > link or label in MODALITY or (value == member and not is_introduced):
            return True
        is_introduced |= concept == member and label in ("isa", "name")
    return member in dict(subject.head).values()
