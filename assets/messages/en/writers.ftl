## Why a restore must wait. Each is followed by its cure.

blocker-agent = { $agent } (pid { $pid }) is working in { $folder }.
blocker-agent-waiting = { $agent } (pid { $pid }) is in the middle of a task in { $folder }, waiting for your answer.
blocker-agent-reached = { $agent } (pid { $pid }) is working in { $folder }, and has touched { $path } from there.
blocker-open = { $program } (pid { $pid }) has { $path } open for writing.
blocker-open-unknown = A program has { $path } open for writing. Windows does not say which.
blocker-command = The command “{ $command }” (pid { $pid }) is running over { $path }.
blocker-changing = { $others ->
    [0] { $path } changed just now.
    [one] { $path } and 1 other file changed just now.
   *[other] { $path } and { $others } other files changed just now.
}
blocker-vanishing = { $others ->
    [0] { $path } disappeared just now.
    [one] { $path } and 1 other file disappeared just now.
   *[other] { $path } and { $others } other files disappeared just now.
}

cure-agent = Press Esc there to interrupt it. Don't quit it yet.
cure-agent-command = Press Esc there to interrupt its command, or stop the command if it runs in the background. Don't quit the agent yet.
cure-background-agent = It runs in the background: open it with “claude attach { $job }” and press Esc.
cure-open = Close the file there, or stop that program.
cure-open-unknown = Close the file wherever it is open, or save the copy under another name.
cure-command = Press Ctrl+C where it runs, or wait for it to end.
cure-changing = Something is still writing. Stop it, or wait for it to end.
cure-vanishing = Something is still deleting files. Stop it now.

## Worth knowing, but no reason to wait

note-agent-idle = { $agent } (pid { $pid }) is open in { $folder }, and idle. Give it no task until you are done.
note-agent-running = { $agent } (pid { $pid }) is open in { $folder }, and does not say whether it is working. Check that it is not.
note-editor = { $program } (pid { $pid }) has { $path } open. Reload it there afterwards, or saving will undo the restore.
note-sync = { $service } syncs { $folder }, so changes may arrive from your other devices.
note-dismissed = Ignored at your request: { $cause }

## Writers that cannot be seen

blind-windows = From WSL, unlose cannot see Windows programs. Check that none is writing in { $folder }.
blind-network = { $folder } is on a network or shared drive. unlose cannot see who else writes to it.
blind-processes = unlose cannot see which programs are running. Check that none is writing here.
blind-open-files = unlose cannot see which files are open. Check that no program is writing here.
blind-outside-home = This run is confined to one home folder, and cannot see programs that work outside it.

## Agent sessions

session-named = { $agent } “{ $name }”
session-working = working
session-waiting = waiting for you
session-running-command = running a command
session-idle = idle
session-unknown = running
session-runs-us = running unlose
session-in-background = { $state }, in the background
session-minutes = { $minutes } min
session-hours = { $hours } h { $minutes } min
session-no-folder = an unknown folder

## Stopping a session

stop-runs-us = { $agent } is running unlose, so stopping it would end unlose too. It does not hold up a restore.
stop-still-running = { $agent } (pid { $pid }) was asked to stop, and is still running. End it in its own window.
stop-failed = { $agent } (pid { $pid }) could not be stopped: { $reason }. End it in its own window.
stop-not-all-saved = { $agent } was not stopped, as some of its temporary copies could not be saved and would vanish with it. Press Esc in its own window instead, or try again.

## The writers command

writers-none = No sign of anything writing to { $path }.
writers-blocking = A restore of { $path } would have to wait:
writers-sessions = { $count ->
    [0] No agent is running.
    [one] 1 agent is running:
   *[other] { $count } agents are running:
}
writers-session = { $session } (pid { $pid }) in { $folder }: { $state }; started { $age } ago
