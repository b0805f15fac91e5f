; The constructor of a class with virtual functions stores a pointer with inrange.

declare void @method(ptr)
@vtable = constant { [3 x ptr], [3 x ptr] } { [3 x ptr] [ptr null, ptr null, ptr @method], [3 x ptr] [ptr null, ptr null, ptr @method] }

; expect: proved
define void @src_kept(ptr %this) {
  store ptr getelementptr inbounds inrange(-16, 8) ({ [3 x ptr], [3 x ptr] }, ptr @vtable, i32 0, i32 0, i32 2), ptr %this
  ret void
}
define void @tgt_kept(ptr %this) {
  store ptr getelementptr inbounds inrange(-16, 8) (i8, ptr @vtable, i64 16), ptr %this
  ret void
}

; expect: proved
define void @src_dropped(ptr %this) {
  store ptr getelementptr inbounds inrange(-16, 8) (i8, ptr @vtable, i64 16), ptr %this
  ret void
}
define void @tgt_dropped(ptr %this) {
  store ptr getelementptr inbounds (i8, ptr @vtable, i64 16), ptr %this
  ret void
}

; expect: incorrect
define void @src_other_table(ptr %this) {
  store ptr getelementptr inbounds inrange(-16, 8) (i8, ptr @vtable, i64 16), ptr %this
  ret void
}
define void @tgt_other_table(ptr %this) {
  store ptr getelementptr inbounds inrange(-16, 8) (i8, ptr @vtable, i64 40), ptr %this
  ret void
}

; expect: unknown, inrange
define void @src_narrowed(ptr %this) {
  store ptr getelementptr inbounds inrange(-16, 8) (i8, ptr @vtable, i64 16), ptr %this
  ret void
}
define void @tgt_narrowed(ptr %this) {
  store ptr getelementptr inbounds inrange(0, 8) (i8, ptr @vtable, i64 16), ptr %this
  ret void
}

; expect: unknown, inrange
define void @src_added(ptr %this) {
  store ptr getelementptr inbounds (i8, ptr @vtable, i64 16), ptr %this
  ret void
}
define void @tgt_added(ptr %this) {
  store ptr getelementptr inbounds inrange(-16, 8) (i8, ptr @vtable, i64 16), ptr %this
  ret void
}
