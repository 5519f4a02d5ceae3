use proptest::prelude::*;

use super::*;

fn local(map: &PathMap, recorded: &str) -> String {
    map.local(recorded).unwrap().display().to_string()
}

#[test]
fn windows_reads_the_spellings_of_wsl_and_git_bash() {
    let map = PathMap { system: System::Windows, ..PathMap::default() };
    for recorded in [
        r"c:\Users\Ana\a.txt",
        "C:/Users/Ana/b/../a.txt",
        r"\\?\C:\Users\Ana\a.txt",
        "/c/Users/Ana/a.txt",
        "/mnt/c/Users/Ana/a.txt",
        "file:///c%3A/Users/Ana/a.txt",
        "vscode-remote://wsl%2Bubuntu/mnt/c/Users/Ana/a.txt",
    ] {
        assert_eq!(local(&map, recorded), r"C:\Users\Ana\a.txt", "{recorded}");
    }
    for recorded in [r"\\wsl$\Ubuntu\home\a", "vscode-remote://wsl%2Bubuntu/home/a"] {
        assert_eq!(local(&map, recorded), r"\\wsl.localhost\ubuntu\home\a");
    }
    assert_eq!(local(&map, "file://nas/team/a.txt"), r"\\nas\team\a.txt");
}

#[test]
fn a_relative_path_has_no_place() {
    for recorded in ["a/b", "C:a", "", "untitled:Untitled-1", "file:a", "note: this"] {
        assert_eq!(PathMap::default().local(recorded), None, "{recorded}");
    }
}

#[test]
fn ordinary_text_is_not_taken_for_a_pasted_path() {
    for typed in ["// a comment", "TODO: more", "https://example.com/a", "notes.md", r"\\"] {
        assert_eq!(PathMap::default().foreign(typed), None, "{typed}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn no_recorded_path_keeps_a_way_up(
        start in r"(/|c:|C:\\|\\\\\?\\|\\\\wsl\$\\|//wsl\$/|file://|vscode-remote://wsl\+)",
        rest in r"(/|\\|\.\.|%2E|é|c|:){0,10}",
    ) {
        let map = PathMap::default();
        for path in map.local(start + &rest).into_iter().chain([map.remote("box", &rest)]) {
            prop_assert!(path.components().all(|part| part.as_os_str() != ".."), "{path:?}");
            prop_assert!(map.recorded(&path).contains(&path));
        }
    }
}

#[cfg(unix)]
mod unix {
    use super::*;
    use crate::testing::TestHome;

    fn wsl(home: &TestHome) -> PathMap {
        home.write("win/c/Users/Ana/a.txt", "");
        PathMap::inside(Wsl::new(home.path("win"), Some("Ubuntu".into())))
    }

    #[test]
    fn every_spelling_of_a_file_on_a_drive_leads_to_one_path() {
        let home = TestHome::new();
        let (map, file) = (wsl(&home), home.path("win/c/Users/Ana/a.txt"));
        let through_linux = format!("vscode-remote://wsl%2Bubuntu{}", file.display());
        for recorded in [r"C:\Users\Ana\a.txt", "file:///c%3A/Users/Ana/a.txt", &through_linux] {
            assert_eq!(map.local(recorded).unwrap(), file, "{recorded}");
        }
        let forms = map.recorded(&file);
        for form in [r"C:\Users\Ana\a.txt", r"c:\Users\Ana\a.txt", "/c/Users/Ana/a.txt"] {
            assert!(forms.contains(&form.into()), "{form}");
        }
        assert!(forms.iter().all(|form| map.local(form).unwrap() == file));
        assert!(map.is_windows_side(&file) && !map.is_windows_side(home.root()));
    }

    #[test]
    fn windows_names_for_this_distro_lead_into_it_and_those_for_another_do_not() {
        let home = TestHome::new();
        let map = wsl(&home);
        for recorded in [
            r"\\wsl.localhost\Ubuntu\home\dev\a",
            r"\\?\UNC\WSL$\ubuntu\home\dev\a",
            "//wsl.localhost/Ubuntu/home/dev/a",
            "file://wsl%24/Ubuntu/home/dev/a",
            "vscode-remote://wsl+ubuntu/home/dev/a",
        ] {
            assert_eq!(local(&map, recorded), "/home/dev/a", "{recorded}");
        }
        assert!(map.recorded(Path::new("/a")).contains(&r"\\wsl.localhost\Ubuntu\a".into()));
        for recorded in [r"\\wsl$\Debian\home\dev\a", r"E:\unplugged", r"\\nas\team\a"] {
            assert!(map.is_elsewhere(&map.local(recorded).unwrap()), "{recorded}");
        }
    }

    #[test]
    fn a_pasted_path_finds_its_file_whatever_its_quotes_and_case() {
        let home = TestHome::new();
        let mut host = home.host();
        host.map = wsl(&home);
        for pasted in [r#""C:\Users\Ana\a.txt" "#, r"'c:\users\ANA\A.TXT'"] {
            assert_eq!(host.absolute(Path::new(pasted)), home.path("win/c/Users/Ana/a.txt"));
        }
    }

    #[test]
    fn a_windows_path_on_plain_linux_is_no_place_here_until_it_is_mapped() {
        let mut map = PathMap::default();
        let path = map.local(r"c:\Users\Ana\a.txt").unwrap();
        assert_eq!(path, Path::new("C:/Users/Ana/a.txt"));
        assert!(map.is_elsewhere(&path));
        assert_eq!(map.foreign(r"C:\Users\Ana\a.txt").unwrap(), path);
        assert_eq!(local(&map, "/c/Users/Ana"), "/c/Users/Ana");

        map.add(r"C:\users\ana\", "/media/old".into());
        assert_eq!(local(&map, r"c:\Users\Ana\a.txt"), "/media/old/a.txt");
        assert_eq!(map.foreign(r"C:\Users\Ana\a.txt").unwrap(), Path::new("/media/old/a.txt"));
    }

    #[test]
    fn a_move_may_lead_to_a_windows_path_and_the_deepest_one_wins() {
        let home = TestHome::new();
        let mut map = wsl(&home);
        map.add("/srv", "/old".into());
        map.add("/srv/site", r"C:\Users\Ana".into());
        assert_eq!(map.local("/srv/site/a.txt").unwrap(), home.path("win/c/Users/Ana/a.txt"));
        assert_eq!(local(&map, "/srv/Site/a.txt"), "/old/Site/a.txt");
    }

    #[test]
    fn another_machines_file_is_not_the_one_here_until_it_is_mapped() {
        let mut map = PathMap::default();
        assert_eq!(map.remote("box", "/etc/hosts"), Path::new("box:/etc/hosts"));
        map.add("box:/etc", "/backup".into());
        assert_eq!(map.remote("box", "/etc/hosts"), Path::new("/backup/hosts"));
    }
}
