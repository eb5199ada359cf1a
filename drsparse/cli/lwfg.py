"""Learns a Lexicalized Well-Founded Grammar from a few examples, and puts it to use.

  learn     induces a grammar, and writes it as text
  parse     prints the readings of each string, or else the fewest chunks that cover it
  generate  prints the strings that have each body; it reads what parse prints
  ask       reads definitions into a concept graph, and answers each question on a line

Where no files are named, each works on a bundled example about animals. The exit status is 1
if a string has no full parse, or a body has no string.

examples:
  drsparse lwfg learn --lexicon words.txt --examples examples.txt \\
      --sublanguage strings.txt --ontology ontology.txt -o grammar.txt
  drsparse lwfg parse "a very small bird that eats seeds"
  drsparse lwfg parse "owls hunt mice" | drsparse lwfg generate
  drsparse lwfg ask "What does a kestrel hunt?"
  drsparse lwfg ask -g grammar.txt --definitions terms.txt --graph terms.dot -i questions.txt
"""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path

from drsparse import lwfg
from drsparse.cli.paths import Input, Output
from drsparse.cli.texts import refuse_file_names
from drsparse.errors import DrsparseError
from drsparse.files import STANDARD_STREAM, writing
from drsparse.lwfg.learning import SELECTED
from drsparse.lwfg.storage import Line, read_lines

INCOMPLETE = 1
_SOURCES = ("lexicon", "examples", "sublanguage", "ontology")
_GRAPHS = {".json": lwfg.ConceptGraph.to_json, ".dot": lwfg.ConceptGraph.to_dot}
_USING = ("texts", "input", "grammar")
_OPTIONS = {
    "learn": ("lexicon", "examples", "sublanguage", "selected"),
    "parse": (*_USING, "category", "json"),
    "generate": (*_USING, "category", "limit"),
    "ask": (*_USING, "definitions", "graph"),
}
_LIMIT = 100


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("action", choices=_ACTIONS)
    add("texts", nargs="*", metavar="TEXT", help="a string, a body or a question")
    add(
        "-i",
        "--input",
        type=Input,
        metavar="FILE",
        help="one on each line; default: standard input",
    )
    add("-o", "--output", type=Output, metavar="FILE", help="default: standard output")
    add("-g", "--grammar", type=Input, metavar="FILE", help="as learn writes it")
    add(
        "--ontology",
        type=Input,
        metavar="FILE",
        help="to learn with, or to use in place of the grammar's",
    )
    add = parser.add_argument_group("for learn").add_argument
    add("--lexicon", type=Input, metavar="FILE", help="words and their molecules")
    add("--examples", type=Input, metavar="FILE", help="one for each rule, from simple to complex")
    add(
        "--sublanguage",
        type=Input,
        metavar="FILE",
        help="categories and strings, to generalise against",
    )
    add("--selected", nargs="+", metavar="NAME", help="attributes that a rule may fix; default: vf")
    add = parser.add_argument_group("for parse and generate").add_argument
    add("-c", "--category", metavar="NAME", help="what each string must be; default: anything")
    add("--json", action="store_true", default=None, help="print an object for each parse")
    add("--limit", type=int, metavar="N", help=f"the most strings for a body; default: {_LIMIT}")
    add = parser.add_argument_group("for ask").add_argument
    add("--definitions", type=Input, metavar="FILE", help="a sentence to assert on each line")
    add(
        "--graph",
        type=Output,
        metavar="FILE",
        help="write the concept graph to this .json or .dot file",
    )


def run(arguments: argparse.Namespace) -> int:
    for options in _OPTIONS.values():
        for name in options:
            if name not in _OPTIONS[arguments.action] and vars(arguments)[name] not in (None, []):
                option = "TEXT" if name == "texts" else f"--{name}"
                raise DrsparseError(f"{arguments.action} takes no {option}")
    if arguments.texts and arguments.input:
        raise DrsparseError("give texts or --input, not both")
    refuse_file_names(arguments.texts)
    return _ACTIONS[arguments.action](arguments)


def _learn(arguments: argparse.Namespace) -> int:
    files = [vars(arguments)[name] for name in _SOURCES]
    if not any(files):
        files = [lwfg.example_file(name) for name in _SOURCES]
    lexicon, examples, sublanguage, ontology = files
    if not (lexicon and examples):
        raise DrsparseError("learn needs both --lexicon and --examples")
    phrases = lwfg.read_phrases(sublanguage) if sublanguage else []
    grammar = lwfg.learn(lexicon, examples, phrases, ontology, arguments.selected or SELECTED)
    lwfg.save(grammar, arguments.output)
    covered = len(phrases)
    for category, line, _ in phrases:
        if fault := lwfg.parse(grammar, line.text, category).fault:
            covered -= 1
            _warn(f"no parse: {fault}", line)
    summary = f"{len(grammar.rules)} rules parse {covered} of the {len(phrases)} strings"
    print(f"{summary} in the sublanguage", file=sys.stderr)
    return 0


def _parse(arguments: argparse.Namespace) -> int:
    grammar = _grammar(arguments)

    def respond(line: Line) -> tuple[str, bool]:
        result = lwfg.parse(grammar, line.text, arguments.category)
        if not arguments.json:
            return f"{result}\n", not result.fault
        chunks = [c._asdict() | {"readings": [*map(str, c.readings)]} for c in result.chunks]
        record = {"text": line.text, "fault": result.fault, "chunks": chunks}
        return json.dumps(record, ensure_ascii=False), not result.fault

    return _each(arguments, respond)


def _generate(arguments: argparse.Namespace) -> int:
    grammar = _grammar(arguments)
    limit = _LIMIT if arguments.limit is None else arguments.limit
    if limit < 1:
        raise DrsparseError("--limit must be at least 1")

    def respond(line: Line) -> tuple[str, bool]:
        strings = lwfg.generate(grammar, line.text, arguments.category, limit + 1)
        if not strings:
            _warn("no string has this body; are its triples in the order of the words?", line)
        elif len(strings) > limit:
            _warn(f"has more than {limit} strings; raise --limit to see them", line)
        return "".join(f"{string}\n" for string in strings[:limit]), bool(strings)

    return _each(arguments, respond)


def _ask(arguments: argparse.Namespace) -> int:
    if arguments.grammar and not arguments.definitions:
        raise DrsparseError("ask needs --definitions to go with --grammar")
    export = _GRAPHS.get(Path(arguments.graph or "").suffix.lower())
    if arguments.graph and not export:
        raise DrsparseError("--graph must end in .json or .dot", path=arguments.graph)
    terminology = lwfg.Terminology(_grammar(arguments))
    terminology.read(arguments.definitions or lwfg.example_file("definitions"))
    if export:
        with writing(arguments.graph) as stream:
            print(export(terminology.graph), file=stream)
        if not (arguments.texts or arguments.input):
            return 0
    return _each(arguments, lambda line: (" ".join(terminology.ask(line.text)) or "-", True))


def _grammar(arguments: argparse.Namespace) -> lwfg.Grammar:
    grammar = lwfg.load(arguments.grammar, arguments.ontology)
    grammar.check_category(arguments.category)
    return grammar


def _each(arguments: argparse.Namespace, respond: Callable[[Line], tuple[str, bool]]) -> int:
    """Prints the response to each input. `respond` also says whether it is complete."""
    lines = [Line(text, "<arguments>", number) for number, text in enumerate(arguments.texts, 1)]
    status = 0
    with writing(arguments.output) as stream:
        for line in lines or read_lines(arguments.input or STANDARD_STREAM):
            with line.blamed():
                response, is_complete = respond(line)
            print(response, file=stream)
            status = status if is_complete else INCOMPLETE
    return status


def _warn(cause: str, line: Line) -> None:
    print(DrsparseError(cause, path=line.path, line=line.number), file=sys.stderr)


_ACTIONS = {"learn": _learn, "parse": _parse, "generate": _generate, "ask": _ask}
