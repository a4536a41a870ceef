from datetime import timedelta

import pytest

from offprint.core.library import opening
from offprint.core.records.merge import Correction
from tests.samples import keys, record, xml
from tests.services import LAST_MONTH

PREPRINT, PAPER = "journals/corr/abs-2101-00001", "conf/sc/Bell22"


def papers(*names):
    return [record(f"conf/sc/{name}", f"Tensors of {name}", "Al Abel") for name in names]


def new(folder):
    return sorted(key.removeprefix("conf/sc/") for key in keys(opening.open_library(folder), "is:new"))


@pytest.mark.slow
def test_the_next_release_brings_new_records_unread_counts_and_updates(
    services, offprint, folder, session, monkeypatch
):
    monkeypatch.setattr("offprint.core.catalog.importing.importer.LARGE_RECORDS", 2)
    title = "Sparse Graph Kernels at Scale"
    preprint = record(PREPRINT, title, "Bo Bell", journal="CoRR")
    services.publish(xml(preprint, *papers("A", "B", "Gone")), (LAST_MONTH - timedelta(days=5)).replace(day=1))
    offprint("get")
    offprint("list", "Thesis", "--add", PREPRINT, "conf/sc/B")
    session.lists.edit(lambda before: before.with_search("Abel", "author:abel").with_search("None", "zzz"))
    assert offprint("news", "--json").json == {"new": 0, "searches": {"Abel": 0, "None": 0}, "updates": []}

    withdrawn = papers("B")[0].replace(" key=", ' publtype="withdrawn" key=')
    services.publish(xml(preprint, withdrawn, record(PAPER, title, "Bo Bell", year=2022), *papers("A", "C")))
    told = offprint("get").err
    assert "2 new records" in told
    assert "A preprint in your lists has been published. A paper in your lists has been withdrawn." in told
    session.correct("conf/sc/C", Correction({"title": "Corrected"}))
    assert (folder.manifest().sources[0].large, new(folder)) == (True, ["Bell22", "C"])
    assert offprint("news", "--mark-read").out.splitlines()[1:] == [
        "Abel: 1 unread",
        "None: 0 unread",
        f"{PREPRINT} has been published as {PAPER}",
        "conf/sc/B has been withdrawn",
    ]
    assert offprint("news", "--json").json == {"new": 2, "searches": {"Abel": 0, "None": 0}, "updates": []}


@pytest.mark.slow
def test_only_what_a_replacement_adds_to_the_library_is_new(load, folder, session, tmp_path, offprint):
    load(**{"main.xml": xml(*papers("A")), "other.xml": xml(*papers("Known"))})
    session.lists.edit(lambda before: before.with_search("All", "tensors"))
    assert new(folder) == []
    load(**{"main.xml": xml(*papers("A", "B", "Known"))})
    load(tmp_path / "main.xml")
    assert new(folder) == ["B"]

    offprint("news", "--mark-read")
    load(**{"other.xml": xml(*papers("Known", "C"))})
    assert (new(folder), offprint("news", "--json").json["searches"]) == (["B", "C"], {"All": 1})
    load(**{"main.xml": xml(*papers("A", "B"))})
    assert new(folder) == ["C"]
    (arrivals,) = (folder / "sources").glob("*.arrivals")
    arrivals.write_bytes(b"damaged")
    assert new(folder) == []


def test_an_entry_that_was_only_edited_is_not_new(load):
    entry = "@misc{%s, title={%s}, author={Al Abel}, year=2021}\n"
    load(**{"own.bib": entry % ("a", "Sparse Tensors Revisted")})
    library = load(**{"own.bib": entry % ("a", "Sparse Tensors Revisited") + entry % ("b", "Counting Sheep")})
    assert [library.get(key).cite_key for key in keys(library, "is:new")] == ["b"]
