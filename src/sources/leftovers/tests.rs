use std::fs;
use std::time::SystemTime;

use bstr::ByteSlice;
use proptest::prelude::*;

use super::fuzz;
use crate::testing::{self, Sample, TestHome, mangled, seeded};
use crate::timeline::{CopyKind, Fidelity, Timeline, Trouble, Version};

/// Six hundred lines of `~dev/p/mid-nvim12.txt`, of which the 300th was changed.
const NEOVIM: &[u8] = include_bytes!("../../../testdata/neovim-0.12.swp");
const NEOVIM_SWAP: &str = ".local/state/nvim/swap/a.swp";
const PAGE: usize = 4096;

fn only<'t>(timeline: &'t Timeline, home: &TestHome, path: &str) -> &'t Version {
    let versions: Vec<_> = timeline.versions_of(&home.path(path)).collect();
    assert_eq!(versions.len(), 1, "{path}");
    versions[0]
}

#[test]
fn swap_files_backups_and_autosaves_come_back() {
    let sample = Sample::open("vim");
    sample.assert_recovered();
    let timeline = sample.scan();
    let typed = only(&timeline, &sample.home, "work/app/notes.txt");
    assert_eq!(typed.fidelity, Fidelity::Text);
    assert_eq!(typed.sightings().next().unwrap().kind, CopyKind::Unsaved);
    let unedited = only(&timeline, &sample.home, "work/app/clean.txt");
    assert_eq!(unedited.text(), sample.home.read("work/app/clean.txt"));
    assert_eq!(unedited.sightings().next().unwrap().kind, CopyKind::OnDisk);
    assert_eq!(timeline.troubles(), []);
}

#[test]
fn lines_left_in_the_file_are_taken_from_it_only_while_it_is_unchanged() {
    let sample = Sample::open("vim");
    let (home, path) = (&sample.home, "work/app/partial.txt");
    let timeline = sample.scan();
    let whole = only(&timeline, home, path);
    assert_eq!((whole.fidelity, whole.content.lines()), (Fidelity::Rebuilt, Some(2001)));
    assert_eq!(whole.text().lines().nth(1000), home.read(path).lines().nth(1000));

    let file = fs::File::options().write(true).open(home.path(path)).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let timeline = sample.scan();
    let part = only(&timeline, home, path);
    assert_eq!((part.fidelity, part.content.lines()), (Fidelity::Partial, Some(225)));
    assert_eq!(part.excerpt().unwrap().lines, [1..=209, 1986..=2001]);
}

#[test]
fn the_narrower_line_numbers_of_recent_neovim_are_read() {
    let home = TestHome::new();
    home.write(NEOVIM_SWAP, NEOVIM);
    let lines: String = (1..=600).map(|number| format!("line {number} of the text\n")).collect();
    let typed = lines.replace("line 300 of the text", "typed in Neovim");
    assert_eq!(home.scan().texts_of(&home.path("p/mid-nvim12.txt")), [typed]);
}

#[test]
fn text_comes_back_in_the_encoding_and_line_ends_of_its_file() {
    let home = TestHome::new();
    let mut swap = NEOVIM.replace("typed in Neovim", "typed in Gijón");
    swap[1000..1007].copy_from_slice(b"latin1\x0a");
    home.write(NEOVIM_SWAP, swap);
    let bytes = only(&home.scan(), &home, "p/mid-nvim12.txt").content.load().unwrap();
    assert!(bytes.contains_str(b"text\r\ntyped in Gij\xf3n\r\n"));
}

#[test]
fn a_swap_file_that_was_cut_short_is_partial() {
    let home = TestHome::new();
    home.write(NEOVIM_SWAP, &NEOVIM[..NEOVIM.len() - PAGE]);
    let timeline = home.scan();
    assert_eq!(only(&timeline, &home, "p/mid-nvim12.txt").fidelity, Fidelity::Partial);
    assert_eq!(timeline.troubles(), [Trouble::Damaged(1)]);
}

#[test]
fn a_tree_that_leads_back_to_its_root_ends() {
    let home = TestHome::new();
    let mut looped = NEOVIM.to_vec();
    looped[PAGE + 8] = 1;
    home.write(NEOVIM_SWAP, looped);
    assert!(matches!(home.scan().troubles()[..], [Trouble::Damaged(_)]));
}

#[test]
fn an_encrypted_swap_file_is_reported_and_another_programs_is_passed_by() {
    let home = TestHome::new();
    home.write(".secret.swp", [b"bd", &NEOVIM[2..]].concat());
    home.write(".lock.swp", "b0nano 7.2");
    home.write(".a.txt.un~", "undo steps");
    let timeline = home.scan();
    assert!(timeline.versions.is_empty());
    assert!(matches!(timeline.troubles()[..], [Trouble::UnknownFormat(_)]));
}

#[test]
fn names_in_central_folders_lead_back_to_their_files() {
    let home = TestHome::new();
    home.write("app/100%.md", "now\n");
    home.write(".vim/tmp/backup/%home%dev%app%100%.md~", "percent\n");
    home.write(".emacs.d/var/backup/!home!dev!gone!wow!!.org.~3~", "numbered\n");
    home.write(".config/emacs/auto-saves/#!home!dev!gone!a.org#", "autosaved\n");
    home.write(".vim/backup/100%.md~", "bare\n");
    home.write(".vim/backup/%home%dev%app%..%.bashrc~", "climbs\n");
    let mut host = home.host();
    host.map.add("/home/dev", home.root().into());

    let timeline = testing::scan(host);
    assert_eq!(timeline.texts_of(&home.path("app/100%.md")), ["percent\n"]);
    assert_eq!(timeline.texts_of(&home.path("gone/wow!.org")), ["numbered\n"]);
    assert_eq!(timeline.texts_of(&home.path("gone/a.org")), ["autosaved\n"]);
    let version = |text: &str| timeline.versions.iter().find(|it| it.text() == text).unwrap();
    assert_eq!((&version("bare\n").path, &version("climbs\n").path), (&None, &None));
    assert_eq!(version("bare\n").guessed_paths, [home.path("app/100%.md")]);
}

#[test]
fn a_checkpoint_is_a_copy_of_its_notebook() {
    let home = TestHome::new();
    home.write("lab/.ipynb_checkpoints/my-checkpoint.v2-checkpoint.ipynb", "{}\n");
    home.write("lab/.ipynb_checkpoints/Makefile-checkpoint", "all:\n");
    home.write("lab/.ipynb_checkpoints/..-checkpoint", "climbs\n");
    let timeline = home.scan();
    assert_eq!(timeline.texts_of(&home.path("lab/my-checkpoint.v2.ipynb")), ["{}\n"]);
    assert_eq!(timeline.texts_of(&home.path("lab/Makefile")), ["all:\n"]);
    assert_eq!(timeline.versions.len(), 2);
}

#[cfg(unix)]
#[test]
fn pipes_and_loops_named_like_leftovers_are_problems_and_not_waits() {
    let home = TestHome::new();
    home.sh("mkfifo .a.swp '#a#' && ln -s a~ a~ && echo kept > b~");
    let timeline = home.scan();
    assert_eq!(timeline.texts_of(&home.path("b")), ["kept\n"]);
    assert_eq!(timeline.troubles().len(), 3);
}

#[cfg(unix)]
#[test]
fn a_link_named_like_a_copy_does_not_pass_off_what_it_leads_to() {
    let home = TestHome::new();
    home.write(".ssh/key", "secret\n");
    home.sh("mkdir -p app/.ipynb_checkpoints app/.backups; cd app
        for name in a~ '#a#' a.backup.1769868300 .ipynb_checkpoints/a-checkpoint .backups/a.1769868300.bak
        do ln -s ~/.ssh/key $name; done");
    assert_eq!(home.scan().versions.len(), 0);
}

/// Damage to the text changes nothing, so this damages the header or the start of a block.
fn damaged_swap() -> impl Strategy<Value = Vec<u8>> {
    let partial = fs::read(TestHome::with_sample("vim").path("work/app/.partial.txt.swp")).unwrap();
    let starts = prop::sample::select(vec![0, 900, PAGE, 2 * PAGE]);
    (prop::sample::select(vec![NEOVIM.to_vec(), partial]), starts).prop_flat_map(|(real, start)| {
        mangled(real[start..start + 128].to_vec()).prop_map(move |part| {
            let rest = if part.len() == 128 { &real[start + 128..] } else { &[] };
            [&real[..start], &part, rest].concat()
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 512, ..seeded() })]

    #[test]
    fn damaged_swap_files_never_panic(bytes in damaged_swap()) {
        fuzz(&bytes);
    }
}
