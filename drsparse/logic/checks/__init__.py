"""The well-formedness rules of each corpus, and the choice among them."""
