//! The images in a jar. Writing one copies every other entry as it is, without unpacking it.

use super::{Resource, Stored, folder, is_image, read_limited, temporary_beside};
use crate::report::{Failure, InFile};
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::{NamedTempFile, TempPath};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipArchive, ZipWriter};

type Archive = ZipArchive<BufReader<File>>;
/// In memory: on a file, it would seek for every entry, and print a message of its own when the disk is full.
type Writer = ZipWriter<Cursor<Vec<u8>>>;

/// A jar, and which of its entries to take.
pub type Selection<'p> = (&'p Path, fn(&str) -> bool);

/// `JarInputStream` looks for the manifest only at the start.
const FIRST_ENTRIES: [&str; 2] = ["META-INF/", "META-INF/MANIFEST.MF"];

fn open(jar: &Path) -> Result<Archive, Failure> {
    let file = BufReader::new(File::open(jar).in_file(jar)?);
    ZipArchive::new(file).map_err(|cause| format!("not a valid jar: {cause}")).in_file(jar)
}

fn entry_path(jar: &Path, name: &[u8]) -> PathBuf {
    format!("{}!/{}", jar.display(), String::from_utf8_lossy(name)).into()
}

pub(super) fn read(jar: &Path, most_bytes: u64) -> Result<Vec<Stored>, Failure> {
    let mut archive = open(jar)?;
    let images = entries(&archive, is_image);
    let read = |(index, name): (usize, String)| {
        let file = entry_path(jar, name.as_bytes());
        let bytes = read_limited(archive.by_index(index).in_file(&file)?.take(most_bytes), &file)?;
        Ok(Stored { name, file, bytes })
    };
    images.into_iter().map(read).collect()
}

fn entries(archive: &Archive, is_wanted: fn(&[u8]) -> bool) -> Vec<(usize, String)> {
    let wanted = archive.file_names_raw().enumerate().filter(|(_, name)| is_wanted(name));
    wanted.map(|(index, name)| (index, String::from_utf8_lossy(name).into_owned())).collect()
}

/// The libraries inside a Spring Boot jar that hold images: a name for messages, and a temporary copy.
pub fn nested_with_images(input: &Path) -> Result<Vec<(PathBuf, TempPath)>, Failure> {
    if input.is_dir() {
        return Ok(Vec::new());
    }
    let (mut archive, mut found) = (open(input)?, Vec::new());
    for (index, name) in entries(&archive, |name| name.starts_with(b"BOOT-INF/lib/") && name.ends_with(b".jar")) {
        let (file, mut bytes) = (entry_path(input, name.as_bytes()), Vec::new());
        archive.by_index(index).in_file(&file)?.read_to_end(&mut bytes).in_file(&file)?;
        if ZipArchive::new(Cursor::new(&bytes)).is_ok_and(|nested| nested.file_names_raw().any(is_image)) {
            let mut copy = NamedTempFile::new().in_file(&file)?;
            copy.write_all(&bytes).in_file(&file)?;
            found.push((file, copy.into_temp_path()));
        }
    }
    Ok(found)
}

pub(super) fn write(input: &Path, resources: &[Resource], output: &Path) -> Result<(), Failure> {
    let destination = destination(output)?;
    let (writer, execute_bits) = if input.is_dir() {
        (pack_folder(input, &destination)?, 0)
    } else {
        // A jar with a launch script in front stays executable.
        (
            copy_jar(open(input)?, input).in_file(input)?,
            fs::metadata(input).in_file(input)?.permissions().mode() & 0o111,
        )
    };
    save(writer, resources, output, &destination, execute_bits)
}

/// Writes the entries of several jars as one. The first entry of a name hides the later ones, and the given resources
/// hide them all.
pub fn merge(first: &[Resource], jars: &[Selection], images: &[Resource], output: &Path) -> Result<(), Failure> {
    let destination = destination(output)?;
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    add(&mut writer, first).in_file(output)?;
    let mut taken: HashSet<String> = first.iter().map(|(name, _)| name.clone()).collect();
    for &(jar, is_wanted) in jars {
        let mut archive = open(jar)?;
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).in_file(jar)?;
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            if is_wanted(&name) && !is_image(name.as_bytes()) && taken.insert(name) {
                writer.raw_copy_file(entry).in_file(jar)?;
            }
        }
    }
    save(writer, images, output, &destination, 0)
}

/// None if the jar has no such entry.
pub fn read_entry(jar: &Path, name: &str) -> Result<Option<Vec<u8>>, Failure> {
    let mut archive = open(jar)?;
    let Some(index) = archive.file_names_raw().position(|each| each.eq_ignore_ascii_case(name.as_bytes())) else {
        return Ok(None);
    };
    let file = entry_path(jar, name.as_bytes());
    read_limited(archive.by_index(index).in_file(&file)?, &file).map(Some)
}

/// Renaming must replace what a link points to, and must never replace a pipe or a device.
fn destination(output: &Path) -> Result<PathBuf, Failure> {
    let destination = output.canonicalize().unwrap_or_else(|_| output.to_owned());
    if destination.exists() && !destination.is_file() {
        return Err("it is not an ordinary file").in_file(output);
    }
    Ok(destination)
}

fn save(
    mut writer: Writer,
    resources: &[Resource],
    output: &Path,
    destination: &Path,
    execute_bits: u32,
) -> Result<(), Failure> {
    add(&mut writer, resources).in_file(output)?;
    let bytes = writer.finish().in_file(output)?.into_inner();
    let mut file = temporary_beside(destination, folder::FILE_MODE | execute_bits)?;
    file.as_file_mut().write_all(&bytes).in_file(output)?;
    file.persist(destination).map(drop).in_file(output)
}

fn options() -> SimpleFileOptions {
    SimpleFileOptions::default().last_modified_time(DateTime::default())
}

fn copy_jar(mut archive: Archive, jar: &Path) -> ZipResult<Writer> {
    let mut launch_script_bytes = archive.central_directory_start();
    for index in 0..archive.len() {
        launch_script_bytes = launch_script_bytes.min(archive.by_index_data(index)?.header_start());
    }
    let mut bytes = Cursor::new(Vec::new());
    io::copy(&mut File::open(jar)?.take(launch_script_bytes), &mut bytes)?;

    let mut writer = ZipWriter::new(bytes);
    writer.set_raw_comment(archive.comment().into())?;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        if !is_image(entry.name_raw()) {
            writer.raw_copy_file(entry)?;
        }
    }
    Ok(writer)
}

/// Leaves out the output, which may lie in the folder from an earlier run.
fn pack_folder(root: &Path, output: &Path) -> Result<Writer, Failure> {
    let mut entries = folder::entries(&root.canonicalize().in_file(root)?, "")?;
    entries.retain(|(name, file)| !is_image(name.as_bytes()) && file != output);
    entries.sort_by_key(|(name, _)| !FIRST_ENTRIES.contains(&name.as_str()));
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    entries.iter().try_for_each(|(name, path)| pack(&mut writer, name, path).in_file(path))?;
    Ok(writer)
}

fn pack(writer: &mut Writer, name: &str, path: &Path) -> ZipResult<()> {
    /// Below 4 GiB by more than deflating can add.
    const NEEDS_ZIP64: u64 = 3 << 30;
    if name.ends_with('/') {
        return writer.add_directory(name, options());
    }
    let mut file = File::open(path)?;
    writer.start_file(name, options().large_file(file.metadata()?.len() >= NEEDS_ZIP64))?;
    io::copy(&mut file, writer)?;
    Ok(())
}

fn add(writer: &mut Writer, resources: &[Resource]) -> ZipResult<()> {
    for (name, bytes) in resources {
        writer.start_file(name, options())?;
        writer.write_all(bytes)?;
    }
    Ok(())
}
