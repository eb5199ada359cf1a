"""The first step of a proof: turns one text's meaning into a formula, ignoring the other text."""
