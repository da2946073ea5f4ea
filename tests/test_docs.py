"""The documentation's code runs, and its links lead somewhere."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_readmes_python_prints_what_it_says(capsys):
    (code,) = blocks("README.md", "python")
    exec(code, {})
    assert capsys.readouterr().out.strip() == code.rpartition("# ")[2].strip()


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/endpoints.md"])
def test_the_curl_examples_are_answered(api, page):
    commands = [block for block in blocks(page, "sh") if block.startswith("curl")]
    assert commands
    for command in commands:
        path, body = re.search(r":8000(\S+) .* -d '(.*)'", command, re.DOTALL).groups()
        response = api.http.post(path, json=json.loads(body))
        assert json.loads(response.text.splitlines()[-1])["status"] == "done"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links(page):
    text = re.sub(r"`!\[[^`]*`", "", page.read_text(encoding="utf-8"))  # An example of Markdown is no link.
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / (target or page.name)
        assert linked.exists(), target
        if heading:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_contents_list_every_page():
    listed = re.findall(r"\]\(([\w-]+\.md)\)", (ROOT / "docs/README.md").read_text(encoding="utf-8"))
    assert {*listed, "README.md"} == {page.name for page in PAGES}


def test_a_model_is_added_as_the_manual_says(tmp_path):
    """Only the list of models is copied, so that the kernels stay where they were compiled."""
    (code,) = blocks("docs/extending.md", "python")
    (tmp_path / "centroid.py").write_text(code, encoding="utf-8")
    union = Path(shutil.copy(ROOT / "core/models/__init__.py", tmp_path))
    listed = "from core.models.centroid import Centroid\n_Single = Centroid | "
    union.write_text(union.read_text(encoding="utf-8").replace("_Single = ", listed), encoding="utf-8")
    script = f"""
import importlib.util, sys, core
folders = [{str(tmp_path)!r}, {str(ROOT / "core/models")!r}]
spec = importlib.util.spec_from_file_location("core.models", {str(union)!r}, submodule_search_locations=folders)
sys.modules["core.models"] = core.models = importlib.util.module_from_spec(spec)
spec.loader.exec_module(core.models)
from tests.conftest import Api
api, data = Api(), {{"kind": "gaussians"}}
assert "centroid" in [entry["kind"] for entry in api.http.get("/api/catalog").json()["models"]]
bag = {{"kind": "bagging", "members": 3, "base": {{"kind": "centroid"}}}}
assert api.ask("fit", data=data, model=bag)["diagnosis"]["kind"] == "good"
sweep = api.ask("sweep", data=data, model={{"kind": "centroid"}}, replicates=2)
assert (sweep["parameter"], sweep["warnings"]) == ("model.power", [])
"""
    result = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
