"""Write text as LaTeX that compiles with no package.

`escaped` and what builds on it leave letters as they are; `in_ascii` then spells them for BibTeX.
"""

import html
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache

from anyascii import anyascii

from offprint.core.formats.latex.reader import script_as_text, to_text, to_title
from offprint.core.records.text import WORD

# These are missing from LaTeX's default font encoding. A document that loads T1 keeps the real ones.
_STAND_INS = {"k": "[1]{\\c{#1}}", "TH": "{Th}", "th": "{th}", "DH": "{D}", "dh": "{d}", "DJ": "{D}", "dj": "{d}"}
STAND_IN_COMMANDS = (
    " ".join(rf"\ProvideTextCommandDefault{{\{name}}}{body}" for name, body in _STAND_INS.items())
    + r" \providecommand{\mathbb}{\mathbf}"
)
PREAMBLE = f'@preamble{{"{STAND_IN_COMMANDS}"}}\n'
NEEDS_PREAMBLE = re.compile(rf"\{{\\(?:{'|'.join(_STAND_INS)})[{{}}]|\\mathbb|[ĄąĘęĮįŲųÞþÐðĐđ]")
# The letters that pdflatex may not know. A range up to the last code point would be slow to compile at each start.
NEEDS_DECLARATION = re.compile(r"[ĦħĸĿŀŉŊŋŦŧſ]|[^\0-\u017f]")
# Links are written as they are, since most programs read them verbatim. For a style that sets them as text,
# this makes `_` print within the bibliography, and gives a document without the url package a verbatim \url and \doi.
LINK_PREAMBLE = (
    r'@preamble{"\ifdefined\AddToHook\AddToHook{env/thebibliography/begin}{\catcode95=13 \begingroup\lccode126=95'
    r" \lowercase{\endgroup\protected\def~}{\ifincsname\string_\else\ifmmode\sb\else\_\fi\fi}}\fi"
    "\n "
    r" \ifdefined\urlstyle\else\def\rawlink#1{\texttt{\detokenize{#1}}\endgroup}"
    r' \providecommand{\url}{\begingroup\catcode35=12 \catcode37=12 \rawlink}\providecommand{\doi}{doi: \url}\fi"}'
    "\n"
)

_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0326\u0328\u0331"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvdcckb", strict=True))
_BELOW = "dckb"
_COMMANDS = {
    "ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "ı": "i", "å": "aa",
    "Å": "AA", "þ": "th", "Þ": "TH", "ð": "dh", "Ð": "DH", "đ": "dj", "Đ": "DJ", "&": "&", "%": "%", "#": "#", "_": "_",
    "$": "$", "<": "textless", ">": "textgreater", "|": "textbar", "\\": "textbackslash", "{": "textbraceleft",
    "}": "textbraceright", "~": "textasciitilde", "^": "textasciicircum", "…": "textellipsis", "¡": "textexclamdown",
    "¿": "textquestiondown", "§": "S", "¶": "P", "©": "textcopyright", "®": "textregistered", "™": "texttrademark",
    "°": "textdegree", "£": "pounds", "€": "texteuro", "¥": "textyen", "¢": "textcent", "†": "textdagger",
    "‡": "textdaggerdbl", "•": "textbullet", "µ": "textmu", "½": "textonehalf",
    "¼": "textonequarter", "¾": "textthreequarters", "¹": "textonesuperior", "²": "texttwosuperior",
    "³": "textthreesuperior", "ª": "textordfeminine", "º": "textordmasculine", "´": "textasciiacute",
    "–": "textendash", "—": "textemdash", "‘": "textquoteleft", "’": "textquoteright", "“": "textquotedblleft",
    "”": "textquotedblright",
}  # fmt: skip
# Each word is a character, then the name of its macro.
_MATH = """
    αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu νnu ξxi πpi
    ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ∆Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma
    ΥUpsilon ΦPhi ΨPsi ΩOmega ±pm ∓mp ×times ÷div ¬neg √surd ∞infty ≤leq ⩽leq ≥geq ⩾geq ≠neq ≈approx ∼sim ≃simeq ≅cong
    ≡equiv ∝propto ≪ll ≫gg ≺prec ≻succ ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq ⊑sqsubseteq ∪cup ∩cap ∧wedge
    ∨vee ⊓sqcap ⊔sqcup ∀forall ∃exists ∅emptyset ∇nabla ∂partial ∑sum ∏prod ∫int ⊕oplus ⊗otimes ⊙odot ⊥perp ⊤top ⊢vdash
    ⊨models ∣mid ∥parallel ∘circ ⋅cdot ∙bullet ∗ast ⋆star ⋄diamond ⋈bowtie →rightarrow ←leftarrow ↔leftrightarrow
    ↑uparrow ↓downarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil
    ℓell ℵaleph ℏhbar ℘wp ♯sharp ♭flat ⋯cdots △triangle ∠angle ♠spadesuit ♣clubsuit
    𝓁ell ∊epsilon ·cdot ⨝bowtie ◦circ ⊝ominus ⊖ominus
"""
_SYMBOLS = {character: f"{{\\{name}}}" for character, name in _COMMANDS.items()} | {
    entry[0]: rf"{{\(\{entry[1:]}\)}}" for entry in _MATH.split()
}
_INVISIBLE = ("Cf", "Cc", "Mn", "Co")  # Unicode's categories: format, control, lone accent, private use.
# Words in another script, with their marks and punctuation. One or two Greek letters are mathematics.
_OTHER_SCRIPT = (
    r"[\u0386-\u03ce\u1f00-\u1fff]{3,}(?: [\u0386-\u03ce\u1f00-\u1fff]+)*|"
    r"(?:[\u0400-\u1cff\u2e80-\ud7ff\uf900-\ufaff\ufb1d-\ufdcf\uff01-\uffef\U00020000-\U0003ffff][\u200c\u200d]?)+"
)
_NOT_PLAIN = r"[^ !\"'-;=?-\[\]`-z]"
_UNSAFE = rf"({_OTHER_SCRIPT})|{_NOT_PLAIN}"  # Slow to compile, so that is left until some text needs it.
# Where TeX would join two characters into one, or BibTeX would see the start of an entry.
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=[`!?])(?=`)|(?<=')(?=')|(?<=@)(?=[ ]*[{(])")
_NEEDS_ENCODING = re.compile(rf"{_NOT_PLAIN}|--|''|[`@]")  # Quick to rule out, and most text has none of it.
_WORD = re.compile(r"[^\s/‐-—-]+")
_TAG = re.compile(r"<(/?)(\w+)>")
_TAGS = {"i": "textit", "sub": "textsubscript", "sup": "textsuperscript"}
_ITALIC_LETTER = re.compile(r"\\textit\{(?:([A-Za-z])|\{([A-Z])\})\}")
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
_UNKNOWN_TO_TYPST = re.compile(
    rf"""(?P<kept>(?i:\b(?:url|doi)\s*+=\s*+|@preamble){_GROUP} | \\[$\\])
      | \$[^$\n]++\$ | \\\(.+?\\\) | \\(?:emph|ensuremath|text(?:it|bf|tt|sc|rm|sf|subscript|superscript)){_GROUP}
      | \{{\\text(?!backslash|brace|ascii[tc])[a-z]++\}}""",
    re.VERBOSE,
)


def _with_accents(letter: str, marks: list[str]) -> str:
    """An ASCII letter under those of the combining marks that TeX has."""
    accents = [_ACCENTS[mark] for mark in marks if mark in _ACCENTS]
    if not accents:
        return letter
    accents.sort(key=lambda accent: accent in _BELOW)  # TeX can put a mark under an accented letter, but not over one.
    loses_its_dot = letter in "ij" and accents[0] not in _BELOW
    text = f"\\{letter}" if loses_its_dot else letter
    for accent in accents:
        text = f"\\{accent}{{{text}}}"
    return f"{{{text}}}"


@cache
def _character(character: str) -> str:
    """The LaTeX of a character that cannot stand as it is."""
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if unicodedata.category(character) in _INVISIBLE:
        return ""
    base, *marks = list(unicodedata.normalize("NFD", character))
    if marks and base.isascii() and base.isalpha():
        return _with_accents(base, marks)
    if fancy := re.search("(SCRIPT|DOUBLE-STRUCK) CAPITAL ([A-Z])$", unicodedata.name(character, "")):
        font = "mathcal" if fancy[1] == "SCRIPT" else "mathbb"
        return rf"{{\(\{font}{{{fancy[2]}}}\)}}"
    plain = unicodedata.normalize("NFKC", character)
    if raised := re.match(r"<(super|sub)>", unicodedata.decomposition(character)):
        return f"\\text{raised[1]}script{{{encode(plain)}}}"
    if marks and base in _SYMBOLS:
        return _SYMBOLS[base]
    return encode(plain if plain != character else anyascii(character))


def _escaped(found: re.Match[str]) -> str:
    text = found[0]
    is_letter = text.isalpha() and unicodedata.name(text[0], "").startswith("LATIN") and not "ﬀ" <= text <= "ﬆ"
    return text if found[1] or is_letter else _character(text)


def escaped(text: str) -> str:
    """Text as LaTeX, with its letters as they are. What is invisible is left out."""
    if not _NEEDS_ENCODING.search(text):
        return text
    return _LIGATURE.sub("{}", re.sub(_UNSAFE, _escaped, text))


def in_ascii(latex: str) -> str:
    """Escaped text with macros for its accents. What pdflatex cannot set is written in Latin letters."""

    def spelled(found: re.Match[str]) -> str:
        return _LIGATURE.sub("{}", re.sub(_UNSAFE, _escaped, anyascii(found[1]))) if found[1] else _character(found[0])

    return latex if latex.isascii() else re.sub(rf"({_OTHER_SCRIPT})|[^\0-\x7f]", spelled, latex)


def encode(text: str) -> str:
    """Text as ASCII LaTeX."""
    return in_ascii(escaped(text))


def loses_letters(text: str) -> bool:
    """Whether `encode` writes some of the text's letters as others."""
    rare = filter(str.isalpha, NEEDS_DECLARATION.findall(text))
    latin = [letter for letter in rare if escaped(letter) == letter]
    return bool(re.search(_OTHER_SCRIPT, text)) or any(to_text(encode(letter)) != letter for letter in latin)


def for_biber(latex: str) -> str:
    """Escaped text with `<`, `>` and `|` in math, since biber would turn their macros into the bare signs."""
    for character in "<>|":
        latex = latex.replace(_SYMBOLS[character], rf"{{\({character}\)}}")
    return latex


def for_typst(entry: str) -> str:
    """An entry with its formulas, symbols and styles as Typst reads them. It would print their macros."""

    def script(found: re.Match[str]) -> str:
        tag, text = found[1], _TAG.sub("", found[2])
        if text.isalpha() and len(text) == 1:
            return f'$""{"^" if tag == "sup" else "_"}{text}$'
        return script_as_text(tag, text, in_math=True)

    def rewritten(found: re.Match[str]) -> str:
        if found["kept"]:
            return found[0]
        printed = to_title(found[0])
        markup = re.sub(r"[{}$\\]", r"\\\g<0>", printed.html or html.escape(printed.text))
        markup = re.sub(r"<(su[bp])>(.*?)</\1>", script, markup)
        markup = re.sub(r"<i>([A-Za-z])</i>", r"{$\1$}", markup)
        return f"{{{html.unescape(_TAG.sub('', markup))}}}"

    return _UNKNOWN_TO_TYPST.sub(rewritten, entry)


def _stacked(letter: str) -> str:
    """The LaTeX of a letter with its second accent raised over the first, where TeX would set it before the letter."""
    text = encode(letter)
    found = re.fullmatch(r"\{\\(.)\{\\(.)\{\\?[A-Za-z]\}\}\}", text)
    if not found:
        return text
    outer = found[1]
    if outer in _BELOW:
        return text
    height = 1 if letter.isupper() else 0.4
    above = rf"\hidewidth\raise{height}ex\hbox{{\{outer}{{}}}}\hidewidth"
    below = text.removeprefix(f"{{\\{outer}").removesuffix("}")
    return rf"{{{{\leavevmode\ooalign{{{above}\cr{below}}}}}}}"


def declarations(letters: Iterable[str]) -> str:
    """A preamble that teaches pdflatex these letters: another script in Latin, unless the document provides for it.

    Other engines have the letters, and pass it over.
    """
    each = []
    for letter in letters:
        declare = rf"\DeclareUnicodeCharacter{{{ord(letter):04X}}}"
        if unicodedata.name(letter, "").startswith("LATIN"):
            each.append(f"{declare}{{{_stacked(letter)}}}")
        else:
            is_known = rf"\ifcsname u8:\detokenize{{{letter}}}\endcsname"
            each.append(rf"{is_known}\else{declare}{{{encode(anyascii(letter))}}}\fi")
    return f'@preamble{{"\\ifdefined\\DeclareUnicodeCharacter{"".join(each)}\\fi"}}\n'


def has_fixed_capitals(word: str) -> bool:
    """Whether a word has a capital after its first letter, or a capital as its only letter: `GPUs`, `iOS`, `3D`."""
    if word.islower() or (word[0].isupper() and word[1:].islower()):
        return False
    letters = [letter for letter in word if letter.isalpha()]
    return any(letter.isupper() for letter in letters[1:] or letters)


def words_with_fixed_capitals(
    text: str, starts_title: bool = True, proper_nouns: Collection[str] = ()
) -> Iterator[re.Match[str]]:
    """The words whose capitals a style must keep. An `A` that starts a title is only the article."""
    for word in _WORD.finditer(text):
        is_first = starts_title and word.start() == 0
        is_name = proper_nouns and not is_first and any(part in proper_nouns for part in WORD.findall(word[0]))
        starts_sentence = word[0][0].isupper() and text.endswith(("? ", "! "), 0, word.start())
        if is_name or starts_sentence or (has_fixed_capitals(word[0]) and not (is_first and word[0] == "A")):
            yield word


@lru_cache(maxsize=1024)  # Venues, publishers and series recur.
def protected(text: str, starts_title: bool = True, proper_nouns: frozenset[str] = frozenset()) -> str:
    """Escaped text, with braces around each word whose capitals a style must keep."""
    pieces = []
    position = 0
    for word in words_with_fixed_capitals(text, starts_title, proper_nouns):
        kept = word[0].removesuffix(":")  # BibTeX spares the capital after a colon only if that is outside braces.
        pieces += [escaped(text[position : word.start()]), "{", escaped(kept), "}"]
        position = word.start() + len(kept)
    return "".join([*pieces, escaped(text[position:])])


def title(text: str, markup: str = "", proper_nouns: frozenset[str] = frozenset()) -> str:
    """An escaped title. `markup` is the same title as HTML, if it has italics, subscripts or superscripts."""
    if not markup:
        return protected(text, True, proper_nouns)
    first, *rest = _TAG.split(markup)
    pieces = [protected(html.unescape(first), True, proper_nouns)]
    for closing, tag, text_after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if tag in _TAGS:
            pieces.append("}" if closing else f"\\{_TAGS[tag]}{{")
        pieces.append(protected(html.unescape(text_after), False, proper_nouns))
    return _ITALIC_LETTER.sub(r"{$\1\2$}", "".join(pieces))  # Every program reads this, and none changes its case.
