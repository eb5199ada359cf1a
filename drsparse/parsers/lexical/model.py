"""A lexical model: its networks with their inventory, and the functions that are compiled."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array

from drsparse.models.attention import MASKED
from drsparse.models.lexical import Batch, LexicalConfig, LexicalNetwork
from drsparse.models.stack import segment_mask
from drsparse.parsers.devices import OnDevices
from drsparse.parsers.lexical.fillers import Fillers
from drsparse.parsers.lexical.graph import ARGUMENTS, BOXES, Kind
from drsparse.parsers.lexical.inventory import JOINED, Index, Inventory, slots
from drsparse.parsers.lexical.pieces import Pieces
from drsparse.parsers.lexical.sources import Source, read_source
from drsparse.text.words import Word

MAX_EDGES = 6  # From one node.
PARENTS = 3  # How many of a node's likeliest parents the search may try.
# The last axis of `Tags.templates`: the template that a word picked, its best one but for joining
# the word before it, and its best one with a slot.
PICKED, UNJOINED, SPELLING = range(3)
SURE = 0.9  # The probability above which the first pass settles a word's template.
_NO_PARENT = (Kind.ROOT, Kind.DEICTIC)


class Tags(NamedTuple):
    """The tagger's output for each word piece.

    Attributes:
        states: The encoder's vector.
        templates: Three template ids, at the places `PICKED`, `UNJOINED` and `SPELLING`.
        confidences: The probability of each of the three.
        mentions: The vector that resolves anaphora. It is empty in a model without word heads.
    """

    states: Any
    templates: Any
    confidences: Any
    mentions: Any


class Links(NamedTuple):
    """The linker's output for each node. Other nodes are given by their places in its window.

    Attributes:
        parents: Its likeliest parents. The confidence of one that is forbidden is -1.
        targets: The likeliest ends of its edges, likewise.
        labels: The ids of the two likeliest labels of each of those edges.
        queries: The vector that scores the candidates for its slots.
    """

    parents: Any
    parent_confidences: Any
    targets: Any
    edge_confidences: Any
    labels: Any
    label_confidences: Any
    queries: Any


class Lexical:
    """A lexical model without its weights. `tag` and `link` are its two compiled passes."""

    def __init__(self, config: LexicalConfig, inventory: Inventory, pieces: Pieces) -> None:
        self.config, self.inventory, self.pieces = config, inventory, pieces
        self.index = Index(inventory)
        self.network = LexicalNetwork(config, self.index.sizes())
        self.fillers = Fillers(inventory, pieces, config)
        self._kinds = np.array([item.kind for item in inventory.items])
        spells = np.array(
            [item.kind is Kind.REFERENT and bool(slots(item)) for item in inventory.items]
        )
        if not spells.any():
            spells = self._kinds == Kind.REFERENT
        self._spells = spells[self.network.sizes.template_items].any(axis=1)
        self.tag = OnDevices(functools.partial(self.apply, self._tag))
        self.link = OnDevices(functools.partial(self.apply, self._link))

    def apply(self, method: Any, params: Any, batch: Batch, key: Array | None = None) -> Any:
        """Calls `method` with the bound network and a batch, and with dropout if given a key."""
        rngs = {} if key is None else {"dropout": key}
        return self.network.apply({"params": params}, batch, method=method, rngs=rngs)

    def source(self, words: Sequence[Word]) -> Source:
        """Returns a window's words as the encoder reads them."""
        return read_source(words, self.pieces, self.config.clue_rows)

    def filler_table(self, params: Any) -> Any:
        """Returns the feature embeddings that score a slot's candidate senses and constants."""
        return params["heads" if self.config.word_heads else "linker"]["clues"]["embedding"]

    def scores(
        self, network: LexicalNetwork, batch: Batch, nodes: Array, words: Array
    ) -> tuple[Array, Array]:
        """Returns the logits of edges and of parents, `MASKED` where their kinds forbid one.

        Args:
            nodes: The linker's state of each node.
            words: The encoder's state of each node's word.
        """
        kinds, segments = jnp.asarray(self._kinds)[batch["node_items"]], batch["node_segment_ids"]

        def among(*wanted: Kind) -> Array:
            return jnp.isin(kinds, np.array(wanted)) & (segments > 0)

        is_box, is_argument = among(*BOXES), among(*ARGUMENTS)
        arcs = None
        if self.config.word_heads:
            # Only the treebanks say what an arc is.
            arcs = jax.lax.stop_gradient(network.heads.syntax(words, batch["node_words"])[0])
            arcs = nn.sigmoid(arcs) * ~segment_mask(batch["node_words"], batch["node_words"])
        edges, parents = network.linker.links(batch, nodes, is_box, arcs)
        pairs = segment_mask(segments, segments) & ~np.eye(kinds.shape[1], dtype=bool)
        can_hold = jnp.where(
            among(Kind.HELD)[..., None], among(Kind.REFERENT)[:, None], is_box[:, None]
        )
        return (
            jnp.where(pairs & is_argument[..., None] & is_argument[:, None], edges, MASKED),
            jnp.where(pairs & can_hold & ~among(*_NO_PARENT)[..., None], parents, MASKED),
        )

    def _tag(self, network: LexicalNetwork, batch: Batch) -> Tags:
        """Picks each word's template in passes, so that doubtful words see the others' choices.

        The first pass settles the words above `SURE`. The second settles all but the least sure
        word of each window, and the third settles that one.
        """
        states, vectors = network.encode(batch), network.tagger.vectors()
        hidden, logits = network.tagger.first(states, vectors)
        first, is_word = nn.softmax(logits), batch["encoder_is_word"] > 0
        together = segment_mask(batch["encoder_segment_ids"], batch["encoder_segment_ids"])
        confidences = first.max(axis=-1)
        picked = jnp.where(is_word & (confidences > SURE), first.argmax(axis=-1), 0)
        # A model with word heads has seen enough text to gain nothing from the third pass.
        for is_last in (True,) if self.config.word_heads else (False, True):
            again = nn.softmax(network.tagger.again(batch, hidden, vectors, picked))
            probabilities, settles = again * 0.75 + first * 0.25, is_word & (picked == 0)
            best = jnp.where(settles, probabilities.max(axis=-1), 1)
            if not is_last:
                settles &= best > jnp.where(together, best[:, None], 1).min(axis=-1)
            picked = jnp.where(settles, probabilities.argmax(axis=-1), picked)
            confidences = jnp.where(settles, best, confidences)
        alone = np.arange(len(vectors)) != JOINED
        others = jnp.where(np.stack([alone, self._spells]), first[..., None, :], -1)
        return Tags(
            states,
            jnp.concatenate([picked[..., None], others.argmax(axis=-1)], axis=-1),
            jnp.concatenate([confidences[..., None], others.max(axis=-1)], axis=-1),
            network.heads.mentions(states) if self.config.word_heads else states[..., :0],
        )

    def _link(self, network: LexicalNetwork, batch: Batch) -> Links:
        """Returns each node's likeliest parents, edges and labels."""
        nodes = network.linker.nodes(batch, words := batch["node_states"])
        edges, parents = self.scores(network, batch, nodes, words)
        allowed = parents > MASKED
        parent_probabilities, parents = jax.lax.top_k(
            jnp.where(allowed, nn.softmax(parents), -1), PARENTS
        )
        edge_probabilities, targets = jax.lax.top_k(
            jnp.where(edges > MASKED, nn.sigmoid(edges), -1), MAX_EDGES
        )
        label_probabilities = nn.softmax(network.linker.label(nodes, targets))
        first = label_probabilities.argmax(axis=-1)
        others = jnp.where(
            first[..., None] == np.arange(label_probabilities.shape[-1]), 0, label_probabilities
        )
        starts = segment_starts(batch["node_positions"])[..., None]
        return Links(
            parents - starts,
            parent_probabilities,
            targets - starts,
            edge_probabilities,
            jnp.stack([first, others.argmax(axis=-1)], axis=-1),
            jnp.stack([label_probabilities.max(axis=-1), others.max(axis=-1)], axis=-1),
            network.heads.filler_queries(words)
            if self.config.word_heads
            else network.linker.filler_queries(nodes, words),
        )


def segment_starts(positions: Array) -> Array:
    """Returns where in its packed row the example at each place starts."""
    return jnp.arange(positions.shape[1]) - positions
