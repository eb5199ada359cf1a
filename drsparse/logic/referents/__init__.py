"""Variables and referents: their declarations, renaming, sorts and agreement."""
