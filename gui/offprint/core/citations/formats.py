"""Every format that records can be cited in, by name. Menus list these, so no writer is imported here."""

from pathlib import Path

from msgspec import Struct

from offprint.core.records.model import BIBTEX, CSL_JSON, RIS


class Format(Struct, frozen=True):
    """A way to write citations. `writers` has the writer of each that is no CSL style."""

    name: str  # As it is typed.
    label: str
    ending: str  # Of its files.
    keyed: bool = False  # Whether it shows citation keys.
    style: str = ""  # The CSL style of a formatted reference.
    typed_as: str = ""  # The user's entries of this format are written as they were typed.
    annotated: bool = False  # Whether it shows the user's lists and notes.
    is_ascii: bool = False  # Whether it has other scripts in Latin letters.

    @property
    def may_be_lowered(self) -> bool:
        """Whether a style decides the case of its titles."""
        return bool(self.style) or self.ending in ("bib", "json")


_ALL = (
    Format("bibtex", "BibTeX", "bib", keyed=True, typed_as=BIBTEX, is_ascii=True),
    Format("bibtex-condensed", "BibTeX, condensed", "bib", keyed=True, is_ascii=True),
    Format("bibtex-crossref", "BibTeX with crossref", "bib", keyed=True, typed_as=BIBTEX, is_ascii=True),
    Format("biblatex", "BibLaTeX", "bib", keyed=True, typed_as=BIBTEX),
    Format("ris", "RIS", "ris", keyed=True, typed_as=RIS),
    Format("csl-json", "CSL-JSON", "json", keyed=True, typed_as=CSL_JSON),
    Format("csv", "CSV", "csv", annotated=True),
    Format("jsonl", "JSON Lines", "jsonl", annotated=True),
    Format("markdown", "Markdown", "md"),
    Format("nt", "N-Triples", "nt"),
    Format("apa", "APA", "txt", style="apa"),
    Format("ieee", "IEEE", "txt", style="ieee"),
    Format("acm", "ACM", "txt", style="association-for-computing-machinery"),
    Format("chicago", "Chicago", "txt", style="chicago-author-date"),
    Format("mla", "MLA", "txt", style="modern-language-association"),
    Format("vancouver", "Vancouver", "txt", style="nlm-citation-sequence"),
    Format("lncs", "LNCS", "txt", style="springer-lecture-notes-in-computer-science"),
    Format("cite", "\\cite{…}", "tex", keyed=True),
    Format("keys", "Keys", "txt", keyed=True),
)
FORMATS = {format.name: format for format in _ALL}


def label_of(name: str) -> str:
    """A format's name for menus and messages. It may also be a CSL style, or the path of one."""
    return FORMATS[name].label if name in FORMATS else Path(name).stem
