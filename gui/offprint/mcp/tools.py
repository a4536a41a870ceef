"""The tools. Their docstrings and annotations are what the assistant reads."""

from collections import Counter
from typing import Annotated, Any, Literal

from pydantic import Field

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.records.model import Publication
from offprint.core.records.names import byline
from offprint.mcp.folders import Folders
from offprint.session import Session
from offprint.session.checking import OK, Difference, Finding
from offprint.session.citations import Options, without_private_text
from offprint.session.manuscripts import BibJob, KeyReport, Status
from offprint.session.people import POOLED
from offprint.session.searches import MatchedBy

_MOST_PAPERS, _MOST_ITEMS, _MOST_CANDIDATES, _MOST_NAMES = 50, 100, 3, 6
_LONGEST_TEXT = 300
_FREE_FIELDS = ("url", "note", "howpublished")  # They may hold a path or a remark, so their values are not told.

Reply = dict[str, Any]
Name = Annotated[str, Field(min_length=1, max_length=limits.QUERY_CHARACTERS, pattern=r"\S")]
Reference = Annotated[str, Field(min_length=1, max_length=limits.REFERENCE_CHARACTERS, pattern=r"\S")]
Limit = Annotated[int, Field(ge=1, le=_MOST_PAPERS)]
Entries = Literal["dblp", "tidy", "compact"]
# No format that shows lists and notes, and no name of a style, which might be that of a file.
Format = Literal["bibtex", "biblatex", "ris", "csl-json", "apa", "ieee", "acm", "chicago", "mla", "vancouver", "lncs"]


def _filled(**fields: object) -> Reply:
    """Only the fields that say something."""
    return {name: value for name, value in fields.items() if value}


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"


def _paper(record: Publication) -> Reply:
    record = without_private_text(record)
    return _filled(
        key=record.key,
        title=_cut(record.title),
        authors=byline(record, _MOST_NAMES),
        venue=record.venue_name,
        year=record.year,
        doi=record.doi,
        citations=record.citations,
        preprint=record.type == "preprint",
        withdrawn=record.withdrawn,
        users_own_entry=record.is_local,
    )


def _difference(difference: Difference) -> Reply:
    if difference.field in _FREE_FIELDS:
        return {"field": difference.field}
    return {"field": difference.field, "stated": _cut(difference.theirs), "library": _cut(difference.ours)}


def _first(name: str, items: list[Reply]) -> Reply:
    """The first items under a name, and how many more there are."""
    return {name: items[:_MOST_ITEMS]} | _filled(**{f"more_{name}": len(items[_MOST_ITEMS:])})


class Tools:
    """Each reply has no note, list, private field or path of the user's."""

    def __init__(self, session: Session, folders: Folders) -> None:
        self._session = session
        self._folders = folders

    def caution(self) -> dict[str, str]:
        """What every reply adds if the library is too small for an absence to mean anything."""
        if self._session.size and not self._session.sources.only_samples:
            return {}
        state = "holds only five sample records" if self._session.size else "is empty"
        return {"caution": f"The library {state}, so real papers are not found. `offprint get` fetches dblp."}

    def find_papers(self, query: Name, limit: Limit = 10) -> Reply:
        """Find papers in the user's dblp library, the likeliest first. Use it before citing; never invent a reference.

        The query is words of the title, authors' names, a nickname (resnet), a description, or a DOI. Filters may
        follow: author:NAME, venue:cvpr, year:2019-2022, type:article, like:KEY. The papers are candidates: check the
        title and authors. One with `matched_by` does not show all the words. Give its `key` to `cite`.
        """
        result = self._session.searches.find_for_others(query)
        papers = []
        for place, record in enumerate(result[:limit]):
            reason = result.matched_by.get(record.key) or (MatchedBy.SOME_WORDS if place >= result.exact else "")
            papers.append(_paper(record) | _filled(matched_by=str(reason)))
        unsure = ""
        if not papers:
            unsure = "The library has no such paper. Try other words, or tell the user; do not cite from memory."
        elif papers[0].get("matched_by") == MatchedBy.SOME_WORDS:
            unsure = "The first paper has only some of the words. None of these may be the one that is meant."
        return {"papers": papers, "total": len(result)} | _filled(unsure=unsure)

    def resolve_references(
        self, references: Annotated[list[Reference], Field(min_length=1, max_length=_MOST_ITEMS)]
    ) -> Reply:
        """Say which paper each reference means, in order. Check here any reference that you recall or were given.

        Give one reference an item, in any style. Only the verdict `found` confirms it. `unsure` comes with a reason
        and candidates: ask the user, and do not pick one silently. `none` means that this library lacks it, not that
        it is fake. Never invent a reference, or details for one.
        """
        answers = []
        for text in references:
            resolved = self._session.resolve(text)
            if len(resolved) != 1:
                answers.append({"verdict": "unsure", "reason": "This reads as several references. Give one an item."})
                continue
            resolution = resolved[0].resolution
            candidates = resolution.candidates[:_MOST_CANDIDATES] if resolution.verdict == "unsure" else ()
            answers.append(
                _filled(
                    verdict=resolution.verdict,
                    paper=resolution.record and _paper(resolution.record),
                    candidates=list(map(_paper, candidates)),
                    reason=self._folders.without_paths(resolution.reason),
                )
            )
        return {"references": answers}

    def cite(
        self,
        keys: Annotated[list[Name], Field(min_length=1, max_length=_MOST_PAPERS)],
        format: Format = "bibtex",
        entries: Entries = "tidy",
        manuscript: Name | None = None,
    ) -> Reply:
        """Give the citations of papers, by keys that other tools gave, or by DOIs. Never invent a key or an entry.

        Use the `text` as it is. `entries` is its style: dblp's long form, tidy, or compact for a page limit.
        With `manuscript`, the main .tex, .md, .qmd or .typ file, the entries are instead
        written to offprint.bib beside it, and you get the `command` to put in the text, with any key that the
        manuscript already has for a paper. The manuscript itself is never changed.
        """
        records = list({record.key: record for record in map(self._session.record, keys)}.values())
        if manuscript is None:
            copied = self._session.citations.copy(records, format, options=Options(entries=entries))
            return _filled(text=copied.text, warnings=copied.warnings)
        cited = self._session.manuscripts.cite_all(self._folders.file(manuscript), records)
        warnings = list(map(self._folders.without_paths, cited.warnings))
        return _filled(command=cited.command, keys=cited.keys, warnings=warnings)

    def check_bibliography(
        self, path: Name | None = None, text: Annotated[str, Field(max_length=limits.MEGABYTE)] = ""
    ) -> Reply:
        """Check references against the library, and list those that are not plainly right. Nothing is changed.

        Give either `path`, of a .bib, RIS, CSL-JSON, .bbl, PDF, list or manuscript, or the references as `text`.
        `differs` has the library's value for each wrong field. `ambiguous` means that Offprint is unsure. `not-found`
        with the scope `held` is suspect, since the library has that volume; other scopes say nothing against it.
        `unconfirmed` fields could not be checked. Never call a reference fake, and never invent a correction.
        """
        if bool(path) == bool(text.strip()):
            raise OffprintError("Give either `path` or `text`.")
        review = self._session.check(self._folders.file(path)) if path else self._session.check_text(text)
        remarkable = [finding for finding in review.problems_first if finding.status != OK or finding.unconfirmed]
        warnings = [self._folders.without_paths(str(problem)) for problem in review.problems[:_MOST_ITEMS]]
        counts = Counter(finding.status for finding in review.findings)
        return (
            {"counts": counts} | _first("findings", list(map(self._finding, remarkable))) | _filled(warnings=warnings)
        )

    def _finding(self, finding: Finding) -> Reply:
        return _filled(
            reference=finding.entry.key,
            line=finding.line,
            title=_cut(without_private_text(finding.typed).title),
            status=finding.status,
            scope=finding.scope,
            paper=finding.record and _paper(finding.record),
            differences=[_difference(change) for change in finding.differences if not change.optional],
            unconfirmed=finding.unconfirmed,
            candidates=[_paper(candidate.record) for candidate in finding.candidates[:_MOST_CANDIDATES]],
            reason=self._folders.without_paths(finding.remark),
        )

    def update_bibliography(
        self,
        manuscript: Name,
        use: Annotated[dict[Name, Name], Field(max_length=_MOST_ITEMS)] | None = None,
        entries: Entries | None = None,
        dry_run: bool = False,
    ) -> Reply:
        """Bring offprint.bib in step with what a manuscript cites, and list the keys that have no entry.

        `manuscript` is the main .tex, .md, .qmd or .typ file. Neither it nor the user's own entries are changed.
        No key is guessed: one that is `ambiguous` or `missing` stays open until `use` maps it to the key of a paper
        that you have found and checked. If you cannot tell which paper is meant, ask the user; never invent an entry.
        Give `entries` only if the user wants the file in another style; compact is for a page limit.
        """
        job = BibJob(self._folders.file(manuscript), dry_run=dry_run, choices=use or {}, guesses=False, entries=entries)
        report = self._session.manuscripts.supply_again(job)
        warnings = [report.advice, *(f"{problem.place}: {problem.text}" for problem in report.problems[:_MOST_ITEMS])]
        unsettled = [key for key in report.keys if key.is_open or key.status is Status.GUESSED]
        return (
            {"counts": Counter(str(key.status) for key in report.keys), "written": report.changed and not dry_run}
            | _first("unsettled", list(map(self._unsettled, unsettled)))
            | _filled(warnings=[self._folders.without_paths(warning) for warning in warnings if warning])
        )

    def _unsettled(self, key: KeyReport) -> Reply:
        candidates = [key.record] if key.record else key.candidates[:_MOST_CANDIDATES]
        return _filled(
            key=key.key,
            status=str(key.status),
            place=self._folders.without_paths(str(key.places[0])),
            candidates=list(map(_paper, candidates)),
            reason=self._folders.without_paths(key.reason),
        )

    def author(self, name: Name, limit: Limit = 10) -> Reply:
        """Describe a person by their full name or dblp id: affiliations, coauthors and newest papers.

        Namesakes are told apart by a number, as in Wei Wang 0001. Do not credit a person with a paper that is not
        listed here or found by find_papers with person:"NAME".
        """
        profile, papers = self._session.people.profile(name), self._session.people.papers(name)
        who = profile.identity
        return _filled(
            name=who.handle,
            orcid=who.orcid,
            affiliations=who.affiliations,
            total_papers=len(papers),
            papers=list(map(_paper, papers[:limit])),
            coauthors={coauthor.name: coauthor.papers for coauthor in profile.coauthors[:limit]},
            namesakes=[namesake.handle for namesake in profile.namesakes],
            unsure=POOLED if who.pooled else "",
        )
