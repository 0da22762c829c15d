"""Carrying out an experiment, or checking a recorded one, once however often it is asked for."""

from functools import lru_cache
from typing import Any

from xor_tui.experiments.kind import Kind
from xor_tui.experiments.kinds import Experiment, Outcome


@lru_cache(maxsize=4096)
def perform(experiment: Experiment) -> Outcome:
    return experiment.perform()


@lru_cache(maxsize=4096)
def disputed(kind: Kind[Any], recorded: Outcome, is_version_1: bool) -> list[str]:
    return kind.disputed(recorded, is_version_1)
