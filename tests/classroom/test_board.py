"""The live board, its projector view, and holds."""

import os
import time
from contextlib import ExitStack

import pytest

from tests.support.classes import CLAIM, assigned, lab_at, make_class, seat_path, seated
from tests.support.drive import COMMAND, cli, record
from xor_tui.classroom.board import watched
from xor_tui.classroom.board.board import Board
from xor_tui.classroom.board.projector import SHORT, TALL, Illustration, large, projected
from xor_tui.classroom.board.view import vote_lines, vote_state
from xor_tui.classroom.holds import LASTS_SECONDS, HoldFile
from xor_tui.lab.hold import Hold
from xor_tui.lessons.loader import BUILT_IN
from xor_tui.plots.look import Look
from xor_tui.text import line_width, plain
from xor_tui.tui.instructor.claim_picture import illustration

fcntl = pytest.importorskip("fcntl")

from benchmarks.terminal import Terminal  # noqa: E402


@pytest.fixture
def connect():
    with ExitStack() as stack:
        yield lambda login: fcntl.flock(
            stack.enter_context(seat_path(login).with_name("session-0.lock").open("w")), fcntl.LOCK_EX
        )


def test_the_stuck_come_first_then_the_connected_the_away_and_the_absent(connect):
    make_class()
    seated("ann", choice="yes")
    zoe = seated("zoe", t="0")
    for t in "34":
        record(zoe, t=t)
    zoe.answer("hint")
    zoe.journal.save()
    connect("zoe")
    lines = [" ".join(line.split()) for line in cli("board", "class", "--plain").stdout.splitlines()]
    assert lines[0] == "majority: 1 of 3 connected · 1 stuck"
    assert lines[4:7] == [
        "! stuck Zoë Ångström majority 1 Count the votes 0 3 1",
        "away Ann Brook majority 2 A tie",
        "absent Bo Cole",
    ]
    assert "1. They win (1)" in lines
    assert "Ann" not in cli("board", "class", "--plain", "--projector").stdout


def test_time_alone_makes_a_student_stuck(connect, monkeypatch):
    folder = make_class()
    seated("ann", t="0")
    connect("ann")
    ann = Board(folder).rows[0].watched
    assert not ann.is_stuck
    later = time.time() + 9 * 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert (ann.minutes, ann.is_stuck) == (9, True)


def test_only_a_log_with_news_is_read_again(monkeypatch):
    folder = make_class()
    ann, _ = seated("ann", words="so"), seated("bo")
    board, decoded, decode = Board(folder), [], watched.decode
    monkeypatch.setattr(watched, "decode", lambda content: decoded.append(1) or decode(content))
    ann.write("majority/steps/vote/answers/range", "so far")
    ann.journal.save()
    board.look()
    assert not decoded
    seated("ann", choice="no")
    seat_path("bo").write_text("{")
    board.look()
    assert (len(decoded), board.split(board.topic).first) == (1, {"no": 1})


def test_a_hold_ends_when_its_board_stops_renewing_it():
    folder = make_class()
    board, seat = Board(folder), HoldFile(folder.hold_path)
    board.toggle_hold()
    board.vote_again()
    assert (seat.hold_on(CLAIM), seat.hold_on("other/step/claim")) == (Hold(True, 2), Hold())
    past = time.time() - LASTS_SECONDS - 1
    os.utime(folder.hold_path, (past, past))
    Board(folder).look()
    assert not seat.hold_on(CLAIM).is_held


def test_large_figures():
    assert large("1", TALL) == ["  ██  ", "████  ", "  ██  ", "  ██  ", "██████"]
    assert large("70", SHORT) == ["▀▀█ █▀█", "  █ █ █", "  ▀ ▀▀▀"]


@pytest.mark.parametrize("size", [(76, 20), (116, 30), (156, 42)])
@pytest.mark.parametrize("is_ascii", [False, True])
def test_the_projector_fits_and_its_bars_are_in_proportion(size, is_ascii):
    folder = make_class()
    for login, choice in [("ann", "yes"), ("bo", "no"), ("zoe", "no"), ("kim", "no")]:
        seated(login, choice=choice)
    board = Board(folder)
    lines = projected(board, board.topic, *size, Look("ascii" if is_ascii else "braille"), Illustration())
    assert max(map(line_width, lines)) <= size[0]
    assert len(lines) <= size[1]
    bars = [len(line[1][0]) for line in lines if len(line) > 2]
    assert abs(3 * bars[0] - bars[-1]) <= 2
    assert "RIGHT" not in "".join(map(plain, lines))


def test_the_projector_shows_no_name_on_any_key_and_the_answer_only_on_its_own():
    folder = make_class()
    seated("ann", words="private words", choice="yes")
    with Terminal([*COMMAND, "board", "class", "--projector"]) as screen:
        screen.wait_to_show("do two votes win?")
        screen.type("p", "p", "down", "f", "h")
        screen.wait_to_show("HELD · 1 of 1 have chosen")
        seated("bo", choice="no")
        screen.wait_to_show("2 of 2 have chosen")
        assert not any(words in screen.output for words in (b"Ann", b"private", b"RIGHT"))
        screen.type("a")
        screen.wait_to_show("RIGHT: They lose")
        screen.hang_up()
        assert screen.exited()
    assert not folder.hold_path.exists()


def test_a_held_vote_counts_those_who_can_still_choose(connect):
    folder = make_class()
    seated("kim", choice="no")  # and went home
    early = seated("zoe", choice="no")
    early.answer("verdict", "two")
    early.journal.save()
    ann, _ = seated("ann", choice="yes"), seated("bo")
    for login in ("zoe", "ann", "bo"):
        connect(login)
    board = Board(folder)

    def state():
        board.look()
        return plain(vote_state(board, board.topic, board.split(board.topic)))

    board.toggle_hold()
    assert state() == "HELD · 3 of 4 have chosen"
    board.vote_again()
    assert state() == "HELD · 0 of 1 have chosen again"
    ann.answer("choice", "two", "no", round=2)
    ann.journal.save()
    assert state() == "HELD · 1 of 1 have chosen again"
    board.vote_again()
    assert state() == "HELD · 0 of 1 have chosen again"


def test_the_board_follows_the_room_through_a_step_without_a_claim():
    folder = assigned("training")
    for login, number in [("ann", 4), ("bo", 4), ("zoe", 1)]:
        lab = lab_at(seat_path(login))
        lab.open_lesson(lab.lesson)
        lab.go_to(lab.lesson.steps[number - 1])
        lab.journal.save()
    assert not lab.lesson.steps[3].claims
    assert Board(folder).topic.number == 3


def test_every_built_in_question_is_whole_at_80_by_24():
    folder = assigned(*(name for name in BUILT_IN if name != "bench"))
    board = Board(folder)
    assert board.topics
    for topic in board.topics:
        wall = projected(board, topic, 76, 21, Look(), Illustration())
        assert len(wall) <= 21
        assert topic.claim.text.split("\n")[0][:40] in " ".join(map(plain, wall))
        for lines in (wall, vote_lines(board, topic, 78, is_roomy=False)):
            words = " ".join(" ".join(map(plain, lines)).split())
            assert " ".join(topic.claim.text.split("\n\n")[-1].split()) in words


def test_the_projector_draws_the_givens_and_then_the_counterexample():
    folder = assigned("ablation")
    lab = lab_at(seat_path("ann"))
    lab.go_to(lab.lesson.steps[1])
    claim = lab.now.step.claims[0]
    wrong = [each for each in claim.options if not each.right][-1]
    lab.answer("choice", claim.id, wrong.id)
    lab.journal.save()
    board = Board(folder)
    givens = illustration(board.topic, board.refuted(board.topic))
    board.toggle_answer()
    shown = illustration(board.topic, board.refuted(board.topic))
    assert (givens.words, shown.words.startswith(f"Not {claim.options.index(wrong) + 1}: ")) == ("", True)
    assert "75%" in shown.words  # a line can cut off one corner of four
    for beside in (givens, shown):
        wall = projected(board, board.topic, 76, 21, Look(), beside)
        assert (len(wall) <= 21, max(map(line_width, wall))) == (True, 76)
        assert beside.figure.title[:20] in "".join(map(plain, wall))
