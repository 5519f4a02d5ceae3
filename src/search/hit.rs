//! Where a text matches.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::content::Digest;
use crate::document::View;

/// The line on which a text matches best.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub view: View,
    /// Counted from 0.
    pub line: usize,
    pub text: Arc<str>,
    /// Higher is nearer. A literal match has none.
    pub nearness: Option<u32>,
}

pub type Hits = HashMap<Digest, Hit>;
