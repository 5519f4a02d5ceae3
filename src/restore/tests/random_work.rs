//! What must hold after any day's work. An agent changes a few files at random, and logs it all.

use std::collections::{BTreeMap, HashSet};

use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;

use super::*;
use crate::content::Contents;
use crate::history::{History, Steps};
use crate::restore::row::Row;
use crate::scan::Scan;
use crate::timeline::{self, CopyKind, Effect, Event, HadRead, Says, Sighting, Store, StoreKind};

const FILES: usize = 3;
const SECTIONS: usize = 5;

/// The text under each heading of each file.
type Project = BTreeMap<usize, Vec<String>>;

#[derive(Clone, Copy, Debug)]
enum Deed {
    /// Puts this many new lines under a heading.
    Edit {
        section: usize,
        lines: usize,
    },
    /// Leaves only the first lines of a section.
    Cut {
        section: usize,
    },
    Retype,
    Remove,
}

#[derive(Clone)]
enum Logged {
    Copy(String, Sighting),
    Absent(std::path::PathBuf, Timestamp),
    Event(Event),
}

struct Day {
    home: TestHome,
    log: Vec<Logged>,
    /// The lines that edits wrote.
    edited: HashSet<String>,
}

fn deeds() -> impl Strategy<Value = Vec<(usize, Deed)>> {
    let deed = prop_oneof![
        5 => (0..SECTIONS, 1..4usize).prop_map(|(section, lines)| Deed::Edit { section, lines }),
        2 => (0..SECTIONS).prop_map(|section| Deed::Cut { section }),
        1 => Just(Deed::Retype),
        1 => Just(Deed::Remove),
    ];
    proptest::collection::vec((0..FILES, deed), 1..8)
}

fn few_cases() -> ProptestConfig {
    ProptestConfig { cases: 24, ..crate::testing::seeded() }
}

fn lines(tag: &str, count: usize) -> String {
    (0..count).map(|n| format!("{tag}a{n} {tag}b{n} {tag}c{n}\n")).collect()
}

fn start() -> Project {
    let sections = |file| {
        (0..SECTIONS)
            .map(|it| format!("# f{file}h{it}\n{}", lines(&format!("f{file}s{it}"), 8)))
            .collect()
    };
    (0..FILES).map(|file| (file, sections(file))).collect()
}

fn apply(project: &mut Project, number: usize, (file, deed): (usize, Deed)) {
    let tag = format!("step{number}");
    match (deed, project.get_mut(&file)) {
        (Deed::Edit { section, lines: count }, Some(text)) if section < text.len() => {
            text[section] = format!("# f{file}h{section}\n{}", lines(&tag, count));
        }
        (Deed::Cut { section }, Some(text)) if section < text.len() => {
            text[section] = format!("# f{file}h{section}\n");
        }
        (Deed::Retype, _) => {
            drop(project.insert(file, vec![format!("# f{file}h0\n{}", lines(&tag, 3))]))
        }
        (Deed::Remove, _) => drop(project.remove(&file)),
        _ => {}
    }
}

fn tree(project: &Project) -> Vec<String> {
    project.iter().map(|(file, text)| format!("{file}.md={}", text.concat())).collect()
}

fn minute(number: usize) -> Timestamp {
    "2020-01-01T09:00:00Z".parse::<Timestamp>().unwrap() + SignedDuration::from_mins(number as i64)
}

impl Day {
    fn of(deeds: &[(usize, Deed)]) -> Self {
        let mut day = Self { home: TestHome::new(), log: Vec::new(), edited: HashSet::new() };
        let mut project = start();
        project.iter().for_each(|(file, text)| day.put(*file, Some(&text.concat()), minute(0)));
        for (number, &(file, deed)) in (1..).zip(deeds) {
            let before = project.get(&file).map(|text| text.concat());
            apply(&mut project, number, (file, deed));
            let after = project.get(&file).map(|text| text.concat());
            if before != after {
                day.put(file, after.as_deref(), minute(number));
                day.log_step(file, deed, [before, after], minute(number));
            }
            if let Deed::Edit { lines: count, .. } = deed {
                day.edited.extend(lines(&format!("step{number}"), count).lines().map(String::from));
            }
        }
        day
    }

    fn put(&self, file: usize, text: Option<&str>, time: Timestamp) {
        let name = format!("w/{file}.md");
        let Some(text) = text else { return std::fs::remove_file(self.home.path(name)).unwrap() };
        let file = std::fs::File::options().write(true).open(self.home.write(name, text));
        file.unwrap().set_modified(time.try_into().unwrap()).unwrap();
    }

    fn log_step(
        &mut self,
        file: usize,
        deed: Deed,
        [before, after]: [Option<String>; 2],
        time: Timestamp,
    ) {
        let path = self.home.path(format!("w/{file}.md"));
        let (action, effect) = match deed {
            Deed::Edit { .. } => (timeline::Action::Edited, Effect::Edits),
            Deed::Remove => (timeline::Action::Deleted, Effect::Removes),
            _ if before.is_none() => (timeline::Action::Created, Effect::Replaces),
            _ => (timeline::Action::Overwrote(HadRead::All), Effect::Replaces),
        };
        let copy = |kind| move |text| (text, Sighting { kind, ..Sighting::new(None, time) });
        let copies =
            [before.clone().map(copy(CopyKind::BeforeChange)), after.map(copy(CopyKind::OnDisk))];
        for (text, sighting) in copies.into_iter().flatten() {
            self.log.push(Logged::Copy(text, Sighting { name: path.clone().into(), ..sighting }));
        }
        self.log.extend(before.is_none().then(|| Logged::Absent(path.clone(), time)));
        let event = Event::new(time, "Claude", action).reaching([effect.on(path)]);
        self.log.push(Logged::Event(Event { session: Some("session".into()), ..event }));
    }

    /// The log, with whatever the vault holds by now.
    fn timeline(&self) -> Timeline {
        let scan = Scan::new(self.home.host(), Contents::default());
        let store = Store::new("test", "test", StoreKind::Conversation, self.home.path("store"));
        let store = scan.collector.report(store);
        for logged in self.log.iter().cloned() {
            match logged {
                Logged::Copy(text, sighting) => {
                    store.saw(Content::from_bytes(text.into()), sighting)
                }
                Logged::Absent(path, time) => store.knows(path, time, Says::Absent),
                Logged::Event(event) => store.event(event),
            }
        }
        scan.run(None);
        scan.into_timeline()
    }

    fn steps(&self, timeline: &Timeline) -> Steps {
        History::new(timeline, &self.home.host()).steps()
    }

    fn default_restore(&self) -> Plan {
        let (timeline, host) = (self.timeline(), self.home.host());
        let request =
            Selection::of_folder(&self.home.path("w"), &timeline.sure_losses(&host), &timeline);
        Plan::new(request, &timeline, &host)
    }

    fn carry_out(&self, plan: &Plan) {
        if !plan.is_idle() {
            self.home.carry_out(plan).unwrap();
        }
    }

    fn undo(&self, id: &str) {
        let timeline = self.timeline();
        let work = self.steps(&timeline).find(id, &timeline).unwrap();
        self.carry_out(&Plan::undoing(&work, &timeline, &self.home.host()));
    }

    /// All that the history says, as text.
    fn told(&self) -> String {
        let timeline = self.timeline();
        let history = History::new(&timeline, &self.home.host()).losses();
        let losses =
            history.iter().map(|it| format!("{:?}", (&it.path, &it.reason, &it.cause, &it.damage)));
        losses.chain([format!("{:?}", self.steps(&timeline).0)]).collect()
    }
}

fn touch_the_same_lines((file, deed): (usize, Deed), (other_file, other): (usize, Deed)) -> bool {
    let section = |deed| match deed {
        Deed::Edit { section, .. } | Deed::Cut { section } => Some(section),
        Deed::Retype | Deed::Remove => None,
    };
    file == other_file && section(deed).zip(section(other)).is_none_or(|(one, other)| one == other)
}

proptest! {
    #![proptest_config(few_cases())]

    #[test]
    fn the_history_is_the_same_whatever_the_order_of_the_facts(
        deeds in deeds(),
        order in Just(Vec::from_iter(0..32usize)).prop_shuffle(),
    ) {
        let mut day = Day::of(&deeds);
        let in_order = day.told();
        day.log = order.iter().filter_map(|&place| day.log.get(place).cloned()).collect();
        prop_assert_eq!(day.told(), in_order);
    }

    #[test]
    fn a_default_restore_removes_no_line_without_saying_so(deeds in deeds()) {
        let day = Day::of(&deeds);
        for row in day.default_restore().included() {
            let text = |held: &Option<FileData>| held.as_ref().map(|it| it.content.load().unwrap());
            let [now, new] = [&row.now, &row.new].map(|it| String::from_utf8(text(it).unwrap_or_default()).unwrap());
            let going: Vec<_> = now.lines().filter(|line| !new.lines().any(|it| it == *line)).collect();
            prop_assert_eq!(row.lines.map_or(0, |lines| lines.going), going.len());
            let is_warned = row.caveats.contains(&Caveat::LaterWorkGoes(going.len()));
            prop_assert!(is_warned || !going.iter().any(|line| day.edited.contains(*line)));
        }
    }

    #[test]
    fn restoring_twice_changes_nothing_and_undoing_gives_the_starting_bytes(deeds in deeds()) {
        let day = Day::of(&deeds);
        let (damaged, plan) = (day.home.tree("w"), day.default_restore());
        day.carry_out(&plan);
        prop_assert!(day.default_restore().is_idle());
        if !plan.is_idle() {
            day.home.undo();
        }
        prop_assert_eq!(day.home.tree("w"), damaged);
        let written = |plan: &Plan| {
            let new = |row: &Row| (row.path.clone(), row.new.as_ref().map(|it| it.content.digest()));
            Vec::from_iter(plan.included().map(new))
        };
        prop_assert_eq!(written(&day.default_restore()), written(&plan));
    }

    #[test]
    fn undoing_a_step_is_as_if_it_had_never_been(deeds in deeds(), pick in any::<prop::sample::Index>()) {
        let day = Day::of(&deeds);
        let is_alone = |&place: &usize| !deeds[place + 1..].iter().any(|it| touch_the_same_lines(deeds[place], *it));
        let left_out = *pick.get(&Vec::from_iter((0..deeds.len()).filter(is_alone)));
        let steps = day.steps(&day.timeline());
        steps.0.iter().filter(|it| it.time == minute(left_out + 1)).for_each(|step| day.undo(&step.id));
        let mut replay = start();
        for (place, deed) in deeds.iter().enumerate().filter(|(place, _)| *place != left_out) {
            apply(&mut replay, place + 1, *deed);
        }
        prop_assert_eq!(day.home.tree("w"), tree(&replay));
    }

    #[test]
    fn undoing_every_step_newest_first_gives_the_starting_tree(deeds in deeds()) {
        let day = Day::of(&deeds);
        day.steps(&day.timeline()).0.iter().for_each(|step| day.undo(&step.id));
        prop_assert_eq!(day.home.tree("w"), tree(&start()));
    }
}
