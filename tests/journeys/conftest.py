import pytest

from offprint.session import Session


@pytest.fixture
def session(folder):
    """The window's library, as another program has it."""
    return Session(folder.path)
