"""The Language lab: how soon the transformer learns, a training step beside PyTorch's, and the answers to a prompt.

Steps are timed by the processor time of their one thread. Both sides work out the gradient in 32-bit floats. PyTorch
has its fused attention and fused Adam, and is not compiled. Without PyTorch, its columns are left out.
"""

import json
import random
import statistics
import time
from collections.abc import Callable
from importlib.util import find_spec

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.serving import JSON, Server, chromium_path, connect, link_to, posting
from benchmarks.timing import ms, print_table, seconds
from benchmarks.torch_transformer import peer
from core.labs.language import Agreement, LanguageTraining, Transformer

CLOSE = 0.03  # nats above the entropy
STEPS, ROUNDS = 40, 5
MODELS = (Transformer(), Transformer(heads=1), Transformer(blocks=2), Transformer(blocks=2, width=32))
# 200,000 characters of made-up words, as unevenly common as real ones.
WORDS = " ".join(f"{int(5000 ** draw.random()):x}" for draw in [random.Random(0)] for _ in range(70_000))[:200_000]
RUNS = {
    "Transformer": {},
    "Window": {"model": {"kind": "window"}},
    "Trigram": {"model": {"kind": "ngram"}},
    "6-gram, 500,000 tokens": {
        "source": {"kind": "agreement", "n": 500_000},
        "model": {"kind": "ngram", "order": 6},
        "training": {"updates": 1400},
    },
    "Transformer, 1,000 words of the longest text": {
        "source": {"kind": "text", "text": WORDS, "unit": "words", "vocabulary": 1000},
        "training": {"updates": 100},
    },
    "6-gram, letters of the longest text": {
        "source": {"kind": "text", "text": WORDS},
        "model": {"kind": "ngram", "order": 6},
    },
    "Largest transformer": {"model": {"kind": "transformer", "width": 64, "blocks": 3}, "training": {"updates": 5}},
}
# From typing to the frame that shows the answer. A message posted from an animation frame comes after it is rendered.
REPAINT = """(prompt) => new Promise((done) => {
  const [box, start, channel] = [document.querySelector(".prompt textarea"), performance.now(), new MessageChannel()];
  channel.port1.onmessage = () => done((performance.now() - start) / 1000);
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => channel.port2.postMessage(null));
  }).observe(document.querySelector(".next-tokens"), { childList: true, subtree: true });
  box.value = prompt;
  box.dispatchEvent(new Event("input"));
})"""
SENTENCE = "the dog near the trees behind the houses by the car runs . the cats by the tree sleep ."


def streamed(server: Server, body: dict) -> list[tuple[float, bytes]]:
    """Each line, and when it came."""
    connection, start = connect(server.url), time.perf_counter()
    connection.request("POST", "/api/language/stream", json.dumps(body), JSON)
    return [(time.perf_counter() - start, line) for line in connection.getresponse()]


def learning(server: Server, seed: int) -> list[object]:
    lines = streamed(server, {"seed": seed})
    above = [(true := json.loads(line)["metrics"]["true"])["loss"] - true["entropy"] for _, line in lines]
    close = next((ms(when) for i, (when, _) in enumerate(lines) if max(above[i:]) < CLOSE), "never")
    return [seed, ms(lines[0][0]), close, ms(lines[-1][0]), f"{above[-1]:.4f}"]


def answering(server: Server, name: str) -> list[object]:
    lines = [line for _, line in streamed(server, RUNS[name])]
    last = json.loads(lines[-1])
    body = RUNS[name] | {"checkpoint": last["checkpoint"], "prompt": last["example"]}
    times = (seconds(posting(f"{server.url}api/{path}", body), 0.2) for path in ("next-token", "generate"))
    return [name, len(lines), f"{sum(map(len, lines)) / 1000:,.0f}", *map(ms, times)]


def stepping(model: Transformer) -> list[str]:
    corpus, training = Agreement().corpus(0), LanguageTraining(updates=STEPS)
    sides: list[Callable[[], object]] = [lambda: list(model.train(corpus, training, ()))]
    if find_spec("torch"):
        import torch

        weights, batch = model.first_weights(corpus), corpus.train[: training.batch_size]
        parameters, loss = peer(model, corpus, weights)
        optimizer, ours = torch.optim.Adam(parameters, model.automatic_rate, fused=True), np.empty_like(weights)
        model.backpropagate(model.named(corpus, weights, ours), batch)
        loss(batch).backward()
        np.testing.assert_allclose(np.concatenate([part.grad.ravel() for part in parameters]), ours, atol=1e-4)

        def theirs() -> None:
            for rows in np.split(corpus.train[: STEPS * len(batch)], STEPS):
                optimizer.zero_grad()
                loss(rows).backward()
                optimizer.step()

        sides.append(theirs)

    def timed(side: Callable[[], object]) -> float:
        start = time.thread_time()
        side()
        return (time.thread_time() - start) / STEPS

    mine, *other = map(statistics.median, zip(*([timed(side) for side in sides] for _ in range(ROUNDS)), strict=True))
    return [str(model), ms(mine), *(cell for one in other for cell in (ms(one), f"**{one / mine:.1f}×**"))]


def repainting(server: Server) -> list[str]:
    """The default page, as a sentence is typed a word at a time."""
    words = SENTENCE.split()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium_path()).new_page()
        page.goto(server.url + link_to({"tab": "language"}))
        page.locator('.workspace[data-phase="complete"] .chart .xtick').first.wait_for()
        times = [page.evaluate(REPAINT, " ".join(words[: i + 1])) for i in range(len(words))]
    return [ms(statistics.median(times)), ms(max(times))]


def measure(server: Server) -> None:
    header = ["Defaults, seed", "first frame, ms", f"within {CLOSE} nats for good, ms", "done, ms", "nats above"]
    print_table(header, (learning(server, seed) for seed in range(3)))
    against = ["PyTorch, ms", "ratio"] if find_spec("torch") else []
    print_table(["A step of 16 by 24 tokens", "ms", *against], map(stepping, MODELS))
    header = ["Over HTTP", "frames", "a run, kB", "next-token, ms", "generate, ms"]
    print_table(header, (answering(server, name) for name in RUNS))
    print_table(["From a prompt to its picture: median, ms", "worst, ms"], [repainting(server)])
