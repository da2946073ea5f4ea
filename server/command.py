"""The `boundarylab` command."""

import argparse
import contextlib
import errno
import functools
import gc
import ipaddress
import os
import re
import signal
import socket
import sys
import threading
import webbrowser
from pathlib import Path

from core import __version__


def main() -> None:
    parser = argparse.ArgumentParser("boundarylab", description="See why machine learning works, in your browser.")
    parser.add_argument("--host", default="127.0.0.1", help="where to listen; 0.0.0.0 lets other machines in")
    parser.add_argument("--port", type=_port, default=8000, help="default 8000; 0 picks a free one")
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")
    parser.add_argument(
        "--no-warm-up", action="store_true", help="load or compile each kernel only when it is first needed"
    )
    parser.add_argument(
        "--allow-origin",
        type=_origin,
        action="append",
        default=[],
        metavar="URL",
        help="let that site's pages use the API",
    )
    parser.add_argument(
        "--lessons", type=_folder, action="append", default=[], metavar="DIR", help="add the .toml lessons in a folder"
    )
    parser.add_argument("--course", type=_file, metavar="FILE", help="list only its lessons, in its weeks")
    parser.add_argument(
        "--models", type=_file, metavar="FILE", help="add the classes in a Python file, again each time it is saved"
    )
    parser.add_argument(
        "--check-lessons",
        nargs="*",
        metavar="ID",
        help="check these lessons, or those folders, or the course; and stop",
    )
    parser.add_argument(
        "--mark", nargs=2, type=Path, metavar=("ASSIGNMENT", "FOLDER"), help="mark the homework in a folder; and stop"
    )
    parser.add_argument("--version", action="version", version=f"boundarylab {__version__}")
    options = parser.parse_args()
    with contextlib.suppress(KeyboardInterrupt):
        if options.mark:
            _mark(*options.mark)
        elif options.check_lessons is not None:
            _check(options.lessons, options.course, options.check_lessons)
        else:
            _serve(_listen(options.host, options.port), options)


def _folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text)


def _file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text} is not a file")
    return Path(text)


def _origin(text: str) -> str:
    """As a browser writes it: in lower case, and without its scheme's usual port."""
    origin = text.lower().removesuffix("/")
    if not re.fullmatch(r"https?://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]+)?", origin):
        raise argparse.ArgumentTypeError("an origin is a scheme and a host, with no path, like https://example.org")
    return origin.removesuffix(":443" if origin.startswith("https") else ":80")


def _check(lesson_folders: list[Path], course: Path | None, ids: list[str]) -> None:
    from server.lessons.report import check_lessons

    sys.exit(0 if check_lessons(lesson_folders, ids, course) else 1)


def _mark(assignment: Path, folder: Path) -> None:
    if not folder.is_dir():
        sys.exit(
            f"{folder} is not a folder. Give the assignment's file first, and then the folder of the students' files."
        )
    from server.marking.folder import mark_folder

    try:
        mark_folder(assignment, folder)
    except ValueError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}.")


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


def _serve(listener: socket.socket, options: argparse.Namespace) -> None:
    # uvicorn takes these over while it serves, and passes them on once it has shut down. There is nothing to save,
    # and Python's own exit would wait for a thread that is compiling.
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: os._exit(0))
    host, port = listener.getsockname()[:2]
    loopback = options.host if ipaddress.ip_address(host).is_loopback else None
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
    print(f"Boundary Lab is at {url} (Ctrl-C stops it)", flush=True)
    if not options.no_browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its own threads would never be used, and take time to start.
    gc.disable()  # What is imported stays for good. Searching it for garbage would take a third of the start.
    from core.runtime import cache
    from server.startup.compilers import Compilers

    compilers = Compilers()
    if not options.no_warm_up and cache.is_empty() and cache.writable():
        compilers.start()  # They get ready while the rest is imported.
    from core.runtime.threads import one_blas_thread
    from server.app import create_app
    from server.lessons.report import report_faults
    from server.own_models.file import ModelsFile
    from server.scheduling.connections import serve
    from server.startup.warmup import WarmUp

    one_blas_thread()
    read_lessons = functools.partial(report_faults, options.lessons, options.course)
    own_lessons = bool(options.lessons or options.course)  # Their faults are told at once. Ours can be read later.
    warm_up = WarmUp(compilers) if own_lessons else WarmUp(compilers, afterwards=read_lessons)
    app = create_app(
        options.lessons,
        options.allow_origin,
        loopback,
        ModelsFile(options.models) if options.models else None,
        options.course,
        None if options.no_warm_up else warm_up,
    )
    gc.freeze()
    gc.set_threshold(10_000, 2, 2)  # A request's rows are thousands of lists, and none of them is garbage.
    gc.enable()
    if own_lessons:
        threading.Thread(target=read_lessons, daemon=True).start()
    serve(app, listener)
