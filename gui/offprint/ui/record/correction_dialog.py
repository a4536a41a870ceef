"""Edit a record's fields, the order of its authors, and their family names."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.records.corrections import checked_field
from offprint.core.records.merge import TEXT_FIELDS, Correction
from offprint.core.records.model import STATED, TYPES, Publication, Signature
from offprint.core.records.names import cited, family_choices, split
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import button
from offprint.ui.widgets.dialogs import Dialog
from offprint.ui.widgets.labels import heading, label, named
from offprint.ui.widgets.layouts import column, holder, row

_PLACE = Qt.ItemDataRole.UserRole
_LABELS = {"book_title": "Book title", "doi": "DOI", "url": "URL"}


class CorrectionDialog(Dialog):
    """Calls `save` with the correction to keep in place of `earlier`, or with None to go back to the sources."""

    def __init__(
        self, parent: QWidget, record: Publication, earlier: Correction, save: Callable[[Correction | None], object]
    ) -> None:
        super().__init__(parent, "Correct the Record")
        self._record, self._earlier, self._save = record, earlier, save
        self._families: dict[str, str] = {}
        form = QFormLayout()
        self.kind = named(QComboBox(), "Type")
        for kind, text in TYPES.items():
            self.kind.addItem(text, kind)
        self.kind.setCurrentIndex(self.kind.findData(record.type))
        self.boxes: dict[str, QLineEdit] = {}
        for field in (*TEXT_FIELDS[:2], "year", *TEXT_FIELDS[2:]):
            text = _LABELS.get(field, field.capitalize())
            box = self.boxes[field] = named(QLineEdit(maxLength=limits.FIELD_CHARACTERS), text)
            box.setText(str(getattr(record, field) or ""))
            box.setCursorPosition(0)
            form.addRow(text, box)
        form.addRow("Type", self.kind)

        self.authors, self.family = named(QListWidget(), "Authors, in order"), named(QComboBox(), "Family name")
        self.authors.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        for place, author in enumerate(record.authors):
            item = QListWidgetItem(f"{author.name} ?" if author.uncertain else author.name, self.authors)
            item.setData(_PLACE, place)
        self.confirmed = QCheckBox("I have &checked this order")
        up, down = button("Move Up", lambda: self.move_author(-1)), button("Move Down", lambda: self.move_author(1))
        up.setShortcut(QKeySequence("Alt+Up"))
        down.setShortcut(QKeySequence("Alt+Down"))
        people = column(
            heading("Authors: drag them into order"),
            (self.authors, 1),
            row(up, down),
            row(label("Family name"), (self.family, 1)),
            self.confirmed,
        )
        self.complaint = label(wrap=True)
        revert = button("Back to the Sources", self._revert)
        revert.setEnabled(earlier != Correction())
        self.buttons.addButton(revert, QDialogButtonBox.ButtonRole.ResetRole)
        self.arrange(
            row((holder(form), 3), (holder(people), 2), gap=theme.LARGE), self.complaint, verb="Save", characters=105
        )
        self.confirmed.setVisible(record.order != STATED)
        self.authors.currentRowChanged.connect(self._offer_families)
        self.family.textActivated.connect(self._set_family)
        self.authors.setCurrentRow(0)

    def _author(self, row: int) -> Signature:
        author: Signature = self._record.authors[self.authors.item(row).data(_PLACE)]
        return author

    def move_author(self, steps: int) -> None:
        place = self.authors.currentRow()
        if place >= 0 and 0 <= place + steps < self.authors.count():
            self.authors.insertItem(place + steps, self.authors.takeItem(place))
            self.authors.setCurrentRow(place + steps)

    def _offer_families(self, place: int) -> None:
        self.family.clear()
        if 0 <= place < self.authors.count():
            author = self._author(place)
            self.family.addItems(family_choices(author.name))
            self.family.setCurrentText(
                split(replace(author, family=self._families.get(cited(author.name), author.family))).family
            )

    def _set_family(self, family: str) -> None:
        self._families[cited(self._author(self.authors.currentRow()).name)] = family

    def _revert(self) -> None:
        self._save(None)
        self.reject()

    def accept(self) -> None:
        record, earlier = self._record, self._earlier
        typed = {field: box.text() for field, box in self.boxes.items()} | {"type": self.kind.currentData()}
        try:
            fields = {
                name: checked_field(name, text)
                for name, text in typed.items()
                if text != str(getattr(record, name) or "")
            }
        except OffprintError as error:
            self.complaint.setText(f"⚠ {error}")
            return
        authors = tuple(map(self._author, range(self.authors.count())))
        order = earlier.order
        if authors != record.authors or self.confirmed.isChecked():
            order = tuple(author.name for author in authors)
        correction = Correction(earlier.fields | fields, order, earlier.families | self._families)
        if correction != earlier:
            self._save(correction)
        super().accept()
