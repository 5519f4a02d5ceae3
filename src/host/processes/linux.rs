//! Linux and WSL: everything is in `/proc`.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use procfs::process::{FDInfo, FDPermissions, FDTarget};
use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, Signal};

use super::table::{Boundary, Hold, Process, Processes, by_inode};

/// What the kernel appends to a link whose file has lost its name.
const DELETED: &[u8] = b" (deleted)";

/// File systems that another machine, or the host of this one, writes to as well, as `statfs`
/// numbers them: NFS, SMB in three versions, 9p, WSL 1's drives, Ceph, AFS, VirtualBox's shares,
/// Lustre, and FUSE, which carries sshfs, rclone and virtiofs.
const SHARED_FILE_SYSTEMS: &[u32] = &[
    0x6969, 0x517b, 0xff53_4d42, 0xfe53_4d42, 0x0102_1997, 0x5346_4846, 0x00c3_6400, 0x5346_414f,
    0x786f_4256, 0x0bd0_0bd0, 0x6573_5546,
];

pub(super) fn list(boundary: Boundary) -> io::Result<Vec<Process>> {
    let entries = procfs::process::all_processes().map_err(io::Error::other)?;
    let boot = boot_time()?;
    Ok(entries.flatten().filter_map(|entry| describe(&entry, boundary, boot)).collect())
}

fn boot_time() -> io::Result<Timestamp> {
    let seconds = procfs::boot_time_secs().map_err(io::Error::other)?;
    Timestamp::from_second(seconds.cast_signed()).map_err(io::Error::other)
}

fn describe(
    entry: &procfs::process::Process,
    boundary: Boundary,
    boot: Timestamp,
) -> Option<Process> {
    let cwd = entry.cwd().ok().map(last_name);
    if !boundary.admits(cwd.as_deref()) {
        return None;
    }
    let stat = entry.stat().ok().filter(|stat| !matches!(stat.state, 'Z' | 'X'))?;
    let uptime = stat.starttime.saturating_mul(1000).checked_div(procfs::ticks_per_second())?;
    Some(Process {
        pid: stat.pid.cast_unsigned(),
        parent: Some(stat.ppid.cast_unsigned()),
        name: stat.comm,
        args: arguments(entry),
        executable: entry.exe().ok().map(last_name),
        cwd,
        started: boot.checked_add(SignedDuration::from_millis(uptime.cast_signed())).ok()?,
        start_ticks: Some(stat.starttime),
    })
}

/// Read as bytes, because procfs gives up on a command line that is not UTF-8.
fn arguments(entry: &procfs::process::Process) -> Vec<OsString> {
    let mut line = Vec::new();
    if let Ok(mut file) = entry.open_relative("cmdline") {
        // A process that ends in the middle keeps the arguments read so far.
        let _ = io::Read::read_to_end(&mut file, &mut line);
    }
    let words = line.split(|&byte| byte == 0).filter(|word| !word.is_empty());
    words.map(|word| OsStr::from_bytes(word).to_owned()).collect()
}

fn last_name(link: PathBuf) -> PathBuf {
    match link.as_os_str().as_bytes().strip_suffix(DELETED) {
        Some(name) if !link.exists() => OsStr::from_bytes(name).into(),
        _ => link,
    }
}

/// The descriptors of a process that lead to files, each with its link in `/proc`.
fn open_files(pid: u32) -> impl Iterator<Item = (PathBuf, FDInfo)> {
    let entry = procfs::process::Process::new(pid.cast_signed());
    let descriptors = entry.and_then(|entry| entry.fd()).into_iter().flatten().flatten();
    descriptors
        .filter(|descriptor| matches!(descriptor.target, FDTarget::Path(_)))
        .map(move |descriptor| (format!("/proc/{pid}/fd/{}", descriptor.fd).into(), descriptor))
}

pub(super) fn holding(processes: &Processes, files: &[PathBuf]) -> io::Result<Vec<Hold>> {
    let wanted = by_inode(files);
    let mut holds = Vec::new();
    for &Process { pid, .. } in processes.others().filter(|_| !wanted.is_empty()) {
        holds.extend(open_files(pid).filter_map(|(link, descriptor)| {
            let file = link.metadata().ok()?;
            let path = wanted.get(&(file.dev(), file.ino()))?.to_path_buf();
            Some(Hold { pid: Some(pid), path, writes: descriptor.mode().contains(FDPermissions::WRITE) })
        }));
    }
    Ok(holds)
}

/// A regular file that has lost its last name and lives on because a process has it open.
pub struct DeletedFile {
    /// Opening this gives the bytes.
    pub link: PathBuf,
    /// Where the file was.
    pub path: PathBuf,
    pub metadata: std::fs::Metadata,
}

pub fn deleted_files(process: &Process) -> impl Iterator<Item = DeletedFile> + use<> {
    open_files(process.pid).filter_map(|(link, _)| {
        let target = link.read_link().ok()?;
        let path = OsStr::from_bytes(target.as_os_str().as_bytes().strip_suffix(DELETED)?).into();
        let metadata = link.metadata().ok().filter(|file| file.is_file() && file.nlink() == 0)?;
        Some(DeletedFile { link, path, metadata })
    })
}

pub(super) fn terminate(process: &Process, boundary: Boundary) -> io::Result<()> {
    let Some(pid) = Pid::from_raw(process.pid.cast_signed()) else { return Ok(()) };
    // The handle is taken before the check, so whoever passes the check is who gets the signal.
    // Kernels before 5.3 have no such handles, and there a gap of microseconds remains.
    let handle = rustix::process::pidfd_open(pid, PidfdFlags::empty());
    let boot = boot_time()?;
    let entry = procfs::process::Process::new(process.pid.cast_signed()).ok();
    if !entry.and_then(|entry| describe(&entry, boundary, boot)).is_some_and(|now| now.is(process))
    {
        return Ok(());
    }
    let sent = match handle {
        Ok(handle) => rustix::process::pidfd_send_signal(handle, Signal::TERM),
        Err(_) => rustix::process::kill_process(pid, Signal::TERM),
    };
    match sent {
        Ok(()) | Err(Errno::SRCH) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

/// Whether programs that are not in this system's process table can write to an existing folder.
pub fn is_remote(folder: &Path) -> bool {
    rustix::fs::statfs(folder)
        .is_ok_and(|system| SHARED_FILE_SYSTEMS.contains(&(system.f_type as u32)))
}
