#!/usr/bin/env python3
"""Draws the manual's chart: ./build.sh bench | benchmarks/chart.py > docs/performance.svg"""

import math
import re
import sys
from html import escape
from typing import Iterable

# A bar for each of these benchmarks, against its first baseline.
BARS: dict[str, str] = {
    "cuda/batch/loop-of-7/same": "plain launches in a loop, against cuLaunchKernel",
    "cuda/launch/completed": "one unbatched launch, against cuLaunchKernel",
    "opencl/launch-one-new": "one OpenCL launch, against set and enqueue",
    "cuda/graph/chain": "a graph of 500 kernels, against launches",
    "cuda/graph/dependent-chain": "the same, with dependent launch",
    "cuda/graph-of-500/1024": "a graph of 500 array expressions",
    "cuda/pool/allocate-free": "allocate and free, against cuMemAllocAsync",
    "cuda/copy/synchronous/h2d/268435456": "256 MiB pageable up, against cudaMemcpy",
    "cuda/copy/synchronous/d2h/268435456": "256 MiB pageable down, against cudaMemcpy",
    "cuda/a+b/268435456": "a + b, against a hand-written kernel",
    "cuda/sum/268435456": "sum, against CUB",
    "host/tiny-launches/1024": "tiny host launches, against OpenMP",
    "host/saxpy/2^25": "host saxpy, against OpenMP",
}
RESULT = re.compile(r"(\S+) +ours .*?, our (speed|time) ([0-9.]+)x")
TICKS = (0.5, 1, 2, 5, 10, 20, 50)
LEFT, PLOT_WIDTH, TOP, ROW = 320, 420, 40, 26


def read_speeds(lines: Iterable[str]) -> dict[str, float]:
    """Each benchmark's speed, as a multiple of its first baseline's."""
    matches = (match for line in lines if (match := RESULT.match(line)))
    return {m[1]: float(m[3]) if m[2] == "speed" else 1 / float(m[3]) for m in matches}


def place(speed: float) -> float:
    share = math.log(speed / TICKS[0]) / math.log(TICKS[-1] / TICKS[0])
    return LEFT + PLOT_WIDTH * min(max(share, 0), 1)


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def draw(bars: list[tuple[str, float]]) -> list[str]:
    bottom = TOP + ROW * len(bars)
    width, height = LEFT + PLOT_WIDTH + 50, bottom + 30
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="13">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        text(LEFT + PLOT_WIDTH / 2, 22, "middle", "Speed, as a multiple of the baseline's"),
    ]
    for tick in TICKS:
        colour = "#444" if tick == 1 else "#ddd"
        parts.append(f'<path d="M{place(tick):.0f} {TOP}V{bottom}" stroke="{colour}"/>')
        parts.append(text(place(tick), bottom + 18, "middle", f"{tick:g}x"))
    for row, (label, speed) in enumerate(bars):
        y = TOP + ROW * row
        start, end = sorted((place(1), place(speed)))
        parts.append(text(LEFT - 10, y + 17, "end", label))
        parts.append(f'<rect x="{start:.1f}" y="{y + 5}" width="{end - start:.1f}" height="16" '
                     'fill="#2b6cb0"/>')
        parts.append(text(end + 6, y + 17, "start", f"{speed:.2f}x" if speed < 2 else f"{speed:.1f}x"))
    return [*parts, "</svg>"]


def main() -> None:
    speeds = read_speeds(sys.stdin)
    bars = [(label, speeds[name]) for name, label in BARS.items() if name in speeds]
    if not bars:
        sys.exit("chart.py: the input has none of the charted results; pipe ./build.sh bench into it")
    print("\n".join(draw(bars)))


if __name__ == "__main__":
    main()
