"""The `boundarylab` command."""

import argparse
import contextlib
import errno
import socket
import sys
import threading
import webbrowser

from core import __version__


def main() -> None:
    parser = argparse.ArgumentParser("boundarylab", description="See why machine learning works, in your browser.")
    parser.add_argument("--host", default="127.0.0.1", help="where to listen; 0.0.0.0 lets other machines in")
    parser.add_argument("--port", type=_port, default=8000, help="default 8000; 0 picks a free one")
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")
    parser.add_argument("--version", action="version", version=f"boundarylab {__version__}")
    options = parser.parse_args()
    with contextlib.suppress(KeyboardInterrupt):
        _serve(_listen(options.host, options.port), not options.no_browser)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


def _listen(host: str, port: int) -> socket.socket:
    """Before the slow imports: a taken port is reported at once, and an early browser waits instead of failing."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(f"Port {port} is already in use. Stop what is using it, or choose another with --port.")
        sys.exit(f"Cannot listen on {host}, port {port}: {error.strerror}.")
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small answer waits 40 ms
    return listener


def _serve(listener: socket.socket, open_browser: bool) -> None:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
    print(f"Boundary Lab is at {url} (Ctrl-C stops it)", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    import uvicorn

    from server.app import create_app

    config = uvicorn.Config(create_app(), access_log=False, timeout_graceful_shutdown=1, timeout_keep_alive=75)
    uvicorn.Server(config).run([listener])
