"""ULF's types as a `Grammar`, for the typer and the constrained decoder.

Each rule gives the items of one kind of ULF list. An item is either a category, which `*` or `+`
may repeat, or an operator, which takes no token. Whatever one rule builds is well-typed under
`composition`. Two things depend on context and are left to `mending`: that a hole suits its phrase,
and that a copula before its subject makes a sentence.
"""

import functools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from drsparse.logic import terms
from drsparse.logic.syntax.grammar import (
    CLOSE,
    CLOSE_LIST,
    OPEN_LIST,
    Category,
    ConstantClass,
    Grammar,
    Nested,
    Production,
    Repeated,
    Slot,
    Type,
)
from drsparse.text.words import split_words
from drsparse.ulf.trees import Ulf, parts

STEM = ConstantClass("stem", open=True, copied=r'[^\s|()";]+')
NAME = ConstantClass("name", open=True, copied=r"[^\s|]+")

# The atoms of each category: operators, and endings, which follow a stem or, after `|`, a name.
_ATOMS = {
    "T": ".pro -extra.pro -cleft.pro .rel | *h *s *ref *qt",
    "N": ".n -of.n |.n",
    "A": ".a |.a",
    "V": ".v",
    "DET": ".d -gen.d -em.d |.d",
    "AUX": ".aux-s .aux-v perf prog",
    "MN": ".mod-n",
    "MA": ".mod-a",
    "MV": ".adv-a .pq",
    "F": ".adv-s .adv-e .adv-f .x .yn .gr not ? ! .?",
    "PREP": ".p =",
    "PARG": ".p-arg",
    "PS": ".ps",
    "CC": ".cc",
    "HOLE": "*h",
    "LATER": "*p",
    "STRING": '"',
    "DOMAIN": "date-time currency rate percent time distance",
}
_LISTS = {
    "T": "k N, to V, ka V, ke S, that St, tht St, whether St, ans-to St, DET N, DET P, set-of T+, "
    'tht HOLE, ds DOMAIN STRING, |"| ANY+ |"|, np+preds T POST+',
    "N": "plur N, MN N, N OBJECT+, n+preds N POST+, n+post N LOOSE+",
    "A": "MA A, A MA, A OBJECT+, MV A, A MV+",
    "P": "PREP T, MA P, MV P",
    "V": "pasv V, V COMPLEMENT+, MV V COMPLEMENT*, AUX ASIDE* V ASIDE*, F+ V COMPLEMENT*",
    "Vt": "pres V, past V, cf V, Vt COMPLEMENT+, AUXt ASIDE* V ASIDE*, ASIDE+ Vt COMPLEMENT*, "
    "ASIDE+ AUXt ASIDE* V ASIDE*",
    "AUXt": "pres AUX, past AUX, cf AUX",
    "BE": "pres be.v, past be.v, cf be.v",
    "DET": "nquan A, fquan A, T 's",
    "ARG": "PARG T, PARG PREDICATE",
    "MN": "mod-n PREDICATE, mod-n T, mod-n DET",
    "MA": "mod-a PREDICATE, MA MA",
    "MV": "adv-a PREDICATE, adv-a HOLE, MA MV",
    "F": "adv-e PREDICATE, adv-s PREDICATE, adv-f PREDICATE, adv-e HOLE, PS SENTENCE, voc ANY, "
    "qt-attr ANY, |(| ANY+ |)|, F F+",
    "S": "T ASIDE* V, S F+",
    "St": "T ASIDE* Vt ASIDE*, AUXt F* T ASIDE* V ASIDE*, BE F* T F* FILLER COMPLEMENT*, "
    "St ASIDE+, ASIDE+ St ASIDE*, F+ T ASIDE* Vt ASIDE*, sub ANY St, rep St ANY, St St+, "
    "multi-sent ANY+, pu ANY+",
}
_COORDINATED = ("T", "N", "A", "P", "V", "Vt", "St", "MV", "ARG", "MN")
_MODIFIED = ("T", "N", "A", "P", "MV")
_UNIONS = {
    "PREDICATE": "N A P V",
    "SENTENCE": "St S",
    "POST": "N A P V St LATER",
    "LOOSE": "N A P V St T ARG MV",
    "OBJECT": "T ARG MA",
    "ASIDE": "F MV",
    "FILLER": "T ARG N A P V MV",
    "COMPLEMENT": "T ARG N A P V MV F",
    "ANY": "St T N A P V Vt S ARG MV F",
}
_WORD = Production("word", (NAME,))


class _Rule(NamedTuple):
    """A production of `ULF_GRAMMAR`, and the ULF that it stands for.

    Attributes:
        items: If that is a list, its items.
        atom: If that is an atom, the operator, or the ending that follows the stem.
    """

    production: Production
    items: tuple[str, ...] = ()
    atom: str = ""


def _is_category(item: str) -> bool:
    return item[0].isupper()


def _slot(item: str) -> Slot:
    nested = Nested(item.rstrip("*+"))
    return Repeated(nested, Type.TERM, item[-1] == "*") if item[-1] in "*+" else nested


def _own_rules(name: str) -> Iterator[_Rule]:
    """Yields the rules of a category that is not a union of others."""
    for atom in _ATOMS.get(name, "").split():
        if atom == ".?" or atom[0] not in '.-|"':
            yield _Rule(Production(atom, ()), atom=atom)
            continue
        first = NAME if atom[0] in '|"' else STEM
        yield _Rule(Production(atom, (first,)), atom=atom)
        yield _Rule(Production(f"_{atom}", (first, _slot("WORD+"))), atom=atom)
    lists = _LISTS[name].split(", ") if name in _LISTS else []
    lists += [f"{name}+ CC {name}", f"{name} CC {name} CC {name}"] * (name in _COORDINATED)
    lists += [f"F {name}", f"{name} F+"] * (name in _MODIFIED)
    for pattern in lists:
        items = tuple(pattern.split())
        slots = tuple(_slot(item) for item in items if _is_category(item))
        yield _Rule(Production(f"{name}:{'_'.join(items)}", slots), items)


_RULES = {name: list(_own_rules(name)) for name in _ATOMS | _LISTS}
_RULES |= {
    name: [rule for member in members.split() for rule in _RULES[member]]
    for name, members in _UNIONS.items()
}
_BY_OPERATOR = {rule.production.operator: rule for rules in _RULES.values() for rule in rules}

ULF_GRAMMAR = Grammar(
    {name: Category(tuple(r.production for r in rules)) for name, rules in _RULES.items()}
    | {"WORD": Category((_WORD,))},
    "ANY",
)


def stem_words(atom: str) -> tuple[list[str], str]:
    """Returns the words that an atom is made of, in lower case, and its ending.

    >>> stem_words("go_out.v"), stem_words("sum-of.n"), stem_words("| Red Cross.N|")
    ((['go', 'out'], '.v'), (['sum'], '-of.n'), (['red', 'cross'], '|.n'))
    """
    stem, tag, barred = parts(atom)
    ending = f".{tag}" if tag else ""
    if barred or atom[0] == '"':
        words = split_words(stem if barred else atom[1:-1])
        return [word.lower() for word in words], atom[0] + ending
    head, _, mark = stem.rpartition("-")
    if head and f"-{mark}{ending}" in _BY_OPERATOR:
        stem, ending = head, f"-{mark}{ending}"
    return (stem.strip("{}").replace("_", " ").split() if tag else []), ending


@functools.lru_cache(maxsize=1 << 16)
def to_tokens(ulf: Ulf, category: str = "ANY") -> tuple[str, ...] | None:
    """Returns a ULF's tokens under `ULF_GRAMMAR`, if it has any.

    >>> print(*to_tokens(("k", ("plur", "dog.n"))))
    T:k_N( N:plur_N( .n( dog ) ) )
    """
    for rule in _RULES[category]:
        if isinstance(ulf, str):
            inside = _atom_tokens(ulf, rule) if rule.atom else None
        else:
            inside = _list_tokens(ulf, rule.items) if rule.items else None
        if inside is not None:
            return rule.production.opener, *inside, CLOSE
    return None


def _atom_tokens(atom: str, rule: _Rule) -> tuple[str, ...] | None:
    """Returns the tokens inside a rule's brackets for an atom, if the rule fits it."""
    if not (slots := len(rule.production.slots)):
        return () if atom == rule.atom else None
    words, ending = _stem_words(atom)
    if ending != rule.atom or min(len(words), 2) != slots:
        return None
    more = [token for word in words[1:] for token in (_WORD.opener, word, CLOSE)]
    return (words[0], OPEN_LIST, *more, CLOSE_LIST) if more else (words[0],)


_stem_words = functools.lru_cache(maxsize=1 << 16)(stem_words)


def _list_tokens(children: tuple[Ulf, ...], items: tuple[str, ...]) -> tuple[str, ...] | None:
    """Returns the tokens of a list's children, if they match a rule's items."""
    if not items:
        return None if children else ()
    item, category = items[0], items[0].rstrip("*+")
    if not _is_category(item):
        return _list_tokens(children[1:], items[1:]) if children[:1] == (item,) else None
    taken: tuple[str, ...] = ()
    for count in range(len(children) + 1 if item != category else min(len(children), 1) + 1):
        if count:
            if (tokens := to_tokens(children[count - 1], category)) is None:
                return None
            taken += tokens
        elif item[-1] != "*":
            continue
        if (rest := _list_tokens(children[count:], items[1:])) is not None:
            return (*taken, *rest) if item == category else (OPEN_LIST, *taken, CLOSE_LIST, *rest)
    return None


def from_term(term: Any, text: str = "") -> Ulf:
    """Returns the ULF of a term of `ULF_GRAMMAR`. Names are spelt as `text` has them."""
    operator, arguments = terms.split(term)
    rule = _BY_OPERATOR[operator]
    if rule.atom:
        values: Any = arguments
        words = [*values[:1], *(terms.split(w)[1][0] for more in values[1:] for w in more)]
        return make_atom(list(map(str, words)), rule.atom, text) if words else rule.atom
    filled, children = iter(arguments), list[Ulf]()
    for item in rule.items:
        if not _is_category(item):
            children.append(item)
            continue
        value = next(filled)
        children += [from_term(v, text) for v in (value if isinstance(value, tuple) else [value])]
    return tuple(children)


def make_atom(words: list[str], ending: str, text: str = "") -> str:
    """Returns the atom that has these words and this ending: the inverse of `stem_words`.

    A name is spelt as `text` has it. A character that an atom cannot hold, such as a bar, becomes
    `_`.
    """
    if ending[0] not in '|"':
        return re.sub(r'[\s|()";]', "_", "_".join(words)).lower() + ending
    found = re.search(r"(?<!\w)" + r"\s*".join(map(re.escape, words)), text, re.IGNORECASE)
    name = " ".join(found[0].split() if found else map(str.capitalize, words))
    name = re.sub(r'[|"\\\n]', "_", name)
    if ending == '"':
        return f'"{name}"'
    # A name that ends like a suffix, as "P.A" does, must not pass for one.
    return f"| {name}{ending[1:].upper() or ' ' * bool(parts(f'|{name}|').suffix)}|"
