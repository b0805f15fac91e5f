; !mmra lets an access or a fence order less.

; It may not be added.
; expect: incorrect
define void @src_added() {
  fence release
  ret void
}
define void @tgt_added() {
  fence release, !mmra !{!"as", !"local"}
  ret void
}

; Nor to a plain access.
; expect: incorrect
define void @src_added_to_store(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_added_to_store(ptr %p) {
  store i8 1, ptr %p, !mmra !{!"as", !"local"}
  ret void
}

; Nor changed.
; expect: incorrect
define void @src_changed() {
  fence release, !mmra !{!"as", !"global"}
  ret void
}
define void @tgt_changed() {
  fence release, !mmra !{!"as", !"local"}
  ret void
}

; Nor moved.
; expect: incorrect
define void @src_moved(ptr %p) {
  store atomic i8 1, ptr %p release, align 1, !mmra !{!"as", !"local"}
  store atomic i8 2, ptr %p release, align 1
  ret void
}
define void @tgt_moved(ptr %p) {
  store atomic i8 1, ptr %p release, align 1
  store atomic i8 2, ptr %p release, align 1, !mmra !{!"as", !"local"}
  ret void
}

; It may stay.
; expect: proved
define void @src_kept(ptr %p) {
  store i8 0, ptr %p
  store i8 1, ptr %p
  fence release, !mmra !{!"as", !"local"}
  ret void
}
define void @tgt_kept(ptr %p) {
  store i8 1, ptr %p
  fence release, !mmra !{!"as", !"local"}
  ret void
}

; Or go.
; expect: proved
define void @src_dropped() {
  fence release, !mmra !{!"as", !"local"}
  ret void
}
define void @tgt_dropped() {
  fence release
  ret void
}
