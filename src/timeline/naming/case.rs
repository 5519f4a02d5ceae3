//! One spelling for each file on the disks that ignore letter case.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use hashbrown::HashMap;

use super::respell::respell;
use crate::host::fold_case;
use crate::timeline::Findings;

/// Gives every path the case that the disk has or, where the file is gone, that another store has.
pub fn unify_case(findings: &mut Findings, paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let respelled = respellings(findings, &paths);
    if respelled.is_empty() {
        return paths;
    }
    respell(findings, |path, _| respelled.get(path.as_os_str()).cloned())
}

fn respellings(findings: &Findings, paths: &[PathBuf]) -> HashMap<OsString, PathBuf> {
    let mut speller = Speller { findings, folders: HashMap::new(), chosen: HashMap::new() };
    let caseless =
        paths.iter().map(PathBuf::as_path).filter(|path| findings.map.ignores_case(path));
    let spelled = caseless.map(|path| (path, speller.spell(path)));
    spelled.filter(|(path, better)| path != better).map(|(path, it)| (path.into(), it)).collect()
}

struct Speller<'a> {
    findings: &'a Findings,
    /// Folders that have been spelled already.
    folders: HashMap<&'a Path, PathBuf>,
    /// For a folder and a folded name that the disk does not have, the first spelling met.
    chosen: HashMap<(OsString, OsString), PathBuf>,
}

impl<'a> Speller<'a> {
    fn spell(&mut self, path: &'a Path) -> PathBuf {
        let is_new = |folder: &&Path| !self.folders.contains_key(folder);
        let new_folders: Vec<_> = path.ancestors().skip(1).take_while(is_new).collect();
        for folder in new_folders.into_iter().rev() {
            let spelled = self.spell_last_name(folder);
            self.folders.insert(folder, spelled);
        }
        self.spell_last_name(path)
    }

    fn spell_last_name(&mut self, path: &Path) -> PathBuf {
        let folder = path.parent().and_then(|folder| self.folders.get(folder));
        let (Some(folder), Some(name)) = (folder, path.file_name()) else { return path.into() };
        if let Some(on_disk) = self.findings.map.name_on_disk(folder, name) {
            return folder.join(on_disk);
        }
        let chosen = self.chosen.entry((folder.into(), fold_case(name)));
        chosen.or_insert_with(|| folder.join(name)).clone()
    }
}
