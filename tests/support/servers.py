"""An HTTP server on the loopback interface, which records what it sends."""

import base64
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class FileHandler(BaseHTTPRequestHandler):
    """Serves `server.files`, a mapping from paths to bytes."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_HEAD(self):
        """Send the headers of a file."""
        self.send_file_headers()

    def do_GET(self):
        """Send a file, or the requested range of it. Drop the connection after `server.max_body_bytes`."""
        body = self.send_file_headers()
        self.close_connection = len(body) > self.server.max_body_bytes
        self.server.body_sizes.append(len(body))
        self.wfile.write(body[: self.server.max_body_bytes])

    def send_file_headers(self):
        """Send the status and the headers, and return the body."""
        body, status = self.server.files.get(urlsplit(self.path).path), 200
        credentials = self.server.credentials
        if credentials and self.headers["Authorization"] != f"Basic {base64.b64encode(credentials.encode()).decode()}":
            body, status = b"", 401
        elif body is None:
            body, status = b"", 404
        elif self.server.supports_ranges and (match := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers["Range"] or "")):
            body, status = body[int(match[1]) : int(match[2]) + 1], 206
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def log_message(self, *arguments):
        """Log nothing."""


class FileServer(ThreadingHTTPServer):
    """Serves `files`, and appends the size of each response's body to `body_sizes`."""

    request_queue_size = 512

    def __init__(self):
        super().__init__(("127.0.0.1", 0), FileHandler)
        self.files, self.body_sizes = {}, []
        self.credentials, self.supports_ranges, self.max_body_bytes = None, True, 1 << 40
        self.address = f"127.0.0.1:{self.server_port}"

    def add_file(self, name, content):
        """Serve the bytes `content` as `name`, and return its URL."""
        self.files[f"/{name}"] = content
        return f"http://{self.address}/{name}"

    def handle_error(self, request, client_address):
        """Ignore a client that closes its connection early."""


@contextmanager
def start_file_server():
    """Yield a running `FileServer`."""
    with FileServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
