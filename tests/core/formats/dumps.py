"""Hold the quick readers of dblp's dumps to the general ones."""

from collections import Counter

from offprint.core.formats.dblp_xml import reader as dblp_xml_reader
from offprint.core.formats.dblp_xml import xml_dump
from offprint.core.formats.rdf import ntriples, ntriples_dump
from offprint.core.formats.rdf import reader as rdf_reader
from offprint.core.formats.rdf.terms import from_lines


def assert_xml_readers_agree(data, encoding=""):
    quick, general = xml_dump.read(data, {}, encoding), dblp_xml_reader.read(data, {}, encoding)
    assert Counter(quick.claims) == Counter(general.claims)
    assert (quick.problems, quick.skipped, quick.lines) == (general.problems, general.skipped, general.lines)


def assert_ntriples_readers_agree(text):
    """A chunk may leave a resource for later, as strays. Either way no triple is lost, and a claim is the same."""
    quick = ntriples_dump.read(text, "dump.nt")
    triples, problems = ntriples.parse(text)
    general = rdf_reader.read_part(triples, "dump.nt", short_lines=False, paragraphs=text.endswith("\n\n"))
    assert _all_triples(quick) == _all_triples(general)
    if _is_grouped(text) and general.claims:
        assert Counter(quick.claims) == Counter(general.claims)
        assert quick.problems == general.problems + problems
    return quick


def _all_triples(batch):
    triples = set(batch.strays)
    for lines in batch.triples:
        triples.update(from_lines(lines))
    return triples


def _is_grouped(text):
    """Whether each subject keeps to one paragraph. If not, the import gathers its parts after all chunks are read."""
    paragraphs_by_subject = Counter()
    for paragraph in text.split("\n\n"):
        paragraphs_by_subject.update({subject for subject, _, _ in ntriples.parse(paragraph)[0]})
    return max(paragraphs_by_subject.values(), default=1) == 1
