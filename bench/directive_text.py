"""Finds the OpenACC and OpenMP directives of free-form files, and the faults that can be put into each."""

import random
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator

from seeding import Edit

FLAGS = re.IGNORECASE | re.MULTILINE
DIRECTIVE = re.compile(r"^[ \t]*!\$(acc|omp)[ \t](?:[^!\n]*&[ \t\r]*\n[ \t]*!\$\1)*[^!\n]*", FLAGS)
CLAUSE = re.compile(r"\b(\w+)\s*\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)")
LOOP_EDGE = re.compile(r"^[ \t]*(?:(?:\w+[ \t]*:[ \t]*)?(do)\b(?![ \t]*[=\d])|end[ \t]*do\b)", FLAGS)
VARIABLE_CLAUSES = {"private", "firstprivate", "shared", "reduction", "map", "copy", "copyin", "copyout", "create",
                    "present", "delete", "use_device", "host", "self"}
NEEDS_END = re.compile(r"end ?(parallel|kernels|serial|(host_|target )?data|target|teams|single|master|critical)$")


@dataclass
class Directive:
    path: Path
    text: str
    start: int
    end: int
    dialect: str

    def line(self) -> int:
        return self.text.count("\n", 0, self.start) + 1

    def own_text(self) -> str:
        """With blanks for sentinels and continuation marks, so that offsets hold."""
        return re.sub(r"!\$\w{3}|[&\r\n]", lambda mark: " " * len(mark[0]), self.text[self.start:self.end]).lower()

    def words(self) -> list[str]:
        return CLAUSE.sub(r" \1 ", self.own_text()).replace(",", " ").split()

    def clauses(self) -> Iterator[re.Match[str]]:
        return CLAUSE.finditer(self.own_text())

    def edit(self, start: int, end: int, new: str) -> Edit:
        return Edit(slice(self.start + start, self.start + end), new)

    def blank(self, start: int, end: int) -> Edit:
        """Keeps the lines, and leaves no continuation line empty at the end."""
        own = self.own_text()
        if not own[end:].strip():
            start, end = len(own[:start].rstrip(" ,")), len(own)
            return self.edit(start, end, "\n" * self.text.count("\n", self.start + start, self.end))
        old = self.text[self.start + start:self.start + end]
        return self.edit(start, end, re.sub(r"(!\$\w{3}|[&\r\n])|.", lambda part: part[1] or " ", old))

    def parallel_statements(self) -> str:
        """Those of the loop or region, if the directive itself declares that parallel."""
        words, rest = set(self.words()), self.text[self.end:]
        before = self.text[:self.start].lower()
        computes = re.findall(r"\$acc +(parallel|kernels|serial)", before + " ".join(["$acc", *self.words()]))
        compute = computes[-1] if computes and self.dialect == "acc" else "parallel"
        is_asserted = compute == "parallel" or (compute == "kernels" and "independent" in words)
        if words & {"seq", "auto", "end"} or not is_asserted:
            return ""
        if words & {"loop", "do", "distribute"}:
            depth = 0
            for edge in LOOP_EDGE.finditer(rest):
                depth += 1 if edge[1] else -1
                if depth == 0:
                    return rest[:edge.end()]
        end = re.search(r"!\$\w{3} +end *parallel *$", rest, FLAGS)
        return rest[:end.start()] if end and "parallel" in words else ""


def directives_in(root: Path) -> list[Directive]:
    found = []
    for path in sorted(root.rglob("*")):
        if path.suffix.lower() in (".f90", ".cuf") and path.is_file():
            text = path.read_bytes().decode("latin-1")
            found += [Directive(path, text, *match.span(), match[1].lower()) for match in DIRECTIVE.finditer(text)]
    return found


def items_of(clause: re.Match[str]) -> list[tuple[str, int, int]]:
    """The variable that each item starts with, and where the item is."""
    flat = re.sub(r"\((?:[^()]|\([^()]*\))*\)", lambda group: "_" * len(group[0]), clause[2])
    first = flat.rfind(":") + 1
    return [(re.split(r"\W", clause[2][first + item.start():])[0], clause.start(2) + first + item.start(),
             clause.start(2) + first + item.end()) for item in re.finditer(r"[a-z][\w%]*", flat[first:])]


def without_item(directive: Directive, clause: re.Match[str], position: int) -> Edit:
    items = items_of(clause)
    if len(items) == 1:
        return directive.blank(*clause.span())
    if position == 0:
        return directive.blank(items[0][1], items[1][1])
    return directive.blank(items[position - 1][2], items[position][2])


def take_out(directive: Directive, name: str, is_needed: Callable[[str, str], bool],
             chance: random.Random) -> Edit | None:
    statements = re.sub(r"!.*", "", directive.parallel_statements())
    choices = [(clause, position) for clause in directive.clauses() if clause[1] == name
               for position, (variable, _, _) in enumerate(items_of(clause)) if is_needed(variable, statements)]
    return without_item(directive, *chance.choice(choices)) if choices else None


def assignment_to(variable: str, statements: str) -> re.Match[str] | None:
    return re.search(rf"(?:^|[;)])[ \t]*{variable}[ \t]*(\([^=\n]*\))?[ \t]*=(?!=)", statements, FLAGS)


def no_reduction(directive: Directive, chance: random.Random) -> Edit | None:
    """The clause is needed for what the loop assigns, unless each iteration first resets it."""
    def is_needed(name: str, statements: str) -> bool:
        assigned = assignment_to(name, statements)
        return assigned is not None and not re.match(r"[ \t]*0[\w.]*[ \t\r]*\n", statements[assigned.end():])

    return take_out(directive, "reduction", is_needed, chance)


def no_private(directive: Directive, chance: random.Random) -> Edit | None:
    """The clause is needed for what the loop assigns and reads, but for an index, and a scalar of OpenACC."""
    def is_needed(name: str, statements: str) -> bool:
        assigned = assignment_to(name, statements)
        return (assigned is not None and (directive.dialect == "omp" or bool(assigned[1]))
                and len(re.findall(rf"\b{name}\b", statements, FLAGS)) > 1
                and not re.search(rf"\bdo +{name} *=", statements, FLAGS))

    is_default = re.search(r"default *\( *(first)?private", directive.own_text())
    return None if is_default else take_out(directive, "private", is_needed, chance)


def slip(word: str, chance: random.Random) -> str:
    at = chance.randrange(1, len(word) - 1)
    return chance.choice([word[:at] + word[at + 1:], word[:at] + word[at] + word[at:],
                          word[:at] + word[at + 1] + word[at] + word[at + 2:]])


def misspell(directive: Directive, places: list[tuple[int, int]], chance: random.Random) -> Edit | None:
    long_enough = [(start, end) for start, end in places if end - start > 2]
    if not long_enough:
        return None
    start, end = chance.choice(long_enough)
    wrong = slip(directive.text[directive.start + start:directive.start + end], chance)
    return None if re.search(rf"\b{wrong}\b", directive.text, FLAGS) else directive.edit(start, end, wrong)


def misspelt_variable(directive: Directive, chance: random.Random) -> Edit | None:
    if not re.search(r"implicit +none", directive.text[:directive.start], FLAGS):
        return None
    return misspell(directive, [(start, start + len(name)) for clause in directive.clauses()
                                if clause[1] in VARIABLE_CLAUSES for name, start, _ in items_of(clause)], chance)


def misspelt_clause(directive: Directive, chance: random.Random) -> Edit | None:
    return misspell(directive, [clause.span(1) for clause in directive.clauses()], chance)


def no_end(directive: Directive, _: random.Random) -> Edit | None:
    """OpenACC's `end parallel` and `end kernels` may close a combined loop, which needs no END."""
    words = directive.words()
    if not NEEDS_END.match(" ".join(words)):
        return None
    openers = re.findall(rf"!\${directive.dialect} +{words[-1]}\b( +loop)?", directive.text[:directive.start], FLAGS)
    is_optional = directive.dialect == "acc" and bool(openers) and bool(openers[-1])
    return None if is_optional else directive.edit(0, directive.end - directive.start, "")


# With the codes that count as reporting each. Under `default(none)`, a variable without a clause is an error.
FAULTS: dict[str, tuple[Callable[[Directive, random.Random], Edit | None], set[str]]] = {
    "reduction taken out": (no_reduction, {"missing-reduction", "missing-private", "data-race", "unlisted-variable"}),
    "private taken out": (no_private, {"missing-private", "missing-reduction", "data-race", "unlisted-variable"}),
    "misspelt variable": (misspelt_variable, {"undeclared-name", "misspelt-name"}),
    "misspelt clause": (misspelt_clause, {"invalid-clause", "invalid-directive"}),
    "missing END": (no_end, {"missing-end", "mismatched-end"}),
}
