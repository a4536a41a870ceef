"""CSL's rules for initials, page ranges and numbers."""

import re

_NUMERIC = re.compile(r"[A-Za-z]*[0-9]+[A-Za-z]*(?: ?[-–,&] ?[A-Za-z]*[0-9]+[A-Za-z]*)*")


def is_numeric(text: str) -> bool:
    return _NUMERIC.fullmatch(text) is not None


def initials(given: str, mark: str, hyphen: bool, whole_names: bool) -> str:
    """`Jean-Luc van` with the mark `. ` is `J.-L. van`. With `whole_names`, only initials get the mark."""
    text = ""
    for joint, word, period in re.findall(r"(-?)([^\s.-]+)(\.?)", given):
        letter = next((letter for letter in word if letter.isalpha()), "")
        if whole_names and len(word) > 1:
            short = f"{word}{mark if period else ' '}"
        elif letter.isupper():
            short = (word if period and len(word) <= 3 else letter) + mark
        elif joint and not whole_names:
            continue  # The second syllable of a name such as Wen-mei.
        else:
            short = f"{'' if text[-1:] in ' ' else ' '}{word}{period} "
        text = text.rstrip() + "-" + short if joint and (hyphen or whole_names) else text + short
    return text.strip()


def _last_page(first: str, last: str, style: str) -> str:
    last = first[: max(len(first) - len(last), 0)] + last
    if style == "expanded" or len(last) != len(first):
        return last
    shared = next((place for place in range(len(last)) if first[place] != last[place]), len(last) - 1)
    if style.startswith("chicago"):
        if int(first) < 100 or first.endswith("00") or (style != "chicago-16" and len(first) == 4 and shared < 2):
            return last
        style = "minimal" if first[-2] == "0" else "minimal-two"
    return last[shared if style == "minimal" else max(min(shared, len(last) - 2), 0) :]


def page_range(pages: str, style: str | None, dash: str) -> str:
    """Only a rising range of plain numbers is shortened, so `72:1-72:14` stays whole."""

    def written(found: re.Match[str]) -> str:
        first, last = found.groups()
        plain = re.fullmatch("[0-9]{1,9}-[0-9]{1,9}", found[0])
        return first + dash + (_last_page(first, last, style) if style and plain and int(first) < int(last) else last)

    return re.sub(r"(?<![^\s,])([^\s,-]+)-([^\s,-]+)(?![^\s,])", written, pages)
