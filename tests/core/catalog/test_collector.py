"""An index whose columns were gathered as a dump was read is the one that its store would give."""

import gzip

import numpy as np
import pytest

import offprint
from offprint.core.catalog.importing import importer
from offprint.core.catalog.indexing import extract
from offprint.core.catalog.storage.arrays import ArrayFile
from tests.bench.generate import generate
from tests.places import shared
from tests.samples import record


def arrays_of_base(folder):
    file = ArrayFile(folder / folder.manifest().base.segment)
    return {name: file[name].copy() for name in file._footer["arrays"]}


@pytest.mark.slow
@pytest.mark.parametrize("repeats", [0, 2])
def test_the_base_is_the_same_from_the_dump_and_from_its_store(folder, tmp_path, monkeypatch, repeats):
    text = gzip.decompress(generate(shared(), tmp_path, 2_000, "xml", 1).read_bytes())
    twice = record("conf/x/Twice", "Twice", "Al Abel").encode() * repeats
    (dump := tmp_path / "dump.xml").write_bytes(text.replace(b"</dblp>", twice + b"</dblp>"))
    monkeypatch.setattr(importer, "LARGE_RECORDS", 100)
    read_back, stored_columns = [], extract.stored_record_columns
    monkeypatch.setattr(extract, "stored_record_columns", lambda task: read_back.append(task) or stored_columns(task))
    with offprint.open(folder.path) as session:
        session.add([dump])
        assert bool(read_back) == bool(repeats)
        from_dump = arrays_of_base(folder)
        (folder / folder.manifest().base.joins).unlink()
        session.sources.repair()
        assert (session.size, bool(read_back)) == (2_000 + bool(repeats), True)
    from_store = arrays_of_base(folder)
    assert [name for name in from_store if not np.array_equal(from_dump[name], from_store[name])] == []
