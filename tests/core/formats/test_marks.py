"""What dblp says about a record or a person, beyond its fields."""

import json

import pytest
from msgspec.structs import replace

from tests.samples import D, bibtex, keys, ntriples, record, xml

KEY = "conf/x/Abel21"
SUBJECT = f"<https://dblp.org/rec/{KEY}>"
IS_A = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
PLAIN = record(KEY, "Sparse Sums", "Al Abel", booktitle="X")
HIT = {"key": KEY, "title": "Sparse Sums.", "authors": {"author": "Al Abel"}, "year": "2021", "venue": "X"}


@pytest.mark.parametrize(
    "text",
    [
        xml(PLAIN.replace(" key=", ' publtype="informal withdrawn" key=')),
        ntriples(KEY, "Sparse Sums", "Al Abel") + f"{SUBJECT} {IS_A} <{D}Withdrawn> .\n",
        bibtex(KEY, "Sparse Sums", "Al Abel").replace("year", "note = {Withdrawn.}, year"),
        json.dumps({"result": {"hits": {"hit": [{"info": HIT | {"type": "Withdrawn Items"}}]}}}),
    ],
    ids=["xml", "rdf", "bibtex", "search"],
)
@pytest.mark.slow
def test_a_withdrawn_paper_is_marked_and_warned_of(load, offprint, tmp_path, text):
    library = load(marked=text, unmarked=xml(PLAIN, record("conf/x/B", "Other", "Bo Moss")))
    assert keys(library, "is:withdrawn") == [KEY]
    assert "[Withdrawn] Sparse Sums" in offprint("search", "sums").out
    assert [line["withdrawn"] for line in offprint("search", "--sort", "key", "--format", "jsonl").lines] == [
        True,
        False,
    ]
    for name in ("apa", "bibtex-condensed", "bibtex"):
        cited = offprint("cite", KEY, "--format", name)
        assert (cited.status, cited.err) == (0, f"offprint: {KEY} has been withdrawn.\n")
    assert "note         = {Withdrawn.}" in cited.out
    (tmp_path / "paper.bib").write_text("@inproceedings{a, title={Sparse Sums}, author={Al Abel}, year=2021}")
    checked = offprint("check", tmp_path / "paper.bib", "--json")
    assert (checked.json[0]["withdrawn"], "a cites conf/x/Abel21, which has been withdrawn" in checked.err) == (
        True,
        True,
    )


@pytest.mark.parametrize(
    "text",
    [
        '<dblp><www key="homepages/1/2" publtype="disambiguation"><author>Al Abel</author></www></dblp>',
        f"<https://dblp.org/pid/1/2> {IS_A} <{D}AmbiguousCreator> .\n"
        f'<https://dblp.org/pid/1/2> <{D}primaryCreatorName> "Al Abel" .\n',
    ],
    ids=["xml", "rdf"],
)
def test_a_page_that_pools_namesakes_says_so(load, offprint, text):
    load(person=text, papers=xml(PLAIN, record("conf/x/B", "Other", "Bo Moss")))
    pooled, single = (offprint("author", name, "--json") for name in ("Al Abel", "Bo Moss"))
    assert (pooled.json["pooled"], "pools several people" in pooled.err) == (True, True)
    assert (single.json["pooled"], single.err) == (False, "")


@pytest.mark.parametrize(
    ("label", "current"),
    [("since 2010", True), ("2010-", True), ("2010 - present", True), ("former", False), ("PhD 2008", False),
     ("2006-2010", False), ("until 2007", False), ("from 2001 to 2003", False)],
)  # fmt: skip
def test_a_current_affiliation_comes_first(load, offprint, label, current):
    notes = f'<note type="affiliation" label="former">Old</note><note type="affiliation" label="{label}">This</note>'
    load(a=xml(PLAIN, f'<www key="homepages/1/2"><author>Al Abel</author>{notes}</www>'))
    assert offprint("author", "Al Abel", "--json").json["affiliations"][0] == ("This" if current else "Old")


@pytest.mark.parametrize(
    "text",
    [
        xml(PLAIN.replace("<title>", "<stream>streams/conf/x</stream><stream>streams/conf/yy</stream><title>")),
        ntriples(KEY, "Sparse Sums", "Al Abel")
        + f"{SUBJECT} <{D}publishedInStream> <https://dblp.org/streams/conf/yy> .\n",
    ],
    ids=["xml", "rdf"],
)
def test_each_venue_of_a_joint_event_finds_and_counts_its_papers(load, offprint, text):
    library = load(joint=text, other=xml(record("conf/x/B", "Other", "Bo Moss", booktitle="X")))
    for search in ("venue:yy", "venue:conf/yy", "https://dblp.org/streams/conf/yy"):
        assert keys(library, search) == [KEY]
    assert (len(keys(library, "venue:x")), keys(library, "-venue:yy")) == (2, ["conf/x/B"])
    assert offprint("facets", "venue:yy").json["venue"] == {"X": 2, "YY": 1}
    assert "streams/conf/yy>" in offprint("triples", KEY).out


def test_the_open_edition_is_kept(load):
    editions = '<ee>https://doi.org/10.1000/a</ee><ee type="archive oa">https://example.org/a.pdf</ee><title>'
    library = load(a=xml(PLAIN.replace("<title>", editions), record("conf/x/B", "Other", ee="https://example.org/b")))
    assert (keys(library, "is:open"), library.get(KEY).open_url) == ([KEY], "https://example.org/a.pdf")


def test_a_habilitation_is_no_phd_thesis(load, offprint):
    thesis = record("phd/hal/Abel21", "Sums", "Al Abel", tag="phdthesis", school="Lyon")
    load(a=xml(thesis.replace(" key=", ' publtype="habil" key=')))
    assert "\tHabilitation thesis\t" in offprint("search").out
    for name in ("bibtex", "biblatex", "csl-json", "apa"):
        assert "Habilitation thesis" in offprint("cite", "phd/hal/Abel21", "--format", name).out


def test_a_source_of_an_older_reader_asks_to_be_read_again(load, folder, offprint, tmp_path):
    manifest = load(a=xml(PLAIN)).manifest
    sources = tuple(replace(source, reader_version=1) for source in manifest.sources)
    with folder.job() as job, folder.locked():
        folder.write_manifest(replace(manifest, sources=sources), job)
    assert "again may add" in offprint("sources").out
    offprint("import", tmp_path / "a")
    assert "again" not in offprint("sources").out
