"""The loss curve."""

import numpy as np

from xor_tui.experiments.run import Trained
from xor_tui.model.numbers import show
from xor_tui.plots.chart import Chart
from xor_tui.text import Line
from xor_tui.views.blocks import Figure


def loss_curve(trained: Trained, epochs: int) -> Figure:
    points = trained.curve or ((0, 0.0),)
    seen, losses = (np.array(part, dtype=float) for part in zip(*points))

    def draw(width: int, height: int) -> list[Line]:
        chart = Chart(width, height, (0, epochs), (0, float(losses.max())), ("epoch", ""), from_zero=True)
        along = chart.across.centres
        along = np.concatenate([seen[:1], along[(along > 0) & (along <= seen[-1])]])
        for cell in chart.cells(along, np.interp(along, seen, losses)):
            chart.mark(cell, ("*", "class0"))
        return chart.lines()

    told = ", ".join(
        f"{show(loss, 6)} at epoch {epoch:,}"
        for epoch, loss in dict.fromkeys((points[0], points[len(points) // 2], points[-1]))
    )
    title = "Mean loss" if len(trained.correct) > 1 else "Loss"
    return Figure(
        title, draw, f"The {title.lower()} is {told}." if trained.curve else "The loss was never finite."
    )
