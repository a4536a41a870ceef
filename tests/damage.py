"""Write a record as a BibTeX entry, damaged as people damage theirs."""

from offprint.core.formats.citation import container
from offprint.core.formats.latex import writer as latex_writer
from offprint.core.records.names import cited, split


def _typo(title, chance):
    places = [place for place in range(1, len(title) - 1) if title[place - 1 : place + 2].isalpha()] or [0]
    place = chance.choice(places)
    slip = chance.choice(["", title[place] * 2, chance.choice("aeinrst"), None])
    if slip is None:
        return title[:place] + title[place : place + 2][::-1] + title[place + 2 :]
    return title[:place] + slip + title[place + 1 :]


def damaged(record, key, chance, keep_given_names=False):
    """Each kind of damage has about one chance in three, so most entries have several."""

    def happens():
        return chance.random() < 0.35

    forms = [lambda author: cited(author.name), lambda author: f"{author.name[0]}. {split(author).family}"]
    if not keep_given_names:
        forms.append(lambda author: split(author).last)
    form = chance.choice(forms)
    people = [latex_writer.encode(form(author)) for author in record.authors]
    people = [*people[: chance.choice([1, 2])], "others"] if len(people) > 2 and happens() else people
    title = _typo(record.title, chance) if happens() else record.title
    kind = "inproceedings" if record.type == "inproceedings" else "article"
    venue_field = "booktitle" if kind == "inproceedings" else "journal"
    said = {
        "author": " and ".join(people),
        "title": latex_writer.encode(chance.choice([str.lower, str.upper, str.title])(title) if happens() else title),
        "year": (record.year or 0) + (chance.choice([-1, 1]) if happens() else 0),
        venue_field: "" if happens() else latex_writer.encode(chance.choice([container(record), record.venue_name])),
        "pages": "" if happens() else record.pages,
        "doi": "" if chance.random() < 0.7 else record.doi,
    }
    kind = chance.choice(["article", "inproceedings", "misc"]) if happens() else kind
    return f"@{kind}{{{key},\n" + "".join(f"  {field} = {{{text}}},\n" for field, text in said.items() if text) + "}\n"
