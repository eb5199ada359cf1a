"""What the name of a Cloud TPU slice, such as `v4-32`, says of it."""

import re
from typing import NamedTuple

from drsparse.errors import DrsparseError


class _Family(NamedTuple):
    runtime: str
    cores_per_device: int
    devices_per_host: int
    largest_single_host: int


_FAMILIES = {
    "v2": _Family("tpu-ubuntu2204-base", 1, 8, 8),
    "v3": _Family("tpu-ubuntu2204-base", 1, 8, 8),
    "v4": _Family("tpu-ubuntu2204-base", 2, 4, 4),
    "v5litepod": _Family("v2-alpha-tpuv5-lite", 1, 4, 8),
    "v5p": _Family("v2-alpha-tpuv5", 2, 4, 4),
    "v6e": _Family("v2-alpha-tpuv6e", 1, 4, 8),
}


class Accelerator(NamedTuple):
    """A type of slice: its name, its runtime's version, and its numbers of devices and hosts."""

    name: str
    runtime: str
    devices: int
    hosts: int


def find_accelerator(name: str) -> Accelerator:
    """Returns the slice of that name.

    >>> find_accelerator("v4-32")
    Accelerator(name='v4-32', runtime='tpu-ubuntu2204-base', devices=16, hosts=4)
    """
    match = re.fullmatch(r"(\w+)-([1-9][0-9]{0,4})", name.lower().replace("v5e-", "v5litepod-"))
    if not match or not (family := _FAMILIES.get(match[1])):
        kinds = ", ".join(f"{each}-N" for each in _FAMILIES)
        raise DrsparseError(f"unknown accelerator type {name!r}; choose from {kinds}")
    devices = max(int(match[2]) // family.cores_per_device, 1)
    hosts = 1 if devices <= family.largest_single_host else devices // family.devices_per_host
    return Accelerator(match[0], family.runtime, devices, hosts)
