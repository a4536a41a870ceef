from itertools import islice

import pytest

from tests.fuzz.mutations import faults_of
from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("kind", TARGETS)
@pytest.mark.slow
def test_mutated_input_is_read_or_refused(kind, tmp_path):
    runs = islice(faults_of(kind, 0, tmp_path), 10 if kind in ("import", "backup") else 40)
    assert [fault for _, fault in runs if fault and not fault.startswith("slow")] == []
