import pytest

from offprint.core.records.text import clean_title


@pytest.mark.parametrize(("read", "title"), [("Done.", "Done"), ("Wait...", "Wait..."), ("Wait....", "Wait...")])
def test_a_title_loses_its_period_but_not_its_ellipsis(read, title):
    assert clean_title(read) == title
