"""Percent-encoding, which makes any word a valid and distinct name in another tool's syntax."""

import re


def percent_encoded(name: str, unsafe: str) -> str:
    """Writes `%`, and whatever the pattern `unsafe` matches, as `%` and hex for each UTF-8 byte.

    >>> percent_encoded("50% café", r"[^ -~]")
    '50%25 caf%C3%A9'
    """

    def encoded(match: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in match[0].encode(errors="surrogatepass"))

    return re.sub(f"%|{unsafe}", encoded, name)
