"""Add a backup to the user's work. Nothing is taken away, and adding it a second time changes nothing."""

from dataclasses import replace

from offprint.core.errors import OffprintError
from offprint.core.progress import counted
from offprint.core.records.corrections import checked_correction
from offprint.core.records.merge import Correction
from offprint.core.records.model import TYPES
from offprint.core.records.text import clean, year_in
from offprint.core.user.lists import COLOURS, NUMBERS, UserLists
from offprint.core.user.notes import checked_note, joined_notes
from offprint.core.user.surveys import DECISIONS, UNDECIDED, Survey, list_name
from offprint.core.user.work import UserWork


def with_backup(work: UserWork, backup: UserWork) -> tuple[UserWork, list[str]]:
    """The work with the backup's added, and a sentence on each thing that could not be taken over as it was."""
    backup = replace(backup, moved=work.moved)
    remarks: list[str] = []
    work = _with_lists(work, backup, remarks)
    work = _with_areas(work, backup)
    work = _with_notes(work, backup, remarks)
    work = _with_cite_keys(work, backup, remarks)
    work = _with_corrections(work, backup, remarks)
    work = _with_dropped(work.with_fetched(backup.links, backup.abstracts), backup)
    return work.with_same_people(backup.same_people), remarks


def _with_surveys(work: UserWork, backup: UserWork) -> tuple[UserLists, dict[str, str]]:
    """The lists with the backup's surveys, and which list here takes the decisions of each of their lists."""
    user_lists = work.current_lists
    targets: dict[str, str] = {}
    for saved_name, saved in backup.current_surveys.items():
        name = user_lists.find_survey(saved_name) or clean(saved_name)
        if not name or len({clean(own).casefold() for own in saved.lists}) < len(DECISIONS):
            raise OffprintError(f"Its survey “{name}” is damaged.")
        if name not in user_lists.surveys:
            user_lists.new_name(list_name(name, UNDECIDED))
            lists = list(map(user_lists.name_for, saved.lists))
            if any(map(user_lists.survey_of, lists)):  # Another survey here must not get these decisions.
                user_lists = user_lists.with_new_survey(name)
            else:
                user_lists = user_lists.with_survey(name, Survey((lists[0], lists[1], lists[2])))
        known = work.current_surveys[name].searches if name in work.surveys else ()
        user_lists = user_lists.with_survey_searches(name, [one for one in saved.searches if one not in known])
        targets |= dict(zip(saved.lists, user_lists.surveys[name].lists, strict=True))
    return user_lists, targets


def _with_lists(work: UserWork, backup: UserWork, remarks: list[str]) -> UserWork:
    """A decision that was made here stays. A paper that only the backup has in two of a survey's lists is in both."""
    user_lists, targets = _with_surveys(work, backup)
    listed_here = work.current_lists.keys
    for saved_name, saved in backup.current_lists.lists.items():
        name = targets.get(saved_name) or user_lists.name_for(saved_name)
        decided = {key for rival in user_lists.rivals(name) for key in listed_here.get(rival, ())}
        if overruled := decided.intersection(saved.keys).difference(listed_here.get(name, ())):
            remarks.append(f"The backup has {_some(overruled)} in “{name}”. The library keeps its own decision.")
        user_lists = user_lists.appended(name, [key for key in saved.keys if key not in decided])
        present = user_lists.lists[name]
        if saved.colour in COLOURS and not present.colour:
            user_lists = user_lists.coloured(name, saved.colour)
        if saved.number in NUMBERS and not present.number:
            if holder := user_lists.by_number.get(saved.number):
                remarks.append(f"“{name}” had the key {saved.number}, which stays with “{holder}”.")
            else:
                user_lists = user_lists.numbered(name, saved.number)
        if saved.file and not present.file:  # A backup must not choose files for Offprint to write in.
            remarks.append(f"“{name}” was tied to {saved.file}. Tie it again if you want that file kept up to date.")
    for saved_name, text in backup.searches.items():
        name = user_lists.name_for_search(clean(saved_name), text)
        if name != clean(saved_name) and name not in user_lists.searches:
            remarks.append(f"There is another search named “{saved_name}”, so the restored one is “{name}”.")
        user_lists = user_lists.with_search(name, text)
    return work.with_lists(user_lists)


def _with_areas(work: UserWork, backup: UserWork) -> UserWork:
    areas = dict(work.areas)
    for saved_name, venues in backup.areas.items():
        name = next((name for name in areas if name.casefold() == clean(saved_name).casefold()), clean(saved_name))
        if name and venues:
            areas[name] = tuple(dict.fromkeys([*areas.get(name, ()), *map(clean, venues)]))
    return replace(work, areas=areas)


def _with_notes(work: UserWork, backup: UserWork, remarks: list[str]) -> UserWork:
    present, changed = work.current_notes, {}
    for key, saved in backup.current_notes.items():
        text = joined_notes(present.get(key, ""), checked_note(saved))
        if text != present.get(key, ""):
            changed[key] = text
    if joined := changed.keys() & present.keys():
        remarks.append(f"{counted(len(joined), 'note')} differed, and got the backup's text added: {_some(joined)}.")
    return work.with_notes(changed)


def _with_corrections(work: UserWork, backup: UserWork, remarks: list[str]) -> UserWork:
    corrections, overruled = dict(work.corrections), set()
    for key, saved in backup.current_corrections.items():
        saved = checked_correction(saved)
        kept = work.current_corrections.get(key, Correction())
        joined = kept.over(saved)
        if joined != saved.over(kept):
            overruled.add(key)
        if joined != kept:
            corrections[key] = joined
    if overruled:
        remarks.append(f"The library corrects {_some(overruled)} in another way than the backup, and keeps its own.")
    return replace(work, corrections=corrections)


def _with_cite_keys(work: UserWork, backup: UserWork, remarks: list[str]) -> UserWork:
    """A key that was handed out here never comes to mean another paper."""
    cite_keys, overruled = dict(work.cite_keys), set()
    for style, saved in backup.cite_keys.items():
        present = work.current_cite_keys(style)
        holders = {key.lower(): work.moves.current(record_key) for record_key, key in present.items()}
        added = {}
        for record_key, key in saved.items():
            row_key = work.moves.current(record_key)
            if present.get(row_key, key) != key or holders.get(key.lower(), row_key) != row_key:
                overruled.add(key)
            else:
                added[record_key] = key
        cite_keys[style] = added | cite_keys.get(style, {})
    if overruled:
        remarks.append(f"These citation keys clash with keys given here, and were left out: {_some(overruled)}.")
    return replace(work, cite_keys=cite_keys)


def _with_dropped(work: UserWork, backup: UserWork) -> UserWork:
    for key, record in backup.dropped.items():
        has_sound_year = record.year is None or year_in(str(record.year)) == record.year
        if record.key != key or record.type not in TYPES or not has_sound_year or record.entry or record.linked:
            raise OffprintError(f"Its copy of {key} is damaged.")
    return replace(work, departed=backup.dropped | work.departed)


def _some(names: set[str]) -> str:
    """The first few, and how many more there are."""
    shown = sorted(names)[:3]
    return ", ".join(shown) + (f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else "")
