### Korean, written by a language model. Corrections from native speakers are welcome.

## Why a restore must wait. Each is followed by its cure.

blocker-agent = { $agent }(pid { $pid }) 세션이 { $folder }에서 작업 중입니다.
blocker-agent-waiting = { $agent }(pid { $pid }) 세션이 { $folder }에서 작업하다가 답변을 기다리고 있습니다.
blocker-agent-reached = { $agent }(pid { $pid }) 세션이 { $folder }에서 작업 중이며 { $path }에도 손을 댔습니다.
blocker-open = { $program }(pid { $pid })에서 { $path } 파일을 쓰기용으로 열고 있습니다.
blocker-open-unknown = 어떤 프로그램이 { $path } 파일을 쓰기용으로 열고 있습니다. 어느 프로그램인지는 Windows가 알려 주지 않습니다.
blocker-command = “{ $command }” 명령(pid { $pid })이 { $path }에 대해 실행 중입니다.
blocker-changing = { $others ->
    [0] 방금 { $path } 파일이 바뀌었습니다.
   *[other] 방금 { $path } 외 파일 { $others }개가 바뀌었습니다.
}
blocker-vanishing = { $others ->
    [0] 방금 { $path } 파일이 사라졌습니다.
   *[other] 방금 { $path } 외 파일 { $others }개가 사라졌습니다.
}

cure-agent = 그 창에서 Esc를 눌러 중단하세요. 아직 종료하지는 마세요.
cure-agent-command = 그 창에서 Esc를 눌러 명령을 중단하세요. 백그라운드 명령이라면 그 명령을 멈추세요. 에이전트는 아직 종료하지 마세요.
cure-background-agent = 백그라운드에서 실행 중입니다. “claude attach { $job }” 명령으로 연 뒤 Esc를 누르세요.
cure-open = 그 프로그램에서 파일을 닫거나 프로그램을 종료하세요.
cure-open-unknown = 파일이 열려 있는 곳에서 파일을 닫거나 사본을 다른 이름으로 저장하세요.
cure-command = 명령이 실행 중인 창에서 Ctrl+C를 누르거나 끝날 때까지 기다리세요.
cure-changing = 무언가가 아직 파일을 바꾸고 있습니다. 멈추게 하거나 끝날 때까지 기다리세요.
cure-vanishing = 무언가가 아직 파일을 삭제하고 있습니다. 지금 바로 멈추게 하세요.

## Worth knowing, but no reason to wait

note-agent-idle = { $agent }(pid { $pid }) 세션이 { $folder }에서 대기 중입니다. 복원을 마칠 때까지 일을 시키지 마세요.
note-agent-running = { $agent }(pid { $pid }) 세션이 { $folder }에 열려 있는데 작업 중인지 알 수 없습니다. 작업 중이 아닌지 확인하세요.
note-editor = { $program }(pid { $pid })에 { $path } 파일이 열려 있습니다. 복원한 뒤 거기서 파일을 다시 불러오세요. 그대로 저장하면 복원한 내용을 덮어씁니다.
note-sync = { $folder } 폴더는 { $service }에 동기화되므로 다른 기기의 변경이 들어올 수 있습니다.
note-dismissed = 요청에 따라 무시함: { $cause }

## Writers that cannot be seen

blind-windows = WSL에서는 Windows 프로그램이 보이지 않습니다. { $folder }의 파일을 바꾸고 있는 프로그램이 없는지 확인하세요.
blind-network = { $folder } 폴더는 네트워크나 공유 드라이브에 있어, 다른 누가 파일을 바꾸는지 unlose가 알 수 없습니다.
blind-processes = 어떤 프로그램이 실행 중인지 unlose가 알 수 없습니다. 이곳의 파일을 바꾸고 있는 프로그램이 없는지 확인하세요.
blind-open-files = 어떤 파일이 열려 있는지 unlose가 알 수 없습니다. 이곳의 파일을 바꾸고 있는 프로그램이 없는지 확인하세요.
blind-outside-home = 지금은 홈 폴더 하나만 보고 있어, 그 밖에서 실행되는 프로그램은 알 수 없습니다.

## Agent sessions

session-named = { $agent } “{ $name }”
session-working = 작업 중
session-waiting = 답변 기다리는 중
session-running-command = 명령 실행 중
session-idle = 대기 중
session-unknown = 실행 중
session-runs-us = unlose 실행 중
session-in-background = { $state }(백그라운드)
session-minutes = { $minutes }분
session-hours = { $hours }시간 { $minutes }분
session-no-folder = 알 수 없는 폴더

## Stopping a session

stop-runs-us = { $agent } 세션이 unlose를 실행하고 있어, 종료하면 unlose도 함께 끝납니다. 이 세션은 복원을 막지 않습니다.
stop-still-running = { $agent }(pid { $pid }) 세션에 종료를 요청했지만 아직 실행 중입니다. 그 창에서 직접 종료하세요.
stop-failed = { $agent }(pid { $pid }) 세션을 종료하지 못했습니다: { $reason }. 그 창에서 직접 종료하세요.
stop-not-all-saved = 임시 사본 일부를 보관하지 못해 함께 사라지게 되므로 { $agent } 세션을 종료하지 않았습니다. 그 창에서 Esc를 누르거나 다시 시도하세요.

## The writers command

writers-none = { $path }의 내용을 바꾸고 있는 프로그램은 보이지 않습니다.
writers-blocking = { $path } 복원은 다음 이유로 기다려야 합니다:
writers-sessions = { $count ->
    [0] 실행 중인 에이전트가 없습니다.
   *[other] 에이전트 { $count }개가 실행 중입니다:
}
writers-session = { $session }(pid { $pid }), { $folder }: { $state }, { $age } 전에 시작
