; The attributes that have a payload.
declare noalias align 16 dereferenceable_or_null(8) ptr @allocate(i64, i64 allocalign) allockind("alloc,zeroed") allocsize(0) "alloc-family"="pool"
declare range(i8 -1, 2) i8 @compare(ptr captures(address, ret: provenance) dereferenceable(4), <2 x i8> range(i8 0, 0))
declare nofpclass(nan pinf) float @clamp(float returned nofpclass(3)) memory(read, argmem: readwrite, errnomem: write) vscale_range(1, 0)
declare void @fill(ptr sret({ i8 }) writable dead_on_unwind initializes((0, 1), (4, 8)), ptr byval(i64) align(8), ptr dead_on_return)
declare target("spirv.Image", void, 1, 0) @image()

%hidden = type opaque
declare void @make(ptr sret(%hidden))
