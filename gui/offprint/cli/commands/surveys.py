"""The command that makes a survey, decides its papers, and reports on it."""

from argparse import Namespace

from offprint.cli import terminal
from offprint.cli.terminal import Command
from offprint.session import Session
from offprint.session.lists import UserLists
from offprint.session.surveys import DECISIONS, UNDECIDED


def _change(session: Session, options: Namespace) -> None:
    """Every search is run and every key is looked up first, so that a wrong one changes nothing."""
    name, surveys = options.name, session.surveys
    searches = list(map(surveys.run_search, options.search))
    keys = {decision: surveys.row_keys(name, getattr(options, decision)) for decision in (*DECISIONS, UNDECIDED)}
    if sum(len(set(some)) for some in keys.values()) > len(set().union(*keys.values())):
        options.refuse("a paper can have only one decision")

    def edit(user_lists: UserLists) -> UserLists:
        if options.adopt or (searches and not user_lists.find_survey(name)):
            user_lists = user_lists.with_new_survey(name, adopt=options.adopt)
        for text in options.remove_search:
            user_lists = user_lists.without_survey_search(name, text)
        for decision, row_keys in keys.items():
            user_lists = user_lists.decided(name, decision, row_keys)
        return user_lists.with_survey_searches(name, searches)

    session.lists.edit(edit)
    for search in searches:
        if not search.keys:
            terminal.warn(f"warning: no record matches {search.text}")


def run_survey(session: Session, options: Namespace) -> int:
    changes = any(getattr(options, flag) for flag in ("search", "remove_search", "adopt", *DECISIONS, UNDECIDED))
    if options.name is None and (changes or options.csv or options.export or options.delete or options.rename):
        options.refuse("name the survey")
    if options.notes and not (options.csv or (options.export and options.export.suffix.lower() == ".csv")):
        options.refuse("--notes goes with --csv, or with --export FILE.csv")
    terminal.load(session)
    surveys = session.surveys
    if changes:
        _change(session, options)
    if options.name is None and options.json:
        terminal.print_json([surveys.report(name).status() for name in sorted(surveys.all())])
    elif options.name is None:
        for name, screening in sorted(surveys.all().items()):
            terminal.show(f"{name}\t{screening}")
    elif options.delete:
        surveys.delete(options.name)
        terminal.show(f"Deleted the survey {options.name}. Its lists stay.")
    elif options.rename is not None:
        surveys.rename(options.name, options.rename)
        terminal.show(f"Renamed the survey {options.name} to {options.rename}.")
    elif options.export:
        surveys.export(options.name, options.export, options.notes)
        terminal.show(f"Saved {options.export}")
    elif options.json:
        terminal.print_json(surveys.report(options.name).status())
    elif options.csv:
        print(*surveys.report(options.name).table(options.notes), sep="", end="")
    elif changes:
        name = session.lists.all().survey_name(options.name)
        terminal.show(f"{name}\t{surveys.all()[name]}")
    else:
        terminal.show(surveys.report(options.name).summary().rstrip())
    return 0


COMMANDS: dict[str, Command] = {"survey": run_survey}
