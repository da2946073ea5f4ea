"""The lessons in some folders. A file is read again when it changes, so its author need only reload the page."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from server.api.answers import Answer
from server.api.errors import in_words
from server.lessons.claims import request_of
from server.lessons.format import ADVISED_TABS, Lesson, Run, Verdict
from server.lessons.text import Node, typeset
from server.web.page import STATIC

COURSE = STATIC / "lessons"
Stage = Literal["question", "experiment", "explanation", "try"]


@dataclass(frozen=True)
class LessonEntry(Answer):
    id: str
    """`/#lesson=ID` opens it."""
    title: str
    part: str
    """The part of the course that it belongs to."""


@dataclass(frozen=True)
class LessonPage(Answer):
    stage: Stage
    text: list[Node | str]
    state: dict[str, Any]
    """What the playground shows, as a link holds it."""
    controls: list[str]
    """The paths of the settings that are offered."""
    verdict: Verdict | None
    """The kind of advice that its author expects. `none` hides the advice."""


@dataclass(frozen=True)
class LessonAnswer(LessonEntry):
    file: str
    pages: list[LessonPage]
    choices: list[list[Node | str]]
    """The predictions that the first page offers."""
    answer: int
    """The right one, as an index into `choices`."""


@dataclass(frozen=True)
class LessonFault(Answer):
    file: str
    fault: str


@dataclass(frozen=True)
class Loaded:
    source: Lesson
    shown: LessonAnswer


def read_folders(folders: Sequence[Path]) -> tuple[dict[str, Loaded], list[LessonFault]]:
    """The lessons by id, folder by folder in the order of their file names, and the files that are broken."""
    lessons: dict[str, Loaded] = {}
    faults = []
    for path in (path for folder in folders for path in sorted(folder.glob("[!.]*"), key=_in_order)):
        if path.suffix.lower() in (".json", ".yaml", ".yml"):
            faults.append(LessonFault(path.name, "A lesson is a TOML file, with a name that ends in .toml."))
        if path.suffix.lower() != ".toml":
            continue
        try:
            loaded = _load(path.name, path.read_bytes())
            if twin := lessons.get(loaded.shown.id):
                raise ValueError(f"its id, “{twin.shown.id}”, is taken by {twin.shown.file}: rename the file")
            lessons[loaded.shown.id] = loaded
        except OSError as error:
            faults.append(LessonFault(path.name, f"It cannot be read: {error.strerror}."))
        except ValueError as error:
            faults.append(LessonFault(path.name, f"{str(error).rstrip('.')}."))
    return lessons, faults


def _in_order(path: Path) -> tuple[int, str]:
    """So that 2-this comes before 10-that."""
    number = re.match(r"\d+", path.name)
    return int(number[0]) if number else 0, path.name


@lru_cache(maxsize=1024)
def _load(name: str, content: bytes) -> Loaded:
    try:
        table = tomllib.loads(content.decode("utf-8-sig"))
        lesson = Lesson.model_validate(table)
    except ValidationError as error:
        raise ValueError(in_words(error, table)) from error
    except UnicodeDecodeError as error:
        raise ValueError("it is not saved as UTF-8") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"it is not valid TOML: {error}") from error
    _check_settings(lesson)
    return Loaded(lesson, _shown(name, lesson))


def _check_settings(lesson: Lesson) -> None:
    """The runs, and the data and model of each page. The page itself checks the rest of a state."""
    runs = {f"run “{name}”": run for name, run in lesson.runs.items()}
    for number, state in enumerate(lesson.states(), start=1):
        if state["tab"] in ADVISED_TABS:
            parts = {part: state[part] for part in ("data", "model", "seed") if part in state}
            if isinstance(data := parts.get("data"), dict) and data.get("kind") in ("drawing", "table"):
                del parts["data"]  # Only the page knows these kinds.
            runs[f"page {number}"] = Run.model_validate({"with": parts})
    for place, run in runs.items():
        try:
            request_of(lesson, run)
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from error


def _shown(name: str, lesson: Lesson) -> LessonAnswer:
    experiment: list[Stage] = ["experiment"] * len(lesson.experiment)
    stages: list[Stage] = ["question", *experiment, "explanation", "try"]
    pages: list[LessonPage] = []
    controls: list[str] = []
    for stage, page, state in zip(stages, lesson.pages, lesson.states(), strict=True):
        controls = controls if page.controls is None else page.controls
        pages.append(LessonPage(stage, typeset(page.text), state, controls, page.verdict))
    choices = [typeset(choice, inline=True) for choice in lesson.question.choices]
    lesson_id = re.sub(r"^\d+-(?=.)", "", Path(name).stem)
    return LessonAnswer(lesson_id, lesson.title, lesson.part, name, pages, choices, lesson.question.answer - 1)
