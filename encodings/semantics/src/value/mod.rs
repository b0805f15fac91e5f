//! Values as terms: lanes with bits, poison and provenance, and undef as sets of values.

mod float_bits;
mod lane;
mod marks;
mod provenance;
mod undef;

pub use float_bits::Floats;
pub use lane::{Lane, Value, ite, scalar};
pub use marks::{PICK, PROBE};
pub use provenance::{Class, GROUP_BITS, Location, OBJECT_BITS, ObjectId, Provenance, Reach, SERIAL_BITS};
pub use undef::{Origin, Set, SetId, Undefs};
