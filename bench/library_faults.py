#!/usr/bin/env python3
"""Puts faults into the library calls of copies of real projects, and counts those that are reported."""

import argparse
import json
import random
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Iterator, Sequence

from library_calls import FAULTS, Call, library_calls
from seeding import Edit, Finding, copy_of


@dataclass
class Trial:
    kind: str
    call: Call
    edit: Edit

    def is_local(self) -> bool:
        """An edit of a declaration may cause findings in other calls, so it is the only one in its file."""
        return self.edit.start() >= int(self.call.name.start)


@dataclass
class Project:
    program: Path
    root: Path
    flags: list[str]

    def findings(self, edits: Iterable[tuple[Call, Edit]]) -> set[Finding]:
        """The errors and warnings in the files of the calls, with the edits made."""
        originals: dict[Path, str] = {}
        texts: dict[Path, str] = {}
        for call, edit in sorted(edits, key=lambda pair: -pair[1].start()):
            originals[call.path] = call.text
            texts[call.path] = edit.applied_to(texts.get(call.path, call.text))
        if not texts:
            return set()
        for path, text in texts.items():
            path.write_text(text, "latin-1")
        run = subprocess.run([self.program, "--check", "--no-compile", "--format", "json", *self.flags, *texts],
                             cwd=self.root, capture_output=True, check=False)
        for path, text in originals.items():
            path.write_text(text, "latin-1")
        if run.returncode not in (0, 1):
            raise SystemExit(f"the check of {self.root.name} failed: {run.stderr.decode()}")
        return {(self.root / found["file"], found["line"], found["code"])
                for found in json.loads(run.stdout)["diagnostics"] if found["severity"] in ("error", "warning")}

    def compiled(self, calls: list[Call]) -> list[Call]:
        """Those that some configuration compiles: a stray parenthesis there is a syntax error."""
        found = self.findings((call, Edit(slice(call.name.stop, call.name.stop), ")")) for call in calls)
        return [call for call in calls if "syntax-error" in codes_at(call, found)]

    def missed(self, trials: list[Trial]) -> Iterator[Trial]:
        before = self.findings((trial.call, Edit(slice(0, 0), "")) for trial in trials)
        for batch in batches(trials):
            new = self.findings((trial.call, trial.edit) for trial in batch) - before
            yield from (trial for trial in batch if not codes_at(trial.call, new) - {"syntax-error"})


def codes_at(call: Call, findings: set[Finding]) -> set[str]:
    lines = call.lines()
    return {code for path, line, code in findings if path == call.path and line in lines}


def batches(trials: list[Trial]) -> list[list[Trial]]:
    """Groups of trials that one run can judge, since a finding for one cannot be taken for another's."""
    def clash(one: Trial, other: Trial) -> bool:
        return one.call.path == other.call.path and (
            not one.is_local() or not other.is_local() or bool(set(one.call.lines()) & set(other.call.lines())))

    groups: list[list[Trial]] = []
    for trial in trials:
        if group := next((group for group in groups if not any(clash(trial, other) for other in group)), None):
            group.append(trial)
        else:
            groups.append([trial])
    return groups


def choose(kind: str, groups: Sequence[list[Call]], count: int, seed: int) -> list[Trial]:
    """One from each project in turn, so that the largest does not decide the figure."""
    chance = random.Random(f"{seed} {kind}")
    possible = [[Trial(kind, call, edit) for call in chance.sample(calls, len(calls))
                 if (edit := FAULTS[kind](call, chance))] for calls in groups]
    return [trials[turn] for turn in range(count) for trials in possible if turn < len(trials)][:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("projects", nargs="+", type=shlex.split, help="a folder, perhaps with options: 'q-e -D__CUDA'")
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    program, count = options.program.resolve(), options.faults // len(FAULTS)
    with tempfile.TemporaryDirectory() as scratch:
        projects = [Project(program, copy_of(Path(folder).resolve(), Path(scratch, str(index))), flags)
                    for index, (folder, *flags) in enumerate(options.projects)]
        groups = []
        for project in projects:
            calls = library_calls(project.root)
            groups.append(project.compiled(calls))
            print(f"{project.root.name}: {len(calls)} library calls, {len(groups[-1])} of them compiled", flush=True)
        trials = [trial for kind in FAULTS for trial in choose(kind, groups, count, options.seed)]
        missed = []
        for project in projects:
            for trial in project.missed([trial for trial in trials if trial.call.path.is_relative_to(project.root)]):
                missed.append(trial)
                call, edit = trial.call, trial.edit
                print(f"missed {trial.kind}: {call.path.relative_to(project.root.parent)}:{call.lines()[0]}: "
                      f"in {call.text[call.name]}, {call.text[edit.part]!r} became {edit.new!r}")
    for kind in FAULTS:
        seeded = sum(trial.kind == kind for trial in trials)
        print(f"{kind}: {seeded - sum(trial.kind == kind for trial in missed)} of {seeded} reported")
    print(f"in all: {len(trials) - len(missed)} of {len(trials)}")


if __name__ == "__main__":
    main()
