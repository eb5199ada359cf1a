"""The cells of one line of a table, whether a spreadsheet saved it or a person typed it."""

import csv


def cells(line: str, separator: str) -> list[str]:
    """A spreadsheet quotes whole cells. Any other quotation mark belongs to the text.

    >>> cells('"a, b",  say "c" ,,', ",")
    ['a, b', 'say "c"']
    """
    try:
        [found] = csv.reader([line], delimiter=separator, strict=True, skipinitialspace=True)
    except csv.Error:
        found = line.split(separator)
    while found and not found[-1].strip():
        found.pop()
    return [" ".join(cell.split()) for cell in found]
