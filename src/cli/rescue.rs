//! Saving short-lived evidence before anyone is told to stop the program that holds it.

use super::Context;
use super::context::note;
use crate::timeline::Timeline;
use crate::vault::{self, RescueScope};

/// Reads the stores if there is no timeline yet. A failure is told, and stops nothing.
pub fn before_stopping(context: &Context, timeline: Option<&Timeline>) {
    let rescue =
        |timeline: &Timeline| vault::rescue(timeline, &context.host, RescueScope::SmallFiles);
    match timeline.map_or_else(|| rescue(&context.timeline()), rescue) {
        Ok(rescue) => context.words.rescue(&rescue).iter().for_each(|line| note(line)),
        Err(error) => note(&context.words.vault_error(&error)),
    }
}
