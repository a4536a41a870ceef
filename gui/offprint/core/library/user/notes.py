"""The user's notes, one to a paper. They are no part of the index, so writing one rebuilds nothing."""

from msgspec import Struct

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.library.folder import Folder
from offprint.core.library.json_files import read_versioned
from offprint.core.library.manifest import FORMAT
from offprint.core.library.user import moves

FILE = "user/notes.json"


class Notes(Struct, frozen=True):
    """The text of each note, under the key that its record had when the note was begun."""

    format: int = FORMAT
    texts: dict[str, str] = {}

    def following(self, moved: moves.Moves) -> dict[str, str]:
        """The texts by the keys that their rows have now. Notes that meet on one row are joined."""
        texts = dict(self.texts)
        arriving = [(moved.current(key), texts.pop(key)) for key in sorted(texts.keys() & moved.moved.keys())]
        for row_key, text in arriving:
            texts[row_key] = merged("", texts.get(row_key, ""), text)
        return texts

    def with_texts(self, changed: dict[str, str], moved: moves.Moves) -> "Notes":
        """A copy with these texts for the rows with these keys. A blank text deletes a note."""
        texts = dict(self.texts)
        stored_keys: dict[str, str] = {}
        for key in sorted(texts.keys() & moved.moved.keys()):
            if moved.current(key) in changed:
                stored_keys.setdefault(moved.current(key), key)
                del texts[key]
        for row_key, text in changed.items():
            if not text.strip():
                texts.pop(row_key, None)
            else:
                texts[row_key if row_key in texts else stored_keys.get(row_key, row_key)] = text
        return Notes(texts=texts)


def merged(common: str, mine: str, theirs: str) -> str:
    """Two edits of the text `common` as one: mine, and below it each line that they wrote or changed."""
    if mine == common:
        return theirs
    known = {*common.split("\n"), *mine.split("\n")}
    their_lines = [line for line in theirs.split("\n") if line.strip() and line not in known]
    return "\n".join([mine, *their_lines] if mine else their_lines)


def checked(text: str) -> str:
    """The text to store for a note: as typed, with one kind of line end. Raises OffprintError if it cannot be one."""
    if len(text) > limits.NOTE_CHARACTERS:
        raise OffprintError(f"A note may have at most {limits.NOTE_CHARACTERS:,} characters.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise OffprintError("The note holds bytes that are not text in this system's encoding.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def stored(folder: Folder) -> Notes:
    return read_versioned(folder / FILE, Notes)


def load(folder: Folder) -> dict[str, str]:
    """The text of each note, by the key that its record has now."""
    return stored(folder).following(moves.load(folder))


def save(folder: Folder, key: str, text: str, edited_from: str | None = None) -> dict[str, str]:
    """Set a record's note, and return all notes as `load` would.

    `edited_from` is the note as its writer last saw it. What someone else has written in it since then is kept.
    """
    text = checked(text)
    with folder.locked():
        on_disk, moved = stored(folder), moves.load(folder)
        row_key = moved.current(key)
        if edited_from is not None:
            text = merged(edited_from, text, on_disk.following(moved).get(row_key, ""))
        changed = on_disk.with_texts({row_key: text}, moved)
        if changed != on_disk:
            folder.write(folder / FILE, changed)
    return changed.following(moved)
