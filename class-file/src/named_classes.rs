//! The classes that a class file names in the ways by which a program tells a library what to make by reflection.

use crate::{ClassFile, Constant, Instruction, Result};

impl ClassFile {
    /// Those of its class literals and, if it is anonymous as a type token is, its superclass's type arguments.
    pub fn classes_as_values(&self) -> Result<Vec<&str>> {
        let mut classes = Vec::new();
        for method in &self.methods {
            for instruction in self.code(method)?.iter().flat_map(|code| &code.instructions) {
                if let Instruction::Constant(Constant::Class(name)) = *instruction {
                    classes.extend(if name.starts_with('[') { classes_in(name).next() } else { Some(name) });
                }
            }
        }
        if self.simple_name()?.is_empty() {
            for mut reader in self.pool.attributes(&self.attributes, "Signature") {
                classes.extend(classes_in(self.pool.text(reader.u16()?)?).skip(1));
            }
        }
        Ok(classes)
    }

    /// Those in the types of its fields, with their type arguments.
    pub fn classes_of_fields(&self) -> Result<Vec<&str>> {
        let mut classes = Vec::new();
        for field in &self.fields {
            let signature = self.pool.attributes(&field.attributes, "Signature").next();
            let text = signature.map(|mut reader| self.pool.text(reader.u16()?)).transpose()?;
            classes.extend(classes_in(text.unwrap_or(&field.descriptor)));
        }
        Ok(classes)
    }
}

/// JVMS 4.7.9.1. It may miss one that follows an array of numbers.
fn classes_in(signature: &str) -> impl Iterator<Item = &str> {
    signature.split([';', '<', '>']).filter_map(|part| part.trim_start_matches(['[', '+', '-', '*']).strip_prefix('L'))
}

#[cfg(test)]
mod tests {
    #[test]
    fn classes_are_found_among_type_arguments() {
        let found: Vec<_> = super::classes_in("La/Map<+La/Key;[La/List<TT;>;>;").collect();
        assert_eq!(found, ["a/Map", "a/Key", "a/List"]);
    }
}
