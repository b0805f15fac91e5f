; Intrinsics that steer execution, or that are known only by their effects. Each `_slip` pair has one small fault.

declare void @unknown()

; expect: proved
define i8 @src_idle(i8 %x) {
  call void @llvm.donothing()
  call void (...) @llvm.fake.use(i8 %x)
  call void @llvm.pseudoprobe(i64 1, i64 2, i32 0, i64 -1)
  ret i8 %x
}
define i8 @tgt_idle(i8 %x) {
  ret i8 %x
}

; expect: incorrect
define i8 @src_idle_slip(i8 %x) {
  call void @llvm.donothing()
  call void (...) @llvm.fake.use(i8 %x)
  call void @llvm.pseudoprobe(i64 1, i64 2, i32 0, i64 -1)
  ret i8 %x
}
define i8 @tgt_idle_slip(i8 %x) {
  ret i8 0
}

; A widenable condition may be either.
; expect: proved
define i8 @src_widenable(i8 %x) {
  %c = call i1 @llvm.experimental.widenable.condition()
  %r = select i1 %c, i8 %x, i8 7
  ret i8 %r
}
define i8 @tgt_widenable(i8 %x) {
  ret i8 7
}

; expect: incorrect
define i8 @src_widenable_slip(i8 %x) {
  %c = call i1 @llvm.experimental.widenable.condition()
  %r = select i1 %c, i8 %x, i8 7
  ret i8 %r
}
define i8 @tgt_widenable_slip(i8 %x) {
  ret i8 8
}

; After a guard, its condition holds.
; expect: proved
define i1 @src_guard(i1 %c) {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  ret i1 %c
}
define i1 @tgt_guard(i1 %c) {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  ret i1 true
}

; expect: unknown
define i1 @src_guard_slip(i1 %c) {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  ret i1 %c
}
define i1 @tgt_guard_slip(i1 %c) {
  ret i1 true
}

; expect: proved
define i8 @src_trap_code() {
  call void @llvm.ubsantrap(i8 1)
  ret i8 0
}
define i8 @tgt_trap_code() {
  call void @llvm.ubsantrap(i8 1)
  unreachable
}

; expect: incorrect
define i8 @src_trap_code_slip() {
  call void @llvm.ubsantrap(i8 1)
  ret i8 0
}
define i8 @tgt_trap_code_slip() {
  call void @llvm.ubsantrap(i8 2)
  unreachable
}

; Unlike other traps, this one may return.
; expect: proved
define i8 @src_debug_trap() {
  call void @llvm.debugtrap()
  %r = add i8 1, 1
  ret i8 %r
}
define i8 @tgt_debug_trap() {
  call void @llvm.debugtrap()
  ret i8 2
}

; expect: incorrect
define i8 @src_debug_trap_slip() {
  call void @llvm.debugtrap()
  %r = add i8 1, 1
  ret i8 %r
}
define i8 @tgt_debug_trap_slip() {
  call void @llvm.debugtrap()
  unreachable
}

; expect: proved
define i64 @src_cycles() {
  %a = call i64 @llvm.readcyclecounter()
  %b = call i64 @llvm.readcyclecounter()
  %r = sub i64 %b, %a
  ret i64 %r
}
define i64 @tgt_cycles() {
  %a = call i64 @llvm.readcyclecounter()
  %b = call i64 @llvm.readcyclecounter()
  %n = sub i64 0, %a
  %r = add i64 %n, %b
  ret i64 %r
}

; expect: incorrect
define i64 @src_cycles_slip() {
  %a = call i64 @llvm.readcyclecounter()
  %b = call i64 @llvm.readcyclecounter()
  %r = sub i64 %b, %a
  ret i64 %r
}
define i64 @tgt_cycles_slip() {
  %a = call i64 @llvm.readcyclecounter()
  %b = call i64 @llvm.readcyclecounter()
  ret i64 0
}

; expect: proved
define i1 @src_return_address() {
  %a = call ptr @llvm.returnaddress(i32 0)
  call void @unknown()
  %b = call ptr @llvm.returnaddress(i32 0)
  %r = icmp eq ptr %a, %b
  ret i1 %r
}
define i1 @tgt_return_address() {
  call void @unknown()
  ret i1 true
}

; It writes only its list.
; expect: proved
define i8 @src_va_start(ptr %p, ...) {
  %list = alloca ptr
  store i8 1, ptr %p
  call void @llvm.va_start(ptr %list)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_va_start(ptr %p, ...) {
  %list = alloca ptr
  store i8 1, ptr %p
  call void @llvm.va_start(ptr %list)
  ret i8 1
}

; expect: incorrect
define i8 @src_va_start_slip(ptr %p, ...) {
  %list = alloca ptr
  store i8 1, ptr %p
  call void @llvm.va_start(ptr %list)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_va_start_slip(ptr %p, ...) {
  %list = alloca ptr
  store i8 1, ptr %p
  call void @llvm.va_start(ptr %list)
  ret i8 2
}

; expect: proved
define void @src_cold_bundle() {
  ret void
}
define void @tgt_cold_bundle() {
  call void @llvm.assume(i1 true) [ "cold"() ]
  ret void
}
