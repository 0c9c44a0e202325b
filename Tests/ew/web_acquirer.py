"""An acquirer on this machine that speaks HTTP, for bindings/gateway/gateway.py to ask."""

import http.server
import json
import sys
import threading

import pytest

from till import without_terminal
from tools import ROOT

# The payment that the manual shows, which test_live_payments.py holds to the real one.
PAYMENT = json.loads((ROOT / "docs/merchant.md").read_text().split("```json")[1].split("```")[0])
GATEWAY = [sys.executable, ROOT / "bindings/gateway/gateway.py"]


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posted.append({"path": self.path, **self.headers, **body})
        self.send_response(self.server.code)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.says).encode())


class Acquirer(http.server.HTTPServer):
    def __init__(self, token_file):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.token_file = f"http://127.0.0.1:{self.server_port}", token_file
        self.code, self.says, self.posted = 200, {"approval_code": "A1", "reason": "No funds"}, []
        token_file.write_text("s3cret\n")

    def ask(self, payment=PAYMENT, **changes):
        command = [*GATEWAY, self.url, self.token_file]
        return json.loads(without_terminal(command, json.dumps(payment | changes)).stdout)


@pytest.fixture
def acquirer(tmp_path):
    with Acquirer(tmp_path / "token") as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
