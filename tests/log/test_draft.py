import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.drive import new_lab
from xor_tui.errors import Refusal
from xor_tui.log.draft import MOST_STEPS, Draft
from xor_tui.log.format import MOST_CHARACTERS
from xor_tui.log.journal import Journal


def type_into(draft, letters, at=None):
    place = len(draft.text) if at is None else at
    for letter in letters:
        draft.edit(draft.text[:place] + letter + draft.text[place:], place + 1)
        place += 1


def history(draft, act):
    texts = []
    while act(draft):
        texts.append(draft.text)
    return texts


def test_undo_and_redo_go_word_by_word():
    journal = Journal()
    draft = Draft(journal, "key")
    type_into(draft, "the sum")
    type_into(draft, "then ", at=0)
    for _ in range(3):
        draft.edit(draft.text[:-1])
    assert history(draft, Draft.undo) == ["then the sum", "the sum", "the ", ""]
    assert history(draft, Draft.redo) == ["the ", "the sum", "then the sum", "then the "]
    assert (journal.text("key"), draft.cursor) == ("then the ", 9)


def test_undo_leaves_what_another_window_added():
    first, second = new_lab(), new_lab()
    draft = Draft(first.journal, "name", first.write)
    type_into(draft, "mine")
    first.journal.save()
    second.journal.catch_up()
    second.write("name", "mine\n\ntheirs")
    second.journal.save()
    first.journal.catch_up()
    assert draft.refresh()
    assert draft.cursor == 4
    type_into(draft, "!")
    assert history(draft, Draft.undo) == ["mine\n\ntheirs", "\n\ntheirs"]
    first.journal.close()
    assert new_lab().journal.text("name") == "\n\ntheirs"
    assert history(draft, Draft.redo) == ["mine\n\ntheirs", "mine\n\ntheirs!"]


def test_a_letter_typed_before_another_windows_words_arrive_keeps_them():
    journal = Journal()
    draft = Draft(journal, "key")
    type_into(draft, "one")
    journal.write("key", "one\ntwo")
    type_into(draft, "s")
    assert draft.text.split() == ["two", "ones"]
    assert history(draft, Draft.undo)[-1].split() == ["two"]


def test_a_prediction_that_a_run_took_leaves_no_scraps_to_undo():
    journal = Journal()
    draft = Draft(journal, "key")
    type_into(draft, "all four")
    draft.edit("all")
    journal.write("key", "")
    assert (draft.undo(), draft.text) == (False, "")


def test_a_refused_edit_or_undo_changes_nothing():
    journal = Journal()
    draft = Draft(journal, "key")
    draft.edit("a" * MOST_CHARACTERS)
    with pytest.raises(Refusal):
        draft.edit(draft.text + "a")
    draft.edit("")
    journal.write("key", " b")
    with pytest.raises(Refusal):
        draft.undo()
    assert draft.text == journal.text("key") == " b"
    draft.edit("")
    assert (draft.undo(), draft.text) == (True, " b")


def test_only_the_oldest_steps_are_forgotten():
    draft = Draft(Journal(), "key")
    type_into(draft, "a " * (MOST_STEPS + 5))
    assert history(draft, Draft.undo)[-1] == "a " * 5


@settings(max_examples=200)
@given(st.lists(st.text("ab \n", max_size=8) | st.just(None), max_size=12))
def test_alone_it_is_a_plain_stack_of_texts(actions):
    draft, stack = Draft(Journal(), "key"), [""]
    for text in actions:
        if text is None:
            assert draft.undo() == (len(stack) > 1)
            stack = stack[:-1] or stack
        elif abs(len(text) - len(draft.text)) > 1:  # single letters would be grouped
            draft.edit(text)
            stack.append(text)
        assert draft.text == stack[-1]
    assert history(draft, Draft.undo) == stack[-2::-1]
