"""Small files in each format, and a way to list a library."""

from html import escape
from urllib.parse import quote

from offprint.core.search.requests import Request

D = "https://dblp.org/rdf/schema#"
D2R = "https://dblp.l3s.de/d2r/resource/"


def record(key, title, *authors, year=2021, tag="", **fields):
    tag = tag or ("article" if key.startswith("journals/") else "inproceedings")
    said = [*(("author", name) for name in authors), ("title", title), ("year", year), *fields.items()]
    body = "".join(f"<{name}>{escape(str(text))}</{name}>" for name, text in said if text)
    return f'<{tag} key="{key}">{body}</{tag}>\n'


def xml(*records):
    return f"<dblp>\n{''.join(records)}</dblp>\n"


def d2r(key, title, *names, year=2021):
    lines = [f"dc:identifier DBLP {key} (xsd:string)", f"dc:title {title}. (xsd:string)", "rdf:type swrc:InProceedings"]
    lines += [f"dcterms:issued {year} (xsd:gYear)"]
    lines += [f"dc:creator <{D2R}authors/{quote(name.replace(' ', '_'))}>" for name in sorted(names)]
    return "\n".join([f"Resource URI: {D2R}publications/{key}", "Property Value", *lines]) + "\n"


def ntriples(key, title, *names, year=2021):
    subject = f"<https://dblp.org/rec/{key}>"
    lines = [f'{subject} <{D}title> "{title}." .', f'{subject} <{D}yearOfPublication> "{year}" .']
    lines.append(f"{subject} <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <{D}Inproceedings> .")
    for place, name in enumerate(names, 1):
        node = f"_:{key.replace('/', '_')}_{place}"
        lines += [f"{subject} <{D}hasSignature> {node} .", f'{node} <{D}signatureDblpName> "{name}" .']
        lines.append(f'{node} <{D}signatureOrdinal> "{place}" .')
    return "\n".join(lines) + "\n"


def signed(key, title, *names, year=2021):
    """A record as dblp's endpoint has it, where each signature has a class."""
    text = ntriples(key, title, *names, year=year)
    for place in range(1, len(names) + 1):
        text += f"_:{key.replace('/', '_')}_{place} a <{D}AuthorSignature> .\n"
    return text


def bibtex(key, title, *names, year=2021):
    people = " and ".join(names)
    return f"@inproceedings{{DBLP:{key},\n  title = {{{title}}},\n  author = {{{people}}},\n  year = {year}\n}}\n"


def records(library, text="", **options):
    return list(library.search(Request(text, **options)).rows)


def keys(library, text="", **options):
    return [own.key for own in records(library, text, **options)]


def names(record):
    return [author.name for author in record.authors]


def contents_of(folder):
    """The bytes of each file in a library."""
    return {path: path.read_bytes() for path in folder.path.rglob("*") if path.is_file() and path.suffix != ".lock"}


NEW = xml(*(record(f"conf/new/K{number}", f"Title {number}", "Al Abel") for number in range(40)))
