"""Writes scalars to a TensorBoard event file.

The libraries that do this import PyTorch or TensorFlow if either is installed, which adds seconds
to the start of every run. The file is a series of TFRecords, each an `Event` protocol buffer.
"""

import ctypes
import re
import socket
import struct
import time
from collections.abc import Mapping
from pathlib import Path

import google_crc32c

# The numbers of the fields, from TensorBoard's `event.proto` and `summary.proto`.
_WALL_TIME, _STEP, _FILE_VERSION, _SUMMARY, _SESSION_LOG = 1, 2, 3, 5, 7  # Of an Event.
_STATUS, _START = 1, 1  # The field of a SessionLog, and one of its values.
_VALUE = 1  # Of a Summary.
_TAG, _SIMPLE_VALUE = 1, 2  # Of a Summary.Value.
_VARINT, _DOUBLE, _BYTES, _FLOAT = 0, 1, 2, 5  # The wire types of protocol buffers.


class EventWriter:
    """Starts an event file in `folder`. TensorBoard drops older events from `first_step` on."""

    def __init__(self, folder: Path, first_step: int) -> None:
        folder.mkdir(exist_ok=True)
        name = f"events.out.tfevents.{int(time.time())}.{socket.gethostname()}"
        self._stream = (folder / name).open("wb")
        self._stream.write(_event(0, _bytes(_FILE_VERSION, b"brain.Event:2")))
        self._stream.write(_event(first_step, _bytes(_SESSION_LOG, _integer(_STATUS, _START))))

    def write(self, step: int, scalars: Mapping[str, float]) -> None:
        for name, value in scalars.items():
            tag = _bytes(_TAG, re.sub(r"[^-/\w.]", "_", name).encode())
            rounded = ctypes.c_float(value).value  # `struct` would refuse a huge one.
            number = _key(_SIMPLE_VALUE, _FLOAT) + struct.pack("<f", rounded)
            self._stream.write(_event(step, _bytes(_SUMMARY, _bytes(_VALUE, tag + number))))
        self._stream.flush()

    def close(self) -> None:
        self._stream.close()


def _event(step: int, content: bytes) -> bytes:
    """Returns an event as a TFRecord: its length and then itself, each with a checksum."""
    now = _key(_WALL_TIME, _DOUBLE) + struct.pack("<d", time.time())
    event = now + _integer(_STEP, step) + content
    length = struct.pack("<Q", len(event))
    return length + _checksum(length) + event + _checksum(event)


def _checksum(content: bytes) -> bytes:
    """Returns the masked CRC-32C that TFRecords use."""
    crc = google_crc32c.value(content)
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def _integer(field: int, value: int) -> bytes:
    return _key(field, _VARINT) + _varint(value)


def _bytes(field: int, content: bytes) -> bytes:
    return _key(field, _BYTES) + _varint(len(content)) + content


def _key(field: int, wire_type: int) -> bytes:
    return _varint(field << 3 | wire_type)


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
