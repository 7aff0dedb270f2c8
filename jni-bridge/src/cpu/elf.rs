//! Links a position-independent x86-64 object into this process, with no linker and no file.
//!
//! The mapping holds the object as it is, and then a *link* for each symbol: its address, which serves as its entry in
//! the global offset table, and a jump through that address, which brings the C library within a call's 32-bit reach
//! (x86-64 psABI, 4.4 and 5.2). A kernel has no variables of its own, so none of it stays writable.

use crate::{Error, Result};
use kernel_image::abi::CpuEntry;
use memmap2::{Mmap, MmapMut};
use object::read::elf::{ElfFile64, ElfSection64, ElfSymbol64, SectionHeader};
use object::{
    Architecture, LittleEndian, Object, ObjectKind, ObjectSection, ObjectSymbol, Relocation, RelocationFlags,
    RelocationTarget, elf,
};

const LINK_BYTES: usize = 16;
/// `jmp [rip - 14]`: through the eight bytes before it.
const JUMP: [u8; 6] = [0xff, 0x25, 0xf2, 0xff, 0xff, 0xff];

pub struct LoadedObject {
    entry: CpuEntry,
    _mapping: Mmap,
}

impl LoadedObject {
    pub fn load(bytes: &[u8], entry: &str) -> Result<Self> {
        let file = ElfFile64::parse(bytes).map_err(bad)?;
        if file.architecture() != Architecture::X86_64 || file.kind() != ObjectKind::Relocatable {
            return Err(bad("it is not an x86-64 object"));
        }
        let links = bytes.len().next_multiple_of(LINK_BYTES);
        let mapping = MmapMut::map_anon(links + file.elf_symbol_table().len() * LINK_BYTES).map_err(bad)?;
        let mut linker = Linker { file: &file, mapping, links };
        linker.write(0, bytes)?;
        for section in file.sections() {
            if section.elf_section_header().sh_flags(LittleEndian).contains(elf::SHF_ALLOC) {
                for (offset, relocation) in section.relocations() {
                    linker.relocate(start_of(&section)?.saturating_add(offset as usize), &relocation)?;
                }
            }
        }
        let symbol = file.symbol_by_name(entry).filter(ObjectSymbol::is_definition);
        let address = linker.address_of(&symbol.ok_or_else(|| bad(format!("it has no entry {entry}")))?)?;
        let mapping =
            linker.mapping.make_exec().map_err(|error| bad(format!("memory may not be executed: {error}")))?;
        // SAFETY: an image's entry has this signature, and lives as long as the mapping.
        Ok(Self { entry: unsafe { std::mem::transmute::<usize, CpuEntry>(address) }, _mapping: mapping })
    }

    /// Valid while `self` lives.
    pub fn entry(&self) -> CpuEntry {
        self.entry
    }
}

struct Linker<'a> {
    file: &'a ElfFile64<'a, LittleEndian>,
    mapping: MmapMut,
    /// The offset of the first link.
    links: usize,
}

impl Linker<'_> {
    fn relocate(&mut self, offset: usize, relocation: &Relocation) -> Result<()> {
        let (RelocationTarget::Symbol(index), RelocationFlags::Elf { r_type }) =
            (relocation.target(), relocation.flags())
        else {
            return Err(bad("a relocation has no symbol"));
        };
        let symbol = self.file.symbol_by_index(index).map_err(bad)?;
        let address = self.address_of(&symbol)?;
        let link = self.links + index.0 * LINK_BYTES;
        self.write(link, &address.to_le_bytes())?;
        self.write(link + 8, &JUMP)?;

        let base = self.mapping.as_ptr() as usize;
        let target = match r_type {
            elf::R_X86_64_64 => {
                return self.write(offset, &address.wrapping_add_signed(relocation.addend() as isize).to_le_bytes());
            }
            elf::R_X86_64_PLT32 if symbol.is_undefined() => base + link + 8,
            elf::R_X86_64_PLT32 | elf::R_X86_64_PC32 => address,
            elf::R_X86_64_GOTPCREL | elf::R_X86_64_GOTPCRELX | elf::R_X86_64_REX_GOTPCRELX => base + link,
            other => return Err(bad(format!("it has a relocation of type {other:?}"))),
        };
        let distance = target as i128 + i128::from(relocation.addend()) - base as i128 - offset as i128;
        self.write(offset, &i32::try_from(distance).map_err(|_| bad("a symbol is out of reach"))?.to_le_bytes())
    }

    fn address_of(&self, symbol: &ElfSymbol64<LittleEndian>) -> Result<usize> {
        if let Some(index) = symbol.section_index() {
            let start = start_of(&self.file.section_by_index(index).map_err(bad)?)?;
            return Ok((self.mapping.as_ptr() as usize + start).wrapping_add(symbol.address() as usize));
        }
        match symbol.name().map_err(bad)? {
            "memcpy" => Ok(libc::memcpy as *const () as usize),
            "memmove" => Ok(libc::memmove as *const () as usize),
            "memset" => Ok(libc::memset as *const () as usize),
            other => Err(bad(format!("it needs the symbol {other}"))),
        }
    }

    fn write(&mut self, offset: usize, bytes: &[u8]) -> Result<()> {
        let target = self.mapping.get_mut(offset..).and_then(|rest| rest.get_mut(..bytes.len()));
        target.ok_or_else(|| bad("a relocation lies outside it"))?.copy_from_slice(bytes);
        Ok(())
    }
}

/// The section's offset in the object, and so in the mapping.
fn start_of(section: &ElfSection64<LittleEndian>) -> Result<usize> {
    let name = section.name().map_err(bad)?;
    // That section is written only by relocations.
    let is_constant = !section.elf_section_header().sh_flags(LittleEndian).contains(elf::SHF_WRITE)
        || name.starts_with(".data.rel.ro");
    match section.file_range() {
        Some((start, _)) if is_constant && start.is_multiple_of(section.align().max(1)) => Ok(start as usize),
        _ => Err(bad(format!("its section {name} is writable or not aligned"))),
    }
}

fn bad(cause: impl ToString) -> Error {
    Error::BadCode(cause.to_string())
}
