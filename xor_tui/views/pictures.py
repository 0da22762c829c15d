"""The pictures that a lesson can name."""

from xor_tui.data.source import Source
from xor_tui.experiments.kind import Subject
from xor_tui.lessons.claims import Picture
from xor_tui.model.view import View
from xor_tui.views import drawing
from xor_tui.views.blocks import Figure
from xor_tui.views.kinds.presenter import plane_of


def of_network(picture: Picture, subject: Subject) -> Figure | None:
    """Nothing for a picture of something else, or one that this network does not have."""
    network, data, *_ = subject
    match picture:
        case "data":
            return drawing.closeups.data_plane(data)
        case "inputs":
            return plane_of(subject, View("inputs"))
        case "hidden":
            return plane_of(subject, View())
        case "units":
            return drawing.closeups.unit_lines(network, data)
        case "curve":
            return drawing.closeups.unit_detail(network, data, 0, 0)
        case "sigmoid" if network.layers[-1].activation == "sigmoid":
            return drawing.closeups.sigmoid_output(network, data)
        case "midpoint":
            return drawing.closeups.midpoint(network, data)
        case "diagonals":
            return drawing.sketches.diagonals(data, network)
    return None


def of_givens(picture: Picture, data: Source, subject: Subject | None) -> Figure:
    """As much of a picture as gives no result away."""
    if picture in ("midpoint", "diagonals") and (figure := drawing.sketches.diagonals(data, None)):
        return figure
    if picture == "units" and subject:
        return drawing.sketches.unit_lines(data, subject.network) or drawing.closeups.data_plane(data)
    return drawing.closeups.data_plane(data)
