//! Altered and truncated files give a problem at worst, never a panic or a huge allocation.

use std::io::Read;

use proptest::test_runner::TestRunner;

use super::super::{attributes, commit, index, inventory, objects, refs, reftable, tree};
use crate::testing::{TestHome, mangled, seeded};

fn survives(parse: fn(&[u8]), real: Vec<u8>) {
    let run = |bytes: Vec<u8>| {
        parse(&bytes);
        Ok(())
    };
    TestRunner::new(seeded()).run(&mangled(real), run).unwrap();
}

/// The files below a folder of a sample, in order.
fn files(home: &TestHome, folder: &str, suffix: &str) -> Vec<Vec<u8>> {
    let entries = walkdir::WalkDir::new(home.path(folder)).into_iter();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().into_path()).collect();
    paths.retain(|path| path.is_file() && path.to_string_lossy().ends_with(suffix));
    paths.sort();
    assert!(!paths.is_empty());
    paths.iter().map(|path| std::fs::read(path).unwrap()).collect()
}

#[test]
fn the_files_of_a_repository_may_hold_anything() {
    let home = TestHome::with_sample("git");
    let each = |parse, folder, suffix| {
        files(&home, folder, suffix).into_iter().for_each(|real| survives(parse, real));
    };
    for folder in ["splitindex", "sparse", "manyfiles"] {
        each(index::fuzz, folder, "index");
    }
    each(inventory::fuzz, "cruft", ".idx");
    each(refs::fuzz, "cruft", "HEAD");
    each(refs::fuzz, "cruft", "packed-refs");
    each(attributes::fuzz, "lfs", ".gitattributes");
}

#[test]
fn objects_may_hold_anything() {
    for loose in files(&TestHome::with_sample("git"), "wiped/.git/objects", "") {
        let mut object = Vec::new();
        flate2::read::ZlibDecoder::new(&loose[..]).read_to_end(&mut object).unwrap();
        let body = object.split_off(memchr::memchr(0, &object).unwrap() + 1);
        survives(if object.starts_with(b"tree") { tree::fuzz } else { commit::fuzz }, body);
        survives(objects::fuzz, loose);
    }
}

#[test]
fn reftables_may_hold_anything() {
    for table in files(&TestHome::with_sample("git-next"), "", ".ref") {
        survives(reftable::fuzz, table);
    }
}
