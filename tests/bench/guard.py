#!/usr/bin/env python3
"""Times `unlose hook` beside two other kinds of hook, and prints a Markdown table.

    tests/bench/guard.py target/release/unlose

Everything happens in a temporary home. It needs git; rows for jq and node appear if they are there.
"""

import argparse
import itertools
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

REPOSITORY_FILES = 5_000
DELETED_FILES = 10_000
SHELL_HOOK = """
file=$(jq -r '.tool_input.file_path // empty')
if [ -f "$file" ]; then cp "$file" "$HOME/backups/${file##*/}.$(date +%s)"; fi
"""

Call = tuple[str, dict[str, str]]


class Bench:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.project = home / "project"
        self.calls: Iterator[int] = itertools.count()
        self.env = {"HOME": str(home), "PATH": os.environ["PATH"], "UNLOSE_CONFINED": "1"}
        (home / "backups").mkdir()
        fill(self.project, REPOSITORY_FILES)
        author = ["-c", "user.name=dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0"]
        for args in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Start"]):
            subprocess.run(["git", *args], cwd=self.project, env=self.env, check=True)

    def send(self, hook: list[str], event: str, call: Call, number: int) -> tuple[float, str]:
        """Returns the milliseconds that the whole process took, and what it printed."""
        request = {
            "session_id": "bench",
            "cwd": str(self.project),
            "hook_event_name": event,
            "tool_name": call[0],
            "tool_input": call[1],
            "tool_use_id": f"call-{number}",
        }
        text = json.dumps(request)
        start = time.perf_counter()
        done = subprocess.run(hook, input=text, env=self.env, capture_output=True, text=True, check=True)
        return (time.perf_counter() - start) * 1000, done.stdout

    def medians(self, hook: list[str], call: Call, act: Callable[[int], None], runs: int) -> tuple[float, float]:
        """Times the hook before and after a call, leaving out a first run that warms the caches."""
        before, after = [], []
        for number in itertools.islice(self.calls, runs + 1):
            took, answer = self.send(hook, "PreToolUse", call, number)
            assert not answer, f"the hook should have been silent: {answer}"
            before.append(took)
            act(number)
            after.append(self.send(hook, "PostToolUse", call, number)[0])
        return statistics.median(before[1:]), statistics.median(after[1:])

    def edit(self, hook: list[str], runs: int) -> tuple[float, float]:
        """Each edit leaves new bytes, so each run has a copy to make."""
        file = self.project / "0" / f"{next(self.calls) % 100}.txt"
        text = file.read_text()

        def change(number: int) -> None:
            file.write_text(f"{text}edit {number}\n")

        times = self.medians(hook, ("Edit", {"file_path": str(file)}), change, runs)
        file.write_text(text)
        return times

    def command(self, hook: list[str], command: str, runs: int) -> tuple[float, float]:
        return self.medians(hook, ("Bash", {"command": command}), lambda _: None, runs)

    def deletion(self, hook: list[str]) -> float:
        folder = self.home / f"doomed-{next(self.calls)}"
        fill(folder, DELETED_FILES)
        took, answer = self.send(hook, "PreToolUse", ("Bash", {"command": f"rm -rf {folder}"}), next(self.calls))
        assert f"{DELETED_FILES:,} files" in answer and "Each now has a copy" in answer, answer
        return took


def fill(folder: Path, count: int) -> None:
    """Makes files of about 2 kB, no two alike."""
    for number in range(count):
        file = folder / str(number // 100) / f"{number}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"a line of file {number} in {folder.name}\n" * 60)


def main() -> None:
    parser = argparse.ArgumentParser(description="Times unlose hook.")
    parser.add_argument("binary", type=Path)
    parser.add_argument("--runs", type=int, default=50)
    args = parser.parse_args()
    unlose = [str(args.binary.resolve()), "hook"]
    hooks = {"`unlose hook`": unlose}
    if shutil.which("jq"):
        hooks["bash + jq + cp"] = ["bash", "-c", SHELL_HOOK]
    if shutil.which("node"):
        hooks["empty Node hook"] = ["node", "-e", ""]

    with tempfile.TemporaryDirectory() as home:
        bench = Bench(Path(home).resolve())
        print(f"Median of {args.runs} runs in a clean repository of {REPOSITORY_FILES:,} files.\n")
        print("| Hook | Before an edit | After an edit | Before `ls -la` | Before a script |")
        print("|---|---|---|---|---|")
        for name, hook in hooks.items():
            times = [
                *bench.edit(hook, args.runs),
                bench.command(hook, "ls -la", args.runs)[0],
                bench.command(hook, "python3 tidy.py", args.runs)[0],
            ]
            print(f"| {name} | " + " | ".join(f"{took:.1f} ms" for took in times) + " |")
        seconds = statistics.median(bench.deletion(unlose) for _ in range(3)) / 1000
        print(f"\nSaving {DELETED_FILES:,} small files before an `rm -rf`: {seconds:.2f} s (median of 3).")


if __name__ == "__main__":
    main()
