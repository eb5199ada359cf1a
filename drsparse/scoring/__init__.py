"""Scores of predicted meanings against gold ones."""
