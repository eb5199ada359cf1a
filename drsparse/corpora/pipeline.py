"""The Grain pipeline: shard by host, shuffle, turn into arrays, pack and batch."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import grain
import numpy as np

Arrays: TypeAlias = dict[str, np.ndarray]

_PACKING_BINS = 128


def batches(
    records: Any,
    featurise: Callable[[Any], Arrays | None],
    lengths: Mapping[str, int],
    *,
    batch_size: int,
    seed: int,
    pack: bool = True,
    host: int = 0,
    hosts: int = 1,
) -> grain.IterDataset[Arrays]:
    """Returns one host's endless batches. They depend on nothing but the arguments.

    Args:
        records: The examples, by index.
        featurise: Gives the arrays of an example, or `None` to leave it out.
        lengths: The length of each feature's rows. The features whose names start alike, as
            `encoder_...`, are in step, and gain `encoder_segment_ids` and `encoder_positions`.
        batch_size: The rows in each of this host's batches.
        seed: Decides the order of the examples, which is new in each epoch.
        pack: Whether a row may hold several examples.
        host: This host's index.
        hosts: How many hosts share the records.
    """
    leaders = {name.partition("_")[0]: name for name in reversed(list(lengths))}

    def rename(row: Arrays) -> Arrays:
        for side, leader in leaders.items():
            for suffix in ("segment_ids", "positions"):
                row[f"{side}_{suffix}"] = row.pop(f"{leader}_{suffix}")
        return row

    examples = (
        grain.MapDataset.source(records)[host::hosts]
        .shuffle(seed)
        .repeat()
        .map(featurise)
        .to_iter_dataset(grain.ReadOptions(num_threads=0, prefetch_buffer_size=0))
    )
    rows = grain.experimental.FirstFitPackIterDataset(
        examples,
        length_struct=dict(lengths),
        num_packing_bins=_PACKING_BINS,
        seed=seed,
        meta_features=[name for name in lengths if name not in leaders.values()],
        max_sequences_per_bin=None if pack else 1,
    )
    dataset = rows.map(rename).batch(batch_size)
    return grain.experimental.ThreadPrefetchIterDataset(dataset, prefetch_buffer_size=4)
