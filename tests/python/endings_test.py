"""Each way in which a test, its process or the whole run may end."""

import os
import pathlib
import signal
import time

import pytest

ENDINGS = """
    class Odd:
        def __str__(self): return "odd"

    def test_passes(record_property):
        record_property("mine", Odd())
        warnings.warn("take care", RuntimeWarning)

    @pytest.mark.parametrize("text", ["<b>&]]>"])
    def test_fails(text):
        print("from Python")
        os.write(2, b"from C")
        assert not text

    def test_skips(): pytest.skip("not today")

    @pytest.mark.xfail
    def test_xfails(): assert False

    def test_crashes():
        print("last words")
        crash()

    @pytest.mark.xfail(reason="known")
    def test_is_expected_to_crash(): crash()

    @pytest.mark.xfail(raises=ValueError)
    def test_is_expected_to_raise(): crash()

    def test_exits(): os._exit(0)

    def test_leaves_a_child():
        if os.fork() == 0:
            os.close(1), os.close(2)
            while not os.path.exists("junit.xml"): time.sleep(0.1)
            os._exit(0)
        os.abort()

    @pytest.fixture
    def bad_start(): crash()
    def test_sets_up_badly(bad_start): pass

    @pytest.fixture
    def bad_end():
        yield
        crash()
    def test_tears_down_badly(bad_end): pass

    @pytest.mark.timeout(1)
    def test_times_out(): time.sleep(600)

    def test_after(): assert count() == 1
"""


@pytest.mark.parametrize("is_marked", [False, True], ids=["shared", "marked"])
def test_each_ending_is_that_tests_own(project, workers, is_marked):
    project.write(ENDINGS + '    pytestmark = machine(driver="12.8")' * is_marked)
    result = project.pytest("--cuda-drivers=12.8", *workers)
    result.cases = {name.partition("[")[0]: case for name, case in result.cases.items()}
    assert result.outcomes == {
        "passes": "passed",
        "fails": "failure",
        "skips": "skipped",
        "xfails": "skipped",
        "crashes": "failure",
        "is_expected_to_crash": "skipped",
        "is_expected_to_raise": "failure",
        "exits": "failure",
        "leaves_a_child": "failure",
        "sets_up_badly": "error",
        "tears_down_badly": "error",
        "times_out": "failure",
        "after": "passed",
    }
    for name, words in {
        "fails": ["assert not '<b>&]]>'", "from Python", "from C"],
        "skips": ["not today"],
        "crashes": ["crashed with SIGSEGV", "in test_crashes", "last words"],
        "exits": ["ended with status 0"],
        "times_out": ["Timeout"],
    }.items():
        assert [it for it in words if it not in result.text(name)] == []
    assert result.cases["passes"].find("properties/property").get("value") == "odd"
    assert "RuntimeWarning: take care" in result.output
    assert result.output.count("test session starts") == 1


def test_what_happens_after_the_test_counts(project):
    project.write("""
        import atexit

        @machine()
        def test_crashes_at_exit(): atexit.register(crash)

        @machine(timeout=5)
        def test_hangs(): time.sleep(600)
    """)
    result = project.pytest()
    assert "SIGSEGV" in result.text("crashes_at_exit")
    assert "timed out" in result.text("hangs")
    assert result.outcomes["crashes_at_exit"] == "failure"


def test_output_and_the_debugger_reach_the_terminal(project):
    project.write("@machine(driver='12.2')\ndef test_a():\n    print('said', 6 * 7)\n    assert 0")
    assert "Captured stdout" not in (output := project.pytest("-s").output) and "said 42" in output
    debugged = project.command("sh", "-c", "printf 'p version()\\nc\\n' | pytest --pdb")
    assert "(Pdb) 12020" in debugged.stdout


def test_pytest_exit_ends_the_run(project):
    project.write("def test_a(): pytest.exit('enough', 9)\ndef test_b(): note('ran')")
    result = project.pytest("--cuda-drivers=12.0,12.8")
    assert (result.status, project.notes) == (9, [])
    assert "enough" in result.output


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return " Z " in pathlib.Path(f"/proc/{process}/stat").read_text()
    except OSError:
        return True


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGINT), (os.kill, signal.SIGKILL)],
    ids=["ctrl-c", "interrupted", "killed"],
)
def test_a_run_that_is_stopped_leaves_no_process(project, send, number):
    project.write("""
        @pytest.fixture
        def slow_to_end():
            yield
            time.sleep(1)
            note("torn down")

        def test_waits(slow_to_end):
            note(f"{os.getpid()} {os.getppid()}")
            time.sleep(600)
    """)
    with project.start("pytest", "--cuda-drivers=12.0,12.8") as run:
        wait_until(lambda: project.notes)
        send(run.pid, number)
        output = run.communicate(timeout=120)[0]
    wait_until(lambda: all(map(has_ended, project.notes[0].split())))
    if number == signal.SIGINT:
        assert (run.returncode, project.notes[1:]) == (2, ["torn down"]), output
        assert "Traceback" not in output


@pytest.mark.skipif(pytest.version_tuple < (9,), reason="subtests came with pytest 9")
def test_a_test_fails_for_its_subtests(project):
    project.write("""
        @machine()
        def test_a(subtests):
            with subtests.test():
                assert False
    """)
    assert "\nFAILED test_suite.py::test_a" in project.pytest().output
