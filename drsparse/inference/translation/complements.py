"""Embeds what a text mentions without asserting it, then adds what its governor implies of it."""

from drsparse.inference.lexicon import ENGLISH, Concept, is_veridical
from drsparse.inference.translation.graph import EXACT, NOT, TENSES, UPWARD, Box, Fact, Node
from drsparse.inference.translation.reading import Text
from drsparse.inference.translation.times import add_aspect


def suspend(text: Text) -> None:
    """Moves what a text does not assert into boxes of its own.

    That is each complement, question and command, and each verb with an adverb such as *allegedly*.
    A complement's box is labelled with its form, as in `Proposition_to`.
    """
    for node in text.nodes("nvar"):
        direction = ENGLISH["direction"].get(node.lemma, EXACT)
        for noun in text.nodes("n") if node.lemma in ("almost", "nearly") else ():
            if noun.start == node.place + 1 and noun.box.kind == NOT:
                direction = UPWARD  # `Almost all dogs` is a share of just the dogs.
                node.qualify(*noun.description)
        for box in node.held():
            form = _clause_form(text, box)
            box.kind, box.label = direction if form == "that" else EXACT, f"Proposition_{form}"
        _suspend_complements(text, node, direction)
        _suspend_object(node, UPWARD if direction == EXACT else direction)
        is_doubtful = node.pos == "r" and not node.held() and not is_veridical(node.concept)
        for use in node.uses()[:1] if is_doubtful else ():
            use.remove()
            _embed(node, [use.source], direction, "Proposition_that")
    for verb in text.nodes("v"):
        if not verb.tense and any(n.place == verb.place for n in verb.targets() if n.constant):
            outer = next(box for box in verb.around() if box.kind != NOT)
            _embed(Node(outer, concept=Concept("request", "x")), [verb], UPWARD)
        elif verb.tense and any(_may_be_none(text, role) for role in verb.roles()):
            _embed(Node(verb.box, concept=Concept("standard", "x")), [verb], EXACT)
    for number in {n for n, word in zip(text.sentences, text.words, strict=True) if word == "?"}:
        asked = [n for n in text.nodes("nvar") if n.sentence == number and not n.constant]
        _embed(Node(text.top, concept=Concept("question", "x")), asked, EXACT)


def _may_be_none(text: Text, role: Fact) -> bool:
    """Tells whether a role is part of a comparison that leaves open whether its verb happened.

    Neither *more than Bo lost* nor *lost fewer than Bo* says that anything was lost.
    """
    fewer = (n for n in role.target.targets("Quantity") if n.word in ("fewer", "less"))
    is_fewer = any(not any(t.constant or t.has("EQU") for t in n.targets("LES")) for n in fewer)
    is_standard = role.label == "Actor" and text.at(role.target.start - 1) == "than"
    return is_fewer or (is_standard and not any(n.has("size >") for n in role.source.targets()))


def _embed(holder: Node, seeds: list[Node], kind: str, label: str = "Proposition") -> None:
    """Moves `seeds` and what is linked to them into a new box, which `holder` governs."""
    outer = holder.box if all(holder.box in seed.around() for seed in seeds) else seeds[0].box
    scope = outer.scope(seeds, {holder, *holder.targets()} - {*seeds})
    Box(holder.box, label, (holder,), kind).take(scope)


def _clause_form(text: Text, box: Box) -> str:
    """Returns the word that labels a complement's box for the prover: `that`, or a question word.

    `If` counts as `whether`, so that the two give one predicate.
    """
    start = box.source.place
    end = min((n.place for n in box.walk() if isinstance(n, Node) and n.place > start), default=0)
    asking = (word for word in text.words[start + 1 : end + 1] if word in ENGLISH["question_word"])
    is_open = any(node.constant == '"?"' for fact in box.walk() for node in fact.arguments)
    return next(asking, "what" if is_open else "that").replace("if", "whether")


def _suspend_complements(text: Text, governor: Node, direction: str) -> None:
    """Embeds the verbs that are arguments of `governor`, as *go* is in *wants to go*."""
    is_awaited = any(node.has("future") for node in (governor, *governor.sources()))
    groups: dict[tuple[str, str], list[Node]] = {}
    for role in governor.roles() if governor.lemma != "only" else ():
        head = role.target
        is_clause = head.pos == "v" or (governor.pos == "v" and head.roles("AttributeOf"))
        is_recalled = head.place < governor.place and head.tense
        is_future = is_awaited and role.label in ("TIN", "TSU", "Time")
        if is_clause and not is_recalled and (is_future or role.label not in ENGLISH["asserting"]):
            form = governor.word if is_future else _verb_form(text, head)
            is_purpose = (role.label, form) == ("Goal", "to") and not _signature(governor, form)
            groups.setdefault((UPWARD if is_purpose else direction, form), []).append(head)
            role.remove()
    for (kind, form), heads in groups.items():
        _embed(governor, heads, kind, f"Proposition_{form}")


def _verb_form(text: Text, verb: Node) -> str:
    """Returns `to`, `ing` or `bare`, or the preposition or question word that introduces a verb."""
    place = verb.place - 1
    while text.at(place).endswith("ly") or text.at(place) in ("be", "being", "not"):
        place -= 1
    if text.at(place) == "to" and text.at(place - 1) in ENGLISH["question_word"]:
        return text.at(place - 1)
    if text.at(place) in ENGLISH["preposition"] and place not in text.taken:
        text.taken.add(place)
        return text.at(place)
    if not verb.is_participle and text.at(place) in ("and", "or", "to"):
        return "to"
    return "ing" if verb.is_participle and verb.word.endswith("ing") else "bare"


def _suspend_object(verb: Node, direction: str) -> None:
    """Embeds the object of an intensional verb, which need not exist, as in *seeks a unicorn*.

    So it does for *there was a barn*, since that may exist no longer.
    """
    is_gone = verb.lemma == "be" and verb.tense not in ("", "present") and not verb.has("Actor")
    for role in verb.roles() if verb.pos == "v" else ():
        noun, words = role.target, f"{verb.lemma}_{role.label}".removesuffix("_Undergoer")
        is_alone = [other for other in noun.sources() if other.pos == "v"] == [verb]
        is_own = noun.box is role.box and not noun.constant and noun.place > verb.place
        if is_own and (words in ENGLISH["intensional"] or (is_gone and is_alone)):
            _embed(verb, [noun], direction, "Object")


def _signature(governor: Node, form: str) -> str:
    """Returns the implication signature of a word with this form of complement, if it has one.

    Its two signs say whether the complement is true (`+`), false (`-`) or open (`o`) when the word
    is affirmed, and when it is negated.
    """
    is_plain = governor.concept.qualifier[:1] in ((), ("state",))
    return ENGLISH.get(f"signature_{form}", {}).get(governor.lemma, "") if is_plain else ""


def apply_signatures(text: Text) -> None:
    """Adds what an implicative or factive verb implies, as *managed to go* implies *went*.

    Each implication is conditional on a `signature` atom. That atom is then an axiom, so that a
    proof which needs it lists it.
    """
    for box in reversed([box for box in text.facts() if isinstance(box, Box) and box.arguments]):
        governor, home, form = box.source, box.box, str(box.label).partition("_")[2]
        if not (signature := _signature(governor, form)):
            continue
        rest = [item for item in home.items if item is not governor and item not in governor.facts]
        is_alone = all(type(item) is not Box and getattr(item, "pos", "") != "v" for item in rest)
        extras = {fact.label for fact in governor.facts} - {"Actor", "AttributeOf", *TENSES}
        if signature[1] != "o" and home.kind == NOT and is_alone and extras == {box.label}:
            _imply(box, f"not {governor.lemma} {form}", signature[1], home.box, rest)
        _imply(box, f"{governor.lemma} {form}", signature[0], home, [])


def _imply(complement: Box, name: str, sign: str, outer: Box, context: list[Fact]) -> None:
    """Adds to `outer` that a complement is true or false, by `sign`, wherever `context` holds."""
    Fact(exception := Box(outer, kind=NOT), "signature", (Node(constant=f'"{name}"'),))
    implied = Box(exception, kind=NOT) if sign == "+" else exception
    governor, twins = complement.source, exception.copy(context, {})
    is_ongoing = governor.lemma in ENGLISH["imperfective"] and not name.endswith("bare")
    for node, twin in implied.copy(complement.items, twins).items():
        if node.box is complement and node.pos == "v" and governor.tense and not node.tense:
            twin.say(governor.tense)
            add_aspect(twin, is_ongoing=is_ongoing)
