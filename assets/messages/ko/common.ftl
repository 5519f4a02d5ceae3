### Korean, written by a language model. Corrections from native speakers are welcome.

## Quantities

thousands-separator = ,
decimal-separator = .
size-bytes = { $bytes }바이트
day-today = 오늘
day-yesterday = 어제

## How good a copy is

fidelity-exact = 정확
fidelity-text = 텍스트
fidelity-rebuilt = 재구성
fidelity-partial = 일부
fidelity-exact-explained = 정확한 사본
fidelity-text-explained = 텍스트 전체(줄바꿈 방식이나 인코딩은 다를 수 있음)
fidelity-rebuilt-explained = 편집 기록으로 재구성함(확인 필요)
fidelity-partial-explained = 파일의 일부만 있음
quality-lines = { $lines }번 줄만 있음
quality-lines-of = 전체 { $total }줄 중 { $lines }번 줄만 있음
quality-unsaved = 입력만 하고 저장하지 않은 내용, { $quality }

## Versions

name-unknown = (이름 모름)
name-labelled = { $label } (폴더 모름)
name-guessed = { $path }? (추정)
name-guessed-among = { $path }? (추정, 다른 후보 { $others }개)
extent-lines = { $lines }줄
count-versions = 버전 { $versions }개
and-more = … 외 { $count }개
no-copy = 사본 없음
near-match = 비슷함
copy-changed = 이 사본은 이제 저장소에 없습니다. unlose를 다시 실행해 남아 있는 것을 확인하세요.
copy-too-large = 이 사본은 너무 커서 표시할 수 없습니다. 복원하거나 저장할 수는 있습니다.
copy-unreadable = 이 사본을 읽지 못했습니다: { $reason }. unlose를 다시 실행해 남아 있는 것을 확인하세요.
disk-unreadable = 비교할 { $path } 파일을 읽지 못했습니다: { $reason }

## Differences

diff-identical = 차이가 없습니다. 내용이 완전히 같습니다.
diff-same-lines = 각 줄의 내용은 같습니다.
diff-returns = { $lines ->
    [0] 빈 파일이 돌아옵니다.
   *[other] { $lines }줄짜리 파일이 돌아옵니다.
}
diff-lines = { $coming ->
    [0] 돌아오는 줄은 없고
   *[other] { $coming }줄이 돌아오고
}, { $going ->
    [0] 없어지는 줄은 없습니다.
   *[other] { $going }줄이 없어집니다.
}
diff-binary-returns = 파일이 돌아옵니다({ $size }, 텍스트 아님).
diff-binary = 텍스트가 아닙니다. 지금의 { $old } 파일이 { $new } 파일로 바뀝니다.
diff-replaces-binary = 텍스트가 아닌 { $old } 파일이 { $lines }줄짜리 텍스트로 바뀝니다.
binary-match = 바이너리 파일에서 찾음
extracted-text = 추출한 텍스트
document-extracted = 문서에서 추출한 텍스트입니다. 복원하면 원본 파일 전체가 돌아옵니다.
document-encrypted = 암호가 걸린 문서라 미리 볼 수 없습니다. 복원은 할 수 있습니다.
document-damaged = 손상된 문서라 미리 볼 수 없습니다. 지금 상태 그대로 복원은 할 수 있습니다.
document-too-large = 압축을 푼 크기가 한도({ $limit })를 넘어 미리 볼 수 없습니다. 복원은 할 수 있습니다.
aside-line-ends = 줄바꿈 방식이 바뀝니다({ $old } → { $new }).
aside-encoding = 인코딩이 바뀝니다({ $old } → { $new }).
aside-mark-added = 보이지 않는 인코딩 표시(BOM)가 추가됩니다.
aside-mark-removed = 보이지 않는 인코딩 표시(BOM)가 없어집니다.
aside-newline-added = 마지막 줄 끝에 줄바꿈이 추가됩니다.
aside-newline-removed = 마지막 줄 끝의 줄바꿈이 없어집니다.
aside-mode = 권한이 다릅니다(이전: { $old }, 이 사본: { $new }).
line-ends-mixed = 혼합
mode-link = 링크

## Losses


## When there is no copy

page-namesakes = 사본이 있는 비슷한 이름
page-looked = unlose가 찾아본 곳
page-absent = 이 컴퓨터에 없음: { $stores }
page-unreadable = 읽지 못한 것
page-next = 아직 찾지 못한 파일이 있다면
next-editor = 파일이 아직 편집기에 열려 있다면 거기서 실행 취소를 하거나 다른 이름으로 저장하세요. 탭을 닫지 마세요.
next-cloud = 휴지통과 OneDrive, Dropbox, Google Drive, iCloud의 버전 기록 및 삭제된 파일을 찾아보세요.
next-windows = Windows에서는 폴더 속성의 ‘이전 버전’을 확인하세요. ‘파일 히스토리’를 쓴다면 그 드라이브를 연결하고 unlose를 다시 실행하세요.
next-macos = macOS에서는 Time Machine을 열어 보세요. 백업 디스크가 없어도 로컬 스냅샷이 남아 있습니다(tmutil listlocalsnapshots /).
next-linux = Linux에서는 시스템 스냅샷(Timeshift, Snapper, ZFS)을 확인하세요. 관리자만 열 수 있는 것도 있습니다.
next-clones = 다른 사본을 찾아보세요. 다른 클론이나 컴퓨터, 푸시한 브랜치, 누군가에게 보낸 파일에 남아 있을 수 있습니다.
next-undelete = PhotoRec 같은 복구 도구는 SSD나 WSL에서는 거의 아무것도 찾지 못합니다. 하드 디스크나 메모리 카드라면 써 볼 만하니, 그 전에 그 디스크에 아무것도 저장하지 마세요.
next-places = 프로젝트가 다른 곳에 있거나 옮겨졌다면 --repo 폴더, --home 폴더 또는 --map 이전경로=새경로 옵션을 붙이세요.
next-guard = 다음에는 사본이 남도록 이 명령을 실행해 두세요: unlose guard install
