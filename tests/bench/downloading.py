"""Time `offprint get` against a slow stand-in for dblp's archive, on loopback."""

import hashlib
import time
from http.server import BaseHTTPRequestHandler

from tests.bench.measuring import OFFPRINT, run_measured, say
from tests.server import LoopbackServer, running

BYTES_A_SECOND = 3_000_000  # Twelve times what the archive is known to send, and about half of what an import reads.
_PIECE = 1 << 16


class _SlowArchive(BaseHTTPRequestHandler):
    """Has the server's `dump` under every date."""

    def log_message(self, *_):
        pass

    def _begin(self, length):
        self.send_response(200)
        self.send_header("Content-Length", str(length))
        self.end_headers()

    def do_HEAD(self):
        self._begin(self.server.dump.stat().st_size)

    def do_GET(self):
        if self.path.endswith(".md5"):
            self._begin(len(self.server.checksum))
            self.wfile.write(self.server.checksum)
            return
        self.do_HEAD()
        start = time.perf_counter()
        with self.server.dump.open("rb") as file:
            while piece := file.read(_PIECE):
                time.sleep(max(start + file.tell() / BYTES_A_SECOND - time.perf_counter(), 0))
                self.wfile.write(piece)
        self.server.last_byte = time.perf_counter()


def report(program, dump, library):
    """Get the dump into an empty library. Returns the seconds from the last byte until the command has ended."""
    with running(LoopbackServer(_SlowArchive)) as server, dump.open("rb") as file:
        server.dump, server.checksum = dump, hashlib.file_digest(file, "md5").hexdigest().encode()
        environment = program.environment | {"OFFPRINT_DUMPS_URL": server.url}
        seconds, memory = run_measured([*OFFPRINT, "--library", library, "get"], environment)
        waited = time.perf_counter() - server.last_byte
    say(f"{program.name}, get {dump.name} at {BYTES_A_SECOND / 1e6:g} MB/s", seconds, "s")
    say("  peak private memory", memory, "MB")
    return say("  of that time, after the last byte", waited, "s")
