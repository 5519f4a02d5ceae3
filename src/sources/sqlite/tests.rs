use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::Stdio;

use rusqlite::Connection;

use super::{Database, value};
use crate::content::Contents;
use crate::disk;
use crate::scan::Scan;
use crate::testing::TestHome;
use crate::timeline::{Store, StoreKind, Trouble};

/// A name that a URI would misread.
const FILE: &str = "50% #1 año/notes.db";
const WRITE_TO: &str = "UNLOSE_TEST_DATABASE";

/// Leaves one row in the database and a newer one in its log.
fn write(file: &std::path::Path) -> Connection {
    let connection = Connection::open(file).unwrap();
    let script =
        "PRAGMA journal_mode = WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES ('old');
        PRAGMA wal_checkpoint(TRUNCATE); INSERT INTO notes VALUES ('new')";
    connection.execute_batch(script).unwrap();
    connection
}

/// SQLite shares one index among a process's connections, so a running program must be another one.
#[test]
#[ignore = "a part of another test, which runs it as a process of its own"]
fn running_program() {
    let Some(file) = std::env::var_os(WRITE_TO) else { return };
    let _connection = write(file.as_ref());
    println!("\nready");
    std::io::stdin().lines().next();
}

fn read_unchanged(home: &TestHome) -> (Vec<String>, Vec<Trouble>) {
    let file = home.path(FILE);
    // Windows refuses to read the bytes of the index that a running program has locked.
    let folder = || -> BTreeMap<PathBuf, _> {
        let files = disk::children(file.parent().unwrap());
        files.map(|file| (file.clone(), std::fs::read(file).ok())).collect()
    };
    let before = folder();
    let scan = Scan::new(home.host(), Contents::default());
    let store = scan.collector.report(Store::new("test", "test", StoreKind::History, &file));
    let rows = Database::open(store, &file)
        .map(|it| it.rows(store, "SELECT text FROM notes", [], |row| value(row, 0)));
    assert!(folder() == before, "looking changed the folder");
    (rows.unwrap_or_default(), scan.timeline().troubles())
}

#[test]
fn the_newest_rows_are_read_and_nothing_is_written_whatever_became_of_the_program() {
    let home = TestHome::new();
    let file = home.write(FILE, "");
    let mut program = home.command(std::env::current_exe().unwrap());
    program
        .args(["sqlite::tests::running_program", "--ignored", "--nocapture"])
        .env(WRITE_TO, &file);
    let mut program = program.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(program.stdout.take().unwrap()).lines();
    assert!(said.any(|line| line.unwrap() == "ready"));
    let both = (vec!["old".to_owned(), "new".to_owned()], vec![]);
    assert_eq!(read_unchanged(&home), both, "while it runs");

    program.kill().unwrap();
    program.wait().unwrap();
    assert_eq!(read_unchanged(&home), both, "after a crash");

    std::fs::remove_file(home.path(format!("{FILE}-shm"))).unwrap();
    assert_eq!(read_unchanged(&home), both, "in a copy without the index");

    let home = TestHome::new();
    drop(write(&home.write(FILE, "")));
    assert_eq!(read_unchanged(&home), both, "after it has quit");
}

#[test]
fn what_cannot_be_read_says_why() {
    let troubles = |script: &str| {
        let home = TestHome::new();
        Connection::open(home.write(FILE, "")).unwrap().execute_batch(script).unwrap();
        read_unchanged(&home)
    };
    let odd_row = troubles("CREATE TABLE notes (text); INSERT INTO notes VALUES (7), ('kept')");
    assert_eq!(odd_row, (vec!["kept".to_owned()], vec![Trouble::NotUnderstood(1)]));
    let endless = "CREATE VIEW notes AS WITH n(text) AS (SELECT '' UNION ALL SELECT text FROM n) SELECT * FROM n";
    for script in ["CREATE TABLE other (text)", "CREATE TABLE notes (other)", endless] {
        assert!(matches!(troubles(script).1[..], [Trouble::UnknownFormat(_)]), "{script}");
    }
    let home = TestHome::new();
    home.write(FILE, "no database at all");
    assert_eq!(read_unchanged(&home).1, [Trouble::Damaged(1)]);
}
