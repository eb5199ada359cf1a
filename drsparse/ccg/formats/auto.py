"""CCGbank's AUTO notation, also as C&C, EasyCCG and depccg write it.

It names no rules, so they are inferred from the categories. What it says of heads, and how it
spells each category, is kept on the nodes, so that a file is written back as it was.
"""

import dataclasses
import re
from collections.abc import Iterator

from drsparse.ccg import rules
from drsparse.ccg.categories import BACKWARD, Category, atom, bare, functor, parse_category
from drsparse.ccg.derivations import FRAGMENTS, LEXICAL, Derivation
from drsparse.ccg.formats.records import Builder, Record
from drsparse.errors import DrsparseError
from drsparse.files import split_lines

# The second form of a leaf, and a rule's name in a node, are EasyCCG's and depccg's "extended".
_TOKEN = re.compile(
    r"\(\s*<L\s+(?P<leaf>\S+)\s+(?P<fields>(?:\S+\s+){3}(?:(?:\S+\s+){2})??\S+?)>\s*\)"
    r"|\(\s*<T\s+(?P<node>\S+)\s+(?:[^\s\d]\S*\s+)?(?P<head>\d)\s+\d\s*>|\S"
)
_HEADER = re.compile(r"\s*ID=(\S+?)(,?(?:\s.*)?)")
_CONJOINED, _NO_TAG = "[conj]", "POS?"
_FAILURE = "(<L NP NN NN fail N>)"  # What EasyCCG writes for a sentence that it cannot parse.
_is_routine = re.compile(r"(\s+(PARSER|NUMPARSE)=\S*)*").fullmatch


def read(text: str) -> Iterator[Record]:
    """Yields a record for each derivation, and an empty one for each header that has none."""
    builder, header, count, number = Builder(), None, 0, 0
    try:
        for number, line in enumerate(map(str.rstrip, split_lines(text)), 1):  # noqa: B007
            if found := _HEADER.fullmatch(line):
                _check_whole(builder)
                if header:
                    yield Record(header[1])
                header = found
            elif not line.lstrip().startswith(("#", "%")):
                for root in filter(None, (_take(t, builder) for t in _TOKEN.finditer(line))):
                    count += 1
                    name, remark = header.groups() if header else (str(count), None)
                    tree = None if line == _FAILURE else dataclasses.replace(root, remark=remark)
                    yield Record(name, tree)
                    header = None
        _check_whole(builder)
    except DrsparseError as error:
        raise error.at(line=number) from None
    if header:
        yield Record(header[1])


def _check_whole(builder: Builder) -> None:
    if builder.open_nodes:
        raise DrsparseError("the derivation is cut off: a closing bracket is missing")


def _take(token: re.Match[str], builder: Builder) -> Derivation | None:
    """Passes one token to `builder`. Returns the derivation if the token completes it."""
    if token["leaf"]:
        builder.open(_leaf(token["leaf"], token["fields"].split()))
        return builder.close()
    if label := token["node"]:
        head = int(token["head"])
        builder.open(Derivation(FRAGMENTS, _category(label), head=head, label=label))
        return None
    if token[0] != ")":
        cause = "expected (<T category head children>, (<L category tag tag word category>) or )"
        raise DrsparseError(cause, column=token.start() + 1, source=token.string)
    for node, children in builder.open_nodes[-1:]:
        return builder.close(_rule(node, *(child.category for child in children)))
    return builder.close()


def _leaf(label: str, fields: list[str]) -> Derivation:
    *values, indexed = fields
    if len(values) == 3:
        pos, treebank_pos, word = values
        tags = [("pos", pos)] * (pos != _NO_TAG)
        tags += [("treebank_pos", treebank_pos)] * (treebank_pos != pos)
    else:
        word = values[0]
        tags = list(zip(("lemma", "pos", "namex", "chunk"), values[1:], strict=True))
    return Derivation(
        LEXICAL, _category(label), (), word, tuple(tags), label=label, indexed_label=indexed
    )


def _category(label: str) -> Category:
    r"""Returns the category of a node's label. `X[conj]` is `X\X`.

    A stray slash at the end is ignored, since one category of CCGbank has it.
    """
    text = label.removesuffix(_CONJOINED)
    category = parse_category(text[:-1] if text.endswith(")/") else text)
    return functor(category, BACKWARD, category) if label.endswith(_CONJOINED) else category


def _rule(node: Derivation, *inputs: Category) -> str:
    """Returns the name of the rule that makes `node` from children of the categories `inputs`.

    Features are ignored, since a treebank does not always pass them as the rules do.
    """
    if len(inputs) != 2:
        return rules.unary_rule(inputs[0], node.category) if len(inputs) == 1 else FRAGMENTS
    left, right, parent = bare(inputs[0]), bare(inputs[1]), bare(node.category)
    for rule, result in rules.combine(left, right).items():
        if result is parent:
            return rule
    if rules.is_conjunction(left) and node.label.endswith(_CONJOINED):
        return rules.CONJOIN  # Of unlike categories.
    if node.category is atom("S"):  # The category that we give to fragments.
        return FRAGMENTS
    return rules.irregular_rule(left, right, parent) or FRAGMENTS


def tree_losses(record: Record) -> Iterator[str]:
    """Yields what a record has from AUTO that no other notation has room for."""
    if record.derivation and not _is_routine(record.derivation.remark or ""):
        yield "what follows the id, such as a probability"
    for node in record.derivation.nodes() if record.derivation else ():
        if node.head not in (None, _usual_head(node)):
            yield "heads that do not follow from the categories"
        if node.label not in ("", _usual_label(node)):
            yield "the spelling of categories, such as [conj] and feature variables"
        if node.indexed_label not in ("", node.label):
            yield "the indices in the words' categories"


def format_record(record: Record) -> str:
    """Returns the header line of a record, and its derivation on the next line."""
    usual = f" PARSER=drsparse NUMPARSE={int(bool(record.derivation))}"
    remark = record.derivation.remark if record.derivation else None
    header = f"ID={_field(record.id)}{usual if remark is None else remark}"
    return f"{header}\n{_node(record.derivation) if record.derivation else ''}"


def _field(text: str) -> str:
    return re.sub(r"\s", "~", text)


def _usual_head(node: Derivation) -> int:
    inputs = [child.category for child in node.children]
    return rules.head_child(node.rule, *inputs) if len(inputs) == 2 else 0


def _usual_label(node: Derivation) -> str:
    """Returns the category of a node as CCGbank would spell it.

    Half a coordination is `X[conj]`, and stays so when it takes in a punctuation mark.
    """
    core = node
    while core.rule in (rules.LEFT_MARK, rules.RIGHT_MARK):
        core = core.children[core.rule == rules.LEFT_MARK]
    conjunct = getattr(node.category, "result", None)
    if (
        core.rule == rules.CONJOIN
        and conjunct
        and functor(conjunct, BACKWARD, conjunct) is node.category
    ):
        return str(conjunct).replace("CONJ", "conj") + _CONJOINED
    return str(node.category).replace("CONJ", "conj")


def _node(node: Derivation) -> str:
    as_read = node.label and _category(node.label) is node.category
    label = node.label if as_read else _usual_label(node)
    if not node.children:
        pos = _field(node.tag("pos")) or _NO_TAG
        treebank_pos = _field(node.tag("treebank_pos")) or pos
        indexed = (as_read and node.indexed_label) or label
        return f"(<L {label} {pos} {treebank_pos} {_field(node.word)} {indexed}>)"
    head = _usual_head(node) if node.head is None else node.head
    return f"(<T {label} {head} {len(node.children)}> {' '.join(map(_node, node.children))} )"
