"""What the benchmark must know of a project to choose its work and to judge the answers, found without any server."""

import collections
import graphlib
import random
import re
from dataclasses import dataclass
from pathlib import Path

SUFFIXES = {".f90", ".f95", ".f03", ".f08"}
MODULE = re.compile(r"^\s*module\s+(\w+)\s*(?:!.*)?$", re.IGNORECASE | re.MULTILINE)
USE = re.compile(r"^\s*use\s+(\w+)", re.IGNORECASE | re.MULTILINE)
USE_ONLY = re.compile(r"\s*use\s+(\w+)\s*,\s*only\s*:\s*(\w+)\s*(?:[,!].*)?$", re.IGNORECASE)
ASSIGNMENT = re.compile(r"\s*([a-z]\w*)\s*=[^>&!;'\"]*$", re.IGNORECASE)
ARITHMETIC = re.compile(r"\s*(?!if\b|where\b|forall\b)[a-z]\w*(?:\([^=!]*\))?\s*=[^>&!;'\"]*$", re.IGNORECASE)
NAME = re.compile(r"(?<![\w.%])[a-z]\w{2,}\b(?!\s*[.(=])", re.IGNORECASE)


@dataclass(frozen=True)
class Place:
    path: Path
    line: int
    column: int
    name: str


class Project:
    def __init__(self, root: Path) -> None:
        self.root = root
        paths = sorted(path for path in root.rglob("*") if path.suffix.lower() in SUFFIXES and path.is_file())
        self.texts = {path: path.read_text(errors="replace") for path in paths}
        self.lines = {path: text.split("\n") for path, text in self.texts.items()}
        self.homes: dict[str, list[Path]] = collections.defaultdict(list)
        for path, text in self.texts.items():
            for module in MODULE.findall(text):
                self.homes[module.lower()].append(path)

    def line_count(self, paths: list[Path]) -> int:
        return sum(self.texts[path].count("\n") for path in paths)

    def in_build_order(self) -> list[Path]:
        needs = {
            path: {home for module in USE.findall(text) for home in self.homes.get(module.lower(), [])[:1]} - {path}
            for path, text in self.texts.items()
        }
        while True:
            try:
                return list(graphlib.TopologicalSorter({path: sorted(needs[path]) for path in needs}).static_order())
            except graphlib.CycleError as error:
                # Inactive branches can make one.
                needed, user = error.args[1][:2]
                needs[user].remove(needed)

    def plain_lines(self, path: Path) -> list[tuple[int, str]]:
        """Those that start a statement, outside any `#if`."""
        plain = []
        depth = 0
        is_continued = False
        for number, line in enumerate(self.lines[path]):
            code = line.split("!")[0].strip()
            if code.startswith("#"):
                depth += bool(re.match(r"#\s*if", code)) - bool(re.match(r"#\s*endif", code))
            elif code:
                if depth == 0 and not is_continued:
                    plain.append((number, line))
                is_continued = code.endswith("&")
        return plain

    def imports(self, path: Path) -> list[tuple[Place, Path]]:
        """The first name of each ONLY list, with the one other file that has the module and declares the name."""
        found = []
        for number, line in self.plain_lines(path):
            if match := USE_ONLY.match(line):
                homes = self.homes.get(match[1].lower(), [])
                declaration = rf"(::|subroutine|function)[^!\n]*\b{match[2]}\b"
                if len(homes) == 1 and homes[0] != path and re.search(declaration, self.texts[homes[0]], re.I):
                    found.append((Place(path, number, match.start(2), match[2]), homes[0]))
        return found

    def assignments(self, path: Path) -> list[Place]:
        matches = ((number, ASSIGNMENT.match(line)) for number, line in self.plain_lines(path))
        return [Place(path, number, match.start(1), match[1]) for number, match in matches if match]

    def by_fit(self) -> list[Path]:
        """Those nearest to 3,000 lines first."""
        return sorted(self.lines, key=lambda path: abs(len(self.lines[path]) - 3000))

    def file_to_edit(self) -> Path:
        return next(path for path in self.by_fit() if self.imports(path) and self.assignments(path))

    def variables(self, path: Path, count: int) -> list[Place]:
        places = [
            Place(path, number, match.start(), match[0])
            for number, line in self.plain_lines(path)
            if ARITHMETIC.match(line)
            for match in NAME.finditer(line)
        ]
        return random.Random(1).sample(places, min(count, len(places)))

    def most_imported(self, count: int) -> list[tuple[Place, set[Path]]]:
        """A place of each of the names that the most files import, with those files."""
        users: dict[tuple[str, Path], list[Place]] = collections.defaultdict(list)
        for path in self.lines:
            for place, home in self.imports(path):
                users[place.name.lower(), home].append(place)
        with_files = [(places[0], {place.path for place in places}) for places in users.values()]
        return sorted(with_files, key=lambda item: -len(item[1]))[:count]
