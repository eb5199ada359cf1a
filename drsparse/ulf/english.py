"""Generates English from a ULF."""

import re
from typing import NamedTuple

from drsparse.text import wordnet
from drsparse.ulf.alignment import OPERATOR_WORDS
from drsparse.ulf.checking import UNKNOWN, Typed, class_of, restore_shifters, typed
from drsparse.ulf.clauses import Clause, is_auxiliary, main_verb
from drsparse.ulf.composition import atom_class, is_number
from drsparse.ulf.inflection import inflect
from drsparse.ulf.trees import TENSES, Ulf, at, atoms, parts, put, replace, rewrite, suffix

_UNSPOKEN = re.compile(r"\{.*\}|ref\d*|tht")
_MARK = re.compile(r"(?<=.)-(gen|extra|cleft|em|loc|of|to)$")
_VOWEL = re.compile(
    r"(?!one$|once|eu|u[bklnrst][aeiou])[aeiou]|un[^i]|uni[mn]|hour|hono|honest|heir"
)
_PAST_MODALS = {"will": "would", "can": "could", "shall": "should", "may": "might"}
_PLURAL_PRONOUNS = {"we", "you", "they", "these", "those", "both", "many", "few", "others", "some"}
# A ULF does not tell the two verbs *lie* apart. With one of these words, it is the one of position.
_PLACES = frozenset(
    "above across against ahead along alongside among around asleep at awake back behind below "  # noqa: SIM905
    "beneath beside between beyond down everywhere here in inside near next off on outside over "
    "still there under underneath upon within".split()
)
_RECLINE = "lie-loc"  # The stem by which that verb is told from the other here.
_RECLINE_FORMS = {"VBD": "lay", "VBN": "lain"}
_CONTRACTED = {"can not": "can't", "will not": "won't", "am not": "aren't", "shall not": "shan't"}
_VERBAL = ("V", "Vt", "AUX", "AUXt")
# A head's form is a Penn tag, a tense, or one of these two. Each is the -ing form of an active
# verb, and the participle alone of a passive one.
_AFTER_BE = "after be"  # After a `be` that is spoken already.
_MODIFYING = "modifying"  # In a modifier, as in *running dog* or *stolen car*.
_GOVERNED = {"perf": "VBN", "prog": "VBG", "be.aux-v": _AFTER_BE, "be.aux-s": _AFTER_BE}


class _Context(NamedTuple):
    """What decides the inflection of a phrase's head.

    Attributes:
        form: A Penn tag, a tense, `_AFTER_BE` or `_MODIFYING`. It is empty for the base form.
        subject: The subject's person and number: `i`, `one` or `many`.
    """

    form: str = ""
    subject: str = "one"


def to_english(ulf: Ulf) -> str:
    """Returns an English sentence for a ULF.

    >>> to_english((("the.d", ("plur", "child.n")), (("past", "prog"), "run.v")))
    'The children were running.'
    """
    ulf = rewrite(restore_shifters(ulf), _as_command)
    if "lie.v" in atoms(ulf):
        ulf = rewrite(ulf, _mark_reclining)
    tree = typed(ulf, {"*h": "T", "*p": "T"})
    if tree.children and tree.ulf[0] == "multi-sent":
        return " ".join(to_english(child.ulf) for child in tree.children[1:])
    text = " ".join(_say(tree, _Context()))
    text = re.sub(r"\ban? (?=([a-z]+))", lambda m: "an " if _VOWEL.match(m[1]) else "a ", text)
    text = re.sub(r"\b(?:for (?=to )|(some|any|every|no) (?=thing\b))", r"\1", text)
    text = re.sub(r'" ([^"]*) "', r'"\1"', text)
    text = re.sub(r" (?=[?!,)]|'s\b)|(?<=\() ", "", text)
    text = re.sub(r"\w", lambda letter: letter[0].upper(), text, count=1)
    return text if not text or text.rstrip('"')[-1:] in "?!." else f"{text}."


def _kind(node: Typed) -> str:
    """Returns a subtree's class, or a guess for one that is ill-typed."""
    if node.kind != UNKNOWN:
        return node.kind
    first = atom_class(atoms(node.ulf)[0]) or UNKNOWN
    return {"TENSE": "Vt", "DET": "T", "K": "T", "PLUR": "N", "AUX": "V"}.get(first, first)


def _say(node: Typed, context: _Context) -> list[str]:
    """Returns the words of a subtree, with its head inflected as `context` asks."""
    if isinstance(node.ulf, str):
        return _word(node.ulf, context)
    if not node.children:
        return [word for atom in atoms(node.ulf) for word in _word(atom, _Context())]
    head, rest = node.ulf[0], node.children[1:]

    def others(form: str) -> list[str]:
        return [word for child in rest for word in _say(child, context._replace(form=form))]

    if head in TENSES:
        return others(str(head))
    if head == "pasv":
        return _word("be.v", context) * (context.form not in (_AFTER_BE, _MODIFYING)) + others(
            "VBN"
        )
    if head in ("plur", "ka"):
        return others("NNS" if head == "plur" else "VBG")
    if head in ("adv-a", "mod-n", "mod-a", "adv-s", "adv-e"):
        return others(_MODIFYING)
    if head == "ds":
        return [str(node.ulf[-1]).strip('"')]
    if head == "set-of":
        return _listed([_say(child, _Context()) for child in rest], ["and"])
    return _list(node, context)


def _as_command(node: Ulf) -> Ulf:
    """Takes the tense and the spoken subject out of an imperative. Other nodes stay as they are."""
    clause = Clause.of(node) if isinstance(node, tuple) and "!" in node else None
    if not clause or (clause.subject, clause.tense) != ("you.pro", "pres"):
        return node
    if is_auxiliary(clause.finite) and clause.finite != "do.aux-s":
        return node
    bare = put(clause.predicate, clause.head, clause.finite)
    return clause._replace(subject="{you}.pro", predicate=bare).ulf


def _mark_reclining(node: Ulf) -> Ulf:
    """Gives *lie* the stem `_RECLINE` if it heads one item of a list, and another is a place."""
    if isinstance(node, str) or "lie.v" not in atoms(node):
        return node
    for index, item in enumerate(node):
        clause = Clause.of(item)
        predicate = clause.predicate if clause else item
        verb = main_verb(predicate)
        others = (*node[:index], *node[index + 1 :])
        if verb is not None and at(predicate, verb) == "lie.v" and any(map(_is_place, others)):
            return put(node, (index,), replace(item, "lie.v", f"{_RECLINE}.v"))
    return node


def _is_place(ulf: Ulf) -> bool:
    """Tells whether a phrase says where or how something rests, as *in bed* and *flat* do."""
    stem, tag, _ = parts(next(filter(suffix, atoms(ulf)), "*h"))
    return class_of(ulf) == "A" or (stem in _PLACES and tag in ("p", "p-arg", "adv-a", "adv-e"))


def _list(node: Typed, context: _Context) -> list[str]:
    """Returns the words of a list's children in order, each in the form that its neighbours ask."""
    children, kinds = node.children, [_kind(child) for child in node.children]
    form, subject = context
    if node.kind in ("S", "St", UNKNOWN) and "T" in kinds and set(kinds) & set(_VERBAL):
        subject = _agreement(children[kinds.index("T")], node, subject)
    elif "N" in kinds and kinds[0] in ("NPREDS", "NPOST"):
        subject = "many" if form == "NNS" or _is_plural(children[1].ulf) else "one"
    said: list[list[str]] = []
    governed = form
    for index, (child, kind) in enumerate(zip(children, kinds, strict=True)):
        own = ""
        if kind in _VERBAL and kinds[0] in ("NPREDS", "NPOST", "NPPREDS"):
            own = _MODIFYING
        elif kind in _VERBAL or (kind == "N" and form == "NNS"):
            own = governed
            governed = own if "CC" in kinds else _governed(child)
        words = _say(child, _Context(own, subject))
        is_adverb = bool(index) and kinds[index - 1] == "F" and not children[index - 1].children
        follows = kinds[index + 1 : index + 2] == ["T"]
        noun = child.ulf[-1] if child.ulf[0] == "plur" else child.ulf
        if follows and isinstance(noun, str) and noun.endswith("-of.n"):
            words += ["of"] * bool(_say(children[index + 1], _Context()))
        if child.ulf == "not" and index == 1 and follows and len(said[0]) == 1:
            said[0] = [_CONTRACTED.get(f"{said[0][0]} not", f"{said[0][0]}n't")]
        elif is_adverb and _is_tensed_passive(child):
            said[-1:] = [[words[0], *said[-1]], words[1:]]  # "Was not seen".
        else:
            said.append(words + [","] * (index == 0 and child.ulf[0] == "if.ps"))
    if kinds.count("CC") == 1 and len(said) > 3 and kinds[-2] == "CC":
        return _listed([*said[:-2], said[-1]], said[-2])
    return [word for words in said for word in words]


def _is_tensed_passive(node: Typed) -> bool:
    return node.kind == "Vt" and atoms(node.ulf)[1:2] == ["pasv"]


def _listed(items: list[list[str]], coordinator: list[str]) -> list[str]:
    """Joins the words of several phrases, as in *a, b and c*."""
    start = [word for item in items[:-1] for word in (*item, ",")][:-1]
    return [*start, *coordinator * bool(start), *(items[-1] if items else [])]


def _governed(head: Typed) -> str:
    """Returns the form that an auxiliary asks of the next verb."""
    last = atoms(head.ulf)[-1] if head.kind in ("AUX", "AUXt") else ""
    return _GOVERNED.get(last, "")


def _agreement(subject: Typed, clause: Typed, outer: str) -> str:
    """Returns the `_Context.subject` of a clause. A relativiser or a hole has the `outer` one."""
    ulf = subject.ulf
    if suffix(ulf) == "rel" or ulf == "*h":
        return outer
    if ulf == "there.pro":
        inside = atoms(clause.ulf)
        nouns = [a for a in inside if a == "plur" or suffix(a) == "n"]
        return "many" if nouns[:1] == ["plur"] else "one"
    return "i" if ulf == "i.pro" else "many" if _is_plural(ulf) else "one"


def _is_plural(ulf: Ulf) -> bool:
    if isinstance(ulf, str):
        return parts(ulf).stem in _PLURAL_PRONOUNS and suffix(ulf) == "pro"
    if ulf[0] in ("plur", "set-of") or "and.cc" in ulf:
        return True
    if ulf[0] in ("to", "ka", "that", "tht", "ans-to", "whether", "ke") or len(ulf) == 1:
        return False
    if ulf[0] in ("one.d", "each.d", "neither.d"):
        return False
    relational = suffix(ulf[0]) == "n" or ulf[0][0] == "plur"
    return _is_plural(ulf[0 if relational else 1])


def _word(atom: str, context: _Context) -> list[str]:
    """Returns the words of an atom, which are none if it is silent."""
    stem, tag, barred = parts(atom)
    if atom in OPERATOR_WORDS:
        stem, tag = OPERATOR_WORDS[atom], "v" if atom in ("perf", "prog") else ""
    elif not barred and (_UNSPOKEN.fullmatch(stem) or not (tag or _is_literal(atom))):
        return []
    words = stem.split() if barred else _MARK.sub("", stem).replace("_", " ").split()
    if not words:
        return []
    if tag == "n" and context.form == "NNS":
        words[-1] = inflect(words[-1], "NNS")
    elif stem == _RECLINE or (tag == "v" and words[0] == "lie" and _PLACES & {*words}):
        words[0] = _RECLINE_FORMS.get(_penn_tag(context)) or _verb("lie", False, context)
    elif tag == "v" or tag[:3] == "aux":
        words[0] = _verb(words[0], tag != "v" and words[0] not in ("do", "be", "have"), context)
    return ["I"] if atom == "i.pro" else words + ["to"] * (stem == "be-to")


def _is_literal(atom: str) -> bool:
    return atom[0] == '"' or bool(is_number(atom))


def _verb(stem: str, is_modal: bool, context: _Context) -> str:
    form, subject = context
    if is_modal:
        return _PAST_MODALS.get(stem, stem) if form in ("past", "cf") else stem
    if stem in ("be", "were") and form in TENSES:
        present = {"i": "am", "one": "is", "many": "are"}[subject]
        return present if form == "pres" else "were" if form == "cf" or subject == "many" else "was"
    tag = _penn_tag(context)
    return inflect(stem, tag) if tag.startswith("VB") and not _is_inflected(stem) else stem


def _penn_tag(context: _Context) -> str:
    """Returns the Penn tag of the form that a verb takes, or `""` for the base form."""
    present = "VBZ" if context.subject == "one" else ""
    tags = {"pres": present, "past": "VBD", "cf": "VBD", _AFTER_BE: "VBG", _MODIFYING: "VBG"}
    return tags.get(context.form, context.form)


def _is_inflected(stem: str) -> bool:
    """Tells whether a verb's stem is inflected already, as in the corpus's `going_to.v`."""
    return not wordnet.senses(stem, "v") and bool(wordnet.lemmas(stem, "v"))
