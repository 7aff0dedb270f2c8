//! Users' names, in the few characters that LLVM's PTX printer and `ptxas` accept.

use cranelift_entity::EntityRef;
use ssa::{Frame, FuncId};

const LONGEST_NAME: usize = 120;

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The number makes it unique, and the rest is for people.
pub fn function_symbol(id: FuncId, name: &str) -> String {
    let readable = name.chars().take(LONGEST_NAME).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    format!("f{}_{}", id.index(), readable.collect::<String>())
}

/// The source file's path below its source root, with unusual bytes written as in a URL.
pub fn source_path(frame: &Frame) -> Option<String> {
    let path = match frame.method.owner.package() {
        "" => frame.file?.to_string(),
        package => format!("{package}/{}", frame.file?),
    };
    let escape = |byte: u8| match byte {
        b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'/' | b'.' | b'_' | b'-' | b'$' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    Some(path.bytes().map(escape).collect())
}
