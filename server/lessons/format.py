"""What a lesson's TOML file holds. docs/lessons.md describes it for those who write one."""

import base64
import json
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qs, urlsplit

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, model_validator

from core.advice.verdict import Kind
from server.lessons.migration import with_format_1_defaults

Verdict = Kind | Literal["none"]
ADVISED_TABS = ("classify", "regress")
State = dict[str, Any]
Words = Annotated[str, Field(min_length=1, max_length=20_000)]


def merged(state: State, change: State) -> State:
    """`change` laid over `state`. A table that names another `kind` or `tab` starts afresh.

    TOML has no null, so the word "null" stands for it.
    """
    afresh = any(key in change and change[key] != state.get(key) for key in ("kind", "tab"))
    result = {} if afresh else dict(state)
    for key, value in change.items():
        if isinstance(value, dict):
            result[key] = merged(result[key] if isinstance(result.get(key), dict) else {}, value)
        else:
            result[key] = None if value == "null" else value
    return result


def _state_in(link: object) -> object:
    """The state in an address of the page, as static/shell/link.js writes it."""
    if not isinstance(link, str):
        return link
    parts = parse_qs(urlsplit(link).fragment)
    try:
        if parts["v"] == ["1"]:
            return json.loads(base64.urlsafe_b64decode(parts["s"][0] + "=="))
    except (KeyError, ValueError):
        pass
    raise ValueError("this is not a whole link from Share")


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Page(Table):
    text: Words
    show: dict[str, JsonValue] = Field({}, description="Link state, laid over that of the page before.")
    link: Annotated[dict[str, JsonValue] | None, BeforeValidator(_state_in)] = Field(
        None, description="A link from Share, in place of the state of the page before."
    )
    controls: list[str] | None = Field(None, description="The settings to offer from this page on.")
    verdict: Verdict | None = Field(None, description="The kind of advice that this page shows, or none to hide it.")


class Question(Page):
    choices: list[Words] = Field(min_length=2, max_length=5)
    answer: int = Field(ge=1, description="The right choice, counting from 1.")

    @model_validator(mode="after")
    def _answer_is_a_choice(self) -> Self:
        if self.answer > len(self.choices):
            raise ValueError(f"the answer is {self.answer}, but there are only {len(self.choices)} choices")
        return self


class Run(Table):
    """A request to the API."""

    ask: str = Field("fit", description="The path under /api/.")
    page: int | None = Field(None, ge=1, description="Send the settings that this page shows, counting from 1.")
    body: dict[str, JsonValue] = Field({}, alias="with", description="More of the request, laid over those.")
    stream: bool = Field(False, description="Give the list of all frames, not just the last.")


class Claim(Table):
    says: Words = Field(description="The words of the lesson that state it.")
    check: Words = Field(description="A condition on the runs' answers, which it knows by their names.")


class Lesson(Table):
    format: Literal[1, 2] = Field(1, description="In format 1, a setting that is left out has its default of 0.1.0.")
    title: Annotated[str, Field(min_length=1, max_length=120)]
    part: Annotated[str, Field(min_length=1, max_length=60)] = "Your lessons"
    question: Question
    experiment: list[Page] = Field(min_length=1)
    explanation: Page
    challenge: Page = Field(alias="try")
    runs: dict[str, Run] = Field({})
    claims: list[Claim] = Field([])

    @property
    def pages(self) -> list[Page]:
        return [self.question, *self.experiment, self.explanation, self.challenge]

    def states(self) -> list[State]:
        """The whole link state of each page."""
        states: list[State] = [{}]
        for page in self.pages:
            states.append(merged(states[-1] if page.link is None else page.link, page.show))
        return [self.migrated(state) for state in states[1:]]

    def migrated(self, state: State) -> State:
        """A page's state or a run's request, as today's format would have it."""
        return with_format_1_defaults(state) if self.format == 1 else state

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if "tab" not in self.states()[0]:
            raise ValueError("the question needs a `link`, or a `show` that names a `tab`")
        for number, (page, state) in enumerate(zip(self.pages, self.states(), strict=True), start=1):
            if page.verdict not in (None, "none") and state["tab"] not in ADVISED_TABS:
                raise ValueError(f"page {number} has a `verdict`, but only Classify and Regress give advice")
        for name, run in self.runs.items():
            if (run.page or 0) > len(self.pages):
                raise ValueError(f"the run “{name}” is of page {run.page}, but there are only {len(self.pages)}")
        text = " ".join(word for page in self.pages for word in page.text.split())
        for claim in self.claims:
            if " ".join(claim.says.split()) not in text:
                raise ValueError(f"the claim “{claim.says}” quotes words that are not in the lesson")
        return self
