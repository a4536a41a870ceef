"""Locate the files that ship with the application."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries both folders inside the package; a checkout has them at its root.
_ROOT = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parents[1]

RESOURCES = _ROOT / "resources"
DATA = _ROOT / "data"
SEARCH_HELP = _ROOT / "docs" / "search.md"
