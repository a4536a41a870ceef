"""`find` puts first the paper that someone means; `search` stays literal."""

import pytest

import offprint
from offprint.core.search.ranking import nearby

PAPERS = {
    "conf/a/Residual": ("Kai Hale", "Deep Residual Learning for Pictures", 90_000, "We train residual networks."),
    "conf/a/Stable": ("Sou Hay", "Stable ResNet", 70, ""),
    "conf/a/Diffusion": ("Jon Holt", "Denoising Diffusion Probabilistic Models", 20_000, ""),
    "conf/a/Dropout": ("Nit Sarin", "Dropout: A Simple Way to Prevent Overfitting in Large Networks", 40_000, ""),
    "conf/a/Guided": ("Ro Kesh", "Guided Dropout", 30, ""),
    "conf/a/Integer": ("Ben Jacobs", "Quantization of Networks for Integer Arithmetic", 3_000, ""),
    "conf/a/Axioms": ("Mu Sund", "Axiomatic Attribution", 8_000, "Our method is called integrated gradients."),
    "conf/a/Jumping": ("Key Xun", "Graphs with Jumping Knowledge Networks", 2_000, ""),
    "conf/a/Pixel": ("Aar Oor", "Pixel Recurrent Neural Networks", 3_000, ""),
    "conf/a/Trees": ("Li Brei", "Sparse Trees for Tables", 900, ""),
    "conf/a/Obscure": ("Ann Low", "Sparse Trees for Streams", 1, ""),
}


@pytest.fixture
def session(tmp_path):
    entries, counts = [], ["key\tcitations\tabstract"]
    for key, (author, title, citations, abstract) in PAPERS.items():
        entries.append(f"@inproceedings{{DBLP:{key}, author={{{author}}}, title={{{title}}}, year=2020}}")
        counts.append(f"{key}\t{citations}\t{abstract}")
    (tmp_path / "papers.bib").write_text("\n".join(entries))
    (tmp_path / "counts.tsv").write_text("\n".join(counts))
    with offprint.open(tmp_path / "library") as session:
        session.add([tmp_path / "papers.bib", tmp_path / "counts.tsv"])
        yield session


@pytest.mark.parametrize(
    ("text", "key", "matched_by"),
    [
        ("dropout", "conf/a/Dropout", None),
        ("guided dropout", "conf/a/Guided", None),
        ("ddpm", "conf/a/Diffusion", "initials"),
        ("holt ddpm", "conf/a/Diffusion", "initials"),
        ("resnet", "conf/a/Residual", "abstract"),
        ("PixelRNN", "conf/a/Pixel", "initials"),
        ("JK-Net", "conf/a/Jumping", "initials"),
        ("quantizing networks", "conf/a/Integer", None),
        ("integrated gradients", "conf/a/Axioms", "abstract"),
        ("Weights are often quantized, so that inference needs only integer arithmetic.", "conf/a/Integer", None),
    ],
)
def test_the_paper_is_first_and_says_how_it_matched(session, text, key, matched_by):
    found = session.find(text)
    assert found[0].key == key
    assert found.matched_by.get(key) == matched_by


@pytest.mark.parametrize("text", ["ddpm", "quantizing", "integrated gradients"])
def test_search_quotes_and_filters_stay_literal(session, text):
    assert not session.search(text)
    assert not session.find(f'"{text}"')
    assert not session.find(f'title:"{text}"')


def test_a_filter_holds_for_papers_that_match_in_other_ways(session):
    assert [paper.key for paper in session.find("resnet -author:hale")] == ["conf/a/Stable"]
    assert not session.find("ddpm year:1999")


def test_a_listed_paper_comes_before_a_more_cited_one(session):
    assert session.find("sparse trees")[0].key == "conf/a/Trees"
    session.add_to_list("Reading", ["conf/a/Obscure"])
    assert session.find("sparse trees")[0].key == "conf/a/Obscure"


def test_the_words_of_a_note_find_its_paper(session):
    session.set_note("conf/a/Obscure", "Baseline for chapter four")
    found = session.find("chapter four baseline")
    assert (found[0].key, found.matched_by["conf/a/Obscure"]) == ("conf/a/Obscure", "note")
    assert not session.search("chapter four baseline")


def test_the_users_own_key_finds_its_paper(session, tmp_path):
    mine = tmp_path / "mine.bib"
    mine.write_text("@inproceedings{myfav, author={Ann Low}, title={Sparse Trees for Streams}, year=2020}")
    session.add([mine])
    assert session.find("myfav")[0].title == "Sparse Trees for Streams"
    assert session.find("sparse trees")[0].title == "Sparse Trees for Streams"


def test_a_famous_paper_is_not_crowded_out_by_many_that_have_its_nickname(session, tmp_path, monkeypatch):
    monkeypatch.setattr(nearby, "_NOTABLE_SCORED", 3)
    entries = [f"@article{{DBLP:journals/a/{n}, author={{Al Oak}}, title={{ResNet Study {n}}}}}" for n in range(10)]
    (tmp_path / "many.bib").write_text("\n".join(entries))
    session.add([tmp_path / "many.bib"])
    assert session.find("resnet")[0].key == "conf/a/Residual"
