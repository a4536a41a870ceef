"""The commands that a user's scripts may rely on, and how to play them. The test and the recorder share this.

In a command, WORK is a folder with a copy of inputs/ and of the bundled records, and MIRROR is a loopback server.

Known faults of the first release are left out, so that they can be corrected: RIS of anything but a journal
article, CSL-JSON of titles with capitals, a user's own entry as BibTeX, and searches for signs, typos or whole titles.
"""

import json
import re
import shlex
import shutil
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXPECTED = HERE / "expected.json"

IMPORT_ALL = "import WORK/data WORK/papers.xml WORK/streams.nt WORK/own.bib"
CASTRO = "conf/sc/CastroIABFH23"
PAPER = "conf/toy/MollerTN21"
ARTICLE = "journals/jtoy/NunezB22"
PREPRINT = "journals/corr/abs-2003-99991"
COMMON_KINDS = f"{PAPER} {ARTICLE} {CASTRO} phd/Tan18"
OTHER_KINDS = f"conf/toy/TanR21 {PREPRINT} conf/toy/2021 books/pebble/Reed15 books/loop/16/Berg16 data/pebble/Nunez24"
TITLES = "'SELECT ?title { ?paper dc:title ?title } ORDER BY ?title'"
YEARS = "'SELECT ?paper ?year { ?paper dblp:yearOfPublication ?year } ORDER BY ?year ?paper'"

QUERIES = """
tens alg
alg tens
moll toy
tensor
graph
graph$
MOLLER
núñez
wojcik
gpu|fpga
tensor -survey
tensor -venue:sc -year:1998
tensor -"sparse tensor"
"sparse tensor"
title:gemm
title:"tiny machines"
author:hoefler
author:"Mei Tan 0002"
author:"Mei Tan"
person:"Mei Tan 0001"
person:"Mei Tan 0002"
person:"Jie Zhao 0002"
person:900/7
person:https://dblp.org/pid/900/1-2
venue:pldi
venue:pldi|cgo
venue:conf/sc
venue:sc
venue:toy
venue:toy$
venue:"J. Toy Syst."
venue:PLDI:
year:2021
year:2019-2021
year:2022-
year:<2000
year:2019,2022
year:201
tensor venue:
type:article
type:inproceedings
type:preprint
type:book
type:incollection
type:proceedings
type:thesis
type:data
list:thesis
list:starred
source:own.bib
is:guessed
is:derived
is:corrected
conf/sc/CastroIABFH23
10.1145/3581784.3607087
https://dblp.org/rec/conf/toy/TanR21
https://doi.org/10.5555/toy.2021.2
zzzzqq
"""


def _searches():
    commands = [IMPORT_ALL]
    for query in QUERIES.strip().splitlines():
        commands.append(f"search {shlex.quote(query)} --format keys")
    return commands


def _orders():
    commands = [IMPORT_ALL, "search --format keys", "search --reverse --format keys"]
    for order in ("title", "authors", "venue", "year", "type", "key", "doi", "pages"):
        commands.append(f"search --sort {order} --format keys")
        commands.append(f"search --sort {order} --reverse --format keys")
    return commands


def _citations():
    commands = [IMPORT_ALL]
    for name in ("bibtex", "bibtex-condensed", "bibtex-crossref", "biblatex", "table", "csv", "jsonl", "markdown"):
        commands.append(f"cite {COMMON_KINDS} --format {name}")
    for name in ("bibtex", "apa"):
        commands.append(f"cite {OTHER_KINDS} --format {name}")
    for name in ("apa", "ieee", "acm", "chicago", "mla", "vancouver", "lncs", "nature", "WORK/titles.csl"):
        commands.append(f"cite {COMMON_KINDS} --format {name}")
    for style in ("dblp", "word", "short"):
        commands.append(f"cite {COMMON_KINDS} --format cite --keys {style}")
        commands.append(f"search --format keys --keys {style}")
    return commands


SCENARIOS = {
    "sources": [
        "sources",
        "sources --json",
        IMPORT_ALL,
        "import WORK/papers.xml",
        "sources",
        "sources --json",
        "repair",
        "import --replace papers.xml WORK/next.xml",
        "sources",
        "search moller --format jsonl",
        "remove next.xml",
        "remove next.xml",
        "import WORK/missing.xml",
        "import WORK/page.html",
        "import --replace missing.xml WORK/next.xml",
        "sources",
        "import WORK/damaged.xml",
        "search source:damaged.xml",
        "--library WORK/other import WORK/next.xml",
        "search --library WORK/other",
    ],
    "search syntax": _searches(),
    "orders": _orders(),
    "search output": [
        IMPORT_ALL,
        "search",
        "search --format jsonl -venue:pldi|osdi|ics|sc|toy",
        "search --format csv venue:toy",
        "search tensor -survey year:2020- --sort year --reverse --limit 3",
        "search --limit 2",
        "search --limit 0",
        "search venue:sc --format bibtex --keys word",
        "search zzzzqq",
        "search zzzzqq --format jsonl",
        "facets",
        "facets year:2021",
        "facets tensor -survey venue:sc type:inproceedings",
        "facets zzzzqq",
    ],
    "citations": [
        *_citations(),
        f"cite {ARTICLE} journals/jtoy/Moller98 --format ris",
        f"cite {ARTICLE} {PAPER} --format csl-json",
        "cite journals/jtoy/AbelO20 --keys short",
        f"cite {PREPRINT} conf/toy/2021 --format biblatex",
        "search garden --format apa",
        f"cite {CASTRO} 10.1145/3453483.3454106 conf/cgo/BastoulZRLSJFJC22 --format apa",
        f"cite https://dblp.org/rec/{PAPER} https://doi.org/10.5555/jtoy.12.3 {PAPER} --format keys",
        f"cite conf/toy/Nobody99 {PAPER} --format keys",
        "cite conf/toy/Nobody99",
    ],
    "authors": [
        IMPORT_ALL,
        "author Torsten Hoefler",
        "author 'Torsten Hoefler' --json",
        "author 'Mei Tan 0002'",
        "author 'Mei Tan 0002' --json",
        "author 'Mei Tan 0001' --json",
        "author 'Jörg Möller' --json",
        "author 'Łucja Wójcik' --json",
        "author Zzzz Qq",
    ],
    "triples": [
        IMPORT_ALL,
        f"triples {CASTRO}",
        "triples conf/rill/WojcikA17 --format nt",
        "triples journals/jtoy/Moller98",
        "triples conf/rill/WojcikA17 --format turtle",
        "triples conf/rill/WojcikA17 --format xml",
        "triples conf/rill/WojcikA17 --format json-ld",
        "triples conf/toy/Nobody99",
        f"sparql {TITLES}",
        f"sparql {TITLES} --within venue:pldi --format json",
        f"sparql {YEARS} --within venue:toy --format csv",
        f"sparql {TITLES} --endpoint MIRROR/sparql",
        f"sparql {TITLES} --endpoint MIRROR/sparql --format json",
        "sparql 'SELECT nonsense'",
    ],
    "check": [
        IMPORT_ALL,
        "check WORK/sound.bib",
        "check WORK/sound.bib --json",
        "check WORK/paper.bib",
        "check WORK/paper.bib --json",
        "check WORK/paper.bib --fix WORK/fixed.bib",
        "check WORK/fixed.bib --json",
        "check WORK/sound.bib --json --fix WORK/unchanged.bib",
        "check WORK/missing.bib",
        "import WORK/twins.xml",
        "check WORK/twins.bib --json",
    ],
    "fetch": [
        "fetch ida fir",
        "fetch journals/sand/Ash20",
        "fetch https://dblp.org/pid/900/30",
        "fetch journals/sand/Nobody99",
        "fetch ida fir",
        "sources --json",
        "search --format jsonl",
        "author Uma Pine --json",
    ],
    "usage": [
        "--version",
        "serach tensor",
        "import",
        "remove",
        "cite",
        "author",
        "triples",
        "sparql",
        "check",
        "fetch",
        "search --no-such-option",
        "search --sort colour",
        "search --limit many",
        f"cite {CASTRO} --format no-such-format",
        f"cite {CASTRO} --keys no-such-style",
        f"triples {CASTRO} --format no-such-syntax",
        f"sparql {TITLES} --format no-such-format",
        f"sparql {TITLES} --within tensor --endpoint MIRROR/sparql",
    ],
}


def option(command, name):
    """The value that a command gives to an option, or an empty string."""
    words = shlex.split(command)
    return words[words.index(name) + 1] if name in words else ""


def _stock(mirror):
    """Give the loopback server its search hits, a record, a person and a SPARQL answer."""
    replies = HERE / "inputs" / "mirror"
    mirror.hits = json.loads((replies / "hits.json").read_bytes())
    mirror.files["/rec/journals/sand/Ash20.xml"] = (replies / "record.xml").read_bytes()
    mirror.files["/pid/900/30.xml"] = (replies / "person.xml").read_bytes()
    mirror.files["/sparql"] = (replies / "answer.json").read_bytes()


def _portable_lines(text, stand_ins):
    """The lines of a text, less what differs from run to run. Joined with line feeds, they give the text again."""
    for place, stand_in in stand_ins.items():
        in_json = json.dumps(place)[1:-1]
        text = text.replace(place, stand_in).replace(in_json, stand_in)
    text = re.sub(r"(?:WORK|LIBRARY)\\\S*", lambda path: re.sub(r"\\+", "/", path[0]), text)  # Windows' separators.
    text = re.sub(r"local/[0-9a-f]+/", "local/HASH/", text)
    text = re.sub(r"\AOffprint \d\S*$", "Offprint VERSION", text)
    return text.split("\n")


def play(commands, run, checkout, work, library, mirror):
    """Run commands in order, and return each one's exit code, standard output and written file.

    `run` takes arguments and returns the exit code and the output. It must use the folder `library`, which is given
    lists and a correction in the library's format 1, and `mirror` as dblp. The folder `work` must not exist yet.
    """
    shutil.copytree(HERE / "inputs", work)
    shutil.copytree(checkout / "data", work / "data")
    shutil.copytree(work / "user", library / "user")
    _stock(mirror)
    stand_ins = {str(work): "WORK", str(library): "LIBRARY", mirror.url: "MIRROR"}
    results = []
    for command in commands:
        arguments = []
        for word in shlex.split(command):
            arguments.append(word.replace("MIRROR", mirror.url).replace("WORK", str(work)))
        status, output = run(arguments)
        result = {"command": command, "status": status, "output": _portable_lines(output, stand_ins)}
        if target := option(command, "--fix"):
            written = (work / target.removeprefix("WORK/")).read_bytes().decode()
            result["written"] = _portable_lines(written, stand_ins)
        results.append(result)
    return results
