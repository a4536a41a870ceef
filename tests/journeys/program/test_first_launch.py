"""From a new install to a citation from a downloaded release, while dblp.org shows its bot check."""

import pytest
from PySide6.QtCore import Qt

from tests.samples import record, xml
from tests.services import LAST_MONTH

pytestmark = pytest.mark.slow

RELEASE = xml(
    record("conf/pldi/2019", "Proceedings of PLDI in Full", tag="proceedings", year=2019, booktitle="PLDI"),
    record("conf/pldi/ZornA19", "Sums", "Cy Zorn", "Al Abel", year=2019, booktitle="PLDI", crossref="conf/pldi/2019"),
    record("conf/pldi/Moss20", "Lists", "Bo Moss", year=2020).replace(" key=", ' publtype="withdrawn" key='),
)


def test_in_the_window(app, services):
    services.publish(RELEASE)
    window = app.window
    assert (window.welcome.isVisible(), services.requests) == (True, [])
    app.search("sums")
    assert "five samples" in window.results.placeholder.title.text()
    app.search("")
    app.click(window.welcome.get_button)
    app.dialog().with_counts.setChecked(False)
    app.answer()
    assert (str(LAST_MONTH) in app.told, window.welcome.isVisible()) == (True, False)

    app.search("venue:pldi year:2019 type:inproceedings")
    app.press("Down", "Ctrl+C")
    assert "Cy Zorn and" in app.clipboard
    assert "Proceedings of {PLDI} in Full" in app.clipboard
    app.search("moss")
    app.press("Down", "Ctrl+C")
    assert ("withdrawn" in app.told, "withdrawn" in app.text(window.record)) == (True, True)
    assert "withdrawn" in window.table.model().index(0, 0).data(Qt.ItemDataRole.AccessibleTextRole)


def test_sources_tell_a_releases_age_and_look_for_a_newer_one(app, services):
    services.publish(RELEASE, LAST_MONTH.replace(day=1))
    app.click(app.window.welcome.get_button)
    app.answer()
    app.press("Ctrl+5")
    assert "days old" in app.window.sources.problems.toPlainText()
    app.click(app.window.sources.release_button)
    assert "You have dblp's newest release" in app.told
    services.publish(RELEASE)
    app.click(app.window.sources.release_button)
    app.answer()
    assert [source.release for source in app.state.library.sources if source.release] == [LAST_MONTH]
    assert len(app.state.library.sources) == 2


def test_by_commands(sample, offprint, services):
    services.publish(RELEASE)
    assert "only five sample records" in offprint("search", "sums").err
    assert offprint("get").status == 0
    cited = offprint("search", "venue:pldi", "year:2019", "type:inproceedings", "--format", "apa")
    assert (cited.out, cited.err) == ("Zorn, C., & Abel, A. (2019). Sums. Proceedings of PLDI in Full.\n", "")
