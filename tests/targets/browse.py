"""Serves the working folder on this machine, and prints a page of it as headless Chromium leaves it."""

import os
import subprocess
import sys
import tempfile
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

with ThreadingHTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as server, tempfile.TemporaryDirectory() as home:
    threading.Thread(target=server.serve_forever, daemon=True).start()
    options = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
               "--disable-component-update", "--disable-sync", f"--user-data-dir={home}",
               "--virtual-time-budget=60000", "--dump-dom"] + ["--no-sandbox"] * (os.geteuid() == 0)
    address = f"http://127.0.0.1:{server.server_port}/{sys.argv[1]}"
    sys.exit(subprocess.run(["chromium", *options, address], env={**os.environ, "HOME": home}, timeout=90).returncode)
