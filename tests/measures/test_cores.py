import gc
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from random import Random

import joblib
import pytest

from agreement.measures import Document, Settings, Span, Submission, gamma, measure, rounds, using_cores
from agreement.measures.chance import sampling
from agreement.measures.cores import in_processes, in_threads, usable_cores
from agreement.measures.spans import disorder

from .oracles import random_spans

ROOT = Path(__file__).parents[2]


class StopError(Exception):
    pass


@pytest.fixture
def three_cores(monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 3)


def simulated(count, annotators, most, length):
    random = Random(count)
    teams = [random_spans(random, annotators=annotators, most=most, length=length) for _ in range(count)]
    return [
        Document(f"d{n}", "word " * length, [Submission(f"a{a}", own) for a, own in enumerate(team)])
        for n, team in enumerate(teams)
    ]


def run_script(tmp_path, code):
    (script := tmp_path / "script.py").write_text(code)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    run = subprocess.run([sys.executable, script], env=environment, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout


@pytest.mark.parametrize("chance", ["mix", "shuffle", "corpus"])
def test_threads_give_the_result_of_one_core(three_cores, monkeypatch, chance):
    documents, settings, threads, align = (
        simulated(6, 4, 30, 900),
        Settings(chance=chance),
        set(),
        sampling.align,
    )
    monkeypatch.setattr(sampling, "align", lambda *a: threads.add(threading.current_thread()) or align(*a))
    with using_cores(1):
        alone = measure(documents, settings=settings)
    assert threads == {threading.current_thread()}
    assert measure(documents, settings=settings) == alone
    assert len(threads) > 2


def test_sums_too_large_to_be_exact_are_still_those_of_one_core(three_cores, monkeypatch):
    monkeypatch.setattr(disorder, "shortened", dict)  # Rounding hides most differences in sums of this size.
    random = Random(0)
    team = [
        Submission(
            name, [Span(at, at + random.randint(8, 10), random.choice("AB")) for at in range(0, 20_000, 10)]
        )
        for name in "abc"
    ]
    documents, settings = [Document("long", "x" * 20_000, team)], Settings(samples=400, chance="shuffle")
    with using_cores(1):
        alone = measure(documents, settings=settings)
    assert measure(documents, settings=settings) == alone


def test_gamma_alone_is_that_of_the_whole_result():
    documents = simulated(12, 3, 5, 60)
    assert gamma(documents) == measure(documents)["measures"]["gamma"]


def test_a_small_input_starts_no_thread(three_cores, monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", None)
    assert gamma(simulated(2, 2, 3, 50), Settings(samples=30))["samples"] == 30


def test_an_error_in_the_pulse_ends_every_thread(three_cores):
    callers, before = [], threading.active_count()

    def endless(item, pulse):
        while True:
            pulse()
            time.sleep(0.01)

    def interrupt():
        callers.append(threading.current_thread())
        if len(callers) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(in_threads(endless, range(50), interrupt))
    assert set(callers) == {threading.current_thread()}
    assert threading.active_count() <= before


@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer's signal")
def test_an_interrupt_during_a_compiled_loop_stays_an_interrupt():
    documents, settings = simulated(1, 3, 300, 3000), Settings(samples=10_000)
    gamma(documents, Settings(samples=1))
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        for turn in range(10):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.02 + turn / 200)
            with using_cores(1), pytest.raises(KeyboardInterrupt):
                gamma(documents, settings)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork and CPU affinity")
def test_a_forked_process_measures_alike_and_keeps_to_its_affinity(monkeypatch):
    monkeypatch.setattr(rounds, "_MANY_DOCUMENTS", 1)
    monkeypatch.setattr(rounds, "_BATCH_WORK", 1)
    documents = simulated(2, 3, 200, 5000)
    expected = gamma(documents)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(gamma, [documents]) == expected
        pool.apply(os.sched_setaffinity, [0, {min(os.sched_getaffinity(0))}])
        assert pool.apply(usable_cores) == 1


def test_a_script_without_a_guard_gets_the_same_result_from_several_processes(tmp_path):
    code = """
import json, time, joblib
from agreement.measures import measure, rounds
from tests.measures.test_cores import simulated

joblib.cpu_count, rounds._MANY_DOCUMENTS, rounds._BATCH_WORK = lambda: 2, 1, 1
done_here, summarize = [], rounds.summarize
rounds.summarize = lambda documents, *a, **k: done_here.extend(documents) or summarize(documents, *a, **k)

from joblib.externals.loky import ProcessPoolExecutor as Pool
submit = Pool.submit
Pool.submit = lambda *given: (future := submit(*given), future.result())[0]  # The helper is always quicker.
print(json.dumps([measure(simulated(9, 3, 4, 60)), len(done_here)]))
"""
    result, done_by_the_script = json.loads(run_script(tmp_path, code))
    assert done_by_the_script == 1
    assert result == json.loads(json.dumps(measure(simulated(9, 3, 4, 60))))


def double_or_die(item, pulse):
    if os.getpid() != item[0]:
        os._exit(1)
    pulse()
    return 2 * item[1]


def test_the_caller_does_the_work_of_helpers_that_die(three_cores):
    items = [(os.getpid(), number) for number in range(20)]
    assert list(in_processes(double_or_die, items, lambda: time.sleep(0.05))) == list(range(0, 40, 2))


def test_an_error_in_progress_ends_the_helpers(three_cores, monkeypatch):
    monkeypatch.setattr(rounds, "_MANY_DOCUMENTS", 1)
    monkeypatch.setattr(rounds, "_BATCH_WORK", 3000)
    helpers = []

    def stop(share):
        helpers.extend(multiprocessing.active_children())
        raise StopError

    with pytest.raises(StopError):
        measure(simulated(900, 3, 9, 600), progress=stop)
    assert gc.isenabled()
    assert helpers
    assert not any(helper.is_alive() for helper in helpers)


def test_after_the_warm_up_no_measure_needs_more_compiled_code(tmp_path):
    code = """
from numba.core import event
from agreement.measures import Settings, compare, gamma, measure
from agreement.measures.warming import warm_up
from tests.measures.test_cores import simulated

warm_up()
with event.install_recorder("numba:compiler_lock") as compiled:
    for chance in "mix", "shuffle", "corpus":
        settings = Settings(samples=2, chance=chance, position="tokens", attributes=True)
        compare(*(measure(simulated(6, team, 4, 60), settings=settings) for team in (2, 5)))
    gamma(simulated(1, 2, 400, 30), Settings(samples=1))
    gamma(simulated(1, 6, 30, 60), Settings(samples=1))
    gamma(simulated(1, 24, 5, 30), Settings(samples=1))
print(len(compiled.buffer))
"""
    assert run_script(tmp_path, code) == "0\n"
