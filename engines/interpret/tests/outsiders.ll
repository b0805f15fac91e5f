; What unknown callees, other threads and the caller can tell. Only the pairs named `wrong` differ.

@shared = global i32 0
@flag = global i32 0
@hidden = internal global i32 0
@yes = private constant [2 x i8] c"y\00"
@no = private constant [2 x i8] c"n\00"
@five = private unnamed_addr constant i32 5
@type = external constant ptr

declare void @any()
declare void @use(ptr)
declare void @apart() memory(inaccessiblemem: readwrite) nounwind
declare i32 @reads(ptr) memory(read) nounwind willreturn
declare i32 @personality(...)
declare ptr @malloc(i64)
declare ptr @aligned_alloc(i64, i64)
declare void @free(ptr)
declare void @_ZdlPv(ptr)
declare void @_ZdlPvm(ptr, i64)
declare i32 @isdigit(i32)

; The callee sees the first store.
define void @src_wrong_store_before_call() {
  store i32 1, ptr @shared
  call void @any() nounwind
  store i32 2, ptr @shared
  ret void
}
define void @tgt_wrong_store_before_call() {
  call void @any() nounwind
  store i32 2, ptr @shared
  ret void
}

; This one cannot.
define void @src_store_before_blind_call() {
  store i32 1, ptr @shared
  call void @apart()
  store i32 2, ptr @shared
  ret void
}
define void @tgt_store_before_blind_call() {
  call void @apart()
  store i32 2, ptr @shared
  ret void
}

; Nor can it name an internal variable.
define void @src_hidden_store_before_call() {
  store i32 1, ptr @hidden
  call void @any() nounwind
  store i32 2, ptr @hidden
  ret void
}
define void @tgt_hidden_store_before_call() {
  call void @any() nounwind
  store i32 2, ptr @hidden
  ret void
}

; Nor reach a `noalias` argument that it is not given.
define void @src_noalias_store_before_call(ptr noalias %p) {
  store i32 1, ptr %p
  call void @any() nounwind
  store i32 2, ptr %p
  ret void
}
define void @tgt_noalias_store_before_call(ptr noalias %p) {
  call void @any() nounwind
  store i32 2, ptr %p
  ret void
}

; The caller sees it if the callee throws.
define void @src_wrong_store_before_unwinding(ptr noalias %p) {
  store i32 1, ptr %p
  call void @any()
  store i32 2, ptr %p
  ret void
}
define void @tgt_wrong_store_before_unwinding(ptr noalias %p) {
  call void @any()
  store i32 2, ptr %p
  ret void
}

; Unless it has promised not to look.
define void @src_dead_store_before_unwinding(ptr noalias dead_on_unwind %p) {
  store i32 1, ptr %p
  call void @any()
  store i32 2, ptr %p
  ret void
}
define void @tgt_dead_store_before_unwinding(ptr noalias dead_on_unwind %p) {
  call void @any()
  store i32 2, ptr %p
  ret void
}

; The callee writes the variable.
define i32 @src_wrong_forwarded() {
  store i32 1, ptr @shared
  call void @any()
  %v = load i32, ptr @shared
  ret i32 %v
}
define i32 @tgt_wrong_forwarded() {
  store i32 1, ptr @shared
  call void @any()
  ret i32 1
}

; No callee of this function may.
define i32 @src_forwarded_in_reader() memory(read, inaccessiblemem: readwrite) {
  %a = load i32, ptr @shared
  call void @any()
  %b = load i32, ptr @shared
  ret i32 %b
}
define i32 @tgt_forwarded_in_reader() memory(read, inaccessiblemem: readwrite) {
  %a = load i32, ptr @shared
  call void @any()
  ret i32 %a
}

; A later callee writes through a pointer that an earlier one has kept.
define i32 @src_wrong_kept() {
  %a = alloca i32
  call void @use(ptr %a)
  store i32 1, ptr %a
  call void @apart()
  call void @any()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_wrong_kept() {
  %a = alloca i32
  call void @use(ptr %a)
  store i32 1, ptr %a
  call void @apart()
  call void @any()
  ret i32 1
}

; That takes the right to write.
define i32 @src_kept_for_reading() {
  %a = alloca i32
  call void @use(ptr captures(address, read_provenance) %a)
  store i32 1, ptr %a
  call void @any()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_kept_for_reading() {
  %a = alloca i32
  call void @use(ptr captures(address, read_provenance) %a)
  store i32 1, ptr %a
  call void @any()
  ret i32 1
}

; The callee may use all of a local.
define void @src_wrong_shrunk() {
  %a = alloca i64
  call void @use(ptr %a)
  ret void
}
define void @tgt_wrong_shrunk() {
  %a = alloca i32
  call void @use(ptr %a)
  ret void
}

; It does not mind a larger one.
define void @src_grown() {
  %a = alloca i32
  call void @use(ptr %a)
  ret void
}
define void @tgt_grown() {
  %a = alloca i64
  call void @use(ptr %a)
  ret void
}

; It reads the constant that it is given.
define void @src_wrong_text() {
  call void @use(ptr @yes)
  ret void
}
define void @tgt_wrong_text() {
  call void @use(ptr @no)
  ret void
}

; A constant may stand in for a local that is only read.
define void @src_constant_for_local() {
  %a = alloca i32
  store i32 5, ptr %a
  call void @use(ptr readonly captures(none) %a)
  ret void
}
define void @tgt_constant_for_local() {
  call void @use(ptr readonly captures(none) @five)
  ret void
}

; A callee without effects answers by what it reads.
define i32 @src_wrong_reader_moved(ptr %p) {
  store i32 1, ptr %p
  %v = call i32 @reads(ptr %p)
  ret i32 %v
}
define i32 @tgt_wrong_reader_moved(ptr %p) {
  %v = call i32 @reads(ptr %p)
  store i32 1, ptr %p
  ret i32 %v
}

; It does not read what lies elsewhere.
define i32 @src_reader_moved(ptr %p, ptr noalias %q) {
  store i32 1, ptr %q
  %v = call i32 @reads(ptr %p)
  ret i32 %v
}
define i32 @tgt_reader_moved(ptr %p, ptr noalias %q) {
  %v = call i32 @reads(ptr %p)
  store i32 1, ptr %q
  ret i32 %v
}

; A callee that throws need not have initialised anything.
define i32 @src_wrong_initialised_on_unwinding() personality ptr @personality {
  %a = alloca i32
  store i32 7, ptr %a
  invoke void @use(ptr initializes((0, 4)) %a) to label %done unwind label %pad
done:
  ret i32 0
pad:
  %l = landingpad { ptr, i32 } catch ptr null
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_wrong_initialised_on_unwinding() personality ptr @personality {
  %a = alloca i32
  invoke void @use(ptr initializes((0, 4)) %a) to label %done unwind label %pad
done:
  ret i32 0
pad:
  %l = landingpad { ptr, i32 } catch ptr null
  %v = load i32, ptr %a
  ret i32 %v
}

; Here nothing is left to read the local then.
define void @src_initialised() {
  %a = alloca i32
  store i32 7, ptr %a
  call void @use(ptr captures(none) initializes((0, 4)) %a)
  ret void
}
define void @tgt_initialised() {
  %a = alloca i32
  call void @use(ptr captures(none) initializes((0, 4)) %a)
  ret void
}

; An exception of another type passes the target's pad by.
define void @src_wrong_cleanup() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
done:
  ret void
pad:
  %l = landingpad { ptr, i32 } cleanup catch ptr @type
  call void @apart()
  resume { ptr, i32 } %l
}
define void @tgt_wrong_cleanup() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
done:
  ret void
pad:
  %l = landingpad { ptr, i32 } catch ptr @type
  call void @apart()
  resume { ptr, i32 } %l
}

; A pad that only resumes may go.
define void @src_empty_cleanup() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
done:
  ret void
pad:
  %l = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %l
}
define void @tgt_empty_cleanup() personality ptr @personality {
  call void @any()
  ret void
}

; A variadic call passes its arguments in another way.
define void @src_wrong_convention(ptr %f) {
  call void (i32, ...) %f(i32 1, double 2.0)
  ret void
}
define void @tgt_wrong_convention(ptr %f) {
  call void %f(i32 1, double 2.0)
  ret void
}

; The caller reads the object that it is given.
define ptr @src_wrong_returned_contents() {
  %m = call ptr @malloc(i64 4)
  store i32 1, ptr %m
  ret ptr %m
}
define ptr @tgt_wrong_returned_contents() {
  %m = call ptr @malloc(i64 4)
  store i32 2, ptr %m
  ret ptr %m
}

; What the source leaves undefined may be anything.
define ptr @src_returned_contents() {
  %m = call ptr @malloc(i64 4)
  ret ptr %m
}
define ptr @tgt_returned_contents() {
  %m = call ptr @malloc(i64 8)
  store i32 2, ptr %m
  ret ptr %m
}

; A local is gone by then.
define ptr @src_wrong_returned_local() {
  %m = call ptr @malloc(i64 4)
  ret ptr %m
}
define ptr @tgt_wrong_returned_local() {
  %m = alloca i32
  ret ptr %m
}

; The caller relies on the alignment.
define ptr @src_wrong_returned_alignment() {
  %m = call ptr @aligned_alloc(i64 64, i64 64)
  ret ptr %m
}
define ptr @tgt_wrong_returned_alignment() {
  %m = call ptr @malloc(i64 64)
  ret ptr %m
}

; An input is of the family that the source frees it with.
define void @src_wrong_family(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt_wrong_family(ptr %p) {
  call void @_ZdlPv(ptr %p)
  ret void
}

; And of its size.
define void @src_wrong_deleted_size(ptr %p) {
  call void @_ZdlPvm(ptr %p, i64 16)
  ret void
}
define void @tgt_wrong_deleted_size(ptr %p) {
  call void @_ZdlPvm(ptr %p, i64 32)
  ret void
}

; The size may go, and so may a store to the object.
define void @src_deleted(ptr %p) {
  store i32 1, ptr %p
  call void @_ZdlPvm(ptr %p, i64 16)
  ret void
}
define void @tgt_deleted(ptr %p) {
  call void @_ZdlPv(ptr %p)
  ret void
}

; The true of `isdigit` need not be 1.
define i32 @src_wrong_digit() {
  ret i32 1
}
define i32 @tgt_wrong_digit() {
  %r = call i32 @isdigit(i32 48)
  ret i32 %r
}

; But it may be.
define i32 @src_digit() {
  %r = call i32 @isdigit(i32 48)
  ret i32 %r
}
define i32 @tgt_digit() {
  ret i32 1
}

; An integer leads back to the local whose address it is.
define i32 @src_wrong_exposed() {
  %a = alloca i32
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %q = inttoptr i64 %i to ptr
  store i32 2, ptr %q
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_wrong_exposed() {
  ret i32 1
}

; `ptrtoaddr` exposes nothing.
define i32 @src_not_exposed() {
  %a = alloca i32
  store i32 1, ptr %a
  %i = ptrtoaddr ptr %a to i64
  %q = inttoptr i64 %i to ptr
  store i32 2, ptr %q
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_not_exposed() {
  ret i32 1
}

; Each volatile access counts.
define void @src_wrong_volatile(ptr %p) {
  store volatile i32 1, ptr %p
  store volatile i32 2, ptr %p
  ret void
}
define void @tgt_wrong_volatile(ptr %p) {
  store volatile i32 2, ptr %p
  ret void
}

; Its type does not.
define void @src_volatile_retyped(ptr %p) {
  store volatile i32 0, ptr %p
  ret void
}
define void @tgt_volatile_retyped(ptr %p) {
  store volatile float 0.0, ptr %p
  ret void
}

; An acquire becomes weaker.
define void @src_wrong_ordering(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  ret void
}
define void @tgt_wrong_ordering(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  ret void
}

; A fence may make up for it.
define void @src_ordering_by_fence(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  ret void
}
define void @tgt_ordering_by_fence(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  fence acquire
  ret void
}

; The fence no longer concerns other threads.
define void @src_wrong_scope() {
  fence seq_cst
  ret void
}
define void @tgt_wrong_scope() {
  fence syncscope("singlethread") seq_cst
  ret void
}

; One fence may stand for two.
define void @src_fences_merged() {
  fence acquire
  fence release
  ret void
}
define void @tgt_fences_merged() {
  fence acq_rel
  ret void
}

; A weak exchange may fail.
define void @src_wrong_weak(ptr %p) {
  %r = cmpxchg ptr %p, i32 3, i32 1 seq_cst seq_cst
  ret void
}
define void @tgt_wrong_weak(ptr %p) {
  %r = cmpxchg weak ptr %p, i32 3, i32 1 seq_cst seq_cst
  ret void
}

; It need not.
define void @src_strong(ptr %p) {
  %r = cmpxchg weak ptr %p, i32 3, i32 1 seq_cst seq_cst
  ret void
}
define void @tgt_strong(ptr %p) {
  %r = cmpxchg ptr %p, i32 3, i32 1 seq_cst seq_cst
  ret void
}

; A thread that acquires the flag reads the variable.
define void @src_wrong_below_release() {
  store i32 1, ptr @shared
  store atomic i32 1, ptr @flag release, align 4
  ret void
}
define void @tgt_wrong_below_release() {
  store atomic i32 1, ptr @flag release, align 4
  store i32 1, ptr @shared
  ret void
}

; That read would race with the source's later store.
define void @src_above_release() {
  store atomic i32 1, ptr @flag release, align 4
  store i32 1, ptr @shared
  ret void
}
define void @tgt_above_release() {
  store i32 1, ptr @shared
  store atomic i32 1, ptr @flag release, align 4
  ret void
}

; A monotonic store releases nothing.
define void @src_below_monotonic() {
  store i32 1, ptr @shared
  store atomic i32 1, ptr @flag monotonic, align 4
  ret void
}
define void @tgt_below_monotonic() {
  store atomic i32 1, ptr @flag monotonic, align 4
  store i32 1, ptr @shared
  ret void
}
