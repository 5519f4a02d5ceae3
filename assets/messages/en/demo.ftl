demo-failed = The demo could not be set up in the temporary folder: { $reason }
demo-over = That was a made-up accident, and it has been cleared away. Run “unlose” to look at your own files.
demo-tip = Nothing here is real. Try Enter on a file, type “contraction” to search, or press Tab to undo a step in the Timeline.
