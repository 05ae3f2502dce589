"""Prints each trial and its outcome, on whichever cuBLAS the machine has."""

import itertools
import os
import signal
import sys

import device
import handle_trials
import lt_trials
import routine_trials


def all_trials():
    return dict(
        itertools.chain(routine_trials.trials(), lt_trials.trials(), handle_trials.trials())
    )


def run_from(trials, output):
    os.dup2(2, 1)  # cuBLAS prints there which argument was illegal.
    device.start()
    routine_trials.handle()
    for name, run in trials:
        signal.alarm(10)
        try:
            said = run()
        except RuntimeError as error:
            said = str(error)
        os.write(output, f"{name}\t{said}\n".encode())
        if device.cuda.cuCtxSynchronize() != 0:
            os._exit(1)
        if "=None" in name:  # A null argument can leave the handle locked.
            break
    os._exit(0)


def main():
    """Runs the trials in a child, and after one that may have harmed it, the rest in another."""
    left = list(all_trials().items())
    while left:
        reader, writer = os.pipe()
        if (child := os.fork()) == 0:
            run_from(left, writer)
        os.close(writer)
        with open(reader) as lines:
            for line in lines:
                print(line, end="", flush=True)
                left.pop(0)
        status = os.waitpid(child, 0)[1]
        if os.WIFSIGNALED(status):
            print(f"{left.pop(0)[0]}\t{signal.Signals(os.WTERMSIG(status)).name}", flush=True)
        elif status != 0:
            sys.exit("a trial failed, or faulted the context")


if __name__ == "__main__":
    main()
