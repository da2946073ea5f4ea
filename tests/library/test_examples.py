"""The notebooks run in Jupyter, and what their text claims is true. So does the Python of the manual."""

import nbformat
import pytest
from nbclient import NotebookClient

from tests.test_docs import ROOT, blocks

CLAIMS = {
    "first-fit": "fitted.error(X, y) == 0 and bl.true_error(fitted, data) > 0.05 and 1 < curve.best < 100",
    "scikit-learn": "line.bias > 5 * line.variance and tree.variance > 5 * tree.bias and bag.variance < tree.variance"
    " and curve.bias[0] > curve.bias[2] and curve.variance[2] < curve.variance[-1]",
    "your-own-model": "check.error[0, 0] == check.error[0, 1]"
    " and curve.variance[0] > curve.bias[0] and curve.variance[-1] < curve.bias[-1]",
}


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook(path):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(f"assert {CLAIMS[path.stem]}"))
    NotebookClient(notebook, resources={"metadata": {"path": ROOT}}).execute()
    shown = {kind for cell in notebook.cells for output in cell.get("outputs", ()) for kind in output.get("data", ())}
    assert {"application/vnd.plotly.v1+json", "text/html"} <= shown


def test_the_manual(capsys):
    for code in blocks("docs/python.md", "python"):
        exec(code, {})
    printed = capsys.readouterr().out
    assert "Bias and variance of SVM(c=3.0) on Moons(n=200)" in printed
    assert "Permutation importance of Linear" in printed
    assert "the entropy, 0.3864." in printed
    assert "model__c" in printed


def test_the_manuals_own_model_goes_in_a_study(capsys):
    model, _, study = blocks("docs/own-model.md", "python")
    exec(model + study, {})
    assert "MyKNN" in capsys.readouterr().out
