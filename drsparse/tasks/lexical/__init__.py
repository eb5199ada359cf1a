"""Training the lexical parser."""
