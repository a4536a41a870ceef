"""Type a citation in Neovim or Helix, choose the first paper, save, and compile. Not a part of the test suite.

    python tests/editors/drive.py LIBRARY nvim|hx [tex|md|typ]...

It needs the editor, tmux, latexmk, pandoc and pdftotext on the path, and a library that has ResNet.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import typst

HERE = Path(__file__).parent
TITLE = "deep residual learning for image recognition"
# The text, and what is typed after its "see".
MANUSCRIPTS = {
    "tex": (
        "\\documentclass{article}\n\\begin{document}\nÉtude, see\n"
        "\\bibliographystyle{plain}\\bibliography{offprint}\n\\end{document}\n",
        " \\cite{resnet",
    ),
    "md": ("---\nbibliography: offprint.bib\n---\n\n😀 深度, see\n", " @he deep residual"),
    "typ": ('#bibliography("offprint.bib")\n\n😀 深度, see\n', " @deep residual learning"),
}


def wait_for(what, condition):
    for _ in range(300):
        if condition():
            return
        time.sleep(0.1)
    raise TimeoutError(what)


def compiled_text(main):
    def run(*command):
        return subprocess.run(command, cwd=main.parent, capture_output=True, text=True, check=True).stdout

    if main.suffix == ".md":
        return run("pandoc", "--citeproc", "--to", "plain", main.name)
    if main.suffix == ".tex":
        run("latexmk", "-pdf", "-interaction=nonstopmode", main.name)
    else:
        typst.compile(str(main), output=str(main.with_suffix(".pdf")))
    return run("pdftotext", "main.pdf", "-")


def environment_in(folder, library, editor):
    """Settings of its own for the editor, with the lines that the manual gives, and `offprint` on the path."""
    name, settings = ("nvim", "init.lua") if editor == "nvim" else ("helix", "languages.toml")
    (folder / "config" / name).mkdir(parents=True)
    shutil.copy(HERE / settings, folder / "config" / name)
    (folder / "offprint").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m offprint "$@"\n')
    (folder / "offprint").chmod(0o755)
    return os.environ | {
        **{f"XDG_{kind}_HOME": str(folder / kind.lower()) for kind in ("CONFIG", "DATA", "STATE", "CACHE")},
        "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(HERE.absolute().parents[1] / "gui"),
        "OFFPRINT_HOME": str(folder / "home"),
        "OFFPRINT_LIBRARY": str(Path(library).absolute()),
    }


def drive(folder, library, editor, ending):
    main, (text, typed) = folder / f"main.{ending}", MANUSCRIPTS[ending]
    main.write_text(text, "utf-8")
    environment = environment_in(folder, library, editor)

    def tmux(*arguments):
        command = ["tmux", "-u", "-S", folder / "tmux", *arguments]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=True).stdout

    def press(*keys):
        for key in keys:
            tmux("send-keys", key)
            time.sleep(0.2)

    def screen():
        return tmux("capture-pane", "-p")

    tmux("new-session", "-d", "-x", "160", "-y", "30", editor, main.name)
    try:
        wait_for("the editor", lambda: ", see" in screen())
        time.sleep(5)  # The server starts.
        line = text[: text.index(", see")].count("\n") + 1
        press(f":{line}", "Enter", "A", *typed)
        wait_for("the list", lambda: TITLE[:30] in screen().lower())
        time.sleep(1)
        print(screen().rstrip())
        press(*(["C-y"] if editor == "nvim" else ["C-n", "Enter"]))
        wait_for("offprint.bib, before any save", main.with_name("offprint.bib").exists)
        if editor == "nvim" and ending == "tex":  # Helix closes the brace by itself.
            press("}")
        press("Escape", ":w", "Enter")
        wait_for("the save", lambda: "he2016deep" in main.read_text("utf-8"))
    except TimeoutError:
        print(screen())
        raise
    finally:
        tmux("kill-server")
    assert TITLE in " ".join(compiled_text(main).lower().split())
    print(f"{editor}, {main.name} compiled: {main.read_text('utf-8').splitlines()[line - 1]}")


if __name__ == "__main__":
    library, editor, *endings = sys.argv[1:]
    for ending in endings or MANUSCRIPTS:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            drive(Path(name), library, editor, ending)
