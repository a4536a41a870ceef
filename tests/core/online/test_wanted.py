import pytest

from offprint.core.errors import OffprintError
from offprint.core.online.wanted import wanted_by


@pytest.mark.parametrize("address", ["https://dblp[].org/db/conf/sc", "https://[dblp.org", "https://dblp.org℀/db"])
def test_an_address_that_cannot_be_taken_apart_is_refused(address):
    with pytest.raises(OffprintError, match="is not a valid address"):
        wanted_by(address)
