; Caller and callee must agree on how values are passed.

declare void @take(ptr)
declare i32 @abs(i32)
declare i8 @give()

; Callers go on passing it as before.
; expect: incorrect
define void @src_signext_on_parameter(i8 signext %x) {
  ret void
}
define void @tgt_signext_on_parameter(i8 %x) {
  ret void
}

; The callee goes on taking it as before.
; expect: incorrect
define void @src_signext_on_call(ptr noundef %f, i8 %x) {
  call void %f(i8 %x)
  ret void
}
define void @tgt_signext_on_call(ptr noundef %f, i8 %x) {
  call void %f(i8 signext %x)
  ret void
}

; It may stay.
; expect: proved
define void @src_signext_kept(ptr %f, i8 signext %x) {
  %dead = add i8 1, 2
  call void %f(i8 signext %x)
  ret void
}
define void @tgt_signext_kept(ptr %f, i8 signext %x) {
  call void %f(i8 signext %x)
  ret void
}

; Callers go on passing it as before.
; expect: incorrect
define void @src_zeroext_on_parameter(i8 zeroext %x) {
  ret void
}
define void @tgt_zeroext_on_parameter(i8 %x) {
  ret void
}

; The callee goes on taking it as before.
; expect: incorrect
define void @src_zeroext_on_call(ptr noundef %f, i8 %x) {
  call void %f(i8 %x)
  ret void
}
define void @tgt_zeroext_on_call(ptr noundef %f, i8 %x) {
  call void %f(i8 zeroext %x)
  ret void
}

; It may stay.
; expect: proved
define void @src_zeroext_kept(ptr %f, i8 zeroext %x) {
  %dead = add i8 1, 2
  call void %f(i8 zeroext %x)
  ret void
}
define void @tgt_zeroext_kept(ptr %f, i8 zeroext %x) {
  call void %f(i8 zeroext %x)
  ret void
}

; Callers go on passing it as before.
; expect: incorrect
define void @src_noext_on_parameter(i8 noext %x) {
  ret void
}
define void @tgt_noext_on_parameter(i8 %x) {
  ret void
}

; The callee goes on taking it as before.
; expect: incorrect
define void @src_noext_on_call(ptr noundef %f, i8 %x) {
  call void %f(i8 %x)
  ret void
}
define void @tgt_noext_on_call(ptr noundef %f, i8 %x) {
  call void %f(i8 noext %x)
  ret void
}

; It may stay.
; expect: proved
define void @src_noext_kept(ptr %f, i8 noext %x) {
  %dead = add i8 1, 2
  call void %f(i8 noext %x)
  ret void
}
define void @tgt_noext_kept(ptr %f, i8 noext %x) {
  call void %f(i8 noext %x)
  ret void
}

; Callers go on passing it as before.
; expect: incorrect
define void @src_inreg_on_parameter(i8 inreg %x) {
  ret void
}
define void @tgt_inreg_on_parameter(i8 %x) {
  ret void
}

; The callee goes on taking it as before.
; expect: incorrect
define void @src_inreg_on_call(ptr noundef %f, i8 %x) {
  call void %f(i8 %x)
  ret void
}
define void @tgt_inreg_on_call(ptr noundef %f, i8 %x) {
  call void %f(i8 inreg %x)
  ret void
}

; It may stay.
; expect: proved
define void @src_inreg_kept(ptr %f, i8 inreg %x) {
  %dead = add i8 1, 2
  call void %f(i8 inreg %x)
  ret void
}
define void @tgt_inreg_kept(ptr %f, i8 inreg %x) {
  call void %f(i8 inreg %x)
  ret void
}

; Callers go on passing it as before.
; expect: incorrect
define void @src_nest_on_parameter(ptr nest %x) {
  ret void
}
define void @tgt_nest_on_parameter(ptr %x) {
  ret void
}

; The callee goes on taking it as before.
; expect: incorrect
define void @src_nest_on_call(ptr noundef %f, ptr %x) {
  call void %f(ptr %x)
  ret void
}
define void @tgt_nest_on_call(ptr noundef %f, ptr %x) {
  call void %f(ptr nest %x)
  ret void
}

; It may stay.
; expect: proved
define void @src_nest_kept(ptr %f, ptr nest %x) {
  %dead = add i8 1, 2
  call void %f(ptr nest %x)
  ret void
}
define void @tgt_nest_kept(ptr %f, ptr nest %x) {
  call void %f(ptr nest %x)
  ret void
}

; Callers go on passing it as before.
; expect: incorrect
define void @src_swiftself_on_parameter(ptr swiftself %x) {
  ret void
}
define void @tgt_swiftself_on_parameter(ptr %x) {
  ret void
}

; The callee goes on taking it as before.
; expect: incorrect
define void @src_swiftself_on_call(ptr noundef %f, ptr %x) {
  call void %f(ptr %x)
  ret void
}
define void @tgt_swiftself_on_call(ptr noundef %f, ptr %x) {
  call void %f(ptr swiftself %x)
  ret void
}

; It may stay.
; expect: proved
define void @src_swiftself_kept(ptr %f, ptr swiftself %x) {
  %dead = add i8 1, 2
  call void %f(ptr swiftself %x)
  ret void
}
define void @tgt_swiftself_kept(ptr %f, ptr swiftself %x) {
  call void %f(ptr swiftself %x)
  ret void
}

; Callers go on passing it as before.
; expect: incorrect
define void @src_swiftasync_on_parameter(ptr swiftasync %x) {
  ret void
}
define void @tgt_swiftasync_on_parameter(ptr %x) {
  ret void
}

; The callee goes on taking it as before.
; expect: incorrect
define void @src_swiftasync_on_call(ptr noundef %f, ptr %x) {
  call void %f(ptr %x)
  ret void
}
define void @tgt_swiftasync_on_call(ptr noundef %f, ptr %x) {
  call void %f(ptr swiftasync %x)
  ret void
}

; It may stay.
; expect: proved
define void @src_swiftasync_kept(ptr %f, ptr swiftasync %x) {
  %dead = add i8 1, 2
  call void %f(ptr swiftasync %x)
  ret void
}
define void @tgt_swiftasync_kept(ptr %f, ptr swiftasync %x) {
  call void %f(ptr swiftasync %x)
  ret void
}

; Callers go on passing it as before.
; expect: incorrect
define void @src_byval_on_parameter(ptr byval(i32) %x) {
  ret void
}
define void @tgt_byval_on_parameter(ptr %x) {
  ret void
}

; It may stay.
; expect: proved
define void @src_byval_kept(ptr %f, ptr byval(i32) %x) {
  %dead = add i8 1, 2
  call void %f(ptr byval(i32) %x)
  ret void
}
define void @tgt_byval_kept(ptr %f, ptr byval(i32) %x) {
  call void %f(ptr byval(i32) %x)
  ret void
}

; Callers go on passing it as before.
; expect: incorrect
define void @src_byref_on_parameter(ptr byref(i32) %x) {
  ret void
}
define void @tgt_byref_on_parameter(ptr %x) {
  ret void
}

; The callee goes on taking it as before.
; expect: incorrect
define void @src_byref_on_call(ptr noundef %f, ptr %x) {
  call void %f(ptr %x)
  ret void
}
define void @tgt_byref_on_call(ptr noundef %f, ptr %x) {
  call void %f(ptr byref(i32) %x)
  ret void
}

; It may stay.
; expect: proved
define void @src_byref_kept(ptr %f, ptr byref(i32) %x) {
  %dead = add i8 1, 2
  call void %f(ptr byref(i32) %x)
  ret void
}
define void @tgt_byref_kept(ptr %f, ptr byref(i32) %x) {
  call void %f(ptr byref(i32) %x)
  ret void
}

; Callers go on passing it as before.
; expect: incorrect
define void @src_sret_on_parameter(ptr sret(i32) %x) {
  ret void
}
define void @tgt_sret_on_parameter(ptr %x) {
  ret void
}

; The callee goes on taking it as before.
; expect: incorrect
define void @src_sret_on_call(ptr noundef %f, ptr %x) {
  call void %f(ptr %x)
  ret void
}
define void @tgt_sret_on_call(ptr noundef %f, ptr %x) {
  call void %f(ptr sret(i32) %x)
  ret void
}

; It may stay.
; expect: proved
define void @src_sret_kept(ptr %f, ptr sret(i32) %x) {
  %dead = add i8 1, 2
  call void %f(ptr sret(i32) %x)
  ret void
}
define void @tgt_sret_kept(ptr %f, ptr sret(i32) %x) {
  call void %f(ptr sret(i32) %x)
  ret void
}

; Callers go on passing it as before.
; expect: incorrect
define void @src_alignstack_on_parameter(double alignstack(16) %x) {
  ret void
}
define void @tgt_alignstack_on_parameter(double %x) {
  ret void
}

; The callee goes on taking it as before.
; expect: incorrect
define void @src_alignstack_on_call(ptr noundef %f, double %x) {
  call void %f(double %x)
  ret void
}
define void @tgt_alignstack_on_call(ptr noundef %f, double %x) {
  call void %f(double alignstack(16) %x)
  ret void
}

; It may stay.
; expect: proved
define void @src_alignstack_kept(ptr %f, double alignstack(16) %x) {
  %dead = add i8 1, 2
  call void %f(double alignstack(16) %x)
  ret void
}
define void @tgt_alignstack_kept(ptr %f, double alignstack(16) %x) {
  call void %f(double alignstack(16) %x)
  ret void
}

; So it is for the result of a call.
; expect: incorrect
define i8 @src_result_extended() {
  %r = call i8 @give()
  ret i8 %r
}
define i8 @tgt_result_extended() {
  %r = call zeroext i8 @give()
  ret i8 %r
}

; And for the calling convention.
; expect: incorrect
define void @src_convention() {
  ret void
}
define fastcc void @tgt_convention() {
  ret void
}

; A library function has one too.
; expect: incorrect
define i32 @src_library_convention(i32 %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @tgt_library_convention(i32 %x) {
  %r = call fastcc i32 @abs(i32 %x)
  ret i32 %r
}

; It does not look for its argument in a register.
; expect: incorrect
define i32 @src_library_register(i32 %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @tgt_library_register(i32 %x) {
  %r = call i32 @abs(i32 inreg %x)
  ret i32 %r
}

; The alignment of byval places the copy.
; expect: incorrect
define void @src_slot_alignment(ptr align 16 %p) {
  call void @take(ptr byval(i32) align 4 %p)
  ret void
}
define void @tgt_slot_alignment(ptr align 16 %p) {
  call void @take(ptr byval(i32) align 16 %p)
  ret void
}

; A further argument is passed in another way than a fixed one.
; expect: incorrect
define void @src_fixed_parameters(ptr %f, double %x) {
  call void (i8, ...) %f(i8 0, double %x)
  ret void
}
define void @tgt_fixed_parameters(ptr %f, double %x) {
  call void (i8, double, ...) %f(i8 0, double %x)
  ret void
}

; elementtype gives the size of an operand in memory.
; expect: incorrect
define void @src_element_type(ptr %p) {
  call void asm sideeffect "", "=*m"(ptr elementtype(i8) %p)
  ret void
}
define void @tgt_element_type(ptr %p) {
  call void asm sideeffect "", "=*m"(ptr elementtype(i32) %p)
  ret void
}

; An sret argument points to a value of its type.
; expect: proved
define i32 @src_sret_speculated(ptr sret(i32) %p, i1 noundef %c) {
  br i1 %c, label %read, label %skip
read:
  %v = load i32, ptr %p
  ret i32 %v
skip:
  ret i32 0
}
define i32 @tgt_sret_speculated(ptr sret(i32) %p, i1 noundef %c) {
  %v = load i32, ptr %p
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}

; It points to no more.
; expect: incorrect
define void @src_sret_overread(ptr sret(i32) %p) {
  ret void
}
define void @tgt_sret_overread(ptr sret(i32) %p) {
  %v = load i64, ptr %p, align 4
  ret void
}

; So does a byref argument.
; expect: proved
define void @src_byref_speculated(ptr byref(i32) align 4 %p) {
  ret void
}
define void @tgt_byref_speculated(ptr byref(i32) align 4 %p) {
  %v = load i32, ptr %p
  ret void
}

; expect: incorrect, calling convention
define i8 @src_convention_of_intrinsic(i8 %x) {
  %r = call i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}
define i8 @tgt_convention_of_intrinsic(i8 %x) {
  %r = call fastcc i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}

; expect: proved
define i8 @src_convention_of_intrinsic_kept(i8 %x) {
  %y = add i8 %x, 0
  %r = call fastcc i8 @llvm.ctpop.i8(i8 %y)
  ret i8 %r
}
define i8 @tgt_convention_of_intrinsic_kept(i8 %x) {
  %r = call fastcc i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}
