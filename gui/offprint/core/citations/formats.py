"""Every format that records can be cited in, by name. Menus list these, so no writer is imported here."""

from pathlib import Path

from msgspec import Struct

from offprint.core.records.model import BIBTEX, CSL_JSON, RIS


class Format(Struct, frozen=True):
    """A way to write citations. `writers` has the writer of each that is no CSL style."""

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


FORMATS = {
    "bibtex": Format("BibTeX", "bib", keyed=True, typed_as=BIBTEX, is_ascii=True),
    "bibtex-condensed": Format("BibTeX, condensed", "bib", keyed=True, is_ascii=True),
    "bibtex-crossref": Format("BibTeX with crossref", "bib", keyed=True, typed_as=BIBTEX, is_ascii=True),
    "biblatex": Format("BibLaTeX", "bib", keyed=True, typed_as=BIBTEX),
    "ris": Format("RIS", "ris", keyed=True, typed_as=RIS),
    "csl-json": Format("CSL-JSON", "json", keyed=True, typed_as=CSL_JSON),
    "csv": Format("CSV", "csv", annotated=True),
    "jsonl": Format("JSON Lines", "jsonl", annotated=True),
    "markdown": Format("Markdown", "md"),
    "nt": Format("N-Triples", "nt"),
    "apa": Format("APA", "txt", style="apa"),
    "ieee": Format("IEEE", "txt", style="ieee"),
    "acm": Format("ACM", "txt", style="association-for-computing-machinery"),
    "chicago": Format("Chicago", "txt", style="chicago-author-date"),
    "mla": Format("MLA", "txt", style="modern-language-association"),
    "vancouver": Format("Vancouver", "txt", style="nlm-citation-sequence"),
    "lncs": Format("LNCS", "txt", style="springer-lecture-notes-in-computer-science"),
    "cite": Format("\\cite{…}", "tex", keyed=True),
    "keys": Format("Keys", "txt", keyed=True),
}


def label_of(name: str) -> str:
    """A format's name for menus and messages. It may also be a CSL style, or the path of one."""
    return FORMATS[name].label if name in FORMATS else Path(name).stem
