"""Read the ordinary records of dblp's XML dump with one pattern, and without an element for each field.

A record is ordinary if the pattern alone proves it well formed: it has only the common fields, each once, and no
markup or reference in their text. What is left goes to `dblp_xml`, which gives the same claims for any record.
"""

import re
from functools import lru_cache
from html.entities import name2codepoint

from offprint.core.formats.batch import NOTE_KEYS, Batch, with_title_typeset
from offprint.core.formats.dblp_xml import reader as dblp_xml_reader
from offprint.core.formats.dblp_xml import xml_elements
from offprint.core.records.identifiers import bare_doi, joint_venues, sort_links
from offprint.core.records.model import FROM_DBLP, Person, Publication, Signature
from offprint.core.records.text import clean, clean_pages, clean_title, month_in, year_in

_REFERENCE = re.compile(r"&#?[A-Za-z0-9]++;")
_CHARACTERS = {f"&{name};": chr(code) for name, code in name2codepoint.items() if code > 127} | {"&apos;": "'"}
_CHARACTERS |= {f"&#{code};": chr(code) for code in range(160, 256)}

# Lengths and repeats are bounded, so that an ordinary record is within every limit.
_TEXT = r"[^\x00-\x1f&<>\ufffe\uffff]{0,5000}+"
_VALUE = r"[ !#-%'-;=?-~]{0,500}+"  # The same in ASCII, without quotes.
_WORD = r"[!#-%'-;=?-~]{1,500}+"  # Nor a space.
_NAME_PART = r"[^\x00- &<>\x7f\ufffe\uffff]{1,200}+"
_NAME = rf"{_NAME_PART}(?: {_NAME_PART}){{0,20}}+"
_SPACE = r"[ \t\n]*+"
# The groups are numbered as `_paper` takes its arguments. `(?(7)(?!))` fails if group 7 has caught a field before.
_PAPER = re.compile(
    rf'<(article|inproceedings|incollection) mdate="({_VALUE})" key="(?!homepages/|{NOTE_KEYS})({_WORD})"'
    rf'(?: publtype="({_VALUE})")?>{_SPACE}'
    rf'((?:<author(?:>| orcid="{_VALUE}">){_NAME}</author>{_SPACE}){{0,1000}})'
    rf"<title>({_TEXT})</title>{_SPACE}"
    r"(?:<(?:"
    rf"pages>(?(7)(?!))({_TEXT})</pages"
    rf"|year>(?(8)(?!))({_TEXT})</year"
    rf"|volume>(?(9)(?!))({_TEXT})</volume"
    rf"|number>(?(10)(?!))({_TEXT})</number"
    rf"|month>(?(11)(?!))({_TEXT})</month"
    rf"|journal>(?(12)(?!))({_TEXT})</journal"
    rf"|booktitle>(?(13)(?!))({_TEXT})</booktitle"
    rf"|crossref>(?(14)(?!))({_TEXT})</crossref"
    rf'|ee(?(15)(?!))((?:>| type="{_VALUE}">){_TEXT}(?:</ee>{_SPACE}<ee(?:>| type="{_VALUE}">){_TEXT}){{0,20}})</ee'
    rf"|stream>(?(16)(?!))({_TEXT}(?:</stream>{_SPACE}<stream>{_TEXT}){{0,20}})</stream"
    rf"|url>db/{_TEXT}</url"
    rf")>{_SPACE}){{0,20}}</\1>{_SPACE}"
)
_PERSON = re.compile(
    rf'<www mdate="({_VALUE})" key="homepages/({_WORD})">{_SPACE}'
    rf"<author>({_TEXT})</author>{_SPACE}<title>Home Page</title>{_SPACE}</www>{_SPACE}"
)
_AUTHOR = re.compile(r'<author(?:>| orcid="([^"]*+)">)([^<]*+)')
_LINK = re.compile(r'(?:^|<ee)(?:>| type="([^"]*+)">)([^<]*+)')
_STREAM = re.compile(r"(?:^|<stream>)([^<]*+)")

# For fields that have few distinct values.
_clean_common = lru_cache(maxsize=1 << 15)(clean)
_year_in = lru_cache(maxsize=1 << 10)(year_in)


def read(data: bytes, entities: dict[str, str], encoding: str = "") -> Batch:
    """What `dblp_xml.read` gives for a chunk, in another order, and far sooner where it is laid out as the dump is."""
    if not entities and (not encoding or data.isascii()):
        text = _REFERENCE.sub(lambda found: _CHARACTERS.get(found[0], found[0]), data.decode())
        paper_columns, text = _take(_PAPER, text)
        person_columns, text = _take(_PERSON, text)
        papers, people = list(map(_paper, *paper_columns)), list(map(_person, *person_columns))
        rest = text.encode("ascii", "xmlcharrefreplace")
        are_whole = all(paper.title for paper in papers) and all(person.names[0] for person in people)
        has_only_elements = b"<!" not in rest and b"<?" not in rest  # A record in a comment is none.
        if are_whole and has_only_elements and xml_elements.is_well_formed(rest):
            batch = dblp_xml_reader.read(rest, entities, encoding)
            if not batch.problems:  # Only the whole chunk can give a problem its line.
                batch.add_all([*map(with_title_typeset, papers), *people])
                batch.lines = data.count(b"\n")
                return batch
    return dblp_xml_reader.read(data, entities, encoding)


def _take(pattern: re.Pattern[str], text: str) -> tuple[list[list[str]], str]:
    """What each group of the pattern caught in all its matches, and the text without the matches."""
    parts, step = pattern.split(text), pattern.groups + 1
    return [parts[group::step] for group in range(1, step)], "".join(parts[::step])


def _paper(
    tag: str,
    modified: str,
    key: str,
    publtype: str | None,
    authors: str,
    title: str,
    pages: str | None,
    year: str | None,
    volume: str | None,
    number: str | None,
    month: str | None,
    journal: str | None,
    booktitle: str | None,
    crossref: str | None,
    editions: str | None,
    streams: str | None,
) -> Publication:
    marks = publtype.lower() if publtype else ""
    doi, url, links, open_url = _links(editions) if editions else ("", "", (), "")
    return Publication(  # With more keywords than these, Python would make a dictionary of them for each call.
        key,
        FROM_DBLP,
        dblp_xml_reader.type_of(tag, marks, key),
        clean_title(title),
        _signatures(authors),
        _year_in(year) if year else None,
        _clean_common(journal or booktitle or ""),
        clean_pages(pages) if pages else "",
        doi,
        url,
        part_of=crossref.strip() if crossref else "",
        modified=modified,
        volume=_clean_common(volume) if volume else "",
        number=_clean_common(number) if number else "",
        links=links,
        month=month_in(month) if month else None,
        withdrawn="withdrawn" in marks,
        open_url=open_url,
        joint_venues=joint_venues(key, map(str.strip, _STREAM.findall(streams))) if streams else (),
    )


def _signatures(authors: str) -> tuple[Signature, ...]:
    found = _AUTHOR.findall(authors)
    if authors.isascii():  # Then the pattern has shown that each name is clean.
        return tuple([Signature(name, "", orcid) for orcid, name in found])
    return tuple([Signature(name, "", orcid) for orcid, text in found if (name := clean(text))])


def _links(editions: str) -> tuple[str, str, tuple[str, ...], str]:
    """The `doi`, `url`, `links` and `open_url` of a run of `ee` elements that lacks its first and last tag's name."""
    if editions[0] == ">" and "<" not in editions:
        url = editions[1:].strip()
        doi = bare_doi(url)
        return doi, "" if doi else url, (), ""
    urls, open_url = [], ""
    for access, text in _LINK.findall(editions):
        urls.append(text.strip())
        if not open_url and "oa" in access.split():
            open_url = urls[-1]
    return *sort_links(urls), open_url


def _person(modified: str, pid: str, name: str) -> Person:
    return Person(f"homepages/{pid}", (clean(name),), pid, modified)
