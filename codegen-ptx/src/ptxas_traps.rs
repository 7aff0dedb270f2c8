//! Rewrites the PTX that ptxas, and so the driver, compiles to wrong code (seen with CUDA 13.0, for sm_90).
//!
//! | PTX | what ptxas makes of it |
//! |---|---|
//! | `abs` of an integer | takes the result to be non-negative, even for the least integer |
//! | `neg.s32` that feeds two `min` or `max` | fuses the three, and drops the negation |
//! | a counted loop | unrolls it as if its counter could not wrap |
//!
//! LLVM forms these instructions as late as instruction selection, so only the finished text shows them all. It has
//! already unrolled the loops that gain by it.

pub fn avoid(ptx: &str) -> String {
    ptx.split_inclusive('\n').map(|line| replacement(line).unwrap_or_else(|| line.to_owned())).collect()
}

fn replacement(line: &str) -> Option<String> {
    if line.starts_with(".address_size") {
        return Some(format!("{line}.pragma \"nounroll\";\n"));
    }
    let (instruction, operands) = line.trim().strip_suffix(';')?.split_once(char::is_whitespace)?;
    let (result, value) = operands.split_once(',').map(|(result, value)| (result.trim(), value.trim()))?;
    let negate = |bits, into| format!("add.s{bits} {into}, {value}, -1; not.b{bits} {into}, {into};");
    if instruction == "neg.s32" {
        return Some(format!("\t{}\n", negate("32", result)));
    }
    let bits = instruction.strip_prefix("abs.s")?;
    let negated = negate(bits, "%negated");
    Some(format!("\t{{ .reg .b{bits} %negated; {negated} max.s{bits} {result}, {value}, %negated; }}\n"))
}

#[cfg(test)]
mod tests {
    use super::avoid;

    #[test]
    fn integer_abs_and_neg_are_replaced() {
        assert_eq!(avoid("\tneg.s32 \t%r2, %r1;\n"), "\tadd.s32 %r2, %r1, -1; not.b32 %r2, %r2;\n");
        assert!(avoid("\tabs.s64 \t%rd2, %rd1;\n").ends_with("max.s64 %rd2, %rd1, %negated; }\n"));
    }

    #[test]
    fn floats_are_left_alone() {
        let floats = "\tabs.f32 \t%r2, %r1;\n\tneg.f32 \t%r2, %r1;\n";
        assert_eq!(avoid(floats), floats);
    }

    #[test]
    fn the_whole_module_forbids_unrolling() {
        assert_eq!(avoid(".address_size 64\n"), ".address_size 64\n.pragma \"nounroll\";\n");
    }
}
