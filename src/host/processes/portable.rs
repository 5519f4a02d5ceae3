//! The process table of every system but Linux, through sysinfo.

use std::io;
use std::path::Path;

use jiff::Timestamp;
use sysinfo::{
    Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System, UpdateKind,
};

use super::{Boundary, Process};

pub(super) fn list(boundary: Boundary) -> io::Result<Vec<Process>> {
    let (system, pids) = read(ProcessesToUpdate::All, boundary)?;
    Ok(pids.iter().filter_map(|&pid| describe(system.process(pid)?)).collect())
}

/// These systems signal by pid alone, so a short gap remains between the check and the signal.
pub(super) fn terminate(process: &Process, boundary: Boundary) -> io::Result<()> {
    let (system, pids) = read(ProcessesToUpdate::Some(&[Pid::from_u32(process.pid)]), boundary)?;
    let found = pids.first().and_then(|&pid| system.process(pid));
    let Some(found) = found.filter(|found| describe(found).is_some_and(|now| now.is(process)))
    else {
        return Ok(());
    };
    // Windows has no polite signal for a console program.
    if found.kill_with(Signal::Term).unwrap_or_else(|| found.kill()) {
        Ok(())
    } else {
        Err(io::ErrorKind::PermissionDenied.into())
    }
}

/// Reads working folders first, and the rest only for the processes within the boundary.
fn read(which: ProcessesToUpdate, boundary: Boundary) -> io::Result<(System, Vec<Pid>)> {
    let mut system = System::new().map_err(|error| io::Error::other(error.to_string()))?;
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(which, true, nothing.with_cwd(UpdateKind::Always));
    let admitted = system.processes().values().filter(|process| boundary.admits(process.cwd()));
    let pids: Vec<_> = admitted.map(sysinfo::Process::pid).collect();
    let details = nothing.with_cmd(UpdateKind::Always).with_exe(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&pids), true, details);
    Ok((system, pids))
}

fn describe(process: &sysinfo::Process) -> Option<Process> {
    if process.status() == ProcessStatus::Zombie {
        return None;
    }
    Some(Process {
        pid: process.pid().as_u32(),
        parent: process.parent().map(|parent| parent.as_u32()),
        name: process.name().to_string_lossy().into_owned(),
        args: process.cmd().to_vec(),
        executable: process.exe().map(Path::to_owned),
        cwd: process.cwd().filter(|cwd| cwd.is_absolute()).map(crate::disk::normalise),
        started: Timestamp::from_second(process.start_time().cast_signed()).ok()?,
        start_ticks: None,
    })
}
