"""GET /api/glossary, /api/formulas and /api/search."""

import threading
from typing import Annotated

from fastapi import FastAPI, Query

from server.api.answers import Refused
from server.glossary.entries import SearchResult, entries
from server.glossary.search import Index
from server.glossary.terms import GlossaryFormula, GlossaryTerm, formulas, glossary
from server.lessons.answers import LessonAnswer
from server.lessons.library import read_folders
from server.web.constant import constant

LONGEST_QUERY = 100


def add_glossary(app: FastAPI) -> None:
    turn = threading.Lock()
    indexed: list[LessonAnswer] = []
    index: Index | None = None

    summary = "The terms of the course, with model-translated Korean names"
    app.get("/api/glossary", name="terms", summary=summary, response_model=list[GlossaryTerm])(constant(glossary))
    summary = "The glossary's formulas, typeset"
    app.get("/api/formulas", name="typeset_formulas", summary=summary, response_model=list[GlossaryFormula])(
        constant(formulas)
    )

    @app.get(
        "/api/search", summary="Lessons, terms, models and settings, best first", responses={422: {"model": Refused}}
    )
    def search(
        q: Annotated[str, Query(max_length=LONGEST_QUERY, description="What to look for.")] = "",
    ) -> list[SearchResult]:
        nonlocal index, indexed
        with turn:
            lessons = [lesson.shown for lesson in read_folders(app.state.lesson_folders)[0].values()]
            if index is None or lessons != indexed:
                index, indexed = Index(entries(lessons)), lessons
            return index.search(q)
