//! The bounds past which input is refused.

/// The most bytes of text in a module.
pub const TEXT_BYTES: usize = 512 << 20;

/// The deepest nesting of types, constants and inline metadata.
pub const NESTING: u32 = 256;

/// The widest integer or byte type.
pub const INTEGER_BITS: u32 = 1 << 16;

/// The most lanes in a vector.
pub const LANES: u32 = 1 << 16;

/// The most characters in a number: enough for the widest integer in decimal.
pub const NUMBER_LENGTH: usize = 20_000;

/// The most attributes in one position, those of its groups included.
pub const ATTRIBUTES: usize = 256;
