"""Our citations of the real records, as other programs read them."""

import random
import re
import subprocess
from unicodedata import normalize

import pytest
import rispy
from msgspec.structs import replace
from pybtex.database import parse_string
from pylatexenc.latex2text import LatexNodes2Text

from offprint.core.citations.formats import FORMATS
from offprint.core.citations.output import Citing
from offprint.core.formats.batch import Batch
from offprint.core.formats.bibtex import reader as bibtex_reader
from offprint.core.formats.latex import writer as latex_writer
from offprint.core.inspection.provenance import shown
from offprint.core.records.model import Origin, Publication, Signature
from offprint.core.records.names import cited, split
from tests.core.citations import citeproc_js
from tests.places import SOURCES_DIFFER, need
from tests.samples import records

pytestmark = pytest.mark.slow

EVERY_SYMBOL = (
    " ".join([*latex_writer._SYMBOLS, *map(chr, [*range(0xC0, 0x250), *range(0x1E00, 0x1F00)])])
    + " ℒ 中文 Жук שלום ℝ ⁿ ₂ ά \u200b\u00ad -- !` @{ end"
)


@pytest.fixture(scope="module")
def chosen(real):
    """Every record with unusual characters or markup, and as many more as make 5,500."""
    everything = records(real)
    unusual = [
        record
        for record in everything
        if record.markup
        or re.search(r"[^\w .,:;()'?/-]|[^\0-\x7f]|_", record.title)
        or re.search(r"[^\0-\xff]|[^\w .'-]|[þðÞÐ]", " ".join(a.name for a in record.creators))
    ]
    rare = [record for record in everything if record.type not in ("article", "inproceedings", "preprint")]
    picked = {record.key: record for record in [*unusual, *rare, *random.Random(1).sample(everything, 5_500)]}
    odd = Publication(
        "conf/x/Odd",
        type="misc",
        title=EVERY_SYMBOL,
        year=2020,
        authors=tuple(map(Signature, ("Ẩn Nguyễn", "Þór Łącki", "王 伟"))),
    )
    return [odd, *list(picked.values())[: max(5_500, len(unusual) + len(rare))]]


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, re.findall(r"(?m)^!.*\n.*\n.*|.*(?:ERROR|error).*|.*I was.*\n.*", done.stdout)[:5]


def typeset(folder, preamble, body, tool, again=True):
    (folder / "paper.tex").write_text(
        rf"\documentclass{{article}}{preamble}\begin{{document}}\nocite{{*}}{body}\end{{document}}"
    )
    run(folder, "pdflatex", "-interaction=nonstopmode", "paper")
    run(folder, tool, "paper")
    if again:
        run(folder, "pdflatex", "-interaction=nonstopmode", "paper")


def last_word(title):
    return "".join(re.findall(r"[A-Za-z0-9]+", re.sub(r"\S*[^ -~]\S*", "", title))[-1:]).lower()


@pytest.mark.parametrize("flavour", ["bibtex", "bibtex-crossref"])
def test_bibtex_and_pdflatex_set_every_title_whole(real, chosen, tmp_path, flavour):
    need("pdflatex", "bibtex")
    citing = Citing(real, chosen if flavour == "bibtex" else chosen[::10], flavour)
    citing.save(tmp_path / "all.bib")
    typeset(tmp_path, "", r"\bibliographystyle{plain}\bibliography{all}", "bibtex")
    items = dict(
        re.findall(r"\\bibitem\{(\S+)\}(.*?)\n\n", (tmp_path / "paper.bbl").read_text().replace("%\n", ""), re.DOTALL)
    )
    for record, key, *_ in citing.citations():
        assert last_word(record.title) in re.sub(r"\\text\w+|[{}$]", "", items[key]).lower(), key
    assert "Missing character" not in (tmp_path / "paper.log").read_text("latin-1")


@pytest.mark.parametrize("everything", [True, False])
@pytest.mark.timeout(1_800)  # biber takes minutes over all the titles.
def test_biber_and_pdflatex_set_every_title_whole(real, chosen, tmp_path, everything):
    """TeX's memory holds no 5,000 entries of biblatex, so only one record for each unusual character is also set."""
    need("pdflatex", "biber")
    by_letter = {
        letter: record
        for record in chosen
        for letter in record.title + record.markup + "".join(a.name for a in record.creators)
    }
    citing = Citing(real, chosen if everything else list({*by_letter.values(), chosen[0]}), "biblatex")
    citing.save(tmp_path / "all.bib")
    options = "sorting=none,maxnames=3,giveninits,uniquename=false,uniquelist=false"
    typeset(
        tmp_path,
        rf"\usepackage[{options}]{{biblatex}}\addbibresource{{all.bib}}",
        r"\printbibliography",
        "biber",
        not everything,
    )
    titles = dict(
        re.findall(
            r"\\entry\{(\S+?)\}\{(?s:.*?)\\field\{title\}\{(.*)\}\n", (tmp_path / "paper.bbl").read_text("utf-8")
        )
    )
    for record, key, *_ in citing.citations():
        assert last_word(record.title) in re.sub(r"\\text\w+|[{}$]", "", titles[key]).lower(), key


def test_pybtex_reads_back_what_was_cited(real, chosen):
    decode = LatexNodes2Text().latex_to_text
    citing = Citing(real, chosen[1::3], "bibtex")
    entries = parse_string("".join(citing), "bibtex").entries
    for record, key, *_ in citing.citations():
        entry = entries[key]
        if re.fullmatch(r"[\w .,:;()?/&%#-]*", record.title, re.ASCII):
            assert decode(entry.fields["title"]) == record.title
        assert entry.fields.get("year", "") == str(record.year or "")
        assert entry.fields.get("pages", "").replace("--", "-") == record.pages
        assert entry.fields.get("doi", "").replace("\\", "") == record.doi
        families = [" ".join(person.prelast_names + person.last_names) for person in entry.persons.get("author", [])]
        assert [name for name in families if name != "others"] == [
            latex_writer.encode(split(author).family) for author in record.authors
        ]


def test_our_bibtex_agrees_with_dblps_own(real):
    """For the records that are in XML and in a dblp export, each decoded by the same reader."""
    differing, compared = set(), 0
    for record in records(real, "source:data/xml source:data/bibtex"):
        claims = {claim.origin: claim for _, claim in real.claims(record.key)}
        ((_, ours),) = bibtex_reader.records("".join(Citing(real, [claims[Origin.DBLP]], "bibtex")), "file", Batch())
        compared += 1
        for field in ("title", "year", "pages", "doi", "authors"):
            one, other = (shown(claim, field) for claim in (ours, claims[Origin.BIBTEX]))
            if one and other and (one.lower() != other.lower() if field == "doi" else one != other):
                differing.add((record.key, field))
    assert compared > 300
    assert differing == SOURCES_DIFFER


def test_our_reader_decodes_our_bibtex_to_the_same_text(real, chosen):
    citing = Citing(real, chosen[1:], "bibtex")
    exact = re.compile(r"[ -¦¨©®°-³µ-ɏΑ-ω‘’“”–—√≤≥∞→×]*(?<!\.)")  # Others have stand-ins, which the docs list.
    changed = {}
    for record, (_, read) in zip(chosen[1:], bibtex_reader.records("".join(citing), "file", Batch()), strict=True):
        assert (read.year, read.pages, read.doi) == (record.year, record.pages, record.doi)
        for before, after in zip(
            [record.title, *(cited(author.name) for author in record.authors)],
            [read.title, *(author.name for author in read.authors)],
            strict=True,
        ):
            if (
                normalize("NFKC", before) != normalize("NFKC", after)
                and exact.fullmatch(before)
                and "Αpprox" not in before
            ):
                changed[before] = after
    assert changed == {}


def test_rispy_reads_back_what_was_cited(real, chosen):
    for record, entry in zip(chosen, rispy.loads("".join(Citing(real, chosen, "ris"))), strict=True):
        pages = "-".join(entry[name] for name in ("start_page", "end_page") if name in entry)
        assert (entry["title"], entry.get("year", ""), pages, entry.get("doi", "")) == (
            record.title,
            str(record.year or ""),
            record.pages,
            record.doi,
        )
        assert [name.split(", ")[0] for name in entry.get("authors", [])] == [
            split(author).family for author in record.authors
        ]


@pytest.mark.parametrize("name", [name for name, format_ in FORMATS.items() if format_.style])
def test_the_menu_styles_match_citeproc_js(real, name):
    sample = random.Random(name).sample(
        records(real, "source:data/xml|source:data/rdf|source:data/api|source:dblp-export"), 500
    )
    sample = [replace(record, markup="") for record in sample]  # Its plain text drops subscripts; ours keeps them.
    expected = citeproc_js.reference_lists(real, [[record] for record in sample], name)
    different = []
    for record, (reference,) in zip(sample, expected, strict=True):
        reference = re.sub(r"\. [.,]", ".", reference)  # citeproc-js doubles these.
        ours, theirs = map(citeproc_js.comparable, (Citing(real, [record], name).copy().text, reference))
        if ours != theirs:
            different.append((ours, theirs))
            for fact in [
                *(split(author).last for author in record.authors),
                str(record.year),
                record.pages.partition("-")[0],
            ]:
                assert (fact in ours) >= (fact in theirs), (ours, theirs)
    print(name, len(different), "of 500 differ")
    assert len(different) <= 10, different
