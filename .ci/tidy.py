#!/usr/bin/env python3
"""tidy.py BUILD_FOLDER FILE...: clang-tidy, with clang's own warnings, on each file that is built.

Most of clang-tidy's time goes on the standard library's and GoogleTest's headers. So files with the
same flags are included in one translation unit, which pays for those once. Files that do not compile
together, as when two have a private helper of one name, are split up again.
"""

import json
import math
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CONFIG = Path(__file__).resolve().parent.parent / ".clang-tidy"
BATCH_SIZE = 24


def get_flags(entry):
    """The entry's flags, less its input, its output, what only GCC knows and what only changes code."""
    unwanted = r" -o \S+ -c .*$| -Wno-restrict| -D\w+_EXPORTS\b| -O\d| -fPI[CE]| -fno-plt| -fvisibility\S*"
    command = re.sub(unwanted, "", entry["command"])
    return (*shlex.split(command)[1:], "-Wno-unknown-warning-option", "-Wno-unused-command-line-argument")


def get_sources(entry):
    """The entry's file, or those that SE_UNITY_BUILD merged into it."""
    file = Path(entry["file"])
    merged = re.findall(r'#include "(.*)"', file.read_text()) if file.parent.name == "Unity" else [file]
    return {Path(name).resolve() for name in merged}


def reads_llvm(flags):
    return any(flag.endswith("/se-compile.embedded") for flag in flags)


def get_company(file, flags):
    """Only files with the same answer share a unit. Two programs, or two plugins, never could."""
    if reads_llvm(flags):
        return None
    return file.parent if re.search(r"^int main\(|\bseGetPlugin\(", file.read_text(), re.MULTILINE) else None


def run(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def write_unit(files, scratch):
    with tempfile.NamedTemporaryFile("w", suffix=files[0].suffix, dir=scratch, delete=False) as unit:
        unit.writelines(f'#include "{file}" // NOLINT\n' for file in files)
    return unit.name


def find_clashes(files, flags, scratch):
    """The files that do not compile after those before them."""
    result = run("clang", "-fsyntax-only", "-ferror-limit=0", write_unit(files, scratch), *flags)
    if result.returncode == 0:
        return []
    # The unit's line number tells which file was being read.
    lines = re.findall(r"^In file included from \S+/tmp\w+\.\w+:(\d+):\n(?:In file.*\n)*.*error: ",
                       result.stdout, re.MULTILINE)
    clashes = [files[int(line) - 1] for line in sorted(set(lines), key=int)]
    return clashes if 0 < len(clashes) < len(files) else files[len(files) // 2:]


def check(files, flags, scratch):
    """What clang-tidy has against these files, as text."""
    apart = []
    while len(files) > 1 and (clashes := find_clashes(files, flags, scratch)):
        apart += clashes
        files = [file for file in files if file not in clashes]
    unit = write_unit(files, scratch) if len(files) > 1 else str(files[0])
    result = run("clang-tidy", "--quiet", f"--config-file={CONFIG}", unit, "--", *flags)
    findings = result.stdout if result.returncode else ""
    folders = sorted({file.parent for file in files})
    if findings and len(folders) > 1 and not reads_llvm(flags):  # They may come only of mixing folders.
        findings = "".join(check([file for file in files if file.parent == folder], flags, scratch)
                           for folder in folders)
    return findings + (check(apart, flags, scratch) if apart else "")


def main(build, *names):
    wanted = {Path(name).resolve() for name in names}
    os.chdir(build)
    unbuilt = {file for file in wanted if file.suffix in (".c", ".cpp")}
    groups = defaultdict(list)
    for entry in json.loads(Path("compile_commands.json").read_text()):
        for file in get_sources(entry) & unbuilt:
            unbuilt.remove(file)
            flags = get_flags(entry)
            groups[get_company(file, flags), file.suffix, flags].append(file)

    batches = []
    for (_, _, flags), files in groups.items():
        # Clang's and LLVM's headers cost far more than all the code that reads them.
        count = 1 if reads_llvm(flags) else math.ceil(len(files) / BATCH_SIZE)
        size = math.ceil(len(files) / count)
        batches += [(sorted(files)[start:start + size], flags) for start in range(0, len(files), size)]
    batches.sort(key=lambda batch: -len(batch[0]))

    with tempfile.TemporaryDirectory() as scratch:
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            findings = "".join(pool.map(lambda batch: check(*batch, scratch), batches))
    print(findings, end="")
    for file in sorted(unbuilt):
        print(f"not built, so not given to clang-tidy: {file}")
    print(f"clang-tidy read {sum(map(len, groups.values()))} source files and their headers")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
