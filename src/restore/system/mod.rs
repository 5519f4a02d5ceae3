//! What differs between systems: renames that destroy nothing, and the rest of a file.

cfg_select! {
    unix => {
        mod unix;
        pub use unix::*;
    }
    windows => {
        mod windows;
        pub use windows::*;
    }
}
