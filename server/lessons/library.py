"""The lessons in some folders. A file is read again when it changes, so its author need only reload the page."""

import os
import re
import threading
import tomllib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from server.api.errors import in_words
from server.lessons.answers import LessonAnswer, LessonFault, shown
from server.lessons.faults import faults_of
from server.lessons.format import Lesson
from server.lessons.migration import IDS_OF_FORMAT_1, from_format_1, is_format_1
from server.lessons.own_tables import OwnTable, read_like, register, with_tables
from server.lessons.pictures import address_of, file_of, pictures_in
from server.web.page import STATIC

COURSE = STATIC / "lessons"
_loading = threading.Lock()  # A whole class asks at once, and one reading serves all of them.


@dataclass(frozen=True)
class Loaded:
    source: Lesson
    shown: LessonAnswer
    faults: list[str]  # Only a file of format 1 is served in spite of any, since 0.1.0 served it.
    folder: Path
    pictures: frozenset[str]  # the names of the files that its pages show
    kept_back_rows: OwnTable | None
    of_format_1: bool


@dataclass(frozen=True)
class Broken:
    """A file that is left out."""

    file: str
    fault: str
    secret: bool = False  # It may quote an assignment's solution, or its kept-back rows.

    def for_students(self) -> LessonFault:
        hidden = "this assignment has a fault: the server's terminal and --check-lessons name it."
        return LessonFault(self.file, hidden if self.secret else self.fault)


class SecretFault(ValueError):
    """One that only the teacher may read."""


@lru_cache(maxsize=1024)
def id_of(file: str) -> str:
    return re.sub(r"^\d+-(?=.)", "", Path(file).stem)


def read_folders(folders: Sequence[Path], only: Collection[str] = ()) -> tuple[dict[str, Loaded], list[Broken]]:
    """The lessons by id, folder by folder in the order of their file names, and the files that are broken.

    With `only`, just those that have these ids.
    """
    lessons: dict[str, Loaded] = {}
    faults = []
    for found in (found for folder in folders for found in _read_folder(folder, only)):
        if isinstance(found, Broken):
            faults.append(found)
            continue
        twin = lessons.get(name := found.shown.id)
        if twin and twin.folder == COURSE and found.of_format_1 and name not in IDS_OF_FORMAT_1:
            del lessons[name]
        elif twin:
            faults.append(
                Broken(found.shown.file, f"its id, “{name}”, is taken by {twin.shown.file}: rename the file.")
            )
            continue
        lessons[name] = found
    return lessons, faults


def read_file(path: Path) -> Loaded | None:
    """None for a course file, which may lie among the lessons. Raises ValueError, with a sentence."""
    if isinstance(found := _read_toml(path), Broken):
        raise ValueError(found.fault)
    return found


def _read_folder(folder: Path, only: Collection[str]) -> list[Loaded | Broken]:
    try:
        listed = os.listdir(folder)
    except OSError as error:
        return [_broken(folder, error)]
    names = [name for name in listed if not name.startswith(".") and (not only or id_of(name) in only)]
    if only or folder != COURSE:
        return _read_files(folder, names)
    return _read_course(tuple((name, os.stat(os.path.join(folder, name)).st_mtime_ns) for name in names))


@lru_cache(maxsize=1)
def _read_course(edits: tuple[tuple[str, int], ...]) -> list[Loaded | Broken]:
    """Its many files name no tables or pictures, so their times tell whether anything has changed."""
    return _read_files(COURSE, [name for name, _ in edits])


def _read_files(folder: Path, names: Iterable[str]) -> list[Loaded | Broken]:
    return [found for name in sorted(names, key=_in_order) if (found := _read(folder / name))]


def _read(path: Path) -> Loaded | Broken | None:
    if path.suffix.lower() in (".json", ".yaml", ".yml"):
        return Broken(path.name, "A lesson is a TOML file, with a name that ends in .toml.")
    return _read_toml(path) if path.suffix.lower() == ".toml" else None


def _read_toml(path: Path) -> Loaded | Broken | None:
    try:
        content, beside = path.read_bytes(), () if path.parent == COURSE else os.listdir(path.parent)
        # It is read again when a table that it names has changed, too.
        named = [path.parent / name for name in beside if os.fsencode(name) in content]
        with _loading:
            found = _remembered(path, content, tuple(file.stat().st_mtime_ns for file in named if file.is_file()))
        for picture in sorted(found.pictures) if isinstance(found, Loaded) else ():
            file_of(picture, path.parent)
    except (OSError, ValueError) as error:
        return _broken(path, error)
    return found


@lru_cache(maxsize=1024)
def _remembered(path: Path, content: bytes, _times: tuple[int, ...]) -> Loaded | Broken | None:
    try:
        return _load(path, content)
    except ValueError as error:
        return _broken(path, error)


def _broken(path: Path, error: OSError | ValueError) -> Broken:
    if isinstance(error, OSError):
        return Broken(path.name, f"It cannot be read: {error.strerror}.")
    return Broken(path.name, _sentence(str(error)), secret=isinstance(error, SecretFault))


def _sentence(words: str) -> str:
    return words if words.endswith((".", "?")) else f"{words}."


def _in_order(name: str) -> tuple[int, str]:
    """So that 2-this comes before 10-that."""
    number = re.match(r"\d+", name)
    return int(number[0]) if number else 0, name


def _load(path: Path, content: bytes) -> Loaded | None:
    try:
        text = content.decode("utf-8-sig")
        table = tomllib.loads(text)
        if "week" in table and "title" not in table:
            return None
        old = is_format_1(table)
        tables = with_tables(table, path.parent)
        lesson = Lesson.model_validate(from_format_1(table) if old else {"format": 2} | table)
    except ValidationError as error:
        raise ValueError(_by_number(in_words(error, table), table)) from error
    except UnicodeDecodeError as error:
        raise ValueError("it is not saved as UTF-8") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = "; write LaTeX between ''' quotes" * bool(re.search(r"Unescaped|hex value", str(error)))
        raise ValueError(f"it is not valid TOML: {error}{advice}") from error
    register(tables)  # The check of a page's settings looks them up.
    faults = [_sentence(fault) for fault in faults_of(lesson, text)]
    if faults and not old:
        raise (SecretFault if lesson.is_assignment else ValueError)(" ".join(faults))
    # Release 0.1.0 showed no pictures, so a file of its format may name any.
    answer, address = shown(lesson, id_of(path.name), path.name, not old, tables), address_of(id_of(path.name))
    pictures = frozenset(name for page in answer.pages for name in pictures_in(page.text, address))
    if (rows := lesson.kept_back.rows) and (len(tables) != 1 or rows in (one.name for one in tables.values())):
        raise ValueError("kept_back.rows: it must name a second file, with more rows of the lesson's one table")
    try:
        kept_back = read_like(path.parent, rows, *tables.values()) if rows else None
    except ValueError as error:
        raise SecretFault(str(error)) from error
    return Loaded(lesson, answer, faults, path.parent, pictures, kept_back, old)


def _by_number(problems: str, table: dict[str, Any]) -> str:
    """pydantic names a page by its position, and everything else names it by its number."""

    def renamed(found: re.Match[str]) -> str:
        page = table["page"][int(found[1]) - 1]
        return f"page {page.get('number', found[1]) if isinstance(page, dict) else found[1]}: "

    return re.sub(r"(?:^|(?<=; ))page\.(\d+)(?:\.|: )", renamed, problems)
