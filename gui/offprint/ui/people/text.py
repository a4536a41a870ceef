"""Who a person is, or what a venue is, as HTML with links."""

from functools import partial
from html import escape

from offprint.core.progress import counted
from offprint.core.records.identifiers import person_url, venue_url
from offprint.core.records.model import LOCAL, TYPES
from offprint.core.records.names import cited, homonym_number
from offprint.session.people import POOLED, Pair, Profile, VenueProfile, Years
from offprint.session.search_text import quoted
from offprint.ui.people import merging
from offprint.ui.state.navigation import PERSON, RECORD, Navigation
from offprint.ui.state.state import State
from offprint.ui.widgets.document import Page, paragraphs, toned
from offprint.ui.widgets.views.year_chart import colour_of

_MOST_LINKS = 3
_MOST_AFFILIATIONS = 3
_LONGEST_TITLE = 200


def _site(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.").partition("/")[0] or url


def _span(years: Years) -> str:
    if not years:
        return ""
    return f" in {min(years)}" if len(years) == 1 else f", {min(years)}–{max(years)}"


def merged_people(page: Page, pairs: list[Pair], state: State) -> list[str]:
    """A line on each person whom the user has said to be this one, with a link that takes it back."""
    lines = []
    for pair in pairs:
        said = toned(f"You have said that {pair.other.name} is the same person.", "muted")
        lines.append(f"{said} {page.link('Separate', partial(merging.separate, state, pair))}")
    return lines


def person_head(page: Page, profile: Profile, state: State) -> str:
    """The person's name, affiliations and web pages, and how much they wrote."""
    who = profile.identity
    links = [page.web_link("dblp", person_url(who.pid, cited(who.name)))]
    if who.orcid:
        links.append(page.web_link("ORCID", f"https://orcid.org/{who.orcid}"))
    links += [page.web_link(_site(url), url) for url in who.links[:_MOST_LINKS]]
    output = escape(counted(profile.papers, "paper") + _span(profile.years))
    if profile.ordered:
        output += "<br>" + toned(f"First author of {profile.first:,}, last author of {profile.last:,}", "muted")
    return paragraphs(
        f"{toned(cited(who.name), 'title')} {toned(homonym_number(who.name), 'muted')}",
        toned(POOLED, "warning") if who.pooled else "",
        toned(f"Also {', '.join(who.other_names)}", "muted") if who.other_names else "",
        *merged_people(page, profile.merged, state),
        "<br>".join(map(escape, who.affiliations[:_MOST_AFFILIATIONS])),
        output,
        " · ".join(links),
    )


def venue_head(page: Page, profile: VenueProfile) -> str:
    venue = profile.venue
    link = "" if venue.key.startswith(LOCAL) else page.web_link(f"{venue.key} on dblp", venue_url(venue.key))
    return paragraphs(toned(venue.label, "title"), escape(counted(venue.papers, "paper") + _span(profile.years)), link)


def legend(years: Years) -> str:
    """Which colour of the year chart is which type of record."""
    kinds = sorted({kind for counts in years.values() for kind in counts})
    marks = [f'<span style="color: {colour_of(kind)}">■</span>&nbsp;{toned(TYPES[kind], "muted")}' for kind in kinds]
    return " &nbsp;".join(marks)


def namesakes(page: Page, profile: Profile, state: State) -> str:
    """Others of the same name, with enough to tell them apart."""
    if not profile.namesakes:
        return ""
    title = counted(profile.all_namesakes, "namesake")
    if profile.all_namesakes > len(profile.namesakes):
        title += ", the most prolific"
    lines = [toned(title, "caption")]
    for other in profile.namesakes:
        name = page.link(other.name, partial(state.navigation.go, PERSON, other.handle))
        same = page.link("Same person", partial(merging.merge, state, profile.identity.handle, other.handle))
        about = toned(f"{other.output}: {', '.join(other.venues)}", "muted")
        lines.append(f"{name} · {same}<br>{about}")
    return paragraphs(*lines)


def volumes(page: Page, profile: VenueProfile, navigation: Navigation) -> str:
    """A venue's latest proceedings."""
    if not profile.volumes:
        return ""
    search = f"venue:{quoted(profile.venue.value)} type:proceedings"
    lines = [toned("Proceedings", "caption")]
    for volume in profile.volumes:
        show = partial(navigation.go, RECORD, text=search, key=volume.key)
        link = page.link(volume.marked_title[:_LONGEST_TITLE], show, volume.title)
        lines.append(f"{toned(str(volume.year or ''), 'muted')} {link}")
    if profile.all_volumes > len(profile.volumes):
        lines.append(page.link(f"All {profile.all_volumes:,}", partial(navigation.go, text=search)))
    return paragraphs(*lines)
