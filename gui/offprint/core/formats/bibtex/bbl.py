"""Read the references of a .bbl file, as BibTeX or biber writes it."""

import re
from collections.abc import Iterator

from offprint.core import limits
from offprint.core.formats.latex.reader import to_text, verbatim
from offprint.core.formats.text.printed_references import Reference

_GROUP = r"\{(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\}"
_COMMENT = re.compile(r"(?m)^[ \t]*+%.*|(?<!\\)%(?![0-9A-Fa-f]{2}).*")  # A link may have a bare %20.
_ITEM = re.compile(r"\\bibitem(?![A-Za-z])|\\entry(?=\{)")
_KEY = re.compile(rf"\s*+(?:\[(?:[^\]{{}}]++|{_GROUP})*+\])?\s*+\{{([^{{}}]*+)\}}")
_PLAINER = [  # What the styles define for themselves, and what it prints.
    (r"\\(?:bibinfo|bibfield|BIBforeignlanguage|href)\s*+\{[^{}]*+\}\s*+(?=\{)", ""),
    (r"\\doi\s*+(?=\{)", r" doi: \\url"),
    (r"\\showeprint\s*+\[ar[xX]iv\]\s*+", " arXiv:"),
    (r"\\show(ISBN|ISSN)x?(?:iii)?", r"\1 "),
    (r"\\bysame\b\s*+|\\leavevmode\\vrule[^,]{0,60}", "———"),
    (r"\\hskip [0-9.]++em(?: plus\s[0-9.]++em)?(?:\sminus\s[0-9.]++em)?|\\newblock\b|\\(?:url|URL|DOI)prefix", " "),
    (
        r"\\penalty-?[0-9]++\s*+|\\(?:BIBentry\w++|urldef|tempurl|unskip|relax|natexlab|show(?:DOI|URL)|bibAnnote\w*+)\b",
        "",
    ),
]
_FIELDS = ("title", "booktitle", "journaltitle", "year", "pages")


def is_bbl(text: str) -> bool:
    """Whether a text is a bibliography as LaTeX reads it."""
    return bool(re.search(r"(?m)^[ \t]*+(?:\\begin\{thebibliography\}.{0,20})?(?:\\bibitem\b|\\entry\{)", text))


def references_in(text: str) -> Iterator[Reference]:
    """Each item as plain text, with its citation key for a label."""
    text = _COMMENT.sub("%", text)
    items = list(_ITEM.finditer(text))
    line, counted = 1, 0
    for item, end in zip(items, [*(item.start() for item in items[1:]), len(text)], strict=False):
        line, counted = line + text.count("\n", counted, item.start()), item.start()
        source = text[item.end() : min(end, item.end() + limits.FIELD_CHARACTERS)].partition("\\end{")[0]
        source = re.sub(r"(?<!\\)%(?:\n[ \t]*+|$)", "", source)
        key = _KEY.match(source)
        body = source[key.end() :] if key else source
        printed = _biblatex_entry(body) if item[0] == "\\entry" else _printed(body)
        if key or printed:
            yield Reference(printed or "?", key[1] if key else "", line=line)


def _printed(latex: str) -> str:
    latex = " ".join(latex.split())
    for pattern, plainer in _PLAINER:
        latex = re.sub(pattern, plainer, latex)
    return to_text(latex)


def _biblatex_entry(body: str) -> str:
    """A reference made of an entry's fields, since biber leaves the wording to LaTeX."""
    body = re.sub(r"\\bibrangedash\s*+", "--", re.sub(r"\\bibnamedelim[a-di]\s*+", " ", body))
    people = re.search(r"(?s)\\name\{(?:author|editor)\}(.*?)(?=\\(?:name|list|strng|field)\{|$)", body)
    names = []
    for person in (people[1] if people else "").split("hash=")[1:]:
        parts = dict(re.findall(rf"\b(given|prefix|family|suffix)=({_GROUP})", person))
        names.append(" ".join(parts[part] for part in ("given", "prefix", "family", "suffix") if part in parts))
    fields = dict(re.findall(rf"\\field\{{(\w+)\}}({_GROUP})", body))
    authors = ", ".join(names) + " et al" * ("\\true{moreauthor}" in body)
    sentences = [to_text(latex) for latex in (authors, *(fields.get(name, "") for name in _FIELDS))]
    for name, lines in re.findall(r"\\verb\{(doi|eprint|url)\}((?:\s*+\\verb .*+)++)", body):
        lead = {"doi": "doi:", "eprint": to_text(fields.get("eprinttype", "")) + ":"}.get(name, "")
        sentences.append(lead.lstrip(":") + verbatim(lines.replace("\\verb ", "")))
    return " ".join(sentence.rstrip(".") + "." for sentence in sentences if sentence)
