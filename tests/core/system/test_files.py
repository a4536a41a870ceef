from offprint.core.system.files import write_text


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / "private.bib").write_text("old")
    path.chmod(0o600)
    write_text(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
