"""The matching engine: the one-to-one map of variables under which most facts are equal."""

from drsparse.scoring.matching.engine import match
from drsparse.scoring.matching.problem import Fact, Matching

__all__ = ["Fact", "Matching", "match"]
