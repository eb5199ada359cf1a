"""From texts to verdicts: checks them, parses each once, and decides each problem."""

import functools
import itertools
import reprlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from drsparse.errors import DrsparseError, LimitError, require_string
from drsparse.inference.options import Options
from drsparse.inference.problem import Verdict, decide
from drsparse.parsers.parser import Parse, Parser, load

Text: TypeAlias = str | Parse
Premise: TypeAlias = Text | Sequence[Text]
Pairs: TypeAlias = Iterable[tuple[Premise, Text]]
Outcome: TypeAlias = Verdict | DrsparseError

MAX_CHARACTERS = 5_000  # In one problem. The axioms grow with the square of its words.
_CHUNK = 512  # How many problems are parsed together.
_bundled = functools.cache(load)


class _Problem(NamedTuple):
    premises: list[Text]
    hypothesis: Text

    @property
    def texts(self) -> list[Text]:
        return [*self.premises, self.hypothesis]


def entail(
    premise: Premise, hypothesis: Text, *, parser: Parser | None = None, **options: Any
) -> Verdict:
    """Returns a verdict on whether a premise entails a hypothesis, contradicts it, or neither.

    Args:
        premise: A text, or several that are parsed apart. A parse may stand for any text.
        hypothesis: A text.
        parser: The parser of the texts, if not the bundled one.
        options: The fields of `drsparse.inference.options.Options`.
    """
    [outcome] = attempt_all([(premise, hypothesis)], parser, Options(**options))
    if isinstance(outcome, DrsparseError):
        raise outcome
    return outcome


def entail_all(pairs: Pairs, *, parser: Parser | None = None, **options: Any) -> Iterator[Verdict]:
    """Yields a verdict for each pair, in order. An error has the number of its pair as its line."""
    for number, outcome in enumerate(attempt_all(pairs, parser, Options(**options)), 1):
        if isinstance(outcome, DrsparseError):
            raise outcome.at(line=number)
        yield outcome


def attempt_all(pairs: Pairs, parser: Parser | None, options: Options) -> Iterator[Outcome]:
    """Yields each pair's verdict in order, or the error that prevented it, without raising."""
    problems = (_attempt(_checked, pair, parser) for pair in pairs)
    while chunk := list(itertools.islice(problems, _CHUNK)):
        good = (own.texts for own in chunk if isinstance(own, _Problem))
        texts = list({text: None for own in good for text in own if isinstance(text, str)})
        parses = dict(zip(texts, (parser or _bundled()).parse(texts), strict=True)) if texts else {}
        for own in chunk:
            if isinstance(own, _Problem):
                *premises, hypothesis = (parses[t] if isinstance(t, str) else t for t in own.texts)
                own = _attempt(decide, premises, hypothesis, options)
            yield own


def _attempt(function: Callable[..., Any], *arguments: object) -> Any:
    """Returns the result of a call, or the `DrsparseError` that it raised."""
    try:
        return function(*arguments)
    except DrsparseError as error:
        return error


def _checked(pair: tuple[Premise, Text], parser: Parser | None) -> _Problem:
    """Returns the problem of a pair, and raises if it has anything that cannot be parsed."""
    is_sequence = isinstance(pair, Iterable) and not isinstance(pair, str | dict)
    both: list[Any] = list(pair) if is_sequence else []
    if len(both) != 2:
        raise DrsparseError(f"expected a premise and a hypothesis, but got {reprlib.repr(pair)}")
    premise, hypothesis = both
    is_several = isinstance(premise, Iterable) and not isinstance(premise, str | bytes)
    problem = _Problem(list(premise) if is_several else [premise], hypothesis)
    texts = problem.texts
    for at, text in enumerate(texts, 1):
        if not isinstance(text, Parse):
            part = "the hypothesis" if at == len(texts) else "the premise"
            require_string(text, part)
            if not any(map(str.isalnum, text)):
                raise DrsparseError(f"{part} has no words")
            if refusal := (parser or _bundled()).refusal(text):
                raise DrsparseError(refusal)
    if sum(len(t.text if isinstance(t, Parse) else t) for t in texts) > MAX_CHARACTERS:
        raise LimitError(f"the pair has over {MAX_CHARACTERS:,} characters; keep what matters")
    return problem
