import asyncio
import json

import pytest
from msgspec.structs import replace

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.core.online import connection, endpoints, fetch
from tests.places import BASTOUL, shared
from tests.samples import D, keys, names, record, records, signed, xml
from tests.server import Reply
from tests.services import BOT_CHECK, ERROR_APPENDED, OUT_OF_TIME, THROTTLED

MAILLOT = "https://dblp.org/pid/143/6275"
VISION = "https://dblp.org/streams/reference/vision"


@pytest.fixture
def endpoint(services):
    for name in ("dump-head.nt", "reserialised-records.ttl", "reserialised-person.ttl"):
        services.load(shared(f"rdf/{name}").read_bytes())
    return services


def fetched(folder, text):
    found = asyncio.run(fetch.fetch(folder, text))
    if found.path:
        assert not changes.add_fetched(folder, found.path, found.supersedes).failed
    return found.shortfalls, opening.open_library(folder)


def test_a_person_takes_one_request_and_gives_what_the_files_give(endpoint, folder, built):
    shortfalls, library = fetched(folder, f"{MAILLOT}.html")
    expected = records(built("rdf"), "person:143/6275")
    assert (shortfalls, len(endpoint.requests), len(expected)) == ([], 1, 17)
    assert records(library, "person:143/6275") == [replace(paper, modified="") for paper in expected]


@pytest.mark.parametrize(
    "address", [VISION, "https://dblp.org/db/reference/vision/index.html", "venue:reference/vision"]
)
@pytest.mark.slow
def test_a_venue_is_listed_and_then_described(endpoint, folder, address):
    shortfalls, library = fetched(folder, address)
    assert (shortfalls, len(keys(library, "venue:vision")), len(endpoint.requests)) == ([], 310, 2)
    assert not any("ql:" in query for query in endpoint.queries)


@pytest.mark.parametrize(
    ("text", "count"),
    [("formulis guided", 1), ("pierre maillot", 17), ("pierre maillot year:2017", 1), ("zzzqq", 0), ('a "} #', None),
     ("https://dblp.org/db/conf/ekaw/ekaw2016s.html", 1), ("https://doi.org/10.1007/978-3-319-58694-6_18", 1)],
)  # fmt: skip
@pytest.mark.slow
def test_searches(endpoint, folder, text, count):
    shortfalls, library = fetched(folder, text)
    assert shortfalls == []
    assert len(keys(library)) == count if count is not None else len(keys(library)) > 0


def test_a_search_that_dblp_cannot_do_is_refused_before_any_request(endpoint, folder):
    with pytest.raises(OffprintError, match="cannot be asked for -survey"):
        fetched(folder, "graph -survey")
    assert endpoint.requests == []


def test_completing_gives_the_order_and_the_proceedings_in_one_request(sample, services, folder, offprint):
    right = names(sample.get(BASTOUL))[::-1]
    part_of = f"<https://dblp.org/rec/{BASTOUL}> <{D}publishedAsPartOf> <https://dblp.org/rec/conf/cgo/2022> .\n"
    services.load(signed(BASTOUL, "T", *right) + part_of + signed("conf/cgo/2022", "Symposium in Full"))
    found = asyncio.run(fetch.fetch_records(folder, [BASTOUL, "conf/x/Absent"]))
    changes.add_fetched(folder, found.path, found.supersedes)
    (cited,) = offprint("cite", BASTOUL, "--format", "jsonl").lines
    assert (cited["authors"], cited["author_order"], cited["book_title"]) == (right, "stated", "Symposium in Full")
    assert (found.shortfalls, len(services.requests)) == (["dblp has no record conf/x/Absent"], 1)


@pytest.mark.parametrize("trouble", [THROTTLED, OUT_OF_TIME, Reply(503), "cut"])
@pytest.mark.slow
def test_passing_trouble_loses_nothing(endpoint, folder, trouble):
    endpoint.script = [trouble]
    shortfalls, library = fetched(folder, MAILLOT)
    assert (shortfalls, len(keys(library, "person:143/6275")), len(library.claims("homepages/143/6275"))) == ([], 17, 1)


def test_answers_that_are_silently_capped_or_too_slow_come_in_pieces(endpoint, folder, built):
    endpoint.most_rows, endpoint.most_listed = 300, 100
    shortfalls, library = fetched(folder, VISION)
    whole = records(built("rdf/dump-head.nt"))
    assert (shortfalls, [names(library.get(paper.key)) for paper in whole]) == ([], list(map(names, whole)))


@pytest.mark.parametrize(
    ("lasting", "cause"),
    [("cut", "not a whole"), (BOT_CHECK, "a web page"), (THROTTLED, "429"), (OUT_OF_TIME, "ran out of time"),
     ("drip", "within 0.3 s"), (Reply(body=json.dumps({"head": {"vars": []}, "results": {"bindings": []}}).encode()),
      "not whole")],
)  # fmt: skip
@pytest.mark.slow
def test_a_failure_is_named_and_leaves_the_earlier_copy(endpoint, folder, monkeypatch, lasting, cause):
    before = fetched(folder, MAILLOT)[1].manifest
    endpoint.lasting = lasting
    if lasting == "drip":
        monkeypatch.setattr(endpoints, "DBLP_PATIENCE", connection.Patience(deadline=0.3))
    with pytest.raises(OffprintError, match=cause):
        fetched(folder, MAILLOT)
    assert folder.manifest() == before


@pytest.mark.slow
def test_a_part_says_so_and_stands_beside_the_whole(endpoint, folder, monkeypatch):
    fetched(folder, VISION)
    monkeypatch.setattr(fetch, "_RECORDS_A_REQUEST", 100)
    endpoint.script = [None, None, *[Reply(503)] * 4]
    shortfalls, library = fetched(folder, VISION)
    assert shortfalls[0].startswith("Only 100 of 310 records were fetched. dblp is unavailable")
    assert [("partial" in source.name, source.records) for source in library.manifest.sources] == [
        (True, 100),
        (False, 310),
    ]
    assert [source.records for source in fetched(folder, VISION)[1].manifest.sources] == [310]


def test_past_the_limit_the_newest_are_fetched(endpoint, folder, monkeypatch):
    monkeypatch.setattr(limits, "FETCHED_HITS", 3)
    shortfalls, library = fetched(folder, "pierre maillot")
    assert ("Only the newest 3" in shortfalls[0], {paper.year for paper in records(library)}) == (True, {2023})


def test_an_unknown_person_is_no_empty_result(endpoint, folder):
    with pytest.raises(OffprintError, match="dblp has nothing at"):
        fetched(folder, "https://dblp.org/pid/00/0")


def test_the_console_and_fetching_share_one_pace(endpoint, folder, monkeypatch):
    fetched(folder, MAILLOT)
    monkeypatch.setattr(endpoints, "PACE_SECONDS", 1_000)

    async def ask_until_it_waits():
        told = asyncio.Queue()
        asking = asyncio.ensure_future(endpoints.ask(f"{endpoint.url}/sparql", "ASK {}", told.put_nowait))
        first = await told.get()
        asking.cancel()
        return first.stage

    assert (asyncio.run(ask_until_it_waits())[:8], len(endpoint.requests)) == ("Waiting ", 1)


def test_a_wait_that_the_server_asks_for_is_told_and_kept(endpoint, offprint, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: sleep(waits.append(seconds) or 0))
    endpoint.script = [Reply(429, headers={"Retry-After": 7})]
    run = offprint("fetch", MAILLOT)
    assert (run.status, "waiting 7 s" in run.err, max(waits)) == (0, True, 7)


def test_an_address_that_is_not_dblps_is_never_asked(services, offprint):
    run = offprint("fetch", f"{services.url}/elsewhere")
    assert (run.status, "not the address" in run.err, services.requests) == (1, True, [])


@pytest.mark.parametrize("wanted", ["conf/x/A", "sums"])
@pytest.mark.slow
def test_what_an_older_library_fetched_as_xml_is_read_until_it_is_fetched_again(services, offprint, folder, wanted):
    services.load(signed("conf/x/A", "New Sums", "Al Abel"))
    offprint("fetch", wanted)
    (source,) = offprint("sources", "--json").json
    offprint("remove", source["name"])
    (saved,) = (folder / "online").rglob("*.nt")
    saved.unlink()
    saved.with_suffix(".xml").write_text(xml(record("conf/x/A", "Old Sums", "Al Abel", pages="1-2")))
    offprint("import", source["name"].replace(".nt", ".xml"))
    assert "Old Sums" in offprint("search", "sums").out
    offprint("fetch", wanted)
    (paper,) = offprint("search", "sums", "--format", "jsonl").lines
    assert (paper["title"], paper["pages"]) == ("New Sums", None)


def test_a_search_goes_by_the_year_of_the_event(services, offprint, monkeypatch):
    for name, published, held in (("Late", 2022, 2019), ("Plain", 2020, None), ("Prompt", 2021, 2021)):
        services.load(
            signed(f"conf/x/{name}", f"{name} Sums", year=published).replace(f'"{published}"', gyear(published))
        )
        if held:
            services.load(f"<https://dblp.org/rec/conf/x/{name}> <{D}yearOfEvent> {gyear(held)} .")
    assert "found nothing" in offprint("fetch", "sums year:2022").err
    offprint("fetch", "sums year:2019..2020")
    assert found_years(offprint) == {"Late Sums": 2019, "Plain Sums": 2020}
    monkeypatch.setattr(limits, "FETCHED_HITS", 1)
    offprint("fetch", "sums")
    assert found_years(offprint)["Prompt Sums"] == 2021


def gyear(year):
    return f'"{year}"^^<http://www.w3.org/2001/XMLSchema#gYear>'


def found_years(offprint):
    return {paper["title"]: paper["year"] for paper in offprint("search", "--format", "jsonl").lines}


def test_fillers_and_untitled_records_do_not_spoil_a_fetch(services, offprint):
    services.load(signed("dblpnote/error", "(error)") + signed("conf/x/A", "Sums"))
    services.load(signed("conf/x/U", "", "Al Abel").replace('"."', '""'))
    assert "found nothing" in offprint("fetch", "error").err
    assert (offprint("fetch", "venue:x").status, list(found_years(offprint))) == (0, ["Sums"])


@pytest.mark.parametrize(
    ("too_much", "patience"),
    [(Reply(500), {}), (Reply(504), {}), (Reply(500, b'{"exception": "Tried to allocate 9 GB"}'), {}),
     (ERROR_APPENDED, {}), (None, {"stall": 3}), (None, {"deadline": 3})],
)  # fmt: skip
@pytest.mark.slow
def test_a_batch_that_is_too_much_is_made_smaller_at_once(services, offprint, monkeypatch, too_much, patience):
    monkeypatch.setattr(endpoints, "DBLP_PATIENCE", connection.Patience(pause=0, between_answers=0, **patience))
    services.load("".join(signed(f"conf/x/P{number}", f"Paper {number}") for number in range(30)))
    services.most_listed, services.too_much = 20, too_much
    assert (offprint("fetch", "venue:x").status, len(found_years(offprint)), len(services.queries)) == (0, 30, 4)


@pytest.mark.parametrize(
    ("name", "key"),
    [("NeurIPS", "conf/nips/B"), ("kites", "conf/old/B"), ('"J. Kite Res."', "journals/jkr/B"), ("AB/CD", "conf/ab/B"),
     ("unheard", "conf/unheard/B")],
)  # fmt: skip
def test_a_venues_name_leads_to_its_key(services, offprint, load, name, key):
    held = [record("conf/old/A", "A", booktitle="KITES"), record("journals/jkr/A", "A", journal="J. Kite Res.")]
    load(held=xml(*held, record("conf/ab/A", "A", booktitle="AB/CD")))
    services.load(signed(key, "Wanted") + signed("conf/kites/C", "Namesake"))
    assert (offprint("fetch", f"venue:{name}").status, set(found_years(offprint))) == (0, {"A", "Wanted"})


def test_a_well_known_venue_is_found_from_an_empty_library(services, offprint):
    services.load(signed("conf/nips/B", "Wanted"))
    assert (offprint("fetch", "venue:neurips").status, list(found_years(offprint))) == (0, ["Wanted"])


@pytest.mark.parametrize(
    ("text", "titles"),
    [("λ", {"The λ-Calculus", "λProlog"}), ("Λ-calculus", {"The λ-Calculus"}), ("Go\u0308del", {"Gödel à Paris"}),
     ("à paris", {"Gödel à Paris"}), ("сети", {"Сети Петри"})],
)  # fmt: skip
def test_words_are_asked_for_in_their_own_script(services, offprint, text, titles):
    for number, title in enumerate(["The λ-Calculus", "λProlog", "L Systems", "Gödel à Paris", "Сети Петри"]):
        services.load(signed(f"conf/x/P{number}", title))
    assert (offprint("fetch", text).status, set(found_years(offprint))) == (0, titles)
