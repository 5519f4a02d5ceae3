//! The fields that git's binary files are made of. Running out of bytes gives `None`.

use git2::{ObjectFormat, Oid};

pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    /// The bytes before `end`, which is passed over.
    pub fn until(&mut self, end: u8) -> Option<&'a [u8]> {
        let bytes = self.take(memchr::memchr(end, self.0)?)?;
        self.take(1)?;
        Some(bytes)
    }

    /// A big-endian number of `length` bytes.
    pub fn number(&mut self, length: usize) -> Option<u64> {
        Some(self.take(length)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.number(4)?.try_into().ok()
    }

    /// Seven bits a byte, in git's variant that has one spelling for each number.
    pub fn varint(&mut self) -> Option<usize> {
        let mut number = 0_usize;
        loop {
            let byte = *self.0.split_off_first()?;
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
