#!/bin/sh
# Installs unlose on Linux, WSL or macOS, as one file in ~/.local/bin.
#
# UNLOSE_INSTALL_DIR names another folder. Nothing is written anywhere else, so a folder on another
# disk (or /dev/shm) spares the disk that a deleted file may still be on.
set -eu

release='@RELEASE_URL@'
folder=${UNLOSE_INSTALL_DIR:-$HOME/.local/bin}

fail() {
  echo "unlose was not installed: $1" >&2
  exit 1
}

fetch() {
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location "$release/$1"
  else
    wget -q -O - "$release/$1"
  fi
}

checksum() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# A script that is cut off on its way here never reaches the line that calls this.
main() {
  case "$(uname -s) $(uname -m)" in
    'Linux x86_64') name=unlose-x86_64-unknown-linux-gnu ;;
    'Linux aarch64') name=unlose-aarch64-unknown-linux-gnu ;;
    'Darwin x86_64') name=unlose-x86_64-apple-darwin ;;
    'Darwin arm64') name=unlose-aarch64-apple-darwin ;;
    MINGW* | MSYS* | CYGWIN*) fail "on Windows, run install.ps1 in PowerShell." ;;
    *) fail "there is no ready-made program for $(uname -sm). Build it with cargo." ;;
  esac

  mkdir -p "$folder" || fail "$folder cannot be created."
  download=$(mktemp "$folder/.unlose.XXXXXX") || fail "$folder cannot be written to."
  trap 'rm -f "$download"' EXIT
  trap 'exit 1' HUP INT TERM

  sums=$(fetch SHA256SUMS) || fail "$release/SHA256SUMS could not be downloaded."
  fetch "$name" >"$download" || fail "$release/$name could not be downloaded."
  echo "$sums" | grep -qxF "$(checksum <"$download")  $name" ||
    fail "the download is damaged. Try again."
  chmod 755 "$download"
  mv -f "$download" "$folder/unlose"

  case ":$PATH:" in
    *":$folder:"*) echo "Installed. Now run: unlose" ;;
    *) echo "Installed. Now run: \"$folder/unlose\"" ;;
  esac
}

main
