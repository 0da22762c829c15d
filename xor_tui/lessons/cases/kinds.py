"""The kinds of case that a lesson can name, and dealing a student one that is new to them."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from xor_tui.lessons.cases import affine, layers, learning, neurons, parity, slopes
from xor_tui.lessons.cases.case import Case, Dice

# A log holds a case's kind and seed. To change what a seed gives, add a kind under a new name.
KINDS: frozendict[str, Callable[[Dice], Case]] = frozendict(
    {
        "bias": neurons.bias,
        "fourth-corner": neurons.fourth_corner,
        "truth-table": neurons.truth_table,
        "sigmoid-boundary": neurons.sigmoid_boundary,
        "separable": neurons.separable,
        "land": layers.land,
        "repair": layers.repair,
        "relu": layers.relu,
        "identity": layers.identity,
        "thresholds": layers.thresholds,
        "edge": layers.edge,
        "strength": layers.strength,
        "three-corners": affine.three_corners,
        "midpoint": affine.midpoint,
        "collapse": affine.collapse,
        "bend": affine.bend,
        "third-input": affine.third_input,
        "product": parity.product,
        "order": parity.order,
        "count": parity.count,
        "gradient-step": learning.gradient_step,
        "representable": learning.representable,
        "twins": learning.twins,
        "slope": slopes.slope,
        "downhill": slopes.downhill,
        "landing": slopes.landing,
        "two-slopes": slopes.two_slopes,
        "blame": slopes.blame,
        "flat": slopes.flat,
    }
)
REMEMBERED = 8
MOST_DEALS = 50


@lru_cache(maxsize=1024)
def case_of(kind: str, seed: str) -> Case:
    return KINDS[kind](Dice(f"{kind} {seed}"))


@lru_cache(maxsize=65536)
def is_right(kind: str, seed: str, typed: str) -> bool:
    return case_of(kind, seed).accepts(typed)


def deal(kind: str, stem: str, earlier: Sequence[tuple[str, str]]) -> str:
    """The seed of a case that no recent answer meets, whether the student typed it or the lab showed it.

    `earlier` has the seed and the answer of each case of this kind that the student has had.
    """
    seeds = [f"{stem}/{len(earlier)}.{number}" for number in range(MOST_DEALS)]
    # Where many answers are right, a few old ones can meet every case. The latest matter most.
    for remembered in range(REMEMBERED, 0, -1):
        recent = [(case_of(kind, seed), typed) for seed, typed in earlier[-remembered:]]
        known = [text for case, typed in recent for text in (typed, case.form.write(case.solution))]
        for seed in seeds:
            if not any(map(case_of(kind, seed).accepts, known)):
                return seed
    return seeds[0]
