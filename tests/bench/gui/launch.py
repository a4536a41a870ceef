"""Start the program as `offprint` does, and report when its table has been painted with rows."""

import os
import sys

from offprint import cli
from offprint.ui.results.table import PublicationTable


def paint(table, event):
    super(PublicationTable, table).paintEvent(event)
    if table.model().rowCount():
        os.write(1, b"painted\n")


if __name__ == "__main__":
    PublicationTable.paintEvent = paint
    sys.exit(cli.main())
