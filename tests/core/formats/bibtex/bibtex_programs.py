"""What the real BibTeX and biber read in a file, and seeded entries to try them on."""

import random
import re
import subprocess
import unicodedata

from lxml import etree

from tests.places import need

_STYLE = """
ENTRY {%s} {} {}
INTEGERS {place}
STRINGS {names}
%s
FUNCTION {say} {write$ newline$}
FUNCTION {parts} {
  'names := #1 'place :=
  {place names num.names$ > {#0} {#1} if$}
  {"@@name " names place "{ff}|{vv}|{ll}|{jj}" format.name$ * say place #1 + 'place :=} while$
}
FUNCTION {show} {"@@entry " cite$ * say %s author empty$ 'skip$ {author parts} if$}
READ
ITERATE {show}
"""
MONTHS = "January February March April May June July August September October November December"


def read_by_bibtex(folder, texts, fields):
    """For each key, the fields that are not empty and the four parts of each author; and the lines with errors."""
    need("bibtex")
    months = " ".join(f'MACRO {{{month[:3].lower()}}} {{"{month}"}}' for month in MONTHS.split())
    shown = "\n".join(f'{name} empty$ \'skip$ {{"@@{name} " {name} * say}} if$' for name in fields)
    (folder / "job.bst").write_text(_STYLE % (" ".join(fields), months, shown))
    for number, text in enumerate(texts):
        (folder / f"data{number}.bib").write_text(text, "utf-8")
    data = ",".join(f"data{number}" for number in range(len(texts)))
    (folder / "job.aux").write_text(f"\\citation{{*}}\n\\bibdata{{{data}}}\n\\bibstyle{{job}}\n")
    log = subprocess.run(["bibtex", "-terse", "job"], cwd=folder, capture_output=True).stdout.decode(errors="replace")
    found = {}
    for item in f"\n{(folder / 'job.bbl').read_text('utf-8', 'replace')}".split("\n@@")[1:]:
        name, _, value = " ".join(item.split()).partition(" ")
        if name == "entry":
            entry = found[value] = {"names": []}
        elif name == "name":
            entry["names"].append(value.split("|"))
        else:
            entry[name] = value
    return found, [int(line) for line in re.findall(r"(?m)^(?!Repeated entry).*---line (\d+) of", log)]


def read_by_biber(folder, text):
    """For each key, the title and the four parts of each author, with LaTeX's accents decoded."""
    need("biber")
    (folder / "data.bib").write_text(text, "utf-8")
    options = ["--tool", "--quiet", "--output-format=biblatexml", "--no-bltxml-schema", "--output-file=read.xml"]
    subprocess.run(["biber", *options, "data.bib"], cwd=folder, capture_output=True, check=True)
    found = {}
    for entry in etree.parse(folder / "read.xml").iterfind("{*}entry"):
        names = []
        for name in entry.iterfind("{*}names[@type='author']/{*}name"):
            parts = (name.find(f"{{*}}namepart[@type='{part}']") for part in ("given", "prefix", "family", "suffix"))
            names.append([_text(part) for part in parts])
        found[entry.get("id")] = {"names": names, "title": _text(entry.find("{*}title"))}
    return found


def _text(element):
    return "" if element is None else unicodedata.normalize("NFC", " ".join(" ".join(element.itertext()).split()))


GIVEN = ["Al", "J.~R.", "Jean-Luc", r"\L{}ukasz", r"{\'E}mile", "Mary Ann", "Zoë", r"S{\o}ren"]
PARTICLES = ["", "", "", "van", "de la", "von der", "ben"]
LAST = ["Oak", r"{\v{S}}imek", "Elm-Ash", "{Peyton Jones}", "O'Neil", r"Gro{\ss}e"]
ONLY_FOR_BIBER = [r"Jo\~{a}o", r"\'{E}va", r"\"{O}zsu", r"Mu\~{n}oz", "Ørsted"]  # BibTeX cuts or miscases these.
WORDS = ["Graphs", "{GPU}", "a, b", "x = y", '{"}q{"}', "me@home", "(so)", r"{{\"U}ber}", "{a {b {c {d {e}}}}}", "#1"]


def _name(chance, for_biber):
    more = ONLY_FOR_BIBER if for_biber else []
    given, last = chance.choice(GIVEN + more), chance.choice(LAST + more)
    particle = chance.choice(PARTICLES)
    forms = [f"{given} {particle} {last}", f"{particle} {last}, {given}", f"{particle} {last}, Jr., {given}"]
    forms += ["{Barnes and Noble, Inc.}", f"{last} Reyes, {given}"]
    if for_biber:
        forms.append(f"family={last}, given={given}, prefix=van, useprefix=true")
    return chance.choice(forms).strip()


def generated(seed, count, for_biber=False):
    """A file in which every freedom of the syntax is taken at random."""
    chance = random.Random(seed)

    def space():
        return chance.choice(["", "", " ", "\n  ", "\t", "\r\n"])

    def value(text):
        forms = [f"{{{text}}}", f'"" # {{{text}}}', f'{{{text}}}{space()}#{space()}""']
        return chance.choice(forms if '\\"' in text else [*forms, f'"{text}"'])

    blocks = ['@STRING{ pub = "Acme" }', "@string(Both = pub # { and Sons})", '@preamble{"\\relax"}']
    for number in range(count):
        names = [_name(chance, for_biber) for _ in range(chance.randint(1, 4))]
        fields = {
            "author": value(chance.choice([" and ", " AND ", "\n and\n "]).join(names)),
            "title": value(" ".join(chance.sample(WORDS, 3))),
            "year": chance.choice(["1999", "{2001}", '"2020"']),
            "month": chance.choice(["jan", "DEC", "{3}"]),
            "publisher": chance.choice(["PUB", "both", 'pub # " Press"']),
        }
        body = ""
        for name in chance.sample(list(fields), len(fields)):
            comment = chance.choice(["", " % was {2019, old = 1\n"]) if for_biber else ""
            body += (
                f",{comment}{space()}{chance.choice([name, name.upper()])}{space()}={space()}{fields[name]}{space()}"
            )
        opening, closing = chance.choice(["{}", "{}", "()"])
        key = chance.choice(["k", "a:b/c-", "K.+_", "Ünal"]) + str(number)
        kind = chance.choice(["article", "Book", "MISC"])
        blocks.append(f"@{kind}{space()}{opening}{space()}{key}{body}{chance.choice(['', ','])}{closing}")
        blocks.append(
            chance.choice(["", "% a remark", "@comment{nothing {here}}", "" if for_biber else "Some text, }"])
        )
    return "\n".join(blocks) + "\n"
