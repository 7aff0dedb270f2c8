//! The grammar of class names and descriptors (JVMS 4.2.1, 4.3).

const MAX_DIMENSIONS: usize = 255;

fn is_class_name(name: &str) -> bool {
    !name.is_empty() && !name.bytes().any(|byte| matches!(byte, b'.' | b';' | b'['))
}

/// What follows the field descriptor that the text starts with, and the class that it names.
fn split_field(text: &str) -> Option<(&str, Option<&str>)> {
    let element = text.trim_start_matches('[');
    if text.len() - element.len() > MAX_DIMENSIONS {
        return None;
    }
    match element.strip_prefix('L') {
        Some(rest) => {
            rest.split_once(';').filter(|(name, _)| is_class_name(name)).map(|(name, rest)| (rest, Some(name)))
        }
        None => element.strip_prefix(['B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z']).map(|rest| (rest, None)),
    }
}

pub(crate) fn is_field(text: &str) -> bool {
    matches!(split_field(text), Some(("", _)))
}

pub(crate) fn is_method(text: &str) -> bool {
    let mut rest = text.strip_prefix('(');
    while let Some(text) = rest {
        if let Some(result) = text.strip_prefix(')') {
            return result == "V" || is_field(result);
        }
        rest = split_field(text).map(|(rest, _)| rest);
    }
    false
}

/// Whether a class constant may hold it: a class name or an array's descriptor.
pub(crate) fn is_type_name(text: &str) -> bool {
    if text.starts_with('[') { is_field(text) } else { is_class_name(text) }
}

/// The classes in a descriptor of either kind.
pub(crate) fn classes(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (rest, class) = split_field(text.trim_start_matches(['(', ')']))?;
        text = rest;
        Some(class)
    })
    .flatten()
}

/// The field descriptor of each of a method's parameters.
pub(crate) fn parameters(method: &str) -> impl Iterator<Item = &str> {
    let mut text = method.trim_start_matches('(');
    std::iter::from_fn(move || {
        let parameter;
        (parameter, text) = text.split_at(text.len() - split_field(text)?.0.len());
        Some(parameter)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_well_formed_descriptors_pass() {
        for good in ["()V", "(I[[JLa/B;)[La/C;", "(La)b;)Z"] {
            assert!(is_method(good), "{good}");
        }
        for bad in ["", "(", "()", "(V)V", "()[V", "(L;)V", "(La.B;)V", "(La/B)V", "()II", "I"] {
            assert!(!is_method(bad), "{bad}");
        }
    }

    #[test]
    fn classes_are_found_under_arrays_and_in_results() {
        assert_eq!(classes("(I[[La/B;JLL;)La/C;").collect::<Vec<_>>(), ["a/B", "L", "a/C"]);
    }
}
