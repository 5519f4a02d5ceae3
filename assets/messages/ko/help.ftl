### Korean, written by a language model. Corrections from native speakers are welcome.

## Headings, by their English

heading =
    .Usage = 사용법
    .Commands = 명령
    .Arguments = 인수
    .Options = 옵션
    .Output = 출력
    .Filters = 필터
    .Places = 위치
exit-codes = 종료 코드: 0 완료 또는 찾음, 1 찾지 못함, 2 오류, 3 거부됨.

## Commands. An attribute is an argument, and "more" is the second paragraph of the long help.

unlose = 방금 삭제되거나 덮어쓰인 파일을 찾아 복원합니다
    .more = 명령 없이 실행하면 잃어버린 파일부터 보여 줍니다. 보기만 해서는 아무것도 바뀌지 않습니다.
    .text = 이 검색어를 입력한 상태로 앱을 엽니다
    .help = 도움말을 보여 줍니다
    .version = unlose의 버전을 보여 줍니다
    .json = 한 줄에 JSON 객체 하나씩 출력합니다
    .lang = 시스템 언어 대신 쓸 언어: { $values }
    .since = 이 시각 이후만: 10m, 14:05, "어제 14:00", 2026-03-01
    .until = 이 시각까지만
    .source = 이름이 이렇게 시작하는 저장소만: claude, git, vscode, …
    .path = 패턴에 맞는 파일이나 그런 폴더 안의 파일만: "*.md", "src/**"
    .home = 내 홈 폴더 대신 이 홈 폴더의 저장소를 읽습니다
    .repo = 이 리포지토리나 프로젝트 폴더도 읽습니다
    .map = FROM 아래로 기록된 경로가 지금은 TO 아래에 있다고 알려 줍니다
    .deep = 시간이 걸려도 오래된 기록을 모두 읽습니다
unlose-lost = 잃어버린 파일을 현재 폴더와 최근 것부터 보여 줍니다
    .path = 이 파일이나 이 폴더 안의 파일만. 이미 없어진 경로여도 됩니다
    .all = 의도했을 수 있는 손실도 보여 줍니다
    .limit = { unlose-search.limit }
unlose-search = 내용이나 경로에 검색어가 있는 버전을 찾습니다
    .more = 대소문자, 악센트, 연속된 공백은 구분하지 않습니다. 오피스 문서도 검색합니다.
    .text = 기억나는 대로 적은 한 줄이나 파일 이름
    .fuzzy = 오타가 있거나 낱말이 바뀌고 빠진 비슷한 결과도 찾습니다
    .regex = 검색어를 정규식으로 읽습니다. (?-i)로 시작하지 않으면 대소문자를 구분하지 않습니다
    .limit = 이 개수까지만 보여 줍니다
unlose-list = 모든 버전이나 파일을 바꾼 단계를 최근 것부터 나열합니다
    .path = { unlose-lost.path }
    .steps = 파일을 바꾼 단계를 `undo`와 `diff`에 쓸 id와 함께 나열합니다
    .limit = { unlose-search.limit }
unlose-show = 버전의 내용을 출력합니다. 파이프나 파일로 보내면 바이트가 그대로 나갑니다
    .id = 버전의 id 또는 그 앞부분
unlose-diff = 복원하면 바뀔 내용, 두 버전의 차이, 또는 한 단계가 한 일을 보여 줍니다
    .ids = 버전이 하나면 디스크의 파일에서 그 버전으로, 둘이면 첫째에서 둘째로 비교합니다. 단계도 됩니다
    .patch = 프로젝트 폴더에서 `git apply`로 적용할 패치를 출력합니다. 단계의 패치는 그 단계를 되돌립니다
unlose-restore = 버전이나 폴더에서 잃어버린 파일을 복원합니다. 먼저 계획을 보여 주고 묻습니다
    .more = 무언가가 아직 그곳에 쓸 수 있으면 거부합니다. 바꾸는 내용은 모두 보관하며 `unlose undo` 명령으로 되돌릴 수 있습니다.
    .what = 버전의 id, 또는 폴더나 파일. 이미 없어진 경로여도 됩니다
    .at = 폴더의 파일을 이 시각의 상태로 가져옵니다. 예: 10m, "어제 14:00"
    .to = 원래 경로 대신 여기에 버전을 둡니다
    .finish = 중단된 복원을 마저 끝냅니다
    .confirm = 이 토큰을 출력한 계획을 실행합니다. 그 사이 바뀐 것이 있으면 실패합니다
    .dry-run = 계획만 보여 주고 멈춥니다
    .ignore-pid = 그곳에 쓰지 않을 것이 확실한 이 프로세스는 기다리지 않습니다
unlose-save = 버전이나 폴더에서 잃어버린 파일의 사본을 새 경로에 씁니다. 덮어쓰지 않습니다
    .what = { unlose-restore.what }
    .at = { unlose-restore.at }
    .to = 사본을 둘 곳. 원래 자리라면 복원으로 처리되어 먼저 묻습니다
    .confirm = 사본을 원래 자리에 둘 때 필요한 복원 토큰
unlose-undo = 단계, 프롬프트, 세션 또는 마지막 복원을 되돌립니다. 먼저 계획을 보여 주고 묻습니다
    .more = 그 단계 뒤에 한 작업은 그대로 남습니다. id가 없으면 마지막 복원이나 중단된 복원을 되돌리고, 다시 실행하면 그 앞의 복원을 되돌립니다.
    .confirm = { unlose-restore.confirm }
    .dry-run = { unlose-restore.dry-run }
    .ignore-pid = { unlose-restore.ignore-pid }
    .id = `unlose list --steps`에 나오는 단계, 프롬프트, 세션의 id
unlose-sources = 저장소마다 위치, 버전 수, 읽지 못한 것을 보여 줍니다
    .report = 버그 신고에 붙여 넣을 요약을 출력합니다. 경로, 이름, 내용은 들어가지 않습니다
unlose-writers = 파일이나 폴더에 쓸 수 있는 프로그램과 실행 중인 에이전트 세션을 보여 줍니다
    .path = 파일이나 폴더(기본값은 현재 폴더). 이미 없어진 경로여도 됩니다
unlose-guard = 코딩 에이전트가 덮어쓰거나 삭제하기 전에 사본을 남기고, 위험할 때는 먼저 묻게 합니다
unlose-guard-install = 에이전트 설정에 훅을 추가합니다. 파일의 나머지는 그대로 둡니다
    .agent = Claude Code가 아닐 때 지정할 에이전트: { $values }
    .project = 내 설정 대신 이 폴더에 있는 에이전트 설정을 씁니다
    .dry-run = 무엇이 바뀔지만 보여 주고 아무것도 바꾸지 않습니다
unlose-guard-uninstall = 훅을 제거합니다. 사본은 남습니다
    .agent = { unlose-guard-install.agent }
    .project = { unlose-guard-install.project }
    .dry-run = { unlose-guard-install.dry-run }
unlose-guard-status = 훅이 하는 일, 생긴 문제, 보관함의 내용을 보여 줍니다
    .agent = { unlose-guard-install.agent }
unlose-hook = 표준 입력으로 들어온 코딩 에이전트의 요청 하나에 답합니다. `guard install` 명령이 설정해 줍니다
unlose-demo = 임시 폴더의 가상 사고로 연습합니다. 내 파일은 건드리지 않습니다
unlose-completions = 셸에서 unlose 명령을 자동 완성하는 스크립트를 출력합니다
    .shell = 다음 중 하나: { $values }
unlose-man = `man` 형식의 영어 설명서를 출력합니다
unlose-help = 이 도움말이나 명령의 도움말을 보여 줍니다

## Mistakes on the command line, and the hints that follow them

mistake-unknown = 여기에는 쓸 수 없는 인수입니다: "{ $argument }"
mistake-command = 없는 명령입니다: "{ $command }"
mistake-missing = 필요한 인수가 빠졌습니다: { $argument }
mistake-repeated = { $argument } 옵션은 한 번만 쓸 수 있습니다.
mistake-conflict = 함께 쓸 수 없는 인수입니다: { $argument }, { $other }
mistake-no-value = { $argument } 옵션의 값이 빠졌습니다.
mistake-value = { $argument } 인수에 쓸 수 없는 값입니다: "{ $value }"
mistake-extra-value = { $argument } 인수에 필요 없는 값이 있습니다: "{ $value }"
mistake-values = 쓸 수 있는 값: { $values }
mistake-similar = 비슷한 이름: { $similar }
mistake-more = 자세한 내용은 --help 옵션으로 확인하세요.
