"""GET /api/lessons and its kin, and POST /api/goal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response, params
from fastapi.responses import FileResponse
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from core.spec import Int, Spec
from server.api.answers import Refused
from server.api.encoding import to_json
from server.endpoints.self_test import PartEntry, listed_exercises
from server.lessons.answers import LessonAnswer, LessonEntry, LessonFault
from server.lessons.course import course_faults, weeks_of
from server.lessons.goals import Outcome, Task, evaluate
from server.lessons.library import COURSE, Loaded, read_folders
from server.lessons.pictures import file_of
from server.lessons.playground import opened
from server.lessons.runs import lines_of, sharing_training
from server.limits import BODY_BYTES
from server.scheduling.computations import Work
from server.scheduling.jobs import Job
from server.web.constant import constant
from server.web.page import FRESH
from server.web.reference import REFUSALS

MISSING: dict[int | str, dict[str, Any]] = {404: {"model": Refused, "description": "There is none, or it is broken."}}


class GoalRequest(Spec):
    lesson: str = Field(max_length=255, description="A lesson's id.")
    page: Int = Field(description="The number of its page that has the goal.")
    state: dict[str, Any] = Field(description="What the student has, as a link holds it.")


def add_lessons(
    app: FastAPI, own_folders: Sequence[Path], course: Path | None, dependencies: Sequence[params.Depends]
) -> None:
    """`dependencies` are those of any request that may name a model."""
    app.state.lesson_folders = folders = [COURSE, *own_folders]

    def find(lesson_id: str) -> Loaded:
        found, faults = read_folders(folders, [lesson_id])
        if found:
            return found[lesson_id]
        if faults:
            raise HTTPException(404, f"the lesson {faults[0].file} is left out: {faults[0].for_students().fault}")
        raise HTTPException(404, "this server has no such lesson")

    @app.get("/api/lessons", summary="The lessons, in the order of the course", response_model=list[LessonEntry])
    def lessons() -> Response:
        shown = {name: lesson.shown for name, lesson in read_folders(folders)[0].items()}
        parts = weeks_of(course) or {name: lesson.part for name, lesson in shown.items()}
        picked = [(shown[name], part) for name, part in parts.items() if name in shown]
        entries = [LessonEntry(one.id, one.title, part, one.summary, one.goals) for one, part in picked]
        return Response(to_json(entries), media_type="application/json")

    summary = "The kinds of exercise, by part of the course"
    app.get("/api/exercises", name="exercises", summary=summary, response_model=list[PartEntry])(
        constant(listed_exercises)
    )

    @app.get("/api/lessons/{lesson_id}", summary="One lesson", response_model=LessonAnswer, responses=MISSING)
    def lesson(lesson_id: str) -> Response:
        shown = find(lesson_id).shown
        shown = replace(shown, part=weeks_of(course).get(lesson_id, shown.part))
        return Response(to_json(shown), media_type="application/json")

    @app.get("/api/lessons/{lesson_id}/pictures/{name:path}", include_in_schema=False)
    def picture(lesson_id: str, name: str) -> Response:
        if name not in (found := find(lesson_id)).pictures:
            raise HTTPException(404, "that lesson shows no such picture")
        return FileResponse(file_of(name, found.folder), headers=FRESH)

    @app.get("/api/lesson-faults", summary="The lesson files that are broken, and why")
    def lesson_faults() -> list[LessonFault]:
        found, broken = read_folders(folders)
        return [*(one.for_students() for one in broken), *course_faults(found, course)]

    @app.post(
        "/api/goal",
        summary="Whether some settings meet the goal of a lesson's page",
        response_model=Outcome,
        responses=REFUSALS | MISSING,
        max_body_size=BODY_BYTES,
        dependencies=dependencies,
    )
    async def goal(body: GoalRequest, request: Request) -> Response:
        task = Task.on_page((await run_in_threadpool(find, body.lesson)).source, body.page)
        if not task:
            raise HTTPException(404, "that page of the lesson has no goal")

        def frames() -> Iterator[Outcome]:
            lines_of.set(lambda *asked: app.state.jobs.lines_of(Work.of(*asked), request.scope))
            yield evaluate(task, body.state, sharing_training(opened(task.start)))

        return Job(app.state.jobs, Work(frames, streaming=False, interactive=task.is_quick()))
