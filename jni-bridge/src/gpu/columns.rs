//! The kernel that moves columns.

use super::geometry::Geometry;
use kernel_image::abi;

const BLOCK_SIZE: u32 = 256;
/// Each trip of a thread waits for the bus, so a few columns get a thread for each value.
const FEW_COLUMNS: u32 = 64;
const BLOCKS_OF_FEW: u32 = 16;
const BLOCKS_OF_MANY: u32 = 4;

pub fn ptx() -> String {
    let constants = [
        ("COLUMN_FIELD", abi::COLUMN_FIELD),
        ("COLUMN_STRIDE", abi::COLUMN_STRIDE),
        ("COLUMN_LENGTH", abi::COLUMN_LENGTH),
        ("COLUMN_KIND", abi::COLUMN_KIND),
        ("COLUMN_VALUES", abi::COLUMN_VALUES),
        ("COLUMN_STEP", abi::COLUMN_STEP),
        ("COLUMN_BYTES", abi::COLUMN_BYTES),
        ("KIND_HASHES", abi::KIND_HASHES),
        ("EXPECT_HEADER", abi::EXPECT_HEADER),
        ("EXPECT_HEAP_BYTES", abi::EXPECT_HEAP_BYTES),
        ("EXPECT_HEAP", abi::EXPECT_HEAP),
        ("EXPECT_UNMET", abi::EXPECT_UNMET),
        ("KIND_SERIES", abi::KIND_SERIES),
        ("KIND_REFERENCES", abi::KIND_REFERENCES),
    ];
    let text = include_str!("columns.ptx").to_owned();
    constants.iter().fold(text, |text, (name, value)| text.replace(name, &value.to_string()))
}

pub fn geometry(count: u32) -> Geometry {
    let blocks = if count <= FEW_COLUMNS { BLOCKS_OF_FEW } else { BLOCKS_OF_MANY };
    Geometry { grid: [count, blocks, 1], block: [BLOCK_SIZE, 1] }
}
