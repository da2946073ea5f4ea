"""A course file picks lessons, ours and a teacher's, and orders them into weeks."""

import tomllib
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from server.api.errors import in_words
from server.lessons.answers import LessonFault
from server.lessons.format import Table
from server.lessons.settings import choose_from


class Week(Table):
    title: Annotated[str, Field(min_length=1, max_length=60)]
    lessons: list[str] = Field(min_length=1, description="Their ids, in order.")


class Course(Table):
    format: Literal[1] = 1
    weeks: list[Week] = Field(alias="week", min_length=1)


def read_course(file: Path) -> Course:
    """Raises ValueError, with a sentence."""
    try:
        return _course_in(file.read_bytes())
    except OSError as error:
        raise ValueError(f"it cannot be read: {error.strerror}.") from error


@lru_cache(maxsize=1)
def _course_in(content: bytes) -> Course:
    try:
        table = tomllib.loads(content.decode("utf-8-sig"))
        return Course.model_validate(table)
    except ValidationError as error:
        raise ValueError(f"{in_words(error, table)}.") from error
    except ValueError as error:
        raise ValueError(f"it cannot be read as TOML in UTF-8: {error}.") from error


def weeks_of(file: Path | None) -> dict[str, str]:
    """The title of each lesson's week, by its id and in the course's order. Empty with no file, or a broken one."""
    try:
        weeks = read_course(file).weeks if file else []
    except ValueError:
        return {}
    titles: dict[str, str] = {}
    for week in weeks:
        for name in week.lessons:
            titles.setdefault(name, week.title)
    return titles


def course_faults(ids: Collection[str], file: Path | None) -> list[LessonFault]:
    """Why the file, or each of some entries in it, is left out. `ids` are those of the lessons that can be read."""
    if file is None:
        return []
    try:
        course = read_course(file)
    except ValueError as error:
        return [LessonFault(file.name, str(error))]
    picked: dict[str, str] = {}
    faults = []
    for week in course.weeks:
        for name in week.lessons:
            entry = f"“{name}” in {week.title} of {file.name}"
            if name in picked:
                faults.append(LessonFault(entry, f"it is in {picked[name]} already."))
            elif name in ids:
                picked[name] = week.title
            else:
                faults.append(LessonFault(entry, f"no lesson that can be read has that id; {choose_from(name, ids)}"))
    return faults
