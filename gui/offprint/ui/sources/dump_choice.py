"""Choose which dump of dblp to download."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QRadioButton, QWidget

from offprint.core.progress import size_text
from offprint.session.sources import COUNTS_COST, DUMPS, Dump, download_cost
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.dialogs import Dialog
from offprint.ui.widgets.labels import label
from offprint.ui.widgets.layouts import column, padded


class DumpChoice(Dialog):
    """XML or RDF, each with its size and time beside the free space, and whether to get citation counts too."""

    def __init__(self, parent: QWidget, state: State, chosen: Callable[[Dump, bool], object]) -> None:
        super().__init__(parent, "Get All of dblp")
        self._state = state
        self.choices = [QRadioButton(dump.label) for dump in DUMPS.values()]
        self._sizes = [label("\n", muted=True) for _ in DUMPS]  # Room for the two lines to come.
        self._free = label(muted=True)
        self.choices[0].setChecked(True)
        about = (
            "Downloads the newest monthly release of dblp, with over 8 million records, and adds it in place of the "
            "last. You can go on working meanwhile. If it is interrupted, choose this again: it goes on from "
            "where it stopped."
        )
        options = []
        for choice, size in zip(self.choices, self._sizes, strict=True):
            options.append(column(choice, padded(column(size), theme.LARGE + theme.TINY), gap=theme.TINY))
        self.with_counts = QCheckBox("Then get &citation counts, so that well-known papers come first")
        self.with_counts.setChecked(not any(source.counts for source in state.library.sources))
        cost = padded(column(label(f"For {COUNTS_COST}.", muted=True)), theme.LARGE + theme.TINY)
        counts = column(self.with_counts, cost, gap=theme.TINY)
        self.arrange(label(about, wrap=True), *options, self._free, counts, verb="Download and Add", characters=70)
        self.accepted.connect(lambda: chosen(self._chosen_dump(), self.with_counts.isChecked()))
        self.run_while_open(state.tasks.restart((self, "show_sizes"), self._show_sizes))

    def _chosen_dump(self) -> Dump:
        return next(dump for dump, choice in zip(DUMPS.values(), self.choices, strict=True) if choice.isChecked())

    async def _show_sizes(self) -> None:
        state = self._state
        for dump, choice, size in zip(DUMPS.values(), self.choices, self._sizes, strict=True):
            text = f"About {download_cost(dump.download_bytes)}.\nIt needs {size_text(dump.disk_bytes)} of disk"
            received, free = await state.tasks.read(state.session.sources.room_for, dump)
            if received:
                text += f"; {size_text(received)} are here already"
                choice.setChecked(True)
            size.setText(f"{text}.")
        self._free.setText(f"{size_text(free)} are free.")
