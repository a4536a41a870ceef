"""CSL's rules for initials, page ranges and numbers."""

import re

_NUMERIC = re.compile(r"[A-Za-z]*[0-9]+[A-Za-z]*(?: ?[-–,&] ?[A-Za-z]*[0-9]+[A-Za-z]*)*")
_PAGE_RANGE = re.compile(r"(?<![^\s,])([^\s,-]+)-([^\s,-]+)(?![^\s,])")
_PLAIN_RANGE = re.compile("[0-9]{1,9}-[0-9]{1,9}")


def is_numeric(text: str) -> bool:
    """Whether CSL takes this for numbers, as it does `2`, `2nd` and `2-4`, but not `second`."""
    return _NUMERIC.fullmatch(text) is not None


def initials(given: str, mark: str, hyphen: bool, whole_names: bool) -> str:
    """`Jean-Luc van` with the mark `. ` is `J.-L. van`. With `whole_names`, only initials get the mark."""
    text = ""
    for after_hyphen, word, period in re.findall(r"(-?)([^\s.-]+)(\.?)", given):
        letter = next((letter for letter in word if letter.isalpha()), "")
        if whole_names and len(word) > 1:
            written = word + (mark if period else " ")
        elif letter.isupper():
            is_abbreviation = period and len(word) <= 3  # Such as Th. or Chr.
            written = (word if is_abbreviation else letter) + mark
        elif after_hyphen and not whole_names:
            continue  # The second syllable of a name such as Wen-mei.
        else:
            space = " " if text and not text.endswith(" ") else ""
            written = f"{space}{word}{period} "
        if after_hyphen and (hyphen or whole_names):
            text = text.rstrip() + "-"
        text += written
    return text.strip()


def _last_page(first: str, last: str, range_format: str) -> str:
    """The end of a range, with as many digits as CSL's `page-range-format` keeps."""
    if range_format == "expanded" or len(last) != len(first):
        return last
    shared = next((place for place in range(len(last)) if first[place] != last[place]), len(last) - 1)
    if range_format.startswith("chicago"):
        three_of_four_differ = range_format != "chicago-16" and len(first) == 4 and shared < 2
        if int(first) < 100 or first.endswith("00") or three_of_four_differ:
            return last
        range_format = "minimal" if first[-2] == "0" else "minimal-two"
    if range_format == "minimal":
        return last[shared:]
    return last[-max(len(last) - shared, 2) :]


def page_range(pages: str, range_format: str | None, dash: str) -> str:
    """Pages as a style prints them. Only a rising range of plain numbers is shortened, so `72:1-72:14` stays whole."""

    def written(found: re.Match[str]) -> str:
        first, last = found.groups()
        if range_format and _PLAIN_RANGE.fullmatch(found[0]) and int(first) < int(last):
            last = _last_page(first, last, range_format)
        return first + dash + last

    return _PAGE_RANGE.sub(written, pages)
