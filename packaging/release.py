#!/usr/bin/env python3
"""Makes the files of a release. It needs Python 3.11, maturin, wheel, npm and Rust, and publishes nothing.

    packaging/release.py build TARGET    the program, its notices, an archive, a wheel and an npm package
    packaging/release.py finish URL      the npm launcher, the installers and the checksums

Each system builds its own target. `finish` runs once, on the folder that holds them all.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from notices import notices

NOTICES = "THIRD-PARTY-NOTICES.txt"
HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
CRATE: dict[str, str] = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["package"]


class System(NamedTuple):
    """A system in Node's words. Its program is built for the first of the processors."""

    os: str
    cpus: tuple[str, ...]

    @property
    def npm_name(self) -> str:
        """Without a scope, npm often takes a new name with `win32` in it for spam."""
        return f"@unlose/{self.os}-{self.cpus[0]}"


TARGETS: dict[str, System] = {
    "x86_64-unknown-linux-gnu": System("linux", ("x64",)),
    "aarch64-unknown-linux-gnu": System("linux", ("arm64",)),
    "x86_64-apple-darwin": System("darwin", ("x64",)),
    "aarch64-apple-darwin": System("darwin", ("arm64",)),
    "x86_64-pc-windows-msvc": System("win32", ("x64", "arm64")),
}


def build(target: str, profile: str, build_folder: Path, out: Path) -> None:
    system = TARGETS[target]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        program = build_wheel(target, profile, build_folder, scratch)
        shutil.copy(program, out / f"unlose-{target}{program.suffix}")
        (scratch / NOTICES).write_bytes(notices(target).encode())
        shutil.copy(scratch / NOTICES, out / f"{target}-{NOTICES}")
        finish_wheel(target, scratch, out)

        folder = scratch / "archive" / f"unlose-{CRATE['version']}-{target}"
        copy_into(folder, [program, ROOT / "LICENSE", scratch / NOTICES, ROOT / "README.md"])
        kind = "zip" if system.os == "win32" else "gztar"
        shutil.make_archive(str(out / folder.name), kind, folder.parent, folder.name)

        fields = {"os": [system.os], "cpu": system.cpus, "preferUnplugged": True, "publishConfig": {"access": "public"}}
        pack_for_npm(system.npm_name, fields, [program, scratch / NOTICES], out)


def build_wheel(target: str, profile: str, build_folder: Path, out: Path) -> Path:
    """Returns the program in it: one file that needs no library installed beside it."""
    system = TARGETS[target]
    settings = {
        # The bundled zlib, not the one that happens to be on the building machine.
        "LIBZ_SYS_STATIC": "1",
        "CARGO_BUILD_BUILD_DIR": str(build_folder),
    }
    # macOS allows no static programs, and always has the libraries that this one uses.
    if system.os != "darwin":
        settings["RUSTFLAGS"] = "-C target-feature=+crt-static"
    options = ["--target", target, "--profile", profile, "--target-dir", str(build_folder), "--out", str(out)]
    if system.os == "linux":
        options += ["--compatibility", "manylinux2014"]
    run("maturin", ["build", *options], ROOT, settings)
    name = "unlose.exe" if system.os == "win32" else "unlose"
    return build_folder / target / ("debug" if profile == "dev" else profile) / name


def finish_wheel(target: str, scratch: Path, out: Path) -> None:
    """Adds the notices. The Linux program is static, so its wheel is for Alpine too."""
    (wheel,) = scratch.glob("*.whl")
    run(sys.executable, ["-m", "wheel", "unpack", "--dest", "wheel", wheel], scratch, {})
    (info,) = scratch.glob("wheel/*/*.dist-info")
    copy_into(info / "licenses", [scratch / NOTICES])
    add_field(info / "METADATA", f"License-File: {NOTICES}")
    if TARGETS[target].os == "linux":
        for musl in ["1_1", "1_2"]:
            add_field(info / "WHEEL", f"Tag: py3-none-musllinux_{musl}_{target.partition('-')[0]}")
    run(sys.executable, ["-m", "wheel", "pack", "--dest-dir", out, info.parent], scratch, {})


def add_field(file: Path, field: str) -> None:
    version, rest = file.read_bytes().split(b"\n", 1)
    file.write_bytes(b"\n".join([version, field.encode(), rest]))


def finish(url: str, out: Path) -> None:
    fields = {
        "bin": {"unlose": "unlose.js"},
        "engines": {"node": ">=16"},
        "optionalDependencies": {it.npm_name: CRATE["version"] for it in TARGETS.values()},
    }
    pack_for_npm("unlose", fields, [HERE / "npm/unlose.js", ROOT / "README.md"], out)

    shutil.copy(ROOT / "LICENSE", out)
    for name in ["install.sh", "install.ps1"]:
        (out / name).write_bytes((HERE / name).read_bytes().replace(b"@RELEASE_URL@", url.encode()))

    files = sorted(out.glob("unlose-*"))
    sums = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files]
    (out / "SHA256SUMS").write_text("".join(sums), newline="\n")


def pack_for_npm(name: str, fields: Mapping[str, object], files: list[Path], out: Path) -> None:
    shared = {key: CRATE[key] for key in ["version", "description", "license", "keywords"]}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        copy_into(folder, [*files, ROOT / "LICENSE"])
        (folder / "package.json").write_text(json.dumps({"name": name, **shared, **fields}, indent=2))
        quietly = ["--offline", "--loglevel=warn", "--no-update-notifier"]
        run("npm", ["pack", *quietly, "--pack-destination", out], folder, {})


def copy_into(folder: Path, files: list[Path]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copy(file, folder)


def run(program: str, arguments: Sequence[str | Path], folder: Path, settings: dict[str, str]) -> None:
    # On Windows npm is a batch file, which only a search finds.
    found = shutil.which(program) or sys.exit(f"{program} is needed, and is not on the PATH.")
    if subprocess.run([found, *arguments], cwd=folder, env=os.environ | settings, check=False).returncode:
        sys.exit(f"{program} failed.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, default=ROOT / "target/dist")
    steps = parser.add_subparsers(dest="step", required=True)
    building = steps.add_parser("build")
    building.add_argument("target", choices=TARGETS)
    building.add_argument("--profile", default="lto", help="Cargo's profile")
    finishing = steps.add_parser("finish")
    finishing.add_argument("url", help="where the folder will be served")
    args = parser.parse_args()

    out: Path = args.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    if args.step == "build":
        build(args.target, args.profile, ROOT / "target/packages", out)
    else:
        finish(args.url, out)


if __name__ == "__main__":
    main()
