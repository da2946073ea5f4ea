"""Exercises on nearest neighbours, and on the splits of a decision tree."""

import math

import numpy as np

from core.arrays import Floats
from core.data.sample import Data
from core.exercises.calls import column, floats
from core.exercises.exercise import Draw, Exercise, Part, Step, require
from core.exercises.notation import mean, minus, num, over, plus, squared_distance, text, times, vector
from core.models.neighbours.knn import KNN
from core.models.trees import splits
from core.runtime.compiling import jit

PART = Part("neighbours-and-trees", "Neighbours and trees")


@PART.kind("A vote of neighbours", lesson="neighbours")
def knn_vote(draw: Draw) -> Exercise:
    names, k, query = "ABCDEFG", draw.choice(3, 5), draw.integers(2, 2, 4)
    points = floats([divmod(cell, 7) for cell in draw.distinct(7, 0, 48)])
    labels, distances = draw.integers(7, 0, 1), ((points - query) ** 2).sum(axis=1)
    order = distances.argsort(kind="stable")
    votes = sum(labels[i] for i in order[:k])
    require(distances.min() > 0 and distances[order[k - 1]] < distances[order[k]] and 0 < votes < k)
    share = KNN(k=k).fit(Data.of(points, labels, classes=2)).scores(floats([query])).values[1, 0]
    nearest, intro = ", ".join(names[i] for i in order[:k]), "Find the squared distance to each training point."
    return Exercise(
        f"A nearest-neighbour classifier uses $k = {k}$ and the usual (Euclidean) distance. For the new point "
        f"${vector(query)}$, what share of the votes goes to class 1?",
        [
            *(
                Step("" if i else intro, f"d_{name}^2", squared_distance(points[i], query), distances[i])
                for i, name in enumerate(names)
            ),
            Step(f"The {k} nearest are {nearest}. Count those of class 1.", text("votes"), "", votes),
            Step("Divide by $k$.", text("share"), over(votes, k), share),
        ],
        {
            "That is the share of class 0.": 1 - share,
            "That counts all the training points. Only the $k$ nearest vote.": sum(labels) / 7,
        },
        table={"$x_1$": points[:, 0].tolist(), "$x_2$": points[:, 1].tolist(), "Class": labels},
        columns=list(names),
    )


@PART.kind("Regression with neighbours", lesson="neighbours")
def knn_regression(draw: Draw) -> Exercise:
    k, query, x, y = draw.integer(2, 4), draw.integer(3, 12), sorted(draw.distinct(6, 1, 14)), draw.distinct(6, 2, 20)
    order = sorted(range(6), key=lambda i: abs(x[i] - query))
    require(query not in x and abs(x[order[k - 1]] - query) < abs(x[order[k]] - query))
    predicted = KNN(k=k).fit(Data.of(column(x), y)).predict(column([query]))[0]
    nearest = ", ".join(str(x[i]) for i in order[:k])
    words = f"The {k} values of $x$ nearest to {query} are {nearest}. Take the mean of their labels."
    return Exercise(
        f"Nearest-neighbour regression uses $k = {k}$. What does it predict at $x = {query}$?",
        [Step(words, r"\hat{y}", mean(y[i] for i in order[:k]), predicted)],
        {
            "That is the label of the one nearest point. Take the mean of the $k$ nearest.": y[order[0]],
            "That is the mean of all the labels. Only the $k$ nearest count.": sum(y) / 6,
        },
        table={"$x$": x, "$y$": y},
    )


@PART.kind("Gini gain", lesson="trees")
def gini_gain(draw: Draw) -> Exercise:
    question = "A decision tree splits a node in two. By how much does the split lower the Gini impurity?"
    return _gain(draw, question, use_entropy=False)


@PART.kind("Information gain", lesson="trees")
def information_gain(draw: Draw) -> Exercise:
    question = "A decision tree splits a node in two. What is the information gain of the split, in bits?"
    return _gain(draw, question, use_entropy=True)


def _gain(draw: Draw, question: str, use_entropy: bool) -> Exercise:
    left, right = floats(draw.integers(2, 1, 7)), floats(draw.integers(2, 1, 7))
    parent, total = left + right, left.sum() + right.sum()
    require(total in (10, 12, 16))
    impurities = [_impurity(counts, use_entropy) for counts in (parent, left, right)]
    children = (left.sum() * impurities[1] + right.sum() * impurities[2]) / total
    symbol, rule = ("H", r"entropy, $-\sum p \log_2 p$") if use_entropy else ("G", r"Gini impurity, $1 - \sum p^2$")

    def impurity_step(words: str, node: str, counts: Floats, value: float) -> Step:
        shares = [f"({num(count)}/{num(counts.sum())})" for count in counts]
        entropy = "-" + minus(*(times(share, rf"\log_2{share}") for share in shares))
        gini = f"1 - {shares[0]}^{{2}} - {shares[1]}^{{2}}"
        return Step(words, f"{symbol}_{{{text(node)}}}", entropy if use_entropy else gini, value)

    first = f"The parent has {num(parent[0])} points of class A and {num(parent[1])} of class B. Find its {rule}, "
    weighted = plus(times(over(left.sum(), total), impurities[1]), times(over(right.sum(), total), impurities[2]))
    gain = impurities[0] - children
    mistakes = {
        "The children differ in size. Multiply each impurity by its share.": impurities[0] - sum(impurities[1:]) / 2,
        "That is the impurity after the split. Subtract it from the parent's.": children,
    }
    if use_entropy:
        mistakes["That uses the natural logarithm. Bits need the logarithm to base 2."] = gain * math.log(2)
    return Exercise(
        f"{question} The table counts the points in each child.",
        [
            impurity_step(first + "where $p$ is the share of a class.", "parent", parent, impurities[0]),
            impurity_step("Do the same for each child.", "left", left, impurities[1]),
            impurity_step("", "right", right, impurities[2]),
            Step(
                "Multiply each impurity by its share of the points, and add.",
                f"{symbol}_{{{text('children')}}}",
                weighted,
                children,
            ),
            Step("The gain is the fall from parent to children.", text("gain"), minus(impurities[0], children), gain),
        ],
        mistakes,
        decimals=3,
        table={"Left child": left.tolist(), "Right child": right.tolist()},
        columns=["Class A", "Class B"],
    )


@jit
def _impurity(counts: Floats, use_entropy: bool) -> float:
    """The tree's own impurities are multiplied by n. Its entropy is in nats, and its Gini leaves out the 1."""
    n = counts[0] + counts[1]
    if use_entropy:
        total = counts[0] * np.log(counts[0]) + counts[1] * np.log(counts[1])
        return splits.entropy(total, n * np.log(n)) / n / np.log(2)
    return 1 + splits.gini(counts[0] ** 2 + counts[1] ** 2, n) / n
