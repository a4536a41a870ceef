import pytest

from offprint.core.checking.check import check
from tests.core.checking.papers import library_in


@pytest.fixture(scope="session")
def papers(tmp_path_factory):
    return library_in(tmp_path_factory.mktemp("papers"))


@pytest.fixture
def review(papers, tmp_path):
    """Checks a text, saved as mine.bib."""

    def review(text, library=papers):
        (tmp_path / "mine.bib").write_bytes(text if isinstance(text, bytes) else text.encode())
        return check(library, tmp_path / "mine.bib")

    return review
