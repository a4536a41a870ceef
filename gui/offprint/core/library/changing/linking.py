"""Find which of the user's entries are records of dblp. The resolver is asked only where its answer may be new."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from offprint.core.catalog.index.bitmaps import RowSet, intersection
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.names import arxiv_hash
from offprint.core.catalog.overlays import Stack
from offprint.core.catalog.source_stores import SourceStores
from offprint.core.catalog.storage.tables import NO_IDS, hash_of, hashes_of, sorted_hashes
from offprint.core.matching.comparison import Comparison
from offprint.core.matching.references import Reference
from offprint.core.progress import Progress, Report
from offprint.core.records.model import Publication, Signature
from offprint.core.records.names import short_name
from offprint.core.records.text import fold
from offprint.core.search.ranking.lexicon import Lexicon
from offprint.core.search.resolving.resolver import Resolver

_ENTRIES_A_REPORT = 50
_RECORDS_A_QUESTION = 200  # So many records are read in the time that the resolver takes to answer once.
_FEW_RECORDS = 1_000
_CLUE_LETTERS = 8


def links_of(entries: Sequence[Publication], index: Index, sources: SourceStores, report: Report) -> dict[str, str]:
    """The key of dblp's record for each of the entries that surely is one."""

    def as_in_dblp(row: Publication) -> Publication | None:
        if not _is_from_dblp(row):
            return None
        return sources.records(hashes_of([row.key]))[0] if row.corrected else row

    resolver = Resolver(index, Lexicon(index))
    links = {}
    for number, entry in enumerate(entries):
        if number % _ENTRIES_A_REPORT == 0:
            report(Progress("Linking entries to dblp", number / len(entries), number, "entries"))
        has_stand_in_title = entry.title == entry.link
        reference = replace(Reference.of(entry), title="") if has_stand_in_title else Reference.of(entry)
        record = resolver.resolve(reference, as_in_dblp).record
        if record and Comparison(entry, record).same_standing:
            links[entry.key] = record.key
    return links


def _is_from_dblp(record: Publication) -> bool:
    return not record.is_local and not record.dropped


def worth_asking(entries: Sequence[Publication], stack: Stack, coming: Sequence[Publication]) -> Sequence[Publication]:
    """Without the entries that resemble no record, if that is quicker to see than to ask about them all."""
    index = stack.index
    if stack.has_base or (index and index.size > _RECORDS_A_QUESTION * len(entries)):
        return entries
    present = index.records(index.rows_in(index.live)) if index and entries else []
    return _resembling(entries, filter(_is_from_dblp, [*present, *coming]))


def entries_near(records: Sequence[Publication], index: Index, sources: SourceStores) -> list[Publication]:
    """The indexed entries whose links may change when these records of dblp come or go."""
    own = index.rows_tagged("own")
    if not records or not any(bits.any() for bits in own):
        return []
    if len(records) <= _FEW_RECORDS:
        own = intersection([own, _sharing_a_name_or_identifier(records, index)])
    keys = []
    for row in index.records(index.rows_in(own)):
        keys += [row.key] if row.is_local else [entry.key for entry in row.linked]
    return _resembling(sources.records(sorted_hashes(keys)), records)


def _sharing_a_name_or_identifier(records: Sequence[Publication], index: Index) -> RowSet:
    names = {name for record in records for name in _family_names(record.creators)}
    ids = []
    for segment in index.segments:
        authors = segment.words["author"]
        name_ids = [authors.holding(authors.span(name, whole=True)) for name in names]
        ids.append(segment.signed.gather(np.concatenate([NO_IDS, *name_ids])))
    identifiers = [hash_of(record.doi.lower()) for record in records]
    identifiers += [arxiv_hash(record.arxiv_number) for record in records]
    return index.row_set(np.concatenate([index.join(ids), index.by_hash("dois", identifiers)]))


def _resembling(entries: Sequence[Publication], records: Iterable[Publication]) -> list[Publication]:
    """Those of the entries that share a clue with one of the records."""
    clues: set[bytes] = set()
    for record in records if entries else ():
        clues |= _clues(record, record.creators)
    return [entry for entry in entries if not clues.isdisjoint(_clues(entry, entry.creators[:1]))]


def _clues(record: Publication, people: Sequence[Signature]) -> set[bytes]:
    """The title, the identifiers, and each person's name with either end of the title, which a typo may spare."""
    title = fold(record.title).replace(b" ", b"")
    clues = {title, record.doi.lower().encode(), record.arxiv_number.encode()}
    for name in _family_names(people):
        clues |= {name + title[:_CLUE_LETTERS], name + title[-_CLUE_LETTERS:]}
    return clues - {b""}


def _family_names(people: Sequence[Signature]) -> list[bytes]:
    return [short_name(person.name).rpartition(b" ")[2] for person in people]
