"""Serves the live page. Only this machine can reach it."""

import errno
import http
import http.server
import json
import os
import sys
from typing import Any

import msgspec

from drsparse.errors import DrsparseError
from drsparse.viewer.live import Live, Request

HOST = "127.0.0.1"
USUAL_PORT = 8642  # Bookmarks, and the corrections that a browser keeps, belong to one port.
MOST_BYTES = 16_000_000  # A browser stores fewer corrections than that.
_ACTIONS = {"/parse": Live.sentences, "/export": Live.export, "/examples": Live.examples}


class Server(http.server.ThreadingHTTPServer):
    """The HTTP server of the live page. Set `live` before it serves."""

    live: Live
    allow_reuse_address = os.name != "nt"  # There it would let two servers share a port.

    def server_bind(self) -> None:
        """Skips `HTTPServer`'s look-up of this machine's name."""
        super(http.server.HTTPServer, self).server_bind()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Reports an error, unless it is only that the page was reloaded or closed."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_address[1]}/"


def listening(port: int | None = None) -> Server:
    """Returns a server on that port, or else on the usual one, or failing that on any."""
    try:
        return Server((HOST, USUAL_PORT if port is None else port), _Handler)
    except OSError as error:
        if port is None:
            return listening(0)
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"is refused: {error.strerror}"
        raise DrsparseError(f"port {port} {cause}; choose another with --port") from None


class _Handler(http.server.BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def log_message(self, *_: Any) -> None:
        pass

    def do_GET(self) -> None:
        if self._is_for("/"):
            self._send(http.HTTPStatus.OK, "text/html", self.server.live.page())

    def do_POST(self) -> None:
        if not self._is_for(*_ACTIONS):
            return
        status = http.HTTPStatus.INTERNAL_SERVER_ERROR
        answer: dict[str, Any] = {"error": "drsparse failed on this text; its terminal says how"}
        try:
            answer = _ACTIONS[self.path](self.server.live, self._request())
            status = http.HTTPStatus.OK
        except DrsparseError as error:
            status, answer = http.HTTPStatus.BAD_REQUEST, {"error": error.cause}
        finally:
            self._send(status, "application/json", json.dumps(answer))

    def _request(self) -> Request:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or len(length) > 9 or int(length) > MOST_BYTES:
            raise DrsparseError(f"a request may have at most {MOST_BYTES:,} bytes")
        try:
            return msgspec.json.decode(self.rfile.read(int(length)), type=Request)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise DrsparseError(f"the request cannot be read: {error}") from None

    def _is_for(self, *paths: str) -> bool:
        """Tells whether the request is from our page and for one of `paths`, or else refuses it.

        Another site's page may send requests here, or point its own name at this address.
        """
        host = self.headers.get("Host", "")
        origin = self.headers.get("Origin", f"http://{host}")
        if host.partition(":")[0] not in (HOST, "localhost") or origin != f"http://{host}":
            self.send_error(http.HTTPStatus.FORBIDDEN)
        elif self.path not in paths:
            self.send_error(http.HTTPStatus.NOT_FOUND)
        else:
            return True
        return False

    def _send(self, status: http.HTTPStatus, kind: str, text: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(content := text.encode())))
        self.end_headers()
        self.wfile.write(content)
