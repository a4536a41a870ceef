import re

import pytest

from offprint.core.bibliography import tied_files
from offprint.core.errors import OffprintError
from offprint.core.library import changes, opening
from tests.samples import record, xml

SUMS, TREES = "conf/x/Abel21", "conf/x/Moss22"


@pytest.fixture
def library(load):
    return load(a=xml(record(SUMS, "Sums", "Al Abel")), b=xml(record(TREES, "Trees", "Bo Moss", year=2022)))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "paper.bib"


def keys_in(path):
    return re.findall(r"(?m)^@\w+\{(.*?),", path.read_text("latin-1"))


def test_a_tied_file_follows_its_list_and_keeps_the_users_text(library, path):
    path.write_bytes(mine := "% Größe\r\n@misc{mine, title={Mine}}\r\n".encode("cp1252"))
    tied_files.update(library, [SUMS, TREES], path)
    path.write_bytes(path.read_bytes() + b"% after")
    tied_files.update(library, [TREES], path)
    data = path.read_bytes()
    assert data.startswith(mine)
    assert data.endswith(b"% after")
    assert keys_in(path) == ["mine", f"DBLP:{TREES}"]
    assert data.count(b"\n") == data.count(b"\r\n")


def test_an_edit_between_the_marks_is_never_overwritten(library, path):
    tied_files.update(library, [TREES], path)
    path.write_bytes(edited := path.read_bytes().replace(b"{2022}", b"{2023}"))
    with pytest.raises(OffprintError, match="edited"):
        tied_files.update(library, [SUMS], path)
    assert path.read_bytes() == edited


def test_an_entry_stays_while_its_source_is_away(library, path, tmp_path):
    tied_files.update(library, [SUMS, TREES], path)
    before = path.read_text()
    changes.remove(library.folder, str(tmp_path / "b"))
    tied_files.update(opening.open_library(library.folder), [SUMS, TREES], path)
    assert path.read_text() == before


def test_a_key_that_the_user_has_is_not_written_again(library, path):
    path.write_text(f"@misc{{dblp:{SUMS}, title={{Mine}}}}\n")
    tied_files.update(library, [SUMS, TREES], path)
    assert keys_in(path) == [f"dblp:{SUMS}", f"DBLP:{TREES}"]
