"""What the bench starts from: its blank network, and a cloud's recipe and noise."""

import msgspec
import pytest

from tests.support.drive import cli_json, new_lab
from xor_tui.data.source import Cloud, checked_source


@pytest.fixture
def lab():
    return new_lab(lesson="bench")


def test_choosing_the_spiral_and_training_learns_it(lab):
    lab.set("data", "circle")
    training = lab.now.workspace.training()
    lab.now.workspace.take(training.subject(training.perform()))
    assert lab.now.workspace.training().network  # it goes on from what it has learned
    lab.set("data", "spiral")
    assert lab.now.workspace.training().perform().tally.is_perfect


@pytest.mark.parametrize(
    "change",
    [("layers", "0"), ("activation", "identity"), ("features", "squares"), ("start", "these weights")],
)
def test_a_students_own_design_is_what_trains(lab, change):
    lab.set("data", "circle")
    assert not lab.now.workspace.training().network
    lab.set(*change)
    assert lab.now.workspace.training().network == lab.now.experiment.network


def test_a_blank_network_has_only_zeros_and_can_be_undone(lab):
    lab.set("data", "parity-3")
    lab.set("units", "5")
    lab.set("network", "blank")
    network = lab.now.experiment.network
    numbers = {each for layer in network.layers for row in (*layer.weights, layer.bias) for each in row}
    assert (network.shape, numbers) == ("3-2-1", {"0"})
    lab.undo()
    assert lab.now.experiment.network.shape == "3-5-1"


def test_a_noise_that_was_set_stays_and_a_usual_one_follows_the_cloud(lab):
    noises = []
    for change in [
        ("data", "moons"),
        ("data", "spiral"),
        ("data", "circle"),
        ("noise", "0.2"),
        ("data", "spiral"),
    ]:
        lab.set(*change)
        noises.append(lab.now.experiment.data.noise)
    assert noises == [0.1, 0.03, 0.1, 0.2, 0.2]


def test_a_stored_spiral_keeps_the_noise_that_it_had():
    stored = msgspec.json.decode('{"kind": "cloud", "name": "spiral"}', type=Cloud)
    assert stored.noise == checked_source("spiral").noise == 0.1


def test_the_command_takes_the_plain_spiral():
    given = "train", "--data", "spiral", "--epochs", "1"
    assert cli_json(*given) == cli_json(*given, "--noise", "0.03") != cli_json(*given, "--noise", "0.1")
