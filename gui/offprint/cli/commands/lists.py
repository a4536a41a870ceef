"""The commands on what the user made: lists and notes, their backup, and the news for them."""

from argparse import Namespace
from dataclasses import asdict

from offprint.cli import terminal
from offprint.cli.terminal import Command
from offprint.core.progress import counted
from offprint.session import Session
from offprint.session.lists import PUBLISHED, unread_updates
from offprint.session.searches import request_on


def run_list(session: Session, options: Namespace) -> int:
    changes_something = options.add or options.remove or options.colour or options.number is not None
    if options.name is None and changes_something:
        options.refuse("name the list to change")
    terminal.load(session)
    if options.name is None:
        for name, keys in sorted(session.lists.all().keys.items(), key=lambda item: item[0].casefold()):
            terminal.show(f"{name}\t{len(keys)}")
    elif changes_something:
        colour = "" if options.colour == "none" else options.colour
        name = session.lists.change(options.name, options.add, options.remove, colour, options.number)
        terminal.show(f"{name} has {counted(len(session.lists.keys(name)), 'record')}")
    else:
        for key in session.lists.keys(options.name):
            terminal.show(key)
    return 0


def run_note(session: Session, options: Namespace) -> int:
    terminal.load(session)
    if options.text is not None:
        session.set_note(options.record, options.text)
    elif note := session.note(options.record):
        terminal.show(note)
    return 0


def run_backup(session: Session, options: Namespace) -> int:
    terminal.load(session)
    print(f"Saved {session.backup(options.file)} in {options.file}")
    return 0


def run_restore(session: Session, options: Namespace) -> int:
    with terminal.progress() as report:
        summary, remarks = session.restore(options.file, report)
    for remark in remarks:
        terminal.warn(remark)
    print(f"Restored {summary}")
    return 0


def run_news(session: Session, options: Namespace) -> int:
    terminal.load(session)
    work, total = session.work(), session.lists.count_new()
    updates = unread_updates(session.lists.updates(work.current_lists), work)
    unread = {}
    for name, text in sorted(work.searches.items()):
        unread[name] = session.lists.count_unread(request_on(work, text), work)
    if options.json:
        terminal.print_json({"new": total, "searches": unread, "updates": list(map(asdict, updates))})
    else:
        print(counted(total, "new record"))
        for name, count in unread.items():
            terminal.show(f"{name}: {count:,} unread")
        for update in updates:
            how = f" as {update.key}" if update.kind == PUBLISHED else ""
            terminal.show(f"{update.listed} has been {update.kind}{how}")
    if options.mark_read:
        session.lists.mark_read(list(work.searches.values()), updates)
    return 0


COMMANDS: dict[str, Command] = {
    "list": run_list,
    "note": run_note,
    "news": run_news,
    "backup": run_backup,
    "restore": run_restore,
}
