"""Feed a reader mutated real files: python -m tests.fuzz KIND SECONDS

Bad input may be refused, but must never raise anything else, hang, or give a record that cannot be stored and cited.
"""

import random
import sys
import time
import traceback

from offprint.core.citations.citation import DEFAULTS, Citation
from offprint.core.citations.formats import FORMATS
from offprint.core.errors import OffprintError
from offprint.core.index.orders import ORDERS, sort_key
from offprint.core.rdf.converted import convert
from offprint.core.rdf.graph import by_subject
from offprint.core.readers import (
    bibtex,
    csl_json,
    d2r_pages,
    dblp_xml,
    guards,
    ntriples,
    resources,
    ris,
    search_results,
)
from offprint.core.readers.decoding import text_of
from offprint.core.readers.formats import recognise
from offprint.core.records.model import Publication
from offprint.core.search import query
from offprint.core.storage.store import pack
from tests.places import SHARED

READERS = {
    "bibtex": ("bibtex/hand-kept/*", lambda text: bibtex.read(text, "file")),
    "ris": ("own/*.ris", ris.read),
    "csl": ("own/*.json", csl_json.read),
    "d2r": ("d2r/*", lambda text: d2r_pages.read(text, "file")),
    "xml": ("xml/dump/*", lambda text: dblp_xml.read(text.encode(), guards.declared_entities(text))),
    "nt": ("rdf/*.nt", lambda text: resources.read_whole(by_subject(ntriples.parse(text)[0]), "file")),
    "search": (
        "api/*",
        lambda text: search_results.read_xml(text.encode(), text) if "<hit" in text else search_results.read_json(text),
    ),
}
PIECES = [bytes([code]) for code in b'{}()<>[]"\\$%#&@,;:=~^_|-. \n\r\t\0\xff09'] + [
    piece.encode()
    for piece in [
        r"\ud800",
        r"\U0011FFFF",
        r"&#0;",
        r"&#xD800;",
        r"&x;",
        r"%FF",
        r"_:a",
        r"^^",
        r"\unicode{55296}",
        r"and",
        r"others",
        r"Jr.",
        r"²",
        r"٣",
        r"ﬃ",
        r"𝓁",
        r"null",
        r"[]",
        r"{}",
        r"<i>",
    ]
]
SLOW_SECONDS = 3  # Of processor time.
MOST_CITED = 50  # A mutation may repeat a whole entry 1,500 times, and citing them all would pass for a hang.


def mutated(files, chance):
    whole = chance.choice(files)
    start = chance.choice([0, chance.randrange(len(whole))])
    data = bytearray(whole[start : start + 3_000])
    for _ in range(chance.randint(1, 12)):
        place, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        piece = chance.choice(
            [b"", chance.choice(PIECES), chance.choice(PIECES), data[other : other + chance.randrange(80)]]
        )
        data[place : place + chance.choice([0, 0, 1, 30])] = piece * chance.choice([1] * 30 + [3, 1_500])
    return text_of(bytes(data).decode(errors="replace").encode())


def exercise(read, text):
    query.parse(text[:200])
    batch = read(text)
    pack(batch.claims, batch.triples)
    for claim in batch.claims[:MOST_CITED]:
        convert(claim)
        if isinstance(claim, Publication) and claim.title:
            for order in ORDERS:
                sort_key(order, claim)
            for name in ("bibtex", "biblatex", "ris", "csl-json", "markdown", "lncs"):
                try:
                    "".join(FORMATS[name].write([Citation(claim, "key")], DEFAULTS)).encode()
                except OffprintError as error:
                    raise AssertionError(error) from error
    recognise(text)


def main(kind, seconds, seed=1):
    pattern, read = READERS[kind]
    files, chance = [path.read_bytes() for path in sorted(SHARED.glob(pattern))], random.Random(int(seed))
    end, faults, runs = time.monotonic() + float(seconds), set(), 0
    while time.monotonic() < end:
        start = time.process_time()
        text, fault, runs = mutated(files, chance), "", runs + 1
        try:
            exercise(read, text)
        except OffprintError:
            pass
        except Exception:
            fault = traceback.format_exc(-3)
        fault = fault or f"slow\n{text[:3000]!r}" * (time.process_time() - start > SLOW_SECONDS)
        if fault and (place := fault.strip().rpartition("\n")[0]) not in faults:
            faults.add(place)
            print(f"run {runs}: {fault}", flush=True)
    print(f"{kind}: {runs:,} inputs, {len(faults)} faults")
    return len(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
