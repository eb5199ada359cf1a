"""The flags that the commands which read gin configs share, named as in t5x."""

import argparse
from collections.abc import Callable
from typing import TypeVar

from drsparse.cli.logs import show_logs
from drsparse.cli.paths import Input
from drsparse.errors import DrsparseError

_Root = TypeVar("_Root")


def add_config_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the flags that name a config and its data."""
    add = parser.add_argument
    add(
        "--gin_file",
        action="append",
        type=Input,
        default=[],
        metavar="FILE",
        help="repeatable; the last wins",
    )
    add(
        "--gin_bindings",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="applied after the files; also written --gin.NAME=VALUE",
    )
    add("--gin_search_paths", default="", metavar="A,B", help="folders to find gin files in")
    add("--tfds_data_dir", metavar="DIR", help="the folder that `drsparse data` filled")


def add_gin_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the config's flags, and those that say how JAX runs on this machine."""
    add_config_flags(parser)
    add = parser.add_argument
    add("--cpu_devices", type=int, metavar="N", help="run on N emulated CPU devices")
    add("--debug", action="store_true", help="compile nothing, so that print and pdb work")


def search_paths(arguments: argparse.Namespace) -> list[str]:
    return list(filter(None, arguments.gin_search_paths.split(",")))


def check_cpu_devices(arguments: argparse.Namespace) -> None:
    if arguments.cpu_devices is not None and arguments.cpu_devices < 1:
        raise DrsparseError("--cpu_devices must be 1 or more")


def set_up_jax(arguments: argparse.Namespace) -> None:
    """Applies `--cpu_devices` and `--debug`, and shows the log. Call it before using a device."""
    import jax

    show_logs()
    check_cpu_devices(arguments)
    if arguments.cpu_devices is not None:
        jax.config.update("jax_platforms", "cpu")
        jax.config.update("jax_num_cpu_devices", arguments.cpu_devices)
    if arguments.debug:
        jax.config.update("jax_disable_jit", True)


def configured(configure: Callable[..., _Root], arguments: argparse.Namespace) -> _Root:
    """Returns what `configure`, a function of `tasks.configuration`, builds from the flags."""
    if not arguments.gin_file:
        raise DrsparseError("no config; add one, such as --gin_file=runs/demo.gin")
    return configure(
        arguments.gin_file,
        arguments.gin_bindings,
        search_paths=search_paths(arguments),
        data_dir=arguments.tfds_data_dir,
    )
