//! Hands each entry of a session to the part of the replay that understands it.

use super::bash;
use super::entry::{Activity, Entry};
use super::replay::Replay;

pub fn play(replay: &mut Replay, Entry { time, agent, activity }: Entry) {
    match activity {
        Activity::Entered(folder) => replay.entered(folder),
        Activity::Prompted(prompt) => replay.prompt = Some(prompt),
        Activity::BackedUp(tracked, backup) => replay.backed_up(&tracked, &backup),
        Activity::Touched(call, path, touch) => replay.called(call, path, touch, agent, time),
        Activity::Ran(run) => bash::replay(&run, replay, agent, time),
    }
}
