; Syntax that is newer than LLVM 22.
target datalayout = "e-po3:32:32-pe200:128:128:128:64-ve"
module asm(target_features: "+sve")
    "nop"
    "ret"

define nofreeobj ptr @pointers(ptr nofreeobj dead_on_return(8) %p, i64 %n) noipa nooutline {
  %local = addrspacecast nonnull ptr %p to ptr addrspace(3)
  store <2 x ptr> splat (ptr null), ptr %p
  %old = atomicrmw elementwise add ptr %p, <2 x i32> zeroinitializer monotonic
  %q = inttoptr i64 %n to ptr, !nofreeobj !{}
  ret ptr %q
}

define i8 @bytes(ptr %p) {
  %raw = load b64, ptr %p
  %pointer = bitcast b64 %raw to ptr
  %changed = bitinsert b64 %raw, i8 1, i32 8
  %part = bitextract i8, b64 %changed, i32 4
  %high = call i8 @llvm.umulh.i8(i8 %part, i8 %part)
  ret i8 %high
}

define <4 x float> @floats(i32 %n) denormal_fpenv(ieee|preservesign, float: dynamic) {
  %x = sitofp nsz i32 %n to float
  %y = fadd float %x, 0.1
  ret <4 x float> <float -inf, float +snan(0x1), float f0x3F800000, float -0x1.8p+1>
}
