#!/usr/bin/env python3
"""Takes one needed upload, download, allocation or wait at a time out of copies of real projects, and counts those
whose absence is reported."""

import argparse
import json
import random
import re
import shlex
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from host_statements import HIP, KINDS, Site, sites_in
from seeding import copy_of

CODES = {"unallocated-use", "uninitialized-read", "stale-copy", "missing-synchronization", "managed-read-before-sync"}


def findings(command: list[str], root: Path, path: Path) -> set[tuple[str, int, str]]:
    """A Fortran module's fault may show in the program beside it."""
    is_whole = path.suffix.lower() in HIP or re.search(rb"^\s*program\b", path.read_bytes(), re.M | re.I)
    run = subprocess.run([*command, path if is_whole else path.parent], cwd=root, capture_output=True, check=False)
    if run.returncode not in (0, 1):
        raise SystemExit(f"the check of {path} failed: {run.stderr.decode()}")
    return {(found["file"], found["line"], found["message"])
            for found in json.loads(run.stdout)["diagnostics"] if found["code"] in CODES}


def missed(command: list[str], root: Path, sites: list[Site]) -> list[Site]:
    before = {path: findings(command, root, path) for path in {site.path for site in sites}}
    result = []
    for site in sites:
        original = site.path.read_bytes()
        text = original.decode("latin-1")
        replacement = site.replacement + "\n" * text[site.part].count("\n")
        site.path.write_bytes((text[:site.part.start] + replacement + text[site.part.stop:]).encode("latin-1"))
        if not findings(command, root, site.path) - before[site.path]:
            result.append(site)
            line = text.count("\n", 0, site.part.start) + 1
            statement = " ".join(text[site.part].split())
            print(f"missed {site.kind}: {site.path.relative_to(root.parent)}:{line}: {statement}")
        site.path.write_bytes(original)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("projects", nargs="+", type=shlex.split, help="a folder, perhaps with options: 'q-e -D__CUDA'")
    parser.add_argument("--faults", type=int, default=1000, help="the most of each kind in a project")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    seeded: Counter[str] = Counter()
    unreported: Counter[str] = Counter()
    for folder, *flags in options.projects:
        with tempfile.TemporaryDirectory() as scratch:
            root = copy_of(Path(folder).resolve(), Path(scratch))
            sites = sites_in(root)
            random.Random(options.seed).shuffle(sites)
            chosen = [site for kind in KINDS for site in [each for each in sites if each.kind == kind][:options.faults]]
            chosen.sort(key=lambda site: (site.kind, site.path, site.part.start))
            command = [str(options.program.resolve()), "--check", "--no-compile", "--format", "json", *flags]
            seeded.update(site.kind for site in chosen)
            unreported.update(site.kind for site in missed(command, root, chosen))
    for kind in KINDS:
        print(f"{kind}: {seeded[kind] - unreported[kind]} of {seeded[kind]} reported")


if __name__ == "__main__":
    main()
