//! Links a position-independent x86-64 object into this process, with no linker and no file.
//!
//! The mapping holds the sections that are not writable, then a *link* for each symbol, and from the next page on the
//! writable sections. A link is the symbol's address, which serves as its entry in the global offset table, and a jump
//! through that address, which brings the C library within a call's 32-bit reach (x86-64 psABI, 4.4 and 5.2).

use crate::pages::PAGE_BYTES;
use crate::{Error, Result};
use kernel_image::abi::CpuEntry;
use memmap2::MmapMut;
use object::read::elf::{ElfFile64, ElfSymbol64, SectionHeader};
use object::{
    Architecture, LittleEndian, Object, ObjectKind, ObjectSection, ObjectSymbol, Relocation, RelocationFlags,
    RelocationTarget, SectionIndex, elf,
};
use std::collections::HashMap;

type File<'a> = ElfFile64<'a, LittleEndian>;

const LINK_BYTES: usize = 16;
/// `jmp [rip - 14]`: through the eight bytes before it.
const JUMP: [u8; 6] = [0xff, 0x25, 0xf2, 0xff, 0xff, 0xff];
const MAX_BYTES: usize = 1 << 30;

pub struct LoadedObject {
    entry: CpuEntry,
    _mapping: MmapMut,
}

impl LoadedObject {
    pub fn load(bytes: &[u8], entry: &str) -> Result<Self> {
        let file = File::parse(bytes).map_err(bad)?;
        if file.architecture() != Architecture::X86_64 || file.kind() != ObjectKind::Relocatable {
            return Err(bad("it is not an x86-64 object"));
        }
        let layout = Layout::of(&file)?;
        let mut linker = Linker { mapping: MmapMut::map_anon(layout.end.max(1)).map_err(bad)?, file: &file, layout };
        linker.fill_sections()?;

        let symbol = file.symbol_by_name(entry).filter(ObjectSymbol::is_definition);
        let address = linker.address_of(&symbol.ok_or_else(|| bad(format!("it has no entry {entry}")))?)?;
        let Linker { mut mapping, layout, .. } = linker;
        // SAFETY: the range is whole pages of the mapping, which is not written again.
        if unsafe { libc::mprotect(mapping.as_mut_ptr().cast(), layout.writable, libc::PROT_READ | libc::PROT_EXEC) }
            != 0
        {
            return Err(bad(format!("memory may not be executed: {}", std::io::Error::last_os_error())));
        }
        // SAFETY: an image's entry has this signature, and lives as long as the mapping.
        Ok(Self { entry: unsafe { std::mem::transmute::<usize, CpuEntry>(address) }, _mapping: mapping })
    }

    /// Valid while `self` lives.
    pub fn entry(&self) -> CpuEntry {
        self.entry
    }
}

/// Offsets in the mapping.
#[derive(Default)]
struct Layout {
    sections: HashMap<SectionIndex, usize>,
    links: usize,
    writable: usize,
    end: usize,
}

impl Layout {
    fn of(file: &File) -> Result<Self> {
        let mut layout = Self::default();
        layout.place_sections(file, false)?;
        layout.links = layout.reserve(file.elf_symbol_table().len() * LINK_BYTES, LINK_BYTES)?;
        layout.writable = layout.reserve(0, PAGE_BYTES)?;
        layout.place_sections(file, true)?;
        Ok(layout)
    }

    fn place_sections(&mut self, file: &File, writable: bool) -> Result<()> {
        for section in file.sections() {
            let flags = section.elf_section_header().sh_flags(LittleEndian);
            if flags.contains(elf::SHF_ALLOC) && flags.contains(elf::SHF_WRITE) == writable {
                let offset = self.reserve(section.size() as usize, section.align().max(1) as usize)?;
                self.sections.insert(section.index(), offset);
            }
        }
        Ok(())
    }

    fn reserve(&mut self, bytes: usize, alignment: usize) -> Result<usize> {
        if alignment > PAGE_BYTES || bytes.saturating_add(self.end) > MAX_BYTES {
            return Err(bad("a section is too large, or aligned to more than a page"));
        }
        let offset = self.end.next_multiple_of(alignment);
        self.end = offset + bytes;
        Ok(offset)
    }
}

struct Linker<'a> {
    file: &'a File<'a>,
    layout: Layout,
    mapping: MmapMut,
}

impl Linker<'_> {
    fn fill_sections(&mut self) -> Result<()> {
        for section in self.file.sections() {
            let Some(&start) = self.layout.sections.get(&section.index()) else { continue };
            self.write(start, section.data().map_err(bad)?)?;
            for (offset, relocation) in section.relocations() {
                self.relocate(start.saturating_add(offset as usize), &relocation)?;
            }
        }
        Ok(())
    }

    fn relocate(&mut self, offset: usize, relocation: &Relocation) -> Result<()> {
        let (RelocationTarget::Symbol(index), RelocationFlags::Elf { r_type }) =
            (relocation.target(), relocation.flags())
        else {
            return Err(bad("a relocation has no symbol"));
        };
        let symbol = self.file.symbol_by_index(index).map_err(bad)?;
        let address = self.address_of(&symbol)?;
        let link = self.layout.links + index.0 * LINK_BYTES;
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
        if let Some(start) = symbol.section_index().and_then(|index| self.layout.sections.get(&index)) {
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

fn bad(cause: impl ToString) -> Error {
    Error::BadCode(cause.to_string())
}
