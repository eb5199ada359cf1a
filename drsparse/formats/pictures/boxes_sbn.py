"""Nested boxes, with SBN in its own shape."""

import functools

from drsparse.formats.pictures import boxes
from drsparse.formats.pictures.sheet import single

draw = functools.partial(boxes.draw, sbn_shape=True)


format_entry = functools.partial(single, draw=draw)
