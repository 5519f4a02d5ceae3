//! Shell completions and the manual page, made from the same definitions as `--help`.

use std::io::Write;

use clap_mangen::Man;

use super::{Exit, Failure};

/// Print a script that teaches a shell to complete unlose's commands
#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args, mut unlose: clap::Command) -> Result<Exit, Failure> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut unlose, "unlose", &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(Exit::Done)
}

/// One page for everything. The generator's own list of commands points to a page for each,
/// which a program that is a single file does not install.
pub fn man(unlose: &clap::Command) -> Result<Exit, Failure> {
    let (man, mut page) = (Man::new(unlose.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    writeln!(page, ".SH COMMANDS")?;
    for command in unlose.get_subcommands().filter(|command| !command.is_hide_set()) {
        write_command(&mut page, command, "unlose")?;
    }
    man.render_options_section(&mut page)?;
    man.render_extra_section(&mut page)?;
    std::io::stdout().write_all(&page)?;
    Ok(Exit::Done)
}

fn write_command(page: &mut Vec<u8>, command: &clap::Command, parent: &str) -> std::io::Result<()> {
    let name = format!("{parent} {}", command.get_name());
    let man = Man::new(
        command.clone().bin_name(&name).disable_help_flag(true).disable_help_subcommand(true),
    );
    let mut part = Vec::new();
    man.render_synopsis_section(&mut part)?;
    man.render_description_section(&mut part)?;
    man.render_options_section(&mut part)?;
    writeln!(page, ".SS \"{name}\"")?;
    for line in String::from_utf8_lossy(&part).lines() {
        writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
    }
    command.get_subcommands().try_for_each(|inner| write_command(page, inner, &name))
}
