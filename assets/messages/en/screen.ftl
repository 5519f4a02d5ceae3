## The top of the screen

status-looking = only looking, your files are untouched
status-undoable = what a restore replaced is kept
status-reading = reading…
status-stores = { $count ->
    [one] 1 store
   *[other] { $count } stores
}
status-troubled = { $count } with problems
search-hint = Type a file's name, or a line that you remember from it
too-small = Make this window larger, or press Esc and run: unlose lost
terminal-failed = The terminal could not be used: { $reason }. The commands work without one; see unlose --help.

## The list. Names of views and headings must be short.

view-lost = Lost
view-timeline = Timeline
view-writers = Writers
view-stores = Stores
heading-elsewhere = Outside { $folder }
heading-near = Near matches
empty-so-far = Looking…
empty-lost = Nothing looks lost. If something is, type its name or a line from it, or press Tab to see each step and undo one.
empty-lost-matches = No loss matches. Press Tab to see all versions that do.
empty-matches = No version matches. Try fewer words, or part of the file's name.
empty-writers = No coding agent is running.
store-problems = { $count ->
    [one] 1 problem
   *[other] { $count } problems
}

## The pane beside it

title-from-disk = on disk now → { $copy }
title-from-nothing = missing now → { $copy }
title-between = { $base } → { $copy }
title-document = as of { $copy }
occasion = “{ $occasion }”
guesses = It may be one of: { $paths }
diff-skipped = { $count ->
    [one] 1 line stays the same
   *[other] { $count } lines stay the same
}
position-change = change { $number } of { $total }
position-ticked = { $count } ticked
position-more = { $count ->
    [one] ↓ 1 more line
   *[other] ↓ { $lines } more lines
}
event-session = session { $session }
store-short-lived = This store vanishes when its program closes, so unlose copies what only it holds into the vault.
store-read-whole = All of it was read.
writers-of = Who may write to { $place }
writers-clear = Nothing stands in the way of a restore.
writers-advice = Interrupt an agent with Esc in its own window, rather than quitting it: quitting deletes its temporary copies of your files.

## Notices

banner-comparing = Comparing with { $name } as of { $time }. Select another version, or press Esc.
tick-nameless = This copy has no known place, so it is restored by itself: press Enter.
order-no-copies = There is no copy here to bring back.
changes-not-of-disk = Single changes can be restored only from a complete copy, compared with the file on disk.
changes-encoding = These two use different encodings, so their lines cannot be mixed safely. Restore the whole file, or copy the lines with Ctrl+Y.
changes-of-document = This is text extracted from a document, so single changes cannot be put back. Restore the whole file, or copy the lines with Ctrl+Y.
changes-outdated = The file has changed since you ticked these changes. Press Ctrl+R and tick them again.
copy-done = { $lines ->
    [one] 1 line was
   *[other] { $lines } lines were
} sent to the clipboard. If your terminal does not allow that, save a copy with Ctrl+S.
copy-nothing = No line comes back in this change, so there is nothing to copy.
copy-unfit = This is too large for the clipboard, or is not text. Save a copy with Ctrl+S.
keep-large = { $count ->
    [one] 1 large copy
   *[other] { $count } large copies
} will vanish when a program closes. Before you close anything, press Ctrl+K to keep them in the vault.
keep-nothing = Nothing is in danger of vanishing.

## The line of keys. Each must be a word or two.

hint-restore = restore
hint-restore-all = restore all
hint-restore-ticked = restore { $count } ticked
hint-stop = stop it
hint-save = save a copy
hint-undo = undo
hint-view = next view
hint-read = read
hint-document = whole file
hint-changes = changes
hint-tick-change = tick change
hint-next-change = next
hint-folder = folder
hint-history = history
hint-copy = copy
hint-refresh = refresh
hint-help = help
hint-back = back
hint-quit = quit
hint-cancel = cancel
hint-close = close
hint-choose = choose
hint-confirm = confirm
hint-scroll = scroll
hint-save-here = save
hint-see-plan = see the plan
hint-suggestion = next suggestion
hint-see-diff = see changes
hint-next-file = next file
hint-toggle-row = leave out
hint-include-row = include
hint-dismiss = ignore pid { $pid }

## Help

help-title = Help
help-intro = Just type to search names and contents. Nothing is changed until you have seen a plan and confirmed it, and every restore can be undone.
help-keys = Keys
help-fidelity = How good a copy is
help-move = Move through the list, or scroll the changes
help-ends = Go to the start or the end
help-restore = Restore the selection, after showing you the plan
help-save = Save a copy somewhere else; this always works
help-folder = Restore a whole folder
help-tick = Tick a file, or one change, to restore only those
help-undo = Undo the last restore
help-focus = Open a row or go into the changes, and back
help-changes = Next and previous change
help-document = Show the whole file, or the changes again
help-history = This file's story: its changes, lost passages and copies
help-compare = Compare other versions with this one
help-copy = Copy the file, or the change, to the clipboard
help-refresh = Read the stores and look for writers again
help-keep-large = Keep large short-lived copies in the vault too
help-dismiss = Hide a loss. In a plan: ignore the program that blocks it
help-views = Switch between Lost, Timeline, Writers and Stores
help-help = This help
help-back = Go back, clear the search, or quit

## Dialogs

button-cancel = Cancel
button-stop = Stop it
button-later = Not now
button-finish = Finish it
button-roll-back = Roll it back
button-go = Go ahead
save-title = Save a copy
save-question = Where should the copy go? Nothing that exists is overwritten.
where-title = Where does it belong?
where-question = No store says where this copy belongs on this computer. Check or type the path to restore it to.
folder-title = Restore a folder
folder-question = Which folder's lost files should come back?
folder-question-at = Which folder should get its files back as they were at { $time }? Files made since are left alone.
review-title = Restore
review-watching = Checking that nothing is still writing there…
review-clear = Nothing is writing there.
review-type-number = To go ahead, type { $number } and press Enter:
review-wrong-number = That is not the number. Nothing was changed.
review-blocked = Nothing was changed. This clears by itself when the writing stops; then press Enter.
review-nothing-included = No file is included. Ctrl+T includes the one under the cursor.
stop-title = Stop { $agent }?
stop-question = End { $session } (pid { $pid }), which runs in { $folder }?
stop-advice = Interrupting it with Esc in its own window is enough for a restore, and gentler. If you stop it here, unlose first saves the temporary copies that it would delete on the way out.
stop-would-lose = It was not stopped, as large copies would vanish with it. Close this and press Ctrl+K to keep them, then try again.
stop-cancelled = { $agent } was not stopped.
stop-done = { $agent } has stopped.
interrupted-title = A restore was interrupted
interrupted-choice = Either choice shows you its plan first.
working-planning = Looking at what is there now…
working-restoring = Restoring
working-saving = Saving
working-keeping = Copying into the vault
working-stopping = Stopping { $agent }
working-cancelled = you cancelled it
working-wait = One moment…
report-done = Done
report-not-done = Not done
report-undo = Ctrl+Z undoes this, and so does running: unlose undo
