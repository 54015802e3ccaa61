"""A use of each kind of name in a project, found from the text alone."""

import collections
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from fortran_project import ARITHMETIC, USE, Place, Project

FLAGS = re.IGNORECASE | re.MULTILINE
HEADER = re.compile(r"^[ \t]*(?!end)(?:\w[\w(), *=]*[ \t])?(subroutine|function)[ \t]+(\w+)", FLAGS)
CALL = re.compile(r"\s*call\s+(\w+)\s*\(", re.IGNORECASE)
REFERENCE = re.compile(r"(?<![\w%])([a-z]\w*)\s*\(", re.IGNORECASE)
COMPONENT = re.compile(r"(?<![\w%])[a-z]\w*%(\w+)", re.IGNORECASE)
TYPE = re.compile(r"\s*type\s*\(\s*(\w+)\s*\)", re.IGNORECASE)
INCLUDE = re.compile(r"^\s*#?\s*include\b", FLAGS)
KINDS = [
    "local variable",
    "module variable",
    "named constant",
    "module",
    "derived type",
    "component",
    "module procedure",
    "generic",
    "external subroutine",
    "external function",
    "external, defined twice",
]


@dataclass(frozen=True)
class Use:
    place: Place
    # The files in one of which its definition must lie. Empty for any that has the name on that line.
    homes: frozenset[Path]


class KindFinder:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.procedures: dict[str, list[tuple[str, Path]]] = collections.defaultdict(list)
        for path, text in project.texts.items():
            for keyword, name in HEADER.findall(text):
                self.procedures[name.lower()].append((keyword.lower(), path))
        self.module_files = {path for paths in project.homes.values() for path in paths}

    def declares(self, path: Path, pattern: str) -> bool:
        return re.search(pattern, self.project.texts[path], FLAGS) is not None

    def imported_kind(self, name: str, home: Path) -> str:
        if self.declares(home, rf"^[^!\n]*parameter[^!\n]*::[^!\n]*\b{name}\s*="):
            return "named constant"
        if self.declares(home, rf"^\s*interface\s+{name}\b"):
            return "generic"
        return "module procedure" if name.lower() in self.procedures else "module variable"

    def external(self, name: str) -> Iterator[tuple[str, frozenset[Path]]]:
        found = self.procedures.get(name.lower(), [])
        homes = frozenset(path for _, path in found)
        if found and not homes & self.module_files:
            yield "external, defined twice" if len(homes) > 1 else f"external {found[0][0]}", homes

    def uses_in(self, path: Path) -> Iterator[tuple[str, Use]]:
        for place, home in self.project.imports(path):
            yield self.imported_kind(place.name, home), Use(place, frozenset([home]))
        for place in self.project.assignments(path):
            if self.declares(path, rf"^[^!\n]*::[^!\n]*\b{place.name}\b"):
                yield "local variable", Use(place, frozenset())
        for number, line in self.project.plain_lines(path):
            for kind, match, homes in self.kinds_on(line.split("!")[0]):
                if path not in homes:
                    yield kind, Use(Place(path, number, match.start(1), match[1]), homes)

    def kinds_on(self, line: str) -> Iterator[tuple[str, re.Match[str], frozenset[Path]]]:
        if (match := USE.match(line)) and len(homes := self.project.homes.get(match[1].lower(), [])) == 1:
            yield "module", match, frozenset(homes)
        if match := TYPE.match(line):
            yield "derived type", match, frozenset()
        is_arithmetic = ARITHMETIC.match(line)
        if is_arithmetic and (match := COMPONENT.search(line)):
            yield "component", match, frozenset()
        if match := CALL.match(line) or (REFERENCE.search(line, line.index("=")) if is_arithmetic else None):
            for kind, files in self.external(match[1]):
                yield kind, match, files


def find_kinds(project: Project) -> dict[str, Use]:
    """Each from the file that is nearest to 3,000 lines and has one. A project may lack some kinds."""
    finder = KindFinder(project)
    found: dict[str, Use] = {}
    for path in project.by_fit():
        if len(found) < len(KINDS) and not INCLUDE.search(project.texts[path]):
            for kind, use in finder.uses_in(path):
                found.setdefault(kind, use)
    return {kind: found[kind] for kind in KINDS if kind in found}
