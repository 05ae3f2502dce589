"""Findings reach the launcher from wherever the command runs."""

import pytest

STALE = "misuse: cuStreamQuery was given a handle that is stale"

PID_NAMESPACE = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc"]
BUBBLEWRAP = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--unshare-all"]
NOBODY = ["setpriv", "--reuid", "65534", "--regid", "65534", "--clear-groups"]
# As Python's subprocess does for its children.
CLOSING = ["bash", "-c", 'for n in {3..300}; do eval "exec $n>&-"; done; exec "$@"', "bash"]

SANDBOXES = {
    "pid": PID_NAMESPACE,
    "user": ["unshare", "--user"],
    "bubblewrap": BUBBLEWRAP,
    "bubblewrap with its own tmp": [*BUBBLEWRAP, "--tmpfs", "/tmp"],
    "nobody": NOBODY,
    "nobody, no descriptors": [*CLOSING, *NOBODY],
    "pid, no descriptors": [*CLOSING, *PID_NAMESPACE],
    "bubblewrap, no descriptors": [*CLOSING, *BUBBLEWRAP],
}
SEALED = [*CLOSING, *BUBBLEWRAP, "--tmpfs", "/tmp"]


@pytest.fixture(params=SANDBOXES)
def sandbox(request, cuseam):
    cuseam.need(*SANDBOXES[request.param], "true")
    return SANDBOXES[request.param]


@pytest.mark.parametrize(("habit", "finding"), [("stale", STALE), ("leak", "leak: address")])
def test_a_finding_gets_out(cuseam, habits, sandbox, habit, finding):
    done = cuseam.run("run", "--strict", "--", *sandbox, habits, habit)
    assert done.returncode == 1
    assert finding in done.stderr


def test_a_sound_program_passes_in_silence(cuseam, habits, sandbox):
    done = cuseam.run("run", "--strict", "--", *sandbox, habits, "clean")
    assert (done.returncode, done.stderr) == (0, "")


def test_ranks_share_one_machine(cuseam, habits, sandbox):
    done = cuseam.run("run", "--strict", "--", *sandbox, habits, "compete")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_process_out_of_reach_says_so_and_fails_strict(cuseam, habits):
    cuseam.need(*SEALED, "true")
    done = cuseam.run("run", "--strict", "--", *SEALED, habits, "clean")
    assert done.returncode == 1
    assert "cannot reach its run" in done.stderr
    assert cuseam.run("run", "--", *SEALED, habits, "clean").returncode == 0


def test_another_process_with_the_launchers_id_keeps_its_files(cuseam, habits, tmp_path):
    cuseam.need(*PID_NAMESPACE, *PID_NAMESPACE, "true")
    victim = tmp_path / "victim"
    victim.write_text("mine")
    script = 'for n in {3..250}; do eval "exec $n<>\\$0"; done; "$1" stale; true'
    inner = [*PID_NAMESPACE, "bash", "-c", script, victim, habits]
    done = cuseam.run("run", "--strict", "--", *inner, before=PID_NAMESPACE)
    assert victim.read_text() == "mine"
    assert done.returncode == 1
    assert STALE in done.stderr


def test_each_release_of_a_matrix_has_its_own_findings(cuseam, habits):
    cuseam.need(*PID_NAMESPACE, "true")
    script = '[ "$CUSEAM_DRIVER" = 12.1 ] && exec "$0" leak; exec "$0" clean'
    inner = [*CLOSING, *PID_NAMESPACE, "sh", "-c", script, habits]
    done = cuseam.run("matrix", "--strict", "--jobs", "3", "--drivers", "12.0-12.2", "--", *inner)
    assert "12.0, 12.2  passed" in done.stdout
    assert "12.1        failed  exit 0; leaked address reservation" in done.stdout
