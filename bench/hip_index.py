#!/usr/bin/env python3
"""Compares gpuls's index of a HIP project with clangd's, on a copy of the project.

Both servers get one compile_commands.json, with the project's header folders and the given options. clangd reads the
host's side, and gpuls both.
"""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator
from urllib.parse import unquote, urlparse

from lsp_client import Client, Json

ROOT = Path(__file__).resolve().parent.parent
SOURCES = {".hip", ".cpp", ".cc", ".cxx"}
HEADERS = {".h", ".hpp", ".hh", ".cuh"}
CAPABILITIES = {"window": {"workDoneProgress": True}, "general": {"positionEncodings": ["utf-8"]}}
NO_CODE = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|^[ \t]*#[ \t]*(?:include|pragma)[^\n]*', re.S | re.M)
# clangd answers for these too, with the declaration or the call that they stand in.
KEYWORDS = set(
    "auto bool char class const constexpr delete double enum explicit extern float inline int long namespace new "
    "operator return short sizeof static struct template this typedef typename unsigned using virtual void".split()
)
EDIT_ROUNDS = 5
SOURCES_AFTER_EACH_RENAME = 2
# Lets the work that an edit starts come to an end.
PAUSE_SECONDS = 2.0


@dataclass(frozen=True, order=True)
class Place:
    path: Path
    line: int
    column: int

    @staticmethod
    def of(uri: str, span: Json) -> "Place":
        return Place(Path(unquote(urlparse(uri).path)), span["start"]["line"], span["start"]["character"])

    def __str__(self) -> str:
        return f"{self.path.name}:{self.line + 1}:{self.column + 1}"


class Project:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.root = scratch / "project"
        shutil.copytree(options.project, self.root, ignore=shutil.ignore_patterns(".*", "Makefile", "CMakeLists.txt"))
        os.environ["GPULS_CACHE_DIR"] = str(scratch / "cache")
        self.sources = sorted(path for path in self.root.rglob("*") if path.suffix in SOURCES)
        self.headers = sorted(path for path in self.root.rglob("*") if path.suffix in HEADERS)
        commands = [
            {"directory": str(self.root), "file": str(path), "arguments": self.command(path, "host")}
            for path in self.sources
        ]
        (self.root / "compile_commands.json").write_text(json.dumps(commands))
        # That index is no part of the project's, and clangd would not end before it is done.
        (self.root / ".clangd").write_text("Index:\n  StandardLibrary: No\n")

    def command(self, source: Path, side: str) -> list[str]:
        words = [shutil.which("clang++-22") or "clang++", "-xhip", "-std=gnu++20", "--offload-arch=gfx90a"]
        words += [f"--offload-{side}-only", "-nogpulib", f"--rocm-path={os.environ.get('ROCM_PATH', '/usr')}"]
        words += ["-D__AMDGCN_WAVEFRONT_SIZE=64", "-D__HIP_PLATFORM_AMD__=1", *self.options.flags.split()]
        return words + sorted({f"-I{header.parent}" for header in self.headers}) + ["-c", str(source)]

    def gpuls(self) -> Client:
        return Client([self.options.gpuls.resolve()], self.root, CAPABILITIES)

    def clangd(self) -> Client:
        limits = ["--limit-references=0", "--offset-encoding=utf-8", "--background-index-priority=normal"]
        return Client([self.options.clangd, *limits], self.root, CAPABILITIES, quiet=True)

    def names(self) -> Iterator[tuple[str, Place]]:
        """Each name of each file once, at one of its places, in a seeded order."""
        chance = random.Random(self.options.seed)
        found = []
        for path in self.sources + self.headers:
            code = NO_CODE.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), path.read_text("latin-1"))
            places: dict[str, list[Place]] = {}
            for number, line in enumerate(code.split("\n")):
                for word in re.finditer(r"\b[A-Za-z_]\w*", line):
                    places.setdefault(word[0], []).append(Place(path, number, word.start()))
            found += [(name, chance.choice(each)) for name, each in places.items() if name not in KEYWORDS]
        chance.shuffle(found)
        return iter(found)


def open_file(client: Client, path: Path) -> None:
    client.open(path, path.read_text(errors="replace"), "hip" if path.suffix == ".hip" else "cpp")


def await_index(client: Client, title: str) -> None:
    def is_progress(content: Json, kind: str) -> bool:
        return bool(content.get("method") == "$/progress" and content["params"]["value"]["kind"] == kind)

    begun = client.wait_for(lambda each: is_progress(each, "begin") and title in each["params"]["value"]["title"])
    token = begun.content["params"]["token"]
    client.wait_for(lambda each: is_progress(each, "end") and each["params"]["token"] == token)


def references(client: Client, place: Place) -> set[Place]:
    answer = client.ask("references", place.path, place.line, place.column, context={"includeDeclaration": True})
    return {Place.of(each["uri"], each["range"]) for each in answer.result or []}


def cpu_seconds(process: int) -> float:
    """With its children's."""
    folder = Path(f"/proc/{process}")
    ticks = sum(int(field) for field in (folder / "stat").read_text().rsplit(")", 1)[1].split()[11:15])
    children = [child for task in folder.glob("task/*/children") for child in task.read_text().split()]
    return ticks / os.sysconf("SC_CLK_TCK") + sum(cpu_seconds(int(child)) for child in children)


def time_edit(client: Client, path: Path, round_number: int) -> float:
    """Each edit brings in an error of its own, which its diagnostics must have."""
    last = path.read_text(errors="replace").count("\n") + 1
    start = client.replace(path, (last - 1, 0), (last - 1, 0), f'static_assert(false, "edit {round_number}."); ')
    findings = client.findings(path)
    assert f"edit {round_number}." in str(findings.content)
    time.sleep(PAUSE_SECONDS)
    return findings.arrival - start


def compare_speed(project: Project) -> None:
    servers = [(project.gpuls, "HIP"), (project.clangd, "indexing")]
    first = next(path for path in project.sources if "__global__" in path.read_text(errors="replace"))
    rows: dict[str, list[float]] = {"index, s": [], "index, CPU s": [], "warm start to references, s": []}
    for start_server, title in servers:
        start = time.perf_counter()
        with start_server() as client:
            open_file(client, first)
            await_index(client, title)
            rows["index, s"].append(time.perf_counter() - start)
            rows["index, CPU s"].append(cpu_seconds(client.process.pid))
            if title == "HIP":
                asked = [place for _, place in project.names() if place.path == first][:50]
                place = max(asked, key=lambda each: len({use.path for use in references(client, each)}))
    for start_server, _ in servers:
        start = time.perf_counter()
        with start_server() as client:
            open_file(client, first)
            assert references(client, place)
            rows["warm start to references, s"].append(time.perf_counter() - start)
    with project.gpuls() as ours, project.clangd() as theirs:
        for client in ours, theirs:
            open_file(client, first)
            client.findings(first)
        time.sleep(3 * PAUSE_SECONDS)
        rounds = [[time_edit(client, first, number) for client in (ours, theirs)] for number in range(EDIT_ROUNDS)]
        rows["edit to diagnostics, s"] = [statistics.median(times) for times in zip(*rounds)]
    print(f"{'':30}{'gpuls':>9}{'clangd':>9}{'ratio':>7}")
    for name, (own, other) in rows.items():
        print(f"{name:30}{own:9.2f}{other:9.2f}{own / other:7.2f}")


def compare_references(project: Project) -> None:
    """clangd answers only for an open file, which takes it seconds, so the names come from a few files."""
    chance = random.Random(project.options.seed)
    files = chance.sample(project.sources, min(project.options.files, len(project.sources)))
    counts: Counter[str] = Counter()
    with project.gpuls() as ours, project.clangd() as theirs:
        for path in files:
            open_file(theirs, path)
        # A server shows no progress until its client has answered.
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(await_index, (theirs, ours), ("indexing", "HIP")))
        for name, place in project.names():
            if place.path not in files or counts["names"] == project.options.count:
                continue
            expected = {each for each in references(theirs, place) if each.path.is_relative_to(project.root)}
            if not expected:
                continue
            found = references(ours, place)
            counts.update(names=1, complete=expected <= found, places=len(expected), more=len(found - expected))
            if missing := sorted(expected - found):
                print(f"{name} at {place} lacks {len(missing)} of {len(expected)}:", *missing[:4])
    print("{complete} of {names} names have all of clangd's {places} places, and {more} more".format_map(counts))


def count_errors(project: Project, sources: list[Path]) -> Counter[tuple[Path, str]]:
    """For each file and pass."""

    def count(source: Path, side: str) -> int:
        command = project.command(source, side) + ["-fsyntax-only", "-w", "-ferror-limit=0"]
        return subprocess.run(command, capture_output=True, text=True, errors="replace").stderr.count("error: ")

    passes = [(source, side) for source in sources for side in ("host", "device")]
    with ThreadPoolExecutor(project.options.jobs) as pool:
        return Counter(dict(zip(passes, pool.map(lambda each: count(*each), passes))))


def apply_edits(changes: Json) -> None:
    for uri, edits in changes.items():
        path = Place.of(uri, edits[0]["range"]).path
        lines = path.read_bytes().split(b"\n")
        for edit in sorted(edits, key=lambda each: Place.of(uri, each["range"]), reverse=True):
            start, end = edit["range"]["start"], edit["range"]["end"]
            line = lines[start["line"]]
            lines[start["line"]] = line[: start["character"]] + edit["newText"].encode() + line[end["character"]:]
        path.write_bytes(b"\n".join(lines))


def sources_to_check(project: Project, edited: set[Path]) -> list[Path]:
    """A few that show an edit: those edited, then those that name an edited header."""
    includers = [
        source
        for source in project.sources
        if source not in edited and any(path.name in source.read_text("latin-1") for path in edited)
    ]
    return (sorted(edited.intersection(project.sources)) + includers)[:SOURCES_AFTER_EACH_RENAME]


def check_renames(project: Project) -> None:
    """The renames build on each other. Clang reads a few sources after each, and all at the end."""
    before = count_errors(project, project.sources)
    seconds: list[float] = []
    tried: set[str] = set()
    refusals = failures = 0
    with project.gpuls() as client:
        await_index(client, "HIP")
        for name, place in project.names():
            if len(seconds) == project.options.count:
                break
            if name in tried or len(name) < 4:
                continue
            if not client.ask("prepareRename", place.path, place.line, place.column).result:
                continue
            tried.add(name)
            # With the old length, the places of the other names stay.
            new_name = f"q{len(tried):03}".ljust(len(name), "z")
            answer = client.ask("rename", place.path, place.line, place.column, newName=new_name)
            if answer.error:
                refusals += 1
                print(f"{name} at {place} is refused: {answer.error['message']}", flush=True)
                continue
            changes = answer.result["changes"]
            seconds.append(answer.seconds)
            apply_edits(changes)
            edited = {Place.of(uri, edits[0]["range"]).path for uri, edits in changes.items()}
            breaks = bool(count_errors(project, sources_to_check(project, edited)) - before)
            failures += breaks
            outcome = ", which bring errors" if breaks else ""
            print(f"{name} at {place}: {sum(map(len, changes.values()))} edits in {len(edited)} files{outcome}")
    broken = count_errors(project, project.sources) - before
    for source, side in broken:
        print(f"{source.name} has new errors in the {side} pass")
    print(f"{len(seconds)} renames, median {statistics.median(seconds):.1f} s; {failures} failed, {refusals} refused")
    print(f"{len(broken)} of {len(before)} passes have new errors; {len(+before)} had errors before")


def main() -> None:
    measures = {"speed": compare_speed, "references": compare_references, "renames": check_renames}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("project", type=Path)
    parser.add_argument("--gpuls", type=Path, default=ROOT / "build/bin/gpuls")
    parser.add_argument("--clangd", default="clangd-22")
    parser.add_argument("--flags", default="", help="further options for the compiler")
    parser.add_argument("--count", type=int, default=30, help="of names or renames")
    parser.add_argument("--files", type=int, default=5, help="from which the names for references are taken")
    parser.add_argument("--jobs", type=int, default=1, help="compilers that check the renames at once")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(options, Path(scratch).resolve())
        print(f"{len(project.sources)} source files and {len(project.headers)} headers")
        measures[options.measure](project)


if __name__ == "__main__":
    main()
