"""A loopback stand-in for the services as they are described: dblp's own, doi.org and Semantic Scholar."""

import gzip
import hashlib
import json
import re
from contextlib import suppress
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, unquote, urlsplit

import pyoxigraph

from tests.server import ROBOT_CHECK, LoopbackServer, Reply, running

LAST_MONTH = (date.today().replace(day=1) - timedelta(days=1)).replace(day=3)
THROTTLED = Reply(429, b"Too many requests", {"Retry-After": 0})
OUT_OF_TIME = Reply(429, b'{"exception": "Operation timed out", "status": "ERROR"}')
ERROR_APPENDED = Reply(200, b'{"head": {"vars": []}, "results": {"bindings": [\n !!!!>># An error has occurred')
BOT_CHECK = Reply(200, ROBOT_CHECK, {"Content-Type": "text/html"})
CSL_JSON = "application/vnd.citationstyles.csl+json"

_WORD_SEARCH = re.compile(r'\?t ql:contains-entity \?title \. \?t ql:contains-word "([^"]*)" \.')
_STREAMS = """
    PREFIX dblp: <https://dblp.org/rdf/schema#>
    INSERT { ?record dblp:publishedInStream ?stream } WHERE {
        ?record dblp:title ?title
        BIND(IRI(REPLACE(STR(?record), "/rec/([^/]+/[^/]+)/.*", "/streams/$1")) AS ?stream)
    }
"""


def _as_standard_sparql(search):
    """QLever's search for words in titles, as filters."""
    filters = []
    for word in search[1].split():
        pattern = rf"(^|\\W){word[:-1]}" if word.endswith("*") else rf"(^|\\W){word}($|\\W)"
        filters.append(f'FILTER(REGEX(?title, "{pattern}", "i"))')
    return " ".join(filters)


class Services(LoopbackServer):
    """Each request but HEAD takes the next of `script`: None, a Reply, "cut" (half a body), "drip" or "stall".

    `requests` holds the method, the path and the Range header of each.
    """

    def __init__(self):
        super().__init__(_Handler)
        self.store = pyoxigraph.Store()
        self.works = {}  # What doi.org has, by DOI in lower case: a CSL item, or a Reply.
        self.queries = []
        self.most_rows = None  # An answer is cut to this many rows, without a word.
        self.most_listed = None  # A query that lists more records than this gets `too_much`.
        self.too_much = OUT_OF_TIME  # A Reply, or None for no answer at all.
        self.counts = {}  # Semantic Scholar's, by dblp key or DOI.
        self.abstracts = {}  # Likewise.
        self.page_size = 1000
        self.tokens = {}  # Where in the list each leads. Clear it to let them expire.
        self.keys_sent = []  # The `x-api-key` of each request.

    def bulk_search(self, query):
        if "token" in query and query["token"] not in self.tokens:
            return Reply(400, b'{"error": "Invalid token"}')
        ranked = sorted(self.counts, key=self.counts.get, reverse=query["sort"] == "citationCount:desc")
        names = [name for name in ranked if self.counts[name] >= int(query["minCitationCount"])]
        start, papers, token = self.tokens.get(query.get("token"), 0), [], None
        for name in names[start : start + self.page_size]:
            ids = {"DOI" if name.startswith("10.") else "DBLP": name, "CorpusId": len(name)}
            papers.append({"paperId": name, "externalIds": ids, "citationCount": self.counts[name]})
            if "abstract" in query["fields"]:
                papers[-1]["abstract"] = self.abstracts.get(name)
        if start + self.page_size < len(names):
            token = f"P+{len(self.requests)}/="
            self.tokens[token] = start + self.page_size
        return Reply(200, json.dumps({"total": len(names), "token": token, "data": papers}).encode())

    def load(self, data, syntax=pyoxigraph.RdfFormat.TURTLE):
        """Add triples to the endpoint, and put each record in the stream that its key names."""
        self.store.load(data, syntax)
        self.store.update(_STREAMS)

    def publish(self, text, day=LAST_MONTH, kind="xml"):
        """Put a release and its checksum in the archive, and return its path."""
        path = f"/archive/{kind}/{day.year}/dblp-{day}.{'xml' if kind == 'xml' else 'nt'}.gz"
        self.files[path] = packed = gzip.compress(text.encode())
        self.files[f"{path}.md5"] = f"{hashlib.md5(packed).hexdigest()}  {path.rpartition('/')[2]}\n".encode()
        return path

    def answer(self, query):
        self.queries.append(query)
        joins_a_venue = "dblp:publishedInStream" in query and "dblp:hasSignature" in query
        if joins_a_venue or (self.most_listed and len(set(re.findall("/rec/[^>]+", query))) > self.most_listed):
            if not self.too_much:
                self.closing.wait()
            return self.too_much or OUT_OF_TIME
        try:
            solutions = self.store.query(_WORD_SEARCH.sub(_as_standard_sparql, query))
        except SyntaxError as error:
            return Reply(400, json.dumps({"exception": str(error)}).encode())
        document = json.loads(solutions.serialize(format=pyoxigraph.QueryResultsFormat.JSON))
        if "results" in document:
            document["results"]["bindings"] = document["results"]["bindings"][: self.most_rows]
        return Reply(200, json.dumps(document).encode(), {"Content-Type": "application/sparql-results+json"})


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _usual(self, body):
        if self.path == "/sparql" and self.headers["Content-Type"] == "application/sparql-query":
            return self.server.answer(body.decode())
        if self.path.startswith("/graph/v1/paper/search/bulk?"):
            return self.server.bulk_search(dict(parse_qsl(urlsplit(self.path).query)))
        if self.path.startswith("/doi/"):
            is_known = unquote(self.path.removeprefix("/doi/")).lower() in self.server.works
            return Reply(302, headers={"Location": f"/agency{self.path}"}) if is_known else Reply(404, ROBOT_CHECK)
        if self.path.startswith("/agency/doi/"):
            return self._work(self.server.works[unquote(self.path.removeprefix("/agency/doi/")).lower()])
        if not self.path.startswith("/archive/"):
            return BOT_CHECK
        file = self.server.files.get(self.path, Reply(404))
        if isinstance(file, Reply):
            return file
        if "Range" not in self.headers:
            return Reply(200, file)
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        return Reply(206, file[start:], {"Content-Range": f"bytes {start}-{len(file) - 1}/{len(file)}"})

    def _work(self, item):
        """A DOI's agency sends those who do not ask for CSL-JSON on to the publisher's page."""
        if isinstance(item, Reply):
            return item
        if self.headers["Accept"] != CSL_JSON:
            return BOT_CHECK
        return Reply(200, json.dumps(item).encode(), {"Content-Type": CSL_JSON})

    def do_GET(self):
        server = self.server
        server.requests.append((self.command, self.path, self.headers.get("Range")))
        server.keys_sent.append(self.headers.get("x-api-key"))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        turn = server.script.pop(0) if server.script and self.command != "HEAD" else server.lasting
        if turn == "stall":
            server.closing.wait()
        reply = turn if isinstance(turn, Reply) else self._usual(body)
        with suppress(OSError):
            self.send_response(reply.status)
            for name, text in reply.headers.items():
                self.send_header(name, str(text))
            if turn != "cut":
                self.send_header("Content-Length", str(len(reply.body)))
            self.end_headers()
            if self.command != "HEAD":
                self._send_body(reply.body, turn)

    def _send_body(self, body, turn):
        if turn != "drip":
            self.wfile.write(body[: len(body) // 2] if turn == "cut" else body)
            return
        for place in range(len(body)):
            self.wfile.write(body[place : place + 1])
            if self.server.closing.wait(0.01):
                return

    do_POST = do_HEAD = do_GET


def running_services():
    return running(Services())
