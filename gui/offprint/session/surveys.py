"""Surveys: their searches, their decisions, and what to say of them in a methods section."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.library.survey_report import SurveyReport, sources_in_words
from offprint.core.progress import counted
from offprint.core.records.text import clean
from offprint.core.search.language import query
from offprint.core.search.requests import Request, no_such_list
from offprint.core.system.files import write_text
from offprint.core.user.lists import UserLists
from offprint.core.user.surveys import DECISION_COLOURS, DECISIONS, UNDECIDED, Screening, SurveySearch, list_name
from offprint.core.user.work import UserWork
from offprint.session.lists import Lists
from offprint.session.part import AnyPath, Key, SessionPart, listed
from offprint.session.searches import Searches

__all__ = [
    "DECISIONS", "DECISION_COLOURS", "UNDECIDED", "SurveySearch", "Surveys", "end_of_queue", "queue_of", "survey_asked",
]  # fmt: skip


def queue_of(name: str) -> str:
    """The search for a survey's undecided papers."""
    return f"list:{query.quoted(list_name(name, UNDECIDED))}"


def survey_asked(user_lists: UserLists, text: str) -> str:
    """The survey whose undecided papers or lists a search is within; empty unless there is just one."""
    asked, names = set(query.lists_asked(text)) if user_lists.surveys else set(), []
    for name, survey in user_lists.surveys.items():
        if asked.intersection(map(str.casefold, (list_name(name, UNDECIDED), *survey.lists))):
            names.append(name)
    return names[0] if len(names) == 1 else ""


def end_of_queue(work: UserWork, request: Request) -> tuple[str, str] | None:
    """For a search without matches: if it asks for what is left to screen, a title and a sentence that say so."""
    if not request.is_queue or request.unknown_lists():
        return None
    screening = work.screenings.get(survey_asked(work.current_lists, request.text))
    if not screening or len(query.parse(request.text)) > 1:
        return "Nothing left to screen", "No other paper matches this search exactly."
    if not screening.decisions:
        return "Nothing to screen yet", "Add a search that finds some papers."
    if away := len(screening.keys(UNDECIDED)):
        return "Nothing left to screen", f"The library lacks {counted(away, 'undecided paper')} of this survey now."
    return "Every paper is decided", f"{screening}."


class Surveys(SessionPart):
    """`session.surveys`. A survey goes by its name in any case."""

    def all(self) -> dict[str, Screening]:
        """How far each survey is."""
        return self._folder.user.read().screenings

    def make(self, name: str, searches: Sequence[str] = (), adopt: bool = False) -> str:
        """Start a survey, and return its name. With `adopt`, the lists Include, Exclude and Maybe become its own."""
        found = list(map(self.run_search, listed(searches)))
        Lists(self._access).edit(lambda user_lists: user_lists.with_new_survey(name, found, adopt))
        return clean(name)

    def add_search(self, name: str, *texts: str) -> None:
        """Add what each search finds today to a survey's papers."""
        found = list(map(self.run_search, texts))
        Lists(self._access).edit(lambda user_lists: user_lists.with_survey_searches(name, found))

    def remove_search(self, name: str, text: str) -> None:
        """Take a search out of a survey. The papers that have a decision stay."""
        Lists(self._access).edit(lambda user_lists: user_lists.without_survey_search(name, text))

    def run_search(self, text: str, literal: bool = True) -> SurveySearch:
        """The exact matches of a search today.

        Unless it is `literal`, a bare year or venue counts as in `find`, and is spelled out if that finds more.
        """
        library, searches, text = self._library, Searches(self._access), clean(text)
        if not query.parse(text):
            raise OffprintError("A survey's search needs a word or a filter.")
        request = searches.request(text)
        if unknown := request.unknown_lists():
            raise OffprintError(no_such_list(unknown))
        result = library.search(request)
        if not literal:
            result = max(result, library.search(searches.request(library.search_meant(text))), key=len)
        if len(result) > limits.LISTED_RECORDS:
            most = f"A survey's search may find at most {limits.LISTED_RECORDS:,} records"
            raise OffprintError(f"{most}, and this finds {len(result):,}. Narrow it, or divide it by year.")
        keys = tuple(record.key for record in result)
        return SurveySearch(result.request.text, date.today(), sources_in_words(library), keys)

    def decide(self, name: str, decision: str, keys: Sequence[Key]) -> None:
        """Give records one of `DECISIONS` in place of any other, or `UNDECIDED`. A wrong key changes nothing."""
        if decision not in (*DECISIONS, UNDECIDED):
            raise OffprintError(f"{decision}: no such decision. Choose from {', '.join(DECISIONS)} and {UNDECIDED}.")
        row_keys = self.row_keys(name, keys)
        Lists(self._access).edit(lambda user_lists: user_lists.decided(name, decision, row_keys))

    def row_keys(self, name: str, keys: Sequence[Key]) -> list[str]:
        """The keys of the records that some keys, DOIs or URLs name. Those of a survey need not be in the library."""
        if len(keys) > limits.LISTED_RECORDS:
            raise OffprintError(f"At most {limits.LISTED_RECORDS:,} records can be decided at once.")
        work = self._folder.user.read()
        screening = work.screenings.get(work.current_lists.find_survey(name))
        return [self._row_key(key, screening.decisions if screening else ()) for key in listed(keys)]

    def rename(self, name: str, new_name: str) -> None:
        """Rename a survey, and those of its lists that are named after it."""
        Lists(self._access).edit(lambda user_lists: user_lists.with_survey_renamed(name, new_name))

    def delete(self, name: str) -> None:
        """Forget a survey's searches. Its three lists stay."""
        Lists(self._access).edit(lambda user_lists: user_lists.with_survey(user_lists.survey_name(name), None))

    def report(self, name: str) -> SurveyReport:
        """Its `status()` has the counts, `summary()` the same as text, and `table(notes)` the lines of a CSV file."""
        work = self._folder.user.read()
        return SurveyReport(self._library, work, work.current_lists.survey_name(name))

    def export(self, name: str, path: AnyPath, notes: bool = False) -> None:
        """Write the table of decisions to a .csv file, or the summary to a .txt file."""
        report, ending = self.report(name), Path(path).suffix.lower()
        if ending not in (".csv", ".txt"):
            raise OffprintError(f"{path}: name a .csv file for the decisions, or a .txt file for the summary.")
        write_text(Path(path), "".join(report.table(notes)) if ending == ".csv" else report.summary())
