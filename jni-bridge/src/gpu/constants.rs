//! Writes the numbers that a launch passes into its kernel's PTX, for the driver to fold.

/// The words by their place among an entry's parameters. The entries still take them all, so a load that this does not
/// recognise stays right. Also gives the number of loads that it replaced.
pub fn write_into(ptx: &str, entries: &[&str], words: &[Option<u64>]) -> (String, usize) {
    let mut written = 0;
    let line =
        |line: &str| replacement(line, entries, words).inspect(|_| written += 1).unwrap_or_else(|| line.to_owned());
    (ptx.split_inclusive('\n').map(line).collect(), written)
}

fn replacement(line: &str, entries: &[&str], words: &[Option<u64>]) -> Option<String> {
    let (bits, operands) = line.trim().strip_prefix("ld.param.b")?.strip_suffix("];")?.split_once(' ')?;
    let (register, parameter) = operands.trim().split_once(", [")?;
    let (_, place) = parameter.rsplit_once("_param_").filter(|(owner, _)| entries.contains(owner))?;
    let word = (*words.get(place.parse::<usize>().ok()?)?)?;
    match bits {
        "32" => Some(format!("\tmov.b32 {register}, {:#x};\n", word as u32)),
        "64" => Some(format!("\tmov.b64 {register}, {word:#x};\n")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::write_into;

    fn written(line: &str) -> (String, usize) {
        write_into(line, &["kernel"], &[None, Some(0xffff_fffe)])
    }

    #[test]
    fn a_known_parameter_becomes_its_number() {
        assert_eq!(written("\tld.param.b32 \t%r1, [kernel_param_1];\n"), ("\tmov.b32 %r1, 0xfffffffe;\n".into(), 1));
        assert_eq!(written("\tld.param.b64 \t%rd1, [kernel_param_1];\n"), ("\tmov.b64 %rd1, 0xfffffffe;\n".into(), 1));
    }

    #[test]
    fn other_loads_stay() {
        for source in ["kernel_param_0", "kernel_param_2", "kernel_param_1+4", "callee_param_1", "retval0"] {
            let line = format!("\tld.param.b32 \t%r1, [{source}];\n");
            assert_eq!(written(&line), (line, 0));
        }
    }
}
