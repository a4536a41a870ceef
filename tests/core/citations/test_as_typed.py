"""The user's own entries, cited in the format that they were typed in."""

import json
import re
import subprocess

import pytest

from offprint.core.records.merge import Correction
from tests.places import need, shared
from tests.samples import keys

KEPT_BY_HAND = r"""@preamble{"\newcommand{\noopsort}[1]{}"}
@string{acm = "ACM"}
@string{press = acm # " Press"}
@string{unused = "Nothing"}
@Proceedings{toy20, title = {Toy Systems}, booktitle = {Toy Systems}, editor = {Elm, Bo}, publisher = press}
@software{tool, author = {{The Team}}, title = {A {Tool} for $x^{2+k}$}, year = {{\noopsort{1973b}}1981}, month = jun}
@manual(guide, title = "A Guide", organization = press, howpublished = {\url{http://x.org/~me/a--b}})
@inproceedings{part,
    author   = "M{\"u}ller, Zo{\"e}",
    title    = "A Part",
    date     = {2020-03-01},
    crossref = {toy20},
}
"""


def printed(folder, text):
    """The bibliography as BibTeX's plain style sets it, and BibTeX's complaints of strings and parents."""
    need("bibtex")
    folder.mkdir()
    (folder / "all.bib").write_text(text, "utf-8")
    (folder / "paper.aux").write_text("\\citation{*}\n\\bibdata{all}\n\\bibstyle{plain}\n")
    log = subprocess.run(["bibtex", "paper"], cwd=folder, capture_output=True).stdout.decode(errors="replace")
    items = (folder / "paper.bbl").read_text("utf-8", "replace").replace("\\end{thebibliography}", "")
    complaints = set(re.findall(r'string name "\S+" is undefined|A bad cross reference', log))
    texts = [" ".join(item.split()) for item in items.split("\\bibitem")[1:]]
    return sorted(text for text in texts if " " in text), complaints  # Of a broken entry, BibTeX prints only the key.


@pytest.mark.parametrize(
    "names",
    [
        ["own/group-strings.bib", "own/group.bib"],
        ["own/ml-paper.bib"],
        ["own/nlp-paper.bib"],
        ["bibtex/hand-kept/mlsys.bib"],
        ["bibtex/hand-kept/polyhedral.bib"],
        ["bibtex/hand-kept/plume-bibstring-unabbrev.bib", "bibtex/hand-kept/plume-program-analysis.bib"],
    ],
    ids=lambda names: names[-1],
)
@pytest.mark.slow
def test_a_real_file_cited_back_prints_the_same_bibliography(load, offprint, tmp_path, names):
    original = "\n".join(shared(name).read_text("utf-8") for name in names)
    load(original=original)
    before, complaints = printed(tmp_path / "before", original)
    after, new_complaints = printed(tmp_path / "after", offprint("search", "--format", "bibtex").out)
    from_dblp = re.findall(r"(?i)@\w+\{([^,]+),[^@]*\bbiburl\s*=\s*\S+dblp", original)

    def typed_by_the_user(items):
        return [item for item in items if (key := item[1 : item.index("}")])[:5] != "DBLP:" and key not in from_dblp]

    assert typed_by_the_user(after) == typed_by_the_user(before) != []
    assert new_complaints <= complaints


@pytest.mark.parametrize("format_name", ["bibtex", "biblatex", "bibtex-crossref"])
@pytest.mark.slow
def test_an_entry_brings_what_it_needs_and_no_more(load, offprint, tmp_path, format_name):
    load(mine=KEPT_BY_HAND)
    lines = KEPT_BY_HAND.splitlines(keepends=True)
    assert offprint("cite", "tool", "--format", format_name).out == f"{lines[0]}\n{lines[5]}"
    needed = "".join([*lines[7:], "\n", *lines[1:3], "\n", lines[4]])
    for cited in (["part"], ["toy20", "part"]):
        assert offprint("cite", *cited, "--format", format_name).out == needed
    everything = offprint("search", "--format", format_name).out
    assert printed(tmp_path / "after", everything) == printed(tmp_path / "before", KEPT_BY_HAND)


def test_two_files_with_the_same_names_for_other_things_do_not_mix(load, offprint, tmp_path):
    other = KEPT_BY_HAND.replace('"ACM"', '"MIT"').replace("Toy Sys", "Big Sys").replace("A Part", "B Part")
    load(a=KEPT_BY_HAND, b=other)
    cited = offprint("search", "part", "--format", "bibtex")
    items, complaints = printed(tmp_path / "both", cited.out)
    text = "\n".join(items)
    volumes = dict(re.findall(r"(?m)^\{(toy\w+)\}.*em (.*)", text))
    parts = {part: volumes[key] for part, key in re.findall(r"(\w) part.*cite\{(\w+)", text)}
    assert parts == {"A": "Toy Systems}. ACM Press.", "B": "Big Systems}. MIT Press."}
    assert (complaints, "got letters" in cited.err) == (set(), True)


@pytest.mark.parametrize("titles", ["AB", "BA"])
def test_of_two_works_with_one_key_the_first_keeps_it(load, offprint, titles):
    load(mine="".join(f"@misc{{He2016, title={{{title}}}}}\n" for title in titles))
    assert f"@misc{{He2016, title={{{titles[0]}}}}}" in offprint("search", "--format", "bibtex").out
    assert "names several records" in offprint("cite", "He2016").err


def test_only_corrected_fields_change(load, session, offprint):
    library = load(mine=KEPT_BY_HAND)
    before = offprint("cite", "part").out
    fields = {"title": "A GPU Part", "year": "2021", "pages": "1-2", "type": "incollection"}
    session.correct(library.named("part")[0].key, Correction(fields))
    session.correct(library.named("toy20")[0].key, Correction({"publisher": ""}))
    for old, new in (
        ('"A Part"', "{A {GPU} Part}"),
        ("2020-03-01", "2021-03-01"),
        ("{toy20},\n", "{toy20},\n    pages = {1--2},\n"),
        ("@inproceedings", "@incollection"),
        ("publisher = press", "publisher = {}"),
    ):
        before = before.replace(old, new)
    assert offprint("cite", "part").out == before


@pytest.mark.parametrize("name", ["endnote", "googlescholar", "openalex", "rayyan", "zotero"])
def test_ris_comes_back_line_for_line(load, offprint, name):
    def entries(text):
        return sorted(re.findall(r"(?ms)^TY  -.*?^ER  -", text))

    load(path := shared(f"own/{name}.ris"))
    assert entries(offprint("search", "--format", "ris", "--private").out) == entries(path.read_text("utf-8-sig")) != []


def test_csl_json_comes_back_item_for_item(load, offprint):
    load(path := shared("own/manual-references.json"))
    cited, original = offprint("search", "--format", "csl-json", "--private").json, json.loads(path.read_bytes())
    assert {item["id"]: item for item in cited} == {item["id"]: item for item in original}


def test_ris_and_csl_json_take_corrections(load, session, offprint):
    ris = "TY  - JOUR\nT1  - Old\n  title\nN1  - Mine\nY1  - 2020/03//\nER  - \n"
    item = {"id": "a", "type": "article-journal", "title": "Old item", "page": "3", "note": "Mine"}
    for key in keys(load(a=ris, b=json.dumps([item]))):
        session.correct(key, Correction({"title": "New", "volume": "4", "pages": ""}))
    cited = offprint("search", "source:/a", "year:2020", "--format", "ris", "--private").out
    assert cited == "TY  - JOUR\nTI  - New\nN1  - Mine\nY1  - 2020/03//\nVL  - 4\nER  - \n"
    del item["page"]
    assert offprint("cite", "a", "--format", "csl-json", "--private").json == [item | {"title": "New", "volume": "4"}]
