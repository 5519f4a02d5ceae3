//! macOS: the system's `lsof` says who has a file open, and for what.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub(super) use super::portable::{list, terminate};
use super::lsof;
use super::table::{Hold, Processes, by_inode};

/// The flag of `statfs` for a volume that is on this machine.
const MNT_LOCAL: u32 = 0x1000;

pub(super) fn holding(processes: &Processes, files: &[PathBuf]) -> io::Result<Vec<Hold>> {
    let wanted = by_inode(files);
    let mut pids: Vec<_> = processes.others().map(|process| process.pid.to_string()).collect();
    if wanted.is_empty() || pids.is_empty() {
        return Ok(Vec::new());
    }
    let own_pid = std::process::id();
    pids.push(own_pid.to_string());
    // No name look-ups, warnings or calls that could wait for a dead mount; no mapped libraries.
    let output = Command::new("/usr/sbin/lsof")
        .args(["-nPwb", "-F", "pfaDi", "-a", "-d", "^txt,^cwd", "-p", &pids.join(",")])
        .stdin(Stdio::null())
        .output()?;
    let open = lsof::others_files(output.status.code(), &output.stdout, own_pid)?;
    let holds = open.into_iter().filter_map(|file| {
        let path = wanted.get(&(file.device, file.inode))?.to_path_buf();
        Some(Hold { pid: Some(file.pid), path, writes: file.writes })
    });
    Ok(holds.collect())
}

/// Whether programs on another machine can write to an existing folder.
pub fn is_remote(folder: &Path) -> bool {
    rustix::fs::statfs(folder).is_ok_and(|volume| volume.f_flags & MNT_LOCAL == 0)
}
