"""Being sure of a reference. Each doubtful case is tried as known fields and as pasted text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offprint.core.catalog.folder import Folder
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.core.matching.references import Reference, identifiers_in
from offprint.core.records.model import Signature
from tests.samples import record, xml

GCN = "Semi-Supervised Classification with Graph Convolutional Networks"
KIPF = ("Thomas N. Kipf", "Max Welling")


def preprint(number, title, *authors, year):
    key = f"journals/corr/abs-{number.replace('.', '-')}"
    return record(key, title, *authors, year=year, journal="CoRR", volume=f"abs/{number}")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("resolving")
    (scratch / "papers.xml").write_text(
        xml(
            record("conf/iclr/Kipf", GCN, *KIPF, year=2017, booktitle="ICLR"),
            preprint("1609.02907", GCN, *KIPF, year=2016),
            preprint("1611.07308", "Variational Graph Auto-Encoders", *KIPF, year=2016),
            record("conf/x/Lo", "Sparse Graph Learning with Layered Priors", "Sam Lo", booktitle="XC"),
            record("conf/x/Oak", "Supervised Ranking of Rivers", "Al Oak", "Bo Elm", ee="https://doi.org/10.1000/a"),
            record("conf/x/Oak2", "Stable Sorting of Lakes", "Al Oak", "Bo Elm", ee="https://doi.org/10.1000/b"),
            record("conf/x/Oak3", "Stable Sorting of Lanes, Part 2", "Al Oak", "Bo Elm"),
            record("conf/x/Oak4", "Lanes and Ranking", "Cy Ash"),
            record("conf/x/Elm", "An Empirical Study of End-to-End Audio Transformers", "Bo Elm", year=2023),
            record("conf/kdd/Ash", "Deep Counting", "Cy Ash", year=2018, booktitle="KDD"),
            record("books/mit/Teak", "Tidal Flats", "Flo Teak", year=2019, tag="book", publisher="MIT Press"),
            record("conf/x/Teak", "Tidal Flats", "Flo Teak", year=2019, booktitle="XC"),
            record("phd/Fir", "Shallow Counting", "Di Fir", year=2018, tag="phdthesis"),
            record("conf/podc/Fir", "Brief Announcement: All You Need Is Gossip", "Di Fir", booktitle="PODC"),
            record("conf/nips/Yew", "Kernels on Trees", "Alexander J. Yew", "Jörg Müller", year=2014, booktitle="NIPS"),
            record("conf/cvpr/Qi", "PointNet++: Learning on Point Sets", "Charles Qi", year=2017, booktitle="CVPR"),
            record("conf/cvpr/Hu", "Squeezed Networks", "Jie Hu", year=2018, booktitle="CVPR", pages="7-14"),
            record("journals/pami/Hu", "Squeezed Networks", "Jie Hu", year=2019, journal="IEEE Trans. Pattern Anal."),
            record("conf/x/Wu", "Optimizing Colors", "Wei Wu", "Aäron van den Berg", year=2020),
            record("conf/x/Wu2", "Optimizing Shapes", "Wei Wu", year=2020),
            record("journals/jacm/Yew", "Matching Brooks", "Eva Yew", year=2012, journal="J. ACM", pages="50-70"),
            record("journals/jacm/Yew2", "Editorial", "Eva Yew", year=2012, journal="J. ACM"),
            record("conf/x/Li", "Mapping Marshes", "Wei Li", "Yan Wang", "Jun Zhang", year=2019),
            record("conf/x/Berg", "Pixel Recurrences", "Aäron van den Berg", year=2016),
        ),
        "utf-8",
    )
    folder = Folder(scratch / "library")
    changes.add(folder, [scratch / "papers.xml"])
    return opening.open_library(folder)


@pytest.mark.parametrize(
    "text",
    [
        "E. Yew, “Corrections to ‘Matching Brooks’,” J. ACM, 2013.",
        'E. Yew. A note on "Matching Brooks". J. ACM, 2012.',
        "E. Yew. Matching Brooks. Part II. J. ACM, 2013.",
        "E. Yew. Matching Brooks (II). J. ACM, 2013.",
        "E. Yew. Matching Brooks, Revisited. J. ACM, 2013.",
        "E. Yew. Matching Brooks. Journal of the ACM, 60(2):400-420, 2013.",
        "E. Yew. Matching Brooks. US Patent 9,123,456, 2012.",
        "E. Yew. Matching Brooks. Thesis, Valley College, 2012.",
        "Yew, E. (2012). Matching brooks [Computer software].",
        "E. Yew. Matching Brooks. MIT Press, 2012.",
        "Yew, E. (2012). Matching brooks (2nd ed.). Valley House.",
        "E. Yew, Matching Brooks. Cambridge, UK: Cambridge Univ. Press, 2012.",
        "Eva Yew. 2012. Matching Brooks. Addison-Wesley, Boston.",
        "Yew, E.: Matching Brooks. Springer, Heidelberg (2012)",
        "E. Yew. Matching Brooks. Valley House, 2012. ISBN 978-0-00-000000-2.",
        "E. Yew. Editorial. Journal of the ACM, 2013.",
        "E. Yew, Y. Wang, K. Chen, P. Zhou, and S. Tan. Matching Brooks. 2012.",
        "W. Li, Y. Wang, K. Chen, P. Zhou, R. Gupta, and S. Tan. Mapping Marshes. 2019.",
        "Li, W., Wang, Y., Chen, K., Zhou, P., Gupta, R., & Tan, S. (2019). Mapping marshes.",
    ],
)
def test_a_correction_sequel_or_other_piece_with_the_title_is_unsure(library, text):
    assert library.resolve(text).verdict == "unsure"


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("E. Yew. Matching Brooks. Journal of the ACM, vol. 59, 2013.", "journals/jacm/Yew"),
        ("E. Yew. Matching Brooks. Journal of the ACM, pp. 1-21, 2011.", "journals/jacm/Yew"),
        (r"E.~Yew. \newblock Matching {B}rooks. \newblock {\em J. ACM}, 2012.", "journals/jacm/Yew"),
        ("E. Yew. Matching Brooks. Springer, 2012, pp. 50-70.", "journals/jacm/Yew"),
        ("E. Yew. Matching Brooks. In press, 2012.", "journals/jacm/Yew"),
        ("F. Teak. Tidal Flats. MIT Press, 2019.", "books/mit/Teak"),
        ("C. Ash. Deep Counting. In KDD. MIT Press, 2018.", "conf/kdd/Ash"),
        ("E. Yew. Editorial. J. ACM, 2012.", "journals/jacm/Yew2"),
        ("W. Li, Y. Wang, and K. Chen. Mapping Marshes. 2019.", "conf/x/Li"),
        ("arXiv:1611.07308v1 [stat.ML]", "journals/corr/abs-1611-07308"),
    ],
)
def test_a_text_is_found_as_publishers_and_latex_write_it(library, text, key):
    assert library.resolve(text).record.key == key


def stated(title, *people, **fields):
    return Reference(title, tuple(map(Signature, people)), **fields)


def as_text(reference):
    kinds = {"phdthesis": "PhD thesis", "techreport": "Technical report", "preprint": "arXiv preprint"}
    people = ", ".join(person.name for person in reference.people) + (" et al" if reference.et_al else "")
    arxiv = reference.arxiv and f"arXiv:{reference.arxiv}"
    parts = (people, reference.title, kinds.get(reference.kind), reference.venue, reference.year, reference.doi, arxiv)
    return ". ".join(str(part) for part in parts if part) + "."


@pytest.fixture(params=["fields", "text"])
def resolve(request, library):
    return lambda reference: library.resolve(reference if request.param == "fields" else as_text(reference))


@pytest.mark.parametrize(
    ("reference", "key"),
    [
        (stated(GCN, *KIPF, year=2017, venue="ICLR"), "conf/iclr/Kipf"),
        (stated(GCN, "T. Kipf", et_al=True), "conf/iclr/Kipf"),
        (stated(GCN, *KIPF, year=2016, kind="preprint"), "journals/corr/abs-1609-02907"),
        (stated(GCN, *KIPF, year=2017, venue="ICLR", arxiv="1609.02907", kind="inproceedings"), "conf/iclr/Kipf"),
        (stated(GCN.replace("Classif", "Clasif"), *KIPF, year=2017), "conf/iclr/Kipf"),
        (stated("Variational graph autoencoders", *KIPF, year=2017, venue="BDL"), "journals/corr/abs-1611-07308"),
        (stated("", arxiv="1611.07308"), "journals/corr/abs-1611-07308"),
        (stated("", doi="10.1000/A"), "conf/x/Oak"),
        (stated("All you need is gossip", "D. Fir", year=2021), "conf/podc/Fir"),
        (stated("Kernels on trees", "Alex Yew", "Joerg Mueller", year=2014, venue="NeurIPS"), "conf/nips/Yew"),
        (stated("Squeezed networks", "J. Hu", year=2018, venue="CVPR"), "conf/cvpr/Hu"),
        (
            stated("Squeezed networks", "J. Hu", year=2018, venue="IEEE Transactions on Pattern Analysis"),
            "journals/pami/Hu",
        ),
        (stated("Optimising colours", "W. Wu", "A. van den Berg"), "conf/x/Wu"),
        (stated("Shallow Counting", "Di Fir", year=2018, kind="phdthesis"), "phd/Fir"),
    ],
)
def test_a_reference_that_agrees_is_found(resolve, reference, key):
    resolution = resolve(reference)
    assert (resolution.verdict, resolution.reason) == ("found", "")
    assert resolution.record.key == resolution.candidates[0].key == key


@pytest.mark.parametrize(
    "reference",
    [
        stated("Sparse Graph Learning", "Yuna Lo", year=2018, kind="preprint"),
        stated("Sparse Graph Learning", "Sam Lo", year=2021),
        stated("Sparse Graph Learning with Layered Priors", "Yuna Lo", year=2021),
        stated("Sparse Graph Learning with Layered Priors", "Y. Lo", year=2021),
        stated("Sparse Graph Learning with Layered Priors", year=2021),
        stated("Lilac: End-to-end audio transformers", "Bo Elm", year=2023),
        stated("Lilac: Deep Counting", "Cy Ash", year=2018),
        stated("Deep Counting: A Survey", "Cy Ash", year=2018),
        stated("Deep Counting in the Wild", "Cy Ash", year=2018),
        stated("Deep Counting, fast and slow", "Cy Ash", year=2018),
        stated("Very Deep Counting", "Cy Ash", year=2018),
        stated("Deep Counting II", "Cy Ash", year=2018),
        stated("Deep Counting", "Cy Ash", year=2019, kind="phdthesis"),
        stated("Deep Counting", "Cy Ash", year=2018, kind="techreport"),
        stated("Deep Counting", "Cy Ash", year=2009, venue="KDD"),
        stated("Deep Counting", "Cy Ash", year=2018, venue="CVPR"),
        stated("Deep Counting", "Cy Ash", year=2019, venue="Journal of Counting"),
        stated("Shallow Counting", "Di Fir", year=2018, venue="KDD", kind="inproceedings"),
        stated("Unsupervised Ranking of Rivers", "Al Oak", "Bo Elm", year=2021),
        stated("Semi-supervised Ranking of Rivers", "Al Oak", "Bo Elm", year=2021),
        stated("Supervised Ranking of Rivers", "Al Oak", "Ed Pine", "Flo Teak", year=2021),
        stated("Stable Sorting of Lanes", "Al Oak", "Bo Elm", year=2021),
        stated("Stable Sorting of Lanes, Part 3", "Al Oak", "Bo Elm", year=2021),
        stated("PointNet: Learning on Point Sets", "Charles Qi", year=2017),
        stated("Squeezed Networks", "Jie Hu"),
        stated("Counting Clouds", "Al Oak", "Bo Elm", year=2021, doi="10.1000/a"),
    ],
)
def test_another_work_is_never_found_and_the_reason_is_given(resolve, reference):
    resolution = resolve(reference)
    assert (resolution.verdict in ("unsure", "none"), resolution.record) == (True, None)
    assert resolution.reason.endswith(".")


@pytest.mark.parametrize(
    "text",
    [
        "Ash, C.: Abacuses. In: Ash, C. (ed.) Deep Counting. Springer (2018)",
        "C. Ash. Why counting large flocks remains difficult. Deep Counting, 2018.",
    ],
)
def test_the_book_or_journal_that_a_work_appeared_in_is_not_that_work(library, text):
    assert library.resolve(text).record is None


def test_a_preprint_does_not_stand_in_for_a_paper_whose_doi_is_contradicted(load):
    paper = record("conf/x/Oak", "Ranking Rivers", "Al Oak", ee="https://doi.org/10.1000/a")
    library = load(a=xml(paper, preprint("2001.00001", "Ranking Rivers", "Al Oak", year=2020)))
    assert library.resolve(stated("Ranking Rivers", "Al Oak", doi="10.1000/z")).contradiction == "doi"


def test_a_book_is_not_the_paper_with_its_title(library):
    assert library.resolve(stated("Deep Counting", "Cy Ash", year=2018, kind="book")).verdict == "unsure"


@pytest.mark.parametrize(
    ("reference", "field", "key"),
    [
        (stated("Supervised Ranking of Rivers", "Al Oak", "Bo Elm", doi="10.1000/b"), "doi", "conf/x/Oak"),
        (stated("Supervised Ranking of Rivers", "Al Oak", "Bo Elm", doi="10.1000/absent"), "doi", "conf/x/Oak"),
        (stated(GCN, *KIPF, kind="preprint", arxiv="1611.07308"), "arxiv", "journals/corr/abs-1609-02907"),
        (stated(GCN, *KIPF, kind="preprint", arxiv="1611.00001"), "arxiv", "journals/corr/abs-1609-02907"),
    ],
)
def test_an_identifier_of_another_paper_is_reported(resolve, reference, field, key):
    resolution = resolve(reference)
    assert (resolution.verdict, resolution.contradiction, resolution.candidates[0].key) == ("unsure", field, key)
    assert getattr(reference, field) in resolution.reason


def test_a_paper_that_the_library_lacks_is_not_even_unsure(resolve):
    assert resolve(stated("Learning to Count Graph Networks", "Max Welling", year=2017)).verdict == "none"


@pytest.mark.parametrize(
    "text",
    [
        f"Kipf, T. N., & Welling, M. (2017). {GCN.capitalize()}. In ICLR.",
        f"T. N. Kipf and M. Welling, “{GCN},” in Proc. Int. Conf. Learn. Represent., 2017, pp. 1998–2011.",
        f"Kipf, T.N., Welling, M.: {GCN}. In: ICLR (2017)",
        f"Kipf TN, Welling M. {GCN}. ICLR. 2017;1-14.",
        f"KIPF T N, WELLING M. {GCN}[C]//ICLR. 2017.",
        f"Kipf, Thomas N., and Max Welling. '{GCN}', ICLR, 2017",
        f"Kipf TN, Welling M (2017) {GCN}. ICLR",
        f"Kipf et al., {GCN}, ICLR'17",
        f"{GCN} - Thomas Kipf, Max Welling - ICLR 2017",
        f"{GCN} | Kipf & Welling | ICLR 2017",
        f"{GCN} by Thomas Kipf and Max Welling",
        f"{GCN}\nTN Kipf, M Welling\nICLR, 2017",
        f"**{GCN}**. *Thomas N. Kipf, Max Welling.* ICLR 2017. [paper](https://arxiv.org/pdf/1609.02907.pdf)",
        f"[{GCN}](https://arxiv.org/abs/1609.02907) (ICLR 2017)",
        f"{GCN} kipf 2017".lower(),
        "Thomas N. Kipf and Max Wel-\nling. 2017. Semi-\nsupervised classiﬁcation "
        "with graph convo-\nlutional networks. ICLR.",
        "https://dblp.org/rec/conf/iclr/Kipf.html",
    ],
)
def test_a_reference_is_found_in_any_style(library, text):
    resolution = library.resolve(text)
    assert (resolution.reason, resolution.record.key) == ("", "conf/iclr/Kipf")


@pytest.mark.parametrize(
    ("text", "doi", "arxiv"),
    [
        ("X (doi:10.1016/S0004-3702(99)00052-1).", "10.1016/S0004-3702(99)00052-1", ""),
        ("[X](https://dl.acm.org/doi/pdf/10.1145/\n3292500.3330701), 2019", "10.1145/3292500.3330701", ""),
        ("X. https://doi.org/10.1007/978-3-319\\_2.", "10.1007/978-3-319_2", ""),
        ("X. CoRR abs/1412.6980v9, 2014", "", "1412.6980"),
        ("X. \\href{https://arxiv.org/abs/cs/0112017}{arXiv}", "", "cs/0112017"),
        ("X. 10.48550/arXiv.1706.03762", "", "1706.03762"),
        ("X. 10.1109/CVPR.2009.5206848, 2017.2345", "10.1109/CVPR.2009.5206848", ""),
    ],
)
def test_identifiers_are_read_out_of_a_sentence(text, doi, arxiv):
    assert identifiers_in(text) == Reference(doi=doi, arxiv=arxiv)


def test_a_view_can_hide_a_record(library):
    resolution = library.resolve(stated(GCN, *KIPF, year=2017), lambda paper: paper if paper.eprint else None)
    assert resolution.record.key == "journals/corr/abs-1609-02907"


@pytest.mark.parametrize(
    ("key", "verdict", "first"),
    [
        ("kipf2017semi", "unsure", "conf/iclr/Kipf"),
        ("Kipf2016semisupervisedclassificationgraphconvolutional", "found", "conf/iclr/Kipf"),
        ("kipf_2016_variational", "unsure", "journals/corr/abs-1611-07308"),
        ("elm2023empirical", "unsure", "conf/x/Elm"),
        ("hu-etal-2018-squeezed", "unsure", "conf/cvpr/Hu"),
        ("vandenberg2016pixel", "found", "conf/x/Berg"),
        ("van2016pixel", "found", "conf/x/Berg"),
        ("wu2020optimizing", "unsure", "conf/x/Wu"),
        ("ash2018", "unsure", "conf/kdd/Ash"),
        ("ash2019deep", "unsure", "conf/kdd/Ash"),
        ("welling2017semi", "none", None),
        ("kipf2017graph", "none", None),
        ("fig:results", "none", None),
    ],
)
def test_a_key_is_found_only_if_it_is_rare_and_one_paper_fits(library, key, verdict, first):
    resolution = library.resolve_key(key)
    assert (resolution.verdict, next((paper.key for paper in resolution.candidates), None)) == (verdict, first)


@given(st.lists(st.sampled_from([*'.,:"-(|)\n&é一', " ", "Kipf", "Max", GCN, "Deep Counting", "2017", "10.1000/a"])))
@pytest.mark.slow
def test_any_text_gets_a_verdict(library, pieces):
    text = "".join(pieces)
    for resolution in (library.resolve(text), library.resolve(stated(text, text, venue=text))):
        assert (resolution.verdict == "found") == bool(resolution.record) != bool(resolution.reason)


def test_a_reference_past_the_limit_is_refused(library):
    assert "at most" in library.resolve("graph " * 2_000).reason
