//! Reads class files and fingerprints their members.
