"""Where the tests find their input."""

import shutil
import sys
from contextlib import suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHARED = (ROOT.parent / "shared" / "data").resolve()
CASTRO = "conf/sc/CastroIABFH23"
BASTOUL = "conf/cgo/BastoulZRLSJFJC22"
# The XML says 4405; dblp's BibTeX says 4405-.
SOURCES_DIFFER = {("conf/aaai/YuMLPKSL16", "pages")}

WINDOWS = sys.platform == "win32"


def not_on_windows(reason):
    return pytest.mark.skipif(WINDOWS, reason=reason)


def symlink(link, target):
    with suppress(OSError):
        link.symlink_to(target)
    if WINDOWS and not link.is_symlink():
        pytest.skip("this Windows makes no symbolic links")
    assert link.is_symlink()


def shared(name=""):
    if not SHARED.is_dir():
        pytest.skip("the real files in ../shared/data are not here")
    return SHARED / name


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
