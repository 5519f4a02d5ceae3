//! What the hook does for each request.

use super::hook::Guard;
use super::notes::Installation;
use super::question::Question;
use super::request::Call;

impl Guard<'_> {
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
