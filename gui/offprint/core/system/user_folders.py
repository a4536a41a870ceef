"""Where Offprint keeps things for the user. Only this module asks the system, so OFFPRINT_HOME moves all of them."""

import os
from pathlib import Path


def chosen_home() -> Path | None:
    """The folder that OFFPRINT_HOME names, which takes the place of the system's folders."""
    name = os.environ.get("OFFPRINT_HOME")
    return Path(os.path.abspath(Path(name).expanduser())) if name else None


def default_library() -> Path:
    from platformdirs import user_data_path

    return (chosen_home() or user_data_path("offprint", appauthor=False)) / "library"


def chosen_library(path: str | os.PathLike[str] | None) -> Path:
    """The library folder that the user typed, or else the default one."""
    return Path(path).expanduser() if path else default_library()


def cache_folder() -> Path:
    """For what can be made again. It may not exist yet."""
    from platformdirs import user_cache_path

    home = chosen_home()
    return home / "cache" if home else user_cache_path("offprint", appauthor=False)


def default_log_file() -> Path:
    """Its folder may not exist yet."""
    from platformdirs import user_log_path

    return (chosen_home() or user_log_path("offprint", appauthor=False)) / "offprint.log"
