"""A good mapping, in about one pass over the facts."""

from collections.abc import Sequence

from drsparse.scoring.matching.problem import Group, Mapping, Variables


def greedy(groups: Sequence[Group], start: Mapping) -> tuple[Mapping, int]:
    """Extends `start` fact by fact. Returns it, and the number of facts that it matches.

    A fact with several equally good partners waits until the others have had their turn.
    """
    mapping, taken = dict(start), set(start.values())
    matched = 0
    pending = [
        (fact, unmatched) for ours, theirs in groups for unmatched in [theirs[:]] for fact in ours
    ]
    for patient in (True, False):
        waiting = []
        for fact, unmatched in pending:
            image = tuple(map(mapping.get, fact))
            options = _options(image, unmatched, taken)
            if patient and len(options) > 1:
                waiting.append((fact, unmatched))
            elif options:
                matched += 1
                unmatched.remove(options[0])
                mapping.update(zip(fact, options[0], strict=False))
                taken.update(options[0])
        pending = waiting
    return mapping, matched


def _options(
    image: tuple[str | None, ...], unmatched: list[Variables], taken: set[str]
) -> list[Variables]:
    """Returns the first two gold facts that a fact with this partial image can still match."""
    options = []
    for option in unmatched:
        for known, variable in zip(image, option, strict=False):
            if known != variable and (known is not None or variable in taken):
                break
        else:
            options.append(option)
            if len(options) == 2:
                break
    return options
