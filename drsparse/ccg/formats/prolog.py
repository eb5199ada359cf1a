"""Derivations as Prolog terms: the PMB's `en.parse.tags`, and those of C&C, EasyCCG and depccg.

The PMB's style is written. The styles differ in their words, and in where a rule has its result:

    lx(np, n, t(n, 'mice', [lemma:'mouse', pos:'NNS']))       the PMB
    lx(np, n, t(n, 'mice', 'mouse', 'NNS', 'I-NP', 'O'))      C&C's `boxer` printer, and depccg
    lex('N', 'NP', lf(1, 3, 'N'))                             C&C's and EasyCCG's `prolog` printer
    w(1, 3, 'mice', 'mouse', 'NNS', 'I-NP', 'O', 'N').        with a fact for each word, after it
"""

import dataclasses
import re
from collections.abc import Iterator

from drsparse.ccg import rules
from drsparse.ccg.categories import parse_category, pmb_spelling
from drsparse.ccg.derivations import LEXICAL, Derivation
from drsparse.ccg.formats.records import Builder, Record
from drsparse.errors import DrsparseError
from drsparse.formats.lines import one_line

HEAD = """:- op(601, xfx, (/)).
:- op(601, xfx, (\\)).
:- multifile ccg/2, id/2.
:- discontiguous ccg/2, id/2.

"""
_QUOTED = r"'(?:[^'\\\n]|\\.)*'"
# EasyCCG and depccg do not escape every quote and backslash, so what follows shows where one ends.
_FIELD = r"(?:'\\'(?=,\ ')|'(?:[^\\\n]|\\.)*?'(?=\s*[,)]))"
_CATEGORY = r"(?:'[^'\s]+'|,|(?![a-z]+\()[^\s,]+)"
_BARE = rf"\[(?:{_QUOTED}|[^'\]])*\]|[\w.-]++"  # A list, a number or an atom.
_TAG = re.compile(rf"(\w+|{_QUOTED})\s*:\s*({_QUOTED}|{_BARE})")
_FIELDS = rf"(?>{_FIELD})(?:\s*,\s*(?>{_FIELD}))*+"
_TOKEN = re.compile(
    rf"""
      (?P<skipped>(?:[%\#]|:-|id\().*|,)
    | ccg\(\s*(?P<id>\w+|{_QUOTED})\s*,\s*(?P<empty>\[\]\s*\)\s*\.)?
    | t\(\s*(?P<leaf>{_CATEGORY})\s*,\s*(?P<fields>{_FIELDS})
      (?:\s*,\s*\[(?P<tags>(?:{_TAG.pattern}|[\s,])*+)\])?\s*\)
    | lf\(\s*\d+\s*,\s*(?P<place>\d+)\s*,\s*(?P<placed>{_CATEGORY})\s*\)
    | w\(\s*(?P<sentence>\d+)\s*,\s*(?P<word>\d+)\s*,\s*(?P<facts>{_FIELDS})\s*\)\s*\.
    | (?P<rule>[a-z]+)\(\s*(?P<categories>(?:{_CATEGORY}\s*,\s*){{1,3}})
    | (?P<end>\)\s*\.)
    | \S
    """,
    re.VERBOSE,
)
_categories = re.compile(rf"({_CATEGORY})\s*,").findall
_quoted_fields = re.compile(_FIELD).findall
_UNQUOTED = ("from", "to", "verbnet")
_UNARY = ("lx", "lex")
_MARKS = {"period": ".", "colon": ":", "semicolon": ";"}
_LISTING_MARKS = {"comma": ",", "semi": ";"}  # The GMB has categories of these names.
# The tags after a word, by their number. A fact `w` of six has the category last.
_TAG_NAMES = ((), ("pos",), ("lemma", "pos"), ("lemma", "pos", "chunk"))
_ALL_TAGS = "lemma", "pos", "chunk", "namex"
_WAITING = (("", "lf"),)  # The tags of a leaf that has only its number, until its fact is read.


def read(text: str) -> Iterator[Record]:
    """Yields a derivation for each `ccg` fact of a Prolog file, in any of its styles."""
    builder, name, root, place = Builder(), None, None, 0
    sentence, has_numbered_leaves = _Sentence(), "lf(" in text
    try:
        for token in _TOKEN.finditer(text):
            if token["skipped"]:
                continue
            if name is None and (token["id"] or token["sentence"] != sentence.id):
                yield from sentence.finished()
                sentence = _Sentence(token["sentence"])
            place = token.start()
            if name is None and token["sentence"]:
                sentence.words[token["word"]] = _fields(token["facts"])
            elif name is None and token["id"]:
                name = _unquoted(token["id"])
            elif name is not None and not root:
                root = _take(token, builder)
                continue
            elif not (root and token["end"]):
                expected = "). after the derivation" if root else "ccg("
                raise DrsparseError(f"found {token[0][:40]!r}; expected {expected}")
            if name is not None and (token["end"] or token["empty"]):
                sentence, name, root = _Sentence(name, root, has_numbered_leaves), None, None
        if name is not None:
            raise DrsparseError("the derivation is cut off")
        yield from sentence.finished()
    except DrsparseError as error:
        raise error.at(line=text.count("\n", 0, place) + 1) from None


@dataclasses.dataclass
class _Sentence:
    """One sentence of a Prolog file as it is read: its derivation, and its words' `w` facts.

    C&C gives a failed parse those facts alone.
    """

    id: str | None = None
    root: Derivation | None = None
    has_numbered_leaves: bool = False
    words: dict[str, list[str]] = dataclasses.field(default_factory=dict)

    def finished(self) -> Iterator[Record]:
        """Yields the sentence's record, unless no sentence has begun."""
        if self.id is not None:
            waits = self.has_numbered_leaves
            yield Record(self.id, self._with_words(self.root) if self.root and waits else self.root)

    def _with_words(self, node: Derivation) -> Derivation:
        """Fills each leaf that has only a number with the word and tags of its fact `w`."""
        if node.tags != _WAITING:
            return dataclasses.replace(node, children=tuple(map(self._with_words, node.children)))
        if node.word not in self.words:
            raise DrsparseError(f"no fact w({self.id}, {node.word}, ...) follows the derivation")
        word, *values = self.words[node.word]
        if not word.strip():
            raise DrsparseError(f"the fact w({self.id}, {node.word}, ...) has no word")
        return Derivation(LEXICAL, node.category, (), word, _named(values[: len(_ALL_TAGS)]))


def _take(token: re.Match[str], builder: Builder) -> Derivation | None:
    """Passes one token to `builder`. Returns the derivation if the token completes it."""
    if token["leaf"]:
        builder.open(_leaf(token["leaf"], _fields(token["fields"]), token["tags"]))
        return builder.close()
    if token["placed"]:
        category = parse_category(token["placed"].strip("'"))
        builder.open(Derivation(LEXICAL, category, (), token["place"], _WAITING))
        return builder.close()
    if token["rule"]:
        categories = _categories(token["categories"])
        result = categories[-1].strip("'") if categories[0].startswith("'") else categories[0]
        rule = rules.CHANGE if token["rule"] in _UNARY else token["rule"]
        builder.open(Derivation(rule, parse_category(_MARKS.get(result, result))))
        return None
    if token[0] != ")":
        raise DrsparseError(
            f"found {token[0][:40]!r}; expected a rule, a word or a closing bracket"
        )
    match builder.open_nodes[-1:]:
        # depccg also calls it `conj` where half a coordination stands for the whole.
        case [(Derivation(rules.CHANGE | rules.CONJOIN, parent), [child])]:
            return builder.close(rules.unary_rule(child.category, parent))
    return builder.close()


def _leaf(category: str, fields: list[str], listed: str | None) -> Derivation:
    word, *values = fields
    if len(values) > len(_ALL_TAGS):
        raise DrsparseError(f"{word!r} has more tags than {', '.join(_ALL_TAGS)}")
    tags = _named(values)
    if listed is None:
        category = _LISTING_MARKS.get(category, category)
    else:
        pairs = _TAG.findall(listed)
        tags += tuple([("pos" if k == "POS" else _unquoted(k), _unquoted(v)) for k, v in pairs])
    return Derivation(LEXICAL, parse_category(_MARKS.get(category, category)), (), word, tags)


def _fields(text: str) -> list[str]:
    return [_unquoted(field) for field in _quoted_fields(f"{text})")]


def _named(values: list[str]) -> tuple[tuple[str, str], ...]:
    return tuple(zip((*_TAG_NAMES, _ALL_TAGS)[len(values)], values, strict=True))


def _unquoted(text: str) -> str:
    if not text.startswith("'"):
        return text
    return re.sub(r"""\\(['"\\])""", r"\1", text[1:-1]) if "\\" in text else text[1:-1]


def _quoted(text: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\\\1", one_line(text)) + "'"


def format_record(record: Record) -> str:
    """Returns a record as one `ccg` fact, in the PMB's style."""
    name = record.id if re.fullmatch("[0-9]+", record.id) else _quoted(record.id)
    tree = "\n" + _node(record.derivation, 1) if record.derivation else " []"
    return f"ccg({name},{tree}).\n"


def _tag(name: str, value: str) -> str:
    is_bare = name in _UNQUOTED and re.fullmatch(_BARE, value)
    key = name if re.fullmatch(r"\w+", name) else _quoted(name)
    return f"{key}:{value if is_bare else _quoted(value)}"


def _node(node: Derivation, depth: int) -> str:
    indent, category = " " * depth, pmb_spelling(node.category)
    if not node.children:
        tags = (_tag(*tag) for tag in node.tags)
        return f"{indent}t({category}, {_quoted(node.word)}, [{', '.join(tags)}])"
    head = f"{node.rule}({category}"
    if len(node.children) == 1:
        head = f"lx({category}, {pmb_spelling(node.children[0].category)}"
    return ",\n".join([indent + head, *(_node(child, depth + 1) for child in node.children)]) + ")"
