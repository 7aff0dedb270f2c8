//! Standard error: messages as text or as JSON, and a terminal's status line.

use crate::arguments::Format;
use crate::report::CallPath;
use anstyle::{AnsiColor, Style};
use serde_json::{Value, json};
use ssa::Frame;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

static FORMAT: OnceLock<Format> = OnceLock::new();

const ERASE_LINE: &str = "\r\x1b[K";

#[derive(Clone, Copy, Debug)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    fn name_and_style(self) -> (&'static str, Style) {
        let (name, colour) = match self {
            Severity::Error => ("error", AnsiColor::Red),
            Severity::Warning => ("warning", AnsiColor::Yellow),
            Severity::Note => ("note", AnsiColor::Green),
        };
        (name, colour.on_default().bold())
    }
}

#[derive(Debug)]
pub struct Message {
    pub severity: Severity,
    pub text: String,
    /// Where an editor should show it.
    pub place: Option<Frame>,
    /// Innermost first.
    pub path: Vec<Frame>,
    pub help: Option<String>,
}

impl Message {
    pub fn new(severity: Severity, text: impl ToString) -> Message {
        Message { severity, text: text.to_string(), place: None, path: Vec::new(), help: None }
    }

    fn styled(&self) -> String {
        let ((name, style), cyan) = (self.severity.name_and_style(), AnsiColor::Cyan.on_default().bold());
        let help = self.help.as_ref().map_or(String::new(), |help| format!("  {cyan}help:{cyan:#} {help}\n"));
        format!("{style}{name}:{style:#} {}\n{}{help}", self.text, CallPath(&self.path))
    }

    fn json(&self) -> Value {
        let call = |frame: &Frame| {
            let (class, method) = (frame.method.owner.binary_name(), frame.method.name.as_str());
            json!({"class": class, "method": method, "file": source_file(frame), "line": frame.line})
        };
        json!({
            "severity": self.severity.name_and_style().0,
            "message": self.text,
            "file": self.place.as_ref().and_then(source_file),
            "line": self.place.as_ref().and_then(|frame| frame.line),
            "path": self.path.iter().map(call).collect::<Value>(),
            "help": self.help,
            "rendered": anstream::adapter::strip_str(&self.styled()).to_string(),
        })
    }
}

fn source_file(frame: &Frame) -> Option<String> {
    let (package, file) = (frame.method.owner.package(), frame.file?);
    Some(if package.is_empty() { file.to_string() } else { format!("{package}/{file}") })
}

pub fn use_format(format: Format) {
    FORMAT.get_or_init(|| format);
}

fn is_json() -> bool {
    FORMAT.get() == Some(&Format::Json)
}

pub fn styled(messages: &[&Message]) -> String {
    messages.iter().map(|message| message.styled()).collect::<Vec<_>>().join("\n")
}

pub fn print(messages: &[&Message]) {
    let json = || messages.iter().map(|message| format!("{}\n", message.json())).collect();
    let text: String = if is_json() { json() } else { styled(messages) };
    // With standard error gone there is nowhere left to report to.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn has_status_line() -> bool {
    !is_json() && io::stderr().is_terminal() && std::env::var_os("TERM").is_some_and(|name| name != "dumb")
}

/// Replaces the status line. Wrapping is off meanwhile, since only one row could be erased.
pub fn status(text: &str) {
    let _ = write!(io::stderr(), "{ERASE_LINE}\x1b[?7l{text}\x1b[?7h");
}
