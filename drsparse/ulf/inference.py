"""Structural inferences: what a sentence's form lets a hearer conclude."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from drsparse.errors import DrsparseError, LimitError, chosen
from drsparse.ulf.checking import class_of, typed
from drsparse.ulf.clauses import Clause, is_auxiliary, main_verb, spine, with_tense
from drsparse.ulf.macros import fill_holes, is_inverted, uninvert
from drsparse.ulf.monotonicity import NEGATIVE, Taxonomy, substitutions
from drsparse.ulf.trees import Ulf, at, atoms, group, parts, rewrite, suffix, walk

RULES = ("counterfactual", "request", "question", "implicative", "attitude", "monotone")
MAX_CONCLUSIONS = 1_000
_CHAINED = ("counterfactual", "implicative", "monotone")

# Whether a complement is true (+), false (-) or open (o) when its verb is affirmed, and denied.
_INFINITIVES = {
    "+-": "manage dare bother remember happen",
    "-+": "fail forget neglect",
    "+o": "force cause compel",
    "-o": "refuse prevent decline",
    "o-": "attempt able",
    "o+": "hesitate",
}
_FACTIVES = (
    "know realise realize regret find_out discover notice remember forget shock shocked surprise "
    "surprised glad sorry aware"
)
SIGNATURES = {
    **{(v, "verb"): signs for signs, verbs in _INFINITIVES.items() for v in verbs.split()},
    **{(verb, "clause"): "++" for verb in _FACTIVES.split()},
}
_SAYING = ("say", "claim", "assert", "state", "declare", "insist", "denounce", "describe", "report")
_MODALS = ("can", "could", "will", "would")
_ADDRESSEES = ("you.pro", "somebody.pro", "someone.pro")
_PLEASE = ("please.adv-s", "please.adv-a", "please.x")
# Verbs of states, which cannot be requested.
_STATES = ("like", "want", "prefer", "imagine", "believe", "understand", "justify", "know", "mind")
# Words that refer to a particular thing or person.
_PARTICULAR = {"me.pro", "us.pro", "my.d", "it.pro", "the.d", "this.d", "that.d"}
# The indefinite that answers each question word.
_SOME: dict[Ulf, Ulf] = {
    **dict.fromkeys(("who.pro", "whom.pro"), "someone.pro"),
    **dict.fromkeys(("what.pro", "which.pro"), "something.pro"),
    **dict.fromkeys(("what.d", "which.d"), "some.d"),
    "whose.d": ("someone.pro", "'s"),
    "where.pq": "somewhere.adv-e",
    "when.pq": ("adv-e", ("at.p", ("some.d", "time.n"))),
    "why.pq": ("adv-s", ("for.p", ("some.d", "reason.n"))),
    "why.adv-s": ("adv-s", ("for.p", ("some.d", "reason.n"))),
    "how.pq": "somehow.adv-a",
}
_NOMINATIVES: dict[Ulf, Ulf] = {
    f"{old}.pro": f"{new}.pro"
    for old, new in {"me": "i", "him": "he", "her": "she", "us": "we", "them": "they"}.items()
}
_CLOSED = ("ans-to", '|"|')  # The question words inside these are not asked.
# Under "I wish", or before "would", a parser's `past` can only be a subjunctive.
_BACKSHIFTED = ("cf", "past")
_PROBABLY = "probably.adv-s"


class Inference(NamedTuple):
    """A conclusion, with the name of the rule that drew it."""

    ulf: Ulf
    rule: str


def infer(
    ulf: Ulf, facts: Iterable[Ulf] = (), rules: Iterable[str] | None = None
) -> list[Inference]:
    """Returns the conclusions that can be drawn from a sentence, and from what it entails.

    Args:
        ulf: The sentence.
        facts: What the monotone rule knows, as `Taxonomy.of` reads it.
        rules: Which of `RULES` to apply, if not all.
    """
    if isinstance(ulf, str) and " " in ulf and ulf[0] not in '|"':
        raise DrsparseError("expected a ULF, but got text; give ulf.parse(text) or ulf.read(text)")
    taxonomy = Taxonomy.of(facts)
    rules = RULES if rules is None else [chosen("rule", rule, RULES) for rule in rules]
    # Brackets around one item say nothing, and taking that item out would leave an empty list.
    ulf = rewrite(ulf, lambda node: node if isinstance(node, str) else group(*node))
    found: dict[Ulf, Inference] = {}
    premises = [ulf]
    for premise in premises:
        for new in _conclusions(premise, taxonomy):
            if new.rule in rules and new.ulf != ulf and new.ulf not in found:
                found[new.ulf] = new
                premises += [new.ulf] * (new.rule in _CHAINED)
        if len(found) > MAX_CONCLUSIONS:
            raise LimitError(f"the sentence has over {MAX_CONCLUSIONS:,} conclusions")
    return list(found.values())


def _conclusions(ulf: Ulf, taxonomy: Taxonomy) -> Iterator[Inference]:
    """Yields what follows from a ULF by one use of any rule."""
    for sentence in _sentences(ulf):
        filled = fill_holes(sentence, embedded=False)
        plain = uninvert(filled)
        by_rule: dict[str, Iterable[Ulf]] = {"counterfactual": _counterfactuals(filled)}
        if request := list(_requests(sentence)):
            by_rule["request"] = request
        elif "?" in sentence:
            by_rule["question"] = _questions(sentence)
        elif "!" not in sentence:
            by_rule["monotone"] = substitutions(plain, taxonomy)
            if clause := Clause.of(plain):
                by_rule |= {"implicative": _implications(clause), "attitude": _attitudes(clause)}
        yield from (Inference(new, rule) for rule, news in by_rule.items() for new in news)


def _sentences(ulf: Ulf) -> Iterator[tuple[Ulf, ...]]:
    """Yields the separate sentences of a `multi-sent` or a conjunction, or else the ULF itself."""
    if isinstance(ulf, str):
        return
    items = [item for item in ulf if item not in ("multi-sent", "and.cc", "but.cc", "so.cc")]
    if 0 < len(items) < len(ulf) and (ulf[0] == "multi-sent" or class_of(items[0]) == "St"):
        yield from (sentence for item in items for sentence in _sentences(item))
    else:
        yield ulf


def _counterfactuals(sentence: Ulf) -> Iterator[Ulf]:
    """Yields the denial of each counterfactual wish, condition and consequent in a sentence."""
    is_question = bool({"?", ".?"} & set(sentence))
    for _, node in walk(sentence):
        if isinstance(node, str):
            continue
        for condition in filter(_is_condition, node):
            antecedent = condition[1] if suffix(condition[0]) == "ps" else condition
            rest = [item for item in node if item != condition]
            is_clause = bool(rest) and class_of(group(*rest)) not in ("V", "Vt")
            results = list(_unreal(group(*rest) if is_clause else sentence, ("cf",)))
            conditions = list(_unreal(antecedent, _BACKSHIFTED if results else ("cf",)))
            yield from map(_denial, conditions)
            # "If I were to go" leaves open what will happen if I do not.
            if conditions and not (conditions[0].is_future or is_question):
                yield from map(_denial, results)
        if node[0] == "wish.v" or node[0][1:] == ("wish.v",):
            tenses = _BACKSHIFTED if node[0][0] == "pres" else ("cf",)
            for item in node[1:]:
                if item[0] in ("tht", "that") and item[1:]:
                    yield from map(_denial, _unreal(item[1], tenses))


def _unreal(ulf: Ulf, tenses: tuple[str, ...]) -> Iterator[Clause]:
    """Yields the clauses of a ULF that have one of `tenses`."""
    clauses = map(Clause.of, _sentences(uninvert(ulf)))
    return (clause for clause in clauses if clause and clause.tense in tenses)


def _denial(clause: Clause) -> Ulf:
    """Returns the fact that a counterfactual implies: *I were rich* gives *I am not rich*."""
    conditions = filter(_is_condition, clause.modifiers)
    return clause.dropping("only.adv-s", "then.adv-s", *conditions).actual().negated().ulf


def _is_condition(node: Ulf) -> bool:
    """Tells whether a ULF is an *if* clause, or an inverted condition such as *had I known*."""
    if isinstance(node, str) or len(node) < 2:
        return False
    if suffix(node[0]) == "ps":
        return parts(str(node[0])).stem.strip("{}") in ("if", "if_only")
    fronted = [("cf", verb) for verb in ("perf", "were.v", "be.v", "be-to.aux-s")]
    return node[0] in fronted and len(node) > 2 and class_of(node[1]) == "T"


def _requests(sentence: tuple[Ulf, ...]) -> Iterator[Ulf]:
    """Yields what the speaker wants and expects, if a question is a request like *could you go*."""
    inverted = any(is_inverted(node) for _, node in typed(sentence).walk())
    clause = Clause.of(uninvert(sentence)) if inverted else None
    if not (clause and clause.subject in _ADDRESSEES and is_auxiliary(clause.finite)):
        return
    polite = any(modifier in _PLEASE for modifier in clause.modifiers)
    modal, verb = parts(str(clause.finite)).stem, main_verb(clause.predicate)
    if modal not in _MODALS or verb is None or any(map(_is_condition, clause.modifiers)):
        return
    # "Can you swim?" asks about a skill, and "Can you pass me the salt?" does not.
    skill = (modal, clause.tense) == ("can", "pres") and not _PARTICULAR & set(atoms(sentence))
    state = parts(atoms(at(clause.predicate, verb))[-1]).stem in _STATES
    if (not polite and (skill or state)) or "perf" in atoms(clause.predicate)[:4]:
        return
    clause = clause.dropping(*_PLEASE, "not", "?")
    action = group(*(item for item in clause.predicate if item != (clause.tense, clause.finite)))
    if clause.head[1:]:
        return
    yield "i.pro", (("pres", "want.v"), clause.subject, ("to", action))
    yield "i.pro", (("pres", "expect.v"), ("that", (clause.subject, with_tense(action, "pres"))))


def _questions(sentence: tuple[Ulf, ...]) -> Iterator[Ulf]:
    """Yields what asking a question implies of speaker and hearer, and what it presupposes."""
    items = [item for item in sentence if item != "?" and item[0] != "voc"]
    asked = _declarative(group(*items or sentence[:1]))
    if class_of(asked) in ("Vt", "V", "T", "N", "A", "P", "F"):  # A fragment, such as "And you?"
        return
    words = {a for a in _main_atoms(asked) if a in _SOME or a == "how.mod-a"}
    question = ("ans-to" if words else "whether", asked)
    yield "i.pro", (("pres", "want.v"), ("to", ("know.v", question)))
    yield "you.pro", (_PROBABLY, (("pres", "know.v"), question))
    yield "i.pro", (("pres", "expect.v"), "you.pro", ("to", ("tell.v", "me.pro", question)))
    if words and words <= _SOME.keys():
        yield _answered(uninvert(fill_holes(asked, embedded=False)))


def _answered(ulf: Ulf) -> Ulf:
    """Returns a ULF with an indefinite, such as *someone*, in place of each question word."""
    if isinstance(ulf, str):
        return _SOME.get(ulf, ulf)
    return ulf if ulf[0] in _CLOSED else tuple(map(_answered, ulf))


def _declarative(ulf: Ulf) -> Ulf:
    """Returns a question in the word order of an indirect one, as in *what Tom saw*."""
    if ulf[0] == "sub" and len(ulf) == 3:
        return "sub", ulf[1], _declarative(ulf[2])
    clause = Clause.of(uninvert(ulf))
    return clause.without_do_support().ulf if clause else uninvert(ulf)


def _main_atoms(ulf: Ulf) -> list[str]:
    """Returns the atoms outside embedded questions and quotations."""
    if isinstance(ulf, str):
        return [ulf]
    return [] if ulf[0] in _CLOSED else [a for item in ulf for a in _main_atoms(item)]


def _frame(clause: Clause) -> tuple[str, list[Ulf]]:
    """Returns the stem of the main verb, or of the adjective after *be*, and its arguments."""
    path = main_verb(clause.predicate)
    if path is None:
        return "", []
    verb = atoms(at(clause.predicate, path))[-1]
    later = [node for place, node in spine(clause.predicate) if place > path]
    for node in later if verb == "be.v" else ():
        if suffix(adjective := node if isinstance(node, str) else node[0]) == "a":
            return parts(str(adjective)).stem, [*(node[1:] if node != adjective else ()), *later]
    return parts(verb).stem + "_out" * ("out.adv-a" in later), later


def _is_asserted(clause: Clause) -> bool:
    """Whether a clause says what happens, rather than what may, or would."""
    auxiliaries = {node for _, node in spine(clause.predicate) if is_auxiliary(node)}
    plain = auxiliaries <= {"do.aux-s", "will.aux-s", "perf"}
    return plain and clause.tense != "cf" and not any(map(_is_condition, clause.modifiers))


def _implications(clause: Clause) -> Iterator[Ulf]:
    """Yields the complement of a factive or implicative verb, or its denial, where one follows."""
    stem, arguments = _frame(clause)
    controller = clause.subject
    for argument in arguments:
        if argument[0] == "from.p-arg" and argument[1:]:
            argument = argument[1]
        if argument[0] in ("that", "tht") and (stem, "clause") in SIGNATURES:
            yield from argument[1:2]
        elif argument[0] in ("to", "ka") and argument[1:] and (stem, "verb") in SIGNATURES:
            if argument[0] == "to" or stem not in ("remember", "forget"):
                yield from _implied(clause, SIGNATURES[stem, "verb"], controller, argument[1])
            return
        elif class_of(argument) == "T":
            controller = _NOMINATIVES.get(argument, argument)


def _implied(clause: Clause, signs: str, controller: Ulf, action: Ulf) -> Iterator[Ulf]:
    """Yields that `controller` does or does not do `action`, if the verb's signature says which."""
    sign = signs[clause.is_negated]
    nobody = atoms(clause.subject)[0] in NEGATIVE
    if sign == "o" or not _is_asserted(clause) or (nobody and "o" in signs):
        return
    if clause.finite in ("will.aux-s", "perf"):
        predicate: Ulf = ((clause.tense, clause.finite), action)
    else:
        predicate = with_tense(action, clause.tense)
    hedges = tuple(a for a in clause.modifiers if suffix(a) == "adv-s" and a != "never.adv-s")
    if implied := Clause.of((*hedges, controller, predicate)):
        yield (implied if sign == "+" else implied.denied()).ulf


def _attitudes(clause: Clause) -> Iterator[Ulf]:
    """Yields what a report of speech implies about the speaker's beliefs and aims."""
    stem, arguments = _frame(clause)
    passive = "pasv" in atoms(clause.predicate)[:4]
    if stem not in _SAYING or clause.is_negated or passive or not _is_asserted(clause):
        return
    said = next((a[1] for a in arguments if a[0] in ("that", "tht") and a[1:]), None)
    for argument in arguments:
        role = argument[1] if argument[0] == "adv-a" and argument[1:] else argument
        if said is None and role[0] in ("as.p", "as.p-arg") and role[1:]:
            quality = ("=", role[1]) if class_of(role[1]) == "T" else role[1]
            said = arguments[0], (("pres", "be.v"), quality)
    if said is None:
        return
    speaker, claim = clause.subject, ("that", said)
    hearers = ("k", ("plur", "hearer.n"))
    yield speaker, (_PROBABLY, (("pres", "believe.v"), claim))
    yield speaker, ((clause.tense, "assert.v"), claim)
    yield speaker, (_PROBABLY, (("pres", "want.v"), hearers, ("to", ("believe.v", claim))))
    if stem == "report":
        yield _PROBABLY, said
