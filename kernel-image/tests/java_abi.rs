//! Keeps `Abi.java` equal to what `abi.rs` defines. `UPDATE_EXPECTED=1 cargo test -p kernel-image` rewrites it.

use kernel_image::abi;
use std::fmt::Write;

const JAVA_FILE: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../java-api/src/main/java/dev/sassafras/internal/jni/Abi.java");

const OPENING: &str = "\
// Generated from kernel-image/src/abi.rs by kernel-image/tests/java_abi.rs.
package dev.sassafras.internal.jni;

import java.util.List;

/** The memory layout that compiled code and the run time share. */
public final class Abi {
";

const CLOSING: &str = "
    /** A field that a {@code Class} object has on a device. */
    public record ClassField(String name, String descriptor) {}

    private Abi() {}
}
";

fn render() -> Result<String, std::fmt::Error> {
    let mut java = OPENING.to_owned();
    for (name, value, comment) in abi::CONSTANTS {
        match comment {
            [] => {}
            [line] if line.len() <= 110 => writeln!(java, "    /**{line} */")?,
            lines => writeln!(java, "    /**\n     *{}\n     */", lines.join("\n     *"))?,
        }
        writeln!(java, "    public static final int {name} = {value};\n")?;
    }
    let fields: Vec<_> = abi::CLASS_FIELDS
        .iter()
        .map(|(name, descriptor)| format!("            new ClassField({name:?}, {descriptor:?})"))
        .collect();
    writeln!(java, "    public static final List<ClassField> CLASS_FIELDS = List.of(\n{});", fields.join(",\n"))?;
    Ok(java + CLOSING)
}

#[test]
fn the_java_copy_is_current() {
    let expected = render().unwrap();
    if std::env::var_os("UPDATE_EXPECTED").is_some() {
        std::fs::write(JAVA_FILE, &expected).unwrap();
    }
    let actual = std::fs::read_to_string(JAVA_FILE).unwrap();
    assert!(actual == expected, "Abi.java is out of date: run `UPDATE_EXPECTED=1 cargo test -p kernel-image`");
}
