"""Keep a list's entries up to date in a .bib file, between two marks. No other text is ever changed."""

import re
from collections.abc import Sequence
from pathlib import Path

from offprint.core.bibliography.bib_file import BibFile
from offprint.core.citations import bibtex
from offprint.core.citations.output import Citing
from offprint.core.errors import OffprintError, explain
from offprint.core.library.library import Library
from offprint.core.library.user.lists import UserLists
from offprint.core.storage.tables import hash_of
from offprint.core.system.files import replacing

_BEGIN = "% Offprint keeps the entries from here to its end mark up to date. Write yours outside."
_END = "% End of Offprint's entries, checksum "
_BLOCK = re.compile(rf"{re.escape(_BEGIN)}(.*?){_END}([0-9a-f]{{16}})", re.DOTALL)
_RECORD = "% record "
_KEY = re.compile(r"@\w+\s*[{(]\s*([^\s,]+)\s*,")


def _checksum(text: str) -> str:
    return f"{hash_of(' '.join(text.split())):016x}"


def update(library: Library, keys: Sequence[str], path: Path, key_style: str = "dblp") -> None:
    """An entry stays while its record is missing from the library, and is left out if the user has one of that key."""
    file = BibFile.read(path) if path.exists() else BibFile(path)
    block = _BLOCK.search(file.text)
    if (_BEGIN in file.text or _END in file.text) and not (block and block[2] == _checksum(block[1])):
        raise OffprintError(
            f"{path} was edited between Offprint's marks, so it was not updated. "
            "Move your changes outside the marks, and delete the marks with what is left between them."
        )
    gap = file.line_end * 2 * bool(file.text)
    before, after = (
        (file.text[: block.start()], file.text[block.end() :]) if block else (file.text + gap, file.line_end)
    )
    written = ("\n".join(block[1].splitlines()) if block else "").split(f"\n{_RECORD}")[1:]
    entries = {key: text.strip() for key, _, text in (part.partition("\n") for part in written)}
    theirs = {key.lower() for key in _KEY.findall(before + after)}
    records = library.get_all(keys)
    for citation in Citing(library, records, "bibtex", key_style).citations():
        text = "".join(bibtex.write([citation], bibtex.STANDARD))
        entries[citation.record.key] = "" if citation.key.lower() in theirs else text.strip()
    body = "\n" + "".join(f"\n{_RECORD}{key}\n{entries[key]}\n" for key in keys if entries.get(key)) + "\n"
    text = before + f"{_BEGIN}{body}{_END}{_checksum(body)}".replace("\n", file.line_end) + after
    if text != file.text:
        with replacing(path) as stream:
            stream.write(file.encode(text))


def update_all(library: Library, shelf: UserLists, key_style: str) -> None:
    """One file that cannot be written does not hold up the others."""
    failures = []
    for own in shelf.lists.values():
        try:
            if own.file:
                update(library, own.keys, Path(own.file), key_style)
        except (OffprintError, OSError) as error:
            failures.append(explain(error))
    if failures:
        raise OffprintError("\n".join(failures))
