"""Processes that start in milliseconds, because they are forked from one that has imported the core."""

import multiprocessing
import os
import pkgutil
from functools import cache
from unittest.mock import patch

from offprint import core
from offprint.core.system.child import _serve
from tests.places import WINDOWS


@cache
def warm_context():
    if WINDOWS:  # It cannot fork.
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    modules = [module.name for module in pkgutil.walk_packages(core.__path__, f"{core.__name__}.")]
    context.set_forkserver_preload([*modules, __name__])
    return context


def serve_with(environment, *arguments):
    """Do a `Child`'s work with this test's environment, and not that of the test which started the warm process.

    The work keeps its priority, or a test that waits for it would crawl on a busy machine.
    """
    os.environ.clear()
    os.environ.update(environment)
    with patch("os.nice", create=True):
        _serve(*arguments)
