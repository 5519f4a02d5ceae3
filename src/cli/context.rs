//! The options that every command takes, and what they add up to.

use std::io::Write;

use serde::Serialize;

use super::Failure;
use crate::content::Contents;
use crate::host::Host;
use crate::sources::Scan;
use crate::timeline::Timeline;
use crate::words::{Language, Words};

#[derive(clap::Args)]
pub struct Options {
    /// Print one JSON object a line
    #[arg(long, global = true)]
    json: bool,
    /// Recorded paths under FROM now live under TO
    #[arg(long, global = true, value_name = "FROM=TO")]
    map: Vec<String>,
}

pub struct Context {
    pub host: Host,
    pub words: Words,
    pub json: bool,
}

impl Context {
    pub fn new(options: Options, mut host: Host) -> Self {
        for (from, to) in options.map.iter().filter_map(|map| map.split_once('=')) {
            host.map.add(from, to.into());
        }
        let words = Words::new(Language::of_locale(host.locale.as_deref()), &host);
        Self { host, words, json: options.json }
    }

    /// Reads all the stores.
    pub fn timeline(&self) -> Timeline {
        let scan = Scan::new(self.host.clone(), Contents::default());
        scan.run(None);
        scan.timeline()
    }
}

pub fn print_json(out: &mut impl Write, object: &impl Serialize) -> Result<(), Failure> {
    serde_json::to_writer(&mut *out, object).map_err(std::io::Error::from)?;
    Ok(writeln!(out)?)
}
