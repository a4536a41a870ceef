"""Who a person is, and what they write on, as HTML with links."""

from functools import partial
from html import escape

from offprint.core.progress import counted
from offprint.core.records.identifiers import person_url
from offprint.core.records.names import cited
from offprint.session.people import POOLED, Pair, Profile, Years, search_for
from offprint.ui.people import merging
from offprint.ui.state.state import State
from offprint.ui.widgets.document import Page, paragraphs, toned

_MOST_LINKS = 3
_MOST_AFFILIATIONS = 3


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


def person_facts(page: Page, profile: Profile, state: State, more_links: list[str]) -> str:
    """The person's affiliations, how much they wrote, and their web pages."""
    who = profile.identity
    facts = [escape(counted(profile.papers, "paper") + _span(profile.years))]
    if profile.ordered:
        facts.append(toned(f"first author of {profile.first:,}, last of {profile.last:,}", "muted"))
    if who.other_names:
        facts.append(toned(f"also {', '.join(who.other_names)}", "muted"))
    facts.append(page.web_link("dblp", person_url(who.pid, cited(who.name))))
    if who.orcid:
        facts.append(page.web_link("ORCID", f"https://orcid.org/{who.orcid}"))
    facts += [page.web_link(_site(url), url) for url in who.links[:_MOST_LINKS]]
    lines = (
        escape("; ".join(who.affiliations[:_MOST_AFFILIATIONS])),
        toned(" · ", "muted").join(facts + more_links),
        toned(POOLED, "warning") if who.pooled else "",
        *merged_people(page, profile.merged, state),
    )
    return "<br>".join(filter(None, lines))


def namesakes(page: Page, profile: Profile, state: State) -> str:
    """Others of the same name, with enough to tell them apart."""
    lines = [toned("The most prolific", "caption")] if profile.all_namesakes > len(profile.namesakes) else []
    for other in profile.namesakes:
        name = page.link(other.name, partial(state.navigation.go, search_for(other.handle)))
        same = page.link("Same person", partial(merging.merge, state, profile.identity.handle, other.handle))
        about = toned(f"{other.output}: {', '.join(other.venues)}", "muted")
        lines.append(f"{name} {about} · {same}")
    return paragraphs(*lines)
