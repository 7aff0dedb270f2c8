//! Reads and writes the kernel images of jars and folders.
//!
//! Output is written under a temporary name and then renamed, so a failure leaves nothing half written. Its bytes
//! depend on the input's contents alone.

mod folder;
pub mod jar;

use crate::report::{Failure, InFile};
use kernel_image::{FORMAT_VERSION, Image, RESOURCE_FOLDER, RESOURCE_SUFFIX, VERSION_BYTES, format_version};
use std::fs::Permissions;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

const MAX_IMAGE_BYTES: usize = 1 << 30;

/// An entry's name within a jar, and its bytes.
pub type Resource = (String, Vec<u8>);

fn is_image(entry_name: &[u8]) -> bool {
    entry_name.starts_with(RESOURCE_FOLDER.as_bytes()) && entry_name.ends_with(RESOURCE_SUFFIX.as_bytes())
}

/// An image that has not been decoded, or the start of one.
pub struct Stored {
    /// Within its jar or folder.
    pub name: String,
    /// For messages.
    pub file: PathBuf,
    pub bytes: Vec<u8>,
}

/// In the order of their holders' names.
pub fn read(input: &Path) -> Result<Vec<Stored>, Failure> {
    read_up_to(input, u64::MAX)
}

fn read_up_to(input: &Path, bytes: u64) -> Result<Vec<Stored>, Failure> {
    let mut images = if input.is_dir() { folder::read(input, bytes)? } else { jar::read(input, bytes)? };
    images
        .sort_by(|left, right| left.name.strip_suffix(RESOURCE_SUFFIX).cmp(&right.name.strip_suffix(RESOURCE_SUFFIX)));
    Ok(images)
}

pub struct Format {
    /// The image's, within its jar or folder.
    pub name: String,
    pub version: u32,
}

impl Format {
    pub fn is_older(&self) -> bool {
        self.version < FORMAT_VERSION
    }

    /// None for an image that was migrated from a library.
    pub fn holder(&self) -> Option<&str> {
        self.name.strip_prefix(RESOURCE_FOLDER)?.strip_suffix(RESOURCE_SUFFIX).filter(|name| !name.contains('/'))
    }
}

/// Passes over a file that does not start as an image does.
pub fn formats(input: &Path) -> Result<Vec<Format>, Failure> {
    let format = |Stored { name, bytes, .. }| Some(Format { name, version: format_version(&bytes).ok()? });
    Ok(read_up_to(input, VERSION_BYTES as u64)?.into_iter().filter_map(format).collect())
}

fn read_limited(reader: impl Read, file: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    if reader.take(MAX_IMAGE_BYTES as u64 + 1).read_to_end(&mut bytes).in_file(file)? > MAX_IMAGE_BYTES {
        return Err(format!("it is larger than the limit of {} MiB", MAX_IMAGE_BYTES >> 20)).in_file(file);
    }
    Ok(bytes)
}

pub fn resources(images: &[Image]) -> Vec<Resource> {
    images.iter().map(|image| (kernel_image::resource_name(&image.holder), image.to_bytes())).collect()
}

/// Makes the output the input with these images in place of any that it had. A folder gets only the images.
pub fn write(input: &Path, images: &[Resource], output: &Path) -> Result<(), Failure> {
    if output.is_dir() { folder::write(images, output) } else { jar::write(input, images, output) }
}

/// A file that can be renamed to the destination, and is deleted if it is not.
fn temporary_beside(destination: &Path, mode: u32) -> Result<NamedTempFile, Failure> {
    let folder = Path::new(".").join(destination.parent().unwrap_or(destination));
    if !folder.is_dir() {
        return Err("its folder does not exist").in_file(destination);
    }
    let mut builder = tempfile::Builder::new();
    builder.prefix(".sassafras-").permissions(Permissions::from_mode(mode)).tempfile_in(folder).in_file(destination)
}
