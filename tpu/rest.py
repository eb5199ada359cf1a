"""The few calls to Google's APIs that a slice's host makes, with the standard library alone.

A host's own gcloud is no help. It is a snap, which may be mounted only after the start-up script
has begun, and it may be too old to know queued resources.
"""

import json
import os
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable
from typing import Any

_METADATA = "http://metadata.google.internal/computeMetadata/v1/instance"
_STORAGE = "https://storage.googleapis.com"
_TPUS = "https://tpu.googleapis.com/v2"
_TIMEOUT_SECONDS = 60

Send = Callable[[str, str, dict[str, str], bytes | None], bytes]


def send(method: str, url: str, headers: dict[str, str], body: bytes | None) -> bytes:
    """Returns the answer to one HTTP request, or raises `urllib.error.HTTPError`."""
    if emulator := os.environ.get("DRSPARSE_CLOUD_EMULATOR"):
        url = f"{emulator}/{url.partition('://')[2]}"
    request = urllib.request.Request(url, body, headers, method=method)
    with urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as answer:
        return bytes(answer.read())


class Client:
    """Calls the TPU and storage APIs as the host's service account."""

    def __init__(self, send: Send) -> None:
        self._send = send

    def metadata(self, key: str) -> bytes:
        return self._send("GET", f"{_METADATA}/{key}", {"Metadata-Flavor": "Google"}, None)

    def _call(self, method: str, url: str, body: bytes | None = None) -> bytes:
        # The metadata server keeps the token, and renews it in time.
        token = json.loads(self.metadata("service-accounts/default/token"))["access_token"]
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "text/plain; charset=utf-8"}
        return self._send(method, url, headers, body)

    def describe(self, resource: str) -> dict[str, Any]:
        return dict(json.loads(self._call("GET", f"{_TPUS}/{resource}")))

    def delete(self, resource: str) -> None:
        self._call("DELETE", f"{_TPUS}/{resource}")

    def read(self, url: str) -> bytes | None:
        """Returns the content of a file in a bucket, unless there is none."""
        objects, name = _located(url)
        try:
            return self._call("GET", f"{_STORAGE}/{objects}/{name}?alt=media")
        except urllib.error.HTTPError as error:
            if error.code != 404:
                raise
        return None

    def write(self, url: str, content: bytes, replace: bool = True) -> None:
        """Writes a file in a bucket. Unless `replace`, one that is there stays as it is."""
        objects, name = _located(url)
        query = f"uploadType=media&name={name}" + ("" if replace else "&ifGenerationMatch=0")
        try:
            self._call("POST", f"{_STORAGE}/upload/{objects}?{query}", content)
        except urllib.error.HTTPError as error:
            if replace or error.code != 412:
                raise

    def generations(self, url: str) -> dict[str, str]:
        """Returns each file of a bucket's folder with its generation, which every write changes."""
        objects, prefix = _located(f"{url}/")
        query = f"prefix={prefix}&fields=items(name,generation),nextPageToken"
        found: dict[str, str] = {}
        onwards = ""
        while True:
            page = json.loads(self._call("GET", f"{_STORAGE}/{objects}?{query}{onwards}"))
            for item in page.get("items", []):
                found[item["name"].rpartition("/")[2]] = item["generation"]
            if "nextPageToken" not in page:
                return found
            onwards = f"&pageToken={urllib.parse.quote(page['nextPageToken'], safe='')}"


def _located(url: str) -> tuple[str, str]:
    """Returns the API's path of a bucket's objects, and one object's name as a URL spells it.

    >>> _located("gs://bucket/my run/exit")
    ('storage/v1/b/bucket/o', 'my%20run%2Fexit')
    """
    bucket, _, name = url.removeprefix("gs://").partition("/")
    return f"storage/v1/b/{bucket}/o", urllib.parse.quote(name, safe="")
