"""The Prolog terms in which the PMB keeps its derivations, as `en.parse.tags`."""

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
_CATEGORY = r"(?:,|[^\s,]+)"
_BARE = rf"\[(?:{_QUOTED}|[^'\]])*\]|[\w.-]++"  # A list, a number or an atom.
_TAG = re.compile(rf"(\w+|{_QUOTED})\s*:\s*({_QUOTED}|{_BARE})")
_TOKEN = re.compile(
    rf"""
      (?P<skipped>(?:%|:-|id\().*|,)
    | ccg\(\s*(?P<id>\w+|{_QUOTED})\s*,\s*(?P<empty>\[\]\s*\)\s*\.)?
    | t\(\s*(?P<leaf>{_CATEGORY})\s*,\s*(?P<word>{_QUOTED})\s*,
      \s*\[(?P<tags>(?:{_TAG.pattern}[\s,]*)*)\]\s*\)
    | lx\(\s*(?P<changed>{_CATEGORY})\s*,\s*{_CATEGORY}\s*,
    | (?P<rule>[a-z]+)\(\s*(?P<node>{_CATEGORY})\s*,
    | (?P<end>\)\s*\.)
    | \S
    """,
    re.VERBOSE,
)
_UNQUOTED = ("from", "to", "verbnet")


def read(text: str) -> Iterator[Record]:
    builder, name, root, place = Builder(), None, None, 0
    try:
        for token in _TOKEN.finditer(text):
            place = token.start()
            if token["id"] and name is None:
                name = _unquoted(token["id"])
            elif name is not None and not root and not token["skipped"]:
                root = _take(token, builder)
                continue
            elif not token["skipped"] and not (root and token["end"]):
                expected = "). after the derivation" if root else "ccg("
                raise DrsparseError(f"found {token[0][:40]!r}; expected {expected}")
            if name is not None and (token["end"] or token["empty"]):
                yield Record(name, root)
                name = root = None
        if name is not None:
            raise DrsparseError("the derivation is cut off")
    except DrsparseError as error:
        raise error.at(line=text.count("\n", 0, place) + 1) from None


def _take(token: re.Match[str], builder: Builder) -> Derivation | None:
    if token["leaf"]:
        tags = tuple((_unquoted(k), _unquoted(v)) for k, v in _TAG.findall(token["tags"]))
        word = _unquoted(token["word"])
        builder.open(Derivation(LEXICAL, parse_category(token["leaf"]), (), word, tags))
        return builder.close()
    if category := token["node"] or token["changed"]:
        builder.open(Derivation(token["rule"] or rules.CHANGE, parse_category(category)))
        return None
    if token[0] != ")":
        raise DrsparseError(
            f"found {token[0][:40]!r}; expected a rule, a word or a closing bracket"
        )
    match builder.open_nodes[-1:]:
        case [(Derivation(rules.CHANGE, parent), [child])]:
            return builder.close(rules.unary_rule(child.category, parent))
    return builder.close()


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text.startswith("'") else text


def _quoted(text: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\\\1", one_line(text)) + "'"


def format_record(record: Record) -> str:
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
