"""Shows meanings in a browser.

With two files, it writes a report that sets each prediction beside gold, and with one file a page
of its meanings. With none, it serves a page that parses what you type, to this machine alone.

examples:
  drsparse view predicted.sbn dev.sbn -o report.html
  drsparse view
"""

import argparse
import sys
from pathlib import Path

import drsparse
from drsparse.cli.meaning_flags import add_dialect_flags, add_order_flag
from drsparse.cli.paths import Input, Output
from drsparse.errors import DrsparseError
from drsparse.files import display_name, writing


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("predicted", nargs="?", type=Input, metavar="PRED", help="a file of meanings")
    add("gold", nargs="?", type=Input, metavar="GOLD", help="the gold meanings, in the same order")
    add(
        "-o",
        "--output",
        type=Output,
        metavar="FILE",
        help="default: report.html, or standard output if piped",
    )
    add_dialect_flags(parser)
    add_order_flag(parser)
    add("--model", metavar="DIR", help="with no files: the parser; default: English")
    add("--port", type=int, metavar="N", help="with no files; default: 8642, or else any free one")


def run(arguments: argparse.Namespace) -> int:
    if arguments.predicted:
        _write_report(arguments)
    elif arguments.output:
        raise DrsparseError("--output needs a file of meanings to show")
    else:
        _serve(arguments.model, arguments.port)
    return 0


def _write_report(arguments: argparse.Namespace) -> None:
    from drsparse.formats.streams import read_file
    from drsparse.viewer.report import browsing_page, comparison_page

    inputs = list(filter(None, (arguments.predicted, arguments.gold)))
    output = arguments.output or ("report.html" if sys.stdout.isatty() else None)
    if output and not arguments.output and Path(output).exists():
        raise DrsparseError("exists; name the file to write with -o", path=output)
    title = " against ".join(Path(display_name(path)).name for path in inputs)
    if arguments.gold:
        options = {name: vars(arguments)[name] for name in ("notation", "dialect", "by_position")}
        score = drsparse.score(*inputs, **options)
        text = comparison_page(score, title)
    else:
        entries = list(read_file(inputs[0], arguments.notation))
        text = browsing_page(entries, title, arguments.dialect)
    with writing(output) as stream:
        stream.write(text)
    if output:
        print(f"wrote {output}; open it in a browser", file=sys.stderr)


def _serve(model: str | None, port: int | None) -> None:
    from drsparse.cli.compiled_code import keep_compiled_code
    from drsparse.viewer.live import Live
    from drsparse.viewer.server import listening

    if not 0 <= (port or 0) < 1 << 16:
        raise DrsparseError("--port must be from 0 to 65535")
    with listening(port) as server:  # A port that is in use is named before the model loads.
        keep_compiled_code()
        server.live = Live(drsparse.load(model))
        print(f"open {server.url} in a browser; Ctrl-C stops it", flush=True)
        server.serve_forever()
