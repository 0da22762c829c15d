"""Joining what two processes did to one log."""

from xor_tui.lab.log import Log


def merge_text(base: str, mine: str, theirs: str) -> str:
    """When both edited one field, both texts are kept, unless one holds the other."""
    if theirs in (base, mine):
        return mine
    if mine == base or mine in theirs:
        return theirs
    # A line that one side only lengthened is kept once, or the text would double at every save.
    kept = [line for line in theirs.split("\n") if line not in mine]
    added = [line for line in mine.split("\n") if not any(line in other for other in kept) or not line]
    return "\n".join(kept + added)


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
