"""Reads JSON that a user wrote."""

import json
from typing import Any

from drsparse.errors import DrsparseError, LimitError


def load_json(text: str) -> Any:
    """Returns a value whose strings can all be printed. An error has a line if there are two."""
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
