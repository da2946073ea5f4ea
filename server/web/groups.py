"""The groups in which /docs lists the endpoints."""

from typing import NamedTuple


class Group(NamedTuple):
    name: str
    description: str
    paths: tuple[str, ...]  # what follows /api/, up to the next slash


GROUPS = (
    Group("Models", "Train one model, and look at what it learned.", ("fit", "advise", "explain", "code")),
    Group(
        "Data",
        "Draw a dataset, read a file, or look at a table.",
        ("data", "datasets", "tables", "describe", "distances"),
    ),
    Group(
        "Studies",
        "Experiments that train a model many times.",
        ("bias-variance", "sweep", "cross-validate", "compare", "leakage", "transfer", "elbow"),
    ),
    Group(
        "Labs",
        "Optimizers on a surface, networks for images, and a grid world.",
        ("descend", "cost", "convolution", "feature-maps", "reinforce"),
    ),
    Group("Language", "Models that predict the next token.", ("language", "next-token", "generate", "scaling")),
    Group(
        "Course",
        "Lessons and their goals, self-tests, and the glossary.",
        ("lessons", "lesson-faults", "goal", "exercises", "self-test", "mark", "glossary", "formulas", "search"),
    ),
    Group("Live rooms", "A presenter's page and polls, followed by a class.", ("rooms", "hall", "qr")),
    Group("Server", "What this server offers, and whether it is ready.", ("catalog", "own-models", "health")),
)
