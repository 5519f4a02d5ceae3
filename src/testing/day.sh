# Lets a test play hours of work in a moment. The clock starts three hours ago, and `now` ends the pretence.

clock=$(($(date +%s) - 3 * 3600))
real_start=$((clock + 3 * 3600 - 5))

stamp() { TZ=UTC perl -MPOSIX -e 'print strftime($ARGV[0], gmtime $ARGV[1])' -- "$1" "$2"; }

# Runs a command a minute later, and dates all that it wrote accordingly.
step() {
  clock=$((clock + 60))
  GIT_AUTHOR_DATE="$clock +0000" GIT_COMMITTER_DATE="$clock +0000" "$@"
  backdate
  if [ -d .git ]; then git update-index -q --refresh >/dev/null || true; backdate; fi
}

backdate() {
  touch -t "$(stamp %Y%m%d%H%M.%S $real_start)" "$TMPDIR/real-start"
  find "$HOME" -newer "$TMPDIR/real-start" -exec touch -t "$(stamp %Y%m%d%H%M.%S $clock)" {} +
}

now() { clock=$(($(date +%s) - 60)); backdate() { :; }; }

# Twenty lines about one topic.
essay() { for n in $(seq 20); do echo "$1 point $n of $1 is $1$n"; done; }

put() { mkdir -p "$(dirname "$1")"; cat >"$1"; }

# Saves standard input as VS Code would, with an entry in its history.
save() {
  put "$1"
  local folder="$HOME/.config/Code/User/History/$(printf %s "$PWD/$1" | cksum | cut -d' ' -f1)"
  mkdir -p "$folder"
  cp "$1" "$folder/$clock"
  local entries=$(ls "$folder" | grep -v json | sed 's/.*/{"id":"&","timestamp":&000}/' | paste -sd, -)
  echo "{\"version\":1,\"resource\":\"file://$PWD/$1\",\"entries\":[$entries]}" >"$folder/entries.json"
}

# Copies a file as a backup hook does before an edit.
back_up() {
  put "$HOME/.claude/file-backups/$(printf %s "${PWD#/}/$1" | tr / _).$(stamp %Y%m%d-%H%M%S $clock)" <"$1"
}

commit() { git add -A && git commit -qm "$1"; }

mkdir -p project && cd project
