//! The fields that git's binary files are made of. Running out of bytes gives `None`.

use git2::{ObjectFormat, Oid};

use crate::sources::binary::Cursor;

impl Cursor<'_> {
    /// Seven bits a byte, in git's variant that has one spelling for each number.
    pub fn varint(&mut self) -> Option<usize> {
        let mut number = 0_usize;
        loop {
            let byte = self.byte()?;
            number |= usize::from(byte & 0x7f);
            if byte < 0x80 {
                return Some(number);
            }
            number = number.checked_add(1)?.checked_mul(0x80)?;
        }
    }

    pub fn id(&mut self, format: ObjectFormat) -> Option<Oid> {
        Oid::from_bytes(self.take(id_length(format))?).ok()
    }
}

pub fn id_length(format: ObjectFormat) -> usize {
    if format == ObjectFormat::Sha1 { 20 } else { 32 }
}

/// A whole id of either format, in hexadecimal.
pub fn parse_id(digits: &[u8]) -> Option<Oid> {
    let mut bytes = [0; 32];
    let bytes = bytes.get_mut(..digits.len() / 2)?;
    hex::decode_to_slice(digits, bytes).ok()?;
    Oid::from_bytes(bytes).ok()
}
