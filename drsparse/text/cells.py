"""The cells of one line of a table, whether a spreadsheet saved it or a person typed it."""

from drsparse.text.tables import split_row


def cells(line: str, separator: str) -> list[str]:
    """Returns a line's cells with single spaces, and without the empty ones at the end.

    >>> cells('"a, b",  say "c" ,,', ",")
    ['a, b', 'say "c"']
    """
    found = split_row(line, separator)
    while found and not found[-1].strip():
        found.pop()
    return [" ".join(cell.split()) for cell in found]
