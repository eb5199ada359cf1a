"""Applies the rewritings in order, and writes the graph as a formula."""

import itertools

from drsparse.inference.lexicon import Concept
from drsparse.inference.translation import adjectives, complements, quantifiers, referents, roles
from drsparse.inference.translation.graph import ANYTHING, DOWNWARD, EXACT, NOT, Box, Fact, Node
from drsparse.inference.translation.phrases import find_openings
from drsparse.inference.translation.reading import Text
from drsparse.inference.translation.times import add_aspects, order_times, take_tenses
from drsparse.logic import first_order
from drsparse.logic.first_order import Atom, Connective, Formula, all_of, negated, quantified
from drsparse.parsers.parser import Parse


class Translation:
    """A parse as a first-order formula, with what is needed to find axioms for it.

    Attributes:
        formula: What the text says.
        witnessed: `formula` with a constant, such as `"p1:x1"`, for each thing that it asserts to
            exist. `prefix` starts those constants.
        names: Each name's or pronoun's concept and constant.
        antecedents: The words of each anaphor, and of what the parser takes it to stand for.
        things: The nouns that depend on no quantifier, each with what it presupposes, if anything.
        concepts: The concepts that are used as predicates, each with its number of arguments.
    """

    def __init__(self, parse: Parse, prefix: str = "p") -> None:
        text, writer = Text(parse), _Writer()
        take_tenses(text)
        referents.drop_placeholders(text)
        roles.merge_role_nouns(text)
        find_openings(text)
        roles.name_roles(text)
        self.names = list(referents.take_names(text))
        self.antecedents = list(referents.take_definites(text))
        adjectives.apply_privatives(text)
        referents.open_portions(text)
        quantifiers.compare_amounts(text)
        complements.suspend(text)
        roles.keep_particles(text)
        add_aspects(text)
        quantifiers.exclude(text)
        referents.distribute(text)
        quantifiers.count(text)
        quantifiers.mark_plurals(text)
        order_times(text)
        adjectives.simplify(text)
        referents.drop_copulas(text)
        complements.apply_signatures(text)

        self.formula = first_order.closed(writer.formula(text.top))
        asserted = [node for node in text.top.items if isinstance(node, Node) and not node.constant]
        known = {n: first_order.closed(writer.formula(box)) for n, box in text.presupposed.items()}
        self.things = {node: None for node in asserted if node.pos == "n"} | known
        for node in asserted:
            node.constant = f'"{prefix}:{writer.term(node)}"'
        self.witnessed = first_order.closed(writer.formula(text.top))
        self.concepts = writer.concepts | {kind: 1 for kind, _ in self.names}


class _Writer:
    """Writes boxes as `parse --to fol` does, and keeps the `concepts` that it wrote."""

    def __init__(self) -> None:
        self.concepts: dict[Concept, int] = {}
        self._variables: dict[Node, str] = {}
        self._worlds = (f"w{number}" for number in itertools.count(1))

    def term(self, node: Node) -> str:
        fresh = f"{'e' if node.pos == 'v' else 'x'}{len(self._variables) + 1}"
        return node.constant or self._variables.setdefault(node, fresh)

    def formula(self, box: Box, world: str | None = None) -> Formula:
        """Returns the formula of a box's content, with its referents bound by ∃."""
        return quantified("exists", self._bound(box), self._body(list(box.items), world))

    def _bound(self, box: Box) -> list[str]:
        return [self.term(n) for n in box.items if isinstance(n, Node) and not n.constant]

    def _body(self, items: list[Fact], world: str | None) -> Formula:
        said = [(n.concept, (n,)) for n in items if isinstance(n, Node) and n.lemma]
        facts = [*said, *((f.label, f.arguments) for f in items if type(f) is Fact)]
        own = (self._atom(*fact, world) for fact in facts if str(fact[0]) != ANYTHING.name)
        inner = (self._box(box, world) for box in items if isinstance(box, Box))
        return all_of([*dict.fromkeys(own), *inner])

    def _atom(self, label: str | Concept, nodes: tuple[Node, ...], world: str | None) -> Formula:
        terms = tuple(map(self.term, nodes))
        if label in ("EQU", "NEQ"):
            return Atom("=", terms) if label == "EQU" else negated(Atom("=", terms))
        if isinstance(label, Concept):
            self.concepts[label] = len(nodes)
        is_rigid = label == "signature" or first_order.comparison(str(label))
        return Atom(str(label), terms, None if is_rigid else world)

    def _box(self, box: Box, world: str | None) -> Formula:
        """Returns the formula of a box. A modal or a complement quantifies over possible worlds."""
        if box.kind == NOT:
            return self._negation(box, world)
        label = str(box.label) if box.arguments else f"accessible_{box.label}".rstrip("_")
        link = Atom(label, (*map(self.term, box.arguments), other := next(self._worlds)), world)
        content = self.formula(box, other)
        if box.kind == "pos":
            return quantified("exists", [other], all_of([link, content]))
        up, down = Connective("implies", (link, content)), Connective("implies", (content, link))
        rules = {DOWNWARD: [down], EXACT: [up, down]}.get(box.kind, [up])
        return all_of([quantified("forall", [other], rule) for rule in rules])

    def _negation(self, box: Box, world: str | None) -> Formula:
        """Returns the formula of a negation, with ∀ and → if it contains another negation."""
        if not (denials := [b for b in box.items if isinstance(b, Box) and b.kind == NOT]):
            return negated(self.formula(box, world))
        bound, rest = self._bound(box), [item for item in box.items if item is not denials[-1]]
        rule = Connective("implies", (self._body(rest, world), self.formula(denials[-1], world)))
        return quantified("forall", bound, rule)
