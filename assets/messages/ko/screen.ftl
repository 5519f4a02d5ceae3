### Korean, written by a language model. Corrections from native speakers are welcome.

## The top of the screen

status-looking = 보기만 하며 파일은 건드리지 않습니다
status-undoable = 복원 전의 내용은 보관되어 있습니다
status-reading = 읽는 중…
status-stores = 저장소 { $count }곳
status-troubled = { $count }곳에 문제
search-hint = 파일 이름이나 기억나는 내용 한 줄을 입력하세요
too-small = 창을 더 크게 하거나, Esc를 누르고 다음을 실행하세요: unlose lost
terminal-failed = 터미널을 사용할 수 없습니다: { $reason }. 명령은 터미널 없이도 동작합니다. 도움말: unlose --help

## The list. Names of views and headings must be short.

view-lost = 잃은 파일
view-timeline = 타임라인
view-writers = 실행 중
view-stores = 저장소
heading-elsewhere = { $folder } 밖
heading-near = 비슷한 결과
empty-so-far = 찾는 중…
empty-lost = 잃어버린 파일은 없어 보입니다. 찾는 파일이 있다면 이름이나 내용 한 줄을 입력하거나, Tab을 눌러 각 단계를 보고 되돌리세요.
empty-lost-matches = 잃은 파일 중에는 없습니다. Tab을 눌러 모든 버전에서 찾아보세요.
empty-matches = 맞는 버전이 없습니다. 단어 수를 줄이거나 파일 이름의 일부를 입력해 보세요.
empty-writers = 실행 중인 코딩 에이전트가 없습니다.
store-problems = 문제 { $count }건

## The pane beside it

title-from-disk = 지금 파일 → { $copy }
title-from-nothing = 지금 없음 → { $copy }
title-between = { $base } → { $copy }
title-document = { $copy } 기준
occasion = “{ $occasion }”
guesses = 다음 중 하나일 수 있습니다: { $paths }
diff-skipped = { $count }줄은 그대로
position-change = 변경 { $number }/{ $total }
position-ticked = { $count }개 체크됨
position-more = ↓ { $lines }줄 더 있음
event-session = 세션 { $session }
store-short-lived = 이 저장소는 프로그램을 닫으면 사라지므로, 여기에만 있는 내용은 unlose가 보관함에 복사해 둡니다.
store-read-whole = 모두 읽었습니다.
writers-of = { $place }의 파일을 바꿀 수 있는 프로그램
writers-clear = 지금 복원해도 됩니다.
writers-advice = 에이전트는 종료하지 말고 그 창에서 Esc를 눌러 중단하세요. 종료하면 에이전트가 가진 임시 사본이 삭제됩니다.

## Notices

banner-comparing = { $name }의 { $time } 버전과 비교 중입니다. 다른 버전을 고르거나 Esc를 누르세요.
tick-nameless = 이 사본은 원래 위치를 몰라 따로 복원해야 합니다. Enter를 누르세요.
order-no-copies = 여기에는 복원할 사본이 없습니다.
changes-not-of-disk = 일부 변경만 복원하려면 온전한 사본을 지금 파일과 비교하고 있어야 합니다.
changes-encoding = 두 파일의 인코딩이 달라 줄을 안전하게 섞을 수 없습니다. 파일 전체를 복원하거나 Ctrl+Y로 줄을 복사하세요.
changes-of-document = 문서에서 추출한 텍스트라 일부 변경만 복원할 수는 없습니다. 파일 전체를 복원하거나 Ctrl+Y로 줄을 복사하세요.
changes-outdated = 변경을 체크한 뒤에 파일이 바뀌었습니다. Ctrl+R을 누르고 다시 체크하세요.
copy-done = { $lines }줄을 클립보드로 보냈습니다. 터미널이 이를 허용하지 않으면 Ctrl+S로 사본을 저장하세요.
copy-nothing = 이 변경에는 돌아오는 줄이 없어 복사할 것이 없습니다.
copy-unfit = 클립보드에 넣기에 너무 크거나 텍스트가 아닙니다. Ctrl+S로 사본을 저장하세요.
keep-large = 프로그램을 닫으면 큰 사본 { $count }개가 사라집니다. 아무것도 닫지 말고 먼저 Ctrl+K를 눌러 보관함에 넣으세요.
keep-nothing = 사라질 위험이 있는 사본은 없습니다.

## The line of keys. Each must be a word or two.

hint-restore = 복원
hint-restore-all = 모두 복원
hint-restore-ticked = 체크한 { $count }개 복원
hint-stop = 에이전트 종료
hint-save = 사본 저장
hint-undo = 되돌리기
hint-view = 다음 탭
hint-read = 읽기
hint-document = 파일 전체
hint-changes = 변경 내용
hint-tick-change = 변경 체크
hint-next-change = 다음
hint-folder = 폴더
hint-history = 내력
hint-copy = 복사
hint-refresh = 새로 고침
hint-help = 도움말
hint-back = 뒤로
hint-quit = 나가기
hint-cancel = 취소
hint-close = 닫기
hint-choose = 선택
hint-confirm = 확인
hint-scroll = 스크롤
hint-save-here = 저장
hint-see-plan = 계획 보기
hint-suggestion = 다음 후보
hint-see-diff = 변경 보기
hint-next-file = 다음 파일
hint-toggle-row = 제외
hint-include-row = 포함
hint-dismiss = pid { $pid } 무시

## Help

help-title = 도움말
help-intro = 입력하면 바로 이름과 내용을 검색합니다. 계획을 보고 확인하기 전에는 아무것도 바뀌지 않으며, 모든 복원은 되돌릴 수 있습니다.
help-keys = 키
help-fidelity = 사본의 상태
help-move = 목록에서 이동하거나 변경 내용 스크롤
help-ends = 처음이나 끝으로 이동
help-restore = 계획을 먼저 본 뒤 선택한 항목 복원
help-save = 다른 곳에 사본 저장(언제든 가능)
help-folder = 폴더 전체 복원
help-tick = 파일이나 변경을 체크해 그것만 복원
help-undo = 마지막 복원 되돌리기
help-focus = 항목 펼치기 또는 변경 내용으로 이동, 그리고 돌아오기
help-changes = 다음 변경, 이전 변경
help-document = 파일 전체와 변경 내용을 번갈아 보기
help-history = 이 파일의 내력: 변경, 사라진 부분, 사본
help-compare = 이 버전을 다른 버전과 비교
help-copy = 파일이나 변경을 클립보드에 복사
help-refresh = 저장소와 실행 중인 프로그램 다시 확인
help-keep-large = 곧 사라질 큰 사본도 보관함에 넣기
help-dismiss = 항목 숨기기. 계획 화면에서는 복원을 막는 프로그램 무시
help-views = 잃은 파일, 타임라인, 실행 중, 저장소 탭 전환
help-help = 이 도움말
help-back = 뒤로 가기, 검색어 지우기, 나가기

## Dialogs

button-cancel = 취소
button-stop = 종료
button-later = 나중에
button-finish = 마치기
button-roll-back = 되돌리기
button-go = 진행
save-title = 사본 저장
save-question = 사본을 어디에 저장할까요? 이미 있는 파일은 덮어쓰지 않습니다.
where-title = 어디에 있던 파일인가요?
where-question = 이 사본이 이 컴퓨터의 어디에 있었는지 기록이 없습니다. 복원할 경로를 확인하거나 입력하세요.
folder-title = 폴더 복원
folder-question = 어느 폴더의 잃은 파일을 복원할까요?
folder-question-at = 어느 폴더의 파일을 { $time } 상태로 복원할까요? 그 뒤에 만든 파일은 그대로 둡니다.
review-title = 복원
review-watching = 그곳의 파일을 바꾸고 있는 프로그램이 없는지 확인하는 중…
review-clear = 그곳의 파일을 바꾸고 있는 프로그램이 없습니다.
review-type-number = 진행하려면 숫자 { $number } 입력 후 Enter를 누르세요:
review-wrong-number = 숫자가 다릅니다. 아무것도 바꾸지 않았습니다.
review-blocked = 아무것도 바꾸지 않았습니다. 작업이 멈추면 이 표시는 저절로 사라집니다. 그때 Enter를 누르세요.
review-nothing-included = 포함된 파일이 없습니다. Ctrl+T를 누르면 커서 위치의 파일이 포함됩니다.
stop-title = { $agent } 세션을 종료할까요?
stop-question = { $folder }에서 실행 중인 { $session }(pid { $pid }) 세션을 종료할까요?
stop-advice = 복원만 하려면 그 창에서 Esc를 눌러 중단하는 것으로 충분하고, 그편이 더 안전합니다. 여기서 종료하면, 종료할 때 삭제될 임시 사본을 unlose가 먼저 보관합니다.
stop-would-lose = 큰 사본이 함께 사라지게 되어 종료하지 않았습니다. 이 창을 닫고 Ctrl+K로 사본을 보관한 뒤 다시 시도하세요.
stop-cancelled = { $agent } 세션을 종료하지 않았습니다.
stop-done = { $agent } 세션이 종료되었습니다.
interrupted-title = 복원이 중단되었습니다
interrupted-choice = 어느 쪽을 골라도 계획을 먼저 보여 드립니다.
working-planning = 지금 있는 파일을 살펴보는 중…
working-restoring = 복원 중
working-saving = 저장 중
working-keeping = 보관함에 복사 중
working-stopping = { $agent } 종료 중
working-cancelled = 직접 취소하셨습니다
working-wait = 잠시만 기다려 주세요…
report-done = 완료
report-not-done = 완료하지 못함
report-undo = 되돌리려면 Ctrl+Z를 누르거나 다음을 실행하세요: unlose undo
