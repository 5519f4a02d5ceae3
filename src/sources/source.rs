//! What every reader offers to a scan.

use super::{Collector, Folder, Home};

pub trait Source: Sync {
    /// What to call the reader if it fails.
    fn name(&self) -> &'static str {
        std::any::type_name::<Self>().rsplit("::").next().unwrap_or_default()
    }

    /// Reads the stores that live at known places, most of them below the home.
    /// The home may be from any system, so every system's places are tried.
    fn read_home(&self, _collector: &Collector, _home: &Home) {}

    /// Reads the stores that a folder of the user's holds. This is called once for each of
    /// thousands of folders, so it decides by the names in `folder` and leaves the disk alone.
    fn read_folder(&self, _collector: &Collector, _folder: &Folder) {}
}
