"""Start the program as `offprint` does, and report when its table has been painted with rows.

It imports nothing of Offprint's itself, and so measures any release, in the order that the release imports things.
"""

import os
import runpy
import sys
from importlib.machinery import PathFinder


def _report_painting(table_class):
    paint = table_class.paintEvent

    def paint_and_report(table, event):
        paint(table, event)
        if table.model().rowCount():
            os.write(1, b"painted\n")

    table_class.paintEvent = paint_and_report


class _TableFinder:
    """Finds the table's module as Python would, and has it report once it is loaded."""

    @staticmethod
    def find_spec(name, path, target=None):
        if name != "offprint.ui.results.table":
            return None
        spec = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def load_and_watch(module):
            load(module)
            _report_painting(module.PublicationTable)

        spec.loader.exec_module = load_and_watch
        return spec


if __name__ == "__main__":
    sys.meta_path.insert(0, _TableFinder)
    runpy.run_module("offprint", run_name="__main__")
