"""The losses of the word heads: on dependencies, and on antecedents."""

import flax.linen as nn
import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array

from drsparse.models.attention import MASKED
from drsparse.models.lexical import Batch, LexicalNetwork
from drsparse.models.losses import cross_entropy
from drsparse.models.stack import segment_mask
from drsparse.models.word_heads import antecedent_scores
from drsparse.tasks.lexical.passages import ROW

_TAG_WEIGHT = 0.25  # Tags are quickly learned, and would crowd out the rest.
_ANTECEDENT_WEIGHT = 3.0  # Anaphors are few beside words.

Scored = dict[str, tuple[Array, Array]]  # Under each name: where it was right, and what counts.


def by_sentence(batch: Batch) -> Batch:
    """Makes each sentence of a passage a segment of its own, which sees nothing of the others."""
    arrays = dict(batch)
    for side in ("encoder", "node", "filler"):
        segments = batch[f"{side}_segment_ids"] * ROW + batch[f"{side}_sentences"]
        arrays |= {f"{side}_segment_ids": segments, f"{side}_positions": batch[f"{side}_offsets"]}
    return arrays


def syntax_loss(network: LexicalNetwork, batch: Batch, states: Array) -> tuple[Array, Scored]:
    """Returns the summed loss on dependency arcs and tags, and where the best head was right."""
    words, tags, segments = (batch[f"encoder_{name}"] for name in ("words", "tags", "segment_ids"))
    arcs, tag_logits = network.heads.syntax(states, words)
    is_known = tags[..., 0] > 0
    pairs = segment_mask(segments, segments) & is_known[..., None] & (words > 0)[:, None]
    right = (batch["encoder_heads"][:, :, None] == words[:, None, :, None]).any(axis=-1) & pairs
    total = optax.sigmoid_binary_cross_entropy(arcs, right).sum(where=pairs)
    losses, _ = cross_entropy(tag_logits, tags, jnp.ones_like(tag_logits, bool))
    best = jnp.where(pairs, arcs, MASKED).argmax(axis=-1)
    is_right = jnp.take_along_axis(right, best[..., None], axis=-1)[..., 0]
    total += _TAG_WEIGHT * losses.sum(where=is_known[..., None])
    return total, {"head_accuracy": (is_right, right.any(axis=-1))}


def antecedent_loss(network: LexicalNetwork, batch: Batch, states: Array) -> tuple[Array, Scored]:
    """Returns the summed loss on antecedents, and where the best one was right.

    Any mention of the right entity counts as right. For an anaphor that has none, choosing no
    antecedent does. The segments of `batch` must be passages, not sentences.
    """
    mentions, positions = network.heads.mentions(states), batch["encoder_positions"][:, None]
    same = segment_mask(batch["anaphor_segment_ids"], batch["encoder_segment_ids"])
    features, right = (
        jnp.take_along_axis(batch[name], positions, axis=-1) * same
        for name in ("anaphor_features", "anaphor_right")
    )
    anaphors = (same & (batch["anaphor_pieces"][..., None] == positions)) @ mentions
    table = network.heads.pairs.embedding
    scores = antecedent_scores(anaphors[:, :, None], mentions[:, None], features, table)
    scores = jnp.pad(jnp.where(features > 0, scores, MASKED), ((0, 0), (0, 0), (1, 0)))
    right = jnp.concatenate([~(right > 0).any(axis=-1, keepdims=True), right > 0], axis=-1)
    losses = -jax.nn.logsumexp(jnp.where(right, nn.log_softmax(scores), MASKED), axis=-1)
    is_right = jnp.take_along_axis(right, scores.argmax(axis=-1)[..., None], axis=-1)[..., 0]
    counts = (features > 0).any(axis=-1)
    return _ANTECEDENT_WEIGHT * losses.sum(where=counts), {
        "antecedent_accuracy": (is_right, counts)
    }
