#!/usr/bin/env python3
"""Puts faults into the kernels of copies of real projects, one at a time, and counts those that are reported."""

import argparse
import json
import random
import shlex
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator

from kernel_edits import FAULTS, FORTRAN_SUFFIXES, HIP_SUFFIXES, Kernel, kernels_in, launched_names
from seeding import Edit, copy_of

CODES = {"data-race", "out-of-bounds", "uninitialized-read", "elements-not-covered", "divergent-barrier"}
HARMLESS = Path(__file__).with_name("kernel_faults_harmless.txt").read_text().splitlines()


@dataclass
class Project:
    program: Path
    root: Path
    flags: list[str]
    untouched: dict[Path, Any] = field(default_factory=dict)

    def kernels(self) -> list[Kernel]:
        """Those that the project launches, since no edit of another can make it fail."""
        paths = [path for path in sorted(self.root.rglob("*"))
                 if path.suffix.lower() in FORTRAN_SUFFIXES | HIP_SUFFIXES and path.is_file()]
        launched = {name for path in paths for name in launched_names(path.read_text("latin-1"))}
        return [kernel for path in paths for kernel in kernels_in(path) if kernel.name() in launched]

    def check(self, path: Path) -> Any:
        run = subprocess.run([self.program, "--check", "-j1", "--format", "json", *self.flags, path],
                             cwd=self.root, capture_output=True, check=False)
        if run.returncode not in (0, 1):
            raise SystemExit(f"the check of {path} failed: {run.stderr.decode()}")
        return json.loads(run.stdout)

    def is_sound(self, kernel: Kernel) -> bool:
        """The project builds it, and it has no error or warning to begin with."""
        if kernel.path not in self.untouched:
            self.untouched[kernel.path] = self.check(kernel.path)
        report = self.untouched[kernel.path]
        return (any(entry["line"] in kernel.lines for entry in report["kernels"])
                and not any(found["line"] in kernel.lines for found in warnings(report)))

    def codes_after(self, kernel: Kernel, edit: Edit) -> set[str]:
        """Of the findings that the edit brings."""
        original = kernel.path.read_bytes()
        kernel.path.write_text(edit.applied_to(kernel.path.read_text("latin-1")), "latin-1")
        report = self.check(kernel.path)
        kernel.path.write_bytes(original)
        known = {(found["line"], found["code"]) for found in warnings(self.untouched[kernel.path])}
        return {found["code"] for found in warnings(report) if (found["line"], found["code"]) not in known}


def warnings(report: Any) -> list[Any]:
    return [found for found in report["diagnostics"] if found["severity"] != "note"]


def line_of(kernel: Kernel, edit: Edit) -> int:
    return kernel.code.count("\n", 0, edit.start()) + 1


def is_harmless(kind: str, project: Project, kernel: Kernel, edit: Edit) -> bool:
    entry = f"{kind}: {kernel.path.relative_to(project.root)}:{line_of(kernel, edit)}:"
    return any(line.startswith(entry) for line in HARMLESS)


def trials(kind: str, groups: list[tuple[Project, list[Kernel]]], seed: int) -> Iterator[tuple[Project, Kernel, Edit]]:
    """One from each project in turn, so that the largest does not decide the figure."""
    chance = random.Random(f"{seed} {kind}")
    possible = [[(project, kernel, edit) for kernel in kernels for edit in FAULTS[kind](kernel)
                 if not is_harmless(kind, project, kernel, edit)]
                for project, kernels in groups]
    for each in possible:
        chance.shuffle(each)
    for turn in range(max(map(len, possible))):
        yield from (each[turn] for each in possible if turn < len(each) and each[turn][0].is_sound(each[turn][1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("projects", nargs="+", type=shlex.split, help="a folder, perhaps with options: 'x3d2 --cuda'")
    parser.add_argument("--faults", type=int, default=20, help="of each kind")
    parser.add_argument("--kind", action="append", choices=list(FAULTS))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        program = options.program.resolve()
        projects = [Project(program, copy_of(Path(folder).resolve(), Path(scratch, str(index))), flags)
                    for index, (folder, *flags) in enumerate(options.projects)]
        groups = [(project, project.kernels()) for project in projects]
        for kind in options.kind or FAULTS:
            seeded = reported = 0
            for _, (project, kernel, edit) in zip(range(options.faults), trials(kind, groups, options.seed)):
                seeded += 1
                if project.codes_after(kernel, edit) & CODES:
                    reported += 1
                    continue
                print(f"  missed {kernel.path.relative_to(project.root.parent)}:{line_of(kernel, edit)}: "
                      f"{kernel.code[edit.part]!r} became {edit.new!r}", flush=True)
            print(f"{kind}: {reported} of {seeded} reported", flush=True)


if __name__ == "__main__":
    main()
