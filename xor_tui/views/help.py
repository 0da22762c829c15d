"""Help on everything that the lab shows."""

from xor_tui.lab.lab import Lab
from xor_tui.model.network import ACTIVATIONS
from xor_tui.views.documents.blocks import Block, Bullets, Heading, Para, paragraphs

TOPICS = {
    "Questions": (
        "A step may ask what you expect before it shows a result. Point with the arrows or a number, then "
        "press Enter. A wrong choice costs nothing: the lab shows the case that refutes it. The step is met "
        "when you get a fresh case right, and a miss brings another. An idea that you missed comes back for "
        "review until you have had it right twice. The check-out, after the last step, is a few more "
        "cases; take it as often as you like."
    ),
    "Settings": (
        "Up and Down choose a setting, and Left and Right change it. Or type a value: 0.5, 0,5, 1/2 and -1 "
        "all work. The settings that a step is not about are one faint line; Down opens them. 'was' gives a "
        "setting's value in the baseline, which is the run that the next one is compared with."
    ),
    "Prediction": (
        "Write what you expect, and why. Once it has been run it cannot be edited: a wrong prediction is "
        "evidence too. All that you type is saved as you go. Ctrl+Z undoes an edit, and Ctrl+Y redoes it."
    ),
    "Writing": (
        "Enter submits your answer, and Ctrl+J starts a new line. What you submit stays as it is. The lab "
        "cannot mark prose, so it may show a model answer, for you to tick the points that yours made and "
        "add a second thought. Your report has all three."
    ),
    "Table": (
        "'true' is the class that an input should get. Wx is the weights times the input; h, the hidden "
        "point, is Wx after the activation; 'class' is 1 only when the score is above 0. old → new, or a *, "
        "marks a value that changed from the baseline. A ~ marks a rounded number; all others are exact. "
        "Enter on a row shows its arithmetic. Guess, in the menu, gives you blanks to fill before a run; "
        "'off at' then names the stage where a guess first went wrong."
    ),
    "Plot": (
        "O is a point of class 0 and X of class 1; # is both in one place. A=B means that A and B coincide, "
        "and A,B that they are only close. A ! marks a point that the network gets wrong, and a trail leads "
        "from where it was in the baseline. The dotted decision line is where the score is 0. Blue is below "
        "0, and orange above."
    ),
    "Diagram": (
        "Each square shows one unit's response over the input plane, and each edge a weight: orange adds, "
        "blue subtracts. The arrows walk from weight to weight, Enter looks into a unit, and Space sends an "
        "input through. On the bench, + and - or a typed number change the weight, a changes the layer's "
        "activation, o switches the unit off and on, u and U add and remove a unit, and l and L a layer."
    ),
    "History": (
        "Every run of this lesson. Up and Down show one again. Enter lets you restore its settings, make it "
        "the baseline, or read it in full. Clearing the history asks first, and can be undone from the menu."
    ),
}


def help_blocks(lab: Lab, first: str = "") -> list[Block]:
    """`first` is the topic to open with."""
    blocks: list[Block] = []
    for topic in sorted(TOPICS, key=lambda topic: topic != first):
        blocks += [Heading(topic), Para(TOPICS[topic])]
        if topic == "Settings":
            blocks.append(
                Bullets(
                    [f"{each.knob.label}: {each.knob.help}" for each in lab.now.controls if each.knob.help]
                )
            )
    blocks += [Heading("Activations"), Bullets([each.definition for each in ACTIVATIONS.values()])]
    blocks += [Heading("This lesson"), *paragraphs(lab.lesson.setup or lab.lesson.summary)]
    if lab.log_path and not lab.is_seat:
        blocks += [Heading("Your work"), Para(f"It is saved in {lab.log_path}")]
    return blocks
