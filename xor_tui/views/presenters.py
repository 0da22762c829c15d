"""Which presenter shows which kind. mypy names a kind that is missing here."""

from typing import Any, assert_never

from xor_tui.experiments.apply import Apply
from xor_tui.experiments.backward import Backward
from xor_tui.experiments.downhill import Downhill
from xor_tui.experiments.gradient import GradientStep
from xor_tui.experiments.grid import Grid
from xor_tui.experiments.kinds import Experiment
from xor_tui.experiments.order import FindOrder
from xor_tui.experiments.train import Train
from xor_tui.views.kinds.apply import ApplyPresenter
from xor_tui.views.kinds.presenter import Presenter
lazy from xor_tui.views.kinds.backward import BackwardPresenter
lazy from xor_tui.views.kinds.downhill import DownhillPresenter
lazy from xor_tui.views.kinds.gradient import GradientPresenter
lazy from xor_tui.views.kinds.grid import GridPresenter
lazy from xor_tui.views.kinds.order import OrderPresenter
lazy from xor_tui.views.kinds.train import TrainPresenter


def presenter(experiment: Experiment) -> Presenter[Any, Any]:
    match experiment:
        case Apply():
            return ApplyPresenter(experiment)
        case Grid():
            return GridPresenter(experiment)
        case FindOrder():
            return OrderPresenter(experiment)
        case Downhill():
            return DownhillPresenter(experiment)
        case Backward():
            return BackwardPresenter(experiment)
        case GradientStep():
            return GradientPresenter(experiment)
        case Train():
            return TrainPresenter(experiment)
        case _:
            assert_never(experiment)
