//! The marks of the variables that are no inputs. The other bits of a mark are the machine's to use.

/// One use's value of something undef. Equal code names its picks alike, and so gives equal terms.
pub const PICK: u8 = 1;

/// Part of an arbitrary address or value, which stands for all.
pub const PROBE: u8 = 16;
