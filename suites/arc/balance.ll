; Both sides must leave each object with the same references, on every path.

@literal = global i8 0 #0
@object = global i8 0

declare void @unknown()
declare ptr @objc_retain(ptr)
declare void @objc_release(ptr)
declare ptr @objc_unretainedObject(ptr)
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)

; expect: incorrect, leaks
define void @src_leak_on_one_path(ptr %x, i1 %c) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @llvm.objc.release(ptr %x)
  ret void
}
define void @tgt_leak_on_one_path(ptr %x, i1 %c) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  %d = freeze i1 %c
  br i1 %d, label %yes, label %done
yes:
  call void @llvm.objc.release(ptr %x)
  br label %done
done:
  ret void
}

; expect: incorrect
define void @src_extra_release(ptr %x) {
  call void @llvm.objc.release(ptr %x)
  ret void
}
define void @tgt_extra_release(ptr %x) {
  call void @llvm.objc.release(ptr %x)
  call void @llvm.objc.release(ptr %x)
  ret void
}

; expect: incorrect
define void @src_other_object(ptr noundef %x, ptr noundef %y) {
  call ptr @llvm.objc.retain(ptr %x)
  ret void
}
define void @tgt_other_object(ptr noundef %x, ptr noundef %y) {
  call ptr @llvm.objc.retain(ptr %y)
  ret void
}

; expect: incorrect
define void @src_inner_pointer(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  ret void
}
define void @tgt_inner_pointer(ptr %x) {
  %y = getelementptr i8, ptr %x, i64 8
  call ptr @llvm.objc.retain(ptr %y)
  ret void
}

; expect: proved, ARC
define void @src_split_over_branches(ptr %x, i1 %c) {
  call ptr @llvm.objc.retain(ptr %x)
  br i1 %c, label %a, label %b
a:
  call void @llvm.objc.release(ptr %x)
  ret void
b:
  call void @llvm.objc.release(ptr %x)
  ret void
}
define void @tgt_split_over_branches(ptr %x, i1 %c) {
  ret void
}

; Releasing null does nothing.
; expect: proved
define void @src_skip_null(ptr %x) {
  call void @llvm.objc.release(ptr %x)
  ret void
}
define void @tgt_skip_null(ptr %x) {
  %null = icmp eq ptr %x, null
  br i1 %null, label %done, label %object
object:
  call void @llvm.objc.release(ptr %x)
  br label %done
done:
  ret void
}

; expect: proved
define void @src_plain_functions(ptr %x) {
  call ptr @objc_retain(ptr %x)
  %y = call ptr @objc_unretainedObject(ptr %x)
  call void @objc_release(ptr %y)
  ret void
}
define void @tgt_plain_functions(ptr %x) {
  ret void
}

; expect: proved
define void @src_inert() {
  call ptr @llvm.objc.retain(ptr @literal)
  ret void
}
define void @tgt_inert() {
  ret void
}

; expect: incorrect, once too often
define void @src_not_inert() {
  call ptr @llvm.objc.retain(ptr @object)
  ret void
}
define void @tgt_not_inert() {
  ret void
}

; A pair that the target adds is UB for a poison pointer.
; expect: incorrect
define void @src_poison(ptr %x) {
  ret void
}
define void @tgt_poison(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @llvm.objc.release(ptr %x)
  ret void
}

; expect: incorrect
define void @src_claims_no_effect(ptr %x) {
  call void @llvm.objc.release(ptr %x)
  ret void
}
define void @tgt_claims_no_effect(ptr %x) memory(none) {
  call void @llvm.objc.release(ptr %x)
  ret void
}

attributes #0 = { "objc_arc_inert" }

!0 = !{}
