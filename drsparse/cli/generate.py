"""Writes a line of English for each meaning of a file, in any notation.

Train the model with runs/pmb5_generate.gin. A text that the parser reads back as another meaning is
reported on standard error.

examples:
  drsparse generate dev.sbn --model runs/generate -o dev.txt
  echo 'cat.n.01 NEGATION <1 purr.v.01 Agent -1' | drsparse generate --model runs/generate
"""

import argparse
import json
import sys

import drsparse
from drsparse.cli.compiled_code import keep_compiled_code
from drsparse.cli.meaning_flags import add_input_flags
from drsparse.cli.paths import Model, Output
from drsparse.errors import DrsparseError
from drsparse.files import display_name, writing
from drsparse.formats import read_file
from drsparse.logic.clausal.clauses import Clauses


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_input_flags(parser)
    add("--model", type=Model, metavar="DIR", required=True, help="a generator, or its MODEL_DIR")
    add("-o", "--output", type=Output, metavar="FILE", help="standard output if left out")
    add("--beams", type=int, metavar="N", help="how many texts to choose from; default: 8")
    add("--parser", type=Model, metavar="DIR", help="what reads them back; default: english")
    add("--json", action="store_true", help="give each text with its id, its F1 and any doubt")
    add("--keep-going", action="store_true", help="write an empty line for a bad meaning")


def run(arguments: argparse.Namespace) -> int:
    from drsparse.generation.generator import load

    name = display_name(arguments.file)
    entries = list(read_file(arguments.file, arguments.source))
    keep_compiled_code()
    parser = drsparse.load(arguments.parser) if arguments.parser else None
    generator = load(arguments.model, beams=arguments.beams, parser=parser)
    meanings, faults = [], {}
    for number, entry in enumerate(entries):
        try:
            if entry.fault:
                raise entry.fault
            meanings.append(generator.checked(entry.meaning))
        except DrsparseError as error:
            if not arguments.keep_going:
                raise error.at(name, entry.line) from None
            print(error.at(name, entry.line), file=sys.stderr)
            meanings.append(Clauses())
            faults[number] = error.cause
    with writing(arguments.output) as stream:
        for number, generated in enumerate(generator.stream(meanings)):
            entry, doubt = entries[number], generated.doubt
            if doubt:
                print(f"{name}:{entry.line}: warning: {doubt}", file=sys.stderr)
            record = {"id": entry.id, "text": generated.text, "f1": generated.f1, "doubt": doubt}
            if number in faults:
                record |= {"f1": None, "doubt": faults[number]}
            line = json.dumps(record, ensure_ascii=False) if arguments.json else generated.text
            print(line, file=stream)
    return 0
