use jiff::Timestamp;

use super::*;
use crate::content::Contents;
use crate::timeline::{Id, IdError, Sighting, StoreId, Timeline, Version};

const RECIPE: &str = "Soak the beans overnight.\nSimmer them with an onion for two hours.\n\
    Add the salt only at the very end.\nServe with rice and a slice of lime.\n";
const LETTER: &str = "Dear landlord,\nthe boiler has been cold since Monday morning.\n";

#[derive(Default)]
struct Stores {
    findings: Findings,
    contents: Contents,
}

impl Stores {
    fn saw(&mut self, name: Name, text: &str) -> &mut Self {
        self.saw_as(Fidelity::Exact, name, text)
    }

    fn saw_as(&mut self, fidelity: Fidelity, name: Name, text: &str) -> &mut Self {
        let time = Timestamp::from_second(self.findings.seen.len() as i64).unwrap();
        let content = self.contents.derived(text.as_bytes());
        let sighting = Sighting { fidelity, ..Sighting::new(name, time) };
        self.findings.seen.push(Arc::new(Seen { store: StoreId(0), content, sighting }));
        self
    }

    fn timeline(&self) -> Timeline {
        Timeline::new(self.findings.clone()).with_guesses()
    }

    /// The path and the guesses of what was seen last.
    fn latest(&self) -> (Option<String>, Vec<String>) {
        let Version { path, guessed_paths, .. } = &self.timeline().versions[0];
        let shown = |path: &PathBuf| path.display().to_string();
        (path.as_ref().map(shown), guessed_paths.iter().map(shown).collect())
    }
}

fn at(path: &str) -> Name {
    PathBuf::from(path).into()
}

fn named(path: &str) -> (Option<String>, Vec<String>) {
    (Some(path.into()), Vec::new())
}

fn guessed(paths: &[&str]) -> (Option<String>, Vec<String>) {
    (None, paths.iter().map(|&path| path.into()).collect())
}

/// Allows the files in one folder, and guesses the given ones.
#[derive(Debug)]
struct Inside(&'static str, &'static [&'static str]);

impl Clue for Inside {
    fn follow(&self, _: &KnownPaths) -> Lead {
        Lead::Guesses(self.1.iter().map(PathBuf::from).collect())
    }

    fn allows(&self, path: &Path) -> bool {
        path.starts_with(self.0)
    }
}

fn inside(folder: &'static str, guesses: &'static [&'static str]) -> Name {
    Name::Clue(Arc::new(Inside(folder, guesses)))
}

#[test]
fn equal_bytes_in_another_store_give_the_path() {
    let mut stores = Stores::default();
    stores.saw(at("/a/beans"), RECIPE).saw(Name::Unknown, RECIPE);
    assert_eq!(stores.latest(), named("/a/beans"));
    assert_eq!(stores.timeline().versions.len(), 1);
}

#[test]
fn among_several_equal_files_only_a_clue_decides() {
    let latest = |name| {
        let mut stores = Stores::default();
        stores.saw(at("/b/beans"), RECIPE).saw(at("/a/beans"), RECIPE).saw(name, RECIPE).latest()
    };
    assert_eq!(latest(Name::Unknown), guessed(&["/a/beans", "/b/beans"]));
    assert_eq!(latest(inside("/b", &[])), named("/b/beans"));
    assert_eq!(latest(inside("/", &["/c/beans", "/a/beans"])), named("/a/beans"));
    assert_eq!(latest(inside("/c", &["/c/beans"])), guessed(&["/c/beans"]));
    assert_eq!(latest(inside("/c", &[])), guessed(&["/a/beans", "/b/beans"]));
}

#[test]
fn empty_and_boilerplate_bytes_name_nothing() {
    for text in ["", "{}\n", "export {};\n"] {
        let mut stores = Stores::default();
        assert_eq!(stores.saw(at("/a"), text).saw(Name::Unknown, text).latest(), guessed(&[]));
    }
    let mut stores = Stores::default();
    for project in 0..=MAX_TWINS {
        stores.saw(at(&format!("/{project}/LICENSE")), LETTER);
    }
    assert_eq!(stores.saw(inside("/0", &[]), LETTER).latest().0, None);
}

#[test]
fn similar_files_are_guesses_the_most_similar_first() {
    let mut stores = Stores::default();
    stores.saw(at("/letter"), LETTER).saw(at("/draft"), &RECIPE[..90]).saw(at("/beans"), RECIPE);
    stores.saw(Name::Unknown, &RECIPE.replace("two", "three").replace('\n', "\r\n"));
    assert_eq!(stores.latest(), guessed(&["/beans", "/draft"]));
    assert_eq!(stores.saw(Name::Unknown, "like no other text at all\n").latest(), guessed(&[]));
}

#[test]
fn a_file_is_guessed_even_if_it_was_reflowed_or_has_thousands_nearer_in_size() {
    let mut stores = Stores::default();
    stores.saw(at("/beans"), RECIPE).saw(Name::Unknown, &RECIPE.replace('\n', " "));
    assert_eq!(stores.latest(), guessed(&["/beans"]));

    let longer = format!("{RECIPE}{LETTER}");
    for other in 0..2000 {
        stores.saw(at(&format!("/{other}")), &format!("{other:-<0$}", longer.len()));
    }
    assert_eq!(stores.saw(Name::Unknown, &longer).latest(), guessed(&["/beans"]));
}

#[test]
fn a_clues_guesses_are_ranked_and_none_is_dropped() {
    let mut stores = Stores::default();
    stores
        .saw(at("/a"), LETTER)
        .saw(at("/b"), RECIPE)
        .saw(inside("/", &["/a", "/b"]), &RECIPE[9..]);
    assert_eq!(stores.latest(), guessed(&["/b", "/a"]));
}

#[test]
fn the_id_of_nameless_bytes_still_works_once_they_have_one_path_or_several() {
    let mut stores = Stores::default();
    let id = stores.saw(inside("/a", &[]), RECIPE).timeline().versions[0].id.to_string();
    let timeline = stores.saw(at("/a/beans"), RECIPE).timeline();
    assert_eq!(timeline.find(&id).unwrap().path.as_deref(), Some(Path::new("/a/beans")));

    let timeline = stores.saw(at("/b/beans"), RECIPE).timeline();
    let found = timeline.find(&id).unwrap();
    assert_eq!((found.text().as_str(), &found.path), (RECIPE, &None));
    assert_eq!(found.guessed_paths, ["/b/beans", "/a/beans"].map(PathBuf::from));
    assert_eq!(timeline.find(&format!("{id}u")).unwrap_err(), IdError::Unknown);
}

#[test]
fn the_id_of_logged_text_leads_to_the_raw_copy_that_it_joined() {
    let (mut stores, raw) = (Stores::default(), RECIPE.replace('\n', "\r\n"));
    let id: Id = stores.saw_as(Fidelity::Text, at("/beans"), RECIPE).timeline().versions[0].id;
    assert_eq!(stores.saw(at("/beans"), &raw).timeline().find(id.as_str()).unwrap().text(), raw);
}

#[cfg(unix)]
#[test]
fn letter_case_tells_files_apart_only_where_the_disk_heeds_it() {
    use crate::host::{PathMap, Wsl};

    let home = crate::testing::TestHome::new();
    let present = home.write("mnt/c/Work/Notes.md", "");
    let mut stores = Stores::default();
    stores.findings.map = PathMap::inside(Wsl::new(home.path("mnt"), None));
    for path in ["mnt/c/work/notes.md", "mnt/c/WORK/old/a", "mnt/c/work/Old/A", "a", "A"] {
        stores.saw(home.path(path).into(), path);
    }
    let expected = [home.path("A"), home.path("a"), present, home.path("mnt/c/Work/old/a")];
    assert_eq!(Vec::from_iter(stores.timeline().paths()), expected);
}
