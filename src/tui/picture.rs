//! What is known at one moment of a scan.

use std::ops::Range;

use crate::host::Host;
use crate::timeline::{self, Filter, Incident, Loss, Timeline};

#[derive(Default)]
pub struct Picture {
    pub timeline: Timeline,
    /// In the order of their incidents.
    pub losses: Vec<Loss>,
    pub incidents: Vec<(Incident, Range<usize>)>,
    /// Whether every store has been read.
    pub complete: bool,
}

impl Picture {
    /// Holds the timeline against the disk.
    pub fn take(timeline: Timeline, host: &Host, filter: &Filter, complete: bool) -> Self {
        let all = timeline::losses(&timeline, host);
        let (mut losses, mut incidents) = (Vec::new(), Vec::new());
        for (incident, its) in
            timeline::incidents(all.iter().filter(|loss| filter.admits_loss(&timeline, loss)))
        {
            incidents.push((incident, losses.len()..losses.len() + its.len()));
            losses.extend(its.into_iter().cloned());
        }
        Self { timeline, losses, incidents, complete }
    }

    pub fn losses_of(&self, incident: &Incident) -> &[Loss] {
        let found = self.incidents.iter().find(|(other, _)| other == incident);
        found.map_or(&[], |(_, range)| &self.losses[range.clone()])
    }
}
