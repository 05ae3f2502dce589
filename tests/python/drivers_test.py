"""--cuda-drivers and --cuda-options."""

import pytest

BOTH = "--cuda-drivers=12.0,12.8"


def test_each_release_collects_and_runs_for_itself(project, workers):
    project.write("""
        VERSION = version()

        @pytest.mark.parametrize("device", range(count()))
        def test_each(device): assert VERSION == 12080

        if VERSION == 12080:
            def test_new(): pass

        @machine(driver="12.2")
        def test_pinned(): assert (VERSION, count()) == (12020, 2)

        @machine(fail="cuMemAlloc=2")
        def test_own(): assert (allocate(), VERSION) == (2, 12000)
    """)
    result = project.pytest(BOTH, "--cuda-options=--gpus 2xA100", "-Werror", *workers)
    assert result.status == 1
    assert result.outcomes == {
        "each[0-driver-12.0]": "failure",
        "each[1-driver-12.0]": "failure",
        "each[0-driver-12.8]": "passed",
        "each[1-driver-12.8]": "passed",
        "new[driver-12.8]": "passed",
        "pinned[driver-12.2]": "passed",
        "own[driver-12.0]": "passed",
        "own[driver-12.8]": "failure",
    }
    assert "assert 12000 == 12080" in result.text("each[0-driver-12.0]")
    assert "3 failed, 5 passed" in result.output


def test_a_module_that_fails_on_one_release_stops_nothing_else(project, workers):
    for name, trouble in {
        "raises": "raise ImportError('too old')",
        "crashes": "print('last words'); crash()",
        "skips": "pytest.skip('too old', allow_module_level=True)",
    }.items():
        project.write(
            f"if version() < 12080: {trouble}\ndef test_{name}(): pass", f"test_{name}.py"
        )
    project.write("def test_fine(): pass")
    result = project.pytest("--cuda-drivers=12.0,12.1,12.8", *workers)
    expected = {f"{it}[driver-12.8]": "passed" for it in ("raises", "crashes", "skips", "fine")}
    for old in ("12.0", "12.1"):
        outcomes = {"raises": "error", "crashes": "error", "skips": "skipped", "fine": "passed"}
        expected |= {f"{name}[driver-{old}]": outcome for name, outcome in outcomes.items()}
    assert (result.status, result.outcomes) == (1, expected)
    assert "SIGSEGV" in result.text("crashes[driver-12.0]")
    assert "last words" in result.text("crashes[driver-12.0]")


def test_a_release_whose_session_cannot_start_is_an_error(project):
    project.write(
        "if os.environ.get('CUSEAM_DRIVER') == '12.0': raise OSError('no')", "conftest.py"
    )
    project.write("def test_a(): pass")
    result = project.pytest(BOTH)
    assert (result.status, sorted(result.outcomes.values())) == (1, ["error", "passed"])
    assert "OSError: no" in result.output


def test_a_releases_tests_share_a_process_and_its_fixtures(project):
    project.write("""
        @pytest.fixture(scope="session")
        def wide():
            note(f"up {version()}")
            yield
            note("down")

        def test_a(wide, tmp_path): (tmp_path / "kept").touch()

        @machine(driver="12.2")
        def test_between(): pass

        def test_b(wide): pass
    """)
    assert project.pytest(BOTH, "--basetemp=temporary").status == 0
    assert project.notes == ["up 12000", "down", "up 12080", "down"]
    assert len(list(project.folder.glob("temporary/cuseam[0-9]*/test_a0/kept"))) == 2


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["-k", "12.8 and not slow"], ["a[1-driver-12.8]", "a[2-driver-12.8]"]),
        (["-m", "slow"], ["b[driver-12.0]", "b[driver-12.8]"]),
        (["-x"], ["a[1-driver-12.0]", "a[2-driver-12.0]"]),
        (["test_suite.py::test_a[2]"], ["a[2-driver-12.0]", "a[2-driver-12.8]"]),
        (["test_suite.py::TestB::test_b[driver-12.8]"], ["b[driver-12.8]"]),
        (
            ["-k", "TestB", "--deselect=test_suite.py::TestB::test_b[driver-12.0]"],
            ["b[driver-12.8]"],
        ),
    ],
    ids=["keyword", "marker", "first failure", "id", "id with release", "deselect"],
)
def test_tests_are_chosen_as_usual(project, words, expected):
    project.write("""
        @pytest.mark.parametrize("n", [1, 2])
        def test_a(n): assert (n, version()) != (2, 12000)

        class TestB:
            @pytest.mark.slow
            def test_b(self): pass
    """)
    assert list(project.pytest(BOTH, *words).outcomes) == expected


def test_the_last_failures_are_remembered_with_their_release(project):
    project.write("def test_a(): assert version() == 12000\ndef test_b(): pass")
    project.pytest(BOTH)
    assert project.pytest(BOTH, "--lf").outcomes == {"a[driver-12.8]": "failure"}
    listed = project.pytest(BOTH, "--collect-only", "-q").output
    assert "test_suite.py::test_b[driver-12.8]\n" in listed and "4 tests collected" in listed


def test_a_conftest_sees_real_tests_and_its_own_options(project):
    hooks = """
        def pytest_addoption(parser): parser.addoption("--floor", type=int)

        def pytest_collection_modifyitems(config, items):
            for item in items:
                if item.function.__name__ == "test_new" and version() < config.option.floor:
                    item.add_marker(pytest.mark.skip)
    """
    project.write(hooks, "conftest.py")
    project.write("def test_new(): pass")
    outcomes = project.pytest(BOTH, "--floor=12040").outcomes
    assert outcomes == {"new[driver-12.0]": "skipped", "new[driver-12.8]": "passed"}


def test_what_a_shared_process_did_wrong_fails_the_run(project):
    project.write("def test_a(): launch()\ndef test_b(): pass")
    result = project.pytest("--cuda-options=--kernels=fail --driver=12.4")
    assert result.status == 1
    assert result.outcomes == {"a[driver-12.4]": "passed", "b[driver-12.4]": "error"}
    assert "kernel idle" in result.text("b[driver-12.4]")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--cuda-drivers=12.99"], "--cuda-drivers: "),
        (["--cuda-drivers="], "--cuda-drivers: "),
        (["--cuda-drivers=12.8-12.0"], "The older release comes first"),
        (["--cuda-options=--gpus 2xH101"], "H101"),
        (["--cuda-options=--nothing"], "unexpected '--nothing'"),
        (["--cuda-options=--fail 'open"], "No closing quotation"),
        ([BOTH, "missing.py"], "missing.py"),
        ([BOTH, "test_suite.py::test_a[driver-12.2]"], "not found on those drivers"),
    ],
)
def test_bad_usage_runs_nothing(project, words, cause):
    project.write("def test_a(): note('ran')")
    result = project.pytest(*words)
    assert (result.status, project.notes) == (pytest.ExitCode.USAGE_ERROR, [])
    assert cause in result.output and "Traceback" not in result.output


def test_the_mask_goes_over_a_fake_and_newer_releases_are_skipped(project):
    project.write(
        "def test_a(cuda_machine): assert (version(), cuda_machine.driver) == (12000, '12.0')"
    )
    under = ["cuseam", "run", "--driver=12.4", "--"]
    result = project.pytest(BOTH, "--cuda-options=--on-gpu --skip-newer", "-rs", under=under)
    assert (result.status, sorted(result.outcomes.values())) == (0, ["passed", "skipped"])
    assert "12.8 is newer than this machine's driver" in result.output


def test_coverage_joins_the_releases(project, workers):
    source = "def f(old):\n    if old:\n        return 1\n    return 2\n"
    (project.folder / "product.py").write_text(source)
    project.write("import product\ndef test_a(): product.f(version() == 12000)")
    result = project.pytest(BOTH, "--cov=product", "--cov-fail-under=100", *workers)
    assert result.status == 0 and "Total coverage: 100.00%" in result.output
    assert [it.name for it in project.folder.glob(".coverage*")] == [".coverage"]


def test_xdists_groups_stay_together(project):
    project.write("""
        @pytest.mark.xdist_group("port")
        @pytest.mark.parametrize("n", range(4))
        def test_a(n, worker_id): note(worker_id)
    """)
    assert project.pytest(BOTH, "-n2", "--dist=loadgroup").status == 0
    assert project.notes in (["gw0"] * 8, ["gw1"] * 8)
