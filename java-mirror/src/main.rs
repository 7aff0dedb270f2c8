//! Writes the generated Java sources into the folder that its argument names.

fn main() -> std::io::Result<()> {
    java_mirror::write_java(std::env::args_os().nth(1).expect("a folder is named").as_ref())
}
