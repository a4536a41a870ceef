"""Interrupt everything that writes: python -m tests.faults FIRST_SEED COUNT

A seed chooses a write, one of its steps on disk, and a fault there: a kill, a full disk or a second writer.
Each write runs in a process that is forked from this one, so this needs a POSIX system.
"""

import errno
import multiprocessing
import os
import random
import resource
import signal
import sqlite3
import sys
import tempfile
import time
import traceback
from collections import Counter
from functools import cache, partial
from pathlib import Path

from offprint.core.errors import OffprintError, explain
from tests.faults.writes import RIVALS, WRITES, Desk, type_in_bib_files

FAULTS = ("kill", "full disk", "second writer")
_FORKING = multiprocessing.get_context("fork")
_STEPS = ("os.rename", "os.remove", "os.chmod", "os.rmdir", "fcntl.flock")


def _at_each_step(hook):
    """Call `hook(event)` before this process opens a file to write, locks, syncs, renames or deletes one.

    SQLite's own calls cannot be seen, so its steps are the start of a transaction that writes, and its end.
    """

    def audit(event, arguments):
        if event in _STEPS or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            hook(event)

    def fsync(descriptor, real=os.fsync):
        hook("fsync")
        real(descriptor)

    class Connection(sqlite3.Connection):
        def execute(self, statement, *parameters):
            if statement in ("BEGIN IMMEDIATE", "COMMIT"):
                hook("sqlite")
            return super().execute(statement, *parameters)

    os.fsync = fsync
    sqlite3.connect = partial(sqlite3.connect, factory=Connection)
    sys.addaudithook(audit)


class Writer:
    """A process that does one write, and calls `hook(number, event)` before each step."""

    def __init__(self, desk, write, hook=lambda number, event: None):
        self._pipe, child_end = _FORKING.Pipe(duplex=False)
        self._process = _FORKING.Process(target=self._run, args=(desk, write, hook, child_end))
        self._process.start()
        child_end.close()

    @staticmethod
    def _run(desk, write, hook, pipe):
        steps, failure = [], ""

        def step(event):
            steps.append(event)
            hook(len(steps) - 1, event)

        _at_each_step(step)
        try:
            write(desk)
        except (OffprintError, OSError) as error:
            failure = explain(error)
        except Exception:
            failure = traceback.format_exc()
        pipe.send((steps, failure))

    def finish(self):
        """Its steps, and what the user would be told of its failure."""
        assert self._pipe.poll(300), "The write hangs."
        try:
            return self._pipe.recv()
        except EOFError:
            return [], "killed"
        finally:
            self._process.join()
            self._pipe.close()


def _limit_files(size):
    """The system cuts the next write that passes this size, and sends SIGXFSZ."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def _resume_when_sqlite_is_busy(resumed):
    """SQLite waits for another writer without a sign. So this process first tries each transaction without waiting."""
    connect = sqlite3.connect

    class Connection(sqlite3.Connection):
        def execute(self, statement, *parameters):
            if statement == "BEGIN IMMEDIATE":
                super().execute("PRAGMA busy_timeout = 0")
                try:
                    return super().execute(statement)
                except sqlite3.OperationalError:
                    resumed.set()
                finally:
                    super().execute("PRAGMA busy_timeout = 120000")
            return super().execute(statement, *parameters)

    sqlite3.connect = partial(connect, factory=Connection)


def _differing(state, *allowed):
    return {part: value for part, value in state.items() if all(value != other[part] for other in allowed)}


class Trials:
    """Each trial starts from the same desk, and is held to what the same writes give when undisturbed."""

    def __init__(self, scratch):
        self.desk = Desk(scratch)
        self.state_after = cache(self._state_after)
        self.steps_of = cache(self._steps_of)

    def _state_after(self, start, *writes):
        self.desk.reset(start)
        for write in writes:
            write(self.desk)
        return self.desk.state()

    def _steps_of(self, start, write):
        self.desk.reset(start)
        steps, failure = Writer(self.desk, write).finish()
        assert not failure
        return steps

    def run(self, seed):
        """Raises AssertionError if anything is lost. Returns the write's name, the fault, and whether that struck."""
        chance, fault = random.Random(seed), FAULTS[seed % len(FAULTS)]
        write, start = list(WRITES.items())[seed // len(FAULTS) % len(WRITES)]
        steps = self.steps_of(start, write)
        commits = [number for number, event in enumerate(steps) if event in ("os.rename", "sqlite")]
        moment = chance.choice([chance.randrange(len(steps)), max(chance.choice(commits) + chance.randint(-3, 1), 0)])
        moment = min(moment, len(steps) - 1)
        if fault == "second writer":
            return write.__name__, fault, self._meet(start, write, moment, chance)
        return write.__name__, fault, self.strike(write, fault, moment, chance)

    def strike(self, write, fault, moment, chance):
        """Kill a write, or fill the disk, at one step. Returns whether that stopped it."""
        start = WRITES[write]
        before, after = self.state_after(start), self.state_after(start, write)
        self.desk.reset(start)
        failure = self._kill(write, moment, chance) if fault == "kill" else self._fill_disk(write, moment, chance)
        state = self.desk.state()
        if not failure:
            assert state == after, _differing(state, after)
        elif "nothing was changed" in failure:
            assert state == before, (failure, _differing(state, before))
        else:
            assert state in (before, after), (_differing(state, before), _differing(state, after))
        if state != after:
            write(self.desk)
            state = self.desk.state()
            assert state == after, ("tried again", _differing(state, after))
        return bool(failure)

    def _kill(self, write, moment, chance):
        size, is_within_a_write = chance.choice([1, 40, 200]), chance.random() < 0.3

        def kill(number, event):
            if number == moment and is_within_a_write and event in ("open", "sqlite"):
                signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
                _limit_files(size)
            elif (number >= moment and event not in ("open", "sqlite")) or number == moment:
                os.kill(os.getpid(), signal.SIGKILL)

        _, failure = Writer(self.desk, write, kill).finish()
        assert failure in ("killed", ""), failure
        return failure

    def _fill_disk(self, write, moment, chance):
        size = chance.choice([0, 0, 1, 40, 200, 3_000])

        def fill(number, event):
            if number == moment:
                _limit_files(size)
            if number >= moment and event == "fsync":  # Some file systems only say so now.
                raise OSError(errno.ENOSPC, "No space left on device")

        _, failure = Writer(self.desk, write, fill).finish()
        assert not failure or "disk is full" in failure, failure
        return failure

    def _meet(self, start, write, moment, chance):
        """The write pauses until a second one is done, or waits for it. They must end as if they had taken turns."""
        others = [other for other in WRITES if other is not write and WRITES[other] == start]
        rivals = RIVALS.get(write, others)
        other = chance.choice(chance.choice([rivals, others or rivals]))
        if other is type_in_bib_files:  # An editor takes no lock, so nothing can guard the instant of the renaming.
            while self.steps_of(start, write)[moment] == "os.rename":
                moment -= 1
        in_turns = self.state_after(start, write, other), self.state_after(start, other, write)
        paused, resumed = _FORKING.Event(), _FORKING.Event()

        def pause(number, _):
            if number == moment:
                paused.set()
                resumed.wait(300)

        def write_second(desk, sleep=time.sleep):
            time.sleep = lambda _: (resumed.set(), sleep(0.005))  # It has come to a lock.
            _resume_when_sqlite_is_busy(resumed)
            try:
                other(desk)
            finally:
                resumed.set()

        self.desk.reset(start)
        first = Writer(self.desk, write, pause)
        assert paused.wait(300)
        second = Writer(self.desk, write_second)
        for again, (_, failure) in ((write, first.finish()), (other, second.finish())):
            assert not failure or "Try again" in failure, (other.__name__, failure)
            if failure:
                again(self.desk)
        state = self.desk.state()
        assert not _differing(state, *in_turns), (other.__name__, _differing(state, *in_turns))
        return True


def strike_every_step(scratch, write, fault):
    """Raises AssertionError if anything is lost. Returns how often the write was stopped."""
    trials = Trials(scratch)
    moments = range(len(trials.steps_of(WRITES[write], write)))
    return sum(trials.strike(write, fault, moment, random.Random(moment)) for moment in moments)


def main(first_seed, count):
    """Goes on until `count` faults have struck, since a disk may fill up after the last write."""
    struck, failed, seed = Counter(), 0, int(first_seed)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["OFFPRINT_HOME"] = scratch
        trials = Trials(Path(scratch))
        while struck.total() + failed < int(count):
            try:
                name, fault, has_struck = trials.run(seed)
                struck[name, fault] += has_struck
            except Exception:
                failed += 1
                print(f"seed {seed}: {traceback.format_exc(-2)[:2_000]}", flush=True)
            seed += 1
    for name in dict.fromkeys(name for name, _ in struck):
        print(f"{name}: " + ", ".join(f"{struck[name, fault]} × {fault}" for fault in FAULTS))
    print(f"{struck.total():,} faults borne, {failed} not; {sum(os.times()[:4]):.0f} s of processor time")
    return int(failed > 0)
