"""The structure that clauses imply: which box holds which, and what has scope over what."""
