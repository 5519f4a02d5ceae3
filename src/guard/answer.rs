//! What the hook does for each request.

use super::hook::Guard;
use super::notes::Installation;
use super::question::Question;
use super::request::Call;

/// Folders that Claude Code itself treats as sensitive.
const SENSITIVE: [&str; 3] = [".git", ".claude", ".vscode"];

impl Guard<'_> {
    /// In bypass mode, Claude Code 2.1.358 runs a command that names one of these whatever we ask.
    pub fn may_go_unasked(&self) -> bool {
        let Call::Command(text, _) = &self.request.call else { return false };
        let mut names = text.split(|c: char| !c.is_alphanumeric() && c != '.');
        self.request.is_bypassing && names.any(|name| SENSITIVE.contains(&name))
    }

    /// Keeps what is about to be destroyed, notes what was done, and says what to ask.
    pub fn answer(&self, via: Installation) -> Vec<Question> {
        match (&self.request.call, self.request.is_done) {
            (Call::Edit(edit), false) => return self.before_edit(edit, via),
            (Call::Command(text, dialect), false) => {
                return self.before_command(text, *dialect, via);
            }
            (Call::RemoveWorkTree, false) => return self.before_removing_work_tree(via),
            (Call::Edit(edit), true) => self.after_edit(edit),
            (Call::Command(text, dialect), true) => self.after_command(text, *dialect),
            (Call::Read(path, lines), true) => self.after_read(path, *lines),
            (Call::Read(..), false) | (Call::RemoveWorkTree, true) => {}
        }
        Vec::new()
    }
}
