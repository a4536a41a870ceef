import multiprocessing
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import pytest

from offprint.core.errors import OffprintError
from offprint.core.progress import ignore
from offprint.core.search.requests import Request
from offprint.core.system.child import Child

PARENT = """
import sys
import offprint
from offprint.core.search.requests import Request
from offprint.core.system.child import Child

endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"
child = Child(offprint.open(sys.argv[1]).triples.query)
child.call(lambda step: print(step.stage, flush=True), endless, Request())
"""


@pytest.mark.slow
def test_a_child_outlives_an_error_and_keeps_its_state_but_refuses_once_closed(sample, session):
    stages = []
    with closing(Child(session.triples.query)) as child:
        assert child.call(ignore, "ASK { ?s ?p ?o }", Request()).verdict
        with pytest.raises(OffprintError, match="cannot be run"):
            child.call(ignore, "ASK { ?s ?p ?o FILTER <urn:unknown>(?o) }", Request())
        assert child.call(lambda step: stages.append(step.stage), "ASK { ?s ?p ?o }", Request()).verdict
    assert stages == ["Running the query"]
    with pytest.raises(OffprintError, match="Cancelled"):
        child.call(ignore, "ASK {}", Request())


def test_a_call_ends_if_its_child_is_killed_while_starting(session):
    earlier = set(multiprocessing.active_children())
    with ThreadPoolExecutor(1) as thread, closing(Child(session.triples.query)) as child:
        call = thread.submit(child.call, ignore, "ASK {}", Request())
        while set(multiprocessing.active_children()) <= earlier:
            time.sleep(0.001)
        child.kill()
        with pytest.raises(OffprintError, match="stopped before it was done"):
            call.result()


@pytest.mark.slow
def test_a_child_in_the_middle_of_a_query_ends_when_its_parent_is_killed(sample):
    with psutil.Popen([sys.executable, "-c", PARENT, sample.folder.path], stdout=subprocess.PIPE, text=True) as parent:
        assert "Running the query\n" in parent.stdout
        children = parent.children(recursive=True)
        parent.kill()
        try:
            parent.communicate(timeout=20)  # The pipe ends only when the child, which shares it, has ended.
        finally:
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
    assert children
