"""Puts the browser module and its pages together in one folder, or serves such a folder."""

import argparse
import contextlib
import hashlib
import json
import shutil
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

WEB = Path(__file__).resolve().parents[1] / "bindings/web"


def assemble(site: Path) -> None:
    """The pages, with the module at the top, and files.js: what a service worker should keep."""
    shutil.rmtree(site, ignore_errors=True)
    shutil.copytree(WEB / "pages", site, ignore=shutil.ignore_patterns("*.ts", "*.md", ".*"))
    shutil.copytree(WEB / "src", site / "src")
    for name in ("ewallet.js", "ewallet.wasm"):
        shutil.copy(WEB / name, site)
    paths = sorted(path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file())
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.encode() + hashlib.sha256((site / path).read_bytes()).digest())
    listing = json.dumps({"hash": digest.hexdigest()[:16], "paths": paths}, indent=2)
    (site / "files.js").write_text(f"globalThis.FILES = {listing};\n")


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # A service worker asks for every file at once.

    def __init__(self, site: Path, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), partial(Handler, directory=str(site)))
        self.url = f"http://127.0.0.1:{self.server_port}/"


def serve(site: Path, port: int) -> None:
    try:
        server = Server(site, port)
    except (OSError, OverflowError) as error:
        sys.exit(f"web: cannot serve on port {port}: {error}. Try `make web PORT=8001`.")
    print(f"Serving {site} at {server.url} to this computer alone. Ctrl-C stops it.", flush=True)
    with server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["assemble", "serve"])
    parser.add_argument("--port", type=int, default=8000)
    options = parser.parse_args()
    site = WEB.parents[1] / "build/web"
    if options.action == "assemble":
        assemble(site)
    else:
        serve(site, options.port)


if __name__ == "__main__":
    main()
