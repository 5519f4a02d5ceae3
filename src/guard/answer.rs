//! What the hook does for each request.

use serde_json::{Value, json};

use super::hook::Guard;
use super::notes::Installation;
use super::question::Question;
use super::request::Call;
use crate::words::Words;

impl Guard<'_> {
    /// What to print so that the agent puts these questions to the user.
    pub fn ask(&self, questions: &[Question], words: &Words) -> Value {
        let reason = Question::reason(questions, words);
        match self.agent.ask {
            Some(ask) => ask(&reason, &self.request),
            None => json!({ "systemMessage": reason }),
        }
    }

    /// Keeps what is about to be destroyed, notes what was done, and says what to ask.
    pub fn answer(&self, via: Installation) -> Vec<Question> {
        match (&self.request.call, self.request.is_done) {
            (Call::Edits(edits), false) => return self.before_edits(edits, via),
            (Call::Command(text, dialect), false) => {
                return self.before_command(text, *dialect, via);
            }
            (Call::RemoveWorkTree, false) => return self.before_removing_work_tree(via),
            (Call::Edits(edits), true) => edits.iter().for_each(|edit| self.after_edit(edit)),
            (Call::Command(text, dialect), true) => self.after_command(text, *dialect),
            (Call::Read(path, lines), true) => self.after_read(path, *lines),
            (Call::Read(..), false) | (Call::RemoveWorkTree, true) => {}
        }
        Vec::new()
    }
}
