"""Each request on each kind of name, so that no slow kind hides behind a median."""

import collections
import time
from typing import Sequence

from editing import CAPABILITIES, Results, as_list, fortls_command, path_of, wait_until_idle
from figures import Samples, print_header, print_row
from fortran_project import Project
from lsp_client import Client, Json
from name_kinds import Use, find_kinds

EDITS = 11
COMPARED = [("start", "cold start to a definition", "s"), ("definition", "edit to a definition", "ms")]
REQUESTS: dict[str, Json] = {
    "definition": {},
    "declaration": {},
    "typeDefinition": {},
    "implementation": {},
    "hover": {},
    "signatureHelp": {},
    "completion": {},
    "documentHighlight": {},
    "prepareCallHierarchy": {},
    "prepareRename": {},
    "references": {"context": {"includeDeclaration": True}},
}


def is_definition(project: Project, use: Use, result: Json) -> bool:
    def fits(location: Json) -> bool:
        if use.homes:
            return path_of(location) in use.homes
        line = location["range"]["start"]["line"]
        return use.place.name.lower() in "".join(project.lines.get(path_of(location), [])[line:line + 1]).lower()

    return any(map(fits, as_list(result)))


def time_first(project: Project, command: Sequence[str], use: Use, samples: Samples) -> Client:
    place = use.place
    start = time.perf_counter()
    client = Client(command, project.root, CAPABILITIES, quiet=True)
    client.open(place.path, project.texts[place.path])
    result = client.ask("definition", place.path, place.line, place.column + 1).result
    samples.add(time.perf_counter() - start, is_definition(project, use, result))
    return client


def time_after_edits(project: Project, client: Client, use: Use, request: str, samples: Samples) -> None:
    """Each edit adds a line below the name, and is then taken back."""
    place = use.place
    line = max(number for number, _ in project.plain_lines(place.path))
    for _ in range(EDITS):
        start = client.replace(place.path, (line, 0), (line, 0), " continue\n")
        answer = client.ask(request, place.path, place.line, place.column + 1, **REQUESTS[request])
        samples.add(time.perf_counter() - start, request != "definition" or is_definition(project, use, answer.result))
        client.replace(place.path, (line, 0), (line + 1, 0), "")
        client.ask("hover", place.path, place.line, place.column + 1)


def time_kind(project: Project, command: Sequence[str], use: Use, starts: int, requests: Sequence[str]) -> Results:
    results: Results = collections.defaultdict(Samples)
    for _ in range(starts - 1):
        with time_first(project, command, use, results["start"]):
            pass
    with time_first(project, command, use, results["start"]) as client:
        wait_until_idle(client)
        for request in requests:
            time_after_edits(project, client, use, request, results[request])
    return results


def compare_names(project: Project, gpuls: str, with_peers: bool) -> None:
    uses = find_kinds(project)
    fortls = fortls_command() if with_peers else None
    ours = {kind: time_kind(project, [gpuls], use, 5, list(REQUESTS)) for kind, use in uses.items()}
    theirs = {kind: time_kind(project, fortls, use, 1, ["definition"]) for kind, use in uses.items() if fortls}
    for key, title, unit in COMPARED:
        print_header(title, "gpuls", "fortls")
        for kind, use in uses.items():
            print_row(f"{kind} ({use.place.name[:14]})", unit, ours[kind][key], theirs[kind][key] if theirs else None)
        if theirs:
            ratios = {kind: theirs[kind][key].median / ours[kind][key].median for kind in uses}
            slowest = min(ratios, key=ratios.__getitem__)
            print(f"the lowest ratio is {ratios[slowest]:.1f}, for: {slowest}")
    print_header("edit to an answer, for the slowest kind", "gpuls", "")
    for request in REQUESTS:
        medians = {kind: ours[kind][request].median for kind in uses}
        slowest = max(medians, key=medians.__getitem__)
        print_row(f"{request}: {slowest}", "ms", ours[slowest][request], None)
