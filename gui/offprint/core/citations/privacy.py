"""Reduce a record to what a citation needs, before it leaves the user's own files.

Each format has a list of the fields that cite a work. Any other field is taken to be private.
"""

import json
import re
from collections.abc import Sequence
from operator import attrgetter

from msgspec.structs import replace

from offprint.core.formats.as_typed import BLOCK_HEAD
from offprint.core.formats.batch import Batch
from offprint.core.formats.bibtex.entries import entries
from offprint.core.formats.bibtex.syntax import BibSyntaxError, end_of_group, read_block
from offprint.core.formats.latex.reader import verbatim
from offprint.core.formats.ris.reader import TAG
from offprint.core.records.model import BIBTEX, CSL_JSON, RIS, Origin, OwnEntry, Publication

# BibTeX's `note` is here because every style prints it, as in "To appear". The notes of RIS and CSL are the reader's.
_BIBTEX_FIELDS = """
    author editor editora editorb editorc editortype editoratype editorbtype editorctype bookauthor translator
    annotator commentator introduction foreword afterword holder collaboration nameaddon shortauthor shorteditor
    title subtitle titleaddon shorttitle booktitle booksubtitle booktitleaddon maintitle mainsubtitle maintitleaddon
    journal journaltitle journalsubtitle journaltitleaddon shortjournal issuetitle issuesubtitle eventtitle
    eventtitleaddon eventdate venue series shortseries origtitle origdate origlanguage origlocation origpublisher
    year month day date issue_date pubstate volume volumes part number issue chapter edition version type entrysubtype
    pages pagetotal numpages pagination bookpagination articleno eid article-number art_number article_number paper
    publisher organization institution school department address location howpublished note addendum language
    doi url ee urldate lastaccessed lastchecked isbn issn isrn isan ismn iswc pmid pmcid biburl bibsource
    eprint eprinttype eprintclass archiveprefix primaryclass nationality assignee yearfiled monthfiled dayfiled
    crossref xref xdata ids entryset related relatedtype relatedstring key label shorthand options langid langidopts
    hyphenation presort sortkey sortname sorttitle sortyear
"""
_RIS_TAGS = """
    TY ID AU A1 A2 A3 A4 ED TI T1 T2 T3 CT BT ST JF JO JA J1 J2 PY Y1 Y2 DA VL NV IS CP M1 M3 SP EP SE C7 PB CY PP ET
    LA DO SN AN UR
"""
_CSL_VARIABLES = """
    id citation-key citation-label type author editor translator container-author collection-editor compiler director
    editorial-director illustrator interviewer organizer original-author recipient reviewed-author chair contributor
    title subtitle title-short shortTitle container-title container-title-short journalAbbreviation collection-title
    volume-title part-title reviewed-title original-title event event-title event-place event-date issued accessed
    original-date status volume number-of-volumes issue number article-number collection-number chapter-number part
    section supplement edition version genre medium page page-first number-of-pages publisher publisher-place
    original-publisher original-publisher-place authority jurisdiction language DOI URL ISBN ISSN PMID PMCID
"""
_CITING = {BIBTEX: set(_BIBTEX_FIELDS.split()), RIS: set(_RIS_TAGS.split()), CSL_JSON: set(_CSL_VARIABLES.split())}
_LINK_FIELDS = {"url", "ee", "biburl", "UR", "URL"}

_PUBLIC_LINK = re.compile(
    r"(?i)(?:https?|ftps?)://|(?:doi|urn|arxiv|hdl):|[\w-]++(?:\.(?!(?:pdf|ps|djvu|docx?|html?|txt)$)[\w-]++)++(?:/|$)"
)
_FILE_PATH = re.compile(r"(?i)\bfile:[/\\]|(?<![^\s{(:])(?:~?/[\w.-]++/\w|~/\w|[a-z]:[/\\]++\w[\w ]*+[/\\.])")
# What reference managers and databases put in a BibTeX note, where it stands among the reader's own remarks.
_MANAGERS_NOTE = re.compile(
    r"""(?ix) \b(?:cited\ by:?\ ?\d|times\ cited|export\ date|cited\ references?\ count|\d\ citations|rayyan|todo\b)
      | (?:^|[\s{])(?:\\?_eprint|zscc|tex\.\w+|citation\ key|read\\?_status|publisher|place|event-place|conference\ name
        |google-books-id|num\ pages|notes?|comments?|tags|rating|tl;?dr)\}?:
      | \n\s*\n"""
)
# A reader speaks in the first person, asks, judges, or reminds themselves.
_READERS_NOTE = re.compile(
    r"""(?x) [?!](?:\s|$) | (?<!Part\ )\bI(?:\ [a-z]|'[mdv]) | (?i:(?<!\\)\b(?:
        me|my|we|our|ask(?:ed)?|(?:re|un)?read|skim(?:med)?|check|cite|compare|fixme|maybe|perhaps|probably|should|must
        |don'?t|good|great|nice|bad|weak|poor|wrong|flawed|dubious|boring|useful|interesting|important|(?:ir)?relevant
        |private|confidential|secret|reviewer|reviewed\ (?:this|it)|rejected
      )\b(?!\ (?:communication|correspondence)))"""
)
# What a note may add to the reference of a work that its other fields already place.
_PUBLISHING_NOTE = re.compile(
    r"""(?ix) \d{4} | ^[\W\d]*$ | \\cite | \b(?:
        appear|accept|submit|press\b|forthcoming|preparation|under\ review|publi|(?:pre|re)?print|present|withdrawn
        |retract|errat|correct|revis|version|edit|translat|origin|extended|supplement|append|special|issue|volume
        |series|article|chapter|pages?\b|pp\b|no\.|abstract|poster|oral|spotlight|keynote|invited|award|equal
        |(?:best|short|demo)\ paper|(?:fore|after)word|preface|proceed|conference|workshop|symposium|journal
        |thesis|dissertation|report|manuscript|availab|access|retriev|online|arxiv|doi|isbn|issn|url
        |in\ \w+(?:ese|ish|an|ch|ic|eek)\b
      )"""
)
_PLACED_TYPES = ("article", "inproceedings", "conference", "incollection", "inbook", "book", "proceedings")
_LONGEST_NOTE = 300  # More is a summary or a review, and not meant for a list of references.
_COMMENT = re.compile(r"(?<!\s)\s*+%[^\r\n]*+")
_COMMENT_OR_GROUP = re.compile(r'[%{"]')


def without_private_text(record: Publication) -> Publication:
    """The record with no comments, annotations, keywords or paths of files, in its entry either."""
    if record.origin != Origin.BIBTEX and not record.entry and _is_public("url", record.url):
        return record
    is_cited_with_note = record.is_local and not (record.entry and record.entry.format in (RIS, CSL_JSON))
    head = BLOCK_HEAD.match(record.entry.text) if record.entry else None
    kind = head["type"].lower() if head else record.type
    return replace(
        record,
        title="Untitled" if _FILE_PATH.match(record.title) else record.title,  # It stood in for a missing title.
        url=record.url if _is_public("url", record.url) else "",
        links=tuple(link for link in record.links if _is_public("url", link)),
        note=record.note if is_cited_with_note and _is_public_note(record.note, kind) else "",
        extras=tuple(extra for extra in record.extras if _is_citing(BIBTEX, *extra.split("=", 1))),
        entry=_public_entry(record.entry) if record.entry else None,
    )


def _is_public_note(note: str, kind: str) -> bool:
    """Whether the note of this kind of work is for a list of references. One of a `@misc` may be all that places it."""
    text = re.sub(r"\S*://\S*", "URL", note)
    if len(text) > _LONGEST_NOTE or _MANAGERS_NOTE.search(text) or _READERS_NOTE.search(text):
        return False
    return _is_public("note", note) and (kind not in _PLACED_TYPES or bool(_PUBLISHING_NOTE.search(text)))


def _is_public(field: str, value: str) -> bool:
    """Whether a field's value leads to no file on the user's computer."""
    if field in _LINK_FIELDS and value and not _PUBLIC_LINK.match(verbatim(value)):
        return False
    return field.lower().endswith("title") or not _FILE_PATH.search(value)


def _is_citing(format_name: str, field: str, value: str) -> bool:
    return field in _CITING[format_name] and _is_public(field, value)


def _public_entry(entry: OwnEntry) -> OwnEntry:
    text, definitions = entry.text, entry.definitions
    if entry.format == BIBTEX:
        text, definitions = public_bibtex(text, definitions)
    elif entry.format == RIS:
        text = _public_ris(text)
    elif entry.format == CSL_JSON:
        text = _public_csl_json(text)
    parents = tuple(map(without_private_text, entry.parents))
    return OwnEntry(entry.format, text, definitions, parents, entry.repeats_key, entry.abstract)


def public_bibtex(text: str, blocks: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    """An entry's text with only its citing fields, and those of its strings and preambles that these need."""
    definitions = "".join(f"{_without_comments(block)}\n" for block in blocks)
    source = definitions + _without_comments(text)
    typed = entries(source, Batch())[-1]
    for field in sorted((*typed.fields.values(), *typed.repeats), key=attrgetter("start"), reverse=True):
        is_private_note = field.name == "note" and not _is_public_note(field.latex, typed.type)
        if is_private_note or not _is_citing(BIBTEX, field.name, field.latex):
            source = source[: field.name_start].rstrip().removesuffix(",") + source[field.end :]
    public = entries(source, Batch())[-1] if definitions else typed
    return source[len(definitions) :], public.strings + public.preambles


def _without_comments(block: str) -> str:
    """An `@` block without the `%` comments between its fields. A `%` within a value is part of that."""
    head = BLOCK_HEAD.match(block)
    if "%" not in block or not head:
        return block
    read = read_block(block, head["type"].lower(), head.start("opening"))
    position = head.end()
    if key := re.compile(rf"\s*+{re.escape(read.key)}").match(block, position):  # A key may have a `%`.
        position = key.end()
    pieces = [block[:position]]
    for field in read.fields:
        value = block[field.start : field.end]
        if "#" in value:  # There may be comments between its parts.
            value = _without_comments_between_parts(value)
        pieces += [_COMMENT.sub("", block[position : field.start]), value]
        position = field.end
    return "".join(pieces) + _COMMENT.sub("", block[position:])


def _without_comments_between_parts(value: str) -> str:
    position = 0
    while found := _COMMENT_OR_GROUP.search(value, position):
        position = found.start()
        if found[0] == "%":
            value = value[:position] + _COMMENT.sub("", value[position:], count=1)
        else:
            try:
                position = end_of_group(value, position)
            except BibSyntaxError:  # A backslash was meant to hide a brace.
                break
    return value


def _public_ris(text: str) -> str:
    """The entry with only the lines of its citing tags. `C3` names a paper's proceedings, but is else a free field."""
    *lines, end = text.split("\n")
    is_conference_paper = re.search(r"(?i)\b(?:CONF|CPAPER)\b", lines[0]) if lines else None
    kept = []
    tag = ""
    for line in lines:
        if found := TAG.match(line):
            tag = found[1]
        value = line[found.end() :] if found else line
        if _is_citing(RIS, "T2" if tag == "C3" and is_conference_paper else tag, value.strip()):
            kept.append(line)
    return "\n".join([*kept, re.sub(r"(?<=[-–—] ).*", "", end)])


def _public_csl_json(text: str) -> str:
    item = json.loads(text, strict=False)
    kept = {name: value for name, value in item.items() if _is_citing(CSL_JSON, name, str(value))}
    return text if kept == item else json.dumps(kept, ensure_ascii=False, indent=2).encode(errors="replace").decode()
