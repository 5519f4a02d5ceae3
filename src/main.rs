use std::process::ExitCode;

fn main() -> ExitCode {
    unlose::run(std::env::args_os(), unlose::Host::current())
}
