//! What a log says that a file held.

use crate::content::Tolerance;
use crate::timeline::Fidelity;

/// A file's whole text, and how far it can be trusted.
#[derive(Clone)]
pub struct FileText {
    pub text: String,
    pub fidelity: Fidelity,
    pub tolerance: Tolerance,
}

impl FileText {
    pub fn exact(text: String) -> Self {
        Self { text, fidelity: Fidelity::Exact, tolerance: Tolerance::LineEnds }
    }

    /// Text as the file tools log it: without carriage returns, and perhaps without its BOM.
    pub fn logged(text: String) -> Self {
        Self { text, fidelity: Fidelity::Text, tolerance: Tolerance::LineEnds }
    }

    pub fn rebuilt(text: String, tolerance: Tolerance) -> Self {
        Self { text, fidelity: Fidelity::Rebuilt, tolerance }
    }
}
