"""Words, lemmas and vocabularies."""
