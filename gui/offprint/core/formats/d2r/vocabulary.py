"""Map resources in the vocabulary of L3S's D2R server (Dublin Core, SWRC, FOAF) to records."""

from collections.abc import Callable

from offprint.core.formats.rdf.dblp_schema import Identify
from offprint.core.formats.rdf.graph import NAMES, Properties, text_of, texts_of
from offprint.core.formats.rdf.terms import is_literal, value
from offprint.core.records.author_order import arrange
from offprint.core.records.identifiers import bare_doi, dblp_key, sort_links
from offprint.core.records.model import TYPES, Origin, Publication, Signature
from offprint.core.records.text import clean, clean_pages, clean_title, month_in, year_in

# The predicates that each field is read from, best first.
FIELDS = {
    "title": ("dc:title", "rdfs:label"),
    "type": ("rdf:type",),
    "authors": ("dc:creator", "foaf:maker"),
    "editors": ("swrc:editor",),
    "year": ("dcterms:issued", "swrc:year", "dc:date"),
    "month": ("swrc:month",),
    "venue": ("swrc:journal", "swrc:series"),
    "book_title": ("swrc:booktitle",),
    "part_of": ("dcterms:partOf", "dcterms:isPartOf"),
    "volume": ("swrc:volume",),
    "number": ("swrc:number",),
    "pages": ("swrc:pages",),
    "doi": ("dc:identifier", "foaf:homepage"),
    "url": ("foaf:homepage",),
    "publisher": ("dc:publisher", "swrc:publisher"),
    "isbn": ("swrc:isbn",),
    "school": ("swrc:school",),
}
SIGNS = frozenset({"dc:title", "dc:creator", "foaf:maker", "dc:identifier", "dcterms:issued", "swrc:pages"})
_CLASSES = {"inbook": "incollection", "masterthesis": "mastersthesis", "technicalreport": "techreport"}


def stated_key(found: Properties) -> str:
    """The key in `dc:identifier "DBLP KEY"`."""
    identifiers = texts_of(found, "dc:identifier")
    return next((text[5:].strip() for text in identifiers if text[:5].upper() == "DBLP "), "")


def _type(found: Properties) -> str:
    types = []
    for term in found.get("rdf:type", ()):
        prefix, _, name = NAMES[term].partition(":")
        if prefix == "swrc":
            types.append(_CLASSES.get(name.lower(), name.lower()))
    return min(TYPES.keys() & types, default="misc")


def publication(key: str, found: Properties, identify: Identify, label: Callable[[str], str]) -> Publication:
    """The record that a resource's properties describe.

    `identify` names a person and `label` a journal, both of which the record only refers to.
    """

    def people(field: str) -> set[Signature]:
        return {identify(term) for name in FIELDS[field] for term in found.get(name, ())}

    def text(field: str) -> str:
        return text_of(found, *FIELDS[field])

    authors, order = arrange(key, people("authors"))
    # The https://doi.org link is sound; the identifier and the dx.doi.org link are mangled, but can be undone.
    pages = sorted(texts_of(found, "foaf:homepage"), key=lambda url: not url.startswith("https://doi.org/"))
    stated = [doi for text in texts_of(found, "dc:identifier") if (doi := bare_doi(text))]
    doi, url, links = sort_links(pages, "" if any(map(bare_doi, pages)) else min(stated, default=""))
    journal = min(found.get("swrc:journal", ['""']))
    return Publication(
        key,
        Origin.D2R.value,
        type=_type(found),
        title=clean_title(text("title")),
        authors=authors,
        order=order,
        editors=tuple(sorted(people("editors"), key=lambda editor: editor.name)),
        year=year_in(text("year")),
        month=month_in(text("month")),
        venue=clean(value(journal)) if is_literal(journal) else label(journal),
        series=min((clean(value(term)) for term in found.get("swrc:series", ()) if is_literal(term)), default=""),
        part_of=dblp_key(text("part_of")),
        pages=clean_pages(text("pages")),
        doi=doi,
        url=url,
        links=links,
        book_title=text("book_title"),
        volume=text("volume"),
        number=text("number"),
        publisher=text("publisher"),
        isbn=text("isbn"),
        school=text("school"),
    )
