//! Address spaces.
//!
//! A byte has one *shared address*, by which memory is keyed whichever space it is reached through.
//! In the default space that is the pointer's own address, so code that uses no other space meets
//! nothing of this module. Every object has a *home*, the space that it was allocated in.

pub(super) mod address;
pub(super) mod cast;
pub(super) mod home;
pub(super) mod integers;
pub(super) mod null;
