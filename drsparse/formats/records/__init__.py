"""Notations for data analysis: JSON Lines and tables."""
