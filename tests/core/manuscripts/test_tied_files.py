import re

import pytest

from offprint.core.catalog.folder import Folder
from offprint.core.catalog.storage.tables import hash_of
from offprint.core.errors import OffprintError
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.core.manuscripts.shared_files import tied_files
from offprint.core.records.merge import Correction
from offprint.session import Session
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


@pytest.mark.parametrize("place", [", checksum", "\n@inproceedings"])
def test_a_run_of_spaces_in_an_entrys_heading_is_read(library, path, place):
    tied_files.update(library, [TREES], path)
    path.write_text(path.read_text().replace(place, " \t" * 200_000 + place, 1))
    tied_files.update(library, [SUMS], path)
    assert f"DBLP:{SUMS}" in keys_in(path)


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


def test_a_key_once_written_stays_when_the_style_changes(library, path):
    tied_files.update(library, [SUMS], path, "word")
    tied_files.update(library, [SUMS, TREES], path, "short")
    assert keys_in(path) == ["abel2021sums", "Moss22"]


def test_a_new_entry_never_takes_a_written_key(load, path):
    library = load(a=xml(record("conf/x/Yang21", "Sums", "Al Yang"), record("conf/x/YanG21", "Trees", "Bo Yan")))
    for first, second in (("conf/x/Yang21", "conf/x/YanG21"), ("conf/x/YanG21", "conf/x/Yang21")):
        path.unlink(missing_ok=True)
        tied_files.update(library, [first], path)
        tied_files.update(library, [first, second], path)
        old, new = keys_in(path)
        assert old == f"DBLP:{first}"
        assert new.lower() != old.lower()


def test_an_entry_that_is_commented_out_is_written_but_a_broken_one_gets_no_rival(library, path):
    path.write_text(f"%@inproceedings{{DBLP:{SUMS},\n%title={{x}}}}\n@misc{{DBLP:{TREES}, title={{Open\n")
    tied_files.update(library, [SUMS, TREES], path)
    assert keys_in(path) == [f"DBLP:{TREES}", f"DBLP:{SUMS}"]


def test_a_file_of_the_first_release_keeps_its_keys(library, path):
    body = f"\n\n% record {SUMS}\n@misc{{Abel21,\n  title = {{Sums}}\n}}\n\n"
    begin = "% Offprint keeps the entries from here to its end mark up to date. Write yours outside."
    text = f"{begin}{body}% End of Offprint's entries, checksum {hash_of(' '.join(body.split())):016x}\n"
    path.write_text(text.replace("Sums", "Edited"))
    with pytest.raises(OffprintError, match="edited"):
        tied_files.update(library, [SUMS], path)
    path.write_text(text)
    tied_files.update(library, [SUMS, TREES], path)
    assert keys_in(path) == ["Abel21", f"DBLP:{TREES}"]


def test_keys_stay_when_entries_are_edited_and_linked_to_one_record(load, path):
    entry = "@inproceedings{%s, author={Abel, Al}, title={Sums of sparse things}, year=2021}\n"
    library = load(mine=entry % "sums" + entry % "again")
    listed = [library.named(key)[0].key for key in ("sums", "again")]
    tied_files.update(library, listed, path)
    tied_files.update(load(mine=entry % "renamed" + entry % "again"), listed, path)
    assert keys_in(path) == ["sums", "again"]
    library = load(a=xml(record(SUMS, "Sums of Sparse Things", "Al Abel")))
    tied_files.update(library, [SUMS], path)
    assert (library.size, keys_in(path)) == (1, ["sums", "again"])


def test_typed_entries_share_their_parent_and_preamble(load, path):
    library = load(
        mine='@preamble{"\\newcommand{\\x}{X}"}\n@string{p = "Press"}\n'
        "@inproceedings{a, title={\\x{} A}, crossref={v}}\n@inproceedings{b, title={\\x{} B}, crossref={v}}\n"
        "@proceedings{v, title={V}, publisher=p}\n"
    )
    tied_files.update(library, [library.named(key)[0].key for key in "ab"], path)
    text = path.read_text()
    assert (keys_in(path), text.count("@preamble"), text.index("@string") < text.index("=p}")) == (list("abv"), 1, True)


def test_a_key_that_the_user_has_in_another_case_for_another_paper_gets_letters(library, path):
    path.write_text("@misc{DBLP:conf/x/AbeL21, title={Mine}}\n")
    tied_files.update(library, [SUMS], path)
    assert len({key.lower() for key in keys_in(path)}) == 2


def test_a_correction_reaches_the_file_and_only_its_maker_takes_it_back(library, path, tmp_path):
    def written(folder):
        tied_files.update(opening.open_library(folder), [SUMS], path)
        return path.read_text()

    changes.add(coauthor := Folder(tmp_path / "coauthor"), [tmp_path / "a"])
    plain = written(library.folder)
    Session(library.folder.path).correct(SUMS, Correction({"year": "1999", "pages": "3-4"}))
    corrected = written(library.folder)
    assert ("{1999}" in corrected, written(coauthor)) == (True, corrected)
    Session(library.folder.path).correct(SUMS, None)
    assert written(library.folder) == plain


def test_an_entry_that_an_import_once_overwrote_becomes_dblps_again(load, path):
    library = load(a=xml(record(SUMS, "Sums of Sparse Things", "Al Abel", "Bo Moss", booktitle="X")))
    tied_files.update(library, [SUMS], path)
    full = path.read_text()
    poor = "@inproceedings{%s, author={A. Abel and others}, title={Sums of sparse things}, year=2021, annote={No}}"
    path.write_text(re.sub(r"(?s), dblp, .*\n}", "\n" + poor % f"DBLP:{SUMS}", full))
    tied_files.update(load(mine=poor % "abel"), [SUMS], path)
    assert path.read_text() == full
