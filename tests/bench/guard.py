#!/usr/bin/env python3
"""Times `unlose hook` beside two other kinds of hook, and prints a Markdown table.

    tests/bench/guard.py target/release/unlose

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

REPOSITORY_FILES = 50_000
IGNORED_FILES = 30_000
DELETED_FILES = 10_000
SHELL_HOOK = """
file=$(jq -r '.tool_input.file_path // empty')
if [ -f "$file" ]; then cp "$file" "$HOME/backups/${file##*/}.$(date +%s)"; fi
"""

# What an agent runs all day. Half of them are programs whose effects the guard cannot tell.
ORDINARY_COMMANDS = [
    "ls -la",
    "git status --short",
    "git diff --stat | tail -20",
    "grep -rn 'a line' 0 | head",
    "cat 0/1.txt",
    "sed -n 1,40p 0/2.txt",
    "cargo test 2>&1 | tail -30",
    "git add -A && git commit -m 'Tidy up'",
    "mkdir -p out && echo done > out/status",
    "git checkout -b topic",
    "python3 tidy.py",
    "python3 -c 'import json; print(json.load(open(\"a.json\")))'",
    "python3 - <<'EOF'\nprint(1)\nEOF",
    "node scripts/check.js",
    "npm install",
    "npm run dev",
    "npx eslint .",
    "gh pr view 12",
    "docker compose ps",
    "./scripts/check.sh",
]

Call = tuple[str, dict[str, str]]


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
    def __init__(self, home: Path) -> None:
        self.home = home
        self.project = home / "project"
        self.calls: Iterator[int] = itertools.count()
        self.env = {"HOME": str(home), "PATH": os.environ["PATH"], "UNLOSE_CONFINED": "1"}
        (home / "backups").mkdir()
        fill(self.project, REPOSITORY_FILES, lines=2)
        fill(self.project / "data", IGNORED_FILES, lines=1)
        (self.project / ".gitignore").write_text("data/\n")
        author = ["-c", "user.name=dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0"]
        for args in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Start"]):
            subprocess.run(["git", *args], cwd=self.project, env=self.env, check=True)
        for number in range(20):
            (self.project / "1" / f"{100 + number}.txt").write_text(f"uncommitted work {number}\n")

    def send(self, hook: list[str], event: str, call: Call, number: int) -> tuple[Took, str]:
        """Returns how long the hook took, and what it printed."""
        request = {
            "session_id": "bench",
            "cwd": str(self.project),
            "hook_event_name": event,
            "tool_name": call[0],
            "tool_input": call[1],
            "tool_use_id": f"call-{number}",
        }
        text = json.dumps(request)
        start, cpu = time.perf_counter(), children_cpu()
        done = subprocess.run(hook, input=text, env=self.env, capture_output=True, text=True, check=True)
        return Took((time.perf_counter() - start) * 1000, (children_cpu() - cpu) * 1000), done.stdout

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

    def edit(self, hook: list[str], runs: int) -> tuple[Took, Took]:
        """Each edit leaves new bytes, so each run has a copy to make."""
        file = self.project / "0" / f"{next(self.calls) % 100}.txt"
        text = file.read_text()

        def change(number: int) -> None:
            file.write_text(f"{text}edit {number}\n")

        times = self.medians(hook, ("Edit", {"file_path": str(file)}), change, runs)
        file.write_text(text)
        return times

    def ordinary(self, hook: list[str], runs: int) -> Took:
        def before(command: str) -> Took:
            took, answer = self.send(hook, "PreToolUse", ("Bash", {"command": command}), next(self.calls))
            assert not answer, f"the hook should have been silent: {answer}"
            return took

        return median([before(it) for it in itertools.islice(itertools.cycle(ORDINARY_COMMANDS), runs)])

    def once(self, hook: list[str], command: str) -> Took:
        """Times a command for which the guard remembers nothing about the repository."""
        shutil.rmtree(self.home / ".local/share/unlose/guard-1/uncommitted", ignore_errors=True)
        return self.send(hook, "PreToolUse", ("Bash", {"command": command}), next(self.calls))[0]

    def deletion(self, hook: list[str]) -> Took:
        folder = self.home / f"doomed-{next(self.calls)}"
        fill(folder, DELETED_FILES)
        took, answer = self.send(hook, "PreToolUse", ("Bash", {"command": f"rm -rf {folder}"}), next(self.calls))
        assert f"{DELETED_FILES:,} files" in answer and "Each now has a copy" in answer, answer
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
    parser.add_argument("--runs", type=int, default=100)
    args = parser.parse_args()
    unlose = [str(args.binary.resolve()), "hook"]
    hooks = {"`unlose hook`": unlose}
    if shutil.which("jq"):
        hooks["bash + jq + cp"] = ["bash", "-c", SHELL_HOOK]
    if shutil.which("node"):
        hooks["empty Node hook"] = ["node", "-e", ""]

    with tempfile.TemporaryDirectory() as home:
        bench = Bench(Path(home).resolve())
        print(f"Median of {args.runs} runs, with processor time in brackets. The repository has")
        print(f"{REPOSITORY_FILES:,} files, 20 of them modified, and {IGNORED_FILES:,} more that it ignores.\n")
        print("| Hook | Before an edit | After an edit | Before an ordinary command |")
        print("|---|---|---|---|")
        for name, hook in hooks.items():
            times = [*bench.edit(hook, args.runs), bench.ordinary(hook, args.runs)]
            print(f"| {name} | " + " | ".join(map(str, times)) + " |")

        print("\n| Before (median of 3) | Time |\n|---|---|")
        for name, command in [
            ("The first script in a minute", "python3 tidy.py"),
            ("`rm` of a committed file", "rm 2/200.txt"),
            ("`git checkout` of a modified file", "git checkout -- 1/100.txt"),
            ("`git reset --hard`", "git reset --hard"),
        ]:
            print(f"| {name} | {median([bench.once(unlose, command) for _ in range(3)])} |")
        deletion = median([bench.deletion(unlose) for _ in range(3)])
        print(f"| `rm -rf` of {DELETED_FILES:,} small files, all saved | {deletion} |")


if __name__ == "__main__":
    main()
