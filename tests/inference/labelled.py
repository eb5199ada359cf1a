"""Parses that no parser made, so that the logic is tested apart from a model's mistakes."""

from pathlib import Path

from drsparse.formats.pmb.anchored import read_label, split_labels
from drsparse.parsers.parser import Parse


def parse_of(text, lines):
    entry = read_label(text, lines)
    return Parse(text, entry.meaning, notes=entry.notes)


def labels_in(path):
    labels = split_labels(Path(path).read_text(encoding="utf-8"))
    return {label.heading.split(" ", 1)[1]: label.lines for label in labels}


_LABELS = labels_in(Path(__file__).with_name("meanings.txt"))


def meaning(text):
    return parse_of(text, _LABELS[text])
