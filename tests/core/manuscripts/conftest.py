import pytest

from tests.samples import record, xml


@pytest.fixture
def write(tmp_path):
    """Writes a file of the paper, and returns its path."""

    def write(name, text):
        path = tmp_path / "paper" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def library(load):
    """A few papers, among them a preprint of one, two that one key describes, and a withdrawn one."""
    deep = ("Deep Sums of Residues", "Kai Hale", "Bo Moss")
    return load(
        papers=xml(
            record("conf/x/HaleM16", *deep, year=2016, booktitle="X", ee="https://doi.org/10.1000/deep_1"),
            record("journals/corr/abs-1512-00001", *deep, year=2015, journal="CoRR", volume="abs/1512.00001"),
            record("conf/x/Wang20", "Learning Trees", "Li Wang", year=2020, booktitle="X"),
            record("conf/x/WanG20", "Growing Forests", "Al Wan", "Bo Gold", year=2020, booktitle="X"),
            record("conf/x/Wang20a", "Learning Graphs", "Yu Wang", year=2020, booktitle="X"),
            record("journals/y/Diaz21", "50% of λ-Terms & 3D – Été", "Martín Díaz", "Việt Nguyễn", journal="J. Y"),
            record("conf/x/Zorn19", "Wrong Sums", "Cy Zorn", year=2019).replace(">", ' publtype="withdrawn">', 1),
        )
    )
