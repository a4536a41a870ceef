"""What the fuzzer feeds: for each parser, samples to mutate and a function that must bear any input."""

import io
import shutil
from contextlib import suppress
from datetime import date
from functools import cached_property, partial

import httpx

from offprint import bundled
from offprint.core.catalog.folder import Folder
from offprint.core.catalog.index.orders import ORDERS, sort_key
from offprint.core.catalog.storage.store import pack
from offprint.core.checking.check import check
from offprint.core.checking.outputs.fixing import fixed
from offprint.core.citations.csl import marked_text, styles
from offprint.core.citations.formats import FORMATS
from offprint.core.citations.writers import write
from offprint.core.errors import OffprintError
from offprint.core.formats import dblp_search
from offprint.core.formats.bibtex import names as bibtex_names
from offprint.core.formats.bibtex import reader as bibtex_reader
from offprint.core.formats.citation import DEFAULTS, Citation
from offprint.core.formats.csl_json import reader as csl_json_reader
from offprint.core.formats.d2r import reader as d2r_reader
from offprint.core.formats.dblp_xml import reader as dblp_xml_reader
from offprint.core.formats.latex import reader as latex_reader
from offprint.core.formats.rdf import ntriples
from offprint.core.formats.rdf import reader as rdf_reader
from offprint.core.formats.rdf.answers import answer_as_text
from offprint.core.formats.rdf.converted import convert
from offprint.core.formats.rdf.graph import by_subject
from offprint.core.formats.recognising import NotData, recognise
from offprint.core.formats.ris import reader as ris_reader
from offprint.core.formats.text import guards
from offprint.core.formats.text.decoding import text_of
from offprint.core.inspection import loose_queries
from offprint.core.inspection.triple_store import TripleStore, is_standard_and_local
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.core.manuscripts.job import BibJob
from offprint.core.manuscripts.shared_files import tied_files
from offprint.core.manuscripts.supply import supply
from offprint.core.manuscripts.syntaxes import reading
from offprint.core.online import endpoints
from offprint.core.online.wanted import wanted_by
from offprint.core.records.merge import Correction
from offprint.core.records.model import Publication
from offprint.core.search.language import query
from offprint.core.search.requests import Request
from offprint.core.user.fetched import Links, Works
from offprint.core.user.same_people import Named, Pair
from offprint.session import Session
from tests.core.formats.bibtex.bibtex_in_pieces import in_pieces, whole
from tests.core.formats.dumps import assert_ntriples_readers_agree, assert_xml_readers_agree
from tests.places import BASTOUL, CASTRO, shared

MOST_CITED = 20  # A mutation may repeat a whole entry, and citing every copy would pass for slowness.
USERS_TEXT = "% Mine\n@book{mine, title = {Gardens}}\n"

QUERIES = [
    'tensor "sparse cores" -gpu author:castro venue:sc|cgo year:2019-2023 type:inproceedings',
    '(sparse tensor)|(graph neural) OR -(a$ b) title:"n:m" is:open is:new note:* list:"My thesis" source:x',
    'person:"Roberto L. Castro" key:conf/sc doi:10.1145/3581784.3607087 year:>2020 c++ pre-training arXiv:1412.6980v9',
    "https://dblp.org/pid/12/3456.html https://dblp.org/rec/conf/sc/CastroIABFH23 castro2023venom",
]
REFERENCES = [
    "R. L. Castro, A. Ivanov, et al. VENOM: A Vectorized N:M Format for Unleashing the Power of Sparse Tensor Cores. "
    "In Proc. SC, pp. 72:1-72:14, 2023. doi:10.1145/3581784.3607087",
    "Castro, R. L., & Hoefler, T. (2023a). “VENOM”. *arXiv preprint* [arXiv:2310.02065](https://arxiv.org/abs/2310.02065)",
]
TITLES = [
    r"{\"O}zsu, M. and \L{}ukasz van Kaiser, Jr. and {Oak and Sons} and family=Dam, given=Eli, prefix=van and others",
    r"CO$_2$ in \emph{$x^{2+k}$} \href{http://x.org/~a}{--it} \textsuperscript{3} {\noopsort{b}1}",
    r"\'{\i} ``\c c'' \(\frac12\)",
    "A <i>b</i> <sub>2</sub> <span class=\"nocase\">3D</span> &amp; 'quoted' “text”: of the <sup>x</sup>",
]
LATEX = r"""\documentclass{article}
\usepackage[backend=biber]{biblatex}\addbibresource[a=b]{own.bib}
\newcommand{\see}[2][x]{\citep[#1]{#2}}\def\mine#1{\see{#1}}\let\old\cite \NewDocumentCommand\two{o m}{\cite{#2}}
\newenvironment{aside}{\cite{a}}{}\newif\ifdraft \ifdraft\cite{b}\else\nocite{*}\fi \iffalse\cite{c}\fi
\begin{document}\mine{castro2023venom} \cites(a)(b)[p][q]{d}{e} \textcite*{DBLP:conf/sc/CastroIABFH23, % \cite{f}
 g} \verb|\cite{h}| \input{part}\import{./}{part}\include{main} \url{a%b} \two{i}
\begin{verbatim}\cite{j}\end{verbatim}\begin{comment}\cite{k}\end{comment}
\begin{filecontents}{x.bib}@book{l, title={T}}\end{filecontents}
\begin{thebibliography}{9}\bibitem[A]{m} Text.\end{thebibliography}
\bibliographystyle{plainnat}\bibliography{own,offprint}\end{document}
"""
MARKDOWN = """---
title: &t "A"
bibliography: [own.bib, offprint.bib]
nocite: '@*'
references:
- id: inline
  title: *t
...
# As @castro2023venom [p. 3] and [see -@a; @{DBLP:conf/sc/CastroIABFH23}] say, `@code` $@x$ <!-- @b --> a@b.org
{{< include part.md >}} @fig-one [link](http://x/@c) <a href="@d">

(@good) An example[^1].

[^1]: A note
    with @e.

> - ```r
>   @f
>   ```
"""
TYPST = """#import "part.typ": *
#set text(lang: "en") // @a
#let see(k) = [@b #cite(label("DBLP:conf/sc/CastroIABFH23"), form: "prose")]
= Head <intro>
As @castro2023venom[p. 3], @intro and #cite(<c>) say /* @d /* e */ */ `@f` $ x @g $ \\@h https://x.org/@i
#{ let s = "@j\\""; [@k] } #include "part.typ"
```py
@l
```
#bibliography(("own.bib", "offprint.bib"), full: true)
"""
AUX = "\\citation{a,castro2023venom}\n\\bibdata{own,offprint}\n\\bibstyle{plain}\n\\bibcite{b}{1}\n\\@input{main.aux}\n"
BCF = '<b:c xmlns:b="x"><b:datasource>own.bib</b:datasource><b:citekey>castro2023venom</b:citekey></b:c>'
QUARTO = """project: {type: book}
book:
  chapters: [main.md, {part: One, chapters: [part.md]}]
bibliography: &b [own.bib, _quarto.yml]
nocite: "@castro2023venom"
references:
- {id: inline, title: *b}
"""
ANSWERS = [
    '{"head": {"vars": ["a", "b"]}, "results": {"bindings": [{"a": {"type": "uri", "value": "urn:a"}, "b": {"type": '
    '"literal", "value": "x", "xml:lang": "en"}}, {"a": {"type": "bnode", "value": "n"}, "b": {"type": "literal", '
    '"value": "1", "datatype": "urn:int"}}]}}',
    '{"head": {}, "boolean": true}',
    '@prefix : <urn:x:> . :a :b "c"@en, 7, [ :d "e"^^:f ] .',
]
STYLE = """<style xmlns="http://purl.org/net/xbiblio/csl" default-locale="de-DE" page-range-format="minimal">
<locale><terms><term name="et-al">u. a.</term></terms></locale>
<macro name="who"><names variable="author"><name and="text" initialize-with=". " et-al-min="3" et-al-use-first="1"/>
<label form="short"/><substitute><names variable="editor"/></substitute></names></macro>
<citation disambiguate-add-year-suffix="true"><layout><text macro="who"/></layout></citation>
<bibliography second-field-align="flush"><sort><key macro="who"/><key variable="issued" sort="descending"/></sort>
<layout suffix="."><number variable="citation-number" form="roman"/><group delimiter=", "><text macro="who"/>
<choose><if type="book" match="none"><text variable="title" quotes="true" text-case="title"/></if></choose>
<date variable="issued"><date-part name="year"/></date><text variable="page" font-style="italic"/></group></layout>
</bibliography></style>"""


class Bench:
    """A scratch folder, with a small library that is made when first needed."""

    def __init__(self, scratch):
        self.scratch = scratch

    @cached_property
    def library(self):
        folder = Folder(self.scratch / "library")
        changes.add(folder, [bundled.DATA])
        return opening.open_library(folder)

    def new_folder(self):
        shutil.rmtree(self.scratch / "changed", ignore_errors=True)
        return Folder(shutil.copytree(self.library.folder.path, self.scratch / "changed"))

    def file(self, name, data):
        (self.scratch / name).write_bytes(data)
        return self.scratch / name


# Samples


def real(*patterns):
    def samples(_):
        paths = [path for pattern in patterns for path in sorted(shared().glob(pattern))]
        return [path.read_bytes()[:200_000] for path in paths]

    return samples


def typed(*texts):
    return lambda _: [text.encode() for text in texts]


def pasted(_):
    rows = shared("references/pasted.tsv").read_text("utf-8").splitlines()[1:]
    return [text.encode() for text in [*REFERENCES * 50, *(row.partition("\t")[0] for row in rows)]]


def reference_lists(bench):
    references = [text.decode() for text in pasted(bench)[98:112]]
    layouts = ["[{0}] {1}\n", "{0}. {1}\n", "- {1}\n", "{1}\n", "{1}\n\n", "| {0} | {1} |\n", "\\bibitem{{k{0}}} {1}\n"]
    texts = ["".join(layout.format(*entry) for entry in enumerate(references, 1)) for layout in layouts]
    return [f"References\n\n{text}".encode() for text in (*texts, *(text.replace("s ", "s\n") for text in texts))]


def backups(bench):
    folder, path = bench.new_folder(), bench.scratch / "sample.json"
    session = Session(folder.path)
    session.lists.edit(lambda old: old.added("In", [CASTRO]).numbered("In", 1).with_search("New", "year:2023-"))
    session.set_note(CASTRO, "Two\nlines")
    session.correct(BASTOUL, Correction({"year": "1999", "title": "T"}, ("Zhen Zhang",), {"Zhen Zhang": "Zhen"}))
    session.people.change_pairs([Pair(Named("Torsten Hoefler"), Named("Al Abel"))])
    links = Links(date(2020, 1, 1), citing=Works((BASTOUL,), 2))
    folder.user.change(lambda work: work.with_fetched({CASTRO: links}, {}))
    session.backup(path)
    return [b" ".join(path.read_bytes().split())]


def example_queries(_):
    return [path.read_bytes() for path in sorted((bundled.RESOURCES / "sparql").glob("*.rq"))]


def tied(bench):
    path = bench.file("tied.bib", USERS_TEXT.encode())
    tied_files.update(bench.library, [CASTRO, BASTOUL], path)
    return [path.read_bytes()]


# Exercises


def assert_citable(claims):
    for claim in claims[:MOST_CITED]:
        convert(claim)
        if isinstance(claim, Publication) and claim.title:
            for order in ORDERS:
                sort_key(order, claim)
            for name in ("bibtex", "biblatex", "ris", "csl-json", "markdown", "lncs"):
                try:
                    "".join(write([Citation(claim, "key")], FORMATS[name], DEFAULTS)).encode()
                except OffprintError as error:
                    raise AssertionError(error) from error


def reader(read):
    def exercise(_, data):
        text = text_of(data)
        with suppress(NotData):
            recognise(text)
        with suppress(OffprintError):
            batch = read(text)
            pack(batch.claims, batch.triples)
            assert_citable(batch.claims)

    return exercise


def read_bibtex(text):
    assert in_pieces(text, 2) == whole(text)
    return bibtex_reader.read(text, "file")


def read_xml(text):
    assert_xml_readers_agree(text.encode())
    return dblp_xml_reader.read(text.encode(), guards.declared_entities(text))


def read_ntriples(text):
    assert_ntriples_readers_agree(text.rpartition("\n\n")[0] + "\n\n")
    return rdf_reader.read_whole(by_subject(ntriples.parse(text)[0]), "file")


def read_hits(text):
    return dblp_search.read_xml(text.encode(), text) if "<hit" in text else dblp_search.read_json(text)


def import_file(bench, data):
    folder = bench.new_folder()
    changes.add(folder, [bench.file("source", data)])
    assert_citable(opening.open_library(folder).search(Request("")).rows.page(0, MOST_CITED))


def read_markup(_, data):
    text = text_of(data)
    for read in (latex_reader.to_text, latex_reader.verbatim, marked_text.from_markup):
        read(text).encode()
    latex_reader.to_title(text)
    bibtex_names.people(text)


def search(bench, data):
    text = text_of(data)
    query.with_values(query.with_clause(text, "a"), "year", ["2020"])
    bench.library.suggest(text, len(text) // 2)
    bench.library.find(Request(text)).rows.page(0, 5)
    bench.library.why_nothing(Request(text))
    with suppress(OffprintError):
        wanted_by(text)


def resolve(bench, data):
    bench.library.resolve(text_of(data))


def split_list(bench, data):
    for reference in check(bench.library, io.BytesIO(data)).findings:
        assert "\n" not in reference.quoted


def read_manuscript(name, bench, data):
    path = bench.file(name, data)
    bench.file("own.bib", USERS_TEXT.encode())
    if len(reading.read(path).cited) < MOST_CITED * 2 and len(data) % 4 == 0:  # Supplying takes far longer.
        supply(bench.library, BibJob(path, dry_run=True))


def read_query(_, data):
    """It runs on no triples, since a sound query may take any time."""
    text = text_of(data)
    endpoints.with_prefixes(text)
    guards.check_sparql_nesting(text)
    if is_standard_and_local(text):
        TripleStore([]).answer(text, 1)
    else:
        loose_queries.answer(loose_queries.parse(text), [], 1)


def read_answer(_, data):
    with suppress(httpx.DecodingError):
        answer = endpoints._parse_answer(data, "text/turtle" if data.startswith(b"@") else "application/json")
        for form in ("csv", "json"):
            answer_as_text(answer, form).encode()


def cite_in_style(bench, data):
    style = styles.Style(bench.file("own.csl", data))
    style.render(styles.item_of(Citation(bench.library.get(CASTRO), "key"), 1, style.section)).encode()


def restore(bench, data):
    """What was restored can be opened, cited, backed up and restored again."""
    folder = bench.new_folder()
    with suppress(OffprintError):
        Session(folder.path).restore(bench.file("backup.json", data))
        library = opening.open_library(folder)
        assert library.warnings() == []
        assert_citable(library.get_all([CASTRO, BASTOUL]))
        repr((library.lists(), library.notes())).encode()
        Session(folder.path).backup(bench.file("again.json", b""))


def update_tied(bench, data):
    path = bench.file("tied.bib", data)
    tied_files.update(bench.library, [BASTOUL], path)
    if data.startswith(USERS_TEXT.encode()):
        assert path.read_bytes().startswith(USERS_TEXT.encode())


def fix(bench, data):
    """A fixed copy has the same entries."""
    with suppress(OffprintError):
        review = check(bench.library, bench.file("paper.bib", data))
        copy = fixed(review.file, [(finding.entry, finding.fixes) for finding in review.findings])
        again = check(bench.library, bench.file("fixed.bib", copy))
        assert [finding.entry.key for finding in again.findings] == [finding.entry.key for finding in review.findings]


def entries_to_fix(bench):
    title = bench.library.get(CASTRO).title.lower()
    return [
        f'@string{{s = "SC"}}\n@inproceedings{{a, % c\n title = "{title}", booktitle = s # "23",\n'
        " author = {Castro, R. and Ivanov, Andre and others}, year = 2022, pages={}}\n"
        f"@article(b, author={{R. Castro}}, title={{{title}}},"
        " journal={arXiv}, volume={abs/2310.02065},)\n".encode()
    ]


TARGETS = {
    "bibtex": (real("bibtex/hand-kept/*", "bibtex/dblp-export/*"), reader(read_bibtex)),
    "ris": (real("own/*.ris"), reader(ris_reader.read)),
    "csl": (real("own/*.json"), reader(csl_json_reader.read)),
    "d2r": (real("d2r/*"), reader(lambda text: d2r_reader.read(text, "file"))),
    "xml": (real("xml/dump/*"), reader(read_xml)),
    "nt": (real("rdf/*.nt"), reader(read_ntriples)),
    "hits": (real("api/*"), reader(read_hits)),
    "import": (real("rdf/*", "xml/record/*", "own/*", "d2r/*"), import_file),
    "markup": (typed(*TITLES), read_markup),
    "query": (typed(*QUERIES), search),
    "reference": (pasted, resolve),
    "list": (reference_lists, split_list),
    "tex": (typed(LATEX), partial(read_manuscript, "main.tex")),
    "aux": (typed(AUX), partial(read_manuscript, "main.aux")),
    "bcf": (typed(BCF), partial(read_manuscript, "main.bcf")),
    "markdown": (typed(MARKDOWN), partial(read_manuscript, "main.md")),
    "typst": (typed(TYPST), partial(read_manuscript, "main.typ")),
    "quarto": (typed(QUARTO), partial(read_manuscript, "_quarto.yml")),
    "sparql": (example_queries, read_query),
    "answer": (typed(*ANSWERS), read_answer),
    "style": (typed(STYLE), cite_in_style),
    "backup": (backups, restore),
    "tied": (tied, update_tied),
    "fix": (entries_to_fix, fix),
}
