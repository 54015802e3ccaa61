"""An editor's work, done by gpuls and by fortls."""

import collections
import shutil
import time
from pathlib import Path
from typing import Sequence
from urllib.parse import unquote, urlparse

from figures import Samples, print_header, print_row
from fortran_project import Place, Project
from lsp_client import Client, Json

EDITS = 21
PLACES = 200
NAMES = 3
LETTERS_TYPED = 3
# What editors declare that makes a server do more.
CAPABILITIES = {
    "textDocument": {
        "completion": {"completionItem": {"snippetSupport": True}},
        "hover": {"contentFormat": ["markdown"]},
        "publishDiagnostics": {"tagSupport": {"valueSet": [1]}},
    }
}
Results = dict[str, Samples]


def path_of(location: Json) -> Path:
    return Path(unquote(urlparse(location["uri"]).path))


def as_list(result: Json) -> list[Json]:
    return result if isinstance(result, list) else [result] if result else []


def fortls_command() -> list[str] | None:
    fortls = shutil.which("fortls")
    return [fortls, "--incremental_sync", "--disable_autoupdate"] if fortls else None


def wait_until_idle(client: Client) -> None:
    ticks = -1
    while ticks != (ticks := client.cpu_ticks()):
        time.sleep(1.5)


class Session:
    def __init__(self, project: Project, command: Sequence[str], is_gpuls: bool) -> None:
        self.project = project
        self.command = command
        self.is_gpuls = is_gpuls
        self.path = project.file_to_edit()
        self.results: Results = collections.defaultdict(Samples)

    def start(self) -> Client:
        place, home = self.project.imports(self.path)[0]
        start = time.perf_counter()
        client = Client(self.command, self.project.root, CAPABILITIES, quiet=True)
        client.open(self.path, self.project.texts[self.path])
        found = as_list(client.ask("definition", self.path, place.line, place.column).result)
        self.results["start"].add(time.perf_counter() - start, home in map(path_of, found))
        return client

    def edit(self, client: Client) -> None:
        """Each new statement has a name that is declared, and one that is not."""
        assignments = self.project.assignments(self.path)
        for round_number in range(EDITS):
            place = assignments[round_number * len(assignments) // EDITS]
            unknown = f"not_declared_{round_number}"
            start = client.replace(self.path, (place.line, 0), (place.line, 0), f" {place.name} = {unknown}\n")
            found = as_list(client.ask("definition", self.path, place.line, 1).result)
            self.results["edit"].add(time.perf_counter() - start, any(self.mentions(item, place) for item in found))
            if self.is_gpuls:
                findings = client.findings(self.path)
                self.results["findings"].add(findings.arrival - start, unknown in str(findings.content))
            client.replace(self.path, (place.line, 0), (place.line + 1, 0), "")
            client.ask("definition", self.path, place.line, place.column)

    def mentions(self, location: Json, place: Place) -> bool:
        """Allows for the line that an edit has added."""
        line = location["range"]["start"]["line"]
        lines = self.project.lines.get(path_of(location), [])[max(line - 1, 0):line + 1]
        return any(place.name.lower() in text.lower() for text in lines)

    def type_and_look(self, client: Client) -> None:
        for place in self.project.variables(self.path, PLACES):
            name = place.name.lower()
            self.results["empty"].add(client.request("$/nothing", {}).seconds)
            hover = client.ask("hover", self.path, place.line, place.column + 1)
            # fortls shows a variable's type without its name.
            is_described = name in str(hover.result).lower() if self.is_gpuls else bool(hover.result)
            self.results["hover"].add(hover.seconds, is_described)
            answer = client.ask("completion", self.path, place.line, place.column + LETTERS_TYPED)
            items = answer.result["items"] if isinstance(answer.result, dict) else answer.result or []
            self.results["completion"].add(answer.seconds, any(item["label"].lower() == name for item in items))

    def find_references(self, client: Client, names: list[tuple[Place, set[Path]]]) -> None:
        for rank, (place, users) in enumerate(names):
            if place.path != self.path:
                client.open(place.path, self.project.texts[place.path])
                client.ask("definition", place.path, place.line, place.column)
            context = {"includeDeclaration": True}
            answer = client.ask("references", place.path, place.line, place.column, context=context)
            found = as_list(answer.result)
            # A USE may give the name another, so a few places need not have it.
            named = sum(self.mentions(item, place) for item in found if path_of(item) in self.project.lines)
            is_right = users <= set(map(path_of, found)) and named >= 0.98 * len(found)
            self.results[f"references {rank}"].add(answer.seconds, is_right)

    def run(self, names: list[tuple[Place, set[Path]]], starts: int) -> Results:
        for _ in range(starts - 1):
            with self.start():
                pass
        with self.start() as client:
            wait_until_idle(client)
            self.type_and_look(client)
            self.edit(client)
            self.find_references(client, names)
            client.request("workspace/symbol", {"query": "init"})
            self.results["memory"].add(client.memory("VmHWM"))
        return self.results


def compare_editing(project: Project, gpuls: str, with_peers: bool) -> None:
    names = project.most_imported(NAMES)
    ours = Session(project, [gpuls], is_gpuls=True).run(names, starts=5)
    theirs: Results = {}
    if command := fortls_command() if with_peers else None:
        theirs = Session(project, command, is_gpuls=False).run(names, starts=1)
    edited = project.file_to_edit()
    print_header(f"editing {edited.name}, {project.line_count([edited])} lines", "gpuls", "fortls")
    print_row("cold start to a definition", "s", ours["start"], theirs.get("start"))
    print_row("new statement to a definition", "ms", ours["edit"], theirs.get("edit"))
    print_row("... to its findings, against that", "ms", ours["findings"], theirs.get("edit"))
    for rank, (place, users) in enumerate(names):
        key = f"references {rank}"
        print_row(f"references to {place.name} ({len(users)}+ files)", "ms", ours[key], theirs.get(key))
    for key, work in (("hover", "hover"), ("completion", "completion"), ("empty", "empty request")):
        print_row(work, "ms", ours[key], theirs.get(key))
    print_row("peak memory", "MB", ours["memory"], theirs.get("memory"))
