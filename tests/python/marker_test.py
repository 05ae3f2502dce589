"""@pytest.mark.cuda_machine, and the fixture."""

import json
import sys


def test_nothing_happens_unless_it_is_asked_for(project):
    project.write("""
        def test_plain():
            assert not [name for name in os.environ if name.startswith("CUSEAM_RUN")]
            assert "cuseam.pytest_plugin.worker" not in sys.modules
            with pytest.raises(ChildProcessError):
                os.wait()

        def test_fixture(cuda_machine): pass
    """)
    result = project.pytest()
    assert result.outcomes == {"plain": "passed", "fixture": "error"}
    assert "mark the test with @pytest.mark.cuda_machine" in result.text("fixture")


def test_each_test_has_its_own_machine(project, workers):
    project.write("""
        @machine(driver="r535", gpus="2xA100", fail=["cuMemAlloc=OUT_OF_MEMORY@2"])
        def test_one(cuda_machine):
            assert (version(), count()) == (12020, 2)
            assert (cuda_machine.driver, cuda_machine.gpus) == ("12.2", "2xA100")
            assert cuda_machine.report().clean and cuda_machine.report().unfired_rules
            assert [allocate(), allocate()] == [0, 2]
            report = cuda_machine.report()
            assert [it.size for it in report.leaks if it.call == "cuMemAlloc"] == [256]
            assert not report.clean and not report.unfired_rules

        @machine(driver=["12.0", "12.8"])
        @pytest.mark.parametrize("n", [1, pytest.param(2, marks=machine(gpus=2))])
        def test_list(n, cuda_machine):
            assert count() == n
            assert version() == 12080

        @machine(driver="12.3-12.4", gpus=3)
        class TestClass(unittest.TestCase):
            @machine(gpus=4, nvidia_smi=False)
            def test_nearest(self):
                assert (version(), count()) == (12040, 4)

        @machine(driver="absent")
        def test_absent():
            with pytest.raises(OSError):
                cuda()
    """)
    assert project.pytest(*workers, "-Werror", "--strict-markers").outcomes == {
        "one": "passed",
        "list[1-driver-12.0]": "failure",
        "list[1-driver-12.8]": "passed",
        "list[2-driver-12.0]": "failure",
        "list[2-driver-12.8]": "passed",
        "nearest[driver-12.3]": "failure",
        "nearest[driver-12.4]": "passed",
        "absent": "passed",
    }


def test_a_release_is_chosen_as_any_parameter_is(project):
    project.write("""
        @machine(driver=["12.0", "12.8"])
        def test_a(): assert version() > 12000
    """)
    passed, failed = {"a[driver-12.8]": "passed"}, {"a[driver-12.0]": "failure"}
    assert project.pytest("-x").outcomes == failed
    assert project.pytest("test_suite.py::test_a[driver-12.8]").outcomes == passed
    assert project.pytest("-k", "12.8").outcomes == passed
    assert project.pytest("--lf").outcomes == failed


def test_a_mistake_is_that_tests_error(project):
    mistakes = {
        'driver="12.99"': "12.99",
        "driver=12.10": "in quotes",
        "driver=[]": "would never run",
        'gpus="2xH101"': "H101",
        "gpu=2": "--gpu=2",
        'fail="cuNothing=2"': "cuNothing",
        "gpus={2}": "not {2}",
        '"12.2"': "only keywords",
    }
    tests = [f"@machine({it})\ndef test_{i}(): pass\n" for i, it in enumerate(mistakes)]
    project.write("".join(tests))
    result = project.pytest()
    for i, words in enumerate(mistakes.values()):
        assert result.outcomes[str(i)] == "error"
        assert words in result.text(str(i))


def test_conditions_are_judged_on_the_machine(project):
    project.write("""
        has_gpu = "CUSEAM_DRIVER" in os.environ
        pytestmark = machine(gpus=2)

        @pytest.mark.skipif(not has_gpu, reason="no GPU")
        def test_runs(): assert count() == 2

        @pytest.mark.skipif(has_gpu, reason="a GPU")
        def test_skips(): pass

        @pytest.mark.parametrize("device", ["cpu"] + ["cuda"] * has_gpu)
        def test_grows(device): pass

        @pytest.mark.parametrize("device", ["cuda" if has_gpu else "cpu"])
        def test_changes(device): pass
    """)
    result = project.pytest()
    assert result.outcomes == {
        "runs": "passed",
        "skips": "skipped",
        "grows[cpu]": "error",
        "changes[cpu]": "error",
    }
    assert "test_grows[cuda], which would never run" in result.text("grows[cpu]")
    assert set(project.pytest("--cuda-options=--gpus=2", "-k", "grows").outcomes.values()) == {
        "passed"
    }


def test_a_marker_that_comes_late_works_or_says_why_not(project):
    hook = """
        def pytest_collection_modifyitems(items):
            items[0].add_marker(machine(driver=["12.2"]))
    """
    project.write(hook, "conftest.py")
    project.write("""
        def test_by_conftest(): assert version() == 12020

        @pytest.fixture
        def marks(request): request.applymarker(machine())
        def test_by_fixture(marks): pass
    """)
    outcomes = project.pytest().outcomes
    assert outcomes == {"by_conftest[driver-12.2]": "passed", "by_fixture": "failure"}


def test_wider_fixtures_are_made_on_each_side_and_ended_in_time(project):
    project.write("""
        @pytest.fixture(scope="module")
        def wide():
            side = os.environ.get("CUSEAM_DRIVER", "here")
            note("up " + side)
            yield
            note("down " + side)

        def test_before(wide): pass

        @machine(driver="12.2")
        def test_marked(wide): pass
    """)
    project.write("def test_after(): note('after')", "test_then.py")
    assert project.pytest().status == 0
    assert project.notes == ["up here", "up 12.2", "down 12.2", "down here", "after"]


def test_findings_and_refused_kernels_fail_a_test_and_skipped_ones_warn(project):
    project.write("""
        @machine(strict=True)
        def test_leaks(): allocate()

        @machine(strict=True, ignore="leaks")
        def test_may_leak(): allocate()

        @machine(kernels="fail")
        def test_ignores_refusal(): launch()

        @machine(kernels="fail", require_kernels=False)
        def test_expects_refusal(): assert launch() != 0

        @machine(kernels="skip")
        def test_skips_kernel(): assert launch() == 0
    """)
    result = project.pytest()
    assert result.outcomes == {
        "leaks": "failure",
        "may_leak": "passed",
        "ignores_refusal": "failure",
        "expects_refusal": "passed",
        "skips_kernel": "passed",
    }
    assert "cuMemAlloc" in result.text("leaks")
    assert "kernel idle" in result.text("ignores_refusal")
    assert any("CuseamWarning" in it and "skipped" in it for it in result.output.splitlines())


def test_a_run_around_it_gives_the_default_driver(project):
    project.write("""
        def test_plain(cuda_machine): assert (count(), cuda_machine.gpus) == (3, "3xH100")

        @machine(gpus=2)
        def test_inherits(): assert (version(), count()) == (12080, 2)

        @machine(driver=["12.2"])
        def test_names(): assert version() == 12020

        @machine()
        @pytest.mark.xfail
        def test_crashes(): crash()
    """)
    options = ["--drivers=12.0,12.8", "--gpus=3", "--jobs=1", "--json"]
    done = project.command("cuseam", "matrix", *options, "--", sys.executable, "-m", "pytest")
    for run, inherits in zip(json.loads(done.stdout)["runs"], ["failed", "passed"], strict=True):
        assert {it["name"].partition("::test_")[2]: it["result"] for it in run["tests"]} == {
            "plain": "passed",
            "inherits": inherits,
            "names[driver-12.2]": "passed",
            "crashes": "skipped",
        }
        assert run["result"] == inherits


def test_a_check_is_an_option_of_the_machine(project):
    project.write("""
        def race():
            allocate()
            memory, streams = ctypes.c_void_p(), [ctypes.c_void_p(), ctypes.c_void_p()]
            cuda().cuMemAlloc_v2(ctypes.byref(memory), ctypes.c_size_t(4))
            for value, stream in enumerate(streams):
                cuda().cuStreamCreate(ctypes.byref(stream), 1)
                cuda().cuMemsetD32Async(memory, value, ctypes.c_size_t(1), stream)
            cuda().cuCtxSynchronize()

        @machine(check="races")
        def test_found(cuda_machine):
            race()
            [found] = cuda_machine.report().races
            assert (found.first.by, found.second.kind) == ("cuMemsetD32Async", "write")

        @machine(check="races", strict=True, ignore="leaks")
        def test_strict(): race()

        @machine(check="races", strict=True, ignore="leaks", suppress=["races:cuMemset*"])
        def test_suppressed(): race()
    """)
    result = project.pytest()
    assert result.outcomes == {"found": "passed", "strict": "failure", "suppressed": "passed"}
    assert "race: write by cuMemsetD32Async" in result.text("strict")
