import random

import pytest

from offprint.core.catalog.index.folding import fold_each
from offprint.core.records.text import fold

PIECES = ["a", "Z", "9", " ", "  ", "-", ".", "\t", "\r", "é", "ß", "Ω", "漢", "½", "\u0301", "\xa0", "\0"]


@pytest.mark.parametrize("line_ends", [[], ["\n", "\u2028"]])
def test_texts_fold_together_as_they_do_alone(line_ends):
    chance = random.Random(1)
    for count in range(60):
        texts = ["".join(chance.choices(PIECES + line_ends, k=chance.randrange(6))) for _ in range(count)]
        assert fold_each(texts) == [fold(text) for text in texts]
