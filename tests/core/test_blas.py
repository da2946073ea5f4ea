"""A study limits BLAS to one thread while it computes, and leaves it as found."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import ThreadpoolController

from core.data import Sine
from core.models import Linear
from core.runtime import threads
from core.runtime.blas import BLAS
from core.runtime.threads import in_order
from core.studies.bias_variance import BiasVariance
from core.studies.comparison import Comparison
from core.studies.cross_validation import CrossValidation
from core.studies.sweep import Sweep

LIBRARIES = ThreadpoolController().select(threading_layer=["pthreads", "windows"])
pytestmark = pytest.mark.skipif(not LIBRARIES.info(), reason="This BLAS has no limit for the whole process.")


def blas_threads(_=None):
    (count,) = {library["num_threads"] for library in LIBRARIES.info()}
    return count


@pytest.fixture(autouse=True, params=[1, 2], ids=["alone", "shared"])
def _three_threads(request, monkeypatch):
    """As in a user's program: the other tests keep one thread for good, as the server does."""
    monkeypatch.setattr(threads, "THREADS", request.param)
    BLAS.release("for good")
    with LIBRARIES.limit(limits=3):
        yield
    BLAS.hold("for good")


def test_tasks_have_one_thread():
    assert (list(in_order(blas_threads, 20, 1.0)), blas_threads()) == ([1] * 20, 3)


def test_every_study_leaves_it_as_found():
    for run in (
        BiasVariance(Sine(), Linear(), 8).result,
        Sweep(Sine(), Linear(), replicates=2).result,
        Comparison([Sine()], [Linear()]).result,
        lambda: list(CrossValidation(Sine(), Linear()).folds()),
    ):
        run()
        assert blas_threads() == 3


def test_so_does_one_that_is_left_half_way_or_closed_or_fails():
    left = BiasVariance(Sine(), Linear(), 8).estimates([2])
    next(left)
    assert blas_threads() == 3
    closed = in_order(blas_threads, 1000, 1.0)
    next(closed)
    closed.close()
    assert blas_threads() == 3
    with pytest.raises(ZeroDivisionError):
        list(in_order(lambda index: 1 / index, 20, 1.0))
    assert blas_threads() == 3


def test_the_first_of_two_studies_to_end_leaves_the_other_its_limit():
    started, ended = threading.Event(), threading.Event()

    def slow(_):
        started.set()
        assert ended.wait(30)
        return blas_threads()

    with ThreadPoolExecutor(1) as other:
        with BLAS:
            seen = other.submit(list, in_order(slow, 1, 1.0))
            assert started.wait(30)
        ended.set()
    assert (seen.result(), blas_threads()) == ([1], 3)
