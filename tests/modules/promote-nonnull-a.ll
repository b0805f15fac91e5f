; expect: proved
; What the load said of its value is assumed where the load was.

define internal ptr @field(i1 %c, ptr dereferenceable(8) align 8 %p) {
  br i1 %c, label %read, label %skip
read:
  %v = load ptr, ptr %p, !nonnull !0, !noundef !0
  ret ptr %v
skip:
  ret ptr null
}

define ptr @run(i1 %c, ptr %p) {
  %v = call ptr @field(i1 %c, ptr %p)
  ret ptr %v
}

!0 = !{}

; target:
define internal ptr @field(i1 %c, ptr %p.0.val) {
  br i1 %c, label %read, label %skip

read:
  %1 = icmp ne ptr %p.0.val, null
  call void @llvm.assume(i1 %1)
  ret ptr %p.0.val

skip:
  ret ptr null
}

define ptr @run(i1 %c, ptr %p) {
  %p.val = load ptr, ptr %p, align 8
  %v = call ptr @field(i1 %c, ptr %p.val)
  ret ptr %v
}

declare void @llvm.assume(i1 noundef) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
