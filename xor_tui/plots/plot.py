"""A scene as a picture that a document can hold."""

from dataclasses import dataclass
from functools import lru_cache

from xor_tui.plots import cells
from xor_tui.plots.canvas import shade_letters
from xor_tui.plots.look import Look
from xor_tui.plots.palette import DOT_SHADES
from xor_tui.plots.scene import STRONGEST, Points, Scene
from xor_tui.text import Line

_drawn = lru_cache(maxsize=16)(cells.draw)


@dataclass(frozen=True, eq=False)
class Plot:
    scene: Scene
    notes: tuple[str, ...] = ()  # further entries for the key

    def draw(self, width: int, height: int, look: Look) -> list[Line]:
        return _drawn(self.scene, width, height, look)

    def key(self, look: Look) -> Line:
        return joined(self.entries(look))

    def entries(self, look: Look) -> list[Line]:
        scene, points = self.scene, self.scene.points
        entries: list[Line] = []
        if points and scene.is_cloud and look.paints:
            entries = _dot_entries(points, look)
        elif points:
            signs = "OX" if points.names else "ox"
            entries += [[(sign, f"class{n}"), (f" class {n}", "dim")] for n, sign in enumerate(signs)]
            if points.is_wrong.any():
                entries.append([("!", "miss"), (" wrong", "dim")])
            if points.trails():
                entries.append([("ox", "trail"), (" before", "dim")])
            if points.names and any(len(set(points.labels[rows])) > 1 for rows in _spots(scene)):
                entries.append([("# both", "dim")])
            if points.is_held_out.any() and not points.names:
                zero, one = cells.held_out_signs(look)
                entries.append([(zero, "class0"), (one, "class1"), ("?", "miss"), (" held out", "dim")])
        is_score = not scene.field or scene.field.is_score
        if (scene.field or scene.patch) and not (is_score and scene.is_cloud):
            entries.append(ramp(look, is_score))
        entries += [[(note, "dim")] for note in self.notes]
        if scene.is_plane and not scene.is_to_scale:
            entries.append([("axes not to scale", "dim")])
        return entries


def _dot_entries(points: Points, look: Look) -> list[Line]:
    *held_out, zero, one = (("▄", f"half{shade}") for shade in DOT_SHADES)
    entries = [[zero, (" class 0", "dim")], [one, (" class 1", "dim")]]
    if points.is_held_out.any():
        entries.append([*held_out, (" held out", "dim")])
    if look.marks_wrong:
        entries.append([("!?" if points.is_held_out.any() else "!", "miss"), (" wrong", "dim")])
    return entries


def _spots(scene: Scene) -> list[list[int]]:
    assert scene.points
    return scene.points.groups(range(len(scene.points.names)))


def joined(entries: list[Line]) -> Line:
    return [span for entry in entries for span in [(", ", "dim"), *entry]][1:]


def ramp(look: Look, is_score: bool) -> Line:
    """The shades of a field, from the lowest to the highest."""
    letters = shade_letters(look, both_sides=not is_score)
    if is_score and not look.colours:
        return [(f"{''.join(dict.fromkeys(letters.strip()))} score above 0", "dim")]
    levels = [level for level in range(-STRONGEST, STRONGEST + 1) if level or not is_score]
    swatches = [
        (" ", f"on{level}") if look.paints else (letters[level + STRONGEST], f"class{level > 0:d}")
        for level in levels
    ]
    return [("score -" if is_score else "value -", "dim"), *swatches, ("+", "dim")]
