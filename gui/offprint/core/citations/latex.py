"""Write text as ASCII LaTeX that compiles with no package."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from anyascii import anyascii

from offprint.core.readers.latex import script_as_text, to_text

# These are missing from LaTeX's default font encoding. A document that loads T1 keeps the real ones.
_STAND_INS = {"k": "[1]{\\c{#1}}", "TH": "{Th}", "th": "{th}", "DH": "{D}", "dh": "{d}", "DJ": "{D}", "dj": "{d}"}
STAND_IN_COMMANDS = (
    " ".join(rf"\ProvideTextCommandDefault{{\{name}}}{body}" for name, body in _STAND_INS.items())
    + r" \providecommand{\mathbb}{\mathbf}"
)
PREAMBLE = f'@preamble{{"{STAND_IN_COMMANDS}"}}\n'
NEEDS_PREAMBLE = re.compile(rf"\{{\\(?:{'|'.join(_STAND_INS)})[{{}}]|\\mathbb|[ĄąĘęĮįŲų]")
NEEDS_DECLARATION = re.compile(r"[\u0180-\u024f\u1e00-\u1eff]")  # The accented letters that pdflatex may not know.

_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0326\u0328\u0331"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvdcckb", strict=True))
_BELOW = "dckb"
_MARKS_BY_ACCENT = {accent: mark for mark, accent in reversed(_ACCENTS.items())}
_ACCENT = rf"\\([{re.escape(''.join(_MARKS_BY_ACCENT))}])\{{"
# A letter as `encode` writes it. The groups are its outer accent, its inner one if any, and the letter.
_ACCENTED = re.compile(rf"\{{{_ACCENT}(?:{_ACCENT})?\\?([A-Za-z])\}}\}}(?(2)\}})")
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
_UNSAFE = re.compile(r"[^ !\"'-;=?-\[\]`-z]")
# Where TeX would join two characters into one, or BibTeX would see the start of an entry.
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=[`!?])(?=`)|(?<=')(?=')|(?<=@)(?=[ ]*[{(])")
_NEEDS_ENCODING = re.compile(rf"{_UNSAFE.pattern}|--|''|[`@]")  # Quick to rule out, and most text has none of it.
_WORD = re.compile(r"[^\s/‐-—-]+")
_TAG = re.compile(r"<(/?)(\w+)>")
_TAGS = {"i": "textit", "sub": "textsubscript", "sup": "textsuperscript"}
_SYMBOL_MACRO = re.compile(r"\{\\\((?:\\[A-Za-z]++(?:\{[A-Z]\})?|[<>|])\\\)\}|\{\\text[a-z]++\}")
_STYLE_MACRO = re.compile(r"\\text(?P<style>it|subscript|superscript)\{(?P<text>(?:[^{}]|\{[^{}]*+\})*+)\}")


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


def encode(text: str) -> str:
    """Text as LaTeX. What pdflatex cannot set is written in Latin letters; what is invisible is left out."""
    if not _NEEDS_ENCODING.search(text):
        return text
    return _LIGATURE.sub("{}", _UNSAFE.sub(lambda found: _character(found[0]), text))


def for_biber(latex: str) -> str:
    """Encoded text with its accented letters in Unicode, since biber garbles the macros of some, such as í."""

    def accented(found: re.Match[str]) -> str:
        outer, inner, letter = found.groups()
        marks = (_MARKS_BY_ACCENT[accent] for accent in (inner, outer) if accent)
        return unicodedata.normalize("NFC", letter + "".join(marks))[0]

    for character in "<>|":
        latex = latex.replace(_SYMBOLS[character], rf"{{\({character}\)}}")
    return _ACCENTED.sub(accented, latex)


def for_typst(latex: str) -> str:
    """Encoded text with symbols and scripts in Unicode, and no italics: Typst would print their macros."""

    def symbol(found: re.Match[str]) -> str:
        character = to_text(found[0])
        return found[0] if character in "\\{}~^" else character

    def styled(found: re.Match[str]) -> str:
        if found["style"] == "it":
            return found["text"]
        script = script_as_text(found["style"][:3], re.sub("[{}]", "", found["text"]), in_math=True)
        return re.sub(r"^[_^]", lambda sign: _SYMBOLS[sign[0]], script)

    text = _SYMBOL_MACRO.sub(symbol, latex)
    for _ in _TAGS:  # They may stand within one another.
        text = _STYLE_MACRO.sub(styled, text)
    return text


def _stacked(letter: str) -> str:
    """The LaTeX of a letter with its second accent raised over the first, where TeX would set it before the letter."""
    text = encode(letter)
    found = _ACCENTED.fullmatch(text)
    if not found:
        return text
    outer, inner, _ = found.groups()
    if not inner or outer in _BELOW:
        return text
    height = 1 if letter.isupper() else 0.4
    above = rf"\hidewidth\raise{height}ex\hbox{{\{outer}{{}}}}\hidewidth"
    below = text.removeprefix(f"{{\\{outer}").removesuffix("}")
    return rf"{{{{\leavevmode\ooalign{{{above}\cr{below}}}}}}}"


def declarations(letters: Iterable[str]) -> str:
    """A preamble that teaches pdflatex these letters. Other engines have them, and pass it over."""
    each = "".join(rf"\DeclareUnicodeCharacter{{{ord(letter):04X}}}{_stacked(letter)}" for letter in letters)
    return f'@preamble{{"\\ifdefined\\DeclareUnicodeCharacter{each}\\fi"}}\n'


def _has_fixed_capitals(word: str) -> bool:
    """Whether a word has a capital after its first letter, or a capital as its only letter: `GPUs`, `iOS`, `3D`."""
    if word.islower() or (word[0].isupper() and word[1:].islower()):
        return False
    letters = [letter for letter in word if letter.isalpha()]
    return any(letter.isupper() for letter in letters[1:] or letters)


def words_with_fixed_capitals(text: str, starts_title: bool = True) -> Iterator[re.Match[str]]:
    """The words whose capitals a style must keep. An `A` that starts a title is only the article."""
    for word in _WORD.finditer(text):
        is_article = starts_title and word.start() == 0 and word[0] == "A"
        if not is_article and _has_fixed_capitals(word[0]):
            yield word


@lru_cache(maxsize=1024)  # Venues, publishers and series recur.
def protected(text: str, starts_title: bool = True) -> str:
    """Text as LaTeX, with braces around each word whose capitals a style must keep."""
    pieces = []
    position = 0
    for word in words_with_fixed_capitals(text, starts_title):
        pieces += [encode(text[position : word.start()]), "{", encode(word[0]), "}"]
        position = word.end()
    return "".join([*pieces, encode(text[position:])])


def title(text: str, markup: str = "") -> str:
    """A title as LaTeX. `markup` is the same title as HTML, if it has italics, subscripts or superscripts."""
    if not markup:
        return protected(text)
    first, *rest = _TAG.split(markup)
    pieces = [protected(html.unescape(first))]
    for closing, tag, text_after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if tag in _TAGS:
            pieces.append("}" if closing else f"\\{_TAGS[tag]}{{")
        pieces.append(protected(html.unescape(text_after), starts_title=False))
    return "".join(pieces)
