//! The images in a jar. Writing one copies every other entry as it is, without unpacking it.

use super::{Resource, decode, folder, is_image, temporary_beside};
use crate::report::{Failure, InFile};
use kernel_image::Image;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipArchive, ZipWriter};

type Archive = ZipArchive<BufReader<File>>;
type Writer<'f> = ZipWriter<BufWriter<&'f File>>;

/// `JarInputStream` looks for the manifest only at the start.
const FIRST_ENTRIES: [&str; 2] = ["META-INF/", "META-INF/MANIFEST.MF"];

fn open(jar: &Path) -> Result<Archive, Failure> {
    let file = BufReader::new(File::open(jar).in_file(jar)?);
    ZipArchive::new(file).map_err(|cause| format!("not a valid jar: {cause}")).in_file(jar)
}

fn entry_path(jar: &Path, name: &[u8]) -> PathBuf {
    format!("{}!/{}", jar.display(), String::from_utf8_lossy(name)).into()
}

pub(super) fn read(jar: &Path) -> Result<Vec<Image>, Failure> {
    let mut archive = open(jar)?;
    let images = archive.file_names_raw().enumerate().filter(|(_, name)| is_image(name));
    let images: Vec<_> = images.map(|(index, name)| (index, entry_path(jar, name))).collect();
    images.iter().map(|(index, file)| decode(archive.by_index(*index).in_file(file)?, file)).collect()
}

pub(super) fn write(input: &Path, resources: &[Resource], output: &Path) -> Result<(), Failure> {
    // Renaming must replace what a link points to, and must never replace a device such as /dev/null.
    let destination = output.canonicalize().unwrap_or_else(|_| output.to_owned());
    if destination.exists() && !destination.is_file() {
        return Err("it is neither a file nor a folder").in_file(output);
    }
    let contents = Contents::of(input, &destination)?;
    let mode = match contents {
        // A jar with a launch script in front stays executable.
        Contents::Jar(_) => folder::FILE_MODE | fs::metadata(input).in_file(input)?.permissions().mode() & 0o111,
        Contents::Files(_) => folder::FILE_MODE,
    };
    let file = temporary_beside(&destination, mode)?;
    let writer = match contents {
        Contents::Jar(archive) => copy_archive(archive, input, file.as_file(), output)?,
        Contents::Files(entries) => pack_files(&entries, file.as_file(), output)?,
    };
    finish(writer, resources).in_file(output)?;
    file.persist(&destination).map(drop).in_file(output)
}

enum Contents {
    Jar(Archive),
    /// Each with its entry's name.
    Files(Vec<(String, PathBuf)>),
}

impl Contents {
    fn of(input: &Path, destination: &Path) -> Result<Contents, Failure> {
        if !input.is_dir() {
            return open(input).map(Contents::Jar);
        }
        let mut entries = folder::entries(&input.canonicalize().in_file(input)?, "")?;
        entries.retain(|(name, file)| !is_image(name.as_bytes()) && file != destination);
        entries.sort_by_key(|(name, _)| !FIRST_ENTRIES.contains(&name.as_str()));
        Ok(Contents::Files(entries))
    }
}

fn options() -> SimpleFileOptions {
    SimpleFileOptions::default().last_modified_time(DateTime::default())
}

fn copy_archive<'f>(mut archive: Archive, input: &Path, to: &'f File, output: &Path) -> Result<Writer<'f>, Failure> {
    let mut launch_script_bytes = archive.central_directory_start();
    for index in 0..archive.len() {
        launch_script_bytes = launch_script_bytes.min(archive.by_index_raw(index).in_file(input)?.header_start());
    }
    let mut to = BufWriter::new(to);
    io::copy(&mut File::open(input).in_file(input)?.take(launch_script_bytes), &mut to).in_file(output)?;

    let mut writer = ZipWriter::new(to);
    writer.set_raw_comment(archive.comment().into()).in_file(output)?;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).in_file(input)?;
        if !is_image(entry.name_raw()) {
            writer.raw_copy_file(entry).in_file(output)?;
        }
    }
    Ok(writer)
}

fn pack_files<'f>(entries: &[(String, PathBuf)], to: &'f File, output: &Path) -> Result<Writer<'f>, Failure> {
    /// Below 4 GiB by more than deflating can add.
    const NEEDS_ZIP64: u64 = 3 << 30;
    let mut writer = ZipWriter::new(BufWriter::new(to));
    for (name, path) in entries {
        if name.ends_with('/') {
            writer.add_directory(name, options()).in_file(output)?;
            continue;
        }
        let mut file = File::open(path).in_file(path)?;
        let is_large = file.metadata().in_file(path)?.len() >= NEEDS_ZIP64;
        writer.start_file(name, options().large_file(is_large)).in_file(output)?;
        io::copy(&mut file, &mut writer).in_file(output)?;
    }
    Ok(writer)
}

fn finish(mut writer: Writer, resources: &[Resource]) -> ZipResult<()> {
    for (name, bytes) in resources {
        writer.start_file(name, options())?;
        writer.write_all(bytes)?;
    }
    Ok(writer.finish()?.flush()?)
}
