"""A Hugging Face hub on loopback, with as much of the protocol as a download uses."""

import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_COMMIT = "c0ffee00" * 5


class MockHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories: dict[str, dict[str, bytes]] = {}
        self.listing_status: dict[str, int] = {}
        self.file_status: dict[str, int] = {}
        self.cut_downloads = False
        self.downloads_may_end = threading.Event()
        self.downloads_may_end.set()
        self.download_begun = threading.Event()
        self.listed: list[str] = []
        self.downloaded: list[str] = []


class _Handler(BaseHTTPRequestHandler):
    server: MockHub

    def do_GET(self):
        if listing := re.fullmatch(r"/api/models/([^?]+).*", self.path):
            self._list(listing[1])
        else:
            self._give(*re.fullmatch(r"/(.+)/resolve/\w+/(.+)", self.path).groups())

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass

    def _list(self, name):
        hub = self.server
        hub.listed.append(name)
        siblings = [{"rfilename": file} for file in hub.repositories.get(name, ())]
        body = json.dumps({"id": name, "sha": _COMMIT, "siblings": siblings}).encode()
        self._begin(hub.listing_status.get(name, 200 if siblings else 404), body)
        self.wfile.write(body)

    def _give(self, name, file):
        hub = self.server
        if status := hub.file_status.get(name):
            return self._begin(status, b"")
        body = hub.repositories[name][file]
        self._begin(200, body)
        if self.command == "GET":
            hub.downloaded.append(file)
            self.wfile.write(body[:8])
            hub.download_begun.set()
            hub.downloads_may_end.wait()
            if not hub.cut_downloads:
                self.wfile.write(body[8:])
        return None

    def _begin(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", _COMMIT)
        self.end_headers()
