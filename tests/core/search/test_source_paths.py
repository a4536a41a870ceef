import pytest

from tests.samples import keys, record, xml


@pytest.mark.parametrize("typed", ["{}/a.xml", r"{}\a.xml", r'"{}\a.xml"', r'"{}\\a.xml"'])
def test_a_source_is_found_by_its_path_with_either_slash(load, tmp_path, typed):
    library = load(**{"a.xml": xml(record("conf/x/A", "One")), "b.xml": xml(record("conf/x/B", "Two"))})
    assert keys(library, "source:" + typed.format(tmp_path.name)) == ["conf/x/A"]
