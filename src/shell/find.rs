//! `find` as a destroyer: its expression, and what it does to the files that match.

use std::iter::Peekable;
use std::path::Path;
use std::slice::Iter;

use globset::{GlobBuilder, GlobMatcher};

use super::options::is_among;
use super::{Command, Folder, Harm, Place, Word, programs};

const MAX_WORDS: usize = 500;

#[derive(Clone, Debug)]
pub struct Find {
    pub roots: Vec<Place>,
    /// Each root as it was written, which is how `-path` sees it.
    pub spellings: Vec<String>,
    /// It removes files, rather than only editing them.
    pub removes: bool,
    min_depth: usize,
    pub max_depth: usize,
    /// A test that we do not evaluate, such as `-newer`, may spare some of what seems to match.
    pub is_approximate: bool,
    expression: Test,
    /// `-delete` turns `-prune` off.
    can_prune: bool,
}

/// A file or folder as `find` meets it.
pub struct Candidate<'a> {
    /// The root as it was written, then the rest.
    pub path: &'a Path,
    /// As for `-type`: `f`, `d` or `l`.
    pub kind: char,
    pub size: u64,
    pub age_in_seconds: i64,
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Edit,
    Remove,
    RemoveTree,
}

/// What becomes of one candidate.
#[derive(Default)]
pub struct Verdict {
    pub effect: Option<Effect>,
    pub is_pruned: bool,
}

#[derive(Clone, Debug)]
enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    Name(GlobMatcher),
    Path(GlobMatcher),
    Kind(String),
    Empty,
    /// The age in whole units of this many seconds, compared with a number.
    Age(i64, std::cmp::Ordering, i64),
    Prune,
    Does(Effect),
    Undecided,
}

impl Effect {
    pub(super) fn on(self, place: Place) -> Harm {
        match self {
            Self::Edit => Harm::Edits(place),
            _ => Harm::Removes { place, recursive: self == Self::RemoveTree },
        }
    }
}

impl Find {
    pub fn judge(&self, candidate: &Candidate) -> Verdict {
        let mut verdict = Verdict::default();
        if candidate.depth >= self.min_depth {
            self.expression.holds(candidate, &mut verdict);
        }
        verdict.is_pruned &= self.can_prune;
        verdict
    }

    /// Patterns for the names of all that is harmed, if the expression is that simple.
    pub fn names(&self) -> Option<Vec<&str>> {
        self.expression.names()
    }
}

impl Test {
    /// `None` if it may go either way.
    fn holds(&self, candidate: &Candidate, verdict: &mut Verdict) -> Option<bool> {
        match self {
            Self::All(tests) | Self::Any(tests) => {
                let decisive = matches!(self, Self::Any(_));
                let mut outcome = Some(!decisive);
                for test in tests {
                    match test.holds(candidate, verdict) {
                        Some(holds) if holds == decisive => return Some(decisive),
                        Some(_) => {}
                        None => outcome = None,
                    }
                }
                return outcome;
            }
            Self::Not(test) => return test.holds(candidate, verdict).map(|holds| !holds),
            Self::Name(name) => {
                return Some(name.is_match(candidate.path.components().next_back()?));
            }
            Self::Path(path) => return Some(path.is_match(candidate.path)),
            Self::Kind(kinds) => return Some(kinds.contains(candidate.kind)),
            Self::Empty => return Some(candidate.kind == 'f' && candidate.size == 0),
            Self::Age(unit, order, count) => {
                return Some((candidate.age_in_seconds / unit).cmp(count) == *order);
            }
            Self::Undecided => return None,
            Self::Prune => verdict.is_pruned = true,
            Self::Does(effect) => verdict.effect = verdict.effect.max(Some(*effect)),
        }
        Some(true)
    }

    fn names(&self) -> Option<Vec<&str>> {
        match self {
            Self::Name(name) => Some(vec![name.glob().glob()]),
            Self::All(tests) => tests.iter().find_map(Self::names),
            Self::Any(tests) => {
                Some(tests.iter().map(Self::names).collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }
}

/// `on_output` is what a later `xargs` does to the paths that are printed.
pub(super) fn harms(command: &Command, on_output: Option<Effect>) -> Vec<Harm> {
    let arguments = command.arguments();
    let arguments =
        &arguments[arguments.iter().take_while(|w| is_among(w.spelling(), "-H -L -P")).count()..];
    if arguments.len() > MAX_WORDS {
        return vec![Harm::CannotTell];
    }
    let is_root = |word: &&Word| !word.spelling().starts_with(['-', '(', '!']);
    let (roots, words) = arguments.split_at(arguments.iter().take_while(is_root).count());
    let here = [Word::Literal(".".into())];
    let roots = if roots.is_empty() { &here } else { roots };
    let find = Find {
        roots: roots.iter().map(|root| command.cwd.place(root)).collect(),
        spellings: roots.iter().map(|root| root.spelling().into()).collect(),
        removes: false,
        min_depth: 0,
        max_depth: usize::MAX,
        is_approximate: false,
        expression: Test::Undecided,
        can_prune: true,
    };
    let words = words.iter().peekable();
    let mut parser =
        Parser { words, cwd: &command.cwd, on_output, find, acts: false, others: Vec::new() };
    let mut expression = parser.any();
    if let Some(effect) = on_output.filter(|_| !parser.acts) {
        expression = Test::All(vec![expression, parser.does(effect)]);
    }
    let found = parser.acts.then_some(Harm::Finds(Find { expression, ..parser.find }));
    found.into_iter().chain(parser.others).collect()
}

/// What a command does to the paths that replace `marker`, and what else it harms.
pub(super) fn effect_on_input(
    cwd: &Folder,
    words: &[Word],
    marker: &str,
) -> (Option<Effect>, Vec<Harm>) {
    let input = Place::Unknown(marker.into());
    let fill = |word: &Word| match word.spelling() {
        text if text.contains(marker) => Word::Unknown(text.into()),
        _ => word.clone(),
    };
    let mut command =
        Command { words: words.iter().map(fill).collect(), cwd: cwd.clone(), ..Command::default() };
    programs::unwrap(&mut command);
    let (mut effect, mut others) = (None, Vec::new());
    if is_among(command.program().unwrap_or_default(), "find xargs") {
        return (None, vec![Harm::CannotTell]);
    }
    for harm in command.harms() {
        match harm {
            Harm::Removes { place, recursive } if place == input => {
                effect = Some(if recursive { Effect::RemoveTree } else { Effect::Remove });
            }
            Harm::Edits(place) | Harm::Overwrites(place) if place == input => {
                effect = Some(Effect::Edit);
            }
            other => others.push(other),
        }
    }
    let runs_rm = |word: &Word| super::mentions(word.spelling(), &["rm"]);
    if is_among(command.program().unwrap_or_default(), "sh bash")
        && command.words.iter().any(runs_rm)
    {
        others.push(Effect::RemoveTree.on(input));
    }
    (effect, others)
}

struct Parser<'a> {
    words: Peekable<Iter<'a, Word>>,
    cwd: &'a Folder,
    on_output: Option<Effect>,
    find: Find,
    acts: bool,
    others: Vec<Harm>,
}

impl Parser<'_> {
    fn any(&mut self) -> Test {
        let mut choices = vec![self.all()];
        while self.words.next_if(|word| is_among(word.spelling(), "-o -or ,")).is_some() {
            choices.push(self.all());
        }
        Test::Any(choices)
    }

    fn all(&mut self) -> Test {
        let mut tests = Vec::new();
        while self.words.peek().is_some_and(|word| !is_among(word.spelling(), "-o -or , )")) {
            tests.push(self.test());
        }
        Test::All(tests)
    }

    fn test(&mut self) -> Test {
        let always = Test::All(Vec::new());
        let name = self.words.next().map_or("", Word::spelling);
        let test = match name {
            "(" => {
                let inner = self.any();
                self.words.next();
                Some(inner)
            }
            "!" | "-not" => Some(Test::Not(Box::new(self.test()))),
            "-name" | "-iname" => self.pattern(name).map(Test::Name),
            "-path" | "-ipath" | "-wholename" => self.pattern(name).map(Test::Path),
            "-type" => self.value().map(|kinds| Test::Kind(kinds.into())),
            "-empty" => Some(Test::Empty),
            "-mtime" => self.age(24 * 60 * 60),
            "-mmin" => self.age(60),
            "-maxdepth" | "-mindepth" => self.value().and_then(|n| n.parse().ok()).map(|depth| {
                *if name == "-maxdepth" {
                    &mut self.find.max_depth
                } else {
                    &mut self.find.min_depth
                } = depth;
                always
            }),
            "-prune" => Some(Test::Prune),
            "-delete" => {
                self.find.can_prune = false;
                Some(self.does(Effect::Remove))
            }
            "-exec" | "-execdir" | "-ok" | "-okdir" => self.exec(),
            "-print" | "-print0" => Some(self.on_output.map_or(always, |effect| self.does(effect))),
            "-a" | "-and" | "-depth" | "-xdev" | "-mount" | "-ls" | "-true" => Some(always),
            _ => None,
        };
        self.find.is_approximate |= test.is_none();
        test.unwrap_or(Test::Undecided)
    }

    fn value(&mut self) -> Option<&str> {
        self.words.next().filter(|word| !matches!(word, Word::Unknown(_))).map(Word::spelling)
    }

    fn pattern(&mut self, test: &str) -> Option<GlobMatcher> {
        let pattern = self.value()?.replace("**", "*").replace('{', "[{]").replace('}', "[}]");
        super::matcher(GlobBuilder::new(&pattern).case_insensitive(test.starts_with("-i")))
    }

    fn age(&mut self, unit: i64) -> Option<Test> {
        let text = self.value()?;
        let order = text.starts_with('+').cmp(&text.starts_with('-'));
        Some(Test::Age(unit, order, text.trim_start_matches(['+', '-']).parse().ok()?))
    }

    fn exec(&mut self) -> Option<Test> {
        let words: Vec<_> = self
            .words
            .by_ref()
            .take_while(|word| !is_among(word.spelling(), "; +"))
            .cloned()
            .collect();
        let (effect, others) = effect_on_input(self.cwd, &words, "{}");
        self.others.extend(others);
        effect.map(|effect| self.does(effect))
    }

    fn does(&mut self, effect: Effect) -> Test {
        self.acts = true;
        self.find.removes |= effect != Effect::Edit;
        Test::Does(effect)
    }
}
