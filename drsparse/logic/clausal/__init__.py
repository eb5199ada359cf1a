"""Meanings as flat clauses: their type, and the symbols of each dialect."""
