import contextlib
import itertools

import numpy as np

from drsparse.corpora import pipeline

LENGTHS = {"encoder_tokens": 8, "encoder_shapes": 8, "decoder_tokens": 12}


def featurise(number, rng):
    size = 1 + number % 5
    if number % 10:
        return {name: np.full(size + (name[0] == "d"), number, np.int32) for name in LENGTHS}
    return None


@contextlib.contextmanager
def stream(seed=0, pack=True, **options):
    dataset = pipeline.batches(
        range(1, 400), featurise, pipeline.Rows(LENGTHS, pack), batch_size=4, seed=seed, **options
    )
    with contextlib.closing(iter(dataset)) as batches:
        yield batches


def take(batches, count):
    return [batch["encoder_tokens"].tolist() for batch in itertools.islice(batches, count)]


def test_the_seed_alone_decides_the_batches():
    with stream() as one, stream() as same, stream(seed=1) as other:
        assert take(one, 50) == take(same, 50) != take(other, 50)


def test_a_saved_position_resumes_the_same_batches():
    with stream() as first, stream() as second:
        take(first, 45)
        second.set_state(first.get_state())
        assert take(second, 40) == take(first, 40)


def test_shards_divide_the_examples_that_fit():
    seen = []
    for shard in range(2):
        with stream(shard=shard, num_shards=2, pack=False) as batches:
            seen.append(set(np.ravel(take(batches, 32))) - {0})
    assert not seen[0] & seen[1]
    assert len(seen[0] | seen[1]) == 2 * 32 * 4


def test_packing_keeps_the_sides_of_an_example_in_one_segment():
    with stream() as packed, stream(pack=False) as unpacked:
        batch = next(packed)
        assert next(unpacked)["decoder_segment_ids"].max() == 1 < batch["decoder_segment_ids"].max()
    for row, segment in np.ndindex(4, 3):
        sides = {s: batch[f"{s}_segment_ids"][row] == segment + 1 for s in ("encoder", "decoder")}
        assert set(batch["encoder_tokens"][row, sides["encoder"]]) == set(
            batch["decoder_tokens"][row, sides["decoder"]]
        )
        positions = batch["decoder_positions"][row, sides["decoder"]]
        assert positions.tolist() == list(range(len(positions)))
