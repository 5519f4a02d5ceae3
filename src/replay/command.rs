//! A shell command that ran: which of its parts were carried out, and what they did to files.

use std::path::{Path, PathBuf};

use super::file::When;
use super::{Current, Replay, listed, printed};
use crate::agents::{LogWriter, Run, apply_patch};
use crate::disk;
use crate::host::Host;
use crate::shell::{self, Command, Dialect, Runs, Script, Surroundings, TextWritten};
use crate::timeline::{Action, Among, Effect, Outcome, Reach, Side, Target};

const SHELLS: &[&str] = &["bash", "zsh", "sh", "(eval)"];
/// These complain when they fail, so silence shows that the script went on past them.
const PLAIN: &str = "cd mkdir cat tee echo printf pwd ls touch chmod cp mv rm";
/// A client may stop naming the files that a command changed at this many.
const DIFF_LIMIT: usize = 100;
const PATCHERS: &[&str] = &["apply_patch", "applypatch"];

/// A script, with what its log tells of how it went.
pub struct RanScript<'r> {
    pub run: &'r Run,
    pub script: &'r Script,
    pub host: &'r Host,
    pub dialect: Dialect,
    pub complaints: Vec<&'r str>,
    pub reach: Vec<Reach>,
    pub when: &'r When,
}

pub fn replay(replay: &mut Replay, mut run: Run, call: &mut Current) {
    let (host, when) = (&replay.store.collector.host, &call.when.clone());
    let cwd = match (run.folder.as_deref(), call.cwd.as_deref()) {
        // A path from Windows is whole too, though this system may not think so.
        (Some(folder), Some(cwd)) if host.map.local(folder).is_none() => {
            Some(Path::new(cwd).join(folder))
        }
        (folder, cwd) => folder.or(cwd).map(PathBuf::from),
    };
    let tells = Run::may_tell_of_files(&run.command);
    // Parsing is slow, and all that it would tell of most commands is where they ran.
    let names_places = (tells && shell::may_harm(&run.command))
        || shell::may_format(&run.command)
        || shell::mentions(&run.command, &["cd", "pushd", PATCHERS[0], PATCHERS[1]]);
    // Codex takes a patch out of a command itself, as bash would read it, on any system.
    let dialect = run.dialect.or(run.command.starts_with(PATCHERS[0]).then_some(Dialect::Bash));
    let dialect = dialect.unwrap_or_else(|| Dialect::usual_in(cwd.as_deref()));
    let script = (tells || names_places).then(|| read(&run.command, dialect, cwd.as_deref(), host));
    let (script, diffs) = (script.unwrap_or_default(), std::mem::take(&mut run.diffs));
    let complaints = complaints(&script, &run.output.text);
    let mut ran =
        RanScript { run: &run, script: &script, dialect, host, complaints, reach: vec![], when };
    if names_places {
        let reach = Reach::of_script(&script, &host.map).into_iter();
        ran.reach = reach.filter_map(|it| ran.doubt(it)).collect();
    } else if let Some(cwd) = cwd.filter(|_| shell::may_write(&run.command)) {
        ran.reach.extend(host.map.local(cwd).map(|it| Effect::Unknown.on(it).among(Among::Some)));
    }
    call.reach = ran.reach.clone();
    // A patch that only travels through the shell is a patch like any other.
    let mut places =
        (0..script.commands.len()).filter(|&it| script.commands[it].program() != Some("cd"));
    let is_patch = places.next().and_then(|it| ran.patch(it)).is_some() && places.next().is_none();
    if !is_patch {
        call.action = Some(Action::Ran(run.command.clone()));
        (call.dialect, call.outcome) = (dialect, run.outcome);
    }
    if (1..DIFF_LIMIT).contains(&diffs.len()) {
        // The client's diff names every tracked file that changed.
        let is_vague = |it: &&mut Reach| {
            matches!(it.effect, Effect::Unknown | Effect::Edits) && it.among == Among::Some
        };
        call.reach.iter_mut().filter(is_vague).for_each(|it| it.among = Among::Untracked);
    }
    let diffs = diffs.into_iter().filter_map(|diff| {
        let path = ran.local(&diff.path)?;
        Some((replay.file(&path).state(), path, diff))
    });
    let diffs: Vec<_> = diffs.collect();
    if let Some(remark) = &run.remark {
        let named = replay.files.iter_mut().filter(|(path, _)| remark.contains(disk::name(path)));
        named.for_each(|(_, file)| file.changed_unseen());
    }

    let outputs = if tells { printed::outputs(&ran, replay.store) } else { Vec::new() };
    for (place, command) in script.commands.iter().enumerate() {
        ran.carry_out(replay, place);
        if let Some(patch) = ran.patch(place) {
            call.cwd = command.cwd.path().and_then(Path::to_str).map(Into::into);
            replay.act(apply_patch(patch), call, Some(place).filter(|_| !is_patch));
        }
        for piece in outputs.iter().filter(|piece| piece.place == place) {
            printed::report(replay, &ran, piece, &call.subagent);
            listed::report(replay, &ran, piece);
        }
        listed::report_removed(replay, &ran, place);
    }
    printed::report_mixed(replay, &ran, &outputs);
    for (base, path, diff) in diffs {
        let is_told = |it: &Reach| {
            let agrees = it.transfer.is_some() || (it.effect == Effect::Removes) == diff.is_deleted;
            agrees && it.among == Among::All && touches(it, &path)
        };
        if !ran.reach.iter().any(is_told) {
            let effect = if diff.is_deleted { Effect::Removes } else { Effect::Edits };
            call.reach.push(effect.on(path.clone()).in_part(script.commands.len()));
        }
        replay.file(&path).diffed(diff, base, when);
    }
}

fn read(command: &str, dialect: Dialect, cwd: Option<&Path>, host: &Host) -> Script {
    let homes = host.map.recorded(&host.home);
    let holds_cwd = |home: &&PathBuf| cwd.is_some_and(|cwd| cwd.starts_with(home));
    let home = homes.iter().find(holds_cwd).or(homes.last()).map(PathBuf::as_path);
    shell::read(command, Surroundings { dialect, cwd, home, ..Surroundings::default() })
}

impl<'r> RanScript<'r> {
    pub fn local(&self, recorded: impl AsRef<Path>) -> Option<PathBuf> {
        LogWriter::locate(self.host, None, recorded)
    }

    /// When the command at this place found a file as it showed it.
    pub fn found(&self, path: &Path, place: usize) -> When {
        let (mut earlier, mut later) = (None, false);
        for reach in self.reach.iter().filter(|it| touches(it, path)) {
            match (reach.part as usize) < place {
                true => earlier = earlier.max(Some(reach.effect != Effect::Unknown)),
                false => later |= reach.effect != Effect::Unknown,
            }
        }
        match (earlier, later) {
            (Some(true), _) => self.when.during(place.saturating_sub(1)),
            // Some program ran first, which may or may not have made it so.
            (Some(false), false) => When { call: None, ..self.when.on(Side::After) },
            _ => *self.when,
        }
    }

    /// Whether the command at this place surely ran, and did what it was told.
    pub fn is_done(&self, place: usize) -> bool {
        let is_last = place + 1 == self.script.commands.len();
        self.was_reached(place)
            && self.complaints_of(place).next().is_none()
            && !(is_last && self.run.outcome == Some(Outcome::Failed))
    }

    fn was_reached(&self, place: usize) -> bool {
        let (earlier, rest) = self.script.commands.split_at(place);
        let went_on = |from: usize| {
            let is_plain = |it: &Command| match (it.program(), it.arguments().first()) {
                (Some("git"), Some(verb)) => {
                    ["mv", "rm", "add", "status"].contains(&verb.spelling())
                }
                (program, _) => program.is_some_and(|it| PLAIN.split(' ').any(|plain| plain == it)),
            };
            let is_silent = |at| is_plain(&earlier[at]) && self.complaints_of(at).next().is_none();
            !self.script.has_gaps && (from..place).all(is_silent)
        };
        let may_exit = || shell::mentions(&self.run.command, &["set", "exit"]);
        match (rest.first().map(|command| command.runs), self.run.outcome) {
            (None | Some(Runs::Perhaps), _) => false,
            (Some(Runs::Always), Some(Outcome::Succeeded)) => true,
            (Some(Runs::Always), Some(Outcome::Failed)) if !may_exit() => true,
            (_, Some(Outcome::Succeeded)) if rest.iter().all(|it| it.runs == Runs::OnSuccess) => {
                true
            }
            (_, Some(_)) if !may_exit() => went_on(
                earlier.iter().rposition(|it| it.runs == Runs::Always && !it.fed).unwrap_or(0),
            ),
            _ => went_on(0),
        }
    }

    fn complaints_of(&self, place: usize) -> impl Iterator<Item = &&str> {
        let (all, command) = (&self.script.commands, &self.script.commands[place]);
        let names = |command: &Command, line: &str| {
            let files = command.redirects.iter().map(|it| &it.file);
            let mut words = command.words.iter().skip(1).chain(files).map(|it| it.spelling());
            words.any(|word| !word.starts_with('-') && has_word(line, word))
        };
        self.complaints.iter().filter(move |line| match speaker(line) {
            speaker if speaker == command.program() => {
                names(command, line)
                    || !all.iter().any(|it| it.program() == speaker && names(it, line))
            }
            speaker => speaker.is_some_and(|it| SHELLS.contains(&it)) && names(command, line),
        })
    }

    /// Takes the certainty out of what a command may not have done.
    fn doubt(&self, mut reach: Reach) -> Option<Reach> {
        let place = reach.part as usize;
        let Some(command) = self.script.commands.get(place) else { return Some(reach) };
        // A patch is applied whole or not at all, and says itself what it reaches.
        if command.program().is_some_and(|it| PATCHERS.contains(&it)) {
            return None;
        } else if self.is_done(place) {
            return Some(reach);
        }
        let Some(transfer) = reach.transfer.as_ref() else {
            let among = if reach.among == Among::All { Among::Some } else { reach.among };
            return Some(reach.among(among));
        };
        // Of several sources, those that it did not complain of were moved.
        let complaints: Vec<_> = self.complaints_of(place).collect();
        let is_refused =
            |from: &Target| complaints.iter().any(|line| has_word(line, disk::name(from.base())));
        if is_refused(&transfer.from) {
            return None;
        }
        let is_believed = match complaints.is_empty() {
            true => self.run.outcome != Some(Outcome::Failed),
            false => {
                !is_refused(&reach.target)
                    && complaints.iter().all(|it| it.contains("No such file"))
            }
        };
        if !is_believed {
            let transfer = reach.transfer.take()?;
            let target = if transfer.is_move { transfer.from } else { reach.target };
            reach = Effect::Unknown.on(target).among(Among::Some).in_part(place);
        }
        Some(reach)
    }

    /// The request that the command at this place had applied, if it is such a one.
    fn patch(&self, place: usize) -> Option<&'r str> {
        let command = &self.script.commands[place];
        command.program().filter(|program| PATCHERS.contains(program))?;
        let body = command.heredoc.as_ref().filter(|it| it.is_literal).map(|it| it.body.as_str());
        let is_applied = self.run.output.text.contains("Success. Updated")
            || (self.run.outcome == Some(Outcome::Succeeded)
                && place + 1 == self.script.commands.len());
        body.or_else(|| command.arguments().first()?.literal()).filter(|_| is_applied)
    }

    /// Follows the files through the command at this place.
    fn carry_out(&self, replay: &mut Replay, place: usize) {
        let (command, when) = (&self.script.commands[place], self.when.during(place));
        let written =
            command.text_written().filter(|_| self.run.outcome.is_some() && self.is_done(place));
        let written = written.and_then(|it| Some((self.local(command.path(&it.file)?)?, it)));
        // What may have been removed stays as it is, and matching a pattern against all files is slow.
        let tells = |it: &&Reach| it.effect != Effect::Removes || it.among == Among::All;
        for reach in self.reach.iter().filter(|reach| reach.part as usize == place).filter(tells) {
            let source = reach.transfer.as_ref().map(|it| (&it.from, it.is_move));
            let mut carried = None;
            if let Some((from, is_move)) = source {
                carried =
                    replay.files.get(from.base()).and_then(|it| it.known()).zip(Some(from.base()));
                for file in replay.files_in(from).filter(|_| is_move) {
                    file.release_backup(Some(self.when));
                    file.exists = Some(false);
                }
            }
            let is_spelled = written.as_ref().is_some_and(|(path, _)| path == reach.target.base());
            for file in replay.files_in(&reach.target) {
                file.release_backup(Some(self.when));
                match reach.effect {
                    // Whatever brings the file back is seen in its turn.
                    Effect::Removes => file.exists = Some(false),
                    Effect::Replaces | Effect::Edits | Effect::Discards if !is_spelled => {
                        file.changed_unseen();
                    }
                    _ => {}
                }
            }
            if let Some((known, from)) = carried {
                let to = reach.target.base();
                for landing in [&to.join(from.file_name().unwrap_or_default()), to] {
                    replay.file(landing).may_hold(known.clone(), &when);
                }
            }
        }
        if let Some((path, TextWritten { text, appends, .. })) = written {
            replay.file(&path).spelled(text, appends, [&self.found(&path, place), &when]);
        }
    }
}

fn touches(reach: &Reach, path: &Path) -> bool {
    let takes_it = reach.transfer.as_ref().is_some_and(|it| it.is_move && it.from.covers(path));
    takes_it || (reach.effect != Effect::DropsStash && reach.target.covers(path))
}

/// The lines of output in which the shell or one of the script's programs reports an error.
fn complaints<'o>(script: &Script, output: &'o str) -> Vec<&'o str> {
    let is_part = |name| {
        SHELLS.contains(&name) || script.commands.iter().any(|it| it.program() == Some(name))
    };
    let lines = output.lines().take_while(|_| !script.commands.is_empty());
    lines.filter(|&line| speaker(line).is_some_and(is_part)).collect()
}

/// The program that a line of output says it is from.
fn speaker(line: &str) -> Option<&str> {
    match line.split_once(':')?.0.rsplit('/').next()? {
        "fatal" => Some("git"),
        speaker => Some(speaker),
    }
}

fn has_word(line: &str, word: &str) -> bool {
    let is_inside = |next: Option<char>| next.is_some_and(|it| it.is_alphanumeric() || it == '_');
    !word.is_empty()
        && line.match_indices(word).any(|(at, _)| {
            !is_inside(line[..at].chars().next_back())
                && !is_inside(line[at + word.len()..].chars().next())
        })
}
