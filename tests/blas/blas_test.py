"""cuBLAS on the fake, against NumPy and against what NVIDIA's own did. Run it under cuseam."""

import collections
import ctypes
import itertools
import pathlib
import subprocess
import sys
import unittest

import comparison
import device
import handle_trials
import lt_trials
import numpy as np
import routine_trials
from device import BEFORE, Buffer, Pointer, Size, blas, cuda, decode, must, scalar

HERE = pathlib.Path(__file__).parent
ALPHA, BETA = 2 + 1j, -1 + 1j


def setUpModule():
    device.start()


def matrix(buffer, rows, columns, lead, start=0, when="first"):
    values = decode(buffer.first if when == "first" else buffer.now(), buffer.form)
    return values[BEFORE + start + np.arange(rows)[:, None] + lead * np.arange(columns)]


def operand(buffer, rows, columns, transform, lead=16, start=0):
    if transform == 0:
        return matrix(buffer, rows, columns, lead, start)
    stored = matrix(buffer, columns, rows, lead, start).T
    return stored.conj() if transform == 2 else stored


def vector(buffer, length, step, when="first"):
    return matrix(buffer, 1, length, abs(step), when=when)[0, :: np.sign(step)]


def run(name, form, **given):
    """Calls a routine as its trials do. Gives its buffers, alpha and beta."""
    rows = routine_trials.ROUTINES
    spelled = {it: row[2] for row in rows for it in routine_trials.names_of(row)}
    parameters = (spelled | routine_trials.TYPED_ROUTINES)[name.removesuffix("_64")]
    buffers = []
    must(routine_trials.call(name, parameters, {"type": form} | given, buffers))
    must(cuda.cuCtxSynchronize())
    factors = [it if form.startswith("C") else it.real for it in (ALPHA, BETA)]
    return {it.name: it for it in buffers}, *factors


def run_alone(program):
    command = [sys.executable, "-B", "-c", program]
    return subprocess.run(command, cwd=HERE, capture_output=True, text=True, check=True)


class Recorded(unittest.TestCase):
    def test_every_trial_agrees_with_nvidias_but_for_the_documented_differences(self):
        output = subprocess.check_output(
            [sys.executable, "-B", HERE / "record.py"], text=True, stderr=subprocess.DEVNULL
        )
        here = dict(it.split("\t") for it in output.splitlines())
        self.assertEqual([it for it in here if here[it].startswith(("SIG", "a call"))], [])
        recording = (HERE / "recordings/cublas-13.1.tsv").read_text()
        recorded = dict(it.split("\t") for it in recording.splitlines())
        self.assertEqual(list(here), list(recorded))
        kinds = {it: comparison.kind_of(it, recorded[it], here[it]) for it in here}
        self.assertEqual([(it, recorded[it], here[it]) for it in here if kinds[it] == "wrong"], [])
        manual = (HERE / "../../docs/cublas.md").read_text()
        for kind, count in collections.Counter(kinds.values()).items():
            self.assertIn(f"| {kind.capitalize()} | {count:,} |", manual)


class Routines(unittest.TestCase):
    def each(self, letters="SDCZ", **choices):
        for letter, *values in itertools.product(letters, *choices.values()):
            given = dict(zip(choices, values, strict=True))
            yield letter, routine_trials.LETTERS[letter], given

    def check(self, actual, expected, case):
        np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5, err_msg=str(case))

    def test_gemm_writes_only_its_result(self):
        for letter, form, given in self.each("SDCZH", transa=(0, 1, 2), transb=(0, 1, 2)):
            name = letter + ("gemm" if letter == "H" else "gemm_v2")
            it, alpha, beta = run(name, form, on_device=given["transa"] % 2, **given)
            product = operand(it["A"], 8, 12, given["transa"]) @ operand(
                it["B"], 12, 4, given["transb"]
            )
            expected = matrix(it["C"], 16, 5, 16)
            expected[:8, :4] = alpha * product + beta * expected[:8, :4]
            self.check(matrix(it["C"], 16, 5, 16, when="now"), expected, (letter, given))

    def test_batches(self):
        # The array of pointers has the matrices last first.
        for name, starts in (
            ("SgemmStridedBatched_64", (0, 256, 512)),
            ("SgemmBatched", (768, 512, 256)),
        ):
            it, alpha, beta = run(name, "32F")
            for at in starts:
                product = matrix(it["A"], 8, 12, 16, at) @ matrix(it["B"], 12, 4, 16, at)
                expected = alpha * product + beta * matrix(it["C"], 8, 4, 16, at)
                self.check(matrix(it["C"], 8, 4, 16, at, "now"), expected, name)

    def test_mixed_types(self):
        for inputs, output, compute in (
            ("16BF", "16BF", "32F"),
            ("16F", "32F", "32F"),
            ("8I", "32I", "32I"),
        ):
            it, alpha, beta = run(
                "GemmEx", inputs, CType=output, alphaType=compute, compute=compute
            )
            product = matrix(it["A"], 8, 12, 16) @ matrix(it["B"], 12, 4, 16)
            expected = alpha * product + beta * matrix(it["C"], 8, 4, 16)
            self.check(matrix(it["C"], 8, 4, 16, when="now"), expected, inputs)

    def test_a_factor_of_zero_hides_a_nan(self):
        it, alpha, _ = run("Sgemm_v2", "32F", beta=0, nan="C")
        product = matrix(it["A"], 8, 12, 16) @ matrix(it["B"], 12, 4, 16)
        self.check(matrix(it["C"], 8, 4, 16, when="now"), alpha * product, "beta")
        it, _, beta = run("Sgemm_v2", "32F", alpha=0, nan="A")
        self.check(matrix(it["C"], 8, 4, 16, when="now"), beta * matrix(it["C"], 8, 4, 16), "alpha")

    def test_tensor_cores_round_their_inputs(self):
        value = 1 + 2**-8 + 2**-10 + 2**-13
        kept = {0: value, 3: 1 + 2**-8 + 2**-10}
        for math_mode, expected in kept.items():
            self.assertEqual(routine_trials.rounding(value, None, math_mode), f"0 {expected.hex()}")
        self.assertEqual(routine_trials.rounding(value, "32F_FAST_16BF", 0), f"0 {kept[3].hex()}")

    def test_gemv_and_ger(self):
        for letter, form, given in self.each(transa=(0, 1, 2), incx=(1, -2), incy=(3, -2)):
            rows, columns = (4, 8) if given["transa"] else (8, 4)
            it, alpha, beta = run(letter + "gemv_v2", form, **given)
            product = operand(it["A"], rows, columns, given["transa"]) @ vector(
                it["x"], columns, given["incx"]
            )
            expected = alpha * product + beta * vector(it["y"], rows, given["incy"])
            self.check(vector(it["y"], rows, given["incy"], "now"), expected, (letter, given))
        it, alpha, _ = run("Zgerc_v2", "C64F", incx=-2)
        outer = np.outer(vector(it["x"], 8, -2), vector(it["B"], 4, 1).conj())
        self.check(
            matrix(it["C"], 8, 4, 16, when="now"), alpha * outer + matrix(it["C"], 8, 4, 16), "ger"
        )

    def test_syrk_writes_one_triangle(self):
        for letter, form, given in self.each(uplo=(0, 1), transa=(0, 1)):
            it, alpha, beta = run(letter + "syrk_v2", form, **given)
            a, c = operand(it["A"], 8, 12, given["transa"]), matrix(it["C"], 8, 8, 16)
            written = (np.triu if given["uplo"] else np.tril)(np.ones((8, 8), bool))
            expected = np.where(written, alpha * a @ a.T + beta * c, c)
            self.check(matrix(it["C"], 8, 8, 16, when="now"), expected, (letter, given))

    def test_trsm(self):
        for letter, form, given in self.each(
            "DZ", side=(0, 1), uplo=(0, 1), transa=(0, 1, 2), diag=(0, 1)
        ):
            it, alpha, _ = run(letter + "trsm_v2", form, **given)
            order = 4 if given["side"] else 8
            a = (np.triu if given["uplo"] else np.tril)(matrix(it["T"], order, order, 16))
            if given["diag"]:
                np.fill_diagonal(a, 1)
            a = [a, a.T, a.conj().T][given["transa"]]
            x = matrix(it["C"], 8, 4, 16, when="now")
            self.check(
                x @ a if given["side"] else a @ x,
                alpha * matrix(it["C"], 8, 4, 16),
                (letter, given),
            )

    def test_sbmv(self):
        for uplo in 0, 1:
            it, alpha, beta = run("Dsbmv_v2", "64F", uplo=uplo)
            bands = matrix(it["A"], 5, 8, 16)
            a = np.zeros((8, 8), complex)
            for low, high in itertools.combinations_with_replacement(range(8), 2):
                if high - low <= 4:
                    a[low, high] = a[high, low] = (
                        bands[4 + low - high, high] if uplo else bands[high - low, low]
                    )
            expected = alpha * a @ vector(it["x"], 8, 1) + beta * vector(it["y"], 8, 1)
            self.check(vector(it["y"], 8, 1, "now"), expected, uplo)

    def test_geam_and_dgmm(self):
        for letter, form, given in self.each(transa=(0, 2), transb=(0, 1)):
            it, alpha, beta = run(letter + "geam", form, **given)
            expected = alpha * operand(it["A"], 8, 4, given["transa"]) + beta * operand(
                it["B"], 8, 4, given["transb"]
            )
            self.check(matrix(it["C"], 8, 4, 16, when="now"), expected, (letter, given))
        for side in 0, 1:
            it, _, _ = run("Cdgmm", "C32F", side=side, incx=-2)
            a, x = matrix(it["A"], 8, 4, 16), np.diag(vector(it["x"], 4 if side else 8, -2))
            self.check(matrix(it["C"], 8, 4, 16, when="now"), a @ x if side else x @ a, side)

    def test_updates_of_vectors(self):
        for letter, form, _ in self.each():
            it, alpha, _ = run(letter + "axpy_v2", form, incx=-2, incy=3)
            expected = alpha * vector(it["x"], 4, -2) + vector(it["y"], 4, 3)
            self.check(vector(it["y"], 4, 3, "now"), expected, letter)
            it, alpha, _ = run(letter + "scal_v2", form, incy=3)
            self.check(vector(it["y"], 4, 3, "now"), alpha * vector(it["y"], 4, 3), letter)
            it, _, _ = run(letter + "swap_v2", form, incz=-2)
            self.check(vector(it["y"], 4, 1, "now"), vector(it["z"], 4, -2), letter)
            self.check(vector(it["z"], 4, -2, "now"), vector(it["y"], 4, 1), letter)

    def test_a_vector_longer_than_one_piece(self):
        it, _, _ = run("Zdotc_v2", "C64F", n=7000, incx=-1)
        expected = np.vdot(vector(it["x"], 7000, -1), vector(it["y"], 7000, 1))
        self.check(vector(it["result"], 1, 1, "now"), [expected], "dot")

    def test_a_product_that_threads_share(self):
        a, b = (
            np.random.default_rng(it).integers(-2, 3, (301, 301)).astype(np.float32)
            for it in (1, 2)
        )
        c, pointers = np.empty_like(a), [Pointer(), Pointer(), Pointer()]
        for pointer, values in zip(pointers, (a, b, c), strict=True):
            must(cuda.cuMemAlloc_v2(ctypes.byref(pointer), Size(a.nbytes)))
            must(blas.cublasSetMatrix(301, 301, 4, values.ctypes, 301, pointer, 301))
        one, zero = scalar("alpha", 1, "32F", False), scalar("beta", 0, "32F", False)
        handle = routine_trials.handle()
        must(blas.cublasSetPointerMode_v2(handle, 0))
        must(
            blas.cublasSgemm_v2(
                handle,
                1,
                0,
                301,
                301,
                301,
                one,
                pointers[0],
                301,
                pointers[1],
                301,
                zero,
                pointers[2],
                301,
            )
        )
        must(blas.cublasGetMatrix(301, 301, 4, pointers[2], 301, c.ctypes, 301))
        np.testing.assert_array_equal(c.T, a @ b.T)

    def test_documented_mistakes_are_refused(self):
        mistakes = [({"m": -1}, 7), ({"lda": 7}, 7), ({"transb": 9}, 7), ({"alpha": None}, 7)]
        mistakes += [({"handle": None}, 1), ({"CType": "64F"}, 15), ({"compute": "16F"}, 15)]
        for changes, status in mistakes:
            given = {"type": "32F", "compute": "32F"} | changes
            parameters = routine_trials.TYPED_ROUTINES["GemmEx"]
            self.assertEqual(routine_trials.call("GemmEx", parameters, given, []), status, changes)


def gelu(x):
    return x * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))) / 2


class Lt(unittest.TestCase):
    def multiply(self, **given):
        """Gives the buffers, a * b, and the result with no epilogue."""
        search, count, status, buffers = lt_trials.multiply(given)
        self.assertEqual((search, count, status), (0, 1, 0))
        must(cuda.cuCtxSynchronize())
        it = {each.name: each for each in buffers}
        a = operand(it["A"], 16, 48, given.get("transA", 0), 48 if given.get("transA") else 16)
        b = operand(it["B"], 48, 32, given.get("transB", 0), 32 if given.get("transB") else 48)
        return it, a, b, (0.5 * a @ b - matrix(it["C"], 16, 32, 16)).real

    def check(self, buffer, expected, lead=16):
        expected = expected.reshape(len(expected), -1)
        actual = matrix(buffer, *expected.shape, lead, when="now")
        np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-4)

    def test_by_rows(self):
        it, *_ = self.multiply(order=1, searched=1)
        product = matrix(it["B"], 32, 48, 32) @ matrix(it["A"], 48, 16, 48)
        self.check(it["D"], 0.5 * product - matrix(it["C"], 32, 16, 32), 32)

    def test_activations_and_what_they_save(self):
        it, _, _, plain = self.multiply(epilogue="GELU_AUX_BIAS")
        biased = plain + vector(it["bias"], 16, 1).real[:, None]
        self.check(it["D"], gelu(biased))
        self.check(it["aux"], biased, 24)
        it, _, _, plain = self.multiply(epilogue="RELU_AUX")
        self.check(it["D"], np.maximum(plain, 0))
        self.check(it["aux"], np.packbits(plain >= 0, 0, "little").view(np.int8))

    def test_gradients(self):
        it, _, _, plain = self.multiply(epilogue="DRELU_BGRAD")
        mask = np.unpackbits(
            matrix(it["aux"], 2, 32, 16).real.astype(np.int8).view(np.uint8), 0, bitorder="little"
        )
        self.check(it["D"], plain * mask)
        self.check(it["bias"], (plain * mask).sum(1))
        it, _, _, plain = self.multiply(epilogue="DGELU")
        saved = matrix(it["aux"], 16, 32, 24).real
        self.check(it["D"], plain * (gelu(saved + 1e-6) - gelu(saved - 1e-6)) / 2e-6)
        it, a, _, _ = self.multiply(epilogue="BGRADA")
        self.check(it["bias"], a.sum(1))
        it, _, b, _ = self.multiply(epilogue="BGRADB", transB=1)
        self.check(it["bias"], b.sum(0))

    def test_scales_of_8_bit_floats(self):
        types = {"A": "E4M3", "C": "16BF", "transA": 1, "beta": 0}
        it, a, b, _ = self.multiply(**types, D="E4M3", scaleA=(2,), scaleD=(64,), amaxD=(900,))
        actual = matrix(it["D"], 16, 32, 16, when="now").real
        np.testing.assert_allclose(actual, np.clip(64 * (a @ b).real, -448, 448), rtol=1 / 16)
        self.check(it["amaxD"], np.abs(a @ b).max(keepdims=True))
        it, a, b, _ = self.multiply(**types, scaleA=(1, 2), scaleB=(1, 4), outer=(31, 32))
        self.check(
            it["D"],
            0.5 * a @ b * np.outer(vector(it["scaleA"], 16, 1), vector(it["scaleB"], 32, 1)),
        )

    def test_an_algorithm_needs_the_alignment_that_its_search_was_promised(self):
        self.assertEqual(lt_trials.multiply({"A": "16F", "offsetA": 1})[2], 0)
        self.assertEqual(lt_trials.multiply({"A": "16F", "offsetA": 1, "searched": 1})[2], 15)


class Streams(unittest.TestCase):
    def test_work_waits_for_its_stream_and_reads_a_device_scalar_only_then(self):
        stream, handle = Pointer(), routine_trials.handle()
        flag, y = Buffer("flag", "32I", (0,)), Buffer("y", "32F")
        alpha = scalar("alpha", 2, "32F", True)
        must(cuda.cuStreamCreate(ctypes.byref(stream), 1))
        must(cuda.cuStreamWaitValue32_v2(stream, flag.at(), 1, 1))
        must(blas.cublasSetPointerMode_v2(handle, 1))
        must(blas.cublasSetStream_v2(handle, stream))
        must(blas.cublasSscal_v2(handle, 4, alpha, y.at(), 1))
        must(blas.cublasSetStream_v2(handle, None))
        self.assertEqual(y.change(), "")
        scalar("alpha", 3, "32F", True)
        must(cuda.cuMemsetD32_v2(flag.at(), 1, Size(1)))
        must(cuda.cuStreamSynchronize(stream))
        np.testing.assert_array_equal(vector(y, 4, 1, "now"), 3 * vector(y, 4, 1))

    def test_a_graph_runs_its_product_at_each_launch(self):
        said = handle_trials.capture("Saxpy_v2", "n alpha x incx y incy", 0)
        once = run("Saxpy_v2", "32F", alpha=4)[0]["y"].change()
        self.assertEqual(said, f"0 end 0 then 0{once}")

    def test_a_matrix_that_leaves_its_allocation_faults(self):
        program = (
            "import device, routine_trials as r; device.start();"
            "r.call('Sgemm_v2', r.PRODUCT, {'type': '32F', 'ldb': 2**14}, []);"
            "print(device.cuda.cuCtxSynchronize())"
        )
        ended = run_alone(program)
        self.assertEqual(ended.stdout, "700\n")
        self.assertRegex(
            ended.stderr, "cublasSgemm_v2 faulted: .* go past the end of their allocation"
        )

    def test_what_is_not_modelled_says_so(self):
        program = "import device; print(device.blas.cublasSgetrfBatched())"
        ended = run_alone(program)
        self.assertEqual(ended.stdout, "15\n")
        self.assertIn("cublasSgetrfBatched is not modelled", ended.stderr)


if __name__ == "__main__":
    unittest.main()
