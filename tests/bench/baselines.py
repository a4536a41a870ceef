"""Other libraries at the same work on the same input, each in its quickest form."""

import gc
import sqlite3
from collections import Counter
from html.entities import name2codepoint
from typing import NamedTuple

import numpy as np
import rdflib
from lxml import etree
from rdflib.plugins.parsers.ntriples import W3CNTriplesParser
from xopen import xopen

from offprint.core.records.text import fold
from offprint.core.search.engine import Engine
from offprint.core.search.requests import Request
from tests.bench.measuring import timed

LXML = f"lxml {etree.__version__} (libxml2 {'.'.join(map(str, etree.LIBXML_VERSION))})"
RDFLIB = f"rdflib {rdflib.__version__}"
FTS5 = f"SQLite {sqlite3.sqlite_version} FTS5"

PAGE_ROWS = 50
_CHUNK_BYTES = 1 << 16


def unpack(path):
    """Decompress a file and discard its contents."""
    with xopen(path, "rb", threads=0) as file:
        while file.read(_CHUNK_BYTES):
            pass


class _DblpDtd(etree.Resolver):
    """Stands in for dblp.dtd, defining only the entities, such as `&auml;`."""

    def resolve(self, _url, _public_id, context):
        names = name2codepoint.keys() - {"amp", "lt", "gt", "quot"}  # XML itself defines these.
        return self.resolve_string("".join(f'<!ENTITY {name} "&#{name2codepoint[name]};">' for name in names), context)


def lxml_parse(path):
    """Parse a packed dblp XML file, keeping nothing. Returns the number of its records and people."""
    # The root's start is the only event, so no Python runs for a single record.
    parser = etree.XMLPullParser(["start"], tag="dblp", load_dtd=True, resolve_entities=True, remove_blank_text=True)
    parser.resolvers.add(_DblpDtd())
    root, dropped = None, 0
    with xopen(path, "rb", threads=0) as file:
        while chunk := file.read(_CHUNK_BYTES):
            parser.feed(chunk)
            for _event, element in parser.read_events():
                root = element
            dropped += len(root) - 1
            del root[:-1]  # The last record may be unfinished.
    return dropped + len(parser.close())


class _DiscardingSink:
    def triple(self, _subject, _predicate, _value):
        pass


def rdflib_parse(path):
    """Parse a packed N-Triples file, keeping no triple."""
    with xopen(path, "rb", threads=0) as file:
        W3CNTriplesParser(_DiscardingSink()).parse(file)


def rdflib_load_seconds(path):
    """Time loading a packed N-Triples file into a graph that can be queried."""
    gc.collect()  # The memory of an earlier graph is quicker to use than new memory.
    graph = rdflib.Graph()
    gc.disable()  # Collections would only walk the growing graph again and again.
    try:
        with xopen(path, "rb", threads=0) as file:
            return timed(graph.parse, file=file, format="nt", publicID=path.name)
    finally:
        gc.enable()


class Answer(NamedTuple):
    """What a search engine must return for a query."""

    total: int
    years: dict
    types: dict
    venue_counts: np.ndarray
    page: list

    def counts(self):
        """The total and the facet counts, in a form that is equal for engines that found the same records."""
        return self.total, self.years, self.types, Counter(self.venue_counts[self.venue_counts > 0].tolist())


def offprint_search(library, text):
    """Answer a query with a new engine, which has cached no earlier answer."""
    result = Engine(library._index, library.people, library.arrivals, {}).search(Request(text))
    counts = result.count()
    return Answer(len(result.rows), counts.years, counts.types, counts.venues, result.rows.page(0, PAGE_ROWS))


class _Facet:
    """One value for each row, numbered so that NumPy can count them."""

    def __init__(self, values):
        self._values, self._numbers = np.unique(values, return_inverse=True)

    def counts(self, ids):
        return np.bincount(self._numbers.take(ids))

    def counts_by_value(self, ids):
        counts = self.counts(ids)
        present = np.flatnonzero(counts)
        return dict(zip(self._values[present].tolist(), counts[present].tolist(), strict=True))


class Fts5Search:
    """SQLite's full-text index in memory. It gives only row ids, and NumPy counts the facets.

    Rows are numbered in Offprint's default order, newest first, so a page needs no sorting.
    """

    def __init__(self, records):
        self._years = _Facet([record.year for record in records])
        self._types = _Facet([record.type for record in records])
        self._venues = _Facet([record.venue_key for record in records])
        self._database = database = sqlite3.connect(":memory:")
        database.execute("CREATE TABLE papers (id INTEGER PRIMARY KEY, key, title, authors, venue, year, type, doi)")
        database.execute(
            "CREATE VIRTUAL TABLE words USING "
            "fts5(text, content='', detail=none, columnsize=0, prefix='1 2 3 4 5 6', tokenize=ascii)"
        )
        for row, record in enumerate(records):
            authors = ", ".join(person.name for person in record.creators)
            fields = (row, record.key, record.title, authors, record.venue_name, record.year, record.type, record.doi)
            database.execute("INSERT INTO papers VALUES (?, ?, ?, ?, ?, ?, ?, ?)", fields)
            searched = fold(f"{record.title} {authors} {record.venue_name}").decode()
            database.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (row, searched))
        database.execute("INSERT INTO words (words) VALUES ('optimize')")
        database.commit()

    def search(self, text):
        """Answer a query in which every word is a prefix, as it is in Offprint."""
        match = " ".join(f'"{word}"*' for word in text.split())
        # One string of ids reaches NumPy sooner than a Python tuple for each.
        (joined_ids,) = self._database.execute("SELECT group_concat(rowid) FROM words(?)", (match,)).fetchone()
        ids = np.fromstring(joined_ids or "", np.intp, sep=",")
        page_ids = ",".join(map(str, ids[:PAGE_ROWS].tolist()))
        page = self._database.execute(f"SELECT * FROM papers WHERE id IN ({page_ids})").fetchall()
        years, types = self._years.counts_by_value(ids), self._types.counts_by_value(ids)
        return Answer(len(ids), years, types, self._venues.counts(ids), page)

    def close(self):
        self._database.close()
