//! Rewrites the PTX that ptxas, and so the driver, compiles to wrong code (seen with CUDA 13.0, for sm_90).
//!
//! | PTX | what ptxas makes of it |
//! |---|---|
//! | `abs` of an integer | takes the result to be non-negative, even for the least integer |
//! | `neg.s32` that feeds two `min` or `max` | fuses the three, and drops the negation |
//! | a counted loop | unrolls it as if its counter could not wrap |
//! | `st` of a register's low bits | converts the number to an integer, if a float instruction wrote the register |
//! | an entry's locals, aligned to 8 | stores a call's arguments 16 bytes at a time, in a frame that is not aligned for that |
//!
//! LLVM forms these instructions as late as instruction selection, so only the finished text shows them all. It has
//! already unrolled the loops that gain by it.

pub fn avoid(ptx: &str) -> String {
    let mut is_in_entry = false;
    let rewrite = |line: &str| {
        is_in_entry = line.starts_with(".visible .entry") || is_in_entry && !line.starts_with('}');
        is_in_entry.then(|| aligned_locals(line)).flatten().or_else(|| replacement(line)).unwrap_or_else(|| line.into())
    };
    ptx.split_inclusive('\n').map(rewrite).collect()
}

/// An entry's frame is then a multiple of 16 bytes, at no cost. Other functions would realign theirs at each call.
fn aligned_locals(line: &str) -> Option<String> {
    let (alignment, rest) = line.strip_prefix("\t.local .align ")?.split_once(' ')?;
    Some(format!("\t.local .align {} {rest}", alignment.parse::<u32>().ok()?.max(16)))
}

fn replacement(line: &str) -> Option<String> {
    if line.starts_with(".address_size") {
        return Some(format!("{line}.pragma \"nounroll\";\n"));
    }
    let (instruction, operands) = line.trim().split_once(';')?.0.split_once(char::is_whitespace)?;
    let (result, value) = operands.split_once(',').map(|(result, value)| (result.trim(), value.trim()))?;
    if instruction.starts_with("st.") {
        return store_of_narrowed(instruction, result, value);
    }
    let negate = |bits, into| format!("add.s{bits} {into}, {value}, -1; not.b{bits} {into}, {into};");
    if instruction == "neg.s32" {
        return Some(format!("\t{}\n", negate("32", result)));
    }
    let bits = instruction.strip_prefix("abs.s")?;
    let negated = negate(bits, "%negated");
    Some(format!("\t{{ .reg .b{bits} %negated; {negated} max.s{bits} {result}, {value}, %negated; }}\n"))
}

/// Narrows each wider register with an integer `cvt`, which costs no machine instruction. `values` is one operand, or a
/// vector's in braces.
fn store_of_narrowed(instruction: &str, address: &str, values: &str) -> Option<String> {
    let stored_bits: u32 = instruction.rsplit_once('.')?.1.get(1..)?.parse().ok()?;
    // A byte is stored from 16 bits, and no float has so few.
    let bits = stored_bits.max(16);
    let mut narrowing = String::new();
    let narrow = |(lane, value): (usize, &str)| match register_bits(value).filter(|&own| own > bits) {
        Some(own) => {
            narrowing += &format!(".reg .b{bits} %narrow{lane}; cvt.u{bits}.u{own} %narrow{lane}, {value}; ");
            format!("%narrow{lane}")
        }
        None => value.to_owned(),
    };
    let lanes: Vec<_> = values.trim_matches(['{', '}']).split(',').map(str::trim).enumerate().map(narrow).collect();
    let values = if values.starts_with('{') { format!("{{{}}}", lanes.join(", ")) } else { lanes.concat() };
    (!narrowing.is_empty()).then(|| format!("\t{{ {narrowing}{instruction} {address}, {values}; }}\n"))
}

/// For the registers that can hold a float, by the names that LLVM gives them.
fn register_bits(operand: &str) -> Option<u32> {
    match operand.trim_end_matches(|character: char| character.is_ascii_digit()) {
        "%r" => Some(32),
        "%rd" => Some(64),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_an_entry_has_its_locals_aligned_to_16() {
        let module = |entry: u32| {
            let function = ".func f()\n{\n\t.local .align 8 .b8 \t__local_depot1[24];\n}\n";
            format!(
                "{function}.visible .entry k()\n{{\n\t.local .align {entry} .b8 \t__local_depot0[440];\n}}\n{function}"
            )
        };
        assert_eq!(super::avoid(&module(8)), module(16));
        assert_eq!(super::avoid(&module(32)), module(32));
    }
}
