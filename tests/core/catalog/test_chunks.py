import random
from contextlib import closing
from functools import partial

import pytest

from offprint.core.catalog.importing import chunks as parcels
from offprint.core.catalog.storage.store import unpack
from offprint.core.system.workers import Workers
from tests import samples


@pytest.mark.slow
def test_workers_read_each_chunk_as_it_was_through_a_few_files(tmp_path):
    chance = random.Random(1)
    titles = ["Long " * chance.randrange(1, 2_000) + str(number) for number in range(100)]
    chunks = [f"{samples.ntriples('conf/x/A', title, 'Al Abel')}\n".encode() for title in titles]
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with closing(Workers()) as workers:
        read = list(parcels.read_in_workers(partial(parcels.read_ntriples, "dump.nt"), iter(chunks), workers, scratch))
    assert [record.title for parcel in read for record in unpack(parcel.packed)] == titles
    assert [parcel.lines for parcel in read] == [chunk.count(b"\n") for chunk in chunks]
    assert len(list(scratch.iterdir())) < 25
