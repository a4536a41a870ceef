"""Read the ordinary records of dblp's XML dump with one pattern, and without an element for each field.

A record is ordinary if the pattern alone proves it well formed: it has only the common fields, each once, and no
markup or reference in their text. What is left goes to `reader`, which gives the same claims for any record.
"""

import re
from functools import lru_cache
from html.entities import name2codepoint
from itertools import islice, repeat

import numpy as np

from offprint.core.formats.batch import NOTE_KEYS, Batch, with_title_typeset
from offprint.core.formats.dblp_xml import reader as dblp_xml_reader
from offprint.core.formats.dblp_xml import xml_elements
from offprint.core.records.identifiers import bare_doi, joint_venues, sort_links
from offprint.core.records.model import FROM_DBLP, Claim, Person, Publication, Signature
from offprint.core.records.text import clean, clean_each, clean_pages, finished_title, month_in, year_in

_REFERENCE = re.compile(r"&(?:#?[A-Za-z0-9]++;)?")
_UNRESOLVED = "<&"  # Stands for an ampersand for a while. The pattern then need only look for the next `<`.
_CHARACTERS = {f"&{name};": chr(code) for name, code in name2codepoint.items() if code > 127} | {"&apos;": "'"}
_CHARACTERS |= {f"&#{code};": chr(code) for code in range(160, 256)}
_NO_CHARACTER = re.compile(rb"\xef\xbf[\xbe\xbf]")  # U+FFFE and U+FFFF, which XML forbids.

# Lengths and repeats are bounded, so that an ordinary record is within every limit.
_TEXT = r"[^<]{0,5000}+"
_VALUE = r"[ !#-%'-;=?-~]{0,500}+"  # Printable ASCII, without quotes or markup.
_WORD = r"[!#-%'-;=?-~]{1,500}+"  # Nor a space.
_SPACE = r"[ \t\n]*+"
# The groups are numbered as `_paper` takes its arguments. `(?(7)(?!))` fails if group 7 has caught a field before.
_PAPER = re.compile(
    rf'<(article|inproceedings|incollection) mdate="({_VALUE})" key="(?!homepages/|{NOTE_KEYS})({_WORD})"'
    rf'(?: publtype="({_VALUE})")?>{_SPACE}'
    rf'((?:<author(?:>| orcid="{_VALUE}">){_TEXT}</author>{_SPACE}){{0,1000}}+)'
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
_AUTHOR = re.compile(r'<author(?: orcid="([^"]*+)")?>([^<]*+)[^>]*+>[^<]*+')
_LINK = re.compile(r'(?:^|<ee)(?:>| type="([^"]*+)">)([^<]*+)')
_STREAM = re.compile(r"(?:^|<stream>)([^<]*+)")

# For fields that have few distinct values.
_clean_common = lru_cache(maxsize=1 << 15)(clean)
_year_in = lru_cache(maxsize=1 << 10)(year_in)


def read(data: bytes, entities: dict[str, str], encoding: str = "") -> Batch:
    """What `reader.read` gives for a chunk, in another order, and far sooner where it is laid out as the dump is."""
    codes = np.frombuffer(data, np.uint8)
    lines, tabs, controls = map(np.count_nonzero, (codes == ord("\n"), codes == ord("\t"), codes < ord(" ")))
    is_sound_text = controls == lines + tabs and b"]]>" not in data
    is_decodable = data.isascii() or (not encoding and not _NO_CHARACTER.search(data))
    if not entities and is_sound_text and is_decodable:
        text = _REFERENCE.sub(lambda found: _CHARACTERS.get(found[0]) or _UNRESOLVED + found[0][1:], data.decode())
        paper_columns, text = _take(_PAPER, text)
        person_columns, text = _take(_PERSON, text)
        rest = text.replace(_UNRESOLVED, "&").encode("ascii", "xmlcharrefreplace")
        has_only_elements = b"<!" not in rest and b"<?" not in rest  # A record in a comment is none.
        claims = _claims(paper_columns, person_columns)
        if claims is not None and has_only_elements and xml_elements.is_well_formed(rest):
            batch = dblp_xml_reader.read(rest, entities, encoding)
            if not batch.problems:  # Only the whole chunk can give a problem its line.
                batch.add_all(claims)
                batch.lines = int(lines)
                return batch
    return dblp_xml_reader.read(data, entities, encoding)


def _take(pattern: re.Pattern[str], text: str) -> tuple[list[list[str]], str]:
    """What each group of the pattern caught in all its matches, and the text without the matches."""
    parts, step = pattern.split(text), pattern.groups + 1
    return [parts[group::step] for group in range(1, step)], "".join(parts[::step])


def _claims(paper_columns: list[list[str]], person_columns: list[list[str]]) -> list[Claim] | None:
    """The papers and people that the patterns caught; None if a title or a name is empty."""
    tags, dates, keys, publtypes, bylines, titles, *other_fields = paper_columns
    (orcids, names), _ = _take(_AUTHOR, "".join(bylines))
    names, titles = clean_each(names), list(map(finished_title, clean_each(titles)))
    modified, pids, main_names = person_columns
    main_names = clean_each(main_names)
    if not (all(names) and all(titles) and all(main_names)):
        return None
    signatures = map(Signature, names, repeat(""), [orcid or "" for orcid in orcids])
    authors = [tuple(islice(signatures, byline.count("</"))) for byline in bylines]
    papers = map(_paper, tags, dates, keys, publtypes, authors, titles, *other_fields)
    return [*map(with_title_typeset, papers), *map(_person, modified, pids, main_names)]


def _paper(
    tag: str,
    modified: str,
    key: str,
    publtype: str | None,
    authors: tuple[Signature, ...],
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
        title,
        authors,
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
    return Person(f"homepages/{pid}", (name,), pid, modified)
