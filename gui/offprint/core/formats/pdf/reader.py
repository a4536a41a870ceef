"""Read the references of a PDF, in a process whose memory and time are capped."""

from functools import partial

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.formats.text.printed_references import Reference
from offprint.core.system.capped import Overrun, call_capped


def is_pdf(head: bytes) -> bool:
    """Whether a file that begins so is a PDF."""
    return head.lstrip()[:5] == b"%PDF-"


def read(data: bytes, name: str) -> list[Reference]:
    """The references of every list in a PDF, which messages call `name`.

    Raises OffprintError if the file is scanned, encrypted, damaged or too large, or has no references.
    """
    if len(data) > limits.PDF_BYTES:
        raise OffprintError(f"{name} is too large; a PDF may have at most {limits.PDF_BYTES // limits.MEGABYTE} MB.")
    try:
        return call_capped(partial(_parse, data, name), limits.PDF_MEMORY_BYTES, limits.PDF_SECONDS)
    except Overrun:
        raise OffprintError(
            f"{name} is damaged or too complex: it could not be read in {limits.PDF_SECONDS} seconds "
            f"and {limits.PDF_MEMORY_BYTES // limits.MEGABYTE:,} MB of memory. Paste its references as text."
        ) from None


def _parse(data: bytes, name: str) -> list[Reference]:
    from offprint.core.formats.pdf.document import references_in  # Only the child process loads pdfium.

    return references_in(data, name)
