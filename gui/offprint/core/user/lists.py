"""The user's lists of records, saved searches and surveys."""

from collections.abc import Iterable
from itertools import chain, count

from msgspec import Struct
from msgspec.structs import replace

from offprint.core.errors import OffprintError
from offprint.core.records.text import clean
from offprint.core.user.surveys import DECISION_COLOURS, DECISIONS, UNDECIDED, Survey, SurveySearch, list_name

STARRED = "Starred"
COLOURS = ("blue", "green", "orange", "purple", "red", "grey")
NUMBERS = range(1, 10)  # The keys that can file a paper.


class RecordList(Struct, frozen=True):
    """One list: the keys of its records, in the order that they were added."""

    keys: tuple[str, ...] = ()  # A key stays while its source is away.
    file: str = ""  # The .bib file that is kept up to date.
    colour: str = ""  # One of `COLOURS`, or none.
    number: int = 0  # The key that files a paper here, or 0.


class UserLists(Struct, frozen=True):
    """The user's lists, saved searches and surveys, each by its name. The methods return a changed copy."""

    lists: dict[str, RecordList] = {}
    searches: dict[str, str] = {}
    surveys: dict[str, Survey] = {}

    @property
    def keys(self) -> dict[str, tuple[str, ...]]:
        """The keys of each list's records, by the list's name."""
        return {name: record_list.keys for name, record_list in self.lists.items()}

    @property
    def all_keys(self) -> set[str]:
        """The keys that are in any list."""
        return set().union(*self.keys.values())

    @property
    def by_number(self) -> dict[int, str]:
        """The name of the list that each number key files in."""
        return {record_list.number: name for name, record_list in self.lists.items() if record_list.number}

    def names_by_key(self) -> dict[str, list[str]]:
        """For each listed record, the names of its lists in alphabetical order."""
        names: dict[str, list[str]] = {}
        for name in sorted(self.lists, key=str.casefold):
            for key in self.lists[name].keys:
                names.setdefault(key, []).append(name)
        return names

    def _get(self, name: str) -> RecordList:
        return self.lists.get(name, RecordList())

    def _with(self, name: str, record_list: RecordList) -> "UserLists":
        return replace(self, lists=self.lists | {name: record_list})

    def new_name(self, text: str) -> str:
        """`text` as the name of a new list. Searches ignore case, so names do."""
        name = clean(text)
        if not name:
            raise OffprintError("A list needs a name.")
        queues = (list_name(survey, UNDECIDED) for survey in self.surveys)
        if name.casefold() in {other.casefold() for other in (*self.lists, *queues, STARRED)}:
            raise OffprintError(f"There is already a list named {name}.")
        return name

    def name_for(self, text: str) -> str:
        """The name of the list that `text` names in any case, or else `text` as the name of a new one."""
        existing = [name for name in (*self.lists, STARRED) if name.casefold() == clean(text).casefold()]
        return existing[0] if existing else self.new_name(text)

    def existing_name(self, text: str) -> str:
        """The name of the list that `text` names in any case. Raises OffprintError if there is none."""
        name = self.name_for(text)
        if name not in (*self.lists, STARRED):
            raise OffprintError(f"{name}: no such list")
        return name

    def added(self, name: str, keys: Iterable[str]) -> "UserLists":
        """With these keys at the end of a list, unless it has them. A list that does not exist is made.

        A paper has one decision in a survey, so the keys leave the list's `rivals`.
        """
        changed, keys = self, tuple(keys)
        for rival in self.rivals(name):
            changed = changed.removed(rival, keys)
        return changed.appended(name, keys)

    def appended(self, name: str, keys: Iterable[str]) -> "UserLists":
        """As `added`, for putting back what was once so: no other list changes."""
        record_list = self._get(name)
        new = dict.fromkeys(keys)
        for key in new.keys() & record_list.keys:
            del new[key]
        return self._with(name, replace(record_list, keys=(*record_list.keys, *new)))

    def removed(self, name: str, keys: Iterable[str]) -> "UserLists":
        """Without these keys in a list."""
        record_list, gone = self._get(name), set(keys)
        return self._with(name, replace(record_list, keys=tuple(key for key in record_list.keys if key not in gone)))

    def tied(self, name: str, file: str) -> "UserLists":
        """With a list tied to a .bib file, or untied if `file` is empty."""
        if file and any(other.file == file for other in self._without(name).lists.values()):
            raise OffprintError(f"{file} is already tied to another list.")
        return self._with(name, replace(self._get(name), file=file))

    def coloured(self, name: str, colour: str) -> "UserLists":
        """With a list in one of `COLOURS`, or in none if `colour` is empty."""
        return self._with(name, replace(self._get(name), colour=colour))

    def numbered(self, name: str, number: int) -> "UserLists":
        """With a number key given to a list, and taken from any other; 0 leaves the list without one."""
        changed = self
        if holder := self.by_number.get(number):
            changed = self._with(holder, replace(self._get(holder), number=0))
        return changed._with(name, replace(self._get(name), number=number))

    def renamed(self, name: str, text: str) -> "UserLists":
        rest = self._without(name)
        new_name = rest.new_name(text)
        if owner := self.survey_of(name):
            include, exclude, maybe = (new_name if own == name else own for own in self.surveys[owner].lists)
            rest = rest.with_survey(owner, replace(self.surveys[owner], lists=(include, exclude, maybe)))
        return rest._with(new_name, self._get(name))

    def deleted(self, name: str) -> "UserLists":
        if owner := self.survey_of(name):
            raise OffprintError(f"“{name}” holds decisions of the survey “{owner}”. Delete the survey first.")
        return self._without(name)

    def _without(self, name: str) -> "UserLists":
        lists = dict(self.lists)
        lists.pop(name, None)
        return replace(self, lists=lists)

    def name_for_search(self, name: str, text: str) -> str:
        """`name`, with a number after it if a search other than `text` has that name."""
        candidates = chain([name], (f"{name} ({number})" for number in count(2)))
        return next(candidate for candidate in candidates if self.searches.get(candidate, text) == text)

    def with_search(self, name: str, text: str | None) -> "UserLists":
        """With a search saved under this name, or forgotten if `text` is None."""
        searches = dict(self.searches)
        searches.pop(name, None)
        if text is not None:
            searches[name] = text
        return replace(self, searches=searches)

    # Surveys

    def find_survey(self, text: str) -> str:
        """The name of the survey that `text` names in any case; empty if there is none."""
        return next((name for name in self.surveys if name.casefold() == clean(text).casefold()), "")

    def survey_name(self, text: str) -> str:
        """As `find_survey`, but raises OffprintError if there is none."""
        if name := self.find_survey(text):
            return name
        raise OffprintError(f"{text}: no such survey")

    def survey_of(self, name: str) -> str:
        """The survey that a list belongs to; empty if there is none."""
        return next((owner for owner, survey in self.surveys.items() if name in survey.lists), "")

    @property
    def plain_decisions(self) -> list[str]:
        """The lists named just Include, Exclude and Maybe that no survey has adopted."""
        return [name for name in self.lists if name.casefold() in DECISIONS and not self.survey_of(name)]

    def rivals(self, name: str) -> list[str]:
        """The other lists of a list's survey. The `plain_decisions` count as a survey without a name."""
        if owner := self.survey_of(name):
            return [other for other in self.surveys[owner].lists if other != name]
        return [other for other in self.plain_decisions if other != name] if name.casefold() in DECISIONS else []

    def with_survey(self, name: str, survey: Survey | None) -> "UserLists":
        """With a survey set, or forgotten if it is None. No list changes."""
        surveys = {other: kept for other, kept in self.surveys.items() if other != name}
        return replace(self, surveys=surveys if survey is None else surveys | {name: survey})

    def _new_survey_name(self, text: str) -> str:
        name = clean(text)
        if not name or self.find_survey(name):
            raise OffprintError(f"There is already a survey named {name}." if name else "A survey needs a name.")
        self.new_name(list_name(name, UNDECIDED))
        return name

    def with_new_survey(self, text: str, searches: Iterable[SurveySearch] = (), adopt: bool = False) -> "UserLists":
        """With a survey and its lists; any that exists stays as it is. To `adopt` is to take the `plain_decisions`."""
        name = self._new_survey_name(text)
        lists = [self.name_for(decision.title() if adopt else list_name(name, decision)) for decision in DECISIONS]
        changed = self
        for own, colour in zip(lists, DECISION_COLOURS, strict=True):
            if owner := self.survey_of(own):
                raise OffprintError(f"The list “{own}” belongs to the survey “{owner}”.")
            changed = changed._with(own, self.lists.get(own, RecordList(colour=colour)))
        include, exclude, maybe = lists
        return changed.with_survey(name, Survey((include, exclude, maybe)).with_searches(searches))

    def with_survey_renamed(self, text: str, new_text: str) -> "UserLists":
        """Those of its lists that are named after it are renamed too."""
        name = self.survey_name(text)
        changed = self.with_survey(name, None)
        new_name = changed._new_survey_name(new_text)
        changed = changed.with_survey(new_name, self.surveys[name])
        for decision, own in zip(DECISIONS, self.surveys[name].lists, strict=True):
            if own == list_name(name, decision):
                changed = changed.renamed(own, list_name(new_name, decision))
        return changed

    def with_survey_searches(self, text: str, searches: Iterable[SurveySearch]) -> "UserLists":
        name = self.survey_name(text)
        return self.with_survey(name, self.surveys[name].with_searches(searches))

    def without_survey_search(self, text: str, search: str) -> "UserLists":
        name = self.survey_name(text)
        survey = self.surveys[name].without_search(clean(search))
        if survey == self.surveys[name]:
            raise OffprintError(f"The survey “{name}” has no search {search}")
        return self.with_survey(name, survey)

    def decided(self, text: str, decision: str, keys: Iterable[str]) -> "UserLists":
        """With one of `DECISIONS` for these keys in a survey, or with none if it is `UNDECIDED`."""
        lists, changed, keys = self.surveys[self.survey_name(text)].lists, self, tuple(keys)
        if decision != UNDECIDED:
            return self.added(lists[DECISIONS.index(decision)], keys)
        for name in lists:
            changed = changed.removed(name, keys)
        return changed

    def while_screening(self, survey: str) -> "UserLists":
        """With the keys 1, 2 and 3 lent to the lists of this survey, if there is one. It is not for storing."""
        changed = self
        for number, name in enumerate(self.surveys[survey].lists if survey else (), 1):
            changed = changed.numbered(name, number)
        return changed

    # Undoing

    def reverted(self, before: "UserLists", after: "UserLists") -> "UserLists":
        """Undo the step from `before` to `after`, and leave what another window has done since."""
        reverted = self
        for name in sorted(before.lists.keys() | after.lists.keys()):
            if before.lists.get(name) != after.lists.get(name):
                reverted = reverted._list_reverted(name, before, after)
        for name in before.searches.keys() | after.searches.keys():
            if before.searches.get(name) != after.searches.get(name):
                reverted = reverted.with_search(name, before.searches.get(name))
        for name in before.surveys.keys() | after.surveys.keys():
            if before.surveys.get(name) != after.surveys.get(name):
                reverted = reverted._survey_reverted(name, before.surveys.get(name), after.surveys.get(name))
        for name in self.lists:
            decided_since = set(self.lists[name].keys).difference(after._get(name).keys)
            for rival in reverted.rivals(name) if decided_since else ():
                reverted = reverted.removed(rival, decided_since.difference(self._get(rival).keys))
        return reverted

    def _survey_reverted(self, name: str, old: Survey | None, new: Survey | None) -> "UserLists":
        present = self.surveys.get(name)
        if present == new:
            return self.with_survey(name, old)
        if not (present and old and new):
            return self
        added_since = [search for search in present.searches if search not in new.searches]
        return self.with_survey(name, old.with_searches(added_since))

    def _list_reverted(self, name: str, before: "UserLists", after: "UserLists") -> "UserLists":
        old, new = before._get(name), after._get(name)
        untouched_since = self._get(name) == new
        if untouched_since:
            return (
                self._with(name, replace(old, number=0)).numbered(name, old.number)
                if name in before.lists
                else self._without(name)
            )
        kept = set(new.keys)
        put_in = kept - set(old.keys)
        taken_out = [key for key in old.keys if key not in kept]
        reverted = self.removed(name, put_in).appended(name, taken_out)
        if old.colour != new.colour:
            reverted = reverted.coloured(name, old.colour)
        return reverted.numbered(name, old.number) if old.number != new.number else reverted
