"""Copies a run's best model to a folder that stands alone, without checkpoints or metrics.

example:
  drsparse export runs/demo -o demo-model
"""

import argparse

from drsparse.text.language import ENGLISH


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL_DIR", help="the run")
    parser.add_argument(
        "-o", "--output", metavar="DIR", required=True, help="a new or empty folder"
    )
    parser.add_argument("--int8", action="store_true", help="store the weights in 8 bits")
    parser.add_argument(
        "--language", choices=[ENGLISH], help="have the model leave other languages' texts empty"
    )


def run(arguments: argparse.Namespace) -> int:
    from drsparse.tasks.export import export

    export(arguments.model, arguments.output, arguments.int8, arguments.language)
    return 0
