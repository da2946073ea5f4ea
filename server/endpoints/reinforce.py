"""POST /api/reinforce: an agent that learns a grid world from its rewards, beside the best that could be done."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import StrictBool

from core.arrays import Indices, Ints, Matrix, Vector
from core.labs.gridworld import AnyWorld, Cliff, Dynamics
from core.labs.reinforcement import (
    BACKUP_SECONDS,
    MOST_SWEEPS,
    STEP_SECONDS,
    Agent,
    Method,
    Rule,
    expected_return,
    route,
    value_iteration,
)
from core.models.contract import spread
from core.models.fitted import Status, status_at
from core.spec import Int, Real, Spec, seed_setting, setting
from server.api.answers import Answer
from server.api.requests import frames_setting
from server.endpoints.endpoint import Endpoint
from server.limits import check_work

FADED = 0.01  # of the exploration is left at the last episode


class ReinforceRequest(Spec):
    world: AnyWorld = Cliff()
    method: Method = setting(
        "q_learning",
        "Method",
        "Q-learning learns the values of acting greedily. SARSA learns those of acting as it does, exploration "
        "included.",
        labels={"q_learning": "Q-learning", "sarsa": "SARSA"},
        primary=True,
    )
    exploration: Real = setting(
        0.1,
        "Exploration",
        "The chance of a random action, in place of the one that looks best.",
        within=(0, 1),
        slider=(0, 1),
        primary=True,
    )
    discount: Real = setting(
        1.0,
        "Discount",
        "What a reward is worth for coming one step later. Below 1, the agent is impatient.",
        within=(0, 1),
        slider=(0, 1),
        primary=True,
    )
    learning_rate: Real = setting(
        0.25,
        "Learning rate",
        "How far each step moves a value towards what the step suggests.",
        within=(0, 1),
        slider=(0.01, 1),
        primary=True,
    )
    episodes: Int = setting(
        500,
        "Episodes",
        "How many times the agent sets out from the start.",
        within=(1, 100_000),
        slider=(10, 3000),
        log=True,
        primary=True,
    )
    fade: StrictBool = setting(False, "Explore less and less", "Shrink the exploration to a hundredth by the end.")
    initial_value: Real = setting(
        0.0,
        "First guess",
        "Every action's value before it is tried. A high guess makes the agent try everything.",
        within=(-1e6, 1e6),
        slider=(-50, 50),
    )
    max_steps: Int = setting(
        1000,
        "Step limit",
        "An episode is cut off after this many steps.",
        within=(1, 10_000),
        slider=(10, 2000),
        log=True,
    )
    seed: Int = seed_setting("Fixes the agent's random actions and its slips.")
    frames: Int = frames_setting(60, most=2000)

    def rule(self) -> Rule:
        fading = FADED ** (1 / max(1, self.episodes - 1)) if self.fade else 1.0
        return Rule(self.method == "sarsa", self.exploration, fading, self.discount, self.learning_rate, self.max_steps)


@dataclass(frozen=True)
class Policy:
    """Lists run over the cells, row by row from the top left."""

    values: Vector
    """The discounted return that is expected of the best action; 0 where the agent never acts."""
    actions: Indices
    """0 up, 1 right, 2 down, 3 left; -1 where the agent never acts."""
    route: Indices
    """The start, then the cells that these actions step on if nothing slips, until they end or repeat."""
    expected_return: float
    """Of following these actions from the start, undiscounted, up to the step limit."""


@dataclass(frozen=True)
class ReinforceFrame(Answer):
    status: Status
    warnings: list[str]
    step: int
    """How many episodes are done."""
    cells: list[str]
    returns: Vector
    """The undiscounted sum of each episode's rewards, exploration included."""
    greedy_return: float
    """What the agent would earn from the start if it stopped exploring: undiscounted, and exact in expectation."""
    optimal_return: float
    """The most that any agent could expect from the start within the step limit, undiscounted."""
    q: Matrix
    """One row a cell: the learned value of going up, right, down and left."""
    learned: Policy
    optimum: Policy
    """By value iteration, at the agent's discount."""
    walk: Indices
    """The start, then each cell that the latest episode stepped on. After a cliff, it goes on from the start."""


def frames(request: ReinforceRequest, streaming: bool) -> Iterator[ReinforceFrame]:
    world, limit = request.world.dynamics(), request.max_steps
    stops = spread(range(request.episodes + 1), request.frames if streaming else 1)
    _check_work(request, len(world.idle), len(stops))
    agent, warnings = Agent(world, request.rule(), request.seed, request.initial_value), request.world.warnings()
    undiscounted = plan = value_iteration(world, 1.0, limit)
    if request.discount < 1:
        plan = value_iteration(world, request.discount, MOST_SWEEPS)
    optimum = _policy(world, plan.values, plan.policy, limit)
    for stop in stops:
        agent.learn(stop)
        learned = _policy(world, agent.q.max(axis=1), agent.policy, limit)
        yield ReinforceFrame(
            status=status_at(stop, request.episodes),
            warnings=warnings or (_unfinished(agent, learned) if stop == request.episodes else []),
            step=stop,
            cells=list(request.world.cells),
            returns=agent.returns,
            greedy_return=learned.expected_return,
            optimal_return=float(undiscounted.values[world.start]),
            q=agent.q.copy(),
            learned=learned,
            optimum=optimum,
            walk=agent.walk,
        )


def _policy(world: Dynamics, values: Vector, actions: Ints, limit: int) -> Policy:
    return Policy(values, actions, route(world, actions), expected_return(world, actions, limit))


def _unfinished(agent: Agent, learned: Policy) -> list[str]:
    world, limit = agent.world, agent.rule.most_steps
    if agent.cut_off == len(agent.returns):
        return [f"Every episode was cut off at the step limit of {limit:,}. Raise it, or explore more."]
    if not world.idle[world.arrival[learned.route[-1]]] and not world.slip[learned.route].any():
        return [f"The greedy policy walks in a circle, so its return is that of the step limit of {limit:,}."]
    return []


def _check_work(request: ReinforceRequest, cells: int, frames: int) -> None:
    """As if every episode ran to the step limit."""
    learning = request.episodes * request.max_steps * STEP_SECONDS
    showing = frames * (cells * request.max_steps * BACKUP_SECONDS / 4 + 1e-6 * request.episodes)
    if learning > showing:
        check_work(learning + showing, 0, "Use fewer episodes or a lower step limit.", "episodes")
    else:
        check_work(learning + showing, 0, "Ask for fewer frames.", "frames")


ENDPOINT = Endpoint(
    "reinforce",
    "Learn a grid world from its rewards",
    ReinforceRequest,
    ReinforceFrame,
    frames,
    {
        "SARSA on the cliff": {"world": {"kind": "cliff"}, "method": "sarsa", "episodes": 200, "frames": 3},
        "A world of your own": {
            "world": {"kind": "custom", "cells": ["S.~~G", ".#O#.", "....."], "slip": 0.5},
            "discount": 0.9,
            "episodes": 50,
            "frames": 3,
        },
    },
    lab=True,
    interactive=True,
)
