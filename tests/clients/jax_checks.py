"""JAX with its CUDA plug-in computes on the CPU only where it would without cuseam."""

import os
import subprocess
import sys
import unittest


def compute(platforms, *options):
    command = [os.environ["CUSEAM"], "run", *options, "--", sys.executable, "-c"]
    command.append("import jax; print(jax.numpy.ones(4).sum().device.platform)")
    variables = os.environ | {"JAX_PLATFORMS": platforms}
    return subprocess.run(command, env=variables, capture_output=True, text=True, check=False)


class JaxTest(unittest.TestCase):
    def test_fails_where_it_would_have_used_a_gpu(self):
        for platforms in "", "cuda,cpu":
            ended = compute(platforms)
            self.assertEqual((ended.returncode, ended.stdout), (1, ""))
            self.assertIn("JAX cannot use the fake's GPUs", ended.stderr)

    def test_uses_the_cpu_if_it_is_asked_to_or_there_is_no_gpu(self):
        for ended in compute("cpu"), compute("", "--gpus", "0"):
            self.assertEqual(ended.stdout, "cpu\n", ended.stderr)


if __name__ == "__main__":
    unittest.main()
