"""Finds, by their text alone, the uploads, downloads, allocations and waits that a program needs."""

import re
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Iterator, Optional

KINDS = ("upload", "download", "allocation", "wait")
FORTRAN = {".cuf", ".f90"}
HIP = {".hip", ".cpp"}
# Of a call, with up to two levels of parentheses.
ARGUMENTS = r"((?:[^();]|\((?:[^();]|\([^();]*\))*\))*)"


@dataclass
class Statement:
    """The text is in lower case, without comments, continuation marks or what stands in quotes."""
    text: str
    part: slice

    def names(self, name: str) -> bool:
        return re.search(rf"(?<![\w%]){re.escape(name)}\b", self.text) is not None


@dataclass
class Site:
    kind: str
    path: Path
    part: slice
    replacement: str


def fortran_statements(text: str) -> list[Statement]:
    found = []
    pattern = r"^[ \t]*((?:[^\n!&]*&[ \t]*(?:![^\n]*)?\r?\n[ \t]*&?)*(?:!\$cuf)?[^\r\n!]*)"
    for match in re.finditer(pattern, text, re.M | re.I):
        if joined := re.sub(r"&[^\n]*\n[ \t]*&?", " ", match[1]).strip().lower():
            found.append(Statement(re.sub(r"'[^']*'|\"[^\"]*\"", "''", joined), slice(*match.span(1))))
    return found


def declared_with(attributes: Optional[str], statements: list[Statement]) -> set[str]:
    pattern = re.compile(rf".*,\s*(?:{attributes})\b.*::(.*)" if attributes else r".*::(.*)")
    lists = (match[1] for each in statements if "::" in each.text and (match := pattern.match(each.text)))
    return {name for names in lists for name in re.findall(r"(?:^|,)\s*(\w+)", re.sub(r"\([^=]*?\)", "", names))}


def next_use(name: str, rest: list[Statement]) -> Optional[Statement]:
    """Deallocation and questions about the size need no values."""
    passive = rf"^deallocate|size(of)?\({re.escape(name)}\b|::"
    return next((each for each in rest if each.names(name) and not re.search(passive, each.text)), None)


def overwrites(statement: Statement, name: str) -> bool:
    match = re.match(rf"{re.escape(name)}\s*(\([^=]*\))?\s*=(.*)", statement.text)
    return match is not None and not Statement(match[2], statement.part).names(name)


def is_read_later(name: str, rest: list[Statement]) -> bool:
    use = next_use(name, rest)
    return use is not None and not overwrites(use, name)


def copied(statement: Statement) -> Optional[tuple[str, str]]:
    """The target and the source, if it copies one variable to another."""
    part = r"([a-z]\w*)\s*(?:\((?:[^()]|\([^()]*\))*\))?\s*"
    match = (re.fullmatch(rf"{part}=\s*{part}", statement.text)
             or re.match(rf"\w+\s*=\s*cudamemcpy(?:async)?\s*\(\s*{part},\s*{part},", statement.text))
    return (match[1], match[2]) if match else None


def needs_wait(before: list[Statement], rest: list[Statement], device: set[str], shared: set[str]) -> bool:
    """Work is under way, and the host, or a second stream, depends on it before anything else waits."""
    def waits(each: Statement) -> bool:
        sides = copied(each)
        blocks = sides is not None and "async" not in each.text and bool(set(sides) & device)
        return blocks or re.search(r"synchronize|^(de)?allocate|^end (program|subroutine)", each.text) is not None

    def until_wait(statements: list[Statement]) -> list[Statement]:
        return statements[:next((index for index, each in enumerate(statements) if waits(each)), len(statements))]

    started, following = until_wait(before[::-1]), until_wait(rest)
    streams = [set(re.findall(r"stream\s*=\s*(\w+)", " ".join(each.text for each in side)))
               for side in (started, following)]
    return any(re.search(r"<<<|^!\$cuf|async|eventrecord", each.text) for each in started) and (
        all(streams) and len(streams[0] | streams[1]) > 1
        or any("elapsedtime" in each.text and any("eventrecord" in one.text for one in started)
               or "<<<" not in each.text and "async" not in each.text and any(map(each.names, shared))
               for each in following))


def fortran_sites(path: Path, text: str, module_data: set[str], project: list[Statement]) -> Iterator[Site]:
    statements = fortran_statements(text)
    on_device = device_code(statements)
    device = declared_with("device|constant", [each for index, each in enumerate(statements) if index not in on_device])
    device |= module_data
    shared = declared_with("pinned|managed", statements)
    variables = declared_with(None, statements + project)
    for index, statement in enumerate(statements):
        rest = statements[index + 1:]
        sides = copied(statement)
        if sides and (sides[0] in device) != (sides[1] in device) and sides[1] in variables and index not in on_device:
            # A module's device data may be read by a kernel anywhere.
            elsewhere = [each for each in project if each.text != statement.text] if sides[0] in module_data else []
            copies_back = index > 0 and copied(statements[index - 1]) == sides[::-1]
            if not copies_back and (is_read_later(sides[0], rest) or next_use(sides[0], elsewhere)):
                yield Site("upload" if sides[0] in device else "download", path, statement.part, "continue")
        elif "synchronize" in statement.text and needs_wait(statements[:index], rest, device, shared):
            yield Site("wait", path, statement.part, "continue")
        elif match := re.match(r"allocate\s*\(\s*(\w+)", statement.text):
            use = next_use(match[1], rest)
            # The assignment of an array allocates by itself.
            whole = use is not None and re.match(rf"{match[1]}\s*=\s*[a-z]", use.text)
            if use and not whole and any(map(statement.names, device | shared)):
                yield Site("allocation", path, statement.part, "continue")


def device_code(statements: list[Statement]) -> set[int]:
    """The indices of those in device procedures and in the loops of `!$cuf` directives."""
    found = set()
    in_procedure, loops = False, None
    for index, statement in enumerate(statements):
        in_procedure |= bool(re.search(r"attributes\s*\((grid_)?(global|device)\).*(subr|function)", statement.text))
        if in_procedure or loops is not None:
            found.add(index)
        if statement.text.startswith("!$cuf"):
            loops = 0
        elif loops is not None:
            loops += bool(re.match(r"do\b", statement.text)) - bool(re.match(r"end\s*do", statement.text))
            loops = loops or None
        in_procedure &= re.match(r"end\s*(subroutine|function)", statement.text) is None
    return found


def module_declarations(statements: list[Statement]) -> list[Statement]:
    return list(takewhile(lambda each: each.text != "contains", statements))


def hip_sites(path: Path, text: str) -> Iterator[Site]:
    code = re.sub(r"//[^\n]*|/\*.*?\*/", lambda comment: " " * len(comment[0]), text, flags=re.S)
    calls = list(re.finditer(rf"\b(hip\w+)\s*\({ARGUMENTS}\)|<<<", code))
    shared = {first_name(call[2]) for call in calls if call[1] in ("hipHostMalloc", "hipMallocManaged")}
    for index, call in enumerate(calls):
        name, arguments = call[1] or "", call[2] or ""
        kind = None
        if name.startswith("hipMemcpy") and is_needed_after(call, code):
            kind = "upload" if "HostToDevice" in arguments else "download" if "DeviceToHost" in arguments else None
        elif name in ("hipMalloc", "hipMallocManaged", "hipHostMalloc") and is_needed_after(call, code):
            kind = "allocation"
        elif name.endswith("Synchronize") and needs_hip_wait(calls, index, shared):
            kind = "wait"
        if kind:
            yield Site(kind, path, slice(*call.span()), "hipSuccess")


def first_name(arguments: str) -> str:
    uncast = re.sub(r"\w+_cast<[^>]*>|\(\s*void\s*\*+\s*\)", "", arguments)
    match = re.search(r"(\w+)[\s)]*(?:,|\.data|\+|\[)", uncast)
    return match[1] if match else ""


def text_after(offset: int, code: str) -> str:
    """What may run afterwards: the rest of the function, and what follows the function's first call further down."""
    own, _, below = code[offset:].partition("\n}")
    headers = re.findall(r"^\w[^\n(;]*?(\w+)\s*\(", code[:offset], re.M)
    call = re.search(rf"\b{headers[-1]}\b[^;]*;", below) if headers else None
    return own + below[call.end() if call else 0:]


def is_needed_after(call: re.Match[str], code: str) -> bool:
    """Its target is named again, other than to be allocated or freed."""
    target = first_name(call[2])
    rest = re.sub(rf"\bhip\w*(?:Free|Malloc)\w*\s*\({ARGUMENTS}\)", "", text_after(call.end(), code))
    return bool(target) and re.search(rf"\b{target}\b", rest) is not None


def needs_hip_wait(calls: list[re.Match[str]], index: int, shared: set[str]) -> bool:
    """It follows work or a record, and before anything else waits, the host asks for the time between two events, or
    names pinned or managed memory outside the runtime's calls and launches."""
    names = [call[1] or "" for call in calls]
    last = next((name for name in names[:index][::-1] if not name.endswith("LastError")), "")
    code = calls[index].string
    waits = (call for call in calls[index + 1:] if re.search(r"Synchronize$|^hipMemcpy$|Free$", call[1] or ""))
    following = code[calls[index].end():next((call.start() for call in waits), len(code))]
    if last == "hipEventRecord":
        return "hipEventElapsedTime" in following
    on_host = re.sub(rf"\bhip\w+\s*\({ARGUMENTS}\)|<<<[^;]*", "", following)
    is_after_work = last in ("", "hipLaunchKernelGGL", "hipMemcpyAsync")
    return is_after_work and any(re.search(rf"\b{name}\b[\[.+,)]", on_host) for name in shared if name)


def sites_in(root: Path) -> list[Site]:
    found: list[Site] = []
    for folder in sorted({path.parent for path in root.rglob("*") if path.suffix.lower() in FORTRAN | HIP}):
        texts = {path: path.read_bytes().decode("latin-1") for path in sorted(folder.iterdir())
                 if path.suffix.lower() in FORTRAN | HIP and path.is_file()}
        # Files that hold no program are taken to be the modules of one.
        modules = {path: fortran_statements(text) for path, text in texts.items()
                   if path.suffix.lower() in FORTRAN and not re.search(r"^\s*program\b", text, re.M | re.I)}
        project = [each for statements in modules.values() for each in statements]
        data = declared_with("device|constant", [each for own in modules.values() for each in module_declarations(own)])
        for path, text in texts.items():
            if path.suffix.lower() in HIP:
                found += hip_sites(path, text)
            else:
                found += fortran_sites(path, text, data if path in modules else set(), project)
    return found
