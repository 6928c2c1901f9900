"""Times CuPy, to set beside se-bench-array's cuda/2a+3b and cuda/pi."""

import math
import statistics
import time

import cupy


def report(name, count, work, is_right):
    times = 4 if count > 1 << 20 else 200

    def sample():
        start = time.perf_counter()
        for _ in range(times):
            result = work()
        cupy.cuda.get_current_stream().synchronize()
        seconds = (time.perf_counter() - start) / times
        assert is_right(result)
        return seconds

    sample()
    median = statistics.median(sample() for _ in range(15))
    print(f"CuPy {cupy.__version__}: {name} on {count} floats takes {median * 1e6:.1f} us")


def time_combination(count):
    a, b = (cupy.full(count, value, cupy.float32) for value in (1.5, 0.25))
    report("2*a + 3*b", count, lambda: 2 * a + 3 * b, lambda c: c[-1].get() == 2 * 1.5 + 3 * 0.25)


def time_pi(count):
    generator = cupy.random.default_rng(1)
    for name, draw in (("random", cupy.random.random), ("Generator.random", generator.random)):

        def estimate(draw=draw):
            x, y = draw(count, dtype=cupy.float32), draw(count, dtype=cupy.float32)
            return 4 * int(cupy.count_nonzero(x * x + y * y < 1)) / count

        report(f"pi with {name}", count, estimate, lambda pi: abs(pi - math.pi) < 10 / count**0.5)


if __name__ == "__main__":
    time_combination(1 << 28)
    time_pi(100_000)
    time_pi(1 << 24)
