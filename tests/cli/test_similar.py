"""Papers like some others: `like:`, and what a list or a manuscript is missing."""

import pytest

from tests.samples import record, xml

SEED, CLOSE, FAR, COLLEAGUE = "conf/x/Seed", "conf/x/Close", "conf/y/Far", "conf/x/Colleague"
RIVERS, MORE_RIVERS = "conf/x/Rivers", "conf/x/MoreRivers"


def preprint(number, title, author):
    return (
        f'<article key="journals/corr/abs-{number}" publtype="informal"><author>{author}</author>'
        f"<title>{title}</title><year>2020</year><journal>CoRR</journal></article>"
    )


PAPERS = [
    record(SEED, "Quantizing Sparse Tensors", "Al Abel", year=2021),
    preprint(1, "Quantizing Sparse Tensors", "Al Abel"),
    record(CLOSE, "Sparse Tensor Quantization", "Bo Moss", year=2021),
    preprint(2, "Sparse Tensor Quantization", "Bo Moss"),
    record(FAR, "A Long History of Tensors in Physics", "Cy Zorn", year=1990, booktitle="Yonder"),
    record(COLLEAGUE, "Baking Bread", "Al Abel", "Di Fir", "Ed Elm", year=2021),
    record(RIVERS, "Ranking Rivers", "Flo Oak", year=2021),
    record(MORE_RIVERS, "Rivers Ranked by Depth", "Gil Ash", year=2021),
]


@pytest.fixture(autouse=True)
def _papers(load):
    load(a=xml(*PAPERS))


def keys(run):
    return [line["key"] for line in run.lines]


def found(offprint, *arguments):
    return keys(offprint(*arguments, "--format", "jsonl"))


@pytest.mark.parametrize("command", ["find", "search"])
@pytest.mark.parametrize("key", [SEED, f"DBLP:{SEED}", f"https://dblp.org/rec/{SEED}.html", "journals/corr/abs-1"])
def test_the_most_similar_is_first_without_the_seed_or_any_work_twice(offprint, command, key):
    assert found(offprint, command, f"like:{key}") == [CLOSE, COLLEAGUE, FAR]


def test_words_filters_and_orders_apply(offprint):
    assert found(offprint, "find", f"like:{SEED} tensor") == [CLOSE, FAR]
    assert found(offprint, "search", f"like:{SEED} type:preprint") == ["journals/corr/abs-2"]
    assert found(offprint, "search", f"like:{SEED}", "--sort", "year")[0] == FAR
    assert found(offprint, "search", f"like:{SEED}", "--reverse") == [FAR, COLLEAGUE, CLOSE]
    assert found(offprint, "search", f"like:{SEED}|{RIVERS} -like:{SEED} -type:preprint") == [MORE_RIVERS]
    assert offprint("facets", f"like:{SEED} year:1990").json["year"] == {"1990": 1, "2021": 2}


def test_a_filter_reaches_past_the_most_similar_of_all_and_a_small_topic_is_not_drowned(offprint, load):
    many = [record(f"conf/z/{n}", f"Quantizing Sparse Tensors {n}", f"Hal Yew{n}", year=2021) for n in range(5_000)]
    load(many=xml(*many))
    assert FAR not in found(offprint, "search", f"like:{SEED}")
    assert found(offprint, "search", f"like:{SEED} venue:yonder") == [FAR]
    offprint("list", "mixed", "--add", RIVERS, *(f"conf/z/{n}" for n in range(12)))
    assert MORE_RIVERS in found(offprint, "find", "like:list:mixed")


def test_a_key_of_the_users_own_and_a_list_are_seeds(offprint, tmp_path):
    (tmp_path / "own.bib").write_text("@misc{mine, title={Depths of Rivers}, author={Ida Me}, year=2021}")
    offprint("import", tmp_path / "own.bib")
    assert found(offprint, "find", "like:mine") == [MORE_RIVERS, RIVERS]
    offprint("list", "My thesis", "--add", "mine", RIVERS)
    assert found(offprint, "find", 'like:list:"my thesis"') == [MORE_RIVERS]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("like:conf/x/Nobody", "No record has the key “conf/x/Nobody”."),
        (f"like:{SEED}|typo", "No record has the key “typo”."),
        ("like:list:nothing", "There is no list named “nothing”."),
        ("like:list:starred", "The list “starred” has no papers"),
    ],
)
def test_what_names_no_paper_is_pointed_out(offprint, text, cause):
    run = offprint("find", text)
    assert (run.status, run.out, cause in run.err) == (1, "", True)


def test_a_seed_without_telling_words_or_people_is_like_nothing(offprint, tmp_path):
    (tmp_path / "own.bib").write_text("@misc{bare, title={On the}}")
    offprint("import", tmp_path / "own.bib")
    run = offprint("find", "like:bare")
    assert (run.status, run.err.startswith("offprint: no matches")) == (1, True), run.err


def test_what_a_manuscript_is_missing_is_found_without_writing(offprint, tmp_path):
    main = tmp_path / "main.tex"
    (tmp_path / "refs.bib").write_text("@inproceedings{oak, title={Ranking Rivers}, author={Flo Oak}, year=2021}")
    main.write_text(rf"\cite{{DBLP:{SEED},oak}} \bibliography{{refs}}")
    assert set(found(offprint, "find", "--missing-from", main)) == {CLOSE, COLLEAGUE, FAR, MORE_RIVERS}
    assert found(offprint, "find", "--missing-from", main, "year:1990") == [FAR]
    assert not (tmp_path / "offprint.bib").exists()
    main.write_text(r"\cite{unheard}")
    run = offprint("find", "--missing-from", main)
    assert (run.status, "cites no paper" in run.err) == (1, True)
