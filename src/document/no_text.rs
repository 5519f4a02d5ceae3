//! Why a document has no text to show. It can be restored all the same.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoText {
    Encrypted,
    Damaged,
    /// It unpacks to more than the limit.
    TooLarge,
}
