"""A library as it was at one moment. It stays whole and usable while other processes change the folder."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from offprint.core import limits
from offprint.core.errors import DamagedError
from offprint.core.index import bitmaps
from offprint.core.index.arrivals import Arrivals
from offprint.core.index.index import Index
from offprint.core.index.people import People
from offprint.core.index.segment import Segment
from offprint.core.library import arrivals
from offprint.core.library.folder import Folder
from offprint.core.library.manifest import INDEX_VERSION, Manifest, Source
from offprint.core.library.merges import Merges
from offprint.core.library.own_entries import Imported, OwnEntries, SourcedEntry
from offprint.core.library.user import corrections, files, lists, moves, notes, same_people
from offprint.core.library.user.lists import UserLists
from offprint.core.rdf.converted import convert
from offprint.core.rdf.terms import Triple
from offprint.core.records.merge import merge_people
from offprint.core.records.model import LOCAL, TYPES, Claim, Person, Publication, person_key
from offprint.core.search.author_counts import AuthorCount, AuthorCounter
from offprint.core.search.completion import Choice, Slot, Suggestion, listed_values
from offprint.core.search.engine import Engine, Request, Result
from offprint.core.search.query import quoted, type_names
from offprint.core.search.references import CITATION_KEY, Reference
from offprint.core.search.resolver import Resolution, View
from offprint.core.search.venue_choices import VenueChoices
from offprint.core.storage.arrays import Array, ArrayFile, Marks, RowIds
from offprint.core.storage.store import Store
from offprint.core.storage.tables import hash_of

_ALWAYS_VERIFIED = 128 * limits.MEGABYTE  # Reading this much takes some 20 ms.


class NeedsRebuild(DamagedError):
    """The index is missing, stale or damaged; `changes.rebuild` mends that."""


@dataclass(frozen=True)
class Statement:
    """What one file says of one resource."""

    file: str
    claim: Claim
    triples: list[Triple]
    converted: bool  # Whether the triples were made from the claim, because the file is not RDF.


def verify(file: ArrayFile, thorough: bool = False) -> None:
    """Check a file against its checksum; a large one only if `thorough`."""
    if thorough or file.size <= _ALWAYS_VERIFIED:
        file.verify()


def overlay_inputs(manifest: Manifest, corrected: corrections.Corrections, moved: moves.Moves) -> tuple[str, ...]:
    """The names of all that an overlay is built from. When they change, it is out of date."""
    stores = [source.store for source in manifest.sound_sources]
    return *stores, manifest.base.segment if manifest.base else "", corrected.digest, moved.digest


class Library:
    """The one door to a library's records, searches, people and venues, as they were when it was opened.

    The numbers of rows, people and venues hold only within this object; keys and handles hold in any.
    """

    def __init__(self, folder: Folder, unpublished: Manifest | None = None) -> None:
        """`unpublished` names an index that a running job has built, to be opened in place of the folder's own."""
        self.folder = folder
        manifest = self.manifest = unpublished or folder.manifest()
        corrected = corrections.load(folder)
        self.moves = moves.Moves() if unpublished else moves.load(folder)
        self.corrections = corrected.following(self.moves).records
        parts = [part for part in (manifest.base, manifest.overlay) if part]
        overlay = manifest.overlay
        is_current = unpublished or (overlay and overlay.inputs == overlay_inputs(manifest, corrected, self.moves))
        if not is_current or any(part.version != INDEX_VERSION for part in parts):
            raise NeedsRebuild("The index is out of date.")
        try:
            segments = [Segment(folder / part.segment) for part in parts]
            joins = [ArrayFile(folder / part.joins) for part in parts]
            for file in (
                *joins,
                *(segment.file for segment in segments),
                *(segment.stores[0].file for segment in segments),
            ):
                verify(file)
            self._stores = [Store(folder / source.store) for source in manifest.sound_sources]
            for store in self._stores:
                verify(store.file)
        except (DamagedError, FileNotFoundError) as error:
            raise NeedsRebuild(f"The index cannot be read: {error}") from error
        self._index = Index(segments, joins[-1], joins[0] if manifest.base else None, self.moves.current)
        self._entries = OwnEntries(
            self._index, dict(zip(manifest.sound_sources, self._stores, strict=True)), self.moves
        )
        self.size = self._index.size
        self.venues = self._index.venues
        self.same_people = same_people.load(folder)
        self._unmerged_people = People(self._index)
        self.merges = Merges(self._unmerged_people, self.same_people)
        self.people = People(self._index, self.merges.targets)
        edited = [key for key in self.moves.moved.values() if key.startswith(LOCAL)]
        self.arrivals = Arrivals(self._index, arrivals.read(folder, manifest), edited)
        self._engine = Engine(
            self._index, self.people, self.arrivals, {source.name: source.store for source in manifest.sound_sources}
        )
        self._author_counter = AuthorCounter(self.people)
        self._venue_choices = VenueChoices(self._index)

    def warnings(self) -> list[str]:
        """Sentences on each damaged source, and on each of the user's files that is damaged now."""
        return [source.damage for source in self.manifest.sources if source.damaged] + files.warnings(self.folder)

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

    def resolve(self, reference: str | Reference, view: View | None = None) -> Resolution:
        """The record that a reference means, and whether that is sure.

        `view` may give another reading of each record before it is compared, or hide it by giving None.
        """
        if isinstance(reference, str) and CITATION_KEY.fullmatch(reference.strip()):
            return self.resolve_key(reference, view)
        return self._engine.resolver.resolve(reference, view)

    def is_venue_of(self, venue: str, record: Publication) -> bool:
        """Whether a text names the record's venue, by any of that venue's names."""
        return self._engine.resolver.is_venue_of(venue, record)

    def resolve_key(self, key: str, view: View | None = None) -> Resolution:
        """The paper that a key such as `he2016deep` describes; found only if just one fits."""
        return self._engine.key_resolver.resolve(key, view)

    def why_nothing(self, request: Request) -> str:
        """A sentence on why a search has no match."""
        return self._engine.why_nothing(request)

    def count_new(self, result: Result, besides: Collection[str] = ()) -> int:
        """How many of a result's rows are new, leaving out some of `arrivals.batches`."""
        return sum(map(bitmaps.count, bitmaps.intersection([result.rows.bits, self.arrivals.rows(besides)])))

    def top_authors(self, result: Result, limit: int) -> list[AuthorCount]:
        """The people with most papers among a result's rows, the most first. Slower than the other facets."""
        return [
            AuthorCount(self.people.name(person), self.handle(person), papers, self.described(person).pooled)
            for person, papers in self.top_people(result, limit)
        ]

    def top_people(self, result: Result, limit: int) -> list[tuple[int, int]]:
        """The number of each of the `top_authors`, and how many of the rows are theirs."""
        return self._author_counter.top(result.rows.bits, limit)

    def suggest(self, text: str, cursor: int, limit: int = 8) -> list[Suggestion]:
        """Ways to complete the filter whose value the cursor is in; none anywhere else."""
        slot = Slot.at(text, cursor)
        return [slot.filled(choice) for choice in self._choices(slot.field, slot.typed, limit)] if slot else []

    def _choices(self, field: str, typed: str, limit: int) -> list[Choice]:
        if field == "venue":
            return self._venue_choices.beginning(typed, limit)
        if field in ("author", "person"):
            return [self._person_choice(person, papers) for person, papers in self.people.suggest(typed, limit)]
        if field == "type":
            counts = self._type_counts
            kinds = sorted(type_names(typed) & counts.keys(), key=lambda kind: (-counts[kind], kind))
            return [Choice(kind, TYPES[kind], counts[kind]) for kind in kinds[:limit]]
        keys = self.lists().keys if field == "list" else {}
        sources = [source.name for source in self.manifest.sound_sources]
        choices = []
        for value, label in listed_values(field, typed, list(keys), sources):
            found = self.search(Request(f"{field}:{quoted(value)}", lists=keys)).rows
            choices.append(Choice(value, label, len(found), value if field == "source" and value != label else ""))
        return sorted(choices, key=lambda choice: -choice.records)[:limit]

    @cached_property
    def _type_counts(self) -> dict[str, int]:
        return self.search(Request()).count().types

    def _person_choice(self, person: int, papers: int) -> Choice:
        description = self.described(person)
        detail = "several people of this name" if description.pooled else next(iter(description.affiliations), "")
        return Choice(self.handle(person), self.people.name(person), papers, detail)

    def lists(self) -> UserLists:
        """The user's lists and saved searches, as they are on disk now."""
        return lists.load(self.folder)

    def notes(self) -> dict[str, str]:
        """The user's notes by the key of their record, as they are on disk now."""
        return notes.load(self.folder)

    # People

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

    def lasting_name(self, person: int) -> same_people.Named:
        """The name and dblp id to store for this person. They are those that the person has apart from any merges."""
        people = self._unmerged_people
        signed_pids = (signature.pid for signature in people.signatures(person))
        pid = self._description(people, person).pid or max(signed_pids, default="")
        return same_people.Named(people.name(person), pid)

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

    def versions(self, record: Publication) -> list[Publication]:
        """A preprint's published versions, the nearest in time first; or a published paper's preprints."""
        return self._index.versions(record)

    # Rows, for work on more records than are worth reading

    def records(self, rows: RowIds) -> list[Publication]:
        """The record of each row."""
        return self._index.records(rows)

    def columns(self, rows: RowIds) -> tuple[Array, Array, Array]:
        """The year, the venue's number and the type's place in `TYPE_NAMES`, of each row."""
        return self._index.columns(rows)

    def tagged(self, tag: str, rows: RowIds) -> Marks:
        """For each row, whether it has this tag, such as `guessed` or `edited`."""
        return self._index.tagged(tag, rows)

    def rows_matching(self, search: str) -> RowIds:
        """The rows that a search finds, in no particular order."""
        return self._index.rows_in(self.search(Request(search)).rows.bits)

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
        return found
