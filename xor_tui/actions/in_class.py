"""What a seat can ask about its class."""

from xor_tui.actions.ui import Ui
from xor_tui.errors import Refusal
from xor_tui.views.documents.blocks import Bullets, Para
lazy from xor_tui.views.returned import SEEN, returned_blocks


def show_comments(ui: Ui) -> None:
    if not (returned := ui.lab.returned):
        raise Refusal("Your instructor has returned nothing yet.")
    ui.page("From your instructor", [block for each in returned[::-1] for block in returned_blocks(each, 2)])


def show_what_is_seen(ui: Ui) -> None:
    ui.page(
        "What your instructor can see", [Bullets(SEEN), *(Para(str(each)) for each in ui.lab.assignments())]
    )
