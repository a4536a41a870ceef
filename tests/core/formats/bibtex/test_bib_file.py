"""What every write of a user's .bib file refuses."""

import pytest

from offprint.core.errors import OffprintError
from offprint.core.formats.bibtex.bib_file import BibFile


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "mine.bib"
    path.write_bytes("% Größe\r\n".encode("cp1252"))
    return path


def test_a_save_keeps_the_encoding(path):
    file = BibFile.read(path)
    file.save(file.text + "% Müller\r\n")
    assert path.read_bytes() == "% Größe\r\n% Müller\r\n".encode("cp1252")


def test_a_letter_that_the_encoding_lacks_is_refused_and_not_replaced(path):
    file, before = BibFile.read(path), path.read_bytes()
    with pytest.raises(OffprintError, match="lacks some letters"):
        file.encode("% Wałęsa")
    with pytest.raises(OffprintError, match="lacks some letters"):
        file.save("% Wałęsa")
    assert path.read_bytes() == before


def test_what_was_typed_since_the_reading_is_not_overwritten(path):
    file = BibFile.read(path)
    path.write_bytes(b"% typed meanwhile")
    with pytest.raises(OffprintError, match="changed just now"):
        file.save("% ours")
    assert path.read_bytes() == b"% typed meanwhile"


def test_a_copy_never_replaces_the_original_under_another_name(path):
    (path.parent / "folder").mkdir()
    file, before = BibFile.read(path), path.read_bytes()
    with pytest.raises(OffprintError, match="is the original"):
        file.save_copy(b"fixed", path.parent / "folder" / ".." / path.name)
    assert path.read_bytes() == before
