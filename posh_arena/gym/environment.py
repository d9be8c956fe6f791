"""`RtsEnv`, in which a learner chooses among primitives and competences, and observes senses."""

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, ClassVar, Literal

import gymnasium
import numpy as np
from gymnasium import spaces
from msgspec import structs
from numpy.typing import NDArray

from behaviours.rts.adapter.checks import DEFAULT_RACE
from behaviours.rts.adapter.learning import default_actions, default_senses
from posh import PlanError
from posh.diagnostics import Diagnostic
from posh.world import SetupError
from posh_arena.gym.choices import NO_CHOICE, Choice, behaviours_of, learner_plan, read_call
from posh_arena.gym.sensors import MAX_READING, Observation, Sensors
from posh_arena.libraries import Libraries, PathLike, libraries_of
from posh_arena.match.build import MatchBuilder, build_match, log_warnings, resolve_plan
from posh_arena.match.config import ContenderLike, MatchConfig, PlanLike
from posh_arena.match.model import Match
from posh_arena.match.runner import Runner
from posh_arena.recording import recording_to
from posh_arena.recording.pictures.render import draw

_SCORE_PER_REWARD = 1000
_TILE_PX = 4


class RtsEnv(gymnasium.Env[Observation, int]):
    """The RTS for a learner, who is the first player. docs/developers/gymnasium.md describes the options.

    `senses` and `actions` have the meaning of each place in an observation, and of each action's number.
    Raises SetupError for a wrong option, and PlanError for an error in a plan.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["rgb_array"], "render_fps": 10}  # type: ignore[misc]
    actions: tuple[str, ...]
    _observation: Observation
    _mask: NDArray[np.bool_]
    _recording: ExitStack
    _due: float  # the game time to which it is to have played
    _running: int  # the action that is in the middle of something

    def __init__(
        self,
        senses: Iterable[str] | None = None,
        actions: Iterable[str] | Mapping[str, str] | None = None,
        plan: PlanLike | None = None,
        vs: ContenderLike | None = None,
        *,
        step_seconds: float = 2.0,
        reward: Literal["outcome", "score"] = "outcome",
        race: str | None = None,
        scenario: PathLike | None = None,
        map: PathLike | None = None,
        rules: PathLike | None = None,
        limit_seconds: float | None = None,
        libraries: Libraries = (),
        vs_libraries: Libraries = (),
        replay: PathLike | None = None,
        render_mode: str | None = None,
    ) -> None:
        if not (isinstance(step_seconds, int | float) and step_seconds > 0):
            raise SetupError(f"step_seconds must be a number above 0, not {step_seconds!r}")
        if reward not in ("outcome", "score"):
            raise SetupError(f"the reward must be 'outcome' or 'score', not {reward!r}")
        if render_mode not in (None, "rgb_array"):
            raise SetupError(f"the render_mode must be 'rgb_array' or None, not {render_mode!r}")
        self.render_mode, self._replay = render_mode, replay
        self._step_seconds, self._rewards_score = float(step_seconds), reward == "score"
        self._choice, self._stack = Choice(), ExitStack()
        self._runner: Runner | None = None
        config = MatchConfig(
            vs=vs,
            world="rts",
            race=race,
            scenario=scenario,
            map=map,
            rules=rules,
            limit_seconds=limit_seconds,
            libraries=[*libraries_of(libraries), self._choice.library],
            vs_libraries=vs_libraries,
        )
        self._match = self._build(config, plan, actions)
        race = self._match.contenders[0].race or DEFAULT_RACE
        self.senses = _listed(default_senses(race.lower()) if senses is None else senses, "senses")
        conditions = actions if isinstance(actions, Mapping) else {}
        self._sensors = Sensors(self._match, self.senses, self.actions, conditions)
        self.observation_space = spaces.Box(-MAX_READING, MAX_READING, (len(self.senses),), np.float32)
        self.action_space = spaces.Discrete(len(self.actions))  # type: ignore[assignment]
        try:  # so that a wrong sense is refused now
            self._start(self._match, None)
        finally:
            self.close()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a match. Its seed is `seed`, or else the next number that the last seed gives."""
        super().reset(seed=seed)
        self.close()
        seed = int(self.np_random.integers(2**31)) if seed is None else seed
        replay = self._replay and os.fspath(self._replay).replace("{seed}", str(seed))
        self._start(structs.replace(self._match, setup=structs.replace(self._match.setup, seed=seed)), replay)
        return self._observation.copy(), self._info()

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Do an action for `step_seconds`. Raises SetupError if a primitive raises."""
        runner = self._open_runner()
        if not self.action_space.contains(action):
            raise SetupError(
                f"the action must be a whole number from 0 to {len(self.actions) - 1}, not {action!r}"
            )
        reward = 0.0
        if runner.ending is None:
            lead, self._due = self._lead, self._due + self._step_seconds
            if self._running not in (NO_CHOICE, action):  # one tick in which its trigger is false halts it
                self._choice.number = NO_CHOICE
                runner.play_until(self._due, steps=1)
            self._choice.number = int(action)
            runner.play_until(self._due)
            self._observe()
            reward = (self._lead - lead) / _SCORE_PER_REWARD if self._rewards_score else 0.0
            if ending := runner.ending:
                reward += {None: 0, 0: 1, 1: -1}[ending.winner]
        ending = runner.ending
        out_of_time = bool(ending and ending.winner is None and self._seconds >= self._match.limit_seconds)
        result = self._observation.copy(), reward, bool(ending) and not out_of_time, out_of_time, self._info()
        if ending:
            self._recording.close()
        return result

    def action_masks(self) -> NDArray[np.bool_]:
        """Return whether each action can do anything now."""
        self._open_runner()
        return self._mask.copy()

    def render(self) -> NDArray[np.uint8] | None:  # type: ignore[override]
        """Return a picture of the whole map, with no fog, if there is a `render_mode`."""
        if self.render_mode is None:
            return None
        world = self._open_runner().world
        return np.array(draw(world.frame(), world.colours, _TILE_PX))

    def close(self) -> None:
        """Give up any match. Its recording holds what was played."""
        self._runner, cause = None, SetupError("it was closed before its end")
        self._stack.__exit__(SetupError, cause, None)

    def _build(self, config: MatchConfig, plan: PlanLike | None, actions: Iterable[str] | None) -> Match:
        source, are_named = None if plan is None else resolve_plan(plan), actions is not None
        if actions is None and source:
            actions = dict.fromkeys(["idle", *behaviours_of(source)])
        elif actions is None:
            scenario = MatchBuilder(config, None).scenario
            race = config.race or (scenario and scenario.outline.sides[0].race) or DEFAULT_RACE
            actions = default_actions(race.lower())
        self.actions = _listed(actions, "actions")
        learner = learner_plan(list(map(read_call, self.actions)), source)
        warnings: list[Diagnostic] = []
        try:
            match = build_match(replace(config, plan=learner), warnings.extend)
        except PlanError as error:
            first = next(one for one in error.diagnostics if one.severity == "error")
            if first.file != learner.file:
                raise
            raise SetupError(f"actions: {first.message}", hint=first.fix) from None
        for one in warnings:
            if are_named and (one.file, one.code) == (learner.file, "mixed-races"):  # it could never work
                raise SetupError(f"actions: {one.message}", hint=one.fix)
        log_warnings(warnings)
        return match

    def _start(self, match: Match, replay: PathLike | None) -> None:
        self._choice.number = NO_CHOICE
        self._runner = runner = self._stack.enter_context(Runner(match))
        self._recording = self._stack.enter_context(ExitStack())
        if replay is not None:
            self._recording.enter_context(recording_to(runner, replay))
        if agent := runner.controllers[0].agent:
            self._sensors.bind(agent)
        self._due = runner.now_ms / 1000
        self._observe()

    def _open_runner(self) -> Runner:
        if self._runner is None:
            raise gymnasium.error.ResetNeeded("there is no match yet, so call reset first")
        return self._runner

    def _observe(self) -> None:
        runner = self._open_runner()
        if fault := next(filter(None, (one.fault for one in runner.controllers)), None):
            self._recording.close()
            raise SetupError(f"{fault.message}\n{fault.trace}".strip())
        agent, world = runner.controllers[0].agent, runner.world
        assert agent
        with runner.user_code():
            self._observation, self._mask = self._sensors.read()
            self._seconds, self._lead = world.now_ms / 1000, world.score(0) - world.score(1)
            self._figures = {name: float(value) for name, value in world.figures(0).items()}
        self._running = self._choice.number if agent.running_actions else NO_CHOICE
        if self._running != NO_CHOICE:
            self._mask[self._running] = True
        self._mask |= not self._mask.any()  # a learner must have something to choose

    def _info(self) -> dict[str, Any]:
        runner = self._open_runner()
        info: dict[str, Any] = {
            "action_mask": self._mask.astype(np.int8),
            "seconds": self._seconds,
            "figures": {**self._figures},
        }
        info["seed"] = runner.match.setup.seed
        if runner.ending:
            result = runner.finish()
            info |= {"outcome": result.players[0].outcome, "state_hash": result.state_hash}
        return info


def _listed(given: Iterable[str], option: str) -> tuple[str, ...]:
    if isinstance(given, Iterable) and (listed := (given,) if isinstance(given, str) else tuple(given)):
        return listed
    raise SetupError(f"{option}: name at least one")
