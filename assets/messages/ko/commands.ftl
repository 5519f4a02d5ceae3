### Korean, written by a language model. Corrections from native speakers are welcome.

output-failed = 결과를 출력하지 못했습니다: { $reason }
scanning = 저장소를 읽는 중: 지금까지 사본 { $copies }개
stopped-short = { $seconds }초가 지나 오래된 기록 일부는 읽지 않았습니다. 모두 읽으려면 --deep 옵션을 붙이세요.

## Why the system refused something. $reason is its own English.

reason-no-permission = 권한이 없습니다 ({ $reason })
reason-not-found = 파일이나 폴더가 없습니다 ({ $reason })
reason-disk-full = 디스크가 가득 찼습니다 ({ $reason })
reason-read-only-disk = 읽기 전용 디스크입니다 ({ $reason })

## Input that cannot be used

bad-map = --map 옵션에는 --map /old/place=/new/place처럼 경로 두 개가 필요합니다. 입력한 값: "{ $map }"
bad-glob = --path 옵션에 "{ $pattern }" 패턴은 쓸 수 없습니다: { $reason }. 올바른 예: "*.md"
bad-regex = "{ $pattern }" 패턴은 올바른 정규식이 아닙니다: { $reason }. 글자 그대로 찾으려면 --regex 옵션을 빼세요.
bad-time = 알아볼 수 없는 시각입니다: "{ $time }". 10m, 14:05, "어제 14:00", "2026-03-01 14:05"(연도 먼저)처럼 입력하세요.
no-such-folder = { $option } 옵션에는 실제로 있는 폴더가 필요한데 { $folder } 폴더가 없습니다. 철자를 확인하세요. 삭제된 폴더라면 다음을 실행하세요: unlose lost 폴더
empty-search = 검색어가 없습니다. 파일 이름이나 내용 몇 단어를 입력하거나 다음을 실행하세요: unlose list
unknown-id = ID가 "{ $id }"인 버전이 없습니다. ID는 unlose lost, list, search 결과의 첫 번째 열에 있습니다. 그때와 같은 --home, --repo, --map 옵션을 사용하세요.
unknown-id-or-place = ID가 "{ $id }"인 버전이 없고, { $path }에 있던 파일의 기록도 없습니다. 같은 --home, --repo, --map 옵션으로 unlose lost를 실행해 철자를 확인하세요.
short-id-refused = { $path }에 있던 파일의 기록이 없습니다. "{ $id }"을(를) ID로 입력한 것이라면 전체를 입력하세요: { $full }
short-id-taken = { $path }에 있던 파일의 기록이 없어 "{ $id }"을(를) ID { $full }의 앞부분으로 봅니다.
ambiguous-place = 비슷한 이름의 파일이나 폴더가 여럿입니다. 하나를 정확히 입력하세요: { $places }
ambiguous-id = ID의 앞부분이 "{ $id }"인 버전이 { $count }개 있습니다(예: { $examples }). ID를 더 길게 입력하세요.
times-crossed = --since 시각이 --until 시각보다 늦어서 해당하는 것이 없습니다. 두 시각을 서로 바꾸세요.
meant-command = 검색어: "{ $text }". 명령을 입력하려던 것이라면 다음을 실행하세요: unlose { $command }
filters-unused = --since, --until, --source, --path 옵션은 앱과 lost, list, search 명령에서만 쓸 수 있습니다. 이 옵션을 빼고 실행하세요.

## Empty answers

no-versions = 사본을 하나도 찾지 못했습니다.
no-versions-of = { $path }의 사본을 찾지 못했습니다.
no-losses = 잃어버린 파일은 없어 보입니다. 이름이나 내용으로 파일을 찾으려면 다음을 실행하세요: unlose search 검색어
no-losses-in = { $path }에서 잃어버린 파일은 없어 보입니다. 그곳의 모든 버전을 보려면 같은 경로로 unlose list 명령을 실행하세요.
no-match = "{ $text }"에 맞는 버전이 없습니다.
no-literal-match = "{ $text }" 문구가 들어 있는 버전이 없습니다. 단어 수를 줄이거나, --fuzzy 옵션을 붙여 비슷한 것도 찾아보세요.
unknown-place = { $path } 경로가 없고, 그곳에 있던 파일의 기록도 없습니다. 철자를 확인하거나, 잃어버린 파일을 모두 보려면 다음을 실행하세요: unlose lost
unknown-source = 이름이 "{ $name }"(으)로 시작하는 저장소가 없습니다. 쓸 수 있는 이름: { $names }
filters-apply = 필터 때문에 검색 범위가 좁아졌습니다. 필터를 빼고 해 보세요.

## Results

more-matches = 외 { $count }줄
lost-next-steps = 살펴보려면 `unlose diff ID`, 파일 하나를 복원하려면 `unlose restore ID`, 여러 개를 복원하려면 `unlose restore 폴더` 명령을 실행하세요.
shell-left-behind = 터미널이 아직 삭제된 폴더 안에 있어서 복원된 파일이 보이지 않습니다. 파일을 보려면 다음을 실행하세요: cd "{ $path }"
show-binary = 이 버전은 텍스트가 아닙니다({ $size }). 파일로 받으려면 다음을 실행하세요: unlose save { $id } --to 새이름
show-not-exact = 이 사본의 상태: { $quality }.
