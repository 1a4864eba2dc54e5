#!/usr/bin/env python3
"""Checks a roost command against every line of the answer files of ROOST_CORPUS, from a folder and from an MPQ.

Example: .ci/answers.py --archives build-windows/archives -- wine build-windows/bin/roost.exe
"""

import argparse
import json
import math
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

ANSWER_FILES = ("expected.jsonl", "expected_world.jsonl")
Json = dict[str, Any]


@dataclass(frozen=True)
class Run:
    """One start of the command. `data` is a folder of the corpus, or "." for all of it."""

    data: str
    arguments: tuple[str, ...]


@dataclass
class Check:
    line: str  # FILE:NUMBER
    run: Run
    expected: Json


def pose_run(file: str, pose: Json) -> Run:
    return Run(".", ("inspect", file, "--sequence", str(pose["sequence"]), "--time-ms", str(pose["time_ms"])))


def storm_run(answer: Json) -> Run:
    arguments = ["storm", "--mode", "roost", "--hz", "500", "--map", answer["map"]]
    for tile in answer["tiles"]:
        arguments += ["--tile", tile]
    if answer["kind"] == "world":
        arguments += ["--content", "all"]
    if "wmo_doodads" in answer:
        arguments += ["--wmo-doodads", "on" if answer["wmo_doodads"] else "off"]
    return Run(answer["data"], tuple(arguments))


def without(answer: Json, *keys: str) -> Json:
    return {key: value for key, value in answer.items() if key not in keys}


def checks_of(answers: dict[str, Json]) -> Iterator[Check]:
    """A report with a pose has all the other keys too, so the lines about one file share its runs."""
    posed = {each["file"]: pose_run(each["file"], each["poses"][0]) for each in answers.values() if each.get("poses")}
    for line, answer in answers.items():
        if answer["kind"] in ("scene", "world"):
            yield Check(line, storm_run(answer), without(answer, "kind", "data", "map", "tiles", "wmo_doodads"))
        elif answer["kind"] in ("model", "tile", "ground", "building", "emitters"):
            file = answer["file"]
            yield Check(line, posed.get(file, Run(".", ("inspect", file))), without(answer, "kind", "file", "poses"))
            for pose in answer.get("poses", []):
                yield Check(line, pose_run(file, pose), {"pose": without(pose, "sequence", "time_ms")})
        else:
            sys.exit(f"{line}: a line of the unknown kind \"{answer['kind']}\"")


def tolerance(path: str, expected: float, line: Json) -> float:
    """As the corpus's README gives them. Counts are exact."""
    if path.startswith(".pose."):
        return 0.005 * math.dist(line["pose"]["min"], line["pose"]["max"])
    if isinstance(expected, int):
        return 0
    if any(word in path for word in ("height", "coverage", "color", "mean_position")):
        return 0.01
    return 0.001 * abs(expected)


def differences(path: str, found: Any, expected: Any, line: Json) -> Iterator[str]:
    if isinstance(expected, dict) and isinstance(found, dict):
        for key, value in expected.items():
            yield from differences(f"{path}.{key}", found.get(key, "absent"), value, line)
    elif isinstance(expected, list) and isinstance(found, list) and len(found) == len(expected):
        for index, value in enumerate(expected):
            yield from differences(f"{path}[{index}]", found[index], value, line)
    elif type(expected) in (int, float) and type(found) in (int, float):
        if not abs(found - expected) <= tolerance(path, expected, line):
            yield f"{path} is {found}, not {expected}"
    elif found != expected:
        yield f"{path} is {found!s:.200}, not {expected!s:.200}"


def pack(corpus: Path, data: str, archives: Path) -> Path:
    """Packs a folder with smpq, unless an archive that is newer than its files is there."""
    folder = corpus / data
    archive = archives / f"{'corpus' if data == '.' else data}.mpq"
    unread = (".blp", ".mpq") if data == "." else ()  # by inspect
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix.lower() not in unread)
    if not archive.exists() or archive.stat().st_mtime < max(path.stat().st_ctime for path in files):
        with tempfile.TemporaryDirectory(dir=archives) as staging:
            packed = Path(staging, archive.name)
            names = [str(path.relative_to(folder)) for path in files]
            subprocess.run(["smpq", "--create", "--quiet", "--mpq-version", "2", packed, *names], cwd=folder, check=True)
            packed.replace(archive)
    return archive


def report_of(command: list[str], data: Path, run: Run) -> Json | str:
    """The command's report, or else what went wrong."""
    line = [*command, *run.arguments, "--json", "--data", str(data)]
    try:
        done = subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True, timeout=600, check=True)
        report = json.loads(done.stdout)
    except subprocess.CalledProcessError as error:
        return f"{shlex.join(line)}: status {error.returncode}: {error.stderr.decode(errors='replace').strip()}"
    except (subprocess.TimeoutExpired, ValueError) as error:
        return f"{shlex.join(line)}: {error}"
    return report["runs"][0] if run.arguments[0] == "storm" else report


def passes(form: str, command: list[str], checks: list[Check], data: dict[str, Path]) -> bool:
    runs = list(dict.fromkeys(check.run for check in checks))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        reports = dict(zip(runs, pool.map(lambda run: report_of(command, data[run.data], run), runs)))
    wrong_lines = set()
    for check in checks:
        report = reports[check.run]
        for fault in [report] if isinstance(report, str) else differences("", report, check.expected, check.expected):
            print(f"{check.line}: from {form}: {fault}", file=sys.stderr)
            wrong_lines.add(check.line)
    total = len({check.line for check in checks})
    print(f"From {form}, {total - len(wrong_lines)} of {total} answers match.", flush=True)
    return total > 0 and not wrong_lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--archives", type=Path, help="a folder that keeps the MPQs for the next run")
    parser.add_argument("command", nargs="+", help="what starts roost")
    options = parser.parse_args()
    if not os.environ.get("ROOST_CORPUS"):
        parser.error("ROOST_CORPUS must name the folder of real files")
    corpus = Path(os.environ["ROOST_CORPUS"]).resolve()
    answers = {
        f"{name}:{number}": json.loads(text)
        for name in ANSWER_FILES
        for number, text in enumerate((corpus / name).read_text().splitlines(), 1)
    }
    checks = list(checks_of(answers))
    folders = sorted({check.run.data for check in checks})
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        archives = (options.archives or Path(scratch)).resolve()
        archives.mkdir(parents=True, exist_ok=True)
        packed = dict(zip(folders, pool.map(lambda data: pack(corpus, data, archives), folders)))
        forms = {"a folder": {data: corpus / data for data in folders}, "an MPQ": packed}
        outcomes = [passes(form, options.command, checks, data) for form, data in forms.items()]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
