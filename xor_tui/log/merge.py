"""Joining what two processes did to one log."""

from difflib import SequenceMatcher

from xor_tui.log.format import Log


def merge_text(base: str, mine: str, theirs: str) -> str:
    """When both edited one field, both versions of the lines that differ are kept, in their place."""
    if theirs in (base, mine) or not (theirs or mine == base):
        return mine
    if mine in (base, ""):
        return theirs
    my_lines, their_lines = mine.split("\n"), theirs.split("\n")
    merged = []
    for _, start, end, their_start, their_end in SequenceMatcher(None, my_lines, their_lines).get_opcodes():
        own = my_lines[start:end]
        # A line that one side only lengthened is kept once, or the text would grow at every save.
        other = [
            line
            for line in their_lines[their_start:their_end]
            if not any(each.startswith(line) for each in own)
        ]
        merged += other + [
            line for line in own if not (line and any(each.startswith(line) for each in other))
        ]
    return "\n".join(merged)


def merge(base: Log, mine: Log, theirs: Log) -> Log:
    """`base` is the file as this process last saw it, and `theirs` is the file now."""
    if theirs.id != base.id:  # a new file: what it lacks was not deleted by anyone
        base = Log()
    texts = {
        key: merge_text(base.texts.get(key, ""), mine.texts.get(key, ""), theirs.texts.get(key, ""))
        for key in {**theirs.texts, **mine.texts}
    }
    state = theirs.state | {
        key: value for key, value in mine.state.items() if value != base.state.get(key, "")
    }
    lessons = mine.lessons | theirs.lessons
    lessons |= {name: lesson for name, lesson in mine.lessons.items() if lesson != base.lessons.get(name)}
    saved = {run.id for run in theirs.runs}
    # Saved runs come first, so the number of a saved run never changes.
    return Log(
        theirs.id, texts, state, lessons, theirs.runs + [run for run in mine.runs if run.id not in saved]
    )
