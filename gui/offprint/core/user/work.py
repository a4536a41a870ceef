"""All that the user made, as one value. Each field is a table of the database."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

import msgspec
from xxhash import xxh3_64_hexdigest

from offprint.core.records.merge import Correction
from offprint.core.records.model import Publication
from offprint.core.user import surveys
from offprint.core.user.fetched import Abstract, Links, list_name
from offprint.core.user.lists import STARRED, RecordList, UserLists
from offprint.core.user.moves import Moves, Value
from offprint.core.user.notes import checked_note, joined_notes, merged_edits
from offprint.core.user.same_people import Pair
from offprint.core.user.surveys import UNDECIDED, Screening, Survey


@dataclass(frozen=True)
class UserWork:
    """The fields name each record by the key that it had then; the `current_` properties by the key that it has now.

    Nothing is changed in place: the `with_` methods return a changed copy.
    """

    lists: dict[str, RecordList] = field(default_factory=dict)
    searches: dict[str, str] = field(default_factory=dict)  # Followed people and venues are among them.
    notes: dict[str, str] = field(default_factory=dict)
    corrections: dict[str, Correction] = field(default_factory=dict)
    cite_keys: dict[str, dict[str, str]] = field(default_factory=dict)  # Those that were made up, by style and record.
    same_people: tuple[Pair, ...] = ()
    links: dict[str, Links] = field(default_factory=dict)
    abstracts: dict[str, Abstract] = field(default_factory=dict)
    seen_batches: dict[str, tuple[str, ...]] = field(default_factory=dict)  # Of new records, by the text of a search.
    seen_updates: tuple[str, ...] = ()  # Of listed papers.
    moved: dict[str, str] = field(default_factory=dict)  # See `Moves`.
    departed: dict[str, Publication] = field(default_factory=dict)  # Marked records that no source has any more.
    areas: dict[str, tuple[str, ...]] = field(default_factory=dict)  # Their venues, as they would follow `venue:`.
    surveys: dict[str, Survey] = field(default_factory=dict)

    @cached_property
    def moves(self) -> Moves:
        return Moves(self.moved)

    @cached_property
    def marked_keys(self) -> set[str]:
        """The keys that the user has listed, surveyed, written a note on, corrected, or has a citation key for."""
        keys = {*self.notes, *self.corrections}
        for record_list in self.lists.values():
            keys.update(record_list.keys)
        for by_record in self.cite_keys.values():
            keys.update(by_record)
        for survey in self.surveys.values():
            keys.update(*(search.keys for search in survey.searches))
        return keys

    @cached_property
    def dropped(self) -> dict[str, Publication]:
        """The departed records that stay in view, since it was dblp that dropped them."""
        return {key: record for key, record in self.departed.items() if record.dropped}

    @cached_property
    def index_digest(self) -> str:
        """Changes whenever something does that the index is built from."""
        return xxh3_64_hexdigest(msgspec.json.encode((self.corrections, self.moved, self.dropped), order="sorted"))

    @cached_property
    def current_lists(self) -> UserLists:
        lists = dict(self.lists)
        for name, record_list in self.lists.items():
            if not self.moved.keys().isdisjoint(record_list.keys):
                keys = dict.fromkeys(map(self.moves.current, record_list.keys))
                lists[name] = msgspec.structs.replace(record_list, keys=tuple(keys))
        return UserLists(lists, self.searches, self.surveys)

    @cached_property
    def current_surveys(self) -> dict[str, Survey]:
        return {name: survey.rekeyed(self.moves.current) for name, survey in self.surveys.items()}

    @cached_property
    def screenings(self) -> dict[str, Screening]:
        """How far each survey is."""
        return {name: Screening.of(survey, self.current_lists.keys) for name, survey in self.current_surveys.items()}

    @cached_property
    def searchable_lists(self) -> dict[str, tuple[str, ...]]:
        """The keys that `list:NAME` finds: the user's lists, fetched references and citations, and surveys' queues."""
        lists: dict[str, tuple[str, ...]] = {STARRED: ()}
        for key, links in self.current_links.items():
            lists[list_name(key, citing=False)] = links.references.keys
            lists[list_name(key, citing=True)] = links.citing.keys
        for name, screening in self.screenings.items():
            lists[surveys.list_name(name, UNDECIDED)] = screening.keys(UNDECIDED)
        return lists | self.current_lists.keys

    @cached_property
    def known_keys(self) -> tuple[str, ...]:
        """The keys of the papers that the user has listed, written a note on, or been given a citation key for."""
        return (*self.notes, *self.keys_by_cite_key.values(), *chain.from_iterable(self.current_lists.keys.values()))

    @cached_property
    def keys_by_cite_key(self) -> dict[str, str]:
        """The key of the record that each made-up citation key was handed out for, in any style."""
        return {key: record_key for given in self.cite_keys.values() for record_key, key in given.items()}

    def with_lists(self, edited: UserLists) -> "UserWork":
        """`edited` is `current_lists` with changes. What was listed before keeps the key that it was stored under."""
        lists = dict(edited.lists)
        for name in lists.keys() & self.lists.keys():
            if self.moved.keys().isdisjoint(self.lists[name].keys):
                continue
            stored_keys: dict[str, list[str]] = {}
            for key in self.lists[name].keys:
                stored_keys.setdefault(self.moves.current(key), []).append(key)
            keys: list[str] = []
            for key in lists[name].keys:
                keys += stored_keys.get(key, [key])
            lists[name] = msgspec.structs.replace(lists[name], keys=tuple(dict.fromkeys(keys)))
        return replace(self, lists=lists, searches=edited.searches, surveys=edited.surveys)

    @cached_property
    def current_notes(self) -> dict[str, str]:
        """Notes that meet on one row are joined."""
        moved_keys = sorted(self.notes.keys() & self.moved.keys())
        if not moved_keys:
            return self.notes
        notes = {key: text for key, text in self.notes.items() if key not in self.moved}
        for key in moved_keys:
            row_key = self.moves.current(key)
            notes[row_key] = joined_notes(notes.get(row_key, ""), self.notes[key])
        return notes

    def with_notes(self, texts: dict[str, str]) -> "UserWork":
        """With these texts for the rows that have these keys now. A blank text deletes a note."""
        notes = dict(self.notes)
        stored_keys: dict[str, str] = {}
        for key in sorted(notes.keys() & self.moved.keys()):
            if self.moves.current(key) in texts:
                stored_keys.setdefault(self.moves.current(key), key)
                del notes[key]
        for row_key, text in texts.items():
            if not text.strip():
                notes.pop(row_key, None)
            else:
                notes[row_key if row_key in notes else stored_keys.get(row_key, row_key)] = text
        return replace(self, notes=notes)

    def with_edited_note(self, key: str, text: str, edited_from: str | None) -> "UserWork":
        """With a record's note set. What has been written in it since it read `edited_from` is kept."""
        row_key, text = self.moves.current(key), checked_note(text)
        if edited_from is not None:
            text = merged_edits(edited_from, text, self.current_notes.get(row_key, ""))
        return self.with_notes({row_key: text})

    @cached_property
    def current_corrections(self) -> dict[str, Correction]:
        """Where two meet on one row, the row's own has the last word."""
        corrections: dict[str, Correction] = {}
        for key in sorted(self.corrections, key=lambda key: (key not in self.moved, key)):
            row_key = self.moves.current(key)
            corrections[row_key] = self.corrections[key].over(corrections.get(row_key, Correction()))
        return corrections

    def with_correction(self, key: str, correction: Correction | None) -> "UserWork":
        """With this correction in place of any that the record's row has. None, or an empty one, withdraws those."""
        row_key = self.moves.current(key)
        corrections = {other: kept for other, kept in self.corrections.items() if self.moves.current(other) != row_key}
        if correction and correction != Correction():
            corrections[key] = correction
        return replace(self, corrections=corrections)

    def with_keys_replaced(self, new_keys: Mapping[str, str]) -> "UserWork":
        """With what was stored under some keys stored under others, since the old ones now mean other papers."""

        def rekeyed(by_key: dict[str, Value]) -> dict[str, Value]:
            return {new_keys.get(key, key): value for key, value in by_key.items()}

        lists = {}
        for name, record_list in self.lists.items():
            lists[name] = msgspec.structs.replace(record_list, keys=tuple(rekeyed(dict.fromkeys(record_list.keys))))
        cite_keys = {style: rekeyed(by_record) for style, by_record in self.cite_keys.items()}
        surveyed = {name: survey.rekeyed(lambda key: new_keys.get(key, key)) for name, survey in self.surveys.items()}
        return replace(
            self,
            surveys=surveyed,
            lists=lists,
            notes=rekeyed(self.notes),
            corrections=rekeyed(self.corrections),
            cite_keys=cite_keys,
        )

    def current_cite_keys(self, style: str) -> dict[str, str]:
        """The made-up keys of one style, by record."""
        return self.moves.carried(self.cite_keys.get(style, {}))

    @cached_property
    def current_links(self) -> dict[str, Links]:
        return self.moves.carried(self.links)

    @cached_property
    def current_abstracts(self) -> dict[str, Abstract]:
        return self.moves.carried(self.abstracts)

    def with_fetched(self, links: Mapping[str, Links], abstracts: Mapping[str, Abstract]) -> "UserWork":
        """Of two answers for one paper, the later stays. An abstract never gives way to the lack of one."""
        all_links, all_abstracts = dict(self.links), dict(self.abstracts)
        for key, offered in links.items():
            all_links[key] = max(offered, all_links.get(key, offered), key=lambda version: version.fetched)
        for key, abstract in abstracts.items():
            present = all_abstracts.get(key, abstract)
            all_abstracts[key] = max(abstract, present, key=lambda version: (bool(version.text), version.fetched))
        return replace(self, links=all_links, abstracts=all_abstracts)

    def with_same_people(self, added: Iterable[Pair] = (), removed: Iterable[Pair] = ()) -> "UserWork":
        gone = set(removed)
        kept = [pair for pair in self.same_people if pair not in gone]
        return replace(self, same_people=tuple(dict.fromkeys([*kept, *added])))

    def with_searches_rewritten(self, rewrite: Callable[[str], str]) -> "UserWork":
        """With another text for each saved search. What was read in it stays read."""
        return replace(
            self,
            searches={name: rewrite(text) for name, text in self.searches.items()},
            seen_batches={rewrite(text): batches for text, batches in self.seen_batches.items()},
        )

    def with_seen(self, searches: Iterable[str], batches: tuple[str, ...], updates: Iterable[str]) -> "UserWork":
        """With these batches of new records read in these searches, and these updates of listed papers read."""
        return replace(
            self,
            seen_batches=self.seen_batches | dict.fromkeys(searches, batches),
            seen_updates=tuple(dict.fromkeys((*self.seen_updates, *updates))),
        )
