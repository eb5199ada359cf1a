"""Writes the demo corpus in the layout of GMB 1.0.0: `python -m drsparse.data.build`."""

import io
import itertools
import random
import tarfile
from collections.abc import Iterator
from pathlib import Path

from drsparse.data.sentences import Category, Node, sentence
from lxml import etree

from drsparse.formats.boxer.gmb_xml import Element
from drsparse.formats.boxer.gmb_xml_writer import TermWriter
from drsparse.formats.boxer.xml_text import Words
from drsparse.formats.term import parse_term
from drsparse.logic.discourse import join_sentences
from drsparse.logic.presupposition import resolve
from drsparse.logic.reduction import reduce
from drsparse.logic.terms import Term, app

ARCHIVE = Path(__file__).with_name("demo.tar.xz")
_DOCUMENTS, _SENTENCES_EACH, _PARTS = 300, 3, 100
_METADATA = "title: Demo\nsource: drsparse\ngenre: made up\nsubcorpus: model-labelled\n"
_add = etree.SubElement


def files() -> Iterator[tuple[str, bytes]]:
    """Yields the path and content of each file. No sentence occurs twice."""
    rng = random.Random(0)
    trees: dict[tuple[str, ...], Node] = {}
    while len(trees) < _DOCUMENTS * _SENTENCES_EACH:
        tree = sentence(rng)
        trees[tuple(leaf.word for leaf in tree.leaves())] = tree
    remaining = iter(trees.values())
    for number in range(_DOCUMENTS):
        document = _document(list(itertools.islice(remaining, _SENTENCES_EACH)))
        for name, content in document.items():
            yield f"demo/data/p{number % _PARTS:02}/d{number:04}/{name}", content


def _document(trees: list[Node]) -> dict[str, bytes]:
    raw, offsets, derivations = "", "", etree.Element("xdrs-output")
    for number, tree in enumerate(trees, 1):
        first = 1000 * number + 1
        for index, leaf in enumerate(tree.leaves(), first):
            raw += "" if index == first or leaf.word in ("n't", ".") else " "
            offsets += f"{len(raw)} {len(raw + leaf.word)} {index} {leaf.word}\n"
            raw += leaf.word
        raw += "\n"
        _add_node(_add(derivations, "der", id=str(number)), tree, itertools.count(first))
    meaning = etree.Element("xdrs-output")
    _add_term(_add(meaning, "xdrs"), _discourse(trees))
    return {
        "en.met": _METADATA.encode(),
        "en.raw": raw.encode(),
        "en.tok.off": offsets.encode(),
        "en.der.xml": etree.tostring(derivations, pretty_print=True),
        "en.drs.xml": etree.tostring(meaning, pretty_print=True),
    }


def _discourse(trees: list[Node]) -> Term:
    nothing = parse_term("lam(v1, drs([], []))")
    return resolve(reduce(app(join_sentences([tree.term for tree in trees]), nothing)))


def _add_node(parent: Element, node: Node, ids: Iterator[int]) -> None:
    if node.children:
        element = _add(parent, "binaryrule" if node.children[1:] else "unaryrule", type=node.rule)
    else:
        element = _add(parent, "lex", id=str(next(ids)))
        _add(element, "token").text = node.word
        _add(element, "tag", type="lemma").text = node.lemma
        _add(element, "tag", type="pos").text = node.pos
    _add_category(_add(element, "cat"), node.category)
    _add_term(_add(element, "sem"), node.term)
    for child in node.children:
        _add_node(element, child, ids)


def _add_category(parent: Element, category: Category) -> None:
    if isinstance(category, str):
        atom, _, feature = category.removesuffix("]").partition("[")
        _add(parent, "atomic", {"feature": feature} if feature else {}).text = atom
        return
    result, slash, argument = category
    element = _add(parent, "forward" if slash == "/" else "backward")
    _add_category(element, result)
    _add_category(element, argument)


def _add_term(parent: Element, term: Term) -> None:
    TermWriter((), Words(""), early=True).add(parent, term)


def main() -> None:
    with tarfile.open(ARCHIVE, "w:xz") as archive:
        for path, content in files():
            member = tarfile.TarInfo(path)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


if __name__ == "__main__":
    main()
