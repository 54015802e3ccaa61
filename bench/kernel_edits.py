"""Finds kernels in CUDA Fortran and HIP text by patterns, without gpuls, and makes faults in them."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator

from seeding import Edit

FORTRAN_SUFFIXES = {".cuf", ".f90", ".f95", ".f03"}
HIP_SUFFIXES = {".hip", ".cpp"}
FORTRAN_KERNEL = re.compile(r"(?ims)^[^!\n]*attributes *\( *(?:grid_)?global *\).*?^ *end *subroutine")
FORTRAN_NOT_CODE = re.compile(r"(?ms)![^\n]*|^ *# *if.*?^ *# *endif")
HIP_NOT_CODE = re.compile(r"(?ms)//[^\n]*|/\*.*?\*/")
BARRIER = re.compile(r"(?im)^ *(call +syncthreads(?: *\( *\))?|__syncthreads\(\);)")
ASSIGNMENT = re.compile(r"(?m)(\w+) *=(?!=)([^;\n]*(?:\n[^;\n=]*;)?)")
ORDER = re.compile(r"(?i)(?<![-<>])[<>]=?(?![<>])|\.[lg][te]\.")


def closing(text: str, opening: int) -> int:
    """The index of the bracket that closes the one at `opening`."""
    depth = 0
    for index in range(opening, len(text)):
        depth += (text[index] in "([{") - (text[index] in ")]}")
        if depth == 0:
            return index
    return len(text) - 1


def parts(text: str, begin: int, end: int) -> list[slice]:
    """What the commas between two brackets divide."""
    found, start, index = [], begin + 1, begin + 1
    while index < end:
        if text[index] in "([{":
            index = closing(text, index)
        elif text[index] == ",":
            found.append(slice(start, index))
            start = index + 1
        index += 1
    return [*found, slice(start, end)]


@dataclass
class Kernel:
    path: Path
    # The whole file, with blanks for all but this kernel's code.
    code: str
    lines: range
    is_fortran: bool

    def search(self, pattern: str) -> Iterator[re.Match[str]]:
        return re.finditer(pattern, self.code, re.MULTILINE | (re.IGNORECASE if self.is_fortran else 0))

    def name(self) -> str:
        pattern = r"subroutine[\s&]+(\w+)" if self.is_fortran else r"\b(?!__)(\w+) *\((?![^{]*\bvoid +\w+ *\()"
        return next((match[1].lower() for match in self.search(pattern)), "")

    def shared_declarations(self) -> Iterator[tuple[str, list[slice]]]:
        """Each shared variable, with its extents."""
        if not self.is_fortran:
            for match in self.search(r"__shared__[^;\[]*?(\w+) *(?:\[([^\]]*)\][^;]*)?;"):
                yield match[1], [slice(*match.span(2))] if match[2] else []
            return
        for line in self.search(r"^(.*, *shared\b.*:):(.*)$"):
            common = re.search(r"(?i)dimension *\(", line[1])
            for entity in parts(self.code, line.end(1), line.end(2)):
                if not (name := re.match(r" *(\w+) *(\()?", self.code[entity])):
                    continue
                opening = entity.start + name.start(2) if name[2] else line.start() + common.end() - 1 if common else 0
                yield name[1], parts(self.code, opening, closing(self.code, opening)) if opening else []

    def references(self, name: str) -> Iterator[tuple[int, str, bool]]:
        """The place of each use in a statement, its subscripts, and whether it is written."""
        for match in self.search(rf"\b{name}\b *"):
            line = self.code[self.code.rfind("\n", 0, match.start()):match.start()]
            if "__shared__" in line or (self.is_fortran and "::" in line):
                continue
            end = match.end()
            while self.code[end] in "([":
                end = closing(self.code, end) + 1
            is_written = bool(re.match(r" *[-+*/]?=(?!=)", self.code[end:end + 40]))
            yield match.start(), re.sub(r"\s", "", self.code[match.end():end]).lower(), is_written

    def thread_variables(self) -> set[str]:
        """Those that are worked out from the thread's index."""
        names = {"threadidx", "hipthreadidx_x", "hipthreadidx_y"}
        for match in ASSIGNMENT.finditer(self.code):
            if names & set(re.findall(r"\w+", match[2].lower())) and not re.search(r"\w *\[|[a-zA-Z_]\(", match[2]):
                names.add(match[1].lower())
        return names


def kernels_in(path: Path) -> Iterator[Kernel]:
    text = path.read_text("latin-1")
    is_fortran = path.suffix.lower() in FORTRAN_SUFFIXES

    def blank(part: str) -> str:
        return re.sub(r"[^\n]", " ", part)

    if is_fortran:
        spans = [match.span() for match in FORTRAN_KERNEL.finditer(text)]
    else:
        text = HIP_NOT_CODE.sub(lambda match: blank(match[0]), text)
        spans = [(match.start(), closing(text, match.end() - 1) + 1)
                 for match in re.finditer(r"__global__[^;{]*\{", text)]
    for begin, end in spans:
        own = FORTRAN_NOT_CODE.sub(lambda match: blank(match[0]), text[begin:end]) if is_fortran else text[begin:end]
        first = text.count("\n", 0, begin) + 1
        yield Kernel(path, blank(text[:begin]) + own + "\n", range(first, first + own.count("\n") + 1), is_fortran)


def launched_names(text: str) -> set[str]:
    """In lower case."""
    text = re.sub(r"(?m)^\s*(!|//).*", "", text)
    launches = re.findall(r"(\w+)[\s&]*(?:<[^<>;]*>\s*)?<<<|hipLaunchKernelGGL\W+(?:HIP_KERNEL_NAME\W+)?(\w+)", text)
    return {(chevrons or macro).lower() for chevrons, macro in launches}


def without_barrier(kernel: Kernel) -> Iterator[Edit]:
    """Needed means that one side writes a shared variable, and the other uses it with other subscripts."""
    barriers = list(BARRIER.finditer(kernel.code))
    limits = [0, *(barrier.start() for barrier in barriers), len(kernel.code)]
    uses = [list(kernel.references(name)) for name, _ in kernel.shared_declarations()]
    for before, barrier, after in zip(limits, barriers, limits[2:]):
        if any(before < first < barrier.start() < second < after and (writes or rewrites) and (one != other or not one)
               for each in uses for first, one, writes in each for second, other, rewrites in each):
            yield Edit(slice(*barrier.span(1)), "continue" if kernel.is_fortran else ";")


def without_guard(kernel: Kernel) -> Iterator[Edit]:
    """A guard compares a thread's index with a size that is a variable, has no other branch, and protects an array."""
    indices = kernel.thread_variables()
    for match in kernel.search(r"^( *)if *\("):
        end = closing(kernel.code, match.end() - 1)
        condition, rest = kernel.code[match.end():end], kernel.code[end + 1:]
        names = set(re.findall(r"(?<![.\w%])[a-z_]\w*(?![\w.]*\.(?:\W|$))", condition.lower()))
        ending = re.search(rf"(?im)^{match[1]}(?:\}}\s*)?(else|end *if|[^\s{{])", rest.partition("\n")[2])
        if not ORDER.search(condition) or not names & indices or not names - indices or "\n" in condition:
            continue
        if re.search(r";|==|\.eq\.|\[|\w\(", condition.lower()) or (ending and ending[1].lower() == "else"):
            continue
        if re.match(r" *\w+ *=[^(\[\n]*$", rest.partition("\n")[0]):
            continue
        truth = "false" if re.match(r"(?i)\s*(\{|then)?\s*return", rest) else "true"
        yield Edit(slice(match.end(), end), f".{truth}." if kernel.is_fortran else truth)


def shifted_subscript(kernel: Kernel) -> Iterator[Edit]:
    """A subscript that is an index of the thread becomes one less."""
    indices = kernel.thread_variables()
    for match in kernel.search(r"\b(\w+) *\(" if kernel.is_fortran else r"\b(\w+) *\["):
        is_array = not kernel.is_fortran or any(kernel.search(rf"::.*\b{match[1]}\b"))
        for part in parts(kernel.code, match.end() - 1, closing(kernel.code, match.end() - 1)) if is_array else []:
            if re.sub(r"[%.][xyz]$", "", kernel.code[part].strip().lower()) in indices:
                yield Edit(part, kernel.code[part] + " - 1")


def shrunk_shared_array(kernel: Kernel) -> Iterator[Edit]:
    """The last extent loses one. The first is left, since it is often padded."""
    for _, extents in kernel.shared_declarations():
        if extents and kernel.code[extents[-1]].strip() not in ("*", ":"):
            yield Edit(extents[-1], kernel.code[extents[-1]] + " - 1")


def plain_update(kernel: Kernel) -> Iterator[Edit]:
    for match in kernel.search(r"(?:\w+ *= *)?\batomic[aA]dd *\("):
        end = closing(kernel.code, match.end() - 1)
        target, amount = (kernel.code[part].strip() for part in parts(kernel.code, match.end() - 1, end))
        if kernel.is_fortran:
            yield Edit(slice(match.start(), end + 1), f"{target} = {target} + ({amount})")
        elif "=" not in match[0]:
            yield Edit(slice(match.start(), end + 1), f"*({target}) += {amount}")


FAULTS: dict[str, Callable[[Kernel], Iterator[Edit]]] = {
    "barrier taken out": without_barrier,
    "guard taken out": without_guard,
    "subscript shifted": shifted_subscript,
    "shared array shrunk": shrunk_shared_array,
    "atomic made plain": plain_update,
}
