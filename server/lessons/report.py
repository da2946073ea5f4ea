"""What the command says about lesson files."""

import sys
from collections.abc import Sequence
from pathlib import Path

from core.runtime.threads import one_blas_thread
from server.lessons.claims import SEEDS, failures, goal_outcomes, in_a_line, unreachable_marks
from server.lessons.course import course_faults
from server.lessons.library import COURSE, Broken, Loaded, id_of, read_folders


def report_faults(own_folders: Sequence[Path], course: Path | None) -> None:
    """Names each broken file and its fault."""
    _print_faults(read_folders([COURSE, *own_folders])[1])
    _course_is_sound(own_folders, course)


def _course_is_sound(own_folders: Sequence[Path], course: Path | None) -> bool:
    lessons = read_folders([COURSE, *own_folders])[0] if course else {}
    faults = course_faults(lessons, course)
    for fault in faults:
        print(f"{fault.file} is left out: {fault.fault}", file=sys.stderr, flush=True)
    return not faults


def _print_faults(faults: list[Broken]) -> None:
    for fault in faults:
        print(f"The lesson {fault.file} is left out: {fault.fault}", file=sys.stderr, flush=True)


def check_lessons(own_folders: Sequence[Path], ids: Sequence[str], course: Path | None = None) -> bool:
    """Checks the lessons with these ids, or else those in these folders, or else the course. True if all is well."""
    one_blas_thread()
    sound = _course_is_sound(own_folders, course)
    if course and not (own_folders or ids):
        print(f"{course.name}: {'ok' if sound else 'FAILED'}")
        return sound
    ids = ids or [
        id_of(path.name) for folder in own_folders for path in folder.glob("[!.]*") if _is_lesson(path, course)
    ]
    if own_folders and not ids:
        print("There is no .toml file to check.", file=sys.stderr)
        return False
    lessons, faults = read_folders([COURSE, *own_folders], ids)
    _print_faults(faults)
    missing = sorted(set(ids) - lessons.keys() - {id_of(fault.file) for fault in faults})
    for lesson_id in missing:
        print(f"There is no lesson with the id “{lesson_id}”.", file=sys.stderr)
    failed = [lesson for lesson in lessons.values() if not _check(lesson)]
    return sound and not (failed or faults or missing)


def _is_lesson(path: Path, course: Path | None) -> bool:
    return path.suffix.lower() in (".toml", ".json", ".yaml", ".yml") and not (course and path.samefile(course))


def _check(lesson: Loaded) -> bool:
    if found := [*lesson.faults, *failures(lesson.source), *unreachable_marks(lesson.source, lesson.kept_back_rows)]:
        print(f"{lesson.shown.file}: FAILED", *found, sep="\n  ", flush=True)
        return False
    print(f"{lesson.shown.file}: ok (claims: {len(lesson.source.claims)}, seeds: {len(SEEDS)})", flush=True)
    for number, task, start, solution in goal_outcomes(lesson.source):
        print(
            f"  page {number} starts with: {in_a_line(task, start)}\n  its solution gives: {in_a_line(task, solution)}"
        )
    return True
