"""A small library of papers that are easily mistaken for one another."""

from offprint.core.catalog.folder import Folder
from offprint.core.checking.outputs.fixing import fixed
from offprint.core.library import opening
from offprint.core.library.changing import changes
from tests.samples import record, xml

TITLE = "Learning Sparse Sums on GPUs"
PAIR = ("Al Abel", "Bo Möss")
RIGHT = f"title={{{TITLE}}}, author={{Abel, Al and Bo Möss}}, booktitle={{Proc. XCONF}}, year=2021"
PREPRINT = f"@article{{a, title={{{TITLE}}}, author={{Al Abel and Bo Möss}}, "
PREPRINT += "journal={arXiv preprint arXiv:2001.00001}, year=2020}"
AUDIO = "An Empirical Study of End-to-End Audio Transformers with Masked Sound Modeling"


def _preprint(number, title, *authors, year):
    key = f"journals/corr/abs-{number.replace('.', '-')}"
    return record(key, title, *authors, year=year, journal="CoRR", volume=f"abs/{number}")


RECORDS = xml(
    record("conf/x/AbelM21", TITLE, *PAIR, booktitle="XCONF", pages="1-9", ee="https://doi.org/10.1000/x"),
    _preprint("2001.00001", TITLE, *PAIR, year=2020),
    _preprint("2002.00002", "Counting Sheep Quickly", "Cy Zorn", year=2020),
    _preprint("2003.00003", "Herding Goats Slowly", "Cy Zorn", year=2020),
    record("conf/x/Zorn19", "Sums of Squares, Part I", "Cy Zorn", year=2019, booktitle="XCONF"),
    record("conf/x/Marr18", "Twice Told Tales", "Di Marr", year=2018, booktitle="XCONF", pages="11-19"),
    record("conf/y/Marr18", "Twice Told Tales", "Di Marr", year=2018, booktitle="YCONF", pages="21-29"),
    record("conf/x/Marr15", "Told Again", "Di Marr", year=2015, booktitle="XCONF"),
    record("conf/y/Marr16", "Told Again", "Di Marr", year=2016, booktitle="YCONF"),
    _preprint("1901.00004", "Fir Trees", "Ed Fir", "Flo Gum", year=2019),
    record("phd/Fir20", "Fir Trees", "Ed Fir", year=2020, tag="phdthesis"),
    record("conf/x/Lo21", "Sparse Graph Learning with Layered Priors", "Sam Lo", booktitle="XCONF"),
    record("conf/x/AbelM23", AUDIO, *PAIR, year=2023, booktitle="XCONF"),
    record("conf/kdd/Fir18", "Deep Counting", "Ed Fir", year=2018, booktitle="KDD", pages="5-9"),
    record("conf/x/Fir21", "Supervised Ranking of Rivers", "Ed Fir", booktitle="XCONF"),
    record("conf/nips/Fir14", "Nets for Fish", "Ed Fir", year=2014, booktitle="NIPS"),
    record("conf/nips/Fir20", "Hooks and Lines", "Ed Fir", year=2020, booktitle="NeurIPS"),
    record("journals/jacm/Yew12", "Matching Brooks", "Eva Yew", journal="J. ACM", volume=58, pages="50-70"),
    record("journals/jacm/Yew12a", "Editorial", "Eva Yew", journal="J. ACM", volume=58, number=1),
    record("conf/x/Gum21", "Brief Announcement: All You Need Is Gossip", "Flo Gum", booktitle="XCONF"),
    record("conf/x/Gum21a", "Rumours in Rings (Abstract)", "Flo Gum", booktitle="XCONF"),
    record("conf/x/Smola21", "Kernels Galore", "Alexander J. Smola", *PAIR, booktitle="XCONF"),
    record("conf/x/Prado21", "Quick R-CNN on RGB-D Data", "Luis Prado M.", "Bo Möss", booktitle="XCONF"),
    record(
        "journals/j/Diaz21", "Bayesian Tides: A Long Story", "Martín Díaz", "Việt Wałęsa", journal="J. Tides",
        volume=3, number=2, pages="48:1-48:27", ee="https://doi.org/10.1000/a_b",
    ),
)  # fmt: skip


def library_in(path):
    (path / "papers.xml").write_text(RECORDS, "utf-8")
    folder = Folder(path / "library")
    changes.add(folder, [path / "papers.xml"])
    return opening.open_library(folder)


def all_fixed(review):
    """What `--fix` writes."""
    return fixed(review.file, [(finding.entry, finding.fixes) for finding in review.findings])
