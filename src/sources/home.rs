//! A home folder whose stores are read: the user's own or, from WSL, their Windows profile.

use std::path::PathBuf;

use crate::host::Host;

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

    /// The folder that a variable moves a store to.
    pub fn var(&self, name: &str) -> Option<PathBuf> {
        self.host?.folder_var(name)
    }

    /// The folder that a variable names, or else its usual place below the home.
    pub fn var_or(&self, name: &str, usual: &str) -> PathBuf {
        self.var(name).unwrap_or_else(|| self.path.join(usual))
    }
}
