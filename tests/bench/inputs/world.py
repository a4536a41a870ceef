"""Draw dblp-shaped records.

Words, names, venues, years, and the lengths of titles and author lists are drawn from the real files, if they are here.
The long tail that only a full dump has is made by splicing real words and surnames.
"""

import html
import math
import pickle
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice
from zlib import crc32

import numpy as np
from anyascii import anyascii

PROCEEDINGS_SHARE = 0.008
PREPRINT_SHARE = 0.09
SECOND_VERSION_SHARE = 0.04  # Preprints with the title, authors and year of a published paper.
MADE_UP_WORDS = """
    of for and the a in with on learning networks data neural analysis systems model graph using deep efficient
    detection wireless sensor optimization distributed image control algorithm adaptive robust parallel search
    language software secure dynamic estimation recognition sparse memory scheduling query verification
"""
MADE_UP_GIVEN_NAMES = "Ada Bo Carlos Dana Emre Fatima Goran Hana Ivan Jun Kofi Lena Mei Nils Omar Priya Rosa Wei"
MADE_UP_SURNAMES = (
    "Abel Berg Chen Diaz Eze Fischer Garcia Haddad Ito Jones Kim Lopez Novak Okafor Patel Rossi Wang Zhang"
)


@dataclass
class World:
    """What records are drawn from."""

    words: list
    word_odds: np.ndarray  # Cumulative, beside `words`.
    title_lengths: np.ndarray
    team_sizes: np.ndarray
    years: np.ndarray
    venues: list  # Pairs of a key, such as "conf/sc", and a name.
    names: list
    markup_share: float  # Of the titles.


def make_world(data, size, seed):
    """The world for `size` records, from the real XML files under the folder `data`, or else from made-up ones."""
    files = sorted((data / "xml").glob("*/*.xml"))
    text = "".join(path.read_text("latin-1") for path in files) or _made_up_xml(seed)

    def values(tag):
        return [html.unescape(value) for value in re.findall(rf"<{tag}[^>]*>([^<]+)</{tag}>", text)]

    rng = np.random.default_rng(seed)
    titles = [title.rstrip(".").split() for title in sorted(set(values("title")))]
    word_counts = Counter(chain.from_iterable(titles))
    words, word_odds = _make_words(word_counts, size // 4, rng)
    names = _make_names(sorted(set(values("author"))), max(size // 2, 20), rng)
    common_words = [word for word, _ in word_counts.most_common(3000)]
    venues = _make_venues(text, common_words, size // 500, rng)
    team_sizes = [record.count("<author") for record in text.split("</title>")]
    whole_titles = set(re.findall(r"<title[^>]*>(.+?)</title>", text))
    marked_titles = [title for title in whole_titles if re.search("<(i|sub|sup)>", title)]
    return World(
        words=words,
        word_odds=word_odds,
        title_lengths=np.array([len(title) for title in titles if title]),
        team_sizes=np.array([team_size for team_size in team_sizes if team_size]),
        years=np.array([int(year) for year in values("year") if year.isdigit()]),
        venues=venues,
        names=names,
        markup_share=len(marked_titles) / len(whole_titles),
    )


def _made_up_xml(seed):
    """Records that stand in for the real files. Their words and names are far fewer, so times are not comparable."""
    rng = np.random.default_rng(seed)
    words = MADE_UP_WORDS.split()
    words += _spliced([word for word in words if len(word) > 3], 2_000, rng)
    odds = 1 / np.arange(1, len(words) + 1)
    given_names, surnames = MADE_UP_GIVEN_NAMES.split(), MADE_UP_SURNAMES.split()
    records = []
    for number in range(2_000):
        title = " ".join(rng.choice(words, rng.integers(4, 13), p=odds / odds.sum())).capitalize()
        authors = [f"{rng.choice(given_names)} {rng.choice(surnames)}" for _ in range(rng.integers(1, 7))]
        venue = surnames[number % len(surnames)].lower()
        records.append(
            f'<article key="{"conf" if number % 4 else "journals"}/{venue}/{number}">'
            + "".join(f"<author>{name}</author>" for name in authors)
            + f"<title>{title}.</title><year>{rng.integers(1990, 2026)}</year>"
            f"<booktitle>{venue.upper()}</booktitle></article>"
        )
    return "".join(records)


def _make_words(word_counts, invented_count, rng):
    """The real words and a tail of invented ones that makes up 7% of a text, with their cumulative odds."""
    real = [word for word, _ in word_counts.most_common()]
    real_odds = np.array([word_counts[word] for word in real], float)
    invented = _spliced([word for word in real if len(word) > 3 and word.isalpha()], invented_count, rng)
    invented_odds = 1 / np.arange(len(real), len(real) + len(invented))
    odds = np.concatenate([real_odds / real_odds.sum() * 0.93, invented_odds / invented_odds.sum() * 0.07])
    return real + invented, np.cumsum(odds)


def _make_names(real_names, count, rng):
    """Distinct names from real given names and real or invented surnames. Namesakes are numbered as in dblp."""
    given_names, surnames = [], []
    for name in real_names:
        if " " in name:
            given_name, _, surname = re.sub(r" \d{4}$", "", name).rpartition(" ")
            given_names.append(given_name)
            surnames.append(surname)
    invented = _spliced(surnames, count // 3, rng)
    surnames = surnames * max(len(invented) // len(surnames), 1) + invented
    given_numbers = rng.integers(len(given_names), size=count).tolist()
    surname_numbers = rng.integers(len(surnames), size=count).tolist()
    seen, names = Counter(), []
    for given_number, surname_number in zip(given_numbers, surname_numbers, strict=True):
        name = f"{given_names[given_number]} {surnames[surname_number]}".strip()
        names.append(f"{name} {seen[name]:04}" if seen[name] else name)
        seen[name] += 1
    return names


def _make_venues(xml_text, words, count, rng):
    """The venues in real XML as pairs of a key and a name, followed by invented ones up to `count`."""
    key_then_name = r'key="((?:conf|journals)/\w+)/[^>]*>(?s:.){0,1500}?<(?:booktitle|journal)>([^<]+)'
    names_by_key = {}
    for (key, name), _ in Counter(re.findall(key_then_name, xml_text)).most_common():
        if key != "journals/corr":
            names_by_key[key] = html.unescape(name)
    venues = list(names_by_key.items())
    for number, word in enumerate(_spliced(words, max(count - len(venues), 0), rng)):
        acronym = re.sub(r"\W", "", anyascii(word))[:6] + str(number % 97)
        venues.append((f"{'conf' if number % 4 else 'journals'}/{acronym.lower()}{number}", acronym.upper()))
    return venues


def _spliced(words, count, rng):
    """Invent `count` words, each from the first half of one of `words` and the second half of another."""
    invented = []
    for first, second in rng.integers(len(words), size=(count, 2)).tolist():
        head, tail = words[first], words[second]
        invented.append(head[: len(head) // 2 + 1] + tail[len(tail) // 2 :].lower())
    return invented


@cache
def load_world(path):
    return pickle.loads(path.read_bytes())


@dataclass
class Record:
    title: str  # Plain text, without dblp's final period.
    people: list  # Places in `World.names`.
    year: int
    salt: str  # Random hexadecimal digits, for blank nodes, pages and dates.
    key: str = ""
    kind: str = ""
    venue: str = ""
    pages: str = ""
    doi: str = ""
    crossref: str = ""  # The key of the proceedings that hold a conference paper.
    style: str = ""  # "i", "sub" or "sup", if a part of the title has markup.


def pid(person):
    """The dblp id of the person with this number."""
    return f"{person % 397}/{person // 397}"


def _draw_titles(world, rng, count):
    lengths = rng.choice(world.title_lengths, count).tolist()
    word_numbers = np.minimum(world.word_odds.searchsorted(rng.random(sum(lengths))), len(world.words) - 1)
    words = (world.words[number] for number in word_numbers.tolist())
    titles = [" ".join(islice(words, length)) for length in lengths]
    return [title[0].upper() + title[1:] for title in titles]


def _draw_teams(world, rng, count):
    """Lists of person numbers. They favour the prolific, and most coauthors are the first author's neighbours."""
    sizes = rng.choice(world.team_sizes, count)
    anyone = (rng.random(sizes.sum()) ** 1.75 * len(world.names)).astype(int)
    near = np.repeat(anyone[np.cumsum(sizes) - sizes], sizes) + rng.integers(-12, 13, sizes.sum())
    people = iter((np.where(rng.random(sizes.sum()) < 0.6, near, anyone) % len(world.names)).tolist())
    return [list(dict.fromkeys(islice(people, size))) for size in sizes.tolist()]


def _draw_venues(venues, rng, count):
    """Pairs of a venue's key and name, favouring the first in `venues`."""
    numbers = (rng.random(count) ** 2.5 * len(venues)).astype(int)
    return [venues[number] for number in numbers.tolist()]


def _draw_styles(world, rng, count):
    """For each title, the tag of its markup, or an empty string."""
    styles = rng.choice(["i", "sub", "sup"], count)
    return np.where(rng.random(count) < world.markup_share, styles, "").tolist()


def _proceedings(draft, number, stream, venue):
    return replace(
        draft,
        key=f"{stream}/{draft.year}-{number:x}",
        kind="proceedings",
        title=f"Proceedings of the International Conference on {draft.title}, {venue} {draft.year}",
        venue=venue,
        doi=f"10.1007/978-3-{number}",
        style="",
    )


def _preprint(draft, number):
    arxiv = f"{draft.year % 100:02}{number % 12 + 1:02}.{number // 12:05}"
    key = f"journals/corr/abs-{arxiv.replace('.', '-')}"
    return replace(draft, key=key, kind="informal", venue="CoRR", doi=f"10.48550/arXiv.{arxiv}")


def _paper(world, draft, number, stream, venue):
    surnames = [world.names[person].rstrip("0123456789 ").rpartition(" ")[2] for person in draft.people]
    initials = "".join(name[:1] for name in surnames[1:])
    stem = re.sub(r"\W", "", anyascii(surnames[0] + initials))[:15]
    page = int(draft.salt[:3], 16)
    publisher = 1000 + crc32(stream.encode()) % 300
    return replace(
        draft,
        key=f"{stream}/{stem}{draft.year % 100:02}-{number:x}",
        kind="inproceedings" if draft.crossref else "article",
        venue=venue,
        pages=f"{page}-{page + 11}",
        doi=f"10.{publisher}/{stream.partition('/')[2].upper()}.{draft.year}.{number}",
    )


def _draw_drafts(world, rng, count):
    """Records with a title, people and a year, but as yet no key, kind or venue."""
    titles, styles = _draw_titles(world, rng, count), _draw_styles(world, rng, count)
    teams = _draw_teams(world, rng, count)
    years = (rng.choice(world.years, count) + rng.integers(0, 6, count)).tolist()
    return [
        Record(title=title, people=team, year=year, salt=rng.bytes(48).hex(), style=style)
        for title, team, year, style in zip(titles, teams, years, styles, strict=True)
    ]


def records(world, seed, start, stop):
    """The records numbered from `start` up to `stop`. Every crossref names proceedings among them.

    The proceedings come last, as BibTeX requires.
    """
    rng = np.random.default_rng([seed, start])
    drafts = _draw_drafts(world, rng, stop - start)
    paper_count = len(drafts) - math.ceil(len(drafts) * PROCEEDINGS_SHARE)

    conferences = [(stream, venue) for stream, venue in world.venues if stream.startswith("conf/")]
    volumes = []
    for place, (stream, venue) in enumerate(_draw_venues(conferences, rng, len(drafts) - paper_count), paper_count):
        volumes.append(_proceedings(drafts[place], start + place, stream, venue))

    published = None
    for place, (stream, venue) in enumerate(_draw_venues(world.venues, rng, paper_count)):
        draft, number, chance = drafts[place], start + place, rng.random()
        if chance < PREPRINT_SHARE:
            if published and chance < SECOND_VERSION_SHARE:
                draft = replace(
                    draft, title=published.title, style=published.style, people=published.people, year=published.year
                )
            yield _preprint(draft, number)
            continue
        if stream.startswith("conf/"):
            volume = volumes[rng.integers(len(volumes))]
            draft = replace(draft, year=volume.year, crossref=volume.key)
            stream, venue = volume.key.rpartition("/")[0], volume.venue
        published = _paper(world, draft, number, stream, venue)
        yield published
    yield from volumes
