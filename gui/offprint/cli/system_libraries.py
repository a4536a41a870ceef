"""The system libraries that Qt needs on Linux. Without one, Qt would abort with no useful message."""

import ctypes
import os
import shlex
import shutil
import subprocess
import sys

# Each library's package for apt-get, dnf and pacman.
_EVERYWHERE = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
_ON_X11 = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb", "libxcb"),
}
_INSTALLERS = ("apt-get install -y", "dnf install -y", "pacman -S --noconfirm")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library, os.RTLD_LAZY)
    except OSError:
        return False
    return True


def missing(x11: bool) -> list[str]:
    """The file names of the libraries that Qt needs and that cannot be loaded."""
    if sys.platform != "linux":
        return []
    wanted = _EVERYWHERE | _ON_X11 if x11 else _EVERYWHERE
    return [library for library in wanted if not _loads(library)]


def _installer() -> int:
    """The place in `_INSTALLERS` of this system's package manager; apt-get's if it has none of them."""
    for place, command in enumerate(_INSTALLERS):
        if shutil.which(command.split()[0]):
            return place
    return 0


def _command(libraries: list[str]) -> list[str]:
    installer = _installer()
    known = _EVERYWHERE | _ON_X11
    packages = {known[library][installer] for library in libraries}
    return [*_INSTALLERS[installer].split(), *sorted(packages)]


def _install(command: list[str]) -> None:
    """Run the command, but only as root, or where sudo asks for no password."""
    as_root = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if not shutil.which(command[0]) or (as_root and not shutil.which("sudo")):
        return
    print(f"Installing the libraries that Qt needs: {shlex.join(command)}", file=sys.stderr)
    steps = [["apt-get", "update"], command] if command[0] == "apt-get" else [command]
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    for step in steps:
        subprocess.run([*as_root, *step], capture_output=True, env=environment, check=False)


def complaint(x11: bool, install: bool) -> str:
    """One line with the command that installs the missing libraries; empty if nothing is missing."""
    libraries = missing(x11)
    if libraries and install:
        _install(_command(libraries))
        libraries = missing(x11)
    if not libraries:
        return ""
    return f"Qt needs system libraries that are missing. Run: sudo {shlex.join(_command(libraries))}"


if __name__ == "__main__":
    sys.exit(complaint(x11=True, install=True) or 0)
