//! What is known of the address spaces of each GPU target, as data.

/// How the addresses of a space relate to those of the default space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapping {
    /// They are the same.
    SameBits,
    /// They are the low bits, under high bits that no other memory has. All ones stands for null.
    Aperture,
    /// They are offsets from one unknown address. Null is not special.
    Window,
    /// They are unrelated: each object has an address of its own in this space.
    Separate,
}

/// One address space of a target.
#[derive(Debug)]
pub struct Space {
    pub number: u32,
    pub mapping: Mapping,
    /// The spaces whose objects its pointers can reach.
    pub reaches: &'static [u32],
}

/// A target. Of a space that it does not list, only what LangRef says is known.
#[derive(Debug)]
pub struct Target {
    /// How its triples start.
    triples: &'static [&'static str],
    pub spaces: &'static [Space],
    /// Further spaces, of which only the homes that they reach are known.
    pub unmapped: &'static [(u32, &'static [u32])],
    /// The spaces through which only memory that never changes is read.
    pub constant_spaces: &'static [u32],
    /// The space that reaches all the others.
    pub flat: u32,
    /// The space that holds the stack.
    pub stack: u32,
    /// The calling conventions of kernels.
    pub kernels: &'static [&'static str],
    /// The space that the flat pointers which a kernel is given point into.
    pub host_pointers: Option<u32>,
    /// The space that only the host writes, so that the flat pointers in it are of that kind too.
    pub host_written: Option<u32>,
    /// The spaces to which a volatile access may move from the flat one.
    pub takes_volatile: &'static [u32],
}

const fn space(number: u32, mapping: Mapping, reaches: &'static [u32]) -> Space {
    Space { number, mapping, reaches }
}

const AMDGPU: Target = Target {
    triples: &["amdgcn", "amdgpu"],
    spaces: &[
        space(0, Mapping::SameBits, &[1, 3, 4, 5]), // flat
        space(1, Mapping::SameBits, &[1, 4]),       // global
        space(3, Mapping::Aperture, &[3]),          // local
        space(4, Mapping::SameBits, &[1, 4]),       // constant
        space(5, Mapping::Aperture, &[5]),          // private
    ],
    // The region, 32-bit constant memory, and three kinds of buffer.
    unmapped: &[(2, &[2]), (6, &[1, 4]), (7, &[1, 4]), (8, &[1, 4]), (9, &[1, 4])],
    constant_spaces: &[4, 6],
    flat: 0,
    stack: 5,
    kernels: &["amdgpu_kernel", "spir_kernel"],
    host_pointers: Some(1),
    host_written: Some(4),
    takes_volatile: &[],
};

const NVPTX: Target = Target {
    triples: &["nvptx"],
    spaces: &[
        space(0, Mapping::SameBits, &[1, 3, 4, 5, 7, 101]), // generic
        space(1, Mapping::Window, &[1, 101]),               // global
        space(3, Mapping::Window, &[3]),                    // shared
        space(4, Mapping::Window, &[4]),                    // constant
        space(5, Mapping::Window, &[5]),                    // local
        space(7, Mapping::Window, &[3, 7]),                 // shared by a cluster
        space(101, Mapping::Window, &[101]),                // a kernel's parameters
    ],
    unmapped: &[],
    constant_spaces: &[4],
    flat: 0,
    stack: 5,
    kernels: &["ptx_kernel"],
    host_pointers: Some(1),
    host_written: None,
    takes_volatile: &[1, 3, 4, 5, 7, 101],
};

const SPIRV: Target = Target {
    triples: &["spir"],
    spaces: &[
        space(0, Mapping::SameBits, &[0]),       // Function
        space(1, Mapping::Separate, &[1]),       // CrossWorkgroup
        space(3, Mapping::Separate, &[3]),       // Workgroup
        space(4, Mapping::Separate, &[0, 1, 3]), // Generic
    ],
    unmapped: &[],
    constant_spaces: &[],
    flat: 4,
    stack: 0,
    kernels: &["spir_kernel"],
    host_pointers: None,
    host_written: None,
    takes_volatile: &[],
};

impl Target {
    /// The target that a triple names.
    pub fn named(triple: &str) -> Option<&'static Self> {
        let is_named = |target: &&Self| target.triples.iter().any(|start| triple.starts_with(start));
        [&AMDGPU, &NVPTX, &SPIRV].into_iter().find(is_named)
    }

    /// The space of that number, if it is listed.
    pub fn space(&self, number: u32) -> Option<&Space> {
        self.spaces.iter().find(|space| space.number == number)
    }
}

/// What an intrinsic of a target does.
#[derive(Clone, Copy, Debug)]
pub enum Intrinsic {
    /// Tests whether a flat pointer points into that space.
    IsIn(u32),
    /// Casts a flat pointer to the space of the result, or gives null if it points elsewhere.
    CheckedCast,
    /// Gives a number that is fixed for the thread, such as its position in its group.
    ThreadNumber,
    /// Gives a pointer to read-only memory that describes the launch and outlives it.
    LaunchPointer,
    /// Waits for other threads, which may meanwhile use the memory that they share.
    Barrier,
}

impl Intrinsic {
    /// The intrinsic of that name, which has no `llvm.` and no types.
    pub fn named(name: &str) -> Option<Self> {
        Some(
            match name.strip_suffix(['x', 'y', 'z']).and_then(|rest| rest.strip_suffix('.')).unwrap_or(name) {
                "amdgcn.is.shared" | "nvvm.isspacep.shared" => Self::IsIn(3),
                "amdgcn.is.private" | "nvvm.isspacep.local" => Self::IsIn(5),
                "nvvm.isspacep.global" => Self::IsIn(1),
                "nvvm.isspacep.const" => Self::IsIn(4),
                "nvvm.isspacep.shared.cluster" => Self::IsIn(7),
                "spv.generic.cast.to.ptr.explicit" => Self::CheckedCast,
                "amdgcn.workitem.id"
                | "amdgcn.workgroup.id"
                | "nvvm.read.ptx.sreg.tid"
                | "nvvm.read.ptx.sreg.ntid"
                | "nvvm.read.ptx.sreg.ctaid"
                | "nvvm.read.ptx.sreg.nctaid"
                | "nvvm.read.ptx.sreg.laneid" => Self::ThreadNumber,
                "amdgcn.kernarg.segment.ptr"
                | "amdgcn.implicitarg.ptr"
                | "amdgcn.dispatch.ptr"
                | "amdgcn.queue.ptr" => Self::LaunchPointer,
                "amdgcn.s.barrier"
                | "amdgcn.wave.barrier"
                | "nvvm.barrier0"
                | "nvvm.barrier.cta.sync.aligned.all"
                | "nvvm.barrier.cta.sync.all"
                | "nvvm.bar.warp.sync"
                | "spv.group.memory.barrier.with.group.sync" => Self::Barrier,
                _ => return None,
            },
        )
    }
}

/// Attributes and metadata of a function that narrow the numbers of its threads.
pub const LAUNCH_BOUNDS: &[&str] = &[
    "amdgpu-flat-work-group-size",
    "amdgpu-max-num-workgroups",
    "nvvm.maxntid",
    "nvvm.reqntid",
    "reqd_work_group_size",
];

/// Metadata that lets an atomic operation use a cheaper instruction.
pub const ATOMIC_METADATA: &[&str] = &[
    "amdgpu.ignore.denormal.mode",
    "amdgpu.no.fine.grained.host.memory",
    "amdgpu.no.fine.grained.memory",
    "amdgpu.no.remote.memory",
    "amdgpu.no.remote.memory.access",
];
