"""Starting with a kernel cache that is empty, full, damaged or out of reach. One small request stands for all."""

import json
import os
import subprocess
import sys
from pathlib import Path

SCRIPT = """
import json
from core.randomness import uniforms
from server.startup import warmup
from server.endpoints import ENDPOINTS

data = [endpoint.path for endpoint in ENDPOINTS].index("data")
warmup.batches = lambda: [(data, [{"data": {"kind": "sine"}, "grid": None}])]
warm_up, compile_ = warmup.WarmUp(), warmup.Compilers.run
sent = []
warmup.Compilers.run = lambda *arguments: (sent.append(True), compile_(*arguments))
warm_up.run()
print(json.dumps({"ready": warm_up.ready, "compilers": bool(sent), "loaded": bool(uniforms.stats.cache_hits)}))
"""


def start(cache):
    environment = os.environ | {"BOUNDARYLAB_CACHE": str(cache), "BOUNDARYLAB_THREADS": "1"}
    command, root = [sys.executable, "-c", SCRIPT], Path(__file__).parents[2]
    result = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True, check=True)
    return json.loads(result.stdout), result.stderr


def test_a_damaged_kernel_is_compiled_again_in_another_process(tmp_path):
    assert start(tmp_path) == ({"ready": True, "compilers": True, "loaded": True}, "")
    (file,) = tmp_path.glob("kernels/*.uniforms-*")
    file.write_bytes(b"damaged")
    assert start(tmp_path) == ({"ready": True, "compilers": True, "loaded": True}, "")


def test_with_nowhere_to_write_it_compiles_in_memory_and_says_so(tmp_path):
    (tmp_path / "file").touch()
    state, log = start(tmp_path / "file")
    assert state == {"ready": True, "compilers": False, "loaded": False}
    assert "Set BOUNDARYLAB_CACHE" in log
