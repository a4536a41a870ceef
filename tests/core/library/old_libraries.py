"""Libraries and backups that earlier releases really made. `make.py` in each archive says how."""

import tarfile

from tests.places import ROOT


def unpack(name, directory):
    """Unpack `format-1` or `format-2` in a directory, and return the path of the library of that name."""
    with tarfile.open(ROOT / "tests/core/library" / f"{name}.tar.gz") as archive:
        archive.extractall(directory, filter="data")
    return directory / name
