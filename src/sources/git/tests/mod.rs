//! Accidents staged with the real git program, whose scripts need a Unix shell.

#[cfg(unix)]
mod damage;
mod formats;
#[cfg(unix)]
mod kinds;
#[cfg(unix)]
mod layouts;
#[cfg(unix)]
mod project;
#[cfg(unix)]
mod tools;

use crate::testing::Sample;

#[test]
fn every_kind_of_repository_gives_up_its_lost_files() {
    Sample::open("git").assert_recovered();
}

#[test]
fn reftable_and_sha256_repositories_do_too() {
    Sample::open("git-next").assert_recovered();
}

#[test]
fn a_file_that_only_jj_recorded_comes_back() {
    Sample::open("jj").assert_recovered();
}

#[test]
fn untracked_files_come_back_from_opencode() {
    Sample::open("opencode").assert_recovered();
}
