//! A home folder whose stores are read: the user's own or, from WSL, their Windows profile.

use std::path::PathBuf;

use super::{Collector, Reporter};
use crate::disk;
use crate::host::Host;
use crate::timeline::Store;

pub struct Home<'a> {
    pub path: PathBuf,
    /// The environment speaks for the user's own home only.
    host: Option<&'a Host>,
}

impl<'a> Home<'a> {
    pub fn own(host: &'a Host) -> Self {
        Self { path: host.home.clone(), host: Some(host) }
    }

    pub fn other(path: PathBuf) -> Self {
        Self { path, host: None }
    }

    /// Stores outside any home, such as other volumes' Trash, are read with the user's own.
    pub fn is_own(&self) -> bool {
        self.host.is_some()
    }

    /// Lists a store. One that is absent is worth telling of in the user's own home only.
    pub fn look_for<'c>(&self, collector: &'c Collector, store: Store) -> Option<Reporter<'c>> {
        (self.is_own() || disk::may_exist(&store.place)).then(|| collector.look_for(store))?
    }

    /// The folder that a variable moves a store to.
    pub fn var(&self, name: &str) -> Option<PathBuf> {
        self.host?.folder_var(name)
    }

    /// The folder that a variable names, or else its usual place below the home.
    pub fn var_or(&self, name: &str, usual: &str) -> PathBuf {
        self.var(name).unwrap_or_else(|| self.path.join(usual))
    }
}
