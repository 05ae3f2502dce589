"""time_training.py LAUNCHER...: a training step's time under a launcher, over that without it.

Processes differ by more than the mask costs, and so do moments and cores. So several of each kind
take short turns on the same cores.
"""

import contextlib
import pathlib
import statistics
import subprocess
import sys

PAIRS = 12
WARMING_ROUNDS = 3
ROUNDS = 25
CLIENT = [sys.executable, str(pathlib.Path(__file__).with_name("pytorch_client.py")), "serve"]


def take_turn(client: "subprocess.Popen[str]") -> float:
    print(file=client.stdin, flush=True)
    return float(client.stdout.readline())


def main() -> None:
    with contextlib.ExitStack() as stack:
        clients = [
            stack.enter_context(
                subprocess.Popen(
                    launcher + CLIENT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
                )
            )
            for launcher in [sys.argv[1:], []] * PAIRS
        ]
        rounds = [[take_turn(client) for client in clients] for _ in range(WARMING_ROUNDS + ROUNDS)]
    medians = [
        statistics.median(times) / 10 for times in zip(*rounds[WARMING_ROUNDS:], strict=True)
    ]
    masked, bare = medians[0::2], medians[1::2]
    print(statistics.median(masked) / statistics.median(bare))
    for name, steps in ("masked", masked), ("bare", bare):
        print(f"  {name}:", *(f"{step * 1e6:.0f}" for step in steps), "us", file=sys.stderr)


if __name__ == "__main__":
    main()
