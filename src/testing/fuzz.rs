//! Feeds one parser with damaged copies of real inputs. `tests/fuzz/run.py` runs this for each.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use parking_lot::Mutex;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// A parser that takes longer than this over one input counts as hung.
const PATIENCE: Duration = Duration::from_secs(60);
const MOST_CHANGES: usize = 6;
const LONGEST_PIECE: usize = 64;
/// Where lengths, counts and offsets tend to go wrong.
const NUMBERS: &[i64] =
    &[0, 1, -1, 0x7f, 0x80, 0xff, 0x7fff, 0xffff, 0x7fff_ffff, 0x8000_0000, i64::MAX, i64::MIN];
const TEXTS: &[&str] = &[
    "\n", "\r\n", " ", "\"", "'", "\\", "/", "..", "$(", "`", "{", "}", "[", "]", "null", "é",
    "한", "😀", "\u{feff}", "\\ud83d",
];

#[test]
#[ignore = "takes minutes, and the inputs that tests/fuzz/run.py collects"]
fn a_parser_survives_damaged_inputs() {
    let setting = |name| env::var(name).unwrap_or_else(|_| panic!("{name} is not set"));
    let (wanted, corpus) = (setting("UNLOSE_PARSER"), PathBuf::from(setting("UNLOSE_CORPUS")));
    let count: usize = setting("UNLOSE_INPUTS").parse().unwrap();
    let (_, parse) = crate::parsers().find(|(name, _)| *name == wanted).unwrap();
    let mut files: Vec<_> = crate::disk::children(&corpus).collect();
    files.sort();
    let seeds = files.iter().map(|file| fs::read(file).unwrap()).collect();
    let random =
        TestRng::from_seed(RngAlgorithm::ChaCha, &crate::content::Digest::of(wanted.as_bytes()).0);
    let mut inputs = Damage { seeds, random };

    let current = Arc::new(Mutex::new((Instant::now(), Vec::new())));
    let (shared, (running, finished)) = (current.clone(), mpsc::channel());
    thread::spawn(move || {
        for _ in 0..count {
            let input = inputs.next();
            *shared.lock() = (Instant::now(), input.clone());
            parse(&input);
        }
        running.send(())
    });
    let survived = loop {
        match finished.recv_timeout(Duration::from_secs(1)) {
            Err(RecvTimeoutError::Timeout) if current.lock().0.elapsed() < PATIENCE => {}
            outcome => break outcome.is_ok(),
        }
    };
    if !survived {
        let finding = corpus.with_extension("finding");
        fs::write(&finding, &current.lock().1).unwrap();
        panic!("{wanted} failed or hung on {}", finding.display());
    }
}

struct Damage {
    seeds: Vec<Vec<u8>>,
    random: TestRng,
}

impl Damage {
    fn next(&mut self) -> Vec<u8> {
        let seed = self.below(self.seeds.len());
        let mut input = self.seeds[seed].clone();
        // Few changes are likelier than many, as they get further into the parser.
        for _ in 0..=self.below(MOST_CHANGES).min(self.below(MOST_CHANGES)) {
            self.change(&mut input);
        }
        input
    }

    fn change(&mut self, input: &mut Vec<u8>) {
        let start = self.place_in(input);
        let (length, number) = (self.below(LONGEST_PIECE), NUMBERS[self.below(NUMBERS.len())]);
        let width = 1 << self.below(4);
        let (replaced, new) = match self.below(10) {
            0 => (1, vec![input.get(start).unwrap_or(&0) ^ 1 << self.below(8)]),
            1 => (1, vec![self.random.next_u32() as u8]),
            2 => (width, number.to_le_bytes()[..width].to_vec()),
            3 => (width, number.to_be_bytes()[8 - width..].to_vec()),
            4 => return Self::change_number(input, start, number),
            5 => (length, Vec::new()),
            6 => (input.len(), Vec::new()),
            7 => (self.below(2), TEXTS[self.below(TEXTS.len())].into()),
            8 => (0, self.piece(length).repeat(1 + self.below(3))),
            _ => (length, self.piece(length)),
        };
        input.splice(start..input.len().min(start + replaced), new);
    }

    /// Replaces the next number that is written out in digits.
    fn change_number(input: &mut Vec<u8>, from: usize, number: i64) {
        let start = from + input[from..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
        let end = start + input[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        input.splice(start..end, number.to_string().into_bytes());
    }

    /// Mostly near a byte that is not zero, as binary stores are padded with zeros.
    fn place_in(&mut self, input: &[u8]) -> usize {
        let mut places = std::iter::repeat_with(|| self.below(input.len() + 1)).take(16);
        let is_filled = |place: &usize| input[*place..].iter().take(8).any(|&byte| byte != 0);
        places.find(is_filled).unwrap_or(input.len())
    }

    fn piece(&mut self, length: usize) -> Vec<u8> {
        let seed = self.below(self.seeds.len());
        let start = self.below(self.seeds[seed].len() + 1);
        self.seeds[seed][start..].iter().take(length).copied().collect()
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.next_u32() as usize % limit
    }
}
