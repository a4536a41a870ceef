"""What a client needs of the system: another process, files, and the user's folders."""

from offprint.core.system.child import Child
from offprint.core.system.confinement import confined_to, is_outside, refuse_if_outside
from offprint.core.system.files import draft_of, write_text
from offprint.core.system.paths import portable_name, with_wildcards_filled
from offprint.core.system.user_folders import chosen_home, default_log_file
from offprint.core.system.watching import Stamp, stamp_of, wait_for_change

__all__ = [
    "Child", "Stamp", "chosen_home", "confined_to", "default_log_file", "draft_of", "is_outside", "portable_name",
    "refuse_if_outside", "stamp_of", "wait_for_change", "with_wildcards_filled", "write_text",
]  # fmt: skip
