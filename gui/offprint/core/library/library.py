"""A library as it was at one moment. It stays whole and usable while other processes change the folder."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from offprint.core.catalog import new_records
from offprint.core.catalog.folder import Folder
from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.new_rows import Arrivals
from offprint.core.catalog.index.people import People
from offprint.core.catalog.manifest import Source
from offprint.core.catalog.opened_files import open_index, opened
from offprint.core.catalog.storage.arrays import Array, Marks, RowIds
from offprint.core.catalog.storage.store import Store
from offprint.core.catalog.storage.tables import hash_of
from offprint.core.errors import DamagedError
from offprint.core.formats.rdf.converted import convert
from offprint.core.formats.rdf.terms import Triple
from offprint.core.library.filter_values import FilterValues
from offprint.core.library.merges import Merges
from offprint.core.library.own_entries import Imported, OwnEntries, SourcedEntry
from offprint.core.matching.key_shapes import is_citation_key
from offprint.core.matching.references import Reference
from offprint.core.records.merge import merge_people
from offprint.core.records.model import LOCAL, Claim, Person, Publication, Resource, person_key
from offprint.core.records.text import fold
from offprint.core.search.author_counts import AuthorCount, AuthorCounter
from offprint.core.search.engine import Engine
from offprint.core.search.language.completion import Slot, Suggestion
from offprint.core.search.language.venue_choices import VenueChoices
from offprint.core.search.requests import Request, Result
from offprint.core.search.venues.page import Asked, VenuePage, first_papers, missing_edition, venue_page
from offprint.core.user.lists import UserLists
from offprint.core.user.same_people import Named

if TYPE_CHECKING:
    from offprint.core.search.resolving.resolver import Resolution, View

KEPT_COPY = "The copy that was kept when dblp dropped it"  # In place of a file's name.


class CountOrigin(NamedTuple):
    """The source and date of a citation count, and an abstract that came with counts, with its own."""

    of_count: str = ""
    abstract: str = ""
    of_abstract: str = ""


class NeedsRebuild(DamagedError):
    """The index is missing, stale or damaged; `changes.rebuild` mends that."""


class Statement(Struct, frozen=True):
    """What one file says of one resource."""

    file: str
    claim: Claim
    triples: list[Triple]
    converted: bool  # Whether the triples were made from the claim, because the file is not RDF.


class Library:
    """The one door to a library's records, searches, people and venues, as they were when it was opened.

    The numbers of rows, people and venues hold only within this object; keys and handles hold in any.
    """

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        manifest = self.manifest = folder.manifest()
        work = folder.user.read()
        if manifest.indexed != manifest.digest(work):
            raise NeedsRebuild("The index is out of date.")
        self.moves, self.corrections, self.same_people = work.moves, work.current_corrections, work.same_people
        self._dropped = {hash_of(key): record for key, record in work.dropped.items()}
        try:
            self._index = open_index(folder, manifest.parts, self.moves.current_in_dblp)
            self._stores = [opened(Store, folder / source.store) for source in manifest.sound_sources]
        except (DamagedError, FileNotFoundError) as error:
            raise NeedsRebuild(f"The index cannot be read: {error}") from error
        self._entries = OwnEntries(
            self._index, dict(zip(manifest.sound_sources, self._stores, strict=True)), self.moves
        )
        self.size: int = self._index.size
        self.venues, self.events = self._index.venues, self._index.events
        self._unmerged_people = People(self._index, self._merged_into)
        self.merges = Merges(self._unmerged_people, self.same_people)
        self.people = People(self._index, self._merged_into, self.merges.targets)
        moved = self.moves.moved.items()
        renamed = [new for old, new in moved if new.startswith(LOCAL) or not old.startswith(LOCAL)]
        self.arrivals = Arrivals(self._index, new_records.read(folder, manifest), renamed)
        self._engine = Engine(
            self._index, self.people, self.arrivals, {source.name: source.store for source in manifest.sound_sources}
        )
        self._author_counter = AuthorCounter(self.people)
        self._filter_values = FilterValues(self, VenueChoices(self._index))

    def is_current(self) -> bool:
        """Whether opening the library again would give the same."""
        work = self.folder.user.read()
        is_same_index = self.folder.manifest() == self.manifest and self.manifest.indexed == self.manifest.digest(work)
        return is_same_index and work.same_people == self.same_people

    def warnings(self) -> list[str]:
        """Sentences on each damaged source, and on the user's database if that is lost or damaged now."""
        damage = [source.damage for source in self.manifest.sources if source.damaged]
        return list(filter(None, [*damage, self.folder.user.warning()]))

    # Searching

    def search(self, request: Request) -> Result:
        """The records that match a search, in order, with the counts for each facet."""
        return self._engine.search(request)

    def with_close_matches(self, result: Result) -> Result:
        """A search's result with close matches after its exact ones, if those are few. Slower than the search."""
        return self._engine.with_close_matches(result)

    def find(self, request: Request) -> Result:
        """All that the search box shows: the exact matches and, if those are few, the close ones."""
        return self.with_close_matches(self.search(request))

    def resolve(
        self, reference: str | Reference, view: View | None = None, among: Sequence[Publication] | None = None
    ) -> Resolution:
        """The record that a reference means, and whether that is sure.

        `view` may give another reading of each record before it is compared, or hide it by giving None.
        With `among`, no others are sought than those and the ones that its identifiers name.
        """
        if isinstance(reference, str) and is_citation_key(reference.strip()):
            return self.resolve_key(reference, view)
        return self._engine.resolver.resolve(reference, view, among)

    def is_title_word(self, word: str) -> bool:
        """Whether titles use a word, so that it is no typo."""
        return self._engine.resolver.is_word(word)

    def is_venue_of(self, venue: str, record: Publication) -> bool:
        """Whether a text names the record's venue, by any of that venue's names."""
        return self._engine.resolver.is_venue_of(venue, record)

    def resolve_key(self, key: str, view: View | None = None) -> Resolution:
        """The paper that a key such as `he2016deep` describes; found only if just one fits."""
        return self._engine.key_resolver.resolve(key, view)

    def search_meant(self, text: str) -> str:
        """The literal search whose matches are those that `find` takes for exact."""
        return self._engine.search_meant(text)

    def why_nothing(self, request: Request) -> str:
        """A sentence on why a search has no match."""
        return self._engine.why_nothing(request)

    def count_new(self, result: Result, besides: Collection[str] = ()) -> int:
        """How many of a result's rows are new, leaving out some of `arrivals.batches`."""
        return sum(map(bitmaps.count, bitmaps.intersection([result.rows.bits, self.arrivals.rows(besides)])))

    def top_authors(self, result: Result, limit: int) -> list[AuthorCount]:
        """The people with most papers among a result's rows, the most first. Slower than the other facets."""
        return self._top_authors(result.rows.bits, limit)

    def _top_authors(self, rows: bitmaps.RowSet, limit: int) -> list[AuthorCount]:
        return [
            AuthorCount(self.people.name(person), self.handle(person), papers, self.described(person).pooled)
            for person, papers in self._author_counter.top(rows, limit)
        ]

    def missing_edition(self, text: str) -> str:
        """A sentence, if a search is for an edition that the library lacks of a venue that it has; else empty."""
        return missing_edition(self._index, text)

    def venue_page(self, name: str, year: int | None = None, until: int | None = None) -> VenuePage:
        """The page of a venue, or of some editions. Raises OffprintError unless `venue:name` finds just one venue."""
        return venue_page(self._index, self._top_authors, Asked(name, year, until))

    def top_people(self, result: Result, limit: int) -> list[tuple[int, int]]:
        """The number of each of the `top_authors`, and how many of the rows are theirs."""
        return self._author_counter.top(result.rows.bits, limit)

    def suggest(self, text: str, cursor: int, limit: int = 8) -> list[Suggestion]:
        """Ways to complete the filter whose value the cursor is in; none anywhere else."""
        slot = Slot.at(text, cursor)
        if not slot:
            return []
        return [slot.filled(choice) for choice in self._filter_values.choices(slot.field, slot.typed, limit)]

    def lists(self) -> UserLists:
        """The user's lists and saved searches, as they are on disk now."""
        return self.folder.user.read().current_lists

    def notes(self) -> dict[str, str]:
        """The user's notes by the key of their record, as they are on disk now."""
        return self.folder.user.read().current_notes

    # People

    def _merged_into(self, key: str) -> str:
        """The key of the person that a person's key leads to, if dblp has merged their page with another."""
        visited = set()
        while key not in visited:
            visited.add(key)
            targets = [claim.merged_into for _, claim in self.claims(key) if isinstance(claim, Resource)]
            key = max(targets, default="") or key
        return key

    def described(self, person: int) -> Person:
        """What the sources say of a person, apart from their papers."""
        description = self._description(self.people, person)
        if self.merges.pairs_within(person) and (pid := self._description(self._unmerged_people, person).pid):
            return replace(description, pid=pid)  # Of several people who are one, the id goes with the name.
        return description

    def _description(self, people: People, person: int) -> Person:
        descriptions = []
        for key_hash in people.key_hashes(person):
            descriptions += [claim for _, claim in self.claims(key_hash) if isinstance(claim, Person)]
        name = people.name(person)
        return merge_people(descriptions or [Person(person_key("", name), (name,))])

    def lasting_name(self, person: int) -> Named:
        """The name and dblp id to store for this person. They are those that the person has apart from any merges."""
        people = self._unmerged_people
        signed_pids = (signature.pid for signature in people.signatures(person))
        pid = self._description(people, person).pid or max(signed_pids, default="")
        return Named(people.name(person), pid)

    def handle(self, person: int) -> str:
        """What finds this person after `person:`: their full dblp name or, if others share that, their dblp id."""
        name = self.people.name(person)
        if self.people.find(name).tolist() == [person]:
            return name
        signed_pids = (signature.pid for signature in self.people.signatures(person))
        return self.described(person).pid or max(signed_pids, default="") or name

    # Records

    def get(self, key: str) -> Publication | None:
        """The record with this key."""
        return self._index.get(key)

    def get_all(self, keys: Sequence[str]) -> list[Publication]:
        """The records with these keys, in no particular order. A key that the library lacks is passed over."""
        return self._index.records(self._index.by_keys(keys))

    def lacking(self, keys: Sequence[str]) -> list[str]:
        """Those of these dblp keys that the library has no record for."""
        return [key for key, is_held in zip(keys, self._index.has_keys(keys), strict=True) if not is_held]

    def named(self, text: str) -> list[Publication]:
        """What to cite for a key, a DOI or a URL of either, or for the key that an entry was typed with.

        Of a linked row, dblp's key and the DOI give dblp's version, and the entry's keys give the entry.
        """
        return self._entries.named(text)

    def own_entries(self, row: Publication) -> list[SourcedEntry]:
        """The user's entries behind a row, one for each file that has one."""
        return self._entries.behind(row)

    def imported(self, sources: Sequence[Source]) -> Imported:
        """What became of the BibTeX, RIS and CSL-JSON entries of these sources. A large source is passed over."""
        return self._entries.imported(sources)

    def count_origin(self, record: Publication) -> CountOrigin:
        """Where a record's citation count is from, and the abstract that came with the counts."""
        if record.citations is None:
            return CountOrigin()
        origins = [str(source.counts) for source in self.manifest.count_sources]
        for number, _, ids in self._index.split(self._index.by_keys([record.key])):
            importance = self._index.importance[number]
            for row in ids.tolist():
                if (store := importance.store_of(row)) is not None:
                    abstract, its_store = importance.abstract(row) or ("", store)
                    return CountOrigin(origins[store], abstract, origins[its_store])
        return CountOrigin()

    def versions(self, record: Publication) -> list[Publication]:
        """A preprint's published versions, the nearest in time first; or a published paper's preprints."""
        return self._index.versions(record)

    def editions(self, venue_key: str) -> tuple[str, list[tuple[Publication, bool]]]:
        """A conference's short name, and a paper of each year and outlet, with whether that is of the main event."""
        venue = self.venues.number(venue_key)
        if venue is None:
            return "", []
        rows = first_papers(self._index, self.events.outlets_of([venue, *self.events.beside(venue).tolist()]))
        papers = zip(self.records(rows), (self.events_of(rows) == venue).tolist(), strict=True)
        return self.venues.names[venue].decode(), [paper for paper in papers if paper[0].venue_key == venue_key]

    # Rows, for work on more records than are worth reading

    def records(self, rows: RowIds) -> list[Publication]:
        """The record of each row."""
        return self._index.records(rows)

    def columns(self, rows: RowIds) -> tuple[Array, Array, Array]:
        """The year, the venue's number and the type's place in `TYPE_NAMES`, of each row."""
        return self._index.columns(rows)

    def events_of(self, rows: RowIds) -> Array:
        """The number of each row's event: its venue by itself, or a side event."""
        return self._index.events_of(rows)

    def tagged(self, tag: str, rows: RowIds) -> Marks:
        """For each row, whether it has this tag, such as `guessed` or `edited`."""
        return self._index.tagged(tag, rows)

    def letter_cases(self, word: str) -> tuple[int, int]:
        """How often titles in sentence case have this word capitalised, and how often any has it in lower case."""
        return self._index.letter_cases(fold(word))

    def names_with(self, word: str, most: int) -> list[str]:
        """Some names that have this very word: at most so many from each segment."""
        names = []
        for segment in self._index.segments:
            words = segment.words["author"]
            numbers = words.holding(words.span(fold(word), whole=True))[:most]
            names += [segment.names[number].decode() for number in numbers.tolist()]
        return names

    def rows_matching(self, search: str) -> RowIds:
        """The rows that a search finds, in no particular order."""
        return self._index.rows_in(self.search(Request(search)).rows.bits)

    def title_words(self, rows: RowIds, most: int) -> list[tuple[bytes, ...]]:
        """The first words of these rows' titles, folded, and in no particular order of the rows."""
        titles = []
        for number, _, ids in self._index.split(rows):
            words = self._index.segments[number].words["title"]
            word_of = cache(words.vocabulary.__getitem__)
            titles += [tuple(map(word_of, words.texts[row][:most].tolist())) for row in ids.tolist()]
        return titles

    def titles_having(self, word: bytes) -> int:
        """About how many titles have this very word."""
        return self._engine.lexicon.frequency(word, "title")

    def rows_with_keys(self, keys: Sequence[str]) -> RowIds:
        """The rows of those of these keys that the library has."""
        return self._index.by_keys(keys)

    def published_versions(self, rows: RowIds) -> tuple[RowIds, RowIds]:
        """The preprints among these rows, once for each published version; and beside each, that version."""
        index = self._index
        preprints, papers = index.preprints
        wanted = index.holds(index.row_set(rows), preprints)
        preprints, papers = preprints[wanted], papers[wanted]
        live = index.holds(index.live, papers)
        return preprints[live], papers[live]

    def rows_identified(self, text: str) -> RowIds:
        """The rows that a key, a DOI, or a URL of either names."""
        return self._index.identified(text)

    def rows_in_volume(self, key: str) -> RowIds:
        """The rows of the papers in the proceedings or book with this key."""
        return self._index.by_hash("parents", [hash_of(key)])

    # What each source says

    def _items(self, key: str | int) -> Iterator[tuple[Store, int, str]]:
        """Where the sources hold something under a key, or under its hash, and the file that it came from."""
        code = hash_of(key) if isinstance(key, str) else key
        for store in self._stores:
            for item in store.keys.find_hash(code).tolist():
                yield store, item, store.file_of(item)

    def claims(self, key: str | int) -> list[tuple[str, Claim]]:
        """Each file that says something under this key, and what."""
        return [(file, store.claim(item)) for store, item, file in self._items(key)]

    def statements(self, key: str | int) -> list[Statement]:
        """What each file says under this key, with the triples behind it."""
        found = []
        for store, item, file in self._items(key):
            claim, read = store.claim(item), store.triples(item)
            found.append(Statement(file, claim, list(dict.fromkeys(read or convert(claim))), not read))
        if not found and (kept := self._dropped.get(hash_of(key) if isinstance(key, str) else key)):
            found.append(Statement(KEPT_COPY, kept, convert(kept), converted=True))
        return found
