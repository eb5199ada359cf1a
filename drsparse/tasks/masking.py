"""Hides the tokens of chosen types in a term, for a masked language model to recover."""

import dataclasses
from typing import NamedTuple

import numpy as np

from drsparse.corpora.pipeline import Arrays
from drsparse.errors import DrsparseError, suggestion
from drsparse.logic.drs_grammar import DRS_GRAMMAR, TEMPORALITY
from drsparse.logic.syntax.grammar import Type
from drsparse.logic.terms import Term
from drsparse.logic.tokens import to_tokens
from drsparse.parsers.seq2seq.codec import Codec
from drsparse.settings import Positive, Settings, Share

_CLASSES = tuple(kind.name for kind in (*DRS_GRAMMAR.constant_classes, TEMPORALITY))
# What a token is counted under: its class if it is a constant, and otherwise its type.
KINDS = (*(str(kind) for kind in Type if kind is not Type.CONSTANT), *_CLASSES)
_GROUPS = {"any": KINDS, "constant": _CLASSES} | {kind: (kind,) for kind in KINDS}
_NO_KIND = -1


class Window(NamedTuple):
    """A stretch of a term: its token ids, and for each the index of its kind in `KINDS`."""

    ids: np.ndarray
    kinds: np.ndarray


def mask_id(codec: Codec) -> int:
    """Returns BERT's `[MASK]`, or else the first id that the codec does not use."""
    return codec.vocabulary.ids.get("[MASK]", codec.size)


def windows(codec: Codec, term: Term, length: int) -> list[Window]:
    """Encodes a term, and cuts it into the fewest even windows that fit rows of `length`."""
    target = codec.encode(to_tokens(term), codec.source(""))
    names = zip(target.types[:-1], target.classes, strict=False)
    kinds = [KINDS.index(constant.name if constant else str(kind)) for kind, constant in names]
    start, end = codec.vocabulary.start_ids, [codec.vocabulary.end_id]
    count = -(-len(kinds) // (length - len(start + end)))
    return [
        Window(
            np.array([*start, *ids, *end], np.int32),
            np.pad(own, (len(start), 1), constant_values=_NO_KIND),
        )
        for ids, own in np.array_split(np.array([target.ids[:-1], kinds], np.int32), count, axis=1)
    ]


@dataclasses.dataclass(frozen=True)
class Masking(Settings):
    """Which tokens to hide. Of those, 80% become `[MASK]`, 10% a random token, and 10% stay.

    Attributes:
        kinds: Types and classes of constant. `any` masks uniformly, as BERT does.
        share: How many of an example's tokens of those kinds, though at least one.
        most: The most in one example.
    """

    kinds: tuple[str, ...] = ("constant",)
    share: Share = 0.15
    most: Positive = 20

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self.kinds or ("",):
            if name not in _GROUPS:
                advice = suggestion(name, _GROUPS) or f"; choose from {', '.join(_GROUPS)}"
                raise DrsparseError(f"cannot mask the unknown type or class {name!r}{advice}")

    def apply(self, codec: Codec, window: Window, rng: np.random.Generator) -> Arrays | None:
        """Returns the arrays of one example, or `None` if it has nothing to hide."""
        ids, kinds = window
        wanted = [KINDS.index(kind) for name in self.kinds for kind in _GROUPS[name]]
        candidates = np.flatnonzero(np.isin(kinds, wanted))
        if not len(candidates):
            return None
        count = min(max(1, round(self.share * len(candidates))), self.most)
        places = np.sort(rng.choice(candidates, count, replace=False)).astype(np.int32)
        draws, tokens = rng.random(count), ids.copy()
        tokens[places] = np.select(
            [draws < 0.8, draws < 0.9],
            [mask_id(codec), rng.integers(1, codec.size, count)],
            ids[places],
        )
        return {
            "encoder_tokens": tokens,
            "masked_places": places,
            "masked_tokens": ids[places],
            "masked_kinds": kinds[places],
        }
