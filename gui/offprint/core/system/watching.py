"""Tell whether files have changed, and wait until they do."""

import os
import threading
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

Stamp = tuple[int, int, int] | None

_LOOK_SECONDS = 1  # A network drive sends no notice of a change, so the files are also looked at this often.


def stamp_of(path: Path) -> Stamp:
    """What changes when a file is saved, made or deleted."""
    try:
        state = path.stat()
    except (OSError, ValueError):
        return None
    return state.st_mtime_ns, state.st_size, state.st_ino


def has_changed(stamps: Mapping[Path, Stamp]) -> bool:
    return any(stamp_of(path) != stamp for path, stamp in stamps.items())


def wait_for_change(stamps: Mapping[Path, Stamp], stop: threading.Event | None = None) -> None:
    """Returns when one of the files no longer has its stamp, or when `stop` is set."""
    import watchfiles

    if has_changed(stamps):
        return
    folders = {next(filter(os.path.isdir, path.absolute().parents)) for path in stamps}  # Editors replace a file.
    stop = stop or threading.Event()
    notices = watchfiles.watch(
        *folders,
        watch_filter=None,
        recursive=False,
        ignore_permission_denied=True,
        stop_event=stop,
        rust_timeout=_LOOK_SECONDS * 1_000,
        yield_on_timeout=True,
    )
    with suppress(OSError, RuntimeError), closing(notices):  # The system may have no watch left to give.
        for _ in notices:
            if has_changed(stamps):
                return
    while not has_changed(stamps) and not stop.is_set():
        stop.wait(_LOOK_SECONDS)
