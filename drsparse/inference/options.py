"""What the prover may assume, and how long it may try."""

import dataclasses

from drsparse.errors import DrsparseError

WORDNET = ("none", "predicted", "likely", "any")
SAME = ("nothing", "things", "events")
NOTATIONS = ("tptp", "smtlib")


@dataclasses.dataclass(frozen=True)
class Options:
    """The settings of `entail`.

    Attributes:
        wordnet: Which senses of a word give axioms: `none`, the `predicted` one, the `likely` ones
            too, or `any`.
        same: What the two texts are assumed to share in the test for a contradiction: `nothing`,
            the `things` that both mention, or their `events` and states too.
        steps: How much work Z3 may do on each question, however fast the machine is.
        seconds: How long it may take over each question, even if it has steps left. The search for
            a counter-model also stops after that long.
        confidence: How sure the parser must be of each sentence, from 0 to 1.
    """

    wordnet: str = "likely"
    same: str = "nothing"
    steps: int = 2_000_000
    seconds: float = 10.0
    confidence: float = 0.1

    def __post_init__(self) -> None:
        for name, known in (("wordnet", WORDNET), ("same", SAME)):
            if (value := getattr(self, name)) not in known:
                raise DrsparseError(f"`{name}` is {value!r}; choose from {', '.join(known)}")
        for name in ("steps", "seconds"):
            if not getattr(self, name) > 0:
                raise DrsparseError(f"`{name}` must be above 0, not {getattr(self, name)}")
        if not 0 <= self.confidence <= 1:
            raise DrsparseError(f"`confidence` must be from 0 to 1, not {self.confidence}")
