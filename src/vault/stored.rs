//! The vault's own spelling of what the timeline knows about a copy.
//!
//! These types are the format, so they never change. When the model does, only the conversions here
//! follow it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{content, timeline};

/// Declares an enum to store, and which case of the model's enum each of its cases stands for.
/// Cases after a `|` are stored as the first.
macro_rules! stored_enum {
    ($name:ident for $($model:ident)::+ { $($text:literal => $case:ident $(| $alike:ident)*,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $name {
            $(#[serde(rename = $text)] $case,)+
        }

        const _: () = {
            use $($model)::+ as Model;

            impl From<Model> for $name {
                fn from(model: Model) -> Self {
                    match model { $(Model::$case $(| Model::$alike)* => Self::$case,)+ }
                }
            }

            impl From<$name> for Model {
                fn from(stored: $name) -> Self {
                    match stored { $($name::$case => Self::$case,)+ }
                }
            }
        };
    };
}

stored_enum!(Fidelity for timeline::Fidelity {
    "exact" => Exact,
    "text" => Text,
    "rebuilt" => Rebuilt,
    "partial" => Partial,
});

stored_enum!(CopyKind for timeline::CopyKind {
    "outgoing" => BeforeChange,
    "committed" => Committed,
    "abandoned" => Abandoned | DroppedStash,
    "stashed" => Stashed,
    "head" => Head,
    "staged" => Staged,
    "ondisk" => OnDisk,
    "unsaved" => Unsaved,
});

stored_enum!(Tolerance for content::Tolerance {
    "spelling" => LineEnds,
    "spacing" => WhiteSpace,
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    File(u32),
    Symlink,
}

impl From<timeline::Mode> for Mode {
    fn from(mode: timeline::Mode) -> Self {
        match mode {
            timeline::Mode::File(bits) => Self::File(bits),
            timeline::Mode::Symlink => Self::Symlink,
        }
    }
}

impl From<Mode> for timeline::Mode {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::File(bits) => Self::File(bits),
            Mode::Symlink => Self::Symlink,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    lines: Vec<RangeInclusive<usize>>,
    total_lines: Option<usize>,
}

impl From<timeline::Excerpt> for Excerpt {
    fn from(timeline::Excerpt { lines, total_lines }: timeline::Excerpt) -> Self {
        Self { lines, total_lines }
    }
}

impl From<Excerpt> for timeline::Excerpt {
    fn from(Excerpt { lines, total_lines }: Excerpt) -> Self {
        Self { lines, total_lines }
    }
}
