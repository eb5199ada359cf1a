"""Random meanings, each with its truth conditions and its text in four dialects.

Of drsparse, only the classes of formulas are used. A presupposition is made in the box where it is
true, and is written at its trigger, in a box of its own or an `alfa`.
"""

import dataclasses
import itertools

from drsparse.logic.first_order import Atom, Connective, Quantifier

NOUNS = ["cat.n.01", "dog.n.01", "male.n.02", "purr.v.01"]


@dataclasses.dataclass
class Referent:
    name: str
    concept: str
    roles: list  # Each is a role, with a referent's name or a constant.
    home: "Box"
    trigger: "Box"


@dataclasses.dataclass(eq=False)
class Box:
    label: str
    referents: list = dataclasses.field(default_factory=list)
    conditions: list = dataclasses.field(
        default_factory=list
    )  # Each is an operator with its parts.
    sequel: "Box | None" = None


def random_meaning(rng, depth=2):
    numbers = itertools.count(1)
    top = Box("b0")

    def referent(box, scope, is_presupposed=False):
        number, home, roles = next(numbers), top, []
        if scope and rng.random() < 0.6:
            other = rng.choice(scope)
            roles, home = [(rng.choice(["Agent", "Theme"]), other.name)], other.home
        if rng.random() < 0.25:
            roles.append(rng.choice([("Name", f'"tom{number}"'), ("EQU", '"speaker"')]))
        # A word of its own leaves a presupposition no antecedent to be bound to.
        concept = f"king{number}.n.01" if is_presupposed else rng.choice(NOUNS)
        new = Referent(f"x{number}", concept, roles, home if is_presupposed else box, box)
        new.home.referents.append(new)
        return new

    def fill(box, scope, depth):
        guests = []
        while rng.random() < 0.4:
            guests.append(referent(box, scope + guests, is_presupposed=True))
        own = referent(box, scope)
        own.roles += [("Patient", guest.name) for guest in guests]
        scope = [*scope, *guests, own]
        for _ in range(rng.choice([0, 1, 1, 2]) if depth else 0):
            operator = rng.choice(["not", "not", "imp", "imp", "or", "pos", "nec", "prop"])
            parts = [Box(f"b{next(numbers)}") for _ in range(1 + (operator in ("imp", "or")))]
            inside = fill(parts[0], scope, depth - 1)
            for second in parts[1:]:
                fill(second, inside if operator == "imp" else scope, depth - 1)
            box.conditions.append((operator, own.name, *parts))
        if (depth and rng.random() < 0.3) or rng.random() < 0.1:
            box.sequel = Box(f"b{next(numbers)}")
            return fill(box.sequel, scope, max(0, depth - 1))
        return scope

    fill(top, [], depth)
    return top


def segments(box):
    return [box, *segments(box.sequel)] if box else []


def boxes(box):
    for segment in segments(box):
        yield segment
        for _, _, *parts in segment.conditions:
            yield from (inner for part in parts for inner in boxes(part))


def truth_conditions(box, world=None):
    return Quantifier("exists", *_opened(box, world))


def _opened(box, world):
    names, facts = [], []
    for segment in segments(box):
        for each in segment.referents:
            names.append(each.name)
            facts.append(Atom(each.concept, (each.name,), world))
            for role, target in each.roles:
                facts.append(Atom("=" if role == "EQU" else role, (each.name, target), world))
        facts += [_condition(world, *condition) for condition in segment.conditions]
    return tuple(names), Connective("and", tuple(facts))


def _condition(world, operator, holder, *parts):
    if operator in ("not", "or"):
        return Connective(operator, tuple(truth_conditions(part, world) for part in parts))
    if operator == "imp":
        names, antecedent = _opened(parts[0], world)
        sides = antecedent, truth_conditions(parts[1], world)
        return Quantifier("forall", names, Connective("implies", sides))
    if operator == "prop":
        return truth_conditions(parts[0], holder)
    other = f"w{parts[0].label}"
    sides = Atom("accessible", (other,), world), truth_conditions(parts[0], other)
    quantifier, connective = ("forall", "implies") if operator == "nec" else ("exists", "and")
    return Quantifier(quantifier, (other,), Connective(connective, sides))


def _triggered(top):
    """Returns the referents that are written at each box, in the order in which they were made."""
    referents = sorted(
        (r for box in boxes(top) for r in box.referents), key=lambda r: int(r.name[1:])
    )
    return {box: [each for each in referents if each.trigger is box] for box in boxes(top)}


def _is_presupposed(referent):
    return referent.concept.startswith("king")


def _referent_clauses(label, referent):
    lemma, sense = referent.concept.split(".", 1)
    yield f"{label} REF {referent.name}"
    yield f'{label} {lemma} "{sense}" {referent.name}'
    yield from (f"{label} {role} {referent.name} {target}" for role, target in referent.roles)


def early_clauses(top, rng):
    """As in PMB 2.2.0: nesting operators, boxes around discourses, and loose presuppositions."""

    def outer(box):
        return f"{box.label}0000" if box.sequel else box.label

    lines, firsts = [], [top]
    for box, referents in _triggered(top).items():
        for each in referents:
            label = f"b{each.name[1:]}" if _is_presupposed(each) else box.label
            lines += _referent_clauses(label, each)
        for operator, holder, *parts in box.conditions:
            symbol = {"or": "DIS", "prop": f"PRP {holder}"}.get(operator, operator.upper())
            lines.append(f"{box.label} {symbol} {' '.join(map(outer, parts))}")
            firsts += parts
    for first in (box for box in firsts if box.sequel):
        labels = [segment.label for segment in segments(first)]
        lines += [f"{outer(first)} DRS {label}" for label in labels]
        lines += [f"{outer(first)} CONTINUATION {a} {b}" for a, b in itertools.pairwise(labels)]
    return "\n".join(lines)


def late_clauses(top, rng):
    """As in PMB 4.0.0: relations between boxes, in any order, and in the short forms too."""
    lines, triggered = [], _triggered(top)
    for box, referents in triggered.items():
        for each in referents:
            label = f"b{each.name[1:]}" if _is_presupposed(each) else box.label
            lines += _referent_clauses(label, each)
            lines += [f"{label} PRESUPPOSITION {box.label}"] * _is_presupposed(each)
        for operator, holder, *parts in box.conditions:
            lines += _links(box.label, operator, holder, parts, rng)
        if box.sequel:
            lines.append(
                f"{box.label} {rng.choice(['CONTINUATION', 'CONTRAST'])} {box.sequel.label}"
            )
    # The corpus also has boxes that are presupposed by a box inside them.
    lines.append(f"b0 PRESUPPOSITION {rng.choice([*triggered][1:] or [Box('b9999')]).label}")
    rng.shuffle(lines)
    return "\n".join(lines)


def _links(label, operator, holder, parts, rng):
    first, second = parts[0].label, parts[-1].label
    # In a short form, a segment that follows a box is outside the conditional or disjunction.
    is_whole = [not (b.sequel or any(c[0] in ("imp", "or") for c in b.conditions)) for b in parts]
    if operator == "imp":
        forms = [[f"{label} CONDITION {first}", f"{first} CONSEQUENCE {second}"]]
        if is_whole[0]:
            forms.append([f"{label} RESULT {first}", f"{first} CONSEQUENCE {second}"])
        if is_whole[1]:
            forms.append([f"{label} RESULT {second}", f"{second} PRECONDITION {first}"])
        return rng.choice(forms)
    if operator == "or" and is_whole[0] and rng.random() < 0.5:
        return [f"{label} RESULT {first}", f"{first} ALTERNATION {second}"]
    if operator == "or":
        both = f"{first}0000"
        return [f"{label} RESULT {both}", *(f"{both} ALTERNATION {b}" for b in (first, second))]
    names = {"not": "NEGATION", "pos": "POSSIBILITY", "nec": "NECESSITY"}
    return [f"{label} {names.get(operator, f'Proposition {holder}')} {first}"]


def term(top, rng):
    """As in the GMB, with an `alfa` for each presupposition. It has no constants."""
    triggered, labels = _triggered(top), itertools.count(1)
    for referents in triggered.values():
        for each in referents:
            each.roles = [(role, target) for role, target in each.roles if target[0] != '"']

    def drs(referent, conditions=()):
        lemma, sense = referent.concept.split(".", 1)
        roles = [f"role({referent.name}, {target}, {role})" for role, target in referent.roles]
        items = [f"pred({referent.name}, {lemma}, {sense})", *roles, *conditions]
        return f"drs([{referent.name}], [{', '.join(items)}])"

    def segment(box):
        *guests, own = triggered[box]
        conditions = [
            f"{operator}({', '.join([holder] * (operator == 'prop') + list(map(whole, parts)))})"
            for operator, holder, *parts in box.conditions
        ]
        text = drs(own, conditions)
        for guest in reversed(guests):
            text = f"alfa(def, {drs(guest)}, {text})"
        return text

    def whole(box):
        if not box.sequel:
            return segment(box)
        names = {each: f"k{next(labels)}" for each in segments(box)}
        parts = ", ".join(f"lab({name}, {segment(each)})" for each, name in names.items())
        pairs = itertools.pairwise(names.values())
        return f"sdrs([{parts}], [{', '.join(f'rel({a}, {b}, continuation)' for a, b in pairs)}])"

    return whole(top)


def sbn(top, rng):
    """As in PMB 5: a presupposition is a name in place, unless it depends on a local referent."""
    rows, opened = [], itertools.count(1)
    homes = {each.name: each.home for box in boxes(top) for each in box.referents}
    for box in boxes(top):
        for each in box.referents:
            each.roles = [(role, target) for role, target in each.roles if target[0] != '"']
            each.concept = each.concept.replace("male.n.02", "owl.n.01")
            each.roles += [("Name", f'"{each.concept[:-5]}"')] * _is_presupposed(each)
            if homes[each.name] not in segments(top):
                each.trigger = each.home
    triggered = _triggered(top)

    def write(box, own):
        rows.extend(triggered[box])
        for operator, holder, *parts in box.conditions:
            names = {
                "not": "NEGATION",
                "pos": "POSSIBILITY",
                "nec": "NECESSITY",
                "imp": "CONDITION",
            }
            source = open_box("RESULT", own) if operator == "or" else own
            if operator == "prop":
                inner = open_box("CONTINUATION", None)
                held[holder].append(inner - own)
            else:
                inner = open_box(names.get(operator, "ALTERNATION"), source)
            write(parts[0], inner)
            for second in parts[1:]:
                link = ("CONSEQUENCE", inner) if operator == "imp" else ("ALTERNATION", source)
                write(second, open_box(*link))
        if box.sequel:
            write(
                box.sequel, open_box("CONTINUATION" if box in segments(top) else "CONJUNCTION", own)
            )

    def open_box(relation, source):
        number = next(opened)
        rows.append(f"{relation} <{0 if source is None else number - source}")
        return number

    held = {name: [] for name in homes}
    write(top, 0)
    places = {each.name: n for n, each in enumerate(r for r in rows if isinstance(r, Referent))}

    def row(each):
        roles = [
            f"{role} {places[target] - places[each.name]:+}"
            if target in places
            else f"{role} {target}"
            for role, target in each.roles
        ]
        return " ".join([each.concept, *roles, *(f"Proposition >{n}" for n in held[each.name])])

    return " ".join(each if isinstance(each, str) else row(each) for each in rows)
