"""The people whom the user has said to be one. The index is read through these, and never rebuilt for them."""

from msgspec import Struct


class Named(Struct, frozen=True):
    """A person, as any later release of dblp can find them: by their dblp id, or else by their full dblp name."""

    name: str
    pid: str = ""


class Pair(Struct, frozen=True):
    """Two people who are one. That one goes by the name of `main`."""

    main: Named
    other: Named
