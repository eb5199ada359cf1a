"""Keeps what JAX compiles in the user's cache folder."""

import os
import warnings
from pathlib import Path


def keep_compiled_code() -> None:
    """Turns on JAX's persistent compilation cache, unless the user has chosen a folder for it.

    Compiling takes longer than parsing a thousand sentences, so later commands reuse it.
    """
    import jax

    # An entry that a full disk or a kill cut short only means compiling again.
    warnings.filterwarnings("ignore", "Error (reading|writing) persistent compilation cache")
    folder = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "drsparse").expanduser()
    is_writable = os.access(next(p for p in (folder, *folder.parents) if p.exists()), os.W_OK)
    if is_writable and not jax.config.jax_compilation_cache_dir:  # type: ignore[attr-defined]
        jax.config.update("jax_compilation_cache_dir", str(folder))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.1)
