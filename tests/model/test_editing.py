"""Changing a network's shape keeps all that stays."""

from xor_tui.model.editing import with_inputs, with_units
from xor_tui.model.network import Layer, Network


def test_a_unit_that_stays_keeps_its_weights_and_stays_switched_off():
    hidden = Layer((("1", "2"), ("3", "4"), ("5", "6")), ("7", "8", "9"), "relu", off=(2, 3))
    network = Network((hidden, Layer((("-1", "-2", "-3"),), ("-4",))))
    assert with_units(network, 0, 2).layers == (
        Layer((("1", "2"), ("3", "4")), ("7", "8"), "relu", off=(2,)),
        Layer((("-1", "-2"),), ("-4",)),
    )
    grown = with_units(network, 0, 4)
    assert grown.layers[1].weights == (("-1", "-2", "-3", "0"),)
    assert with_units(grown, 0, 3) == network


def test_an_input_or_a_feature_that_stays_keeps_its_weight():
    network = Network((Layer((("1", "2", "3", "4"),), ("5",)),), ("x1*x2", "x1^2"))
    assert with_inputs(network, 3, ("x2^2", "x1^2")).layers == (Layer((("1", "2", "0", "0", "4"),), ("5",)),)
    assert with_inputs(network, 1, ("x1^2",)).layers == (Layer((("1", "4"),), ("5",)),)
