"""What a student was asked, and gave. Whether it was right is never stored: the lesson says."""

from typing import Literal

from xor_tui.model.network import Frozen

type AnswerKind = Literal[
    "choice", "verdict", "case", "line", "check-out", "hint", "written", "compared", "deed", "review"
]
LONGEST_ANSWER = 200


class Answer(Frozen, frozen=True):
    id: str
    time: str
    lesson: str
    step: str  # empty in a check-out
    attempt: int  # at the step; or which check-out this is
    kind: AnswerKind  # "verdict" and "hint" record that one was shown
    # A claim's id; a proof's, with its line's after a slash; a place in the check-out; a field's key; a deed.
    asked: str = ""
    given: str = ""  # an option's id, the text as typed, or the numbers of the points that were ticked
    case: str = ""  # the kind of case, which with the seed gives its numbers
    seed: str = ""
    round: int = 1  # of a class's vote
    seen: bool = False  # the result had been shown before
