//! Replaces PTX's integer `abs`, whose result ptxas takes to be non-negative even for the least integer.
//!
//! LLVM forms the instruction from any code that computes an absolute value, and as late as instruction selection, so
//! only the finished text shows them all.

pub fn rewrite(ptx: &str) -> String {
    ptx.split_inclusive('\n').map(|line| replacement(line).unwrap_or_else(|| line.to_owned())).collect()
}

fn replacement(line: &str) -> Option<String> {
    let (bits, operands) = line.trim().strip_prefix("abs.s")?.strip_suffix(';')?.split_once(char::is_whitespace)?;
    let (result, value) = operands.split_once(',').map(|(result, value)| (result.trim(), value.trim()))?;
    Some(format!(
        "\t{{ .reg .s{bits} %negated; neg.s{bits} %negated, {value}; max.s{bits} {result}, {value}, %negated; }}\n"
    ))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_integer_abs_is_replaced() {
        let rewritten = super::rewrite("\tabs.s64 \t%rd2, %rd1;\n\tabs.f32 \t%r2, %r1;\n");
        assert_eq!(
            rewritten,
            "\t{ .reg .s64 %negated; neg.s64 %negated, %rd1; max.s64 %rd2, %rd1, %negated; }\n\tabs.f32 \t%r2, %r1;\n"
        );
    }
}
