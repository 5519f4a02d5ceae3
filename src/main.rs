use std::process::ExitCode;

/// A scan allocates millions of times from several threads, which the systems' own allocators are slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    unlose::run(std::env::args_os(), unlose::Host::current())
}
