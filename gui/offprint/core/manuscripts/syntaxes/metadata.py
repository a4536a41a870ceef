"""Read YAML: a Markdown file's metadata, a Quarto project, or a bibliography."""

import yaml

from offprint.core import limits
from offprint.core.manuscripts.syntaxes.manuscript import Manuscript, Place


class _ShallowLoader(yaml.SafeLoader):
    """Refuses deep brackets, since PyYAML looks at every open one for each token that it reads."""

    def fetch_flow_collection_start(self, token_class: type) -> None:
        if self.flow_level >= limits.NESTING:
            problem = f"it is nested more than {limits.NESTING} levels deep"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=self.get_mark())
        super().fetch_flow_collection_start(token_class)


def parse(text: str, manuscript: Manuscript, start: Place) -> yaml.Node | None:
    """The first document, as nodes that know their line; None, with a warning, if it is not YAML."""
    try:
        node: yaml.Node | None = next(yaml.compose_all(text, _ShallowLoader), None)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:  # The last two for a bad \U escape.
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or "it is nested too deeply, or is not text"
        manuscript.warn_of_unread_bibliography(
            f"this YAML cannot be read: {cause}", Place(start.file, start.line + (mark.line if mark else 0))
        )
        manuscript.is_whole = False  # It may have named chapters.
        return None
    return node


def place_of(node: yaml.Node, start: Place) -> Place:
    """Where a node stands, in a document that begins at `start`."""
    return Place(start.file, start.line + node.start_mark.line)


def child(node: yaml.Node | None, name: str) -> yaml.Node | None:
    """The value under this name in a mapping."""
    if isinstance(node, yaml.MappingNode):
        return next((value for key, value in node.value if key.value == name), None)
    return None


def members(node: yaml.Node | None) -> list[yaml.Node]:
    """The members of a list. Any other value is a list of one."""
    if node is None:
        return []
    return list(node.value) if isinstance(node, yaml.SequenceNode) else [node]


def texts(node: yaml.Node | None, start: Place) -> dict[str, Place]:
    """A text, or the texts of a list, each with its place."""
    scalars = [member for member in members(node) if isinstance(member, yaml.ScalarNode) and member.value]
    return {scalar.value: place_of(scalar, start) for scalar in scalars}


def reference_keys(document: yaml.Node | None, start: Place) -> dict[str, Place]:
    """The ids of CSL items, in a list or under `references`."""
    keys: dict[str, Place] = {}
    for item in members(child(document, "references") or document):
        keys |= texts(child(item, "id"), start)
    return keys


def bibliography_keys(document: yaml.Node | None, start: Place) -> dict[str, Place]:
    """The keys of a bibliography in CSL's YAML, or in Typst's, which is a mapping from keys to entries."""
    if isinstance(document, yaml.MappingNode) and not child(document, "references"):
        return {key.value: place_of(key, start) for key, _ in document.value if isinstance(key, yaml.ScalarNode)}
    return reference_keys(document, start)
