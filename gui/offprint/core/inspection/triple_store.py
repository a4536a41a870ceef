"""Triples in pyoxigraph's memory, and the check that keeps a query to them."""

import re
from collections.abc import Iterable
from itertools import islice

import pyoxigraph

from offprint.core.errors import OffprintError
from offprint.core.formats.rdf import answers
from offprint.core.formats.rdf.answers import Answer
from offprint.core.formats.rdf.terms import PREFIXES, Triple, as_text, expand, is_blank, is_literal, literal, value

_STRING = f"^^{expand('xsd:string')}"
_REFUSED_KEYWORD_START = re.compile("serv|fro", re.IGNORECASE)
_ESCAPED_LETTER = re.compile(r"\\(?:u|U0000)00[4-7]")
_VARIABLE = re.compile(r"[?$](\w+)")
_COMPUTED_VARIABLE = re.compile(r"\bAS\s*[?$](\w+)", re.IGNORECASE)
_SELECT = re.compile(r"#.*|<[^<>\s]*>|\bSELECT\s*(?:DISTINCT|REDUCED)?\s*([*?$(])", re.IGNORECASE)


def is_standard_and_local(text: str) -> bool:
    """Whether pyoxigraph reads a text as a query with neither SERVICE nor FROM.

    It would go online for SERVICE, and shows no parse tree. So it is given a copy in which both words are misspelt
    wherever they stand. That does no harm to a name, a string or a comment, but breaks the query if one was a keyword.
    """
    if _ESCAPED_LETTER.search(text):  # The standard lets a keyword be spelt with escapes.
        return False
    try:
        pyoxigraph.Store().query(_REFUSED_KEYWORD_START.sub(r"\g<0>x", text), prefixes=PREFIXES)
    except (SyntaxError, UnicodeError):
        return False
    except RuntimeError:  # It was read, but cannot be run. `TripleStore.answer` says why.
        pass
    return True


def _plainly_written(term: str) -> str:
    """The same term without what pyoxigraph cannot read: half a surrogate pair, or a sign in a blank node's label."""
    if is_blank(term):
        return "_:" + re.sub(r"[^A-Za-z0-9]", lambda sign: f"_{ord(sign[0]):x}_", term[2:])
    if is_literal(term):
        return literal(value(term)) + term[term.rindex('"') + 1 :]
    return term


def _quads(triples: list[Triple]) -> list[pyoxigraph.Quad]:
    """Being lenient keeps an invalid IRI as it was read."""
    try:
        return list(pyoxigraph.parse(as_text(triples), pyoxigraph.RdfFormat.N_TRIPLES, lenient=True))
    except SyntaxError:
        plain = [(_plainly_written(subject), predicate, _plainly_written(term)) for subject, predicate, term in triples]
        return list(pyoxigraph.parse(as_text(plain), pyoxigraph.RdfFormat.N_TRIPLES, lenient=True))


class _Spellings:
    """How the sources wrote the literals that pyoxigraph rewrites, as it does `"07"^^xsd:int` to `"7"^^xsd:integer`."""

    def __init__(self) -> None:
        self._rewritten: dict[str, str] = {}  # pyoxigraph's form, by the literal as it was read.
        self._as_read: dict[str, set[str]] = {}  # The other way round.
        self._by_subject: dict[tuple[str, str], str] = {}  # By subject and pyoxigraph's form, where that differs.

    def learn(self, triples: list[Triple]) -> None:
        """Take note of the literals that have a datatype or a language."""
        tagged = [(subject, term) for subject, _, term in triples if term[0] == '"' and term[-1] != '"']
        tagged = [(subject, term) for subject, term in tagged if not term.endswith(_STRING)]
        new_terms = list({term for _, term in tagged} - self._rewritten.keys())
        trial = pyoxigraph.Store()
        trial.extend(_quads([(f"_:{number}", "<urn:value>", term) for number, term in enumerate(new_terms)]))
        for quad in trial:
            term, rewritten = new_terms[int(str(quad.subject)[2:])], str(quad.object)
            self._rewritten[term] = rewritten
            self._as_read.setdefault(rewritten, set()).add(term)
        for subject, term in tagged:
            if self._rewritten[term] != term:
                self._by_subject[subject, self._rewritten[term]] = term

    def restored(self, row: tuple[str, ...], places: list[int]) -> tuple[str, ...]:
        """A row with the literals at these places as they were read."""
        if not self._by_subject:
            return row
        terms = list(row)
        for place in places:
            terms[place] = self._spelling(row[place], row)
        return tuple(terms)

    def _spelling(self, term: str, row: tuple[str, ...]) -> str:
        """Where the sources wrote one value in several ways, a subject in the same row decides."""
        spellings = self._as_read.get(term, {term})
        if len(spellings) == 1:
            return next(iter(spellings))
        for subject in row:
            if spelling := self._by_subject.get((subject, term)):
                return spelling
        return term


def _columns(text: str, variables: list[str]) -> list[str]:
    """pyoxigraph sorts the variables of `SELECT *` by name. People expect the order in which they wrote them."""
    first_selected = next(filter(None, _SELECT.findall(text)), "")
    if first_selected != "*":
        return variables
    return [name for name in dict.fromkeys([*_VARIABLE.findall(text), *variables]) if name in variables]


class TripleStore:
    """Triples that can be queried. An answer has their terms as they were read."""

    def __init__(self, batches: Iterable[list[Triple]]) -> None:
        self._store = pyoxigraph.Store()
        self._spellings = _Spellings()
        for triples in batches:
            self._store.extend(_quads(triples))
            self._spellings.learn(triples)

    def answer(self, text: str, most_rows: int) -> Answer:
        """The first `most_rows` of the answer to a query that has passed `is_standard_and_local`."""
        try:
            result = self._store.query(text, prefixes=PREFIXES)
            if isinstance(result, pyoxigraph.QueryBoolean):
                return Answer.of_ask(bool(result))
            if isinstance(result, pyoxigraph.QueryTriples):
                columns = answers.TRIPLE_COLUMNS
                rows = [tuple(map(str, triple)) for triple in islice(result, most_rows)]
            else:
                columns = _columns(text, [variable.value for variable in result.variables])
                rows = [_row(solution, columns) for solution in islice(result, most_rows)]
        except (RuntimeError, SyntaxError) as error:
            raise OffprintError(f"The query cannot be run: {error}") from error
        computed = _COMPUTED_VARIABLE.findall(text)  # A count of 7 has nothing to do with a "07" in the data.
        from_data = [place for place, name in enumerate(columns) if name not in computed]
        return Answer(columns, [self._spellings.restored(row, from_data) for row in rows])


def _row(solution: pyoxigraph.QuerySolution, columns: list[str]) -> tuple[str, ...]:
    terms = [solution[name] for name in columns]
    return tuple(["" if term is None else str(term) for term in terms])
