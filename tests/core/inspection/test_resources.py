import pytest
import rdflib
from rdflib.compare import isomorphic

from offprint.core.formats.rdf.converted import record_iri
from offprint.core.formats.rdf.terms import expand
from offprint.core.formats.rdf.writer import SYNTAXES, serialise
from offprint.core.inspection import resources
from offprint.core.inspection.provenance import trace
from offprint.core.inspection.resources import Place, look_up
from tests import samples
from tests.places import BASTOUL, CASTRO, shared
from tests.samples import keys, record, xml


@pytest.mark.filterwarnings(
    "ignore:.*deprecated:DeprecationWarning"
)  # rdflib's JSON-LD reader uses its own old classes.
@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.slow
def test_every_syntax_is_isomorphic_to_what_was_read(load, monkeypatch, syntax):
    monkeypatch.setattr(rdflib, "NORMALIZE_LITERALS", False)
    path = shared("rdf/reserialised-records.ttl")
    library, read = load(path), rdflib.Graph().parse(data=path.read_bytes())
    for key in keys(library):
        triples = [fact.triple for fact in look_up(library, Place(record_iri(key))).facts]
        written = rdflib.Graph().parse(data=serialise(triples, syntax), format=syntax)
        assert isomorphic(written, read.cbd(rdflib.URIRef(triples[0][0][1:-1])))


def test_two_files_keep_their_blank_nodes_apart(load):
    text = samples.ntriples("conf/x/A", "T", "Al Abel")
    facts = look_up(load(a=text, b=text.replace("Al Abel", "A. Abel")), Place(record_iri("conf/x/A"))).facts
    assert len({fact.triple[2] for fact in facts if fact.triple[2].startswith("_:")}) == 2


def test_people_venues_blank_nodes_and_other_iris_can_be_followed(sample):
    for term, title in ((expand("authors:Torsten_Hoefler"), "Torsten Hoefler"), (expand("conferences:sc"), "SC")):
        found = look_up(sample, Place(term), 0)
        assert (found.title, {fact.triple[0] for fact in found.incoming}) == (title, {expand(f"publications:{CASTRO}")})
    link = next(fact for fact in look_up(sample, Place(record_iri(BASTOUL))).facts if fact.triple[2].startswith("_:"))
    node = look_up(sample, Place(link.triple[2], link.owner))
    assert ({fact.triple[0] for fact in node.facts}, node.incoming) == ({link.triple[2]}, [link])
    assert len(look_up(sample, Place(expand("swrc:InProceedings")), 0).incoming) == 5


def test_incoming_links_come_in_pages_that_miss_none(load, monkeypatch):
    monkeypatch.setattr(resources, "PAGE", 4)
    library = load(
        a=xml(
            record("conf/x/0", "Volume", tag="proceedings"),
            *(record(f"conf/x/K{n}", "T", crossref="conf/x/0") for n in range(10)),
        )
    )
    pages = [look_up(library, Place(record_iri("conf/x/0")), page) for page in range(3)]
    assert [(page.pages, len(page.incoming)) for page in pages] == [(3, 4), (3, 4), (3, 2)]
    assert len({fact.triple[0] for page in pages for fact in page.incoming}) == 10
    assert all(fact.converted for fact in pages[0].facts)


def test_a_field_leads_to_its_triples_its_repair_and_any_disagreement(sample):
    authors = trace(sample, sample.get(BASTOUL), "authors")
    assert all(
        witness.repairs == ["C√©dric Bastoul → Cédric Bastoul (UTF-8 was read in another encoding)"] and witness.agrees
        for witness in authors.witnesses
    )
    assert authors.triples < {fact.triple for fact in look_up(sample, Place(record_iri(BASTOUL))).facts}
    title = trace(sample, sample.get(CASTRO), "title")
    assert {witness.file.rpartition(".")[2]: witness.agrees for witness in title.witnesses} == {
        "ttl": True,
        "txt": False,
    }
    assert {predicate for _, predicate, _ in title.triples} == {expand("dc:title"), expand("dblp:title")}


def test_files_that_spell_a_doi_in_different_case_agree(load):
    spellings = {"a": "10.1000/ABC", "b": "10.1000/abc"}
    library = load(
        **{name: xml(record("conf/x/K", "T", ee=f"https://doi.org/{doi}")) for name, doi in spellings.items()}
    )
    assert [witness.agrees for witness in trace(library, library.get("conf/x/K"), "doi").witnesses] == [True, True]
