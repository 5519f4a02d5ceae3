## Quantities

thousands-separator = ,
decimal-separator = .
size-bytes = { $bytes ->
    [one] 1 byte
   *[other] { $bytes } bytes
}
day-today = today
day-yesterday = yesterday

## How good a copy is

fidelity-exact = exact
fidelity-text = text
fidelity-rebuilt = rebuilt
fidelity-partial = partial
fidelity-exact-explained = exact copy
fidelity-text-explained = the whole text; line endings or encoding may differ
fidelity-rebuilt-explained = rebuilt from recorded edits; check it
fidelity-partial-explained = only part of the file
quality-lines = only lines { $lines }
quality-lines-of = only lines { $lines } of { $total }
quality-unsaved = typed but never saved; { $quality }

## Versions

name-unknown = (name unknown)
name-labelled = { $label } (folder unknown)
name-guessed = { $path }? (a guess)
name-guessed-among = { $path }? (a guess; { $others } more)
extent-lines = { $count ->
    [one] 1 line
   *[other] { $lines } lines
}
count-versions = { $count ->
    [one] 1 version
   *[other] { $versions } versions
}
and-more = … and { $count } more
no-copy = no copy
near-match = near match
copy-changed = This copy is no longer in its store. Run unlose again to see what is there now.
copy-too-large = This copy is too large to show. It can still be restored or saved.
copy-unreadable = This copy could not be read: { $reason }. Run unlose again to see what is there now.
disk-unreadable = { $path } could not be read for comparing: { $reason }

## Differences

diff-identical = No difference: the bytes are the same.
diff-same-lines = The lines are the same.
diff-returns = { $lines ->
    [0] The file comes back, empty.
    [one] The file comes back, with 1 line.
   *[other] The file comes back, with { $lines } lines.
}
diff-lines = { $coming ->
    [0] No line comes back
    [one] 1 line comes back
   *[other] { $coming } lines come back
}, { $going ->
    [0] none goes away.
    [one] 1 goes away.
   *[other] { $going } go away.
}
diff-binary-returns = The file comes back: { $size }, not text.
diff-binary = Not text: { $new } would replace { $old }.
diff-replaces-binary = { $lines ->
    [one] 1 line
   *[other] { $lines } lines
} would replace { $old } that is not text.
binary-match = in a binary file
extracted-text = extracted text
document-extracted = This is extracted text. A restore brings back the whole original file.
document-encrypted = No preview: this document is protected by a password. It can still be restored.
document-damaged = No preview: this document is damaged. It can still be restored as it is.
document-too-large = No preview: this document unpacks to more than { $limit }. It can still be restored.
aside-line-ends = Line endings change from { $old } to { $new }.
aside-encoding = The encoding changes from { $old } to { $new }.
aside-mark-added = An invisible encoding mark (BOM) is added.
aside-mark-removed = An invisible encoding mark (BOM) is removed.
aside-newline-added = The last line gets a line ending.
aside-newline-removed = The last line loses its line ending.
aside-mode = Permissions differ: { $old } before, { $new } in this copy.
line-ends-mixed = mixed
mode-link = a link

## Losses


## When there is no copy

page-namesakes = Similar names with a copy
page-looked = Where unlose looked
page-absent = Not on this computer: { $stores }
page-unreadable = What could not be read
page-next = What to try if a file is still missing
next-editor = If the file is still open in an editor, press Undo there or save it under a new name. Do not close the tab.
next-cloud = Look in the Trash, and in the version history and deleted files of OneDrive, Dropbox, Google Drive or iCloud.
next-windows = On Windows, try Previous Versions in the folder's Properties. If you use File History, plug in its drive and run unlose again.
next-macos = On macOS, open Time Machine, which keeps local snapshots even without its disk (tmutil listlocalsnapshots /).
next-linux = On Linux, try system snapshots (Timeshift, Snapper, ZFS). Some can only be opened by an administrator.
next-clones = Look for another copy: a clone or a second computer, a branch that you pushed, a file that you sent to someone.
next-undelete = Undelete tools such as PhotoRec rarely find anything on an SSD or in WSL. On a hard disk or a memory card one is worth a try: write nothing to that disk first.
next-places = If the project is elsewhere or was moved, add --repo FOLDER, --home FOLDER or --map OLD=NEW.
next-guard = So that there is a copy next time, run: unlose guard install
