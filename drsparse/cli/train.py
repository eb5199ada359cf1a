"""Trains a model from gin configs, or resumes the run in MODEL_DIR.

Prints the step and the scores of the best weights, as JSON.

example:
  drsparse train --gin_file=runs/demo.gin --gin.MODEL_DIR=runs/demo --cpu_devices=8
"""

import argparse
import json

from drsparse.cli.gin_flags import add_gin_flags, configured, set_up_jax


def configure(parser: argparse.ArgumentParser) -> None:
    add_gin_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    set_up_jax(arguments)

    from drsparse.tasks import configuration
    from drsparse.training.config import records

    print(json.dumps(configured(configuration.configure, arguments).train(records())))
    return 0
