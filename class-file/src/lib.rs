//! Reads class files and fingerprints their members.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    OverLimit(String),
}

pub fn fingerprint(_bytes: &[u8], _methods: &[String]) -> Result<u64, Error> {
    unimplemented!()
}
