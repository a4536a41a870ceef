"""Write dblp-shaped N-Triples, XML and BibTeX of any size. The same size and seed give the same records."""

import html
import pickle
import re
from contextlib import closing
from html.entities import codepoint2name
from pathlib import Path

from xopen import xopen

from offprint.core.system.workers import Workers
from tests.bench.inputs.world import load_world, make_world, pid, records

BATCH = 10_000
BIBTEX_STYLES = {"i": r"\emph{%s}", "sub": r"\({}_{\mbox{%s}}\)", "sup": r"\({}^{\mbox{%s}}\)"}
D = "https://dblp.org/rdf/schema#"
TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
SAME = "<http://www.w3.org/2002/07/owl#sameAs>"
XSD = "http://www.w3.org/2001/XMLSchema#"
BIBTEX = "http://purl.org/net/nknouf/ns/bibtex#"
CITE = "http://purl.org/spar/datacite/"


def _split_title(record):
    """The title before, inside and after its markup: italics cover the first word, a script its last character."""
    word, space, rest = record.title.partition(" ")
    if record.style == "i":
        return "", word, space + rest
    return word[:-1], word[-1], space + rest


def _literal(text):
    """An N-Triples string, escaped as in dblp's dump."""
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    text = re.sub(r"[\x7f-\uffff]", lambda found: f"\\u{ord(found[0]):04X}", text)
    return f'"{text}"'


def _identifier(subject, node, kind, scheme, value):
    return (
        f"{subject} <{CITE}hasIdentifier> {node} .\n{node} {TYPE} <{CITE}{kind}Identifier> .\n"
        f"{node} {TYPE} <{CITE}Identifier> .\n{node} <{CITE}usesIdentifierScheme> <{CITE}{scheme}> .\n"
        f'{node} <http://purl.org/spar/literal/hasLiteralValue> "{value}" .\n'
    )


def as_triples(world, record):
    """A record in N-Triples. The title is plain text, without its markup."""
    s, stream = f"<https://dblp.org/rec/{record.key}>", record.key.rpartition("/")[0]
    link, venue = f"<https://doi.org/{record.doi}>", _literal(record.venue)
    role, verb = ("Editor", "edited") if record.kind == "proceedings" else ("Author", "authored")
    kind = "Editorship" if record.kind == "proceedings" else record.kind.title()
    label = f"{world.names[record.people[0]]} et al.: {record.title}. ({record.year})"
    lines = [
        f"{s} {TYPE} <{D}{kind}> .\n{s} {TYPE} <{D}Publication> .\n{s} {SAME} {link} .\n"
        f"{s} {SAME} <http://dx.doi.org/{record.doi}> .\n{s} {LABEL} {_literal(label)} .\n{s} <{D}doi> {link} .\n",
        _identifier(s, f"_:ID_{record.salt[:32]}", "Resource", "dblp-record", record.key),
        _identifier(s, f"_:ID_{record.salt[32:64]}", "Resource", "doi", record.doi),
        f"{s} <{D}title> {_literal(record.title + '.')} .\n"
        f"{s} <{D}bibtexType> <{BIBTEX}{record.kind.replace('informal', 'article').title()}> .\n",
    ]
    creators = [f"<https://dblp.org/pid/{pid(person)}>" for person in record.people]
    lines += [f"{s} <{D}{verb}By> {creator} .\n{s} <{D}createdBy> {creator} .\n" for creator in creators]
    lines.append(f'{s} <{D}numberOfCreators> "{len(creators)}"^^<{XSD}integer> .\n')
    for ordinal, (person, creator) in enumerate(zip(record.people, creators, strict=True), 1):
        n = f"_:Sig_{record.salt[64:]}_{ordinal}"
        lines.append(
            f"{s} <{D}hasSignature> {n} .\n{n} {TYPE} <{D}{role}Signature> .\n{n} {TYPE} <{D}Signature> .\n"
            f"{n} <{D}signatureDblpName> {_literal(world.names[person])} .\n{n} <{D}signatureCreator> {creator} .\n"
            f'{n} <{D}signatureOrdinal> "{ordinal}"^^<{XSD}integer> .\n{n} <{D}signaturePublication> {s} .\n'
        )
    lines.append(
        f"{s} <{D}primaryDocumentPage> {link} .\n{s} <{D}documentPage> {link} .\n{s} <{D}publishedIn> {venue} .\n"
        f"{s} <{D}listedOnTocPage> <https://dblp.org/db/{stream}/{stream.partition('/')[2]}{record.year}> .\n"
        f'{s} <{D}yearOfPublication> "{record.year}"^^<{XSD}gYear> .\n'
    )
    if record.pages:
        lines.append(f'{s} <{D}pagination> "{record.pages}" .\n')
    if record.kind in ("article", "informal"):
        lines.append(
            f'{s} <{D}publishedInJournal> {venue} .\n{s} <{D}publishedInJournalVolume> "{_volume(record)}" .\n'
        )
    else:
        lines.append(f"{s} <{D}publishedInBook> {venue} .\n")
    if record.crossref:
        lines.append(f"{s} <{D}publishedAsPartOf> <https://dblp.org/rec/{record.crossref}> .\n")
    return "".join(lines) + "\n"


def _volume(record):
    return "abs/" + record.doi.partition("arXiv.")[2] if record.kind == "informal" else str(record.year - 1960)


def person_triples(world, person):
    s, name = f"<https://dblp.org/pid/{pid(person)}>", _literal(world.names[person])
    node = f"_:ID_{person * 0x9E3779B97F4A7C15F39CC0605CEDC835 % (1 << 128):032x}"
    place = f'{s} <{D}primaryAffiliation> "University {person % 5000}" .\n' if person % 20 == 0 else ""
    return (
        f"{s} {TYPE} <{D}Creator> .\n{s} {TYPE} <{D}Person> .\n{s} {LABEL} {name} .\n"
        f"{_identifier(s, node, 'Personal', 'dblp', pid(person))}{s} <{D}primaryCreatorName> {name} .\n{place}\n"
    )


def _entity(found):
    code = ord(found[0])
    return f"&{codepoint2name[code]};" if code in codepoint2name else f"&#{code};"


def _xml(text):
    """XML text in ASCII, with named entities where HTML has them."""
    return re.sub(r"[^\x00-\x7e]", _entity, html.escape(text, quote=False))


def _xml_title(record):
    if not record.style:
        return _xml(record.title)
    before, inside, after = map(_xml, _split_title(record))
    return f"{before}<{record.style}>{inside}</{record.style}>{after}"


def as_xml(world, record):
    tag, stream = record.kind.replace("informal", "article"), record.key.rpartition("/")[0]
    role = "editor" if tag == "proceedings" else "author"
    informal = ' publtype="informal"' if record.kind == "informal" else ""
    people = "".join([f"<{role}>{_xml(world.names[person])}</{role}>\n" for person in record.people])
    if tag == "article":
        place = f"<volume>{_volume(record)}</volume>\n<journal>{_xml(record.venue)}</journal>\n"
    else:
        place = f"<booktitle>{_xml(record.venue)}</booktitle>\n"
    if record.crossref:
        place += f"<crossref>{record.crossref}</crossref>\n"
    pages = f"<pages>{record.pages}</pages>\n" if record.pages else ""
    return (
        f'<{tag} mdate="2024-{int(record.salt[0], 16) % 12 + 1:02}-15" key="{record.key}"{informal}>\n{people}'
        f"<title>{_xml_title(record)}.</title>\n{pages}<year>{record.year}</year>\n{place}"
        f"<ee>https://doi.org/{record.doi}</ee>\n"
        f"<url>db/{stream}/{record.year}.html#{record.key.rpartition('/')[2]}</url>\n</{tag}>"
    )


def person_xml(world, person):
    place = f'<note type="affiliation">University {person % 5000}</note>\n' if person % 20 == 0 else ""
    return (
        f'<www mdate="2020-01-01" key="homepages/{pid(person)}">\n<author>{_xml(world.names[person])}</author>\n'
        f"<title>Home Page</title>\n{place}</www>"
    )


def _without_tex(text):
    return re.sub(r"[{}\\%&#$_^~]", "", text)


def _bibtex_title(record):
    if not record.style:
        return _without_tex(record.title)
    before, inside, after = map(_without_tex, _split_title(record))
    return before + BIBTEX_STYLES[record.style] % inside + after


def as_bibtex(world, record):
    tag = record.kind.replace("informal", "article")
    names = [_without_tex(world.names[person]).rstrip("0123456789 ") for person in record.people]
    fields = {
        "editor" if tag == "proceedings" else "author": " and ".join(names),
        "title": _bibtex_title(record),
        "journal" if tag == "article" else "booktitle": _without_tex(record.venue),
        "year": record.year,
        "pages": record.pages,
        "doi": record.doi,
    }
    if record.crossref:
        fields["crossref"] = f"DBLP:{record.crossref}"
    lines = [f"  {name} = {{{value}}}" for name, value in fields.items() if value]
    return f"@{tag}{{DBLP:{record.key},\n" + ",\n".join(lines) + "\n}\n"


WRITERS = {"nt": (as_triples, person_triples), "xml": (as_xml, person_xml), "bib": (as_bibtex, lambda *_: "")}


def _write_batch(task):
    """Write one batch of records, and its share of the people, as a gzip member. Returns its path."""
    world_path, part, ending, seed, size, start = task
    world, stop = load_world(world_path), min(start + BATCH, size)
    record_text, person_text = WRITERS[ending]
    people = range(start * len(world.names) // size, stop * len(world.names) // size)
    texts = [record_text(world, record) for record in records(world, seed, start, stop)]
    texts += [person_text(world, person) for person in people]
    if ending == "xml" and start == 0:
        texts.insert(0, '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE dblp SYSTEM "dblp.dtd">\n<dblp>\n')
    if ending == "xml" and stop == size:
        texts.append("\n</dblp>\n")
    with xopen(part, "wb", compresslevel=1, threads=0) as packed:
        packed.write("".join(texts).encode())
    return part


def world_file(data: Path, folder: Path, size: int, seed: int):
    path = folder / f"world-{size}-{seed}.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps(make_world(data, size, seed)))
    return path


def generate(data: Path, folder: Path, size: int, ending: str, seed: int = 1):
    """The path of a gzipped "nt", "xml" or "bib" file of `size` records, made unless `folder` already has it."""
    path = folder / f"dblp-{size}-{seed}.{ending}.gz"
    if not path.exists():
        world, draft = world_file(data, folder, size, seed), path.with_suffix(".draft")
        tasks = ((world, folder / f"part-{start}.gz", ending, seed, size, start) for start in range(0, size, BATCH))
        with draft.open("wb") as output, closing(Workers()) as workers:
            for part in workers.in_order(_write_batch, tasks, parallel=size > 5 * BATCH):
                output.write(part.read_bytes())
                part.unlink()
        draft.rename(path)
    return path
