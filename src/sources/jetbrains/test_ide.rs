//! Writes a system folder for a test, in the formats of 2024.1 and later.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::content_store::checksum;
use crate::testing::TestHome;

pub const MADE: i64 = 1_700_000_000_000;
pub const SYSTEM: &str = ".cache/JetBrains/RustRover2025.1";

pub struct Ide {
    pub contents: Vec<u8>,
    names: Vec<u8>,
    pub table: Vec<u8>,
    folders: HashMap<String, u32>,
    pub index: Vec<u8>,
    data: Vec<u8>,
}

impl Ide {
    /// Its contents are compressed with zlib.
    pub fn new() -> Self {
        let log =
            |format: u32| padded(&[b"MLOA\x02\0\0\0", &format.to_le_bytes()[..]].concat(), 64);
        Self {
            contents: log(0x0100_0001),
            names: log(1),
            table: padded(&[&[0; 16], &MADE.to_le_bytes()[..]].concat(), 80),
            folders: HashMap::new(),
            index: [padded(b"\x1f\x2f\x3f\x58\0\0\0\x07", 24), MADE.to_be_bytes().into()].concat(),
            data: Vec::new(),
        }
    }

    pub fn store(&mut self, text: &str) -> u32 {
        let mut packed = ZlibEncoder::new(Vec::new(), Compression::none());
        packed.write_all(text.as_bytes()).unwrap();
        let (size, packed) = (-(text.len() as i32), packed.finish().unwrap());
        append(
            &mut self.contents,
            &[&checksum(text.as_bytes())[..], &size.to_le_bytes(), &packed].concat(),
        )
    }

    /// Stores a text that nothing refers to, without compression.
    pub fn store_plain(&mut self, text: &str) -> u32 {
        let size = (text.len() as i32).to_le_bytes();
        append(
            &mut self.contents,
            &[&checksum(text.as_bytes())[..], &size, text.as_bytes()].concat(),
        )
    }

    /// Puts a file in the table, as written this many seconds after the cache was made.
    pub fn know(&mut self, path: &str, text: &str, second: i64, flags: u32) {
        let content = self.store(text);
        self.record(path, flags, content, [MADE + second * 1000, text.len() as i64]);
    }

    fn record(&mut self, path: &str, flags: u32, content: u32, time_and_size: [i64; 2]) -> u32 {
        let (parent, name) = match path.rsplit_once('/') {
            Some((folder, name)) => (self.folder(folder), name),
            None => (0, if path.is_empty() { "/" } else { path }),
        };
        let name = append(&mut self.names, name.as_bytes());
        self.table
            .extend([parent, name, flags, 0, content, 0].map(u32::to_le_bytes).as_flattened());
        self.table.extend(time_and_size.map(i64::to_le_bytes).as_flattened());
        let id = self.table.len() as u32 / 40 - 1;
        self.table[4..8].copy_from_slice(&id.to_le_bytes());
        id
    }

    fn folder(&mut self, path: &str) -> u32 {
        if !self.folders.contains_key(path) {
            let id = self.record(path, 0x2, 0, [0, 0]);
            self.folders.insert(path.into(), id);
        }
        self.folders[path]
    }

    /// Logs that a file, written at one second, was changed at another.
    pub fn edited(
        &mut self,
        path: &str,
        content: u32,
        [written, changed]: [i64; 2],
        activity: &str,
    ) {
        self.log(
            changed,
            activity,
            [vec![3, 0], text(path), number(content), time(written)].concat(),
        );
    }

    /// Logs that a folder with these files was deleted.
    pub fn deleted(&mut self, path: &str, files: &[(&str, u32)], second: i64) {
        let mut change =
            [vec![7, 0], text(path), vec![1], text(""), vec![files.len() as u8]].concat();
        for (name, content) in files {
            change.extend(
                [vec![0], text(name), MADE.to_be_bytes().into(), vec![0], number(*content)]
                    .concat(),
            );
        }
        self.log(second, "ExternalChange", change);
    }

    fn log(&mut self, second: i64, activity: &str, change: Vec<u8>) {
        let set =
            [vec![1, 0, 0], time(second), vec![1], text(activity), vec![0, 1], change].concat();
        let slot = [&(self.data.len() as u64).to_be_bytes()[..], &(set.len() as u32).to_be_bytes()];
        self.index.extend(padded(&slot.concat(), 32));
        self.data.extend(set);
    }

    pub fn write(&self, home: &TestHome, system: &str) {
        let files = [
            ("caches/content.dat", &self.contents),
            ("caches/names.dat", &self.names),
            ("caches/records.dat", &self.table),
            (super::history::INDEX, &self.index),
            (super::history::DATA, &self.data),
        ];
        for (name, bytes) in files {
            home.write(Path::new(system).join(name), bytes);
        }
    }
}

fn append(log: &mut Vec<u8>, payload: &[u8]) -> u32 {
    let id = (log.len() as u32 - 64) / 4 + 1;
    log.extend((1 << 30 | (payload.len() as u32 + 4)).to_le_bytes());
    log.extend(padded(payload, payload.len().next_multiple_of(4)));
    let end = log.len() as u64;
    log[16..24].copy_from_slice(&end.to_le_bytes());
    id
}

fn padded(bytes: &[u8], length: usize) -> Vec<u8> {
    [bytes, &vec![0; length - bytes.len()]].concat()
}

fn text(ascii: &str) -> Vec<u8> {
    [&[ascii.len() as u8], ascii.as_bytes()].concat()
}

fn number(value: u32) -> Vec<u8> {
    [0xc0 | value & 0x3f, 0x80 | value >> 6, 0x80 | value >> 13, value >> 20]
        .map(|it| it as u8)
        .into()
}

fn time(second: i64) -> Vec<u8> {
    [&[0xff], &(MADE + second * 1000).to_be_bytes()[..]].concat()
}
