"""A place in a network's diagram. No numpy."""

from dataclasses import dataclass

from xor_tui.model.network import Network


@dataclass(frozen=True)
class Cursor:
    """One weight or bias, counted from 0 as in `editing.with_weight`. The last layer is the output."""

    layer: int = 0
    unit: int = 0
    source: int | None = 0  # None is the bias

    def within(self, network: Network) -> Cursor:
        """The nearest place that this network has."""
        layer = min(max(0, self.layer), len(network.layers) - 1)
        weights = network.layers[layer].weights
        source = None if self.source is None else min(self.source, len(weights[0]) - 1)
        return Cursor(layer, min(max(0, self.unit), len(weights) - 1), source)

    def sideways(self, network: Network, step: int) -> Cursor:
        """To the next layer, onto the edge that leaves this unit; or back, to this edge's source."""
        if not 0 <= self.layer + step < len(network.layers):
            return self
        if step > 0:
            return Cursor(self.layer + 1, 0, self.unit).within(network)
        return Cursor(self.layer - 1, self.source or 0, 0).within(network)

    def down(self, network: Network, step: int) -> Cursor:
        """Through a unit's weights, then its bias, then the next unit's; it stops at both ends."""
        weights = network.layers[self.layer].weights
        arriving = len(weights[0])
        place = self.unit * (arriving + 1) + (arriving if self.source is None else self.source) + step
        unit, source = divmod(min(max(0, place), len(weights) * (arriving + 1) - 1), arriving + 1)
        return Cursor(self.layer, unit, None if source == arriving else source)

    def value(self, network: Network) -> str:
        layer = network.layers[self.layer]
        return layer.bias[self.unit] if self.source is None else layer.weights[self.unit][self.source]
