//! Where the IDEs keep their system folders: one for each product and release, shared by all projects.

use std::path::{Path, PathBuf};

use crate::disk;
use crate::sources::{Collector, Home};

const VENDORS: [&str; 2] = ["JetBrains", "Google"];
const PROPERTIES_LIMIT: u64 = 1 << 20;

/// Folders that may be system folders.
pub fn candidates(collector: &Collector, home: &Home) -> Vec<PathBuf> {
    let flatpaks = disk::children(&home.path.join(".var/app")).map(|app| app.join("cache"));
    let caches = [
        home.var_or("XDG_CACHE_HOME", ".cache"),
        home.path.join("Library/Caches"),
        home.var_or("LOCALAPPDATA", "AppData/Local"),
    ];
    let current: Vec<_> = caches.into_iter().chain(flatpaks).flat_map(products).collect();
    let remote = current.iter().filter(|folder| disk::name(folder).starts_with("RemoteDev-"));
    let remote: Vec<_> = remote.flat_map(|folder| disk::children(folder)).collect();

    // Until 2019.3, there was no folder for the vendor.
    let early =
        disk::children(&home.path).filter(|it| disk::name(it).starts_with('.') && is_release(it));
    let early_on_macos =
        disk::children(&home.path.join("Library/Caches")).filter(|it| is_release(it));
    let early = early.map(|folder| folder.join("system")).chain(early_on_macos);

    current.into_iter().chain(remote).chain(early).chain(moved(collector, home)).collect()
}

/// Where this system's IDEs would be, for saying that there are none.
pub fn usual(home: &Home) -> PathBuf {
    let caches = match std::env::consts::OS {
        "macos" => home.path.join("Library/Caches"),
        "windows" => home.var_or("LOCALAPPDATA", "AppData/Local"),
        _ => home.var_or("XDG_CACHE_HOME", ".cache"),
    };
    caches.join(VENDORS[0])
}

/// The IDE that a system folder belongs to, as users know it.
pub fn product(system: &Path) -> &str {
    let release = system.ancestors().take(2).find(|folder| is_release(folder));
    let product = release.and_then(|folder| disk::name(folder).split(char::is_numeric).next());
    match product.unwrap_or_default().trim_start_matches('.') {
        "" => VENDORS[0],
        "IntelliJIdea" | "IdeaIC" => "IntelliJ IDEA",
        "AndroidStudio" | "AndroidStudioPreview" => "Android Studio",
        "PyCharmCE" => "PyCharm",
        other => other,
    }
}

/// The system folders that `idea.properties` files have moved.
fn moved(collector: &Collector, home: &Home) -> Vec<PathBuf> {
    let settings = [
        home.var_or("XDG_CONFIG_HOME", ".config"),
        home.path.join("Library/Application Support"),
        home.var_or("APPDATA", "AppData/Roaming"),
    ];
    let moved = settings.into_iter().flat_map(products).filter_map(|folder| {
        let properties = disk::read_text(&folder.join("idea.properties"), PROPERTIES_LIMIT)?;
        let setting = properties.lines().rev().find_map(|line| {
            line.trim().strip_prefix("idea.system.path")?.trim_start().strip_prefix(['=', ':'])
        });
        let setting = setting?.trim_start().replace("\\:", ":").replace("\\\\", "/");
        match ["${user.home}/", "~/"].iter().find_map(|prefix| setting.strip_prefix(prefix)) {
            Some(below_home) => Some(disk::normalise(&home.path.join(below_home))),
            None => collector.host.map.local(&setting),
        }
    });
    moved.filter(|folder| !home.is_own() || collector.host.reaches(folder)).collect()
}

fn products(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    VENDORS.into_iter().flat_map(move |vendor| disk::children(&folder.join(vendor)))
}

/// Whether the folder is named like `PyCharm2025.2`.
fn is_release(folder: &Path) -> bool {
    let Some((product, minor)) = disk::name(folder).rsplit_once('.') else { return false };
    product.ends_with(char::is_numeric) && minor.parse::<u8>().is_ok()
}
