"""Reads JSON that a user wrote."""

import json
from typing import Any

from drsparse.errors import DrsparseError, LimitError


def load_json(text: str) -> Any:
    """Parses JSON, and raises a `DrsparseError` if it is invalid, too deep or not Unicode.

    The error has a line number only if `text` has several lines.
    """
    try:
        value = json.loads(text)
        json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise DrsparseError(
            f"not valid JSON: {error.msg}",
            line=error.lineno if "\n" in text else None,
            column=error.colno,
            source=text.split("\n")[error.lineno - 1],
        ) from None
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start])
        raise DrsparseError(f"the JSON has {half}, which is half of a character") from None
    except (RecursionError, ValueError):
        raise LimitError("the JSON nests too deeply, or has too long a number") from None
    return value
