"""Copies a run's best model to a folder that stands alone, without checkpoints or metrics.

example:
  drsparse export runs/demo -o demo-model
"""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL_DIR", help="the run")
    parser.add_argument(
        "-o", "--output", metavar="DIR", required=True, help="a new or empty folder"
    )


def run(arguments: argparse.Namespace) -> int:
    from drsparse.parsers.directory import export

    export(arguments.model, arguments.output)
    return 0
