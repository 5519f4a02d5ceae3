//! What is known at one moment of a scan.

use super::outline::Outline;
use crate::history::{self, History, Incident, Loss, Steps};
use crate::host::Host;
use crate::timeline::{Filter, Timeline};

#[derive(Default)]
pub struct Picture {
    pub timeline: Timeline,
    /// The sure ones come first.
    pub incidents: Vec<Incident>,
    pub steps: Steps,
    pub outline: Outline,
    /// Whether every store has been read.
    pub complete: bool,
}

impl Picture {
    /// Holds the timeline against the disk.
    pub fn take(timeline: Timeline, host: &Host, filter: &Filter, complete: bool) -> Self {
        let history = History::new(&timeline, host);
        let losses = history.losses().into_iter().filter(|loss| loss.passes(filter, &timeline));
        let (incidents, mut steps) = (history::incidents(losses), history.steps());
        drop(history);
        steps.0.retain(|step| step.passes(filter, &timeline));
        let outline = Outline::of(&steps, host);
        Self { timeline, incidents, steps, outline, complete }
    }

    pub fn losses(&self) -> impl Iterator<Item = &Loss> {
        self.incidents.iter().flat_map(|incident| &incident.losses)
    }
}
