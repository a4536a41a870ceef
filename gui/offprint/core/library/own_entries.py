"""The user's own entries in a library: which one a key names, how an import went, and where an entry's file is."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from offprint.core.catalog.index.index import Index
from offprint.core.catalog.manifest import Source
from offprint.core.catalog.storage.store import Store
from offprint.core.catalog.storage.tables import hash_of
from offprint.core.progress import counted
from offprint.core.records.merge import dblp_version
from offprint.core.records.model import LOCAL, Origin, OwnEntry, Publication
from offprint.core.user.moves import Moves

_DOCUMENTS = frozenset({".pdf", ".djvu", ".ps", ".dvi", ".epub", ".txt", ".md", ".rtf", ".odt", ".docx", ".pptx"})
_NETWORK_PATH = re.compile(r"[\\/][\\/?]")


class Imported(Struct, frozen=True):
    """What became of the entries of some sources."""

    keys: tuple[str, ...]  # Of their rows, in the files' order: what a list of them would hold.
    not_from_dblp: int  # How many entries dblp did not export.
    linked: int  # How many of those are dblp's records all the same.

    @property
    def summary(self) -> str:
        return f"{self.linked:,} of {counted(self.not_from_dblp, 'entry', 'entries')} linked to dblp's records"


class SourcedEntry(Struct, frozen=True):
    """An entry, and where it was imported from."""

    record: Publication  # As its file has it, uncorrected. `Library.named(record.key)` gives the one to cite.
    source: str  # The name of the source.
    source_file: str  # The .bib, RIS or CSL-JSON file within it.

    @property
    def key(self) -> str:
        """The key as typed; empty if the entry has none."""
        return self.record.cite_key or ("" if self.record.is_local else f"DBLP:{self.record.key}")

    @property
    def typed(self) -> OwnEntry:
        """Its `text`, `abstract`, `keywords` and `file`. Any may be empty."""
        return self.record.entry or OwnEntry()

    def document(self) -> Path | None:
        """The file that the entry links to, if that is a document on this computer. Looks at the disk.

        A bibliography may come from anyone, so a program, a folder or a network path is never given.
        """
        link = self.typed.file
        if not link or _NETWORK_PATH.match(link):
            return None
        folder = Path(self.source_file).parent
        # Mendeley leaves out the first slash of a path, and Windows programs write relative paths with backslashes.
        for spelling in (link, link.replace("\\", "/"), "/" + link.lstrip("/\\")):
            try:
                path = (folder / Path(spelling).expanduser()).resolve()
                if path.suffix.lower() in _DOCUMENTS and path.is_file():
                    return path
            except (OSError, ValueError, RuntimeError):
                continue
        return None


class OwnEntries:
    """Finds the user's entries in one state of a library. A linked entry has no row, and is part of its record's."""

    def __init__(self, index: Index, stores: Mapping[Source, Store], moves: Moves) -> None:
        self._index = index
        self._stores = stores
        self._moves = moves

    def named(self, text: str) -> list[Publication]:
        typed_so = self._typed_with(text)
        if any(record.is_local for record in typed_so):  # They come first, since a publisher's key may be a DOI.
            return typed_so
        if text.startswith(LOCAL):
            return self._under(text)
        return [dblp_version(row) for row in self._index.records(self._index.identified(text))] or typed_so

    def behind(self, row: Publication) -> list[SourcedEntry]:
        found = []
        for record in (row, *row.linked):
            for source, store in self._stores.items():
                for item in store.keys.find_hash(hash_of(record.key)).tolist():
                    claim = store.claim(item)
                    if isinstance(claim, Publication) and (claim.entry or claim.cite_key):
                        found.append(SourcedEntry(claim, source.name, store.file_of(item)))
        return found

    def imported(self, sources: Sequence[Source]) -> Imported:
        wanted = {source.name for source in sources}
        keys: list[str] = []
        for source, store in self._stores.items():
            if source.name in wanted and not source.large:
                records = store.records(range(len(store.kinds)))
                keys += [record.key for record in records if record.origin == Origin.BIBTEX and record.title]
        entries = list(dict.fromkeys(keys))
        return Imported(
            keys=tuple(dict.fromkeys(map(self._moves.current, entries))),
            not_from_dblp=sum(key.startswith(LOCAL) for key in entries),
            linked=sum(key in self._moves.moved for key in entries),
        )

    def _typed_with(self, typed_key: str) -> list[Publication]:
        rows = self._index.records(self._index.by_hash("cite_keys", [hash_of(typed_key)]))
        found = [row for row in rows if all(entry.cite_key != typed_key for entry in row.linked)]
        for key in self._moved_by_typed_key.get(typed_key, ()):
            found += [entry for entry in self._under(key) if entry.key == key and entry.cite_key == typed_key]
        return found

    @cached_property
    def _moved_by_typed_key(self) -> dict[str, list[str]]:
        keys: dict[str, list[str]] = {}
        for key in self._moves.moved:
            if key.startswith(LOCAL):
                keys.setdefault(_typed_part(key), []).append(key)
        return keys

    def _under(self, key: str) -> list[Publication]:
        """The entry that a `local/` key leads to; or, if only the dblp record that it was linked to is left, that."""
        row = self._index.get(key)
        if not row:
            return []
        return [entry for entry in row.linked if entry.key in self._moves.trail(key)] or [dblp_version(row)]


def _typed_part(key: str) -> str:
    """The `he2016` of `local/0123456789/he2016`."""
    return key.split("/", 2)[-1]
