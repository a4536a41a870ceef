import io

import pytest

from offprint.core.matching.splitting import split_references
from tests.samples import record, xml

LIST = """My reading list

1. A. Oak and B. Elm, “Supervised ranking
   of rivers,” in Proc. WW, 2021.
2. Y. Oak. Counting lakes. 2021.
3. Di Fir. Something else altogether. 2019.
"""


@pytest.fixture(autouse=True)
def _papers(load):
    load(
        a=xml(
            record("conf/ww/Rivers", "Supervised Ranking of Rivers", "Al Oak", "Bo Elm"),
            record("conf/ww/Lakes", "Counting Lakes", "Al Oak"),
            *(record(f"conf/ww/{n}", f"Counting Lakes, Part {n}", "Cy Ash", year=2024) for n in range(12)),
        )
    )


def test_find_prints_the_best_ten(offprint):
    run = offprint("find", "counting", "lakes", "--format", "jsonl")
    assert (run.status, len(run.lines), run.lines[0]["key"], run.err) == (0, 10, "conf/ww/Lakes", "")
    assert len(offprint("find", "lakes", "-oak", "--limit", 20).out.splitlines()) == 12


def test_find_says_when_matches_are_only_close_and_fails_when_there_are_none(offprint):
    close = offprint("find", "rankign rivers")
    assert (close.status, "conf/ww/Rivers" in close.out, "no exact match" in close.err) == (0, True, True)
    assert (offprint("find", "zzzzqq").status, offprint("find", "zzzzqq").out) == (1, "")


def test_sorting_by_relevance_keeps_the_matches(offprint):
    plain, ranked = (offprint("search", "lakes", *flags).out.splitlines() for flags in ([], ["--sort", "relevance"]))
    assert sorted(plain) == sorted(ranked)
    assert ranked[0] == plain[-1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_reference_of_a_file_gets_a_verdict(offprint, tmp_path, encoding):
    (tmp_path / "list.txt").write_text(LIST, encoding, newline="\r\n")
    run = offprint("find", "--each", tmp_path / "list.txt", "--json")
    assert [(line["verdict"], line["key"]) for line in run.json] == [
        ("found", "conf/ww/Rivers"),
        ("unsure", None),
        ("none", None),
    ]
    assert (run.status, run.json[1]["text"], run.json[1]["candidates"][0]) == (
        1,
        "Y. Oak. Counting lakes. 2021.",
        "conf/ww/Lakes",
    )


def test_a_format_prints_those_found_and_warns_of_the_others(offprint, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(LIST.encode())))
    run = offprint("find", "--each", "-", "--format", "keys")
    assert (run.out, len(run.err.splitlines())) == ("DBLP:conf/ww/Rivers\n", 2)


def test_wrong_usage_and_an_empty_list_are_refused(offprint, tmp_path):
    (tmp_path / "empty").touch()
    assert [offprint("find", *arguments).status for arguments in ([], ["a", "--each", "b"], ["a", "--json"])] == [2] * 3
    assert "holds no references" in offprint("find", "--each", tmp_path / "empty").err


@pytest.mark.parametrize("text", ["((", "", " ", "...", '""', "et al.", "year:", "-"])
def test_find_lists_nothing_for_a_text_without_words(offprint, text):
    run = offprint("find", text)
    assert (run.status, run.out, "no word or filter" in run.err) == (1, "", True)


def test_the_library_parts_wrapped_references_that_look_like_one(offprint, tmp_path):
    text = "Al Oak and Bo Elm. Supervised\nranking of rivers. 2021. WW.\nCounting lakes, by Al Oak, in\nWW, 2021."
    assert len(split_references(text)) == 1
    (tmp_path / "list.txt").write_text(text)
    run = offprint("find", "--each", tmp_path / "list.txt", "--json")
    assert [line["key"] for line in run.json] == ["conf/ww/Rivers", "conf/ww/Lakes"]
