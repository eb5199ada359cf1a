"""A clause's subject and predicate, and the edits that inferences make to them."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from drsparse.ulf.checking import class_of
from drsparse.ulf.composition import OPERATORS
from drsparse.ulf.trees import TENSES, Path, Ulf, at, group, put, suffix, without

NEGATIONS = ("not", "never.adv-e", "never.adv-f", "never.adv-s")
_DO = ("do.aux-s", "do.aux-v")
_WOULD = ("will.aux-s", "would.aux-s", "will.aux-v", "may.aux-s", "might.aux-s")
_OPPOSITES = {
    **dict.fromkeys(("someone.pro", "somebody.pro", "anyone.pro", "anybody.pro"), "nobody.pro"),
    **dict.fromkeys(("something.pro", "anything.pro"), "nothing.pro"),
    **dict.fromkeys(("some.d", "any.d"), "no.d"),
    **dict.fromkeys(("nobody.pro", "no_one.pro"), "somebody.pro"),
    "nothing.pro": "something.pro",
    "no.d": "some.d",
}
_UNIVERSAL = ("every.d", "all.d", "each.d", "everyone.pro", "everybody.pro", "everything.pro")


def is_auxiliary(ulf: Ulf) -> bool:
    return ulf in ("perf", "prog") or suffix(ulf).startswith("aux")


def spine(predicate: Ulf, path: Path = ()) -> Iterator[tuple[Path, Ulf]]:
    """Yields a predicate's verbs, modifiers and arguments with their paths, but no parts of those.

    It descends only through the lists that are verb phrases.
    """
    yield path, predicate
    if isinstance(predicate, tuple) and _is_verbal(predicate):
        for index, child in enumerate(predicate):
            yield from spine(child, (*path, index))


def _is_verbal(node: tuple[Ulf, ...]) -> bool:
    head = node[0]
    if head in (*TENSES, "pasv") or suffix(head) == "v" or is_auxiliary(head):
        return True
    if isinstance(head, tuple) and _is_verbal(head):
        return True
    return head not in OPERATORS.keys() - {"not"} and class_of(node) in ("V", "Vt")


def main_verb(predicate: Ulf) -> Path | None:
    """Returns the path of the first verb, passive or not."""
    verbs = (p for p, node in spine(predicate) if suffix(node) == "v" or node[0] == "pasv")
    return next(verbs, None)


def with_tense(predicate: Ulf, tense: Ulf) -> Ulf:
    """Returns a predicate with a tense on its first verb or auxiliary, or on each conjunct's."""
    if isinstance(predicate, tuple) and any(suffix(item) == "cc" for item in predicate):
        return tuple(with_tense(item, tense) for item in predicate)
    for path, node in spine(predicate):
        if suffix(node) == "v" or is_auxiliary(node) or node[0] == "pasv":
            return put(predicate, path, (tense, node))
    return predicate


class Clause(NamedTuple):
    """A tensed clause, with the sentence operators that stand before and after it."""

    subject: Ulf
    predicate: Ulf
    before: tuple[Ulf, ...] = ()
    after: tuple[Ulf, ...] = ()

    @classmethod
    def of(cls, ulf: Ulf) -> Self | None:
        """Returns an uninverted sentence as a clause, if it has one subject and one tense."""
        if isinstance(ulf, str):
            return None
        core = [i for i, item in enumerate(ulf) if not _is_modifier(item)]
        if len(core) == 1 and (inner := cls.of(ulf[core[0]])):
            before, after = ulf[: core[0]] + inner.before, inner.after + ulf[core[0] + 1 :]
            return inner._replace(before=before, after=after)
        if len(core) != 2 or ulf[core[0]] in TENSES:
            return None
        subject, last = core
        clause = cls(
            ulf[subject], group(*ulf[subject + 1 : last + 1]), ulf[:subject], ulf[last + 1 :]
        )
        tenses = [node for _, node in spine(clause.predicate) if node[0] in TENSES]
        return clause if len(tenses) == 1 and len(tenses[0]) == 2 else None

    @property
    def ulf(self) -> Ulf:
        return group(*self.before, (self.subject, self.predicate), *self.after)

    @property
    def head(self) -> Path:
        """The path, within the predicate, of the tense and the verb or auxiliary that bears it."""
        return next(path for path, node in spine(self.predicate) if node[0] in TENSES)

    @property
    def tense(self) -> Ulf:
        return at(self.predicate, self.head)[0]

    @property
    def finite(self) -> Ulf:
        """The verb or auxiliary that bears the tense."""
        return at(self.predicate, self.head)[1]

    @property
    def modifiers(self) -> list[Ulf]:
        """The clause's modifiers, wherever they stand."""
        inside = (node for _, node in spine(self.predicate) if _is_modifier(node))
        return [*self.before, *inside, *self.after]

    @property
    def is_negated(self) -> bool:
        return sum(modifier in NEGATIONS for modifier in self.modifiers) % 2 == 1

    def dropping(self, *modifiers: Ulf) -> Self:
        """Returns the clause without these modifiers."""
        predicate = self.predicate
        for path, node in reversed(list(spine(predicate))):
            if path and node in modifiers:
                predicate = without(predicate, path)
        before = tuple(each for each in self.before if each not in modifiers)
        after = tuple(each for each in self.after if each not in modifiers)
        return self._replace(predicate=predicate, before=before, after=after)

    def negated(self) -> Self:
        """Returns the clause that contradicts this one, as *nobody left* does *someone left*."""
        if self.is_negated:
            return self.denied()
        word = self.subject if isinstance(self.subject, str) else self.subject[0]
        if word in _OPPOSITES:
            path = () if word == self.subject else (0,)
            return self._replace(subject=put(self.subject, path, _OPPOSITES[str(word)]))
        if word in _UNIVERSAL:
            return self._replace(before=(*self.before, "not"))
        return self.denied()

    def denied(self) -> Self:
        """Returns the clause with *not* added to its predicate, or taken out if it is negated."""
        if self.is_negated:
            return self.dropping(*NEGATIONS).without_do_support()
        predicate, head, finite = self.predicate, self.head, self.finite
        if not (is_auxiliary(finite) or finite == "be.v"):
            support = "be.aux-v" if finite[0] == "pasv" else "do.aux-s"
            predicate = ((self.tense, support), "not", put(predicate, head, finite))
        elif head:
            items, place = at(predicate, head[:-1]), head[-1] + 1
            predicate = put(predicate, head[:-1], (*items[:place], "not", *items[place:]))
        else:
            predicate = (predicate, "not")
        return self._replace(predicate=predicate)

    @property
    def is_future(self) -> bool:
        """Whether the clause has *were to* and a verb, as in *if I were to go*."""
        return self.finite == "be-to.aux-s" or self._infinitive() is not None

    def actual(self) -> Self:
        """Returns a counterfactual clause in the indicative: *I had gone* becomes *I went*."""
        predicate, head, finite = self.predicate, self.head, self.finite
        perfect = next((path for path, node in spine(predicate) if node == "perf"), None)
        new: Ulf = ("pres", "be.v" if finite == "were.v" else finite)
        if finite == "perf":
            new = ("past", "do.aux-s")
        elif perfect:
            predicate = without(predicate, perfect)
            new = ("past", "do.aux-s" if finite in _WOULD else finite)
        elif self.is_future:
            new = ("pres", "will.aux-s")
            if infinitive := self._infinitive():
                predicate = put(predicate, infinitive, at(predicate, infinitive)[1])
        return self._replace(predicate=put(predicate, head, new)).without_do_support()

    def _infinitive(self) -> Path | None:
        """Returns the path of the `to` phrase in *were to go*, if the clause has one."""
        found = (path for path, node in spine(self.predicate) if node[0] == "to" and node[1:])
        return next(found, None) if self.finite in ("were.v", "be.v") else None

    def without_do_support(self) -> Self:
        """Returns the clause without an auxiliary *do* that has no *not*, or that precedes *be*."""
        if self.finite not in _DO or not self.head:
            return self
        rest = self._replace(predicate=without(self.predicate, self.head))
        verb = main_verb(rest.predicate)
        if verb is None:
            return self
        if "not" not in self.modifiers:
            return rest._replace(predicate=with_tense(rest.predicate, self.tense))
        if at(rest.predicate, verb) != "be.v":
            return self
        return self.dropping("not").without_do_support().denied()


def _is_modifier(ulf: Ulf) -> bool:
    """Tells whether a ULF is a sentence operator, a verb modifier or a subordinate clause."""
    return class_of(ulf) in ("F", "MV") or (isinstance(ulf, tuple) and suffix(ulf[0]) == "ps")
