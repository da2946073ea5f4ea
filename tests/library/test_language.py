"""Language models in Python."""

import numpy as np
import pytest

import boundarylab as bl

BRIEF = bl.LanguageTraining(updates=3)


@pytest.fixture(scope="module")
def result():
    return bl.train_language(bl.Transformer(blocks=2), bl.Agreement(n=1000), BRIEF, seed=5)


def test_the_numbers_are_those_of_the_api(api, result):
    body = {"source": {"kind": "agreement", "n": 1000}, "model": {"kind": "transformer", "blocks": 2}, "seed": 5}
    body |= {"training": {"updates": 3}, "prompt": "the dogs"}
    frames = api.stream("language", **body)
    assert result.to_dict()["true_loss"] == frames[-1]["history"]["true"]
    assert result.at(1).next("the dogs").probabilities.tolist() == frames[1]["next"]
    head = api.ask("next-token", **body)["attention"][1][2]
    np.testing.assert_allclose(result.attention("the dogs").to_dict()["block 2 head 3"], head["weights"][-1], atol=1e-4)
    assert result.generate("the dogs", length=1).possible == api.ask("generate", length=1, **body)["possible"]


def test_figures_show_the_results_numbers(result):
    assert [trace.name for trace in result.plot().data] == ["training loss", "validation loss", "true loss", "entropy"]
    verbs = next(trace for trace in result.plot_embeddings().data if trace.name == "verb")
    assert verbs.text == ("runs", "sleeps", "eats", "run", "sleep", "eat")
    true = result.next("the dog").plot().data[1]
    assert dict(zip(true.x, true.y, strict=True))["near"] == pytest.approx(0.8 / 3)
    attention = result.attention("the dog")
    np.testing.assert_array_equal(attention.plot().data[5].z, attention.weights[1, 1])
    samples = result.generate(length=2)
    assert samples.plot().data[1].y[-1] == samples.possible
    study = bl.scaling(bl.NGram(), bl.Chain(n=480), BRIEF, sizes=np.arange(1, 3), tokens=[48])
    assert [trace.x for trace in study.plot().data[::2]] == [(3, 9), (48,)]


def test_your_own_text_stays_text():
    source = bl.Text(text="<b> one\ntwo </b> " * 9, unit="words", vocabulary=4)
    both = bl.compare_language([bl.NGram(), bl.Window()], source, BRIEF)
    assert "true loss  " not in repr(both)
    assert list(both.plot().data[1].y) == both.results[1].to_dict()["validation_loss"]
    following = both.results[1].next("<b>")
    assert "&lt;unk&gt;" in following.plot().data[0].x
    assert "<b>" not in both._repr_html_() + both.plot().layout.title.text
    assert "<unk>" not in following._repr_html_()


def test_mistakes_are_named(result):
    ngram = bl.train_language(bl.NGram(), bl.Chain(n=100), BRIEF)
    for mistake, cause in [
        (lambda: bl.train_language(bl.SVM(), bl.Chain()), "model must be bl.Transformer"),
        (lambda: bl.train_language(bl.NGram, bl.Chain()), "not the class NGram"),
        (lambda: bl.train_language(bl.NGram(), "some text"), r"bl.Text\(text=...\), not str"),
        (lambda: bl.compare_language(bl.NGram(), bl.Chain()), "a list"),
        (lambda: bl.Chain(transitions=np.eye(2)), "no single stationary"),
        (lambda: result.next("the dgo"), "'dgo' is not in the vocabulary"),
        (lambda: result.generate(samples=0), "samples must be"),
        (lambda: result.at(9), "0, 1, 2, 3, but not at 9"),
        (lambda: ngram.attention("0"), "Only a Transformer"),
        (ngram.plot_embeddings, "no embeddings"),
    ]:
        with pytest.raises(ValueError, match=cause):
            mistake()
