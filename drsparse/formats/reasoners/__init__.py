"""Notations for reasoning: first-order formulas, TPTP and NLTK's DRT."""
