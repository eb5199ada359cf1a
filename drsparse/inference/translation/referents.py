"""Who is who: names, pronouns, definite descriptions, coordination and the copula."""

from collections.abc import Iterator

from drsparse.inference.lexicon import ENGLISH, Concept
from drsparse.inference.translation.graph import ANYTHING, NOT, Box, Fact, Node, remove
from drsparse.inference.translation.phrases import describe, phrase
from drsparse.inference.translation.reading import Text

_PARTICIPANTS = {'EQU "speaker"': '"I"', 'EQU "hearer"': '"you"', 'Sub "speaker"': '"we"'}


def drop_placeholders(text: Text) -> None:
    """Removes the referents of *there* in *there is*, *it* in *it rains*, and *other*."""
    for node in (node for node in text.nodes("n") if node.lemma == "entity"):
        for other in (others := node.sources("NEQ") if node.word.endswith("other") else []):
            other.say("other")
        if others or any(verb.pos == "v" for verb in node.sources("EQU")):
            node.remove()


def take_names(text: Text) -> Iterator[tuple[Concept, str]]:
    """Makes a constant of each name, and of each pronoun that has no antecedent.

    It yields each constant with the concept that the parser gave it.
    """
    for noun in text.nodes("n"):
        for role in noun.roles("Name", "EQU", "Sub"):
            name = role.target.constant.lower().replace('"?"', "") * (role.label == "Name")
            own = _PARTICIPANTS.get(f"{role.label} {role.target.constant}", name)
            if own and not noun.constant:
                noun.constant = own
                role.remove()
        if not (noun.constant or noun.roles()) and noun.word in ENGLISH["same_pronoun"]:
            _make_constant(text, noun, ENGLISH["same_pronoun"][noun.word])
        if noun.constant and noun.lemma != "entity":
            yield noun.concept, noun.constant
            noun.concept = ANYTHING


def _make_constant(text: Text, noun: Node, *words: str) -> None:
    """Gives a noun the constant that some words spell, numbered if its sentence has that already.

    A sentence that says *the man* twice, with no link between them, may mean two men.
    """
    name, own = " ".join(words), (n for n in text.nodes("n") if n.sentence == noun.sentence)
    count = sum(other.constant.strip('"').partition(" #")[0] == name for other in own)
    noun.constant = f'"{name} #{count + 1}"' if count else f'"{name}"'


def take_definites(text: Text) -> Iterator[tuple[str, str]]:
    """Makes a constant of each definite that depends on no variable, and resolves anaphora.

    It yields the words of each anaphor and of its antecedent. Each definite's description is copied
    to `Text.presupposed`.
    """
    phrases = {noun: phrase(text, noun) for noun in text.nodes("n") if not noun.constant}
    for noun, nodes in phrases.items():
        noun.description = describe(text, nodes)
        is_linked = noun.uses("Compound") or noun.roles("ANA", "Sub") or noun.has("NEQ", "other")
        is_thing = noun.concept.name not in ("time.n.08", "quantity.n.01", ANYTHING.name)
        is_open = any(_is_bound(n, noun) or (n.pos == "v" and n in noun.targets()) for n in nodes)
        if _is_definite(noun) and is_thing and not (is_linked or is_open):
            _make_constant(text, noun, "the", *noun.description)
    for link in text.facts("ANA"):
        anaphor, antecedent = link.arguments
        link.remove()
        if anaphor.constant or anaphor is antecedent:
            continue
        if antecedent.constant or antecedent.box in link.around():
            words = antecedent.constant.strip('"') or " ".join(antecedent.description)
            yield " ".join([*anaphor.opening, anaphor.word or anaphor.lemma]), words
            anaphor.say(anaphor.concept if _is_definite(anaphor) else ANYTHING)
            anaphor.merge(antecedent)
        else:
            _make_constant(text, anaphor, anaphor.word or "it")
    for noun in (noun for noun in phrases if noun.constant.startswith('"the ')):
        own = [node for node in phrases[noun] if node in noun.box.items]
        facts = (f for node in own for f in node.facts if f.source is node and f.box is noun.box)
        kept = [fact for fact in facts if fact.target in own or fact.target.constant]
        text.presupposed.setdefault(noun, Box()).copy([*own, *kept], {})


def _is_definite(noun: Node) -> bool:
    first = "".join(noun.opening[:1])
    is_open = first in ENGLISH["determiner"] and first not in ENGLISH["possessive"]
    return first in ENGLISH["definite"] or (noun.opens_with("possessive") and not is_open)


def _is_bound(node: Node, noun: Node) -> bool:
    """Tells whether a part of a noun's phrase is a variable of some scope around it."""
    is_weak = node in noun.targets("Of") and not _is_definite(node)  # `The owner of a dog`.
    scopes = noun.around()[0 if is_weak or 0 <= node.place < noun.start else 1 : -1]
    meant = [*node.targets("ANA"), node][0]
    return not meant.constant and (meant is not node or node.box in scopes)


def open_portions(text: Text) -> None:
    """Gives a portion the concept of its whole: a group of men are men, as is one of the men."""
    for fact in text.facts("Of", "SubOf"):
        part, whole = fact.arguments
        is_bare = not (whole.constant or whole.opens_with("determiner") or whole.roles("Sub"))
        is_near = part.place < whole.place and whole.box is fact.box
        if fact.label == "Of" and part.lemma in ENGLISH["portion"] and is_bare and is_near:
            fact.change(whole.concept, whole)
            part.is_plural |= whole.is_plural
            whole.merge(part)
        elif fact.label == "SubOf" and part.lemma == "entity" and whole.is_plural:
            part.say(whole.concept)


def distribute(text: Text) -> None:
    """Copies what is said of *Ann and Bo* for each of them, unless they do it together."""
    for group in (pending := list(text.nodes("n"))):
        links = [role for role in group.roles("Sub") if role.target.box]
        if len(members := [link.target for link in links]) < 2 or group.lemma != "entity":
            continue
        if group.box.kind == NOT and members[0].opens_with("universal"):
            parts = [group.box.part(phrase(text, member)) for member in members]
            none = Box(group.box, kind=NOT)  # `Every cat and dog` is every cat or dog.
            for link, part in zip(links, parts, strict=True):
                link.label = "EQU"
                Box(none, kind=NOT).take(part)
        elif not _is_collective(group):
            remove(links)
            for use in (use for use in group.uses() if use.source.pos == "n"):
                for member in members:
                    Fact(use.box, use.label, (use.source, member))
                use.remove()
            group.place = min(member.place for member in members)
            scope = group.box.scope([group], members)
            for member in members[1:]:
                pending += group.box.copy(scope, {group: member}).values()
            group.merge(members[0])


def _is_collective(group: Node) -> bool:
    """Tells whether something is said of a coordination that may not hold of each member."""
    sources = group.sources()
    others = [other for source in sources for other in source.targets() if other is not group]
    predicates = [n for verb in sources if verb.lemma == "be" for n in verb.targets("Undergoer")]
    is_related = len(set(sources)) < len(sources) or group.uses("between", "among", "SubOf", "NEQ")
    is_joint = any(node.lemma in ENGLISH["collective"] for node in sources + others)
    is_summed = group.uses("Actor", "AttributeOf") and any(each.has("Quantity") for each in others)
    is_one = any(node is not group and not node.is_plural for node in predicates)
    return bool(is_related or is_joint or is_summed or is_one)


def drop_copulas(text: Text) -> None:
    """Replaces present-tense *be* by an equation, or by a preposition said of its subject.

    Any other tense keeps its event, since *was* says nothing of today.
    """
    for verb in (verb for verb in text.nodes("v") if verb.lemma == "be"):
        verb.concept = Concept("be", "x", qualifier=verb.concept.qualifier)
        arguments = verb.roles("Actor") + verb.roles("Undergoer")
        ends = [role.target for role in arguments]
        others = [role for role in verb.roles() if role not in arguments]
        if verb.tense not in ("", "present"):
            if len(ends) == 1 and not others and any(v.pos == "v" for v in ends[0].sources()):
                verb.remove()  # `There was a dog that barked`.
            continue
        for predicate in ends[1:]:
            Fact(verb.box, "EQU", (ends[0], predicate))
        for role in others if len(ends) == 1 else ():
            if str(role.label).isidentifier() and str(role.label).islower():  # A preposition.
                role.change(role.label, *ends, role.target)
        is_bare = all(fact in arguments or fact.label == "present" for fact in verb.facts)
        if ends and is_bare and not verb.concept.qualifier:
            verb.remove()
