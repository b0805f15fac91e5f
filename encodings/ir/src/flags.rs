//! The flags of instructions and constant expressions.

keyword_set! {
    /// A set of flags, as written: `inbounds` does not set the `nusw` that it implies.
    pub struct Flags {
        NSW = 0x1 "nsw",
        NUW = 0x2 "nuw",
        EXACT = 0x4 "exact",
        DISJOINT = 0x8 "disjoint",
        SAMESIGN = 0x10 "samesign",
        NNEG = 0x20 "nneg",
        INBOUNDS = 0x40 "inbounds",
        NUSW = 0x80 "nusw",
        NONNULL = 0x100 "nonnull",
        NNAN = 0x200 "nnan",
        NINF = 0x400 "ninf",
        NSZ = 0x800 "nsz",
        ARCP = 0x1000 "arcp",
        CONTRACT = 0x2000 "contract",
        AFN = 0x4000 "afn",
        REASSOC = 0x8000 "reassoc",
        /// All the fast-math flags.
        FAST = 0xfe00 "fast",
    }
}
