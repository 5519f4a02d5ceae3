output-failed = The output could not be written: { $reason }
scanning = Reading the stores: { $copies } copies so far
stopped-short = Some old history was left unread after { $seconds } seconds. Add --deep to read it all.

## Why the system refused something. $reason is its own English.

reason-no-permission = { $reason }
reason-not-found = { $reason }
reason-disk-full = { $reason }
reason-read-only-disk = { $reason }

## Input that cannot be used

bad-map = --map needs two paths, as in --map /old/place=/new/place, but got "{ $map }".
bad-glob = --path cannot use the pattern "{ $pattern }": { $reason }. An example of one that works: "*.md"
bad-regex = "{ $pattern }" is not a regular expression: { $reason }. Leave out --regex to search for it as it is.
bad-time = "{ $time }" is not a time that unlose can read. Try 10m, 14:05, "yesterday 14:00" or "2026-03-01 14:05" (year first).
no-such-folder = { $option } needs a folder that exists, and { $folder } is not one. Check the spelling. For a folder that was deleted, run: unlose lost FOLDER
empty-search = There is nothing to search for. Give a few words of the file or its name, or run: unlose list
unknown-id = No version has the id "{ $id }". Ids are in the first column of unlose lost, list and search; use the same --home, --repo and --map here as there.
unknown-id-or-place = No version has the id "{ $id }", and no store knows of a file at { $path }. Check the spelling against unlose lost, with the same --home, --repo and --map.
short-id-refused = No store knows of a file at { $path }. If "{ $id }" was meant as an id, type it in full: { $full }
short-id-taken = No store knows of a file at { $path }, so "{ $id }" is taken as the start of the id { $full }.
ambiguous-place = Several files or folders had a name like that. Type one exactly: { $places }
ambiguous-id = { $count } versions have an id that starts with "{ $id }", such as { $examples }. Type more of it.
times-crossed = --since is later than --until, so nothing can match. Swap the two.
meant-command = Searching for "{ $text }". If you meant the command, it is: unlose { $command }
filters-unused = --since, --until, --source and --path work with the app, lost, list and search. Run this command without them.

## Empty answers

no-versions = No copy of any file was found.
no-versions-of = No copy of { $path } was found.
no-losses = Nothing looks lost. To find a file by its name or a line in it, run: unlose search TEXT
no-losses-in = Nothing looks lost in { $path }. To see every version that is known there, run unlose list with the same path.
no-match = No version matches "{ $text }".
no-literal-match = No version contains "{ $text }". Try fewer words, or add --fuzzy for near matches.
unknown-place = { $path } does not exist, and no store knows of a file there. Check the spelling, or run unlose lost to see all that was lost.
unknown-source = The name of no store here starts with "{ $name }". They are: { $names }
filters-apply = Your filters narrowed the search; try without them.

## Results

more-matches = { $count ->
    [one] and 1 more line
   *[other] and { $count } more lines
}
lost-next-steps = Look with `unlose diff ID`. Bring back one file with `unlose restore ID`, or many with `unlose restore FOLDER`.
shell-left-behind = Your terminal is still in the folder that was deleted, so it shows none of the restored files. To see them, run: cd "{ $path }"
show-binary = This version is { $size } and is not text. To get the file, run: unlose save { $id } --to NEW-NAME
show-not-exact = About this copy: { $quality }.
