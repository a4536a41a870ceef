"""The front door: the window, the command line and other programs ask a `Session`, and know nothing else of the core.

Each module here serves one job, and names the plain values that go with it.
"""

from offprint.session.session import Session

__all__ = ["Session"]
