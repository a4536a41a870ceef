"""The commands on what the user made: lists and notes, their backup, and the news for them."""

from argparse import Namespace
from dataclasses import asdict

from offprint.cli import terminal
from offprint.cli.reading import one_record, open_library
from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.library import opening
from offprint.core.library.library import Library
from offprint.core.library.user import files, lists, notes, seen
from offprint.core.library.user.lists import STARRED, UserLists
from offprint.core.screening import backup, news
from offprint.core.search.engine import Request
from offprint.core.system.progress import counted


def _row_key(library: Library, text: str, away: set[str]) -> str:
    """The key of the row that a key, DOI or URL names. One of `away` will do even while its source is gone."""
    key = library.moves.current(text.strip())
    return key if key in away else library.moves.current(one_record(library, text).key)


def run_list(options: Namespace) -> int:
    changes_something = options.add or options.remove or options.colour or options.number is not None
    if options.name is None and changes_something:
        options.refuse("name the list to change")
    library = open_library(options)
    user_lists = library.lists()
    if options.name is None:
        for name in sorted(user_lists.lists, key=str.casefold):
            terminal.show(f"{name}\t{len(user_lists.lists[name].keys)}")
        return 0
    name = user_lists.name_for(options.name)
    makes_it = options.add or options.colour or options.number
    if name not in (*user_lists.lists, STARRED) and not makes_it:
        raise OffprintError(f"{name}: no such list")
    if changes_something:
        _change_list(library, name, options)
    else:
        for key in user_lists.keys.get(name, ()):
            terminal.show(key)
    return 0


def _change_list(library: Library, name: str, options: Namespace) -> None:
    """Every key is looked up first, so that a wrong one changes nothing."""
    if len(options.add) > limits.LISTED_RECORDS:
        raise OffprintError(f"At most {limits.LISTED_RECORDS:,} records can be put in a list at once.")
    listed = set(library.lists().keys.get(name, ()))
    added = [_row_key(library, text, listed) for text in options.add]
    removed = [_row_key(library, text, listed) for text in options.remove]

    def edit(user_lists: UserLists) -> UserLists:
        user_lists = user_lists.added(name, added).removed(name, removed)
        if options.number is not None:
            user_lists = user_lists.numbered(name, options.number)
        if options.colour:
            user_lists = user_lists.coloured(name, "" if options.colour == "none" else options.colour)
        return user_lists

    _, after = lists.change(library.folder, edit)
    terminal.show(f"{name} has {counted(len(after.keys[name]), 'record')}")


def run_note(options: Namespace) -> int:
    library = open_library(options)
    texts = library.notes()
    key = _row_key(library, options.record, set(texts))
    if options.text is not None:
        notes.save(library.folder, key, options.text)
    elif key in texts:
        terminal.show(texts[key])
    return 0


def run_backup(options: Namespace) -> int:
    folder = opening.choose(options.library)
    for warning in files.warnings(folder):
        terminal.warn(f"warning: {warning}")
    print(f"Saved {backup.save(folder, options.file)} in {options.file}")
    return 0


def run_restore(options: Namespace) -> int:
    folder = opening.choose(options.library)
    opening.prepare(folder)
    with terminal.progress() as report:
        restored = backup.restore(folder, options.file, report)
    for remark in restored.remarks:
        terminal.warn(remark)
    print(f"Restored {restored.summary}")
    return 0


def run_news(options: Namespace) -> int:
    library = open_library(options)
    user_lists, texts, looked_at = library.lists(), library.notes(), seen.load(library.folder)
    updates = news.unread_updates(news.UpdateFinder(library).updates(user_lists), looked_at)
    unread = {}
    for name, text in sorted(user_lists.searches.items()):
        unread[name] = news.unread_count(library, Request(text, lists=user_lists.keys, notes=texts), looked_at)
    total = len(library.search(Request(news.NEW)).rows)
    if options.json:
        terminal.print_json({"new": total, "searches": unread, "updates": list(map(asdict, updates))})
    else:
        print(counted(total, "new record"))
        for name, count in unread.items():
            terminal.show(f"{name}: {count:,} unread")
        for update in updates:
            how = f" as {update.key}" if update.kind == news.PUBLISHED else ""
            terminal.show(f"{update.listed} has been {update.kind}{how}")
    if options.mark_read:
        names = [update.name for update in updates]
        seen.mark(library.folder, user_lists.searches.values(), library.arrivals.batches, names)
    return 0
