"""`python -m benchmarks [NAME ...]` prints Markdown tables. A module's `measure` is given a ready server."""

import importlib
import os
import pkgutil
import platform
import sys
import warnings
from importlib.metadata import version
from pathlib import Path

from benchmarks.serving import Server
from core.runtime.threads import one_blas_thread


def main() -> None:
    found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name != "__main__"]
    modules = {name: importlib.import_module(f"benchmarks.{name}") for name in found}
    measures = {name: module.measure for name, module in modules.items() if hasattr(module, "measure")}
    if unknown := set(sys.argv[1:]) - set(measures):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from: {', '.join(measures)}.")
    warnings.filterwarnings("ignore", module="sklearn")
    one_blas_thread()  # for both sides
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numba", "scikit-learn", "mlxtend"))
    print(f"{platform.machine()}, {os.cpu_count()} cores; Python {platform.python_version()}, {libraries}")
    server = Server()
    try:
        server.wait_until_ready()
        for name in sys.argv[1:] or measures:
            print(f"\n## {name}")
            measures[name](server)
    finally:
        server.stop()


main()
