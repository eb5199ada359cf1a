"""Renames each role after the preposition or the grammatical function that marks it.

VerbNet's roles suit proofs badly. They make one `Destination` of *to* and *towards*, and they
differ between verbs that WordNet relates.
"""

from drsparse.inference.lexicon import ENGLISH
from drsparse.inference.translation.graph import Fact, Node
from drsparse.inference.translation.reading import Text

_ARGUMENTS = list(ENGLISH["argument_role"])  # The likeliest subject comes first.


def merge_role_nouns(text: Text) -> None:
    """Merges a person with their `Role` or `Title`, so that *teacher* is said of the person."""
    for fact in text.facts("Role", "Title"):
        person, role = fact.arguments
        if person.place == role.place and not person.has("Name"):
            person.concept = role.concept
        person.role, person.is_plural = role.concept, person.is_plural or role.is_plural
        fact.change(role.concept, person)
        role.merge(person)


def name_roles(text: Text) -> None:
    """Relabels each role with its preposition, or as `Actor`, `Undergoer`, `Of` and the like."""
    for fact in text.facts(*ENGLISH["place_role"]):  # The place in `under a tree` is `under`.
        place = fact.source.place
        first = place - (text.at(place - 1) in ("in", "on") and place - 1 not in text.taken)
        for use in fact.source.uses() if place >= 0 and fact.source.lemma == "location" else ():
            marker = _take(text, range(first, max(fact.target.start, place + 1)))
            use.change(marker, use.source, fact.target)
            fact.source.remove()
    roles = []
    for fact in [use for node in text.nodes("nar") for use in node.uses()]:
        (source, target), label = fact.arguments, str(fact.label)
        is_list = source.lemma == "entity" or source.word in ENGLISH["coordinator"]
        if target.pos == "r" and label != "Degree":  # The adverb tells a time from a manner.
            fact.label = "Manner"
        elif (source.pos, target.pos) == ("n", "a") and label in ("Attribute", "Colour"):
            fact.change("AttributeOf", target, source)
        elif target.pos == "n" and label[0].isupper() and label not in ENGLISH["logical_role"]:
            is_free = source.pos == "n" and all(other.pos != "v" for other in source.sources())
            if is_free and 0 <= target.place < source.start and _prepositions(text, source):
                fact.change(label, target, source)  # The PMB gives `a man in a hat` to the hat.
            roles += [] if label == "Sub" and is_list else [fact]
    for fact, span in [(fact, _prepositions(text, fact.target)) for fact in roles]:
        is_marked = span and _can_mark(fact)
        fact.label = _marked(fact, _take(text, span)) if is_marked else _unmarked(text, fact)
    for verb in text.nodes("v"):
        _name_arguments(text, verb)


def _prepositions(text: Text, noun: Node) -> range:
    """Returns the places of the unused prepositions just before a noun's phrase, as in *out of*."""
    first = noun.start
    while text.at(first - 1) in ENGLISH["preposition"] and first - 1 not in text.taken:
        first -= 1
        if text.at(first) not in ("of", "to", "from") and text.at(first - 1) != "from":
            break
    return range(first, noun.start)


def _take(text: Text, span: range) -> str:
    """Marks some words as accounted for, and returns the label that they spell."""
    text.taken.update(span)
    return ENGLISH["same_preposition"].get(words := "_".join(map(text.at, span)), words)


def _can_mark(fact: Fact) -> bool:
    """Tells whether the preposition before a role's target can be that role's own.

    In *near a dog that barks*, *near* does not mark the dog's role in the barking.
    """
    source, target = fact.arguments
    is_first = not any(0 <= other.place < target.start for other in target.sources())
    is_adjunct = source.pos != "n" and fact.label not in (*ENGLISH["subject_role"], "AttributeOf")
    return source.place < target.start or (source.place >= target.place and is_first and is_adjunct)


def _marked(fact: Fact, marker: str) -> str:
    """Returns the label of a role that has the preposition `marker`."""
    source, target = fact.arguments
    if fact.label == "Time" and target.concept.name == "time.n.08" and marker in ("in", "on", "at"):
        return "Time"
    if (marker, source.pos) == ("by", "v") and fact.label in ENGLISH["subject_role"]:
        return marker if source.word.endswith("ing") else "Actor"  # Only a passive has an agent.
    return "Of" if (marker, source.pos) == ("of", "n") else marker


def _unmarked(text: Text, fact: Fact) -> str:
    """Returns the label of a role that has no preposition."""
    (source, target), label = fact.arguments, str(fact.label)
    if source.pos == "a" and label in ENGLISH["bearer_role"] and not source.has("AttributeOf"):
        return "AttributeOf"
    is_object = label in ENGLISH["object_role"] and 0 <= source.place == target.start - 1
    if is_object and source.pos == "v" and target.word not in ENGLISH["veridical_adverb"]:
        return "Destination"  # As in `visited Peru` and `attended a meeting`.
    if source.pos != "n" or not 0 <= target.place < source.place or label in ("Time", "Context"):
        return {"Recipient": "to", "Beneficiary": "for"}.get(label, label)
    is_owned = any(w in ENGLISH["possessive"] for w in text.words[target.place : source.place])
    return "Of" if is_owned else "from" if label == "Source" else "Compound"


def _name_arguments(text: Text, verb: Node) -> None:
    """Relabels a verb's active subject as `Actor`, and its first other argument as `Undergoer`."""
    own = [role for label in _ARGUMENTS for role in verb.roles(label) if role.target.pos == "n"]
    before = (text.at(verb.place - step) for step in range(1, 4))
    auxiliary = next((w for w in before if w not in ENGLISH["midverb"] and w[-2:] != "ly"), "")
    is_reduced = verb.is_participle and not verb.tense and auxiliary not in ENGLISH["have"]
    is_gerund = verb.word.endswith("ing")
    is_passive = (is_reduced or auxiliary in ENGLISH["be"]) and not is_gerund and verb.lemma != "be"
    if verb.has("Agent", "Pivot") or verb.place < 0:
        subjects = [role for role in own[:1] if role.label in _ARGUMENTS[:4] or len(own) > 1]
    else:  # The nearest noun before it, or else the one after, as in `a barking dog`.
        subjects = [role for role in own[:1] if is_gerund and role.target.start <= verb.place]
        earlier = (role for role in own if role.target.place < verb.place and not is_passive)
        subjects += sorted(earlier, key=lambda role: role.target.place)
    for role in subjects[-1:] if not verb.has("Actor") else ():
        role.label = "Actor"
    for role in [role for role in own if role.label != "Actor"][:1]:
        role.label = "Undergoer"


def keep_particles(text: Text) -> None:
    """Adds a fact for each word such as *again* or *up* that the parser gave no referent.

    The fact is about the nearest verb. A word such as *because* relates the verbs on both sides.
    """
    for node in text.nodes("nvar"):  # That of `give up` is in the lemma.
        near = text.words[node.place : node.place + 6]
        text.taken |= {node.place + near.index(w) for w in node.lemma.split("_")[1:] if w in near}
    predicates = list(text.nodes("va"))
    for place, word in enumerate(text.words):
        previous, is_cause = text.at(place - 1), word in ENGLISH["cause"]
        is_repeated = previous in ("and", "or") and word in text.words[:place]
        is_idle = is_repeated or f"{word}_{text.at(place + 1)}" in ENGLISH["idle"]
        is_particle = word in ENGLISH["particle"] or (previous, word) == ("and", "then")
        if (is_particle and not is_idle and place not in text.taken) or is_cause:
            own = [node for node in predicates if node.sentence == text.sentences[place]]
            own = [node for node in own if node.pos == "v" or (is_cause and node.tense)] or own
            before = [node for node in own if node.place < place][-1:]
            after = [node for node in own if node.place > place][:1]
            for node in (after + before if word in ENGLISH["early"] else before + after)[:1]:
                effects = [other for other in before if is_cause and other.box is node.box]
                node.say(f"{word}.particle{'_of' * len(effects)}", *effects)
