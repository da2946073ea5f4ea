"""Learning from rewards. Q(s, a) estimates the return of action a in state s: the sum of the rewards from there
on, each discounted once more than the last. After every step, to state s' with reward r,

    Q(s, a) += rate × (r + discount × next - Q(s, a)).

For Q-learning, `next` is the best Q at s', so it learns the values of never exploring again. For SARSA it is the
Q of the action that is actually taken at s', so it learns the values of going on as it does, missteps included.

Value iteration is told the world's rules instead, and repeats V(s) = the best expected r + discount × V(s').
"""

from typing import Literal, NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.checks import check_float, check_indices, check_int
from core.labs.gridworld import Dynamics
from core.randomness import Purpose, key_for, subkey, uniform
from core.runtime.cancellation import pause, per_slice
from core.runtime.compiling import inlined, jit

Method = Literal["q_learning", "sarsa"]
STEP_SECONDS, BACKUP_SECONDS = 3e-8, 3e-8
MOST_SWEEPS = 10_000
NO_ACTION = -1


class Rule(NamedTuple):
    on_policy: bool  # SARSA
    exploration: float  # the chance of a random action
    fading: float  # what `exploration` is multiplied by after each episode
    discount: float
    rate: float
    most_steps: int  # in an episode

    def checked(self) -> "Rule":
        shares = {
            name: check_float(name, getattr(self, name), 0, 1) for name in ("exploration", "fading", "discount", "rate")
        }
        return Rule(on_policy=bool(self.on_policy), most_steps=check_int("most_steps", self.most_steps, 1), **shares)


class Agent:
    """Episode i draws its random numbers from the seed and i alone, so stopping to look changes nothing."""

    def __init__(self, world: Dynamics, rule: Rule, seed: int, initial_value: float = 0.0) -> None:
        world, rule = world.checked(), rule.checked()
        self.world, self.rule, self._key = world, rule, key_for(seed, Purpose.EXPLORE)
        self.q = np.where(world.idle[:, None], 0.0, np.full(4, check_float("initial_value", initial_value)))
        self.returns, self.lengths = np.empty(0), np.empty(0, np.int64)
        self.cut_off = 0  # how many episodes ran into the step limit
        self._path = np.empty(rule.most_steps, np.int64)

    def learn(self, episodes: int) -> None:
        """Goes on until this many are done."""
        done, stride = len(self.returns), per_slice(STEP_SECONDS * self.rule.most_steps)
        episodes = check_int("episodes", episodes, done)
        self.returns, self.lengths = np.resize(self.returns, episodes), np.resize(self.lengths, episodes)
        for first in range(done, episodes, stride):
            pause()
            returns, lengths = self.returns[first : first + stride], self.lengths[first : first + stride]
            self.cut_off += _episodes(self.world, self.rule, self.q, self._key, first, returns, lengths, self._path)

    @property
    def walk(self) -> Ints:
        """The start, then each cell that the latest episode stepped on."""
        return np.append(self.world.start, self._path[: self.lengths[-1] if len(self.lengths) else 0])

    @property
    def policy(self) -> Ints:
        """The greedy action in each state; of several, the first."""
        return np.where(self.world.idle, NO_ACTION, self.q.argmax(axis=1))


@inlined
def _choose(q: Floats, state: int, exploration: float, key: int, step: int) -> int:
    """Epsilon-greedy: any action with chance `exploration`, else the best. Ties are broken at random."""
    luck = uniform(key, 3 * step)
    if uniform(key, 3 * step + 1) < exploration:
        return int(4 * luck)
    best, ties = max(q[state, 0], q[state, 1], q[state, 2], q[state, 3]), 0
    for action in range(4):
        ties += q[state, action] == best
    skip = int(ties * luck)
    for action in range(3):
        skip -= q[state, action] == best
        if skip < 0:
            return action
    return 3


@jit
def _episodes(
    world: Dynamics, rule: Rule, q: Floats, key: int, first: int, returns: Floats, lengths: Ints, path: Ints
) -> int:
    """Runs one for each place in `returns`, and leaves the last in `path`. Returns how many were cut off."""
    target, arrival, reward, slip, idle, start = world
    cut_off = 0
    for episode in range(len(returns)):
        luck, exploration = subkey(key, first + episode), rule.exploration * rule.fading ** float(first + episode)
        state, total, steps = start, 0.0, 0
        action = _choose(q, state, exploration, luck, 0)
        while not idle[state] and steps < rule.most_steps:
            slide = uniform(luck, 3 * steps + 2)
            turn = 0 if slide >= slip[state] else 1 if slide < slip[state] / 2 else 3
            cell = path[steps] = target[state, (action + turn) % 4]
            after, steps = arrival[cell], steps + 1
            following = _choose(q, after, exploration, luck, steps)
            ahead = q[after, following] if rule.on_policy else max(q[after, 0], q[after, 1], q[after, 2], q[after, 3])
            q[state, action] += rule.rate * (reward[cell] + rule.discount * ahead - q[state, action])
            if after == state and not rule.on_policy:  # Q-learning is free to act on what it has just learned.
                following = _choose(q, after, exploration, luck, steps)
            state, action, total = after, following, total + reward[cell]
        returns[episode], lengths[episode] = total, steps
        cut_off += not idle[state]
    return cut_off


class Plan(NamedTuple):
    values: Floats
    policy: Ints


def value_iteration(world: Dynamics, discount: float, sweeps: int) -> Plan:
    """After n sweeps, the values are the best expected returns of n steps. It stops early once they are at rest."""
    world, discount = world.checked(), check_float("discount", discount, 0, 1)
    policy, sweeps = np.where(world.idle, NO_ACTION, 0), check_int("sweeps", sweeps)
    return Plan(_swept(world, discount, sweeps, policy, True), policy)


def expected_return(world: Dynamics, policy: Ints, most_steps: int) -> float:
    """Of following a policy from the start, undiscounted. It is exact, over all the ways of slipping."""
    world, most_steps = world.checked(), check_int("most_steps", most_steps)
    return float(_swept(world, 1.0, most_steps, _checked_policy(world, policy), False)[world.start])


def route(world: Dynamics, policy: Ints) -> Ints:
    """The start, then the cells that a policy steps on if it never slips, until it ends or repeats itself."""
    policy = _checked_policy(world, policy)
    cells, state, seen = [world.start], world.start, set()
    while not world.idle[state] and state not in seen:
        seen.add(state)
        cells.append(world.target[state, policy[state]])
        state = world.arrival[cells[-1]]
    return np.array(cells, dtype=np.int64)


def _checked_policy(world: Dynamics, given: Ints) -> Ints:
    policy = check_indices("policy", given, (len(world.idle),), 3, NO_ACTION)
    if (missing := (policy == NO_ACTION) & np.logical_not(world.idle)).any():
        raise ValueError(f"The policy has no action in state {missing.argmax()}, where the agent has to act.")
    return policy


def _swept(world: Dynamics, discount: float, sweeps: int, policy: Ints, improve: bool) -> Floats:
    values, stride = np.zeros(len(policy)), per_slice(BACKUP_SECONDS * len(policy))
    for done in range(0, sweeps, stride):
        pause()
        if _sweep(world, discount, min(stride, sweeps - done), policy, improve, values):
            break
    return values


@inlined
def _backup(worth: Floats, target: Ints, slip: float, state: int, action: int) -> float:
    """The expected worth of the cell that an action steps on."""
    ahead = worth[target[state, action]]
    if not slip:
        return ahead
    aside = worth[target[state, (action + 1) % 4]] + worth[target[state, (action + 3) % 4]]
    return (1 - slip) * ahead + slip / 2 * aside


@jit
def _sweep(world: Dynamics, discount: float, sweeps: int, policy: Ints, improve: bool, values: Floats) -> bool:
    """Whether the values came to rest. An action is given up only for a better one: where steps are free, an
    equally good one might walk in circles."""
    target, arrival, reward, slip, idle, _ = world
    worth = np.empty(len(values))
    for _ in range(sweeps):
        for cell in range(len(values)):
            worth[cell] = reward[cell] + discount * values[arrival[cell]]
        at_rest = True
        for state in range(len(values)):
            if idle[state]:
                continue
            best = _backup(worth, target, slip[state], state, policy[state])
            for action in range(4 if improve else 0):
                value = _backup(worth, target, slip[state], state, action)
                if value > best + 1e-12 * abs(best):
                    best, policy[state] = value, action
            at_rest &= abs(best - values[state]) <= 1e-13 * abs(best)
            values[state] = best
        if at_rest:
            return True
    return False
