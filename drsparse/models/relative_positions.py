"""T5's positions: a learned bias on each attention score, by the distance from query to key."""

import flax.linen as nn
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int

from drsparse.models.layers import StackConfig

Offsets = Int[Array, "#batch #length keys"]  # A key's position less its query's.


def buckets(offsets: Offsets, count: int, max_distance: int, two_sided: bool) -> Offsets:
    """Gives each near offset a bucket of its own, and far ones ever wider buckets.

    >>> buckets(np.array([-500, -12, -3, -1, 0, 1, 500]), 8, 16, two_sided=True).tolist()
    [3, 3, 2, 1, 0, 5, 7]
    """
    side = count // 2 if two_sided else count
    near = side // 2
    # A table in float64, so that no device's logarithm moves the edge of a bucket.
    octaves = np.log2(np.arange(near, max_distance + 1) / near)
    far = near + (octaves * (side - near) / octaves[-1]).astype(int)
    table = jnp.asarray([*range(near), *np.minimum(far, side - 1)])
    if two_sided:
        return table.take(abs(offsets), mode="clip") + side * (offsets > 0)
    return table.take(jnp.maximum(-offsets, 0), mode="clip")


class RelativeBias(nn.Module):
    """One table serves the self-attention of all a stack's layers (Raffel et al., 2020)."""

    config: StackConfig

    @nn.compact
    def __call__(
        self, offsets: Offsets, two_sided: bool
    ) -> Float[Array, "#batch heads #length keys"]:
        count, heads = self.config.position_buckets, self.config.heads
        init = nn.with_logical_partitioning(
            nn.initializers.xavier_uniform(), ("relpos_buckets", "heads")
        )
        table = self.param("embedding", init, (count, heads))
        # A product, because the gradient of a look-up would scatter one score at a time.
        chosen = nn.one_hot(buckets(offsets, count, self.config.max_distance, two_sided), count)
        return jnp.einsum("bqkn,nh->bhqk", chosen, table, precision="highest")
