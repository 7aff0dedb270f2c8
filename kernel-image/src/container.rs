//! The file that holds an [`Image`].
//!
//! | bytes | little-endian |
//! |---|---|
//! | 8 | `SASSAFRS` |
//! | 4 | the format version; what follows may differ between versions |
//! | 4 | the CRC-32 of all after it |
//! | 8 | the file's length |
//! | rest | sections, each a length of 8 bytes and then CBOR: the [`Contents`], then each [`Kernel`] |
//!
//! A launch needs one kernel of many, so a [`StoredImage`] decodes only the sections that it is asked for.

use crate::{Image, Kernel, Operation, Type};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const FORMAT_VERSION: u32 = 2;

/// The folder of a jar that holds the images.
pub const RESOURCE_FOLDER: &str = "META-INF/sassafras/";
pub const RESOURCE_SUFFIX: &str = ".kernels";

const MAGIC: &[u8; 8] = b"SASSAFRS";
const CHECKSUM_AT: usize = 12;
const LENGTH_AT: usize = 16;
const SECTIONS_AT: usize = 24;

/// Where the image of a class lies in a jar. Each class has its own, so merging jars loses none.
pub fn resource_name(holder: &str) -> String {
    format!("{RESOURCE_FOLDER}{holder}{RESOURCE_SUFFIX}")
}

/// Where the image of a library's class lies in a program's jar, if the library's own has an older format.
pub fn migrated_resource_name(holder: &str) -> String {
    resource_name(&format!("migrated/{holder}"))
}

/// How many bytes at the start of an image tell its format.
pub const VERSION_BYTES: usize = CHECKSUM_AT;

pub fn format_version(bytes: &[u8]) -> Result<u32, ImageError> {
    if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
        return Err(ImageError::NotAnImage);
    }
    match u32::from_le_bytes(field(bytes, MAGIC.len())?) {
        0 => Err(corrupt("it has no version")),
        version => Ok(version),
    }
}

/// The name and the operation of each kernel in an image of an older format, which is all that is read of one.
pub fn older_kernels(bytes: &[u8]) -> Result<Vec<(String, Operation)>, ImageError> {
    #[derive(Deserialize)]
    struct Contents {
        entries: Vec<Entry>,
    }
    #[derive(Deserialize)]
    struct Entry {
        name: String,
        operation: Operation,
    }
    let contents: Contents = decode(take_section(&mut checked_sections(bytes)?)?)?;
    Ok(contents.entries.into_iter().map(|entry| (entry.name, entry.operation)).collect())
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImageError {
    #[error("not a kernel image")]
    NotAnImage,
    #[error("the kernel image is truncated")]
    Truncated,
    #[error("the kernel image is corrupt: {0}")]
    Corrupt(String),
    #[error("the kernel image has format version {0}, and this release reads up to {FORMAT_VERSION}: update Sassafras")]
    Newer(u32),
    /// Code in format 1 may give wrong results, so it never runs: the class files beside it are compiled again.
    #[error(
        "the kernel image has format version {0}, from an earlier release, and must be compiled again. Run \
         `sassafras compile app.jar -o app.jar`, with any libraries in --class-path, or build with this release's \
         plugin, or put sassafras.jar on the class path to compile at launch"
    )]
    Older(u32),
    #[error("the kernel image has no kernel {0}")]
    NoSuchKernel(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    pub holder: String,
    pub entries: Vec<Entry>,
}

/// Enough of a kernel to choose it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub operation: Operation,
    pub subjects: Vec<Type>,
}

/// A file whose checksum holds, with its kernels still encoded.
#[derive(Debug)]
pub struct StoredImage<'a> {
    contents: Contents,
    kernels: Vec<&'a [u8]>,
}

impl<'a> StoredImage<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, ImageError> {
        let mut rest = match format_version(bytes)? {
            FORMAT_VERSION => checked_sections(bytes)?,
            older @ ..FORMAT_VERSION => return Err(ImageError::Older(older)),
            newer => return Err(ImageError::Newer(newer)),
        };
        let contents: Contents = decode(take_section(&mut rest)?)?;
        let kernels = contents.entries.iter().map(|_| take_section(&mut rest)).collect::<Result<_, _>>()?;
        Ok(Self { contents, kernels })
    }

    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    pub fn kernel(&self, index: usize) -> Result<Kernel, ImageError> {
        decode(self.kernels.get(index).ok_or(ImageError::NoSuchKernel(index))?)
    }
}

impl Image {
    pub fn to_bytes(&self) -> Vec<u8> {
        let entries = self.kernels.iter().map(|kernel| Entry {
            name: kernel.name.clone(),
            operation: kernel.operation,
            subjects: kernel.subjects.iter().map(|&subject| kernel.types[subject as usize].clone()).collect(),
        });
        let mut bytes = [MAGIC.as_slice(), &FORMAT_VERSION.to_le_bytes()].concat();
        bytes.resize(SECTIONS_AT, 0);
        push_section(&mut bytes, &Contents { holder: self.holder.clone(), entries: entries.collect() });
        for kernel in &self.kernels {
            push_section(&mut bytes, kernel);
        }
        let length = bytes.len() as u64;
        bytes[LENGTH_AT..SECTIONS_AT].copy_from_slice(&length.to_le_bytes());
        let checksum = crc32fast::hash(&bytes[LENGTH_AT..]);
        bytes[CHECKSUM_AT..LENGTH_AT].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ImageError> {
        let stored = StoredImage::open(bytes)?;
        let kernels = stored.kernels.iter().map(|section| decode(section)).collect::<Result<_, _>>()?;
        Ok(Self { holder: stored.contents.holder, kernels })
    }
}

fn push_section(bytes: &mut Vec<u8>, value: &impl Serialize) {
    let mut section = Vec::new();
    ciborium::into_writer(value, &mut section).expect("plain data can be written to memory");
    bytes.extend((section.len() as u64).to_le_bytes());
    bytes.extend(section);
}

/// Checks the length and the checksum, and returns what follows the header.
fn checked_sections(bytes: &[u8]) -> Result<&[u8], ImageError> {
    if u64::from_le_bytes(field(bytes, LENGTH_AT)?) > bytes.len() as u64 {
        return Err(ImageError::Truncated);
    }
    if u32::from_le_bytes(field(bytes, CHECKSUM_AT)?) != crc32fast::hash(&bytes[LENGTH_AT..]) {
        return Err(corrupt("its checksum does not match; was it filtered as text?"));
    }
    Ok(&bytes[SECTIONS_AT..])
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> Result<[u8; N], ImageError> {
    bytes.get(at..).and_then(<[u8]>::first_chunk).copied().ok_or(ImageError::Truncated)
}

fn take_section<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8], ImageError> {
    let section;
    (section, *rest) = rest
        .split_first_chunk()
        .and_then(|(length, after)| after.split_at_checked(u64::from_le_bytes(*length) as usize))
        .ok_or_else(|| corrupt("a section runs past the end"))?;
    Ok(section)
}

fn decode<T: DeserializeOwned>(section: &[u8]) -> Result<T, ImageError> {
    ciborium::from_reader(section).map_err(|error| ImageError::Corrupt(error.to_string()))
}

fn corrupt(cause: &str) -> ImageError {
    ImageError::Corrupt(cause.to_owned())
}
