"""Write text as ASCII LaTeX that compiles with no package."""

import html
import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from anyascii import anyascii

# These are missing from LaTeX's default font encoding. A document that loads T1 keeps the real ones.
_STAND_INS = {"k": "[1]{\\c{#1}}", "TH": "{Th}", "th": "{th}", "DH": "{D}", "dh": "{d}", "DJ": "{D}", "dj": "{d}"}
PREAMBLE = (
    '@preamble{"'
    + " ".join(rf"\ProvideTextCommandDefault{{\{name}}}{body}" for name, body in _STAND_INS.items())
    + ' \\providecommand{\\mathbb}{\\mathbf}"}\n'
)
NEEDS_PREAMBLE = re.compile(rf"\{{\\(?:{'|'.join(_STAND_INS)})[{{}}]|\\mathbb|[ĄąĘęĮįŲų]")
NEEDS_DECLARATION = re.compile(r"[\u0180-\u024f\u1e00-\u1eff]")  # The accented letters that pdflatex may not know.

_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0326\u0328\u0331"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvdcckb", strict=True))
_BELOW = "dckb"
_MARKS_BY_ACCENT = {accent: mark for mark, accent in reversed(_ACCENTS.items())}
_ACCENT = rf"\\([{re.escape(''.join(_MARKS_BY_ACCENT))}])\{{"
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
_UNSAFE = re.compile(r"[^ !\"'-;=?-\[\]`-z]")
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=[`!?])(?=`)|(?<=')(?=')|(?<=@)(?=[ ]*[{(])")
_WORD = re.compile(r"[^\s/‐-—-]+")
_TAG = re.compile(r"<(/?)(\w+)>")
_TAGS = {"i": "textit", "sub": "textsubscript", "sup": "textsuperscript"}


@cache
def _character(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if unicodedata.category(character) in ("Cf", "Cc", "Mn", "Co"):
        return ""
    base, *marks = list(unicodedata.normalize("NFD", character))
    if marks and base.isascii() and base.isalpha():
        accents = [_ACCENTS[mark] for mark in marks if mark in _ACCENTS]
        accents.sort(key=_BELOW.__contains__)  # TeX can put a mark under an accented letter, but not over one.
        text = f"\\{base}" if base in "ij" and accents and accents[0] not in _BELOW else base
        for accent in accents:
            text = f"\\{accent}{{{text}}}"
        return f"{{{text}}}" if accents else base
    plain = unicodedata.normalize("NFKC", character)
    if font := re.search("(SCRIPT|DOUBLE-STRUCK) CAPITAL [A-Z]$", unicodedata.name(character, "")):
        return rf"{{\(\math{'cal' if font[1] == 'SCRIPT' else 'bb'}{{{font[0][-1]}}}\)}}"
    if raised := re.match(r"<(super|sub)>", unicodedata.decomposition(character)):
        return f"\\text{raised[1]}script{{{encode(plain)}}}"
    return encode(base if marks and base in _SYMBOLS else plain if plain != character else anyascii(character))


def encode(text: str) -> str:
    """What pdflatex cannot set is written in Latin letters; what is invisible is left out."""
    return _LIGATURE.sub("{}", _UNSAFE.sub(lambda found: _character(found[0]), text))


def for_biber(latex: str) -> str:
    """biber turns macros back into characters, and garbles some accents, as in í, so it is given the letters."""

    def accented(found: re.Match[str]) -> str:
        marks = (_MARKS_BY_ACCENT[accent] for accent in (found[2], found[1]) if accent)
        return unicodedata.normalize("NFC", found[3] + "".join(marks))[0]

    for character in "<>|":
        latex = latex.replace(_SYMBOLS[character], rf"{{\({character}\)}}")
    return _ACCENTED.sub(accented, latex)


def _drawn(letter: str) -> str:
    """With a second accent raised over the first, where TeX would set it before the letter."""
    text = encode(letter)
    found = _ACCENTED.fullmatch(text)
    if not found or not found[2] or found[1] in _BELOW:
        return text
    above = rf"\hidewidth\raise{1 if letter.isupper() else 0.4}ex\hbox{{\{found[1]}{{}}}}\hidewidth"
    return rf"{{{{\leavevmode\ooalign{{{above}\cr{text[3:-1]}}}}}}}"


def declarations(letters: Iterable[str]) -> str:
    """A preamble that teaches pdflatex these letters. Other engines have them, and pass it over."""
    each = "".join(rf"\DeclareUnicodeCharacter{{{ord(letter):04X}}}{_drawn(letter)}" for letter in letters)
    return f'@preamble{{"\\ifdefined\\DeclareUnicodeCharacter{each}\\fi"}}\n'


def protected(text: str, opens: bool = True) -> str:
    """Encoded, with braces around each word whose capitals a style must keep. `opens` says that a title starts here."""
    pieces = []
    position = 0
    for found in _WORD.finditer(text):
        word = found[0]
        if (
            word.islower()
            or (word[0].isupper() and word[1:].islower())
            or (word == "A" and opens and not found.start())
        ):
            continue
        letters = [letter for letter in word if letter.isalpha()]
        if any(letter.isupper() for letter in letters[1:]) or (len(letters) == 1 and letters[0].isupper()):
            pieces += [encode(text[position : found.start()]), "{", encode(word), "}"]
            position = found.end()
    return "".join([*pieces, encode(text[position:])])


def title(text: str, markup: str = "") -> str:
    """`markup` is the same title as HTML, if it has any."""
    if not markup:
        return protected(text)
    first, *rest = _TAG.split(markup)
    pieces = [protected(html.unescape(first))]
    for closing, tag, between in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if tag in _TAGS:
            pieces.append("}" if closing else f"\\{_TAGS[tag]}{{")
        pieces.append(protected(html.unescape(between), opens=False))
    return "".join(pieces)
