//! The patch that `git apply` takes.

use std::io::{self, Write};
use std::path::Path;

use super::side::Side;
use super::unified::unified;
use crate::timeline::Mode;

/// One file's part of a patch, or nothing if it has no lines of bytes. `path` is from the
/// project's folder.
pub fn git_patch(path: &Path, old: &Side, new: &Side) -> io::Result<Option<Vec<u8>>> {
    let has_lines = |side: &Side| {
        side.is_text_file() && side.encoding().is_none_or(|(it, _)| it.is_ascii_compatible())
    };
    if !has_lines(old) || !has_lines(new) {
        return Ok(None);
    }
    let (a, b) = (name("a", path), name("b", path));
    let label = |side: &Side, name: &str| {
        if side.exists { format!("{name}\t") } else { "/dev/null".into() }
    };
    let Some(hunks) = unified([old, new], [&label(old, &a), &label(new, &b)], false)? else {
        return Ok(None);
    };
    let mut patch = Vec::new();
    if old.exists != new.exists || !hunks.is_empty() {
        writeln!(patch, "diff --git {a} {b}")?;
    }
    match (old.exists, new.exists) {
        (false, true) => writeln!(patch, "new file mode {}", mode(new))?,
        (true, false) => writeln!(patch, "deleted file mode {}", mode(old))?,
        _ => {}
    }
    Ok(Some([patch, hunks].concat()))
}

fn mode(side: &Side) -> &'static str {
    match side.mode {
        Some(Mode::Symlink) => "120000",
        Some(Mode::File(bits)) if bits & 0o100 != 0 => "100755",
        _ => "100644",
    }
}

/// Git quotes a name that has unusual bytes, and spells them in octal.
fn name(side: &str, path: &Path) -> String {
    let parts = path.iter().flat_map(|part| [&b"/"[..], part.as_encoded_bytes()]);
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
    let spell =
        |&byte: &u8| if is_plain(byte) { char::from(byte).into() } else { format!("\\{byte:03o}") };
    let spelled: String = parts.flatten().map(spell).collect::<Vec<String>>().concat();
    if spelled.contains('\\') { format!("\"{side}{spelled}\"") } else { format!("{side}{spelled}") }
}
