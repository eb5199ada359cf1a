"""A score as plain data, ready for JSON, and that data as text."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

from drsparse.scoring.diff import diff
from drsparse.scoring.scorer import Score
from drsparse.scoring.tally import Tally, Totals

Figures = dict[str, Any]
_RATIOS = ("f1", "precision", "recall")
_COUNTS = ("matched", "predicted", "gold")


def figures(counted: Totals | Tally) -> Figures:
    """Returns the figures of a corpus, or those of a document or of one kind of fact."""
    if isinstance(counted, Tally):
        return {key: getattr(counted, key) for key in (*_RATIOS, *_COUNTS)}
    return {field.name: getattr(counted, field.name) for field in dataclasses.fields(Totals)}


def documents(score: Score) -> Iterator[Figures]:
    """Yields the figures of each document, our own and the official ones, with its diff."""

    def verdict(tally: Tally) -> Figures:
        flags = {"ill_formed": tally.ill_formed, "ill_formed_gold": tally.ill_formed_gold}
        return figures(tally) | flags | {"upper_bound": tally.matched + tally.slack}

    pairs = zip(score.comparisons, score.official_tallies, strict=True)
    for number, (pair, official) in enumerate(pairs, 1):
        yield {
            "document": number,
            "id": pair.reference.id or pair.prediction.id,
            "text": pair.reference.text or pair.prediction.text,
            **verdict(pair.tally),
            "fault": pair.fault,
            "official": verdict(official),
            **diff(pair)._asdict(),
        }


def format_diff(document: Figures) -> str:
    """Returns the gold facts that a document misses, after `-`, and its wrong ones, after `+`."""
    title = f"@@ {document['document']}  F1 {100 * document['f1']:.2f}  {document['text'] or ''}"
    lines = [title.rstrip()]
    if document["fault"]:
        lines.append(f"! ill-formed: {document['fault']}")
    if document["ill_formed_gold"]:
        lines.append("! the gold meaning cannot be read")
    lines += [f"- {fact}" for fact in document["missed"]]
    lines += [f"+ {fact}" for fact in document["wrong"]]
    return "\n".join(lines)


def format_report(report: Figures) -> str:
    """Returns as text what `drsparse score --json` prints as JSON."""
    official = report["official"]
    name = "Smatch" if report["signature"].startswith("metric:smatch") else "Counter"
    parts = [_table(name, {"drsparse": report, "official": official}, ("ill_formed", "documents"))]
    if "by_kind" in report:
        parts.append(_table("kind", report["by_kind"]))
    if "by_length" in report:
        parts.append(_table("length", report["by_length"], ("documents",)))
    return "\n\n".join([*parts, "\n".join([*_remarks(report), report["signature"]])])


def _remarks(report: Figures) -> Iterator[str]:
    """Yields the lines under the tables: the interval, the paired test and the like."""
    if interval := report.get("interval"):
        yield f"95% confidence interval of F1: {100 * interval[0]:.2f} to {100 * interval[1]:.2f}"
    if other := report.get("versus"):
        yield f"F1 of {other['path']}: {100 * other['f1']:.2f}; p = {other['p_value']:.4f}"
    if ngrams := report.get("ngrams"):
        f1s = " ".join(f"{100 * f1:.2f}" for f1 in ngrams["f1s"])
        yield f"Dscorer: {100 * ngrams['score']:.2f}; F1 of paths of 1 to 4 edges: {f1s}"
    for name, totals in (("drsparse", report), ("official", report["official"])):
        if totals["unproved"]:
            yield (
                f"{name}: {totals['unproved']} of the mappings are not proved the best; "
                f"F1 is at most {100 * totals['f1_upper_bound']:.2f}"
            )


def _table(corner: str, rows: dict[str, Figures], extra: Sequence[str] = ()) -> str:
    counts = (*_COUNTS, *extra)
    cells = [[corner, "F1", *(key.replace("_", "-") for key in (*_RATIOS[1:], *counts))]]
    for name, row in rows.items():
        ratios = (f"{100 * row[key]:.2f}" for key in _RATIOS)
        cells.append([name, *ratios, *(str(row[key]) for key in counts)])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
        for name, *rest in cells
    )
