"""What the readers of derivations yield, and the tree that they build a node at a time."""

import dataclasses
from typing import NamedTuple

from drsparse.ccg import rules
from drsparse.ccg.derivations import FRAGMENTS, LEXICAL, MAX_HEIGHT, Derivation
from drsparse.errors import DrsparseError, LimitError, suggestion

_CHILDREN = {LEXICAL: 0, rules.RAISE: 1, rules.CHANGE: 1, FRAGMENTS: 2}
_CHILDREN |= dict.fromkeys((*rules.BINARY_RULES, *rules.IRREGULAR_RULES), 2)
# GMB 2.2.0 names the direction of type raising. C&C, EasyCCG and depccg drop a `c`.
_SYNONYMS = {"ftr": rules.RAISE, "btr": rules.RAISE, "bx": "bxc", "gbx": "gbxc"}


class Record(NamedTuple):
    """One sentence of a file. A blank text, or a failed parse, has no derivation.

    Several records have one id where a file lists the best parses of a sentence.
    """

    id: str
    derivation: Derivation | None = None


class Builder:
    """Builds a derivation from a reader's opening and closing brackets, without recursion.

    `open_nodes` has each node that is not yet closed, with its children so far.
    """

    def __init__(self) -> None:
        self.open_nodes: list[tuple[Derivation, list[Derivation]]] = []

    def open(self, node: Derivation) -> None:
        """Starts a node inside the innermost open one."""
        if len(self.open_nodes) == MAX_HEIGHT:
            raise LimitError(f"the derivation is nested more than {MAX_HEIGHT} levels deep")
        self.open_nodes.append((node, []))

    def close(self, rule: str | None = None) -> Derivation | None:
        """Ends the innermost node, under another `rule` if given. Returns it if it is the root."""
        if not self.open_nodes:
            raise DrsparseError("a bracket closes that was never opened")
        node, children = self.open_nodes.pop()
        rule = rule or _SYNONYMS.get(node.rule, node.rule)
        if rule not in _CHILDREN:
            raise DrsparseError(f"unknown rule {rule!r}{suggestion(rule, _CHILDREN)}")
        if len(children) != _CHILDREN[rule]:
            raise DrsparseError(f"{rule} takes {_CHILDREN[rule]} inputs, not {len(children)}")
        if rule == LEXICAL and not node.word.strip():
            raise DrsparseError(f"a leaf of the category {node.category} has no word")
        if children:
            node = dataclasses.replace(node, rule=rule, children=tuple(children))
        if not self.open_nodes:
            return node
        self.open_nodes[-1][1].append(node)
        return None
