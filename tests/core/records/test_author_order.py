import pytest

from offprint.core.records.author_order import arrange
from offprint.core.records.model import Signature
from offprint.core.records.names import split
from tests.places import BASTOUL, CASTRO
from tests.samples import d2r, names, records


def arranged(key, *people):
    authors, order = arrange(key, [one if isinstance(one, Signature) else Signature(one) for one in people])
    return [author.name + "?" * author.uncertain for author in authors], order


@pytest.mark.parametrize(
    ("key", "right"),
    [
        ("ZornMA21", ["Cy Zorn", "Bo Moss", "Al Abel"]),
        ("NijsSW15", ["Frits de Nijs", "Al Sun", "Al Wu"]),
        ("Al-BakriA15a", ["Mo Al-Bakri", "Al Abel"]),
        ("OMahonyS15", ["Eoin O'Mahony", "David Shmoys"]),
        ("MullerR20", ["Zoe Müller", "Al Reed Jr."]),
        ("ZornİA20", ["Cy Zorn", "Ece İnan", "Al Abel"]),  # In lower case, İ is two characters.
        ("0001A20", ["Zhe Tan 0001", "Al Abel"]),
        ("Zorn0A20", ["Cy Zorn", "Mei Tan 0002", "Al Abel"]),
    ],
)
def test_a_key_with_one_solution_gives_the_order(key, right):
    assert arranged(f"conf/x/{key}", *sorted(right)) == (right, "derived")


def test_a_key_with_two_solutions_marks_only_the_doubtful():
    authors, order = arranged("conf/x/ZornMM21", "Bo Moss", "Cy Zorn", "Di Marr")
    assert (authors[0], sorted(authors[1:]), order) == ("Cy Zorn", ["Bo Moss?", "Di Marr?"], "guessed")


def test_a_stated_position_settles_what_the_key_leaves_open():
    right = ["Cy Zorn", "Di Marr", "Bo Moss"]
    assert arranged("conf/x/ZornMM21", "Bo Moss", "Cy Zorn", Signature("Di Marr", position=2)) == (right, "derived")


def test_a_key_that_says_nothing_gives_a_guess_even_for_hundreds():
    authors, order = arranged("journals/corr/abs-2101-01998", *(f"A B{n}x" for n in range(500)))
    assert (len(authors), order) == (500, "guessed")


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Mei Tan 0002", ("Mei", "", "Tan", "")),
        ("Eva van der Berg", ("Eva", "van der", "Berg", "")),
        ("Tom Reed III", ("Tom", "", "Reed", "III")),
        ("Guy L. Steele Jr. 0001", ("Guy L.", "", "Steele", "Jr.")),
        ("Mausam", ("", "", "Mausam", "")),
    ],
)
def test_names_split_as_citations_need(name, parts):
    assert split(Signature(name)) == parts


def test_the_bundled_records_are_as_their_sources_confirm(sample):
    found = {record.key: record for record in records(sample)}
    assert {key.split("/")[1]: record.order for key, record in found.items()} == {
        "osdi": "stated", "pldi": "stated", "ics": "stated", "sc": "derived", "cgo": "guessed",
    }  # fmt: skip
    assert [split(author).last for author in found[CASTRO].authors] == [
        "Castro",
        "Ivanov",
        "Andrade",
        "Ben-Nun",
        "Fraguela",
        "Hoefler",
    ]
    assert "N:M" in found[CASTRO].title
    assert found[CASTRO].doi == "10.1145/3581784.3607087"
    assert names(found[BASTOUL])[0] == "Cédric Bastoul"
    assert {one.name for one in found[BASTOUL].authors if one.uncertain} == {"Baptiste Jarry", "Javier de Juan"}


def test_order_is_recovered_from_real_records_turned_into_d2r_pages(pages, load):
    truth = {record.key: record for record in records(pages) if len(record.authors) > 1}
    text = "\n".join(d2r(paper.key, paper.title, *names(paper), year=paper.year) for paper in truth.values())
    found = records(load(pages=text))
    right = {record.key for record in found if names(record) == names(truth[record.key])}
    derived = {record.key for record in found if record.order == "derived"}
    print(f"exact {len(right)} of {len(truth)}; derived wrong {len(derived - right)} of {len(derived)}")
    assert len(found) == len(truth) > 7_000
    assert len(right) / len(truth) >= 0.84
    assert len(derived - right) / len(derived) < 0.0015


def test_a_key_that_can_be_read_in_two_ways_gives_a_guess():
    others = (f"Cy {letter}x" for letter in "ABCDEFGHIJKLM")
    authors, _ = arranged("conf/x/LiABCDEFGHIJKLM20", "Al Li", "Bo Lia", *others)
    assert authors[0] in ("Al Li?", "Bo Lia?")


def test_a_key_that_contradicts_a_stated_position_settles_nothing():
    _, order = arranged("conf/x/ZornMAX21", "Cy Zorn", "Bo Moss", "Al Abel", Signature("Di Berg", position=4))
    assert order == "guessed"
