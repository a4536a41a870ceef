"""The .bib files that lists are tied to."""

import asyncio
from contextlib import nullcontext
from pathlib import Path

from offprint.core.records.model import Publication
from offprint.session.search_text import lists_asked
from offprint.ui.state.state import State


class TiedFiles:
    """Updates each tied file whenever the lists or the library change."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._writing = asyncio.Lock()
        for signal in (state.library.lists_changed, state.library.changed):
            signal.connect(lambda: state.tasks.start(self._update_files))

    async def cite_keys(self, records: list[Publication], copying: bool) -> dict[str, str]:
        """While the table shows a tied list, the keys that these records have in its file."""
        state, asked = self._state, lists_asked(self._state.search.text)
        for name, record_list in state.library.lists.lists.items():
            if record_list.file and asked == [name.casefold()]:
                keys = [record.key for record in records]
                async with self._writing if copying else nullcontext():
                    return await state.tasks.read(state.session.lists.cite_keys, Path(record_list.file), keys)
        return {}

    async def _update_files(self) -> None:
        state = self._state
        async with self._writing:
            if state.library.current and any(tied.file for tied in state.library.lists.lists.values()):
                await state.tasks.write(
                    state.library.current.lists.update_tied_files,
                    state.library.lists,
                    state.settings.key_style,
                    state.settings.entries,
                )
