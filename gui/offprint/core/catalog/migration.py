"""Bring a library of format 1 or 2 to the present format. A migration that is stopped at any point starts over."""

import json
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import date
from pathlib import Path

import msgspec
from msgspec import Raw, Struct, msgpack
from msgspec.structs import replace

from offprint.core.catalog.folder import Folder, Job
from offprint.core.catalog.manifest import Manifest, Source
from offprint.core.catalog.opened_files import opened
from offprint.core.catalog.source_stores import SourceStores
from offprint.core.catalog.storage.store import Kind, Store
from offprint.core.errors import DamagedError
from offprint.core.formats.batch import local_key
from offprint.core.formats.rdf.terms import as_lines
from offprint.core.progress import Progress, Report, ignore
from offprint.core.records.merge import Correction
from offprint.core.records.model import LOCAL, Publication
from offprint.core.user.fetched import Abstract, Links
from offprint.core.user.lists import RecordList
from offprint.core.user.same_people import Pair
from offprint.core.user.tables import FORMAT
from offprint.core.user.work import UserWork


class _Json(Struct):
    """What the files in `user` hold. Each has a few of these fields."""

    lists: dict[str, RecordList] = {}
    texts: dict[str, str] = {}
    records: dict[str, Correction] = {}
    styles: dict[str, dict[str, str]] = {}
    pairs: tuple[Pair, ...] = ()
    links: dict[str, Links] = {}
    abstracts: dict[str, Abstract] = {}
    searches: dict[str, str | tuple[str, ...]] = {}
    updates: tuple[str, ...] = ()
    moved: dict[str, str] = {}
    departed: tuple[Publication, ...] = ()


def is_due(folder: Folder) -> bool:
    """Whether the library is of an earlier format. One that has only notes or lists has no manifest."""
    if folder.manifest_path.exists():
        return folder.manifest().format < FORMAT
    return (folder / "user").is_dir() and not folder.user.path.exists()


def migrate(folder: Folder, update_search: Callable[[str], str], report: Report = ignore) -> list[str]:
    """Migrate the library if that is due. Returns a sentence on each of the user's files that could not be read.

    `update_search` rewrites a saved search, so that it finds what it found then.
    """
    if not is_due(folder):
        return []
    warnings: list[str] = []
    with folder.locked():
        if not folder.manifest_path.exists():
            folder.user.start_anew(_work_in(folder / "user", warnings).with_searches_rewritten(update_search))
    with folder.job() as job, folder.locked():
        before = folder.manifest()
        if before.format < FORMAT:
            report(Progress("Converting the library"))
            sources = tuple(_with_ntriples(folder, job, source) for source in before.sources)
            folder.user.start_anew(_work_in(folder / "user", warnings).with_searches_rewritten(update_search))
            index_files = {f"index/{path.name}" for path in (folder / "index").iterdir()}
            after = Manifest(sources=sources, indexed="by an earlier format")
            retired = tuple(sorted((before.files | index_files) - after.files))
            folder.write_manifest(replace(after, retired=retired), job)
        folder.user.back_up()
        with suppress(OSError):  # Where it stays, it is ignored.
            folder.user.backups.mkdir(exist_ok=True)
            (folder / "user").rename(folder.user.backups / f"json-{date.today()}")
    return warnings


def _work_in(directory: Path, warnings: list[str]) -> UserWork:
    def read(name: str) -> _Json:
        return _read(directory / f"{name}.json", warnings)

    lists, fetched, seen, moves = read("lists"), read("snowball"), read("seen"), read("moves")
    return UserWork(
        lists=lists.lists,
        searches={name: text for name, text in lists.searches.items() if isinstance(text, str)},
        notes=read("notes").texts,
        corrections=read("corrections").records,
        cite_keys=read("keys").styles,
        same_people=read("people").pairs,
        links=fetched.links,
        abstracts=fetched.abstracts,
        seen_batches={text: batches for text, batches in seen.searches.items() if isinstance(batches, tuple)},
        seen_updates=seen.updates,
        moved=moves.moved,
        departed={entry.key: entry for entry in moves.departed},
    )


def _read(path: Path, warnings: list[str]) -> _Json:
    """A file's contents; if it is missing or damaged, those of the copy that format 2 kept beside it."""
    copy = path.with_name(f"{path.name}.copy")
    fault = f"{path} is {'damaged' if path.exists() else 'missing'}"
    for file in (path, copy):
        with suppress(FileNotFoundError, ValueError):
            contents = msgspec.convert(json.loads(file.read_bytes()), _Json)
            if file == copy:
                warnings.append(f"{fault}, so it was restored from its last good copy.")
            return contents
    if path.exists() or copy.exists():
        warnings.append(f"{fault} and has no good copy, so it counts as empty. What is left of it is in backups.")
    return _Json()


def _with_ntriples(folder: Folder, job: Job, source: Source) -> Source:
    """The source with a new store, if format 1 wrote its triples: as lists of subjects, predicates and objects."""

    def as_ntriples(stored: Raw) -> str:
        return as_lines(zip(*msgpack.decode(stored), strict=True))

    if source.reader_version == 1:
        with suppress(DamagedError, FileNotFoundError):
            store = opened(Store, folder / source.store)
            if store.has_triples:
                name = job.new_file("sources", "store")
                store.write_copy(folder / name, {}, as_ntriples)
                return replace(source, store=name)
    return source


def successors_of_path_keys(lost: Collection[str], sources: SourceStores) -> dict[str, str]:
    """The entries for keys of format 1 whose source was away. Such a key was made of a path and the key as typed."""
    found = {}
    typed_keys = {key.split("/", 2)[-1] for key in lost if key.startswith(LOCAL)}
    for store in map(sources.by_name.__getitem__, sources.small if typed_keys else ()):
        files = [file for _, file, _ in store.file.facts["files"]]
        if any(local_key(file, typed_key) in lost for file in files for typed_key in typed_keys):
            items = store.items(Kind.RECORD).tolist()
            for item, entry in zip(items, store.records(items), strict=True):
                if (key := local_key(store.file_of(item), entry.cite_key)) in lost:
                    found[key] = entry.key
    return found
