"""Finds the library calls in Fortran text by patterns, without gpuls, and makes faults in them."""

import random
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator, Optional

from seeding import Edit

SUFFIXES = {".f90", ".f95", ".f03", ".f08", ".cuf"}
CALL = re.compile(r"(?i)(?<![\w%])((?:cuda(?!datatype)|cublas|cufft|curand|cusolver|cusparse|nvtx|nccl|nvshmem|hip|"
                  r"mpi_|acc_|omp_)\w+) *\(")
DEFINITION = re.compile(r"(?i)(?:\b(?:subroutine|function|interface)|# *define) +(\w+)")
ENTITIES = re.compile(r"::((?:.*&\s*\n)*.*)")
NOT_CODE = re.compile(r"""(?m)'[^'\n]*'|"[^"\n]*"|!.*|^ *#.*""")
# How many arguments a procedure needs, if it takes more. To drop one of the others is no fault.
REQUIRED = {r"cudaMemcpy2D": 6, r"cudaMemcpyPeer": 5, r"cudaMem(cpy|set)(Async)?$": 3, r"cudaStreamWaitEvent": 2,
            r"cudaStreamSynchronize|cudafor": 0, r"nvtxStartRange|acc_(is_present|copy|create|delete|update)": 1}
NEEDS_DEVICE = re.compile(r"(?i)cublas|cufftExec|cusolver|cusparse|curandGenerate|nccl|cudaMemset|cudaMemcpyPeer")
DEVICE_DIRECTION = re.compile(r"(?i)cudaMemcpy(DeviceTo|HostToDevice)")
DEVICE_DECLARATION = re.compile(r"(?im)^ *(?:(attributes *\( *device *\) *::.*)|(?:real|complex|double|integer).*?"
                                r"(, *device\b).*)")
TYPED_ROUTINE = re.compile(r"(?i)(cublas|cusolverDn|cusparse)(?!set|create|destroy|shutdown|sp|dn|csr|zd[sr])"
                           r"([sdcz])(\w+)")
PRECISION_PAIRS = [pair.split(":") for pair in """
    MPI_REAL:MPI_DOUBLE_PRECISION MPI_REAL4:MPI_REAL8 MPI_COMPLEX:MPI_DOUBLE_COMPLEX ncclFloat:ncclDouble
    CUDA_R_32F:CUDA_R_64F CUDA_C_32F:CUDA_C_64F cufftExecC2C:cufftExecZ2Z cufftExecR2C:cufftExecD2Z
    cufftExecC2R:cufftExecZ2D curandGenerateUniform:curandGenerateUniformDouble
    curandGenerateNormal:curandGenerateNormalDouble""".split()]
OTHER_PRECISION = {one.lower(): other for pair in PRECISION_PAIRS for one, other in (pair, pair[::-1])}


@dataclass
class Call:
    path: Path
    text: str
    name: slice
    arguments: list[slice]
    end: int

    def lines(self) -> range:
        return range(self.text.count("\n", 0, self.name.start) + 1, self.text.count("\n", 0, self.end) + 2)


def dropped_argument(call: Call, chance: random.Random) -> Optional[Edit]:
    name, arguments = call.text[call.name], call.arguments
    required = next((count for pattern, count in REQUIRED.items() if re.match(pattern, name, re.I)), len(arguments))
    # The `ierror` of `mpi_f08` is optional.
    required -= name.lower().startswith("mpi_") and "mpi_f08" in call.text.lower()
    if required <= 0 or required > len(arguments):
        return None
    index = chance.randrange(required)
    if index > 0:
        return Edit(slice(arguments[index - 1].stop, arguments[index].stop), "")
    return Edit(slice(arguments[0].start, arguments[1].start) if len(arguments) > 1 else arguments[0], "")


def other_precision(call: Call, chance: random.Random) -> Optional[Edit]:
    name = call.text[call.name]
    if typed := TYPED_ROUTINE.fullmatch(name):
        return Edit(call.name, typed[1] + "DSZC"["sdcz".index(typed[2].lower())] + typed[3])
    parts = [part for part in [call.name, *call.arguments] if call.text[part].lower() in OTHER_PRECISION]
    # These calls have no data that a tag could disagree with.
    if not parts or re.match(r"(?i)mpi_(type_|file_set_view|get_count)", name):
        return None
    part = chance.choice(parts)
    return Edit(part, OTHER_PRECISION[call.text[part].lower()])


def stays_on_device(call: Call, array: str, declaration: str) -> bool:
    """Without `device` the call would still be right, thanks to a directive or to managed memory."""
    if re.search(rf"(?im)^ *!\$(acc|omp).*use_device\w* *\(.*\b{array}\b", call.text):
        return True
    return "allocatable" in declaration.lower() and any(
        re.search(r"gpu=\S*managed", path.read_text("latin-1")) for path in call.path.parent.glob("[Mm]akefile*"))


def host_array(call: Call, chance: random.Random) -> Optional[Edit]:
    """Takes `device` from the nearest declaration of an argument that the library needs there."""
    if not NEEDS_DEVICE.match(call.text[call.name]) and not DEVICE_DIRECTION.search(call.text[call.name.stop:call.end]):
        return None
    declarations = list(DEVICE_DECLARATION.finditer(call.text, 0, call.name.start))
    for argument in chance.sample(call.arguments, len(call.arguments)):
        array = re.match(r"(\w+) *(\(.*\))?$", call.text[argument])
        for declaration in reversed(declarations):
            if array and array[1].lower() in declared_names(declaration[0].split("!")[0]):
                if stays_on_device(call, array[1], declaration[0]):
                    break
                return Edit(slice(*declaration.span(1 if declaration[1] else 2)), "")
    return None


def misspelt_name(call: Call, chance: random.Random) -> Optional[Edit]:
    """Drops, doubles or swaps a letter in the second half of the name."""
    name = call.text[call.name]
    at = chance.randrange(len(name) // 2, len(name) - 1)
    wrong = chance.choice([name[:at] + name[at + 1:], name[:at] + name[at] + name[at:],
                           name[:at] + name[at + 1] + name[at] + name[at + 2:]])
    return Edit(call.name, wrong) if wrong.lower() != name.lower() else None


FAULTS: dict[str, Callable[[Call, random.Random], Optional[Edit]]] = {
    "a dropped argument": dropped_argument, "the other precision": other_precision,
    "a host array": host_array, "a misspelt name": misspelt_name}


def declared_names(code: str) -> set[str]:
    return {name for entities in ENTITIES.findall(code.lower())
            for name in re.findall(r"(?:^|,)[\s&]*(\w+)", re.sub(r"\([^()]*\)", "", entities))}


def calls_in(path: Path, text: str, code: str) -> Iterator[Call]:
    for match in CALL.finditer(code):
        depth, start, arguments = 1, match.end(), []
        for mark in re.compile(r"[][(),]").finditer(code, match.end()):
            depth += (mark[0] in "([") - (mark[0] in ")]")
            if depth == 0 or (depth == 1 and mark[0] == ","):
                if word := re.compile(r"(?s)[^\s&](.*[^\s&])?").search(code, start, mark.start()):
                    arguments.append(slice(*word.span()))
                start = mark.end()
            if depth == 0:
                yield Call(path, text, slice(*match.span(1)), arguments, mark.end())
                break


def library_calls(root: Path) -> list[Call]:
    """Leaves out the names that the project declares itself."""
    texts = {path: path.read_text("latin-1") for path in sorted(root.rglob("*"))
             if path.suffix.lower() in SUFFIXES | {".h", ".inc"} and path.is_file() and not path.is_symlink()}
    own = {name.lower() for text in texts.values() for name in DEFINITION.findall(text)}
    calls: list[Call] = []
    for path, text in texts.items():
        if path.suffix.lower() in SUFFIXES and CALL.search(text):
            code = NOT_CODE.sub(lambda part: ("'" if part[0][0] in "'\"" else " ") * len(part[0]), text)
            own |= declared_names(code)
            calls += calls_in(path, text, code)
    return [call for call in calls if call.text[call.name].lower() not in own]
