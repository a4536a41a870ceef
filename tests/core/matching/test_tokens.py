import pytest

from offprint.core.matching.tokens import texts, tokens


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Jean-Luc van der ", ["jean", "luc", "van", "der"]),
        ("C++ & C# in R&D", ["c++", "and", "c#", "in", "r", "and", "d"]),
        ("O&apos;Neil &amp; M¨uller", ["o", "neil", "and", "muller"]),
        ("Cr `eme Łukasz", ["creme", "lukasz"]),
        ("", []),
    ],
)
def test_words_are_the_same_with_and_without_their_surroundings(text, words):
    assert texts(text) == [token.text for token in tokens(text)] == words
