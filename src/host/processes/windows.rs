//! Windows: the Restart Manager says who has a file open, and a trial open says whether for writing.
#![allow(unsafe_code, reason = "the Restart Manager has a C interface only")]

use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf, Prefix};
use std::ptr;

use windows_sys::Win32::Foundation::{ERROR_MORE_DATA, ERROR_SHARING_VIOLATION, ERROR_SUCCESS};
use windows_sys::Win32::Storage::FileSystem::{FILE_SHARE_DELETE, FILE_SHARE_READ};
use windows_sys::Win32::System::RestartManager::{
    CCH_RM_SESSION_KEY, RM_PROCESS_INFO, RmEndSession, RmGetList, RmRegisterResources,
    RmStartSession,
};

pub(super) use super::portable::{list, terminate};
use super::{Hold, Processes};

/// The list of holders may grow between asking for its length and asking for it.
const ATTEMPTS: usize = 5;

pub(super) fn holding(processes: &Processes, files: &[PathBuf]) -> io::Result<Vec<Hold>> {
    let mut holds = Vec::new();
    // The Restart Manager is slow and answers for a whole batch, so it is asked about single files,
    // and only about those that somebody has open.
    for path in files.iter().filter(|path| path.is_file() && is_open_beyond(path, 0)) {
        let is_written = || is_open_beyond(path, FILE_SHARE_READ | FILE_SHARE_DELETE);
        let hold = |pid, writes| Hold { pid, path: path.clone(), writes };
        let writes = is_written();
        let pids = match Session::start().and_then(|session| session.holders(path)) {
            Err(_) if writes => Vec::new(),
            pids => pids?,
        };
        let named = processes.others().filter(|process| pids.contains(&process.pid));
        let named: Vec<_> = named.map(|holder| hold(Some(holder.pid), writes)).collect();
        // The writer may be on another machine, or else have finished since the trial.
        if named.is_empty() && writes && pids != [std::process::id()] && is_written() {
            holds.push(hold(None, true));
        }
        holds.extend(named);
    }
    Ok(holds)
}

/// Whether the file is open for more than these sharing flags allow. For the instant of the
/// trial, nobody can newly open it for more.
fn is_open_beyond(file: &Path, shared: u32) -> bool {
    let trial = File::options().read(true).share_mode(shared).open(file);
    trial.is_err_and(|error| error.raw_os_error() == Some(ERROR_SHARING_VIOLATION.cast_signed()))
}

struct Session(u32);

impl Session {
    fn start() -> io::Result<Self> {
        let (mut handle, mut key) = (0, [0; CCH_RM_SESSION_KEY as usize + 1]);
        // SAFETY: both pointers are to live values, and the key has the documented length.
        check(unsafe { RmStartSession(&raw mut handle, 0, key.as_mut_ptr()) })?;
        Ok(Self(handle))
    }

    fn holders(self, file: &Path) -> io::Result<Vec<u32>> {
        let name: Vec<u16> = dunce::simplified(file).as_os_str().encode_wide().chain([0]).collect();
        let names = [name.as_ptr()];
        // SAFETY: `names` holds one NUL-ended string that outlives the call; the other lists are empty.
        check(unsafe {
            RmRegisterResources(self.0, 1, names.as_ptr(), 0, ptr::null(), 0, ptr::null())
        })?;
        let mut needed = 4;
        for _ in 0..ATTEMPTS {
            let mut found = vec![RM_PROCESS_INFO::default(); needed as usize];
            let (mut count, mut reasons) = (needed, 0);
            let list = found.as_mut_ptr();
            // SAFETY: `list` has room for `count` entries, and the other pointers are to live values.
            let code = unsafe {
                RmGetList(self.0, &raw mut needed, &raw mut count, list, &raw mut reasons)
            };
            if code != ERROR_MORE_DATA {
                check(code)?;
                found.truncate(count as usize);
                return Ok(found.iter().map(|holder| holder.Process.dwProcessId).collect());
            }
        }
        Err(io::Error::from_raw_os_error(ERROR_MORE_DATA.cast_signed()))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // SAFETY: the handle came from `RmStartSession`, and is ended only here.
        unsafe { RmEndSession(self.0) };
    }
}

fn check(code: u32) -> io::Result<()> {
    match code {
        ERROR_SUCCESS => Ok(()),
        _ => Err(io::Error::from_raw_os_error(code.cast_signed())),
    }
}

/// Whether programs on another machine, or inside WSL, can write to an existing folder.
pub fn is_remote(folder: &Path) -> bool {
    // This turns a mapped drive letter into the share behind it.
    let real = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    matches!(
        real.components().next(),
        Some(Component::Prefix(prefix))
            if matches!(prefix.kind(), Prefix::UNC(..) | Prefix::VerbatimUNC(..))
    )
}
