#!/usr/bin/env python3
"""Times `unlose hook` beside `git status` and two other kinds of hook, and prints Markdown tables.

    tests/bench/guard.py target/lto/unlose

Everything happens in a temporary home. It needs git; rows for jq and node appear if they are there.
"""

import argparse
import itertools
import json
import os
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

SIZES = [25, 20_000, 200_000]
MODIFIED_FILES = 20
SHELL_HOOK = """
file=$(jq -r '.tool_input.file_path // empty')
if [ -f "$file" ]; then cp "$file" "$HOME/backups/${file##*/}.$(date +%s)"; fi
"""

READING_COMMANDS = [
    "ls -la",
    "git status --short",
    "git diff --stat | tail -20",
    "grep -rn 'a line' 0 | head",
    "cat 0/1.txt",
    "sed -n 1,40p 0/2.txt",
    "find . -name '*.txt' | sort | wc -l",
]

Call = tuple[str, dict[str, str]]
SCRIPT: Call = ("Bash", {"command": "python3 tidy.py"})


class Took(NamedTuple):
    """The milliseconds of a whole process, on the clock and on the processor."""

    wall: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.wall:.1f} ms ({self.cpu:.1f})"


def median(times: list[Took]) -> Took:
    return Took(statistics.median(it.wall for it in times), statistics.median(it.cpu for it in times))


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Bench:
    def __init__(self, home: Path, files: int) -> None:
        self.home = home
        self.project = home / "project"
        self.calls: Iterator[int] = itertools.count()
        self.env = {"HOME": str(home), "PATH": os.environ["PATH"], "UNLOSE_CONFINED": "1"}
        (home / "backups").mkdir()
        fill(self.project, files, lines=2)
        fill(self.project / "node_modules", files // 4, lines=1)
        (self.project / ".gitignore").write_text("node_modules/\n")
        author = ["-c", "user.name=dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0"]
        for args in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Start"], ["repack", "-qd"]):
            subprocess.run(["git", *args], cwd=self.project, env=self.env, check=True)
        for number in range(MODIFIED_FILES):
            (self.project / "0" / f"{number}.txt").write_text(f"uncommitted work {number}\n")

    def run(self, command: list[str], given: str = "") -> tuple[Took, str]:
        """Returns how long a program took, and what it printed."""
        start, cpu = time.perf_counter(), children_cpu()
        done = subprocess.run(
            command, input=given, cwd=self.project, env=self.env, capture_output=True, text=True, check=True
        )
        return Took((time.perf_counter() - start) * 1000, (children_cpu() - cpu) * 1000), done.stdout

    def send(self, hook: list[str], event: str, call: Call, number: int) -> tuple[Took, str]:
        request = {
            "session_id": "bench",
            "cwd": str(self.project),
            "hook_event_name": event,
            "tool_name": call[0],
            "tool_input": call[1],
            "tool_use_id": f"call-{number}",
        }
        return self.run(hook, json.dumps(request))

    def medians(self, hook: list[str], call: Call, act: Callable[[int], None], runs: int) -> tuple[Took, Took]:
        """Times the hook before and after a call, leaving out a first run that warms the caches."""
        before, after = [], []
        for number in itertools.islice(self.calls, runs + 1):
            took, answer = self.send(hook, "PreToolUse", call, number)
            assert not answer, f"the hook should have been silent: {answer}"
            before.append(took)
            act(number)
            after.append(self.send(hook, "PostToolUse", call, number)[0])
        return median(before[1:]), median(after[1:])

    def change(self, number: int) -> None:
        """Each call leaves new bytes, so each run has a copy to make."""
        (self.project / "0/0.txt").write_text(f"edit {number}\n")

    def edit(self, hook: list[str], runs: int) -> tuple[Took, Took]:
        file = self.project / "0/0.txt"
        os.utime(file, (0, 0))  # A recent change by someone else would get a question.
        return self.medians(hook, ("Edit", {"file_path": str(file)}), self.change, runs)

    def reading(self, hook: list[str], runs: int) -> Took:
        """The slowest hook of any command that only reads."""
        calls = (("Bash", {"command": command}) for command in READING_COMMANDS)
        return max(took for call in calls for took in self.medians(hook, call, lambda _: None, runs))

    def once(self, hook: list[str], command: str) -> Took:
        return self.send(hook, "PreToolUse", ("Bash", {"command": command}), next(self.calls))[0]

    def row(self, hook: list[str], runs: int) -> list[Took]:
        status = median([self.run(["git", "status", "--short"])[0] for _ in range(runs + 1)][1:])
        first = self.once(hook, "python3 tidy.py")
        unchanged = max(self.medians(hook, SCRIPT, lambda _: None, runs))
        changed = self.medians(hook, SCRIPT, self.change, runs)[1]
        discard = median([self.once(hook, "git reset --hard") for _ in range(3)])
        return [status, unchanged, changed, first, max(self.edit(hook, runs)), self.reading(hook, runs), discard]

    def growth(self, hook: list[str], commands: int) -> int:
        """The bytes on disk that commands which change nothing add to the vault."""

        def size() -> int:
            return sum(it.stat().st_blocks * 512 for it in (self.home / ".local/share/unlose/vault").rglob("*"))

        self.medians(hook, SCRIPT, lambda _: None, 1)
        before = size()
        self.medians(hook, SCRIPT, lambda _: None, commands - 1)
        return size() - before

    def deletion(self, hook: list[str], files: int) -> Took:
        folder = self.home / f"doomed-{next(self.calls)}"
        fill(folder, files)
        took, answer = self.send(hook, "PreToolUse", ("Bash", {"command": f"rm -rf {folder}"}), next(self.calls))
        assert f"{files:,} files" in answer and "Each now has a copy" in answer, answer
        return took


def fill(folder: Path, count: int, lines: int = 60) -> None:
    """Makes files, no two alike. 60 lines are about 2 kB."""
    for number in range(count):
        file = folder / str(number // 100) / f"{number}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"a line of file {number} in {folder.name}\n" * lines)


def main() -> None:
    parser = argparse.ArgumentParser(description="Times unlose hook.")
    parser.add_argument("binary", type=Path)
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES, help="files in each repository")
    parser.add_argument("--commands", type=int, default=1000, help="for the vault's growth")
    parser.add_argument("--deleted", type=int, default=10_000, help="files for `rm -rf`")
    args = parser.parse_args()
    unlose = [str(args.binary.resolve()), "hook"]
    hooks = {"`unlose hook`": unlose}
    if shutil.which("jq"):
        hooks["bash + jq + cp"] = ["bash", "-c", SHELL_HOOK]
    if shutil.which("node"):
        hooks["empty Node hook"] = ["node", "-e", ""]

    print(f"Median of {args.runs} runs of one hook, with processor time in brackets. Each repository has")
    print(f"{MODIFIED_FILES} modified files, and a quarter as many again in `node_modules`.\n")
    columns = ["Files", "`git status`", "A look", "A look that finds a change", "The first look", "An edit"]
    columns += ["A command that reads", "Before `git reset --hard`"]
    print("| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
    for files in args.sizes:
        with tempfile.TemporaryDirectory() as home:
            times = Bench(Path(home).resolve(), files).row(unlose, args.runs)
            print(f"| {files:,} | " + " | ".join(map(str, times)) + " |", flush=True)

    with tempfile.TemporaryDirectory() as home:
        bench = Bench(Path(home).resolve(), SIZES[0])
        growth = bench.growth(unlose, args.commands)
        print("\n| Hook | Before an edit | After an edit |\n|---|---|---|")
        for name, hook in hooks.items():
            print(f"| {name} | " + " | ".join(map(str, bench.edit(hook, args.runs))) + " |")
        print(f"\n{args.commands:,} commands that change nothing add {growth / 1000:,.0f} kB to the vault.")
        deletion = median([bench.deletion(unlose, args.deleted) for _ in range(3)])
        print(f"Before `rm -rf` of {args.deleted:,} small files, all saved: {deletion}")


if __name__ == "__main__":
    main()
