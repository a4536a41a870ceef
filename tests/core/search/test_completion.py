import pytest
from hypothesis import given
from hypothesis import strategies as st

from offprint.core.catalog.folder import Folder
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.session import Session
from tests.samples import keys, record, xml


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("completion")
    (scratch / "my refs (1).xml").write_text(
        xml(
            record("conf/nips/1", "T", "Jie Zhao", year=2017, booktitle="NIPS"),
            *(record(f"conf/nips/{n}", "T", "Jie Zhao 0002", booktitle="NeurIPS") for n in (2, 3)),
            record("conf/nips/4", "T", "Al Abel", booktitle="CoCo@NeurIPS"),
            record("conf/sc/1", "T", "Al Abel", booktitle="SC"),
            *(record(f"conf/scam/{n}", "T", "Al Abel", booktitle="SCAM") for n in (1, 2)),
            record("journals/jmlr/1", "T", "Al Abel", journal="J. Mach. Learn. Res."),
            '<www key="homepages/1/2"><author>Jie Zhao 0002</author><note type="affiliation">MIT</note></www>',
        )
    )
    folder = Folder(scratch / "library")
    changes.add(folder, [scratch / "my refs (1).xml"])
    Session(folder.path).lists.edit(lambda user_lists: user_lists.added("My thesis", ["conf/sc/1"]))
    return opening.open_library(folder)


def suggest(library, marked):
    """The suggestions for a text in which ^ marks the cursor."""
    return library.suggest(marked.replace("^", ""), marked.index("^"))


@pytest.mark.parametrize(
    ("marked", "labels"),
    [
        ("venue:^", ["NeurIPS", "SCAM", "SC", "J. Mach. Learn. Res."]),
        ("venue:s^", ["SCAM", "SC"]),
        ("venue:sc^", ["SC", "SCAM"]),
        ("venue:ni^", ["NeurIPS"]),
        ("venue:neur^", ["NeurIPS", "CoCo@NeurIPS"]),
        ("venue:JML^", ["J. Mach. Learn. Res."]),
        ('venue:"mach lea^', ["J. Mach. Learn. Res."]),
        ("venue:conf/s^", ["SCAM", "SC"]),
        ("author:zha^", ["Jie Zhao 0002", "Jie Zhao"]),
        ('person:"al ab^', ["Al Abel"]),
        ("type:conf^", ["Conference"]),
        ("is:g^", ["guessed"]),
        ("list:thes^", ["My thesis"]),
        ("source:refs^", ["my refs (1).xml"]),
    ],
)
def test_each_suggestion_finds_as_many_records_as_it_says(library, marked, labels):
    found = suggest(library, marked)
    assert [suggestion.label for suggestion in found] == labels
    for suggestion in found:
        assert len(keys(library, suggestion.text, lists=library.lists().keys)) == suggestion.records


@pytest.mark.parametrize(
    ("marked", "completed"),
    [
        ("gpu venue:neu^", "gpu venue:NeurIPS ^"),
        ("-venue:sc|neu^x year:2020", "-venue:sc|NeurIPS^ year:2020"),
        ("(gpu venue:(sc OR neu^))", "(gpu venue:(sc OR NeurIPS^))"),
        ("venue:(^)", "venue:(NeurIPS^)"),
        ('author:"jie zh^ year:2020', 'person:"Jie Zhao 0002"^ year:2020'),
        ("author:zha^|abel", 'author:"Jie Zhao 0002"^|abel'),
    ],
)
def test_accepting_replaces_only_the_value_at_the_cursor(library, marked, completed):
    first = suggest(library, marked)[0]
    assert f"{first.text[: first.cursor]}^{first.text[first.cursor :]}" == completed


def test_namesakes_are_told_apart_by_their_affiliation(library):
    assert [suggestion.detail for suggestion in suggest(library, "person:zhao^")] == ["MIT", ""]


@pytest.mark.parametrize("marked", ["neu^", "ven^ue:sc", "venue:sc ^", "title:neu^", '"venue:s^', "venue:zz^", "^"])
def test_nothing_is_suggested_elsewhere(library, marked):
    assert suggest(library, marked) == []


@given(st.lists(st.sampled_from([*'"|-()\\ /é', "venue:", "author:", "type:", "list:", "sc", "zhao"])), st.data())
@pytest.mark.slow
def test_any_cursor_in_any_text_is_safe(library, pieces, data):
    text = "".join(pieces)
    for suggestion in library.suggest(text, data.draw(st.integers(0, len(text)))):
        assert 0 < suggestion.cursor <= len(suggestion.text)
