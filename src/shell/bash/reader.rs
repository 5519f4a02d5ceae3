//! Walks a script's syntax tree in the order in which bash would run it.
//!
//! Seen against tree-sitter-bash 0.25; the cases are in `tests.rs`.

use std::collections::HashMap;
use std::path::PathBuf;

use tree_sitter::Node;

use crate::shell::command::{Command, Runs, Script, Surroundings};
use crate::shell::programs;
use crate::shell::tree::{MAX_DEPTH, MAX_STEPS, children, parse, text_of};
use crate::shell::word::{Folder, Word};

pub(super) struct Reader<'a> {
    pub surroundings: Surroundings<'a>,
    pub shell: ShellState,
    pub script: Script,
    pub position: Position,
    /// Folders that the script has made so far.
    pub made: Vec<PathBuf>,
    depth: usize,
    steps: usize,
}

/// What a subshell inherits and cannot change for its parent.
#[derive(Clone, Default)]
pub(super) struct ShellState {
    pub cwd: Folder,
    pub previous_cwd: Folder,
    pub pushed: Vec<Folder>,
    /// An array has several values. `@` holds the arguments.
    pub variables: HashMap<String, Vec<Word>>,
    pub functions: HashMap<String, String>,
    pub has_globstar: bool,
    pub stops_on_error: bool,
}

/// What the statements around a command do to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    pub piped: bool,
    pub fed: bool,
    pub runs: Runs,
}

impl<'a> Reader<'a> {
    pub fn new(surroundings: Surroundings<'a>) -> Self {
        let mut reader = Self {
            surroundings,
            shell: ShellState { cwd: surroundings.cwd.into(), ..ShellState::default() },
            script: Script::starting_in(surroundings),
            position: Position::default(),
            made: Vec::new(),
            depth: 0,
            steps: 0,
        };
        let login_shell = reader.variable("SHELL").unwrap_or_default();
        reader.shell.has_globstar = login_shell.iter().any(|path| path.spelling().ends_with("zsh"));
        reader
    }

    pub fn finish(mut self, text: &str) -> Script {
        self.read(text);
        self.script
    }

    pub fn read(&mut self, text: &str) {
        self.steps += text.len() / 100;
        match parse(text, &tree_sitter_bash::LANGUAGE.into()) {
            Some(tree) => self.visit(tree.root_node(), text),
            None => self.script.cut_short(),
        }
    }

    pub fn visit(&mut self, node: Node, source: &str) {
        self.steps += 1;
        if self.depth > MAX_DEPTH || self.steps > MAX_STEPS {
            return self.script.cut_short();
        }
        self.depth += 1;
        self.script.has_gaps |= node.has_error();
        match node.kind() {
            "command" => self.command(node, &[], source),
            "redirected_statement" => self.redirected(node, &[], source),
            "list" => self.list(node, &[], source),
            "pipeline" => self.pipeline(node, &[], source),
            "subshell" => self.in_subshell(|reader| reader.sequence(node, source)),
            "command_substitution" | "process_substitution" => drop(self.substitute(node, source)),
            "variable_assignment" => self.assign(node, source),
            "for_statement" => self.for_loop(node, source),
            "if_statement" => self.if_statement(node, source),
            "while_statement" | "c_style_for_statement" | "case_item" => {
                self.in_branch(|reader| reader.sequence(node, source));
            }
            "function_definition" => {
                let part =
                    |field| node.child_by_field_name(field).map(|part| text_of(part, source));
                if let (Some(name), Some(body)) = (part("name"), part("body")) {
                    self.shell.functions.insert(name.into(), body.into());
                }
            }
            "unset_command" => {
                for name in children(node) {
                    self.shell.variables.insert(text_of(name, source).into(), Vec::new());
                }
            }
            _ => self.sequence(node, source),
        }
        self.depth -= 1;
    }

    pub fn sequence(&mut self, node: Node, source: &str) {
        let parts: Vec<_> = node.children(&mut node.walk()).collect();
        for (at, &part) in parts.iter().enumerate().filter(|(_, part)| part.is_named()) {
            if parts.get(at + 1).is_some_and(|next| next.kind() == "&") {
                self.in_subshell(|reader| reader.in_branch(|reader| reader.visit(part, source)));
            } else {
                self.statement(part, source);
            }
        }
    }

    /// After a `cd` that fails, the next statement runs in the old folder: a classic accident.
    fn statement(&mut self, node: Node, source: &str) {
        let (before, first) = (self.shell.cwd.clone(), self.script.commands.len());
        self.visit(node, source);
        let leaves = |command: &Command| matches!(command.program(), Some("exit" | "return"));
        if let (Some(is_folder), Some(cwd)) = (self.surroundings.is_folder, self.shell.cwd.path())
            && self.shell.cwd != before
            && !self.shell.stops_on_error
            && !self.script.commands[first..].iter().any(leaves)
            && !self.made.iter().any(|made| made.starts_with(cwd))
            && !is_folder(cwd)
        {
            self.shell.cwd = before;
        }
    }

    /// The grammar hangs the redirects of a list's or pipeline's last command on the whole of it.
    pub fn list(&mut self, node: Node, redirects: &[Node], source: &str) {
        let mut operands = children(node);
        let (Some(left), Some(right)) = (operands.next(), operands.last()) else { return };
        let is_or = node.children(&mut node.walk()).any(|part| part.kind() == "||");
        self.visit(left, source);
        self.after(is_or, |reader| reader.with_redirects(right, redirects, source));
    }

    /// Reads what follows `||` or `&&`.
    pub fn after(&mut self, is_or: bool, read: impl FnOnce(&mut Self)) {
        if is_or {
            self.in_branch(read);
        } else {
            self.within(
                Position { runs: self.position.runs.max(Runs::OnSuccess), ..self.position },
                read,
            );
        }
    }

    pub fn pipeline(&mut self, node: Node, redirects: &[Node], source: &str) {
        let stages: Vec<_> = children(node).collect();
        for (at, &stage) in stages.iter().enumerate() {
            let is_last = at + 1 == stages.len();
            let (piped, fed) = (self.position.piped || !is_last, self.position.fed || at > 0);
            let redirects = if is_last { redirects } else { &[] };
            self.within(Position { piped, fed, ..self.position }, |reader| {
                reader.in_subshell(|reader| reader.with_redirects(stage, redirects, source));
            });
        }
    }

    pub fn command(&mut self, node: Node, redirects: &[Node], source: &str) {
        let (mut words, mut own_redirects) = (Vec::new(), Vec::new());
        for part in node.children(&mut node.walk()) {
            match part.kind() {
                "file_redirect" | "herestring_redirect" => own_redirects.push(part),
                // It sets the program's environment, and none of the shell's variables.
                "variable_assignment" => self.in_subshell(|reader| reader.visit(part, source)),
                "subshell" => self.visit(part, source),
                "comment" => {}
                _ => words.push(part),
            }
        }
        own_redirects.extend(redirects);
        let words = self.words(&words, source);
        self.run(words, &own_redirects, source);
    }

    pub fn run(&mut self, words: Vec<Word>, redirects: &[Node], source: &str) {
        let Position { piped, fed, runs } = self.position;
        let cwd = self.shell.cwd.clone();
        let mut command = Command { words, cwd, piped, fed, runs, ..Command::default() };
        redirects.iter().for_each(|redirect| self.attach(*redirect, &mut command, source));
        self.steps +=
            command.words.iter().map(|word| 1 + word.spelling().len() / 100).sum::<usize>();
        programs::unwrap(&mut command);
        self.carry_out(command);
    }

    fn assign(&mut self, node: Node, source: &str) {
        let Some(name) = node.child_by_field_name("name") else { return };
        let is_whole = name.kind() == "variable_name"
            && source.get(name.end_byte()..).is_some_and(|rest| rest.starts_with('='));
        let mut values = match node.child_by_field_name("value") {
            Some(array) if array.kind() == "array" => {
                self.words(&children(array).collect::<Vec<_>>(), source)
            }
            Some(value) => vec![self.value(value, source)],
            None => vec![Word::Literal(String::new())],
        };
        self.steps += values.len();
        let name = text_of(name.child_by_field_name("name").unwrap_or(name), source);
        if !is_whole {
            values = unknown(name);
        }
        self.shell.variables.insert(name.into(), values);
    }

    fn for_loop(&mut self, node: Node, source: &str) {
        let (Some(name), Some(body)) =
            (node.child_by_field_name("variable"), node.child_by_field_name("body"))
        else {
            return;
        };
        let name = text_of(name, source);
        let listed: Vec<_> = node.children_by_field_name("value", &mut node.walk()).collect();
        let values = if listed.is_empty() {
            self.variable("@").unwrap_or_else(|| unknown(name))
        } else {
            self.words(&listed, source)
        };
        for value in values {
            // One round stands for all that are left, so that there are steps for what follows.
            let is_last = self.steps > MAX_STEPS / 4;
            let value = if is_last { Word::Unknown(format!("${name}")) } else { value };
            let runs = if value.literal().is_some() { self.position.runs } else { Runs::Perhaps };
            self.shell.variables.insert(name.into(), vec![value]);
            self.within(Position { runs, ..self.position }, |reader| reader.visit(body, source));
            if is_last {
                break;
            }
        }
    }

    fn if_statement(&mut self, node: Node, source: &str) {
        let conditions: Vec<_> =
            node.children_by_field_name("condition", &mut node.walk()).collect();
        let (others, then): (Vec<_>, Vec<_>) = children(node)
            .filter(|part| !conditions.contains(part))
            .partition(|part| matches!(part.kind(), "elif_clause" | "else_clause"));
        self.in_branch(|reader| {
            conditions.iter().chain(&then).for_each(|part| reader.visit(*part, source));
        });
        for clause in others {
            self.in_branch(|reader| reader.visit(clause, source));
        }
    }

    /// Reads the commands of `$(…)`, and gives their output in the few cases where it is plain.
    pub fn substitute(&mut self, node: Node, source: &str) -> Option<Word> {
        let first = self.script.commands.len();
        self.within(Position { piped: true, fed: false, ..self.position }, |reader| {
            reader.in_subshell(|reader| reader.sequence(node, source));
        });
        let [command] = &self.script.commands[first..] else { return None };
        match command.program()? {
            "mktemp" => Some(Word::Scratch),
            "pwd" => self.variable("PWD")?.pop(),
            _ => None,
        }
    }

    pub fn variable(&self, name: &str) -> Option<Vec<Word>> {
        if let Some(values) = self.shell.variables.get(name) {
            return Some(values.clone());
        }
        let text = match name {
            "PWD" => self.shell.cwd.path()?.to_str(),
            "OLDPWD" => self.shell.previous_cwd.path()?.to_str(),
            "HOME" => self.surroundings.home?.to_str(),
            "_" => return Some(vec![self.script.commands.last()?.words.last()?.clone()]),
            _ => self.surroundings.vars?.get(std::ffi::OsStr::new(name))?.to_str(),
        };
        Some(vec![Word::Literal(text?.into())])
    }

    pub fn within(&mut self, position: Position, read: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.position, position);
        read(self);
        self.position = outer;
    }

    pub fn in_subshell(&mut self, read: impl FnOnce(&mut Self)) {
        let parent = self.shell.clone();
        self.steps += parent.variables.len() / 10;
        read(self);
        self.shell = parent;
    }

    /// Reads something that may not run, after which whatever it set is unknown.
    fn in_branch(&mut self, read: impl FnOnce(&mut Self)) {
        let before = self.shell.clone();
        self.steps += before.variables.len() / 10;
        self.within(Position { runs: Runs::Perhaps, ..self.position }, read);
        if self.shell.cwd != before.cwd {
            self.shell.cwd = Folder::Unknown;
        }
        for (name, values) in &mut self.shell.variables {
            if before.variables.get(name) != Some(values) {
                *values = unknown(name);
            }
        }
    }
}

pub(super) fn unknown(variable: &str) -> Vec<Word> {
    vec![Word::Unknown(format!("${variable}"))]
}
