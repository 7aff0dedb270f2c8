//! How often each transformation fired.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub calls_inlined: u32,
}
