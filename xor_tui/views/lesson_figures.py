"""The pictures that a lesson can name."""

from xor_tui.data.source import Source
from xor_tui.experiments.kind import Subject
from xor_tui.lessons.claims import PictureName
from xor_tui.model.view import View
from xor_tui.views.documents.blocks import Figure
from xor_tui.views.kinds.presenter import plane_of
lazy from xor_tui.views.pictures import case_figure, closeups


def of_network(picture: PictureName, subject: Subject) -> Figure | None:
    """Nothing for a picture of something else, or one that this network does not have."""
    network, data, *_ = subject
    match picture:
        case "data":
            return closeups.data_plane(data)
        case "inputs":
            return plane_of(subject, View("inputs"))
        case "hidden":
            return plane_of(subject, View())
        case "units":
            return closeups.unit_lines(network, data)
        case "curve":
            return closeups.unit_detail(network, data, 0, 0)
        case "sigmoid" if network.layers[-1].activation == "sigmoid":
            return closeups.sigmoid_output(network, data)
        case "midpoint":
            return closeups.midpoint(network, data)
        case "diagonals":
            return case_figure.diagonals(data, network)
    return None


def of_givens(picture: PictureName, data: Source, subject: Subject | None) -> Figure:
    """As much of a picture as gives no result away."""
    if picture in ("midpoint", "diagonals") and (figure := case_figure.diagonals(data, None)):
        return figure
    if picture == "sigmoid":
        return closeups.sigmoid_curve()
    if picture == "units" and subject:
        return case_figure.unit_lines(data, subject.network) or closeups.data_plane(data)
    return closeups.data_plane(data)
