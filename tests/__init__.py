"""Importing any test, benchmark or tool from here gives Offprint a temporary home, which child processes inherit."""

import atexit
import os
import shutil
import tempfile

if "OFFPRINT_TESTING" not in os.environ:  # Else this is such a child.
    _home = tempfile.mkdtemp(prefix="offprint-tests-")
    atexit.register(shutil.rmtree, _home, ignore_errors=True)
    os.environ.update(OFFPRINT_TESTING="1", OFFPRINT_HOME=_home)
    os.environ.pop("OFFPRINT_LIBRARY", None)
