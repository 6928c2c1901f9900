"""Times CuPy's 2*a + 3*b on 2^28 floats, to set beside se-bench-array's cuda/2a+3b."""

import statistics
import time

import cupy

COUNT = 1 << 28
TIMES = 4


def sample(a, b):
    start = time.perf_counter()
    for _ in range(TIMES):
        c = 2 * a + 3 * b
    cupy.cuda.get_current_stream().synchronize()
    seconds = (time.perf_counter() - start) / TIMES
    assert c[-1].get() == 2 * 1.5 + 3 * 0.25
    return seconds


if __name__ == "__main__":
    inputs = [cupy.full(COUNT, value, cupy.float32) for value in (1.5, 0.25)]
    sample(*inputs)
    median = statistics.median(sample(*inputs) for _ in range(15))
    print(f"CuPy {cupy.__version__}: 2*a + 3*b on {COUNT} floats takes {median * 1e3:.3f} ms")
