"""GET /api/lessons and its kin."""

from collections.abc import Sequence
from pathlib import Path

from fastapi import FastAPI, HTTPException

from server.api.answers import Refused
from server.lessons.library import COURSE, LessonAnswer, LessonEntry, LessonFault, read_folders


def add_lessons(app: FastAPI, own_folders: Sequence[Path]) -> None:
    folders = [COURSE, *own_folders]

    @app.get("/api/lessons", summary="The lessons, in the order of the course")
    def lessons() -> list[LessonEntry]:
        shown = [lesson.shown for lesson in read_folders(folders)[0].values()]
        return [LessonEntry(lesson.id, lesson.title, lesson.part) for lesson in shown]

    @app.get("/api/lessons/{lesson_id}", summary="One lesson", responses={404: {"model": Refused}})
    def lesson(lesson_id: str) -> LessonAnswer:
        if found := read_folders(folders)[0].get(lesson_id):
            return found.shown
        raise HTTPException(404, "This server has no lesson of that name.")

    @app.get("/api/lesson-faults", summary="The lesson files that are broken, and why")
    def lesson_faults() -> list[LessonFault]:
        return read_folders(folders)[1]
