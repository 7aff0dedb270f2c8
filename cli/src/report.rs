//! Errors, each with its call path and its remedy.

use crate::console::{self, Message, Severity};
use lowering::Diagnostic;
use ssa::{Frame, TypeName};
use std::fmt::{self, Display};
use std::path::Path;

/// Every problem that was found.
#[derive(Debug)]
pub struct Failure(Vec<Message>);

impl Failure {
    pub fn new(message: impl ToString) -> Failure {
        Failure(vec![Message::new(Severity::Error, message)])
    }

    pub fn with_help(mut self, help: &str) -> Failure {
        self.0.iter_mut().for_each(|problem| problem.help = Some(help.to_owned()));
        self
    }

    /// Places each problem at the innermost call in one of the user's own classes.
    pub fn placed_in(mut self, is_own: impl Fn(TypeName) -> bool) -> Failure {
        for problem in &mut self.0 {
            problem.place = problem.path.iter().find(|frame| is_own(frame.method.owner)).cloned();
        }
        self
    }

    pub fn print(&self) {
        console::print(&self.merged());
    }

    pub fn print_as_warnings(mut self) {
        self.0.iter_mut().for_each(|problem| problem.severity = Severity::Warning);
        self.print();
    }

    /// All the values, or else the problems of all that failed.
    pub fn gather<T>(results: Vec<Result<T, Failure>>) -> Result<Vec<T>, Failure> {
        let mut problems = Vec::new();
        let values = results.into_iter().filter_map(|each| each.map_err(|failure| problems.extend(failure.0)).ok());
        let values = values.collect();
        if problems.is_empty() { Ok(values) } else { Err(Failure(problems)) }
    }

    /// Several kernels can reach one problem. It is kept once, with the shortest path.
    fn merged(&self) -> Vec<&Message> {
        let mut merged: Vec<&Message> = Vec::new();
        for problem in &self.0 {
            let is_same = |seen: &Message| seen.text == problem.text && seen.path.first() == problem.path.first();
            match merged.iter_mut().find(|seen| is_same(seen)) {
                Some(seen) if problem.path.len() < seen.path.len() => *seen = problem,
                Some(_) => {}
                None => merged.push(problem),
            }
        }
        merged
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(problems: Vec<Diagnostic>) -> Failure {
        let error =
            |Diagnostic { message, path, help }| Message { path, help, ..Message::new(Severity::Error, message) };
        Failure(problems.into_iter().map(error).collect())
    }
}

/// Lines as in a Java stack trace, which editors turn into links.
pub struct CallPath<'p>(pub &'p [Frame]);

impl Display for CallPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|Frame { method, file, line, .. }| {
            write!(f, "    at {}.{}", method.owner.binary_name(), method.name)?;
            match (file, line) {
                (Some(file), Some(line)) => writeln!(f, "({file}:{line})"),
                (Some(file), None) => writeln!(f, "({file})"),
                (None, _) => writeln!(f, "(Unknown Source)"),
            }
        })
    }
}

pub trait InFile<T> {
    /// Names the file that an error is about.
    fn in_file(self, file: &Path) -> Result<T, Failure>;
}

impl<T, E: Display> InFile<T> for Result<T, E> {
    fn in_file(self, file: &Path) -> Result<T, Failure> {
        self.map_err(|cause| Failure::new(format!("{}: {cause}", file.display())))
    }
}

pub fn warn(file: impl Display, message: &str) {
    console::print(&[&Message::new(Severity::Warning, format!("{file}: {message}"))]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use ssa::{MethodRef, Position};

    fn frame(name: &str, file: Option<&str>, line: Option<u32>) -> Frame {
        let method = MethodRef::new("com/acme/Pricer", name, "()V");
        Frame { method, file: file.map(Into::into), line, caller: Position::default() }
    }

    #[test]
    fn a_problem_is_shown_once_for_each_place_with_its_shortest_path() {
        let failure = |path: &[&Frame]| {
            let path = path.iter().copied().cloned().collect();
            Err::<(), _>(
                vec![Diagnostic { message: "it opens a file".into(), path, help: Some("do not".into()) }].into(),
            )
        };
        let (load, run) = (frame("load", Some("Pricer.java"), Some(88)), frame("run", Some("Pricer.java"), None));
        let stripped = frame("a", None, None);
        let results = vec![failure(&[&load, &stripped, &run]), Ok(()), failure(&[&stripped]), failure(&[&load, &run])];
        let expected = "\
error: it opens a file
    at com.acme.Pricer.load(Pricer.java:88)
    at com.acme.Pricer.run(Pricer.java)
  help: do not

error: it opens a file
    at com.acme.Pricer.a(Unknown Source)
  help: do not
";
        let text = console::styled(&Failure::gather(results).unwrap_err().merged());
        assert_eq!(anstream::adapter::strip_str(&text).to_string(), expected);
    }
}
