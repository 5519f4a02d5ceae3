//! Work that was staged and then reset away. Git keeps its bytes, but not its name.

use std::collections::HashMap;

use jiff::Timestamp;

use super::{Loss, LossState, not_before};
use crate::timeline::{Action, GitMove, Seen, Standing, StoreId, Timeline, Version};

pub fn losses(timeline: &Timeline) -> Vec<Loss> {
    let mut commits: HashMap<StoreId, Vec<Timestamp>> = HashMap::new();
    let all_seen = timeline.versions.iter().flat_map(|version| &version.seen);
    for seen in all_seen.filter(|seen| seen.sighting.standing == Standing::Committed) {
        commits.entry(seen.store).or_default().push(seen.sighting.time);
    }
    commits.values_mut().for_each(|times| times.sort_unstable());
    let resets: Vec<_> = timeline
        .events
        .iter()
        .rev()
        .filter(|event| matches!(event.action, Action::Git(GitMove::Reset, _)))
        .collect();

    let loss = |version: &Version, staged: &Seen| {
        let (repository, time) = (&timeline.store(staged.store).place, staged.sighting.time);
        let reset = *resets.iter().find(|reset| {
            not_before(reset.time, time) && reset.targets().any(|target| target.covers(repository))
        })?;
        // A commit in between took the staged work, or what replaced it.
        let commits = commits.get(&staged.store).map_or(&[][..], Vec::as_slice);
        if commits
            .get(commits.partition_point(|&commit| commit <= time))
            .is_some_and(|&next| next <= reset.time)
        {
            return None;
        }
        let by_an_agent = timeline.events.iter().find(|event| {
            event.session.is_some()
                && not_before(reset.time, event.began)
                && not_before(event.time, reset.time)
                && event.targets().any(|target| target.covers(repository))
        });
        let cause = by_an_agent.unwrap_or(reset);
        let in_place = version.guessed_paths.first().is_some_and(|guess| guess.exists());
        let state = if in_place { LossState::Reverted } else { LossState::Missing };
        let copy = Some(version.clone());
        Some(Loss {
            path: None,
            state,
            time: cause.time,
            cause: Some(cause.clone()),
            copy,
            lines_now: None,
        })
    };
    let nameless = timeline
        .versions
        .iter()
        .filter(|version| version.path.is_none() && version.content.size() > 0);
    nameless
        .filter_map(|version| {
            loss(
                version,
                version.seen.iter().rfind(|seen| seen.sighting.standing == Standing::Abandoned)?,
            )
        })
        .collect()
}
