//! Runs the files under `optimizer/tests`, whose form `docs/extending.md` gives.

use super::interpreter::{Input, Outcome};
use super::{compare, parse, passes};
use crate::Statistics;
use std::path::PathBuf;
use std::{fs, panic};

const BETWEEN_CASES: &str = "\n=====\n";
const BEFORE_EXPECTED: &str = "-----\n";

fn files() -> Vec<(PathBuf, String)> {
    let entries = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests")).sort_by_file_name();
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// What follows the name in each line such as `; passes: simplify_module`.
fn directives<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = &'t str> {
    text.lines().filter_map(move |line| line.strip_prefix("; ")?.strip_prefix(name)?.strip_prefix(": "))
}

fn counts(statistics: &Statistics) -> Vec<(String, u32)> {
    let text = format!("{statistics:#?}");
    let fields = text.lines().filter_map(|line| line.trim().strip_suffix(',')?.split_once(": "));
    fields.map(|(name, count)| (name.to_owned(), count.parse().unwrap())).collect()
}

/// The case with the expected text that it should have.
fn rewritten(case: &str) -> String {
    let given = case.split(BEFORE_EXPECTED).next().unwrap();
    let words = |name| directives(given, name).flat_map(str::split_whitespace);
    let before = parse(given);
    let (mut after, mut notes, mut fired) = (before.clone(), String::new(), Vec::new());
    for pass in words("passes") {
        fired.extend(counts(&passes::run(pass, &mut after, &mut notes)).into_iter().filter(|count| count.1 > 0));
        ssa::verify_module(&after, ssa::Level::Linked).unwrap();
    }
    let has_fired = |name: &str| fired.iter().any(|count| count.0 == name);
    words("fires").for_each(|name| assert!(has_fired(name), "{name} did not fire in\n{notes}{after}"));
    words("spares").for_each(|name| assert!(!has_fired(name), "{name} fired in\n{notes}{after}"));

    let mut expected: String = fired.iter().map(|(name, count)| format!("; {name} {count}\n")).collect();
    for inputs in directives(given, "run") {
        let run = compare(&before, &after, &Input::parse_all(inputs)).expect("the run takes too long");
        let outcome = match run.outcome {
            Outcome::Failed(check, _, position) => format!("fails {check:?} at {position}"),
            _ => "ends".to_owned(),
        };
        expected += &format!("; {inputs} {outcome}, after {} checks and {} allocations\n", run.checks, run.allocations);
    }
    let shown: Vec<&str> = directives(given, "shows").collect();
    let is_shown = |line: &&str| shown.is_empty() || shown.iter().any(|text| line.contains(text));
    expected.extend(format!("{notes}{after}").split_inclusive('\n').filter(is_shown));
    format!("{given}{BEFORE_EXPECTED}{expected}")
}

#[test]
fn each_file_has_its_expected_text() {
    let mut failures = Vec::new();
    for (path, text) in files() {
        let cases = || text.split(BETWEEN_CASES).map(rewritten).collect::<Vec<_>>().join(BETWEEN_CASES);
        match panic::catch_unwind(cases) {
            Ok(actual) if actual == text => {}
            Ok(actual) if *switches::UPDATE_EXPECTED => fs::write(path, actual).unwrap(),
            Ok(actual) => {
                let same = text.lines().zip(actual.lines()).take_while(|(old, new)| old == new).count();
                failures.push(format!("{}:{} is now {:?}", path.display(), same + 1, actual.lines().nth(same)));
            }
            Err(_) => failures.push(format!("{} fails, as shown above", path.display())),
        }
    }
    assert!(failures.is_empty(), "UPDATE_EXPECTED=1 rewrites the expected texts:\n{}", failures.join("\n"));
}

#[test]
fn each_transformation_has_a_file_in_which_it_fires() {
    let all: String = files().into_iter().map(|(_, text)| text).collect();
    let mut missing = counts(&Statistics::default());
    missing.retain(|(name, _)| !directives(&all, "fires").flat_map(str::split_whitespace).any(|fired| fired == name));
    // The lowering counts these.
    missing.retain(|(name, _)| name != "private_allocations");
    assert!(missing.is_empty(), "no file says `; fires:` of {missing:?}");
}
