"""Say that two people are one, or two again, as a step that can be undone."""

from collections.abc import Sequence
from functools import partial

from offprint.session.people import Pair
from offprint.ui.state.state import State
from offprint.ui.state.undo import Step


async def _store(state: State, added: Sequence[Pair], removed: Sequence[Pair]) -> None:
    await state.tasks.write(state.session.people.change_pairs, added, removed)
    await state.library.reopened()


async def _take_step(state: State, name: str, added: Sequence[Pair] = (), removed: Sequence[Pair] = ()) -> None:
    step = Step(name, undo=partial(_store, state, removed, added), redo=partial(_store, state, added, removed))
    await step.redo()
    state.undo.note(step)


def merge(state: State, main: str, other: str) -> None:
    """Make the people with these handles one, who goes by the name of `main`."""

    async def merge() -> None:
        async with state.library.turn:
            pair = await state.tasks.read(state.session.people.pair, main, other)
            await _take_step(state, "Same Person", added=[pair])
            state.notices.tell(f"The papers of {pair.other.name} now count as those of {pair.main.name}.")

    state.tasks.start(merge)


def separate(state: State, pair: Pair) -> None:
    async def separate() -> None:
        async with state.library.turn:
            await _take_step(state, "Separate People", removed=[pair])
            state.notices.tell(f"{pair.main.name} and {pair.other.name} are two people again.")

    state.tasks.start(separate)
