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
_BLOCK = re.compile(rf"{re.escape(_BEGIN)}(?P<body>.*?){_END}(?P<checksum>[0-9a-f]{{16}})", re.DOTALL)
_RECORD = "% record "
_KEY = re.compile(r"@\w+\s*[{(]\s*([^\s,]+)\s*,")


def _checksum(text: str) -> str:
    return f"{hash_of(' '.join(text.split())):016x}"


def _split_at_marks(file: BibFile) -> tuple[str, str, str]:
    """The user's text before our marks, our text between them, and the user's text after them."""
    block = _BLOCK.search(file.text)
    if block and block["checksum"] == _checksum(block["body"]):
        return file.text[: block.start()], block["body"], file.text[block.end() :]
    if _BEGIN in file.text or _END in file.text:
        raise OffprintError(
            f"{file.path} was edited between Offprint's marks, so it was not updated. "
            "Move your changes outside the marks, and delete the marks with what is left between them."
        )
    gap = file.line_end * 2 if file.text else ""
    return file.text + gap, "", file.line_end


def _entries_in(body: str) -> dict[str, str]:
    """The text of each entry between the marks, by its record's key."""
    entries = {}
    for part in "\n".join(body.splitlines()).split(f"\n{_RECORD}")[1:]:
        key, _, text = part.partition("\n")
        entries[key] = text.strip()
    return entries


def update(library: Library, keys: Sequence[str], path: Path, key_style: str = "dblp") -> None:
    """Write the records with these keys between the marks of a .bib file.

    An entry stays while its record is missing from the library, and is left out if the user has one of that key.
    """
    file = BibFile.read(path) if path.exists() else BibFile(path)
    before, old_body, after = _split_at_marks(file)
    entries = _entries_in(old_body)
    users_keys = {key.lower() for key in _KEY.findall(before + after)}
    for citation in Citing(library, library.get_all(keys), "bibtex", key_style).citations():
        if citation.key.lower() in users_keys:
            entries.pop(citation.record.key, None)
        else:
            entries[citation.record.key] = "".join(bibtex.write([citation], bibtex.STANDARD)).strip()
    body = "\n" + "".join(f"\n{_RECORD}{key}\n{entries[key]}\n" for key in keys if key in entries) + "\n"
    block = f"{_BEGIN}{body}{_END}{_checksum(body)}"
    text = before + block.replace("\n", file.line_end) + after
    if text != file.text:
        with replacing(path) as stream:
            stream.write(file.encode(text))


def update_all(library: Library, user_lists: UserLists, key_style: str) -> None:
    """Update the file of each list that is tied to one. A file that cannot be written does not hold up the others."""
    failures = []
    for record_list in user_lists.lists.values():
        if not record_list.file:
            continue
        try:
            update(library, record_list.keys, Path(record_list.file), key_style)
        except (OffprintError, OSError) as error:
            failures.append(explain(error))
    if failures:
        raise OffprintError("\n".join(failures))
