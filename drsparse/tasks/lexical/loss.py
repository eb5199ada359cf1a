"""The lexical parser's loss: on templates, parents, edges, labels and fillers."""

import flax.linen as nn
import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array

from drsparse.models.attention import MASKED
from drsparse.models.lexical import Batch, LexicalNetwork, filler_scores
from drsparse.models.losses import cross_entropy, sums
from drsparse.models.stack import segment_mask
from drsparse.parsers.lexical.model import Lexical, segment_starts
from drsparse.tasks.lexical import word_losses
from drsparse.training.task import Measures


def loss(model: Lexical, smoothing: float, network: LexicalNetwork, batch: Batch) -> Measures:
    """Returns the summed loss of a batch with its count of pieces, and each choice's accuracy."""
    has_heads, by_passage = bool(model.config.word_heads), batch
    batch = word_losses.by_sentence(batch) if has_heads else batch
    states, vectors = network.encode(batch), network.tagger.vectors()
    templates, shown = batch["encoder_templates"], batch["encoder_shown"]
    hidden, first = network.tagger.first(states, vectors)
    again = network.tagger.again(batch, hidden, vectors, shown)
    words = _gather(states, batch, "encoder", "node", batch["node_pieces"])
    nodes = network.linker.nodes(batch, words)
    edges, parents = model.scores(network, batch, nodes, words)
    starts, labels = segment_starts(batch["node_positions"]), batch["node_labels"]
    targets = batch["node_targets"] + starts[..., None]
    linked = (nn.one_hot(targets, nodes.shape[1]) * (labels > 0)[..., None]).max(axis=2)
    edge_losses = optax.sigmoid_binary_cross_entropy(edges, linked).sum(
        axis=-1, where=edges > MASKED
    )
    choices = {
        "template": (first, templates, templates > 0, smoothing),
        "template_in_context": (again, templates, (templates > 0) & (shown == 0), smoothing),
        "parent": (parents, batch["node_parents"] + starts, (parents > MASKED).any(axis=-1), 0),
        "label": (
            network.linker.label(nodes, targets),
            jnp.maximum(labels - 1, 0),
            labels > 0,
            smoothing,
        ),
    }
    measures, total = {}, edge_losses.sum()
    for name, (logits, right, counts, share) in choices.items():
        counts &= jnp.take_along_axis(logits, right[..., None], axis=-1)[..., 0] > MASKED
        losses, is_right = cross_entropy(logits, right, logits > MASKED, share)
        measures[f"{name}_accuracy"] = is_right, counts
        total += losses.sum(where=counts)
    if has_heads:
        for own, scored in (
            word_losses.syntax_loss(network, batch, states),
            word_losses.antecedent_loss(network, by_passage, states),
        ):
            total, measures = total + own, measures | scored
        table, side = network.heads.clues, "encoder"
        queries = network.heads.filler_queries(states)
    else:
        table, side = network.linker.clues, "node"
        queries = network.linker.filler_queries(nodes, words)
    queries = _gather(queries, batch, side, "filler", batch["filler_nodes"])
    losses, is_right = _fillers(batch, queries, table.embedding)
    measures["filler_accuracy"] = is_right, batch["filler_right"] > 0
    total += losses.sum(where=batch["filler_right"] > 0)
    return {
        "loss": (total, (batch["encoder_segment_ids"] > 0).sum(dtype=jnp.float32)),
        **sums(measures),
    }


def _gather(states: Array, batch: Batch, side: str, wanting: str, places: Array) -> Array:
    """Returns the state at each of `places`, which count from the start of their own example.

    `states` is packed as the batch's `side`, and `places` as its side `wanting`.
    """
    same = segment_mask(batch[f"{wanting}_segment_ids"], batch[f"{side}_segment_ids"])
    return (same & (places[..., None] == batch[f"{side}_positions"][:, None])).astype(
        states.dtype
    ) @ states


def _fillers(batch: Batch, queries: Array, table: Array) -> tuple[Array, Array]:
    """Returns each candidate's loss, were it the right one for its slot, and whether it is best."""
    scores = filler_scores(
        queries,
        table,
        *(batch[f"filler_{name}"] for name in ("features", "glosses", "overlaps")),
    )
    segments, slots = batch["filler_segment_ids"], batch["filler_slots"]
    rivals = jnp.where(
        segment_mask(segments, segments) & segment_mask(slots, slots), scores[:, None], MASKED
    )
    return jax.nn.logsumexp(rivals, axis=-1) - scores, scores >= rivals.max(axis=-1)
