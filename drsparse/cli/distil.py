"""Distils a BERT's states into static token vectors, for a parser's embedding to start from.

example:
  drsparse distil --gin_file=runs/distil_a.gin --gin.MODEL_DIR=runs/a --tfds_data_dir corpora
"""

import argparse
import json

from drsparse.cli.gin_flags import add_gin_flags, configured, set_up_jax


def configure(parser: argparse.ArgumentParser) -> None:
    add_gin_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    set_up_jax(arguments)

    from drsparse.tasks.configuration import configure_distiller
    from drsparse.training.config import records

    print(json.dumps(configured(configure_distiller, arguments).distil(records())))
    return 0
