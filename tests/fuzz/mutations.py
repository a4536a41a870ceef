"""Feed a parser mutated files: python -m tests.fuzz KIND SECONDS [SEED]

Bad input may be refused, but must never raise anything else, be slow, or break what `fuzz_targets` asserts.
"""

import random
import tempfile
import time
import traceback
from pathlib import Path

from offprint.core.errors import OffprintError
from tests.fuzz.targets import TARGETS, Bench

SIGNS = b"{}()<>[]\"'`*/!?+\\$%#&@,;:=~^_|-. \n\r\t\0\x0c\xff09aA"
WORDS = r"""\ud800 \U0011FFFF \u0000 &#0; &#xD800; &x; %FF _:a ^^ \unicode{55296} and others Jr. ² ٣ ﬃ 𝓁 İ ß
    null true 1e999 -1 [] {} <i> 10.1000/ http://"""
SPACES = ["\u2028", "\xa0", "\ufeff", "\u0301", "\x85", "\n\n", "A. "]
PIECES = [*(bytes([code]) for code in SIGNS), *(piece.encode() for piece in (*WORDS.split(), *SPACES))]
SLOW_SECONDS = 2  # Of processor time.
LONGEST = 3_000  # Bytes that are taken of a file.
PUMPED = 40_000  # Bytes to which a piece is repeated now and then, so that quadratic work shows.


def mutated(files, chance):
    whole = chance.choice(files)
    start = chance.choice([0, chance.randrange(len(whole))]) if len(whole) > LONGEST else 0
    data = bytearray(whole[start : start + LONGEST])

    def some_piece():
        donor = chance.choice(files)
        place = chance.randrange(len(donor))
        return chance.choice([b"", *chance.choices(PIECES, k=2), donor[place : place + chance.choice([2, 8, 25, 80])]])

    for _ in range(chance.choice([1, 1, 2, 3, 6, 12])):
        place = chance.randrange(len(data) + 1)
        data[place : place + chance.choice([0, 0, 1, 30])] = some_piece() * chance.choice([1] * 30 + [3, 150])
    if chance.random() < 0.01:
        place, piece = chance.randrange(len(data) + 1), some_piece() + chance.choice([b"", some_piece()])
        data[place:place] = piece * (PUMPED // max(len(piece), 1))
    return bytes(data) if chance.random() < 0.1 else data.decode(errors="replace").encode()


def faults_of(kind, seed, scratch):
    """For each input without end: the input, and what went wrong, if anything."""
    samples, exercise = TARGETS[kind]
    bench, chance = Bench(scratch), random.Random(seed)
    files = samples(bench)
    exercise(bench, files[0][:LONGEST])  # So that importing is not taken for slowness.
    while True:
        data, fault, start = mutated(files, chance), "", time.process_time()
        try:
            exercise(bench, data)
        except OffprintError:
            pass
        except Exception:
            fault = traceback.format_exc(-3)
        if not fault and (seconds := time.process_time() - start) > SLOW_SECONDS:
            fault = f"slow\n{seconds:.1f} s"
        yield data, fault


def main(kind, seconds, seed=1):
    """Run for `seconds` of processor time, so that a busy machine does not shorten the trial.

    The first input with each fault, and each slow one, is kept in a temporary folder.
    """
    scratch, places = Path(tempfile.mkdtemp(prefix=f"fuzz-{kind}-")), set()
    for run, (data, fault) in enumerate(faults_of(kind, int(seed), scratch), 1):
        place = fault.strip().rpartition("\n")[0]
        if fault and (place == "slow" or place not in places):
            places.add(place)
            (scratch / f"input-{run}").write_bytes(data)
            print(f"{scratch}/input-{run}: {fault}", flush=True)
        if time.process_time() > float(seconds):
            break
    print(f"{kind}: {run:,} inputs, {len(places)} faults, {time.process_time():.0f} s of processor time")
    return len(places)
