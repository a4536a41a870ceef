"""The text of a note: what it may hold, and how two texts become one without losing a line."""

from difflib import SequenceMatcher

from offprint.core import limits
from offprint.core.errors import OffprintError


def checked_note(text: str) -> str:
    """The text to store for a note: as typed, with one kind of line end. Raises OffprintError if it cannot be one."""
    if len(text) > limits.NOTE_CHARACTERS:
        raise OffprintError(f"A note may have at most {limits.NOTE_CHARACTERS:,} characters.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise OffprintError("The note holds bytes that are not text in this system's encoding.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def joined_notes(mine: str, theirs: str) -> str:
    """Two notes on one paper as one, each of them whole. One that stands within the other is not repeated."""
    if _stands_in(theirs, mine):
        return mine
    if _stands_in(mine, theirs):
        return theirs
    return f"{mine}\n{theirs}"


def merged_edits(common: str, mine: str, theirs: str) -> str:
    """Two edits of the text `common` as one: mine, and below it the lines that they wrote or changed."""
    if mine == common:
        return theirs
    my_passages = _passages_written(common, mine)
    pieces = [mine] if mine else []
    for passage in _passages_written(common, theirs):
        if not any(_stands_in(passage, my_passage) for my_passage in my_passages):
            pieces.append(passage)
    return "\n".join(pieces)


def _stands_in(part: str, whole: str) -> bool:
    """Whether `part` is blank, or a run of whole lines of `whole`."""
    return not part.strip() or f"\n{part.strip()}\n" in f"\n{whole.strip()}\n"


def _passages_written(before: str, after: str) -> list[str]:
    """Each run of lines that an edit added or changed."""
    lines = after.split("\n")
    passages = []
    for change, _, _, start, end in SequenceMatcher(None, before.split("\n"), lines).get_opcodes():
        passage = "\n".join(lines[start:end])
        if change != "equal" and passage.strip():
            passages.append(passage)
    return passages
