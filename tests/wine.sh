#!/usr/bin/env bash
# Runs the tests with Windows' builds of Python and of every dependency, under Wine. The arguments are pytest's.
# Everything that it installs goes into $OFFPRINT_WINE, or .venv/wine.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
home=${OFFPRINT_WINE:-$root/.venv/wine}
python=$home/python
packages=$python/Lib/site-packages
fonts=/usr/share/fonts/truetype/dejavu

windows_path() { echo "Z:${1//\//\\}"; }

check_programs() {
    if ! type wine x86_64-w64-mingw32-ld &>/dev/null || [[ ! -d $fonts ]]; then
        echo "run: on Debian: sudo apt-get install wine wine64 binutils-mingw-w64-x86-64 fonts-dejavu-core" >&2
        exit 1
    fi
    if ! command -v micromamba >/dev/null; then
        echo "run: micromamba is needed, to install Python for Windows." >&2
        exit 1
    fi
}

install_python() {
    rm -rf "$python"
    micromamba create --quiet --yes --no-rc --root-prefix "$home/conda" --prefix "$python" \
        --platform win-64 --channel conda-forge python=3.12 pip
    # Both call functions that Wine 8 lacks, and Python does without them.
    rm "$python/DLLs/_wmi.pyd"
    echo "import _winapi; del _winapi.CopyFile2" >"$packages/wine.pth"
    python3 -m venv --clear "$home/tools"
    "$home/tools/bin/pip" install --quiet uv
}

install_packages() {
    # Later versions of Qt need icuuc.dll, which Wine 8 lacks.
    "$home/tools/bin/uv" pip install --quiet --cache-dir "$home/uv" --python "$home/tools/bin/python" \
        --python-platform x86_64-pc-windows-msvc --python-version 3.12 --target "$packages" \
        --requirements "$root/pyproject.toml" --extra dev PySide6-Essentials==6.8.3
    mkdir -p "$packages/PySide6/lib/fonts" # Where the offscreen platform looks for them.
    cp "$fonts"/DejaVuSans{,-Bold,Mono}.ttf "$packages/PySide6/lib/fonts"
}

make_windows() {
    wine wineboot --init
    wine winecfg -v win10
    # Libraries written in Rust take random bytes from a DLL that Wine 8 lacks. This one forwards the call.
    printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$home/random.def"
    x86_64-w64-mingw32-as -o "$home/random.o" </dev/null
    x86_64-w64-mingw32-ld --shared --entry 0 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" \
        "$home/random.o" "$home/random.def"
}

# once STEP [STAMP]: does the step, unless it was last done with the same stamp.
once() {
    local stamp=$home/$1.done
    [[ -f $stamp && $(<"$stamp") == "${2:-}" ]] && return
    echo "Preparing $home: ${1//_/ } ..." >&2
    "$1" >&2
    echo "${2:-}" >"$stamp"
}

check_programs
mkdir -p "$home"
export WINEPREFIX=$home/windows WINEDEBUG=-all
# No Mono, browser or entries in the desktop's menu; and no debugger, which would wait for ever after a crash.
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d"
once install_python
once install_packages "$(<"$root/pyproject.toml")"
once make_windows

WINEDLLOVERRIDES+=";ucrtbase=n,b" # NumPy needs the C library that comes with Python, not Wine's.
WINEPATH="$(windows_path "$python");$(windows_path "$python/Library/bin")"
PYTHONPATH=$(windows_path "$root/gui")
export WINEPATH PYTHONPATH
cd "$root"
# Python under Wine can write to a pipe, but not to a file that the shell has opened.
wine "$python/python.exe" -m pytest -p no:cacheprovider "$@" </dev/null 2>&1 | cat
