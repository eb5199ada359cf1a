"""The Grain pipeline: shuffle, shard, turn into arrays, pack and batch."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import grain
import numpy as np

from drsparse.errors import DrsparseError

Arrays: TypeAlias = dict[str, np.ndarray]

_PACKING_BINS, _FEWEST_BINS = 128, 32


class Rows(NamedTuple):
    """The length of each feature's padded rows, and whether a row may hold several examples."""

    lengths: Mapping[str, int]
    pack: bool = True

    @classmethod
    def of_sides(
        cls,
        lengths: Mapping[str, int],
        inputs: Sequence[str],
        targets: Sequence[str],
        pack: bool = True,
    ) -> "Rows":
        """Returns rows in which the `inputs` features have `lengths['inputs']`, and so on."""
        if lengths.keys() != {"inputs", "targets"}:
            raise DrsparseError("TASK_FEATURE_LENGTHS must be like {'inputs': 128, 'targets': 512}")
        sides = dict.fromkeys(inputs, lengths["inputs"]) | dict.fromkeys(
            targets, lengths["targets"]
        )
        return cls(sides, pack)

    def fits(self, example: Arrays) -> bool:
        """Whether no feature of an example is longer than its row."""
        return all(len(example[name]) <= limit for name, limit in self.lengths.items())


def batches(
    records: Any,
    featurise: Callable[[Any, np.random.Generator], Arrays | None],
    rows: Rows | None,
    batch_size: int,
    seed: int,
    shard: int = 0,
    num_shards: int = 1,
) -> grain.IterDataset[Arrays]:
    """Returns one shard's endless batches. They depend on nothing but the arguments.

    Args:
        records: The examples, by index.
        featurise: Gives the arrays of an example, or `None` to leave it out. Its generator is
            new for each example and epoch.
        rows: What to fit the examples into. With none, they are stacked as they are.
        batch_size: The rows in each of this shard's batches.
        seed: Decides the order of the examples, which is new in each epoch.
        shard: Which part of each epoch to read, from 0.
        num_shards: Into how many parts each epoch is divided.
    """
    epochs = grain.MapDataset.source(records).shuffle(seed).repeat()
    examples = in_order(epochs.random_map(featurise, seed=seed)[shard::num_shards])
    if rows:
        bins = max(_PACKING_BINS // num_shards, _FEWEST_BINS)
        examples = pack_rows(examples, rows.lengths, pack=rows.pack, seed=seed, bins=bins)
    return examples.batch(batch_size)


def each_once(
    examples: Sequence[Arrays], lengths: Mapping[str, int], size: int
) -> Iterator[Arrays]:
    """Yields packed batches that hold each example once. Empty rows fill up the last."""
    for batch in pack_rows(in_order(examples), lengths, pack=True).batch(size):
        yield {name: np.pad(rows, ((0, size - len(rows)), (0, 0))) for name, rows in batch.items()}


def in_order(examples: Any) -> grain.IterDataset[Arrays]:
    """Returns examples as a Grain data set that reads them in order, on the calling thread.

    More threads would only compete for Python's global lock.
    """
    options = grain.ReadOptions(num_threads=0, prefetch_buffer_size=0)
    return grain.MapDataset.source(examples).to_iter_dataset(options)


def pack_rows(
    examples: grain.IterDataset[Arrays],
    lengths: Mapping[str, int],
    *,
    pack: bool,
    seed: int = 0,
    bins: int = _PACKING_BINS,
) -> grain.IterDataset[Arrays]:
    """Fits examples into padded rows: several to a row with `pack`, and otherwise one.

    Features with one prefix, such as `encoder_`, must have one length in each example. Each such
    group gains `encoder_segment_ids`, from 1, and `encoder_positions`, from 0 in each example.
    `bins` rows are filled at a time, and `seed` decides the order in which they are given out.
    """
    leaders = {name.partition("_")[0]: name for name in reversed(list(lengths))}

    def rename(row: Arrays) -> Arrays:
        for side, leader in leaders.items():
            for suffix in ("segment_ids", "positions"):
                row[f"{side}_{suffix}"] = row.pop(f"{leader}_{suffix}")
        return row

    return grain.experimental.FirstFitPackIterDataset(
        examples,
        length_struct=dict(lengths),
        num_packing_bins=bins,
        seed=seed,
        meta_features=[name for name in lengths if name not in leaders.values()],
        max_sequences_per_bin=None if pack else 1,
    ).map(rename)
