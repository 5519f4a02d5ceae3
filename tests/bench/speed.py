#!/usr/bin/env python3
"""Measure searching, listing and the app on a generated heavy home, and print a Markdown table.

    speed.py BINARY FOLDER [--scale N] [--earlier BINARY]

The home is generated in FOLDER on the first run and reused after that. It needs `rg` on the PATH,
and measures `claude-file-recovery` too if that is there. Linux only.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from screen import App, environment

Row = tuple[str, str]
RG, SEARCH, SHOW = "`rg -uuu -F LINE`", "`unlose search LINE`", "`unlose show ID`"
EARLIER = "`unlose list` of the earlier build"
CLEAR = "\x15"
COMMON = ["e", "r", "return", "the value", "raise ValueError", "self", "await", "const a", "todo"]


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: bytes


@dataclass
class Bench:
    binary: Path
    home: Path
    needles: list[dict[str, str]]
    earlier: Path | None

    def unlose(self, *args: str, binary: Path | None = None) -> list[str]:
        return [str(binary or self.binary), "--map", f"/home/dev={self.home}", *args]

    def run(self, command: list[str]) -> Run:
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            env, nothing = environment(self.home), subprocess.DEVNULL
            child = subprocess.Popen(command, cwd=self.home, env=env, stdin=nothing, stdout=output, stderr=nothing)
            usage = os.wait4(child.pid, 0)[2]
            seconds = time.perf_counter() - start
            output.seek(0)
            return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, output.read())

    def show(self, needle: dict[str, str], search: Run) -> Run | None:
        """The run of `show` that gives the planted version's bytes, if the search led to it."""
        path = needle["path"] and needle["path"].replace("/home/dev", str(self.home), 1)
        rows = (json.loads(line) for line in search.output.splitlines())
        shown = (self.run(self.unlose("show", row["id"])) for row in rows if row["path"] == path)
        return next((it for it in shown if hashlib.sha256(it.output).hexdigest() == needle["sha256"]), None)

    def searching(self) -> list[Row]:
        """The commands take turns, so that a busy machine slows them alike."""
        runs: dict[str, list[Run]] = defaultdict(list)
        newest_step = json.loads(self.run(self.unlose("list", "--steps", "--json", "--limit", "1")).output)["id"]
        others = {
            "`unlose search` that finds nothing": self.unlose("search", "a line that was never planted"),
            "`unlose lost`": self.unlose("lost"),
            "`unlose list`": self.unlose("list"),
            "`unlose list --steps`": self.unlose("list", "--steps"),
            "`unlose undo --dry-run`, which watches for 1 s": self.unlose("undo", newest_step, "--dry-run"),
        }
        if self.earlier:
            others[EARLIER] = self.unlose("list", binary=self.earlier)
        for number, needle in enumerate(self.needles):
            runs[RG].append(self.run(["rg", "-uuu", "-F", "-l", "-g", "!needles.json", "--", needle["line"], "."]))
            runs[SEARCH].append(self.run(self.unlose("search", "--json", "--", needle["line"])))
            runs[SHOW].extend(filter(None, [self.show(needle, runs[SEARCH][-1])]))
            if number % 4 == 0:
                for name, command in others.items():
                    runs[name].append(self.run(command))
        runs["The slowest of those searches"] = [max(runs[SEARCH], key=lambda run: run.cpu_seconds)]
        order = [RG, SEARCH, "The slowest of those searches", SHOW, *others]
        by_rg = sum(bool(run.output) for run in runs[RG])
        found = f"{len(runs[SHOW])} of {len(self.needles)}, with the right bytes; `rg` finds {by_rg}"
        return [*((name, compared(runs[name], runs[RG])) for name in order), ("Planted lines found", found)]

    def listing(self) -> list[Row]:
        if not shutil.which("claude-file-recovery"):
            return []
        return [("`claude-file-recovery list-files`", summary([self.run(["claude-file-recovery", "list-files"])]))]

    def opening(self) -> list[Row]:
        """With a file of the current folder missing, so that there is a loss to show."""
        project = self.home / "shop"
        file = min(project.glob("src/*.py"))
        aside = self.home / ".set-aside"
        file.rename(aside)
        try:
            times = []
            for _ in range(5):
                app = App(self.unlose(), project, environment(self.home))
                times.append((app.wait("quit"), app.wait(f"deleted {file.name}"), app.wait(is_loaded)))
                app.quit()
        finally:
            aside.rename(file)
        names = ["First frame", "First loss in the current folder", "Everything loaded"]
        return [(name, milliseconds(statistics.median(column))) for name, column in zip(names, zip(*times))]

    def typing(self) -> list[Row]:
        app = App(self.unlose(), self.home / "shop", environment(self.home))
        app.wait("quit")
        app.wait(is_loaded)
        app.rest(1)

        def answer(query: str, wanted: str | None = None) -> float:
            app.paste(query)
            app.record(0.3)
            seconds = app.wait(wanted or has_results)
            app.rest(0.2)
            app.press(CLEAR)
            app.wait("HISTORY")
            app.rest(0.1)
            return seconds

        lines = [needle["line"] for needle in self.needles]
        literal = [answer(query) for query in COMMON + lines]
        near = [answer(line[1] + line[0] + line[2:], "NEAR MATCHES") for line in lines]
        return [
            ("Key press to literal results, 95th percentile", milliseconds(percentile(literal))),
            ("Key press to near matches, 95th percentile", milliseconds(percentile(near))),
            ("Peak memory of the app", f"{app.quit():.0f} MB"),
        ]

    def diffing(self) -> list[Row]:
        """Two 50,000-line files in which every tenth line differs."""
        with tempfile.TemporaryDirectory() as folder:
            home = Path(folder)
            backups = home / ".claude/file-backups"
            backups.mkdir(parents=True)
            flat = str(home / "large.py")[1:].replace("/", "_")
            (backups / f"{flat}.20260101-000000").write_text(source(50_000, "earlier"))
            (home / "large.py").write_text(source(50_000, "later"))
            app = App([str(self.binary), "large.py"], home, environment(home))
            seconds = app.wait("total_10")
            app.quit()
        return [("Start to the diff of two 50,000-line files", milliseconds(seconds))]


def source(lines: int, word: str) -> str:
    return "".join(f"total_{n} = add({n}, {word if n % 10 == 0 else n * 7})\n" for n in range(lines))


def is_loaded(screen: str) -> bool:
    return "reading…" not in screen


def has_results(screen: str) -> bool:
    """Whether the list begins with one of a search's headings."""
    return re.match(r" (NO LONGER THERE|STILL THERE|REQUESTS|OUTSIDE)", screen.splitlines()[3]) is not None


def percentile(values: list[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms"


def summary(runs: list[Run]) -> str:
    seconds, megabytes = (statistics.median(map(attrgetter(it), runs)) for it in ("seconds", "megabytes"))
    return f"{seconds:.2f} s, {megabytes:.0f} MB"


def compared(runs: list[Run], yardstick: list[Run]) -> str:
    wall, cpu = (
        statistics.median(map(measure, runs)) / statistics.median(map(measure, yardstick))
        for measure in (attrgetter("seconds"), attrgetter("cpu_seconds"))
    )
    return summary(runs) + ("" if runs is yardstick else f"; {wall:.1f} times `rg`, {cpu:.1f} in CPU time")


def main() -> None:
    parts = ["searching", "listing", "opening", "typing", "diffing"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", default="1")
    parser.add_argument("--earlier", type=Path, metavar="BINARY", help="an earlier build to take turns with")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth planted line")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    home = args.folder.resolve()
    if not (home / "needles.json").exists():
        generator = Path(__file__).with_name("heavy_home.py")
        subprocess.run([sys.executable, generator, home, "--scale", args.scale], check=True, stdout=sys.stderr)

    needles = json.loads((home / "needles.json").read_text())["needles"]
    bench = Bench(args.binary.resolve(), home, needles[:: args.every], args.earlier and args.earlier.resolve())
    bench.run(bench.unlose("sources"))  # Every measure is of a warm cache.
    print("| Measure | Result |\n|---|---|")
    for part in args.only:
        for name, result in getattr(bench, part)():
            print(f"| {name} | {result} |", flush=True)


if __name__ == "__main__":
    main()
