"""Read BibTeX both whole and in pieces, to compare the two."""

from unittest.mock import patch

from offprint.core.catalog.importing import bibtex_pieces
from offprint.core.catalog.storage.store import unpack
from offprint.core.formats.batch import Batch
from offprint.core.formats.bibtex import reader as bibtex_reader
from offprint.core.formats.venue_spellings import with_shared_spellings


class InThisProcess:
    """Like a pool of workers, it draws tasks ahead of the outcomes."""

    def in_order(self, work, tasks, parallel):
        return map(work, list(tasks))


def whole(text, neighbours=None):
    batch = bibtex_reader.read(text, "file", neighbours)
    return with_shared_spellings(batch.claims), batch.problems, batch.skipped


def in_pieces(text, piece_entries, neighbours=None, workers=None):
    batch = Batch()
    reading = bibtex_pieces.PiecewiseReading("file", workers or InThisProcess(), lambda entries, characters: None)
    with patch.object(bibtex_pieces, "PIECE_ENTRIES", piece_entries):
        pieces = reading.read(text, neighbours, batch)
    return [claim for packed in pieces for claim in unpack(packed)], batch.problems, batch.skipped
