"""A webhook and a mail server on loopback, which keep what they are sent."""

import json
import threading
from email import message_from_bytes, policy
from email.message import EmailMessage
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from aiosmtpd.controller import Controller

from tests.support.processes import free_port

KEY = "hook-key-5f1c"


class Webhook:
    """It answers with `status`, and only while `answering` is set."""

    def __init__(self) -> None:
        self.received: list[dict[str, Any]] = []
        self.refused = 0
        self.status = 200
        self.answering = threading.Event()
        self.answering.set()
        hook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                hook.answering.wait()
                if (status := hook.status) == 200:
                    hook.received.append(body)
                else:
                    hook.refused += 1
                self.send_response(status)
                self.end_headers()

            def log_message(self, *_: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"json://127.0.0.1:{self._server.server_port}/{KEY}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()

    def about(self, draft_id: str) -> list[str]:
        """What it has been told of a draft, without the links."""
        return [each["message"].splitlines()[0] for each in self.received if draft_id in each["message"]]


class MailServer:
    def __init__(self) -> None:
        self.received: list[EmailMessage] = []
        self._server = Controller(self, hostname="127.0.0.1", port=free_port(), server_hostname="localhost")
        self.url = f"mailto://127.0.0.1:{self._server.port}?from=table@example.com&to=owner@example.com"

    def __enter__(self) -> Self:
        self._server.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.stop()

    async def handle_DATA(self, _server: object, _session: object, envelope: Any) -> str:  # noqa: N802
        self.received.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"
