#!/usr/bin/env python3
"""Puts faults into the OpenACC and OpenMP directives of copies of real projects, and counts those that are reported."""

import argparse
import json
import random
import shlex
import subprocess
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Iterable, Iterator, Sequence

from directive_text import FAULTS, Directive, directives_in
from seeding import Edit, Finding, copy_of

# Each takes a run of its own, since one fault in a file could hide another or be taken for it.
MOST_PER_FILE_AND_KIND = 2


@dataclass
class Trial:
    kind: str
    directive: Directive
    edit: Edit


@dataclass
class Project:
    program: Path
    root: Path
    flags: list[str]

    def findings(self, edits: Iterable[tuple[Directive, Edit]]) -> set[Finding]:
        """Those in the files of the directives, with the edits made."""
        originals: dict[Path, str] = {}
        texts: dict[Path, str] = {}
        for directive, edit in sorted(edits, key=lambda pair: -pair[1].start()):
            originals[directive.path] = directive.text
            text = texts.get(directive.path, directive.text)
            texts[directive.path] = text[:edit.part.start] + edit.new + text[edit.part.stop:]
        if not texts:
            return set()
        for path, text in texts.items():
            path.write_bytes(text.encode("latin-1"))
        run = subprocess.run([self.program, "--check", "--no-compile", "--format", "json", *self.flags, *texts],
                             cwd=self.root, capture_output=True, check=False)
        for path, text in originals.items():
            path.write_bytes(text.encode("latin-1"))
        if run.returncode not in (0, 1):
            raise SystemExit(f"the check of {self.root.name} failed: {run.stderr.decode()}")
        return {(self.root / found["file"], found["line"], found["code"])
                for found in json.loads(run.stdout)["diagnostics"]}

    def compiled(self, directives: list[Directive]) -> list[Directive]:
        """Those that some configuration switches on: with a stray word ahead, they are reported."""
        def stray_word(directive: Directive) -> Edit:
            after_sentinel = directive.text.index("$", directive.start) + 4
            return Edit(slice(after_sentinel, after_sentinel), " stray")

        found = self.findings((directive, stray_word(directive)) for directive in directives)
        return [each for each in directives if (each.path, each.line(), "invalid-directive") in found]

    def missed(self, trials: list[Trial]) -> Iterator[Trial]:
        before = self.findings((trial.directive, Edit(slice(0, 0), "")) for trial in trials)
        by_file = defaultdict(list)
        for trial in trials:
            by_file[trial.directive.path].append(trial)
        for row in zip_longest(*by_file.values()):
            batch = [trial for trial in row if trial]
            new = self.findings((trial.directive, trial.edit) for trial in batch) - before
            yield from (trial for trial in batch if not any(
                path == trial.directive.path and code in FAULTS[trial.kind][1] for path, _, code in new))


def choose(kind: str, groups: Sequence[list[Directive]], count: int, seed: int) -> list[Trial]:
    """One from each project in turn, so that the largest does not decide the figure."""
    chance = random.Random(f"{seed} {kind}")

    def trials_in(directives: list[Directive]) -> Iterator[Trial]:
        taken: Counter[Path] = Counter()
        for directive in chance.sample(directives, len(directives)):
            if taken[directive.path] < MOST_PER_FILE_AND_KIND and (edit := FAULTS[kind][0](directive, chance)):
                taken[directive.path] += 1
                yield Trial(kind, directive, edit)

    chosen: list[Trial] = []
    for row in zip_longest(*map(trials_in, groups)):
        chosen += [trial for trial in row if trial]
        if len(chosen) >= count:
            break
    return chosen[:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("projects", nargs="+", type=shlex.split, help="a folder, perhaps with options: 'q-e -j1'")
    parser.add_argument("--faults", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    program, count = options.program.resolve(), options.faults // len(FAULTS)
    with tempfile.TemporaryDirectory() as scratch:
        projects = [Project(program, copy_of(Path(folder).resolve(), Path(scratch, str(index))), flags)
                    for index, (folder, *flags) in enumerate(options.projects)]
        groups = []
        for project in projects:
            directives = directives_in(project.root)
            groups.append(project.compiled(directives))
            print(f"{project.root.name}: {len(directives)} directives, {len(groups[-1])} of them compiled", flush=True)
        trials = [trial for kind in FAULTS for trial in choose(kind, groups, count, options.seed)]
        missed = []
        for project in projects:
            for trial in project.missed([each for each in trials if each.directive.path.is_relative_to(project.root)]):
                missed.append(trial)
                directive, edit = trial.directive, trial.edit
                print(f"missed {trial.kind}: {directive.path.relative_to(project.root.parent)}:{directive.line()}: "
                      f"{directive.text[edit.part].strip()!r} became {edit.new.strip()!r}")
    for kind in FAULTS:
        seeded = sum(trial.kind == kind for trial in trials)
        print(f"{kind}: {seeded - sum(trial.kind == kind for trial in missed)} of {seeded} reported")
    print(f"in all: {len(trials) - len(missed)} of {len(trials)}")


if __name__ == "__main__":
    main()
