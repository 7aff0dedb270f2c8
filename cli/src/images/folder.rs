//! The images in a folder of classes or resources.

use super::{Resource, Stored, is_image, read_limited, temporary_beside};
use crate::report::{Failure, InFile};
use kernel_image::RESOURCE_FOLDER;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub(super) const FILE_MODE: u32 = 0o666;

/// Everything below a folder, in order, each under the name that it would have in a jar: a folder's ends in a slash.
pub(super) fn entries(root: &Path, below: &str) -> Result<Vec<(String, PathBuf)>, Failure> {
    let mut entries = Vec::new();
    for entry in WalkDir::new(root.join(below)).min_depth(1).follow_links(true).sort_by_file_name() {
        let entry = entry.in_file(root)?;
        let name = entry.path().strip_prefix(root).ok().and_then(Path::to_str);
        let name = name.ok_or("its name is not UTF-8, so no jar can hold it").in_file(entry.path())?;
        match entry.file_type() {
            kind if kind.is_dir() => entries.push((format!("{name}/"), entry.into_path())),
            kind if kind.is_file() => entries.push((name.to_owned(), entry.into_path())),
            _ => return Err("it is neither a file nor a folder").in_file(entry.path()),
        }
    }
    Ok(entries)
}

fn image_files(root: &Path) -> Result<Vec<(String, PathBuf)>, Failure> {
    if !root.join(RESOURCE_FOLDER).is_dir() {
        return Ok(Vec::new());
    }
    Ok(entries(root, RESOURCE_FOLDER)?.into_iter().filter(|(name, _)| is_image(name.as_bytes())).collect())
}

pub(super) fn read(root: &Path, most_bytes: u64) -> Result<Vec<Stored>, Failure> {
    let read = |(name, file): (String, PathBuf)| {
        let bytes = read_limited(File::open(&file).in_file(&file)?.take(most_bytes), &file)?;
        Ok(Stored { name, file, bytes })
    };
    image_files(root)?.into_iter().map(read).collect()
}

pub(super) fn write(resources: &[Resource], root: &Path) -> Result<(), Failure> {
    let mut obsolete: Vec<_> = image_files(root)?.into_iter().map(|(_, file)| file).collect();
    let mut staged = Vec::new();
    for (name, bytes) in resources {
        let destination = root.join(name);
        fs::create_dir_all(destination.parent().unwrap_or(root)).in_file(&destination)?;
        let mut file = temporary_beside(&destination, FILE_MODE)?;
        file.as_file_mut().write_all(bytes).in_file(&destination)?;
        obsolete.retain(|old| *old != destination);
        staged.push((file.into_temp_path(), destination));
    }
    for (file, destination) in staged {
        file.persist(&destination).in_file(&destination)?;
    }
    obsolete.iter().try_for_each(|file| fs::remove_file(file).in_file(file))
}
