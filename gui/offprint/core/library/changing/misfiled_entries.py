"""Part an entry from the record whose dblp key it bears by mistake, as when it was written over a copy of another."""

from collections.abc import Container, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from offprint.core.catalog.folder import Folder, Job
from offprint.core.catalog.manifest import Source
from offprint.core.catalog.source_stores import NO_HASHES, SourceStores
from offprint.core.catalog.storage.arrays import Array
from offprint.core.catalog.storage.tables import distinct, firsts
from offprint.core.formats.batch import Problem
from offprint.core.formats.own_entries import identified
from offprint.core.matching.comparison import Comparison
from offprint.core.matching.titles import TitleFit
from offprint.core.records.model import LOCAL, Claim, Origin, Publication
from offprint.core.records.names import split
from offprint.core.records.text import fold


class Parting(NamedTuple):
    """The sources once their misfiled entries have keys of their own."""

    sources: tuple[Source, ...]
    warnings: list[Problem]
    new_keys: dict[str, str]  # By the old key, where that has meant only the entry so far.


class _Claim(NamedTuple):
    record: Publication
    store: str
    item: int


def part_misfiled(
    folder: Folder, job: Job, sources: Sequence[Source], hashes: Array, indexed: Container[str]
) -> Parting:
    """Look among the keys with these hashes. `indexed` are the stores that the library had before."""
    stores = SourceStores(folder, [source for source in sources if not source.damaged])
    entries: dict[str, dict[int, Claim]] = {}  # By store and item.
    warnings: dict[str, list[Problem]] = {}
    new_keys = {}
    for claims in _rival_claims(stores, hashes):
        rightful = max(claims, key=lambda claim: _right_to_key(claim.record)).record
        for record, store, item in claims:
            if store in stores.small and _is_misfiled(record, rightful):
                entry = entries.setdefault(store, {})[item] = _as_own_entry(record)
                cause = (
                    f"“{record.title}” bears the dblp key {record.key}, which is that of “{rightful.title}”. "
                    "It is kept as an entry of its own; delete its biburl"
                )
                problem = Problem(cause, file=stores.by_name[store].file_of(item), warning=True)
                warnings.setdefault(store, []).append(problem)
                if [claim.record for claim in claims if claim.store in indexed] == [record]:
                    new_keys[record.key] = entry.key
    parted = []
    for source in sources:
        if source.store in entries:
            name = job.new_file("sources", "store")
            stores.by_name[source.store].write_copy(folder / name, entries[source.store])
            source = replace(source, store=name, problems=(*source.problems, *warnings[source.store]))
        parted.append(source)
    return Parting(tuple(parted), list(chain.from_iterable(warnings.values())), new_keys)


def _rival_claims(stores: SourceStores, hashes: Array) -> list[list[_Claim]]:
    """The claims for each of the keys that several are made for."""
    claimed = np.sort(np.concatenate([NO_HASHES, *(items.hashes for items in stores.items_under(hashes).values())]))
    by_key: dict[str, list[_Claim]] = {}
    for name, found in stores.items_under(distinct(claimed[~firsts(claimed)])).items():
        items = np.sort(found.ids).tolist()
        for item, claim in zip(items, stores.by_name[name].claims(items), strict=True):
            if isinstance(claim, Publication) and claim.title and not claim.is_local:
                by_key.setdefault(claim.key, []).append(_Claim(claim, name, item))
    return list(by_key.values())


def _right_to_key(record: Publication) -> tuple[int, bool, bool]:
    """dblp's own data has the best right, then what dblp exported, then an entry whose first author the key names."""
    is_named = bool(record.creators) and fold(split(record.creators[0]).last) in fold(record.key)
    return record.origin, not record.cite_key, is_named


def _is_misfiled(entry: Publication, record: Publication) -> bool:
    """An entry that still has dblp's citation key may merely have a title that dblp has changed since."""
    if entry.origin != Origin.BIBTEX or entry.title == record.title:
        return False
    same = Comparison(entry, record)
    if same.title is TitleFit.DIFFERENT:
        return bool(entry.cite_key) or same.people is False
    return same.title is TitleFit.SIMILAR and bool(entry.cite_key) and False in (same.people, same.year)


def _as_own_entry(record: Publication) -> Publication:
    """Without its volume's key and dblp's timestamp, which were left over too."""
    return identified(replace(record, key=LOCAL, part_of="", modified=""))
