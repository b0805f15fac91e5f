; Attributes and properties that must be equal.

declare void @unknown()
declare void @barrier() convergent nounwind
declare noalias ptr @malloc(i64)
declare noalias ptr @calloc(i64, i64)
declare ptr @get(i64)
declare ptr @aligned(i64 allocalign)

; A promise that no rule checks may not be added.
; expect: unknown, not checked
define void @src_speculatable_added() {
  call void @unknown()
  ret void
}
define void @tgt_speculatable_added() speculatable {
  call void @unknown()
  ret void
}

; It may be dropped.
; expect: proved
define void @src_speculatable_dropped() speculatable {
  call void @unknown()
  ret void
}
define void @tgt_speculatable_dropped() {
  call void @unknown()
  ret void
}

; A promise that no rule checks may not be added.
; expect: unknown, not checked
define void @src_nocallback_added() {
  call void @unknown()
  ret void
}
define void @tgt_nocallback_added() nocallback {
  call void @unknown()
  ret void
}

; It may be dropped.
; expect: proved
define void @src_nocallback_dropped() nocallback {
  call void @unknown()
  ret void
}
define void @tgt_nocallback_dropped() {
  call void @unknown()
  ret void
}

; A promise that no rule checks may not be added.
; expect: unknown, not checked
define void @src_nocreateundeforpoison_added() {
  call void @unknown()
  ret void
}
define void @tgt_nocreateundeforpoison_added() nocreateundeforpoison {
  call void @unknown()
  ret void
}

; It may be dropped.
; expect: proved
define void @src_nocreateundeforpoison_dropped() nocreateundeforpoison {
  call void @unknown()
  ret void
}
define void @tgt_nocreateundeforpoison_dropped() {
  call void @unknown()
  ret void
}

; A promise that no rule checks may not be added.
; expect: unknown, not checked
define void @src_nodivergencesource_added() {
  call void @unknown()
  ret void
}
define void @tgt_nodivergencesource_added() nodivergencesource {
  call void @unknown()
  ret void
}

; It may be dropped.
; expect: proved
define void @src_nodivergencesource_dropped() nodivergencesource {
  call void @unknown()
  ret void
}
define void @tgt_nodivergencesource_dropped() {
  call void @unknown()
  ret void
}

; A promise that no rule checks may not be added.
; expect: unknown, not checked
define void @src_coro_elide_safe_added() {
  call void @unknown()
  ret void
}
define void @tgt_coro_elide_safe_added() coro_elide_safe {
  call void @unknown()
  ret void
}

; It may be dropped.
; expect: proved
define void @src_coro_elide_safe_dropped() coro_elide_safe {
  call void @unknown()
  ret void
}
define void @tgt_coro_elide_safe_dropped() {
  call void @unknown()
  ret void
}

; A promise that no rule checks may not be added.
; expect: unknown, not checked
define void @src_coro_destroy_added() {
  call void @unknown()
  ret void
}
define void @tgt_coro_destroy_added() coro_only_destroy_when_complete {
  call void @unknown()
  ret void
}

; It may be dropped.
; expect: proved
define void @src_coro_destroy_dropped() coro_only_destroy_when_complete {
  call void @unknown()
  ret void
}
define void @tgt_coro_destroy_dropped() {
  call void @unknown()
  ret void
}

; A promise that no rule checks may not be added.
; expect: unknown, not checked
define void @src_family_added() {
  call void @unknown()
  ret void
}
define void @tgt_family_added() "alloc-family"="malloc" {
  call void @unknown()
  ret void
}

; It may be dropped.
; expect: proved
define void @src_family_dropped() "alloc-family"="malloc" {
  call void @unknown()
  ret void
}
define void @tgt_family_dropped() {
  call void @unknown()
  ret void
}

; A promise that no rule checks may not be added.
; expect: unknown, not checked
define void @src_no_trapping_added() {
  call void @unknown()
  ret void
}
define void @tgt_no_trapping_added() "no-trapping-math"="true" {
  call void @unknown()
  ret void
}

; It may be dropped.
; expect: proved
define void @src_no_trapping_dropped() "no-trapping-math"="true" {
  call void @unknown()
  ret void
}
define void @tgt_no_trapping_dropped() {
  call void @unknown()
  ret void
}

; A promise that no rule checks may not be added.
; expect: unknown, not checked
define void @src_amdgpu_no_added() {
  call void @unknown()
  ret void
}
define void @tgt_amdgpu_no_added() "amdgpu-no-heap-ptr" {
  call void @unknown()
  ret void
}

; It may be dropped.
; expect: proved
define void @src_amdgpu_no_dropped() "amdgpu-no-heap-ptr" {
  call void @unknown()
  ret void
}
define void @tgt_amdgpu_no_dropped() {
  call void @unknown()
  ret void
}

; A restraint on later passes may not be dropped.
; expect: unknown, drops noduplicate
define void @src_noduplicate_dropped() noduplicate {
  ret void
}
define void @tgt_noduplicate_dropped() {
  ret void
}

; It may be added.
; expect: proved
define void @src_noduplicate_added() {
  ret void
}
define void @tgt_noduplicate_added() noduplicate {
  ret void
}

; A restraint on later passes may not be dropped.
; expect: unknown, drops noimplicitfloat
define void @src_noimplicitfloat_dropped() noimplicitfloat {
  ret void
}
define void @tgt_noimplicitfloat_dropped() {
  ret void
}

; It may be added.
; expect: proved
define void @src_noimplicitfloat_added() {
  ret void
}
define void @tgt_noimplicitfloat_added() noimplicitfloat {
  ret void
}

; A restraint on later passes may not be dropped.
; expect: unknown, drops noredzone
define void @src_noredzone_dropped() noredzone {
  ret void
}
define void @tgt_noredzone_dropped() {
  ret void
}

; It may be added.
; expect: proved
define void @src_noredzone_added() {
  ret void
}
define void @tgt_noredzone_added() noredzone {
  ret void
}

; A restraint on later passes may not be dropped.
; expect: unknown, drops strictfp
define void @src_strictfp_dropped() strictfp {
  ret void
}
define void @tgt_strictfp_dropped() {
  ret void
}

; It may be added.
; expect: proved
define void @src_strictfp_added() {
  ret void
}
define void @tgt_strictfp_added() strictfp {
  ret void
}

; What is not understood may not change.
; expect: unknown, not checked
define void @src_features_changed() "target-features"="+sse2" {
  ret void
}
define void @tgt_features_changed() "target-features"="+avx" {
  ret void
}

; No command line gives a processor to only some functions of a module.
; expect: unknown, target-cpu
define void @src_processor_named() {
  ret void
}
define void @tgt_processor_named() "target-cpu"="haswell" "target-features"="+avx" {
  ret void
}

; expect: unknown, drops "target-features"
define void @src_features_dropped() "target-features"="+avx" {
  ret void
}
define void @tgt_features_dropped() {
  ret void
}

; It may stay.
; expect: proved
define i8 @src_features_kept(i8 %x) "target-features"="+sse2" {
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_features_kept(i8 %x) "target-features"="+sse2" {
  %r = shl i8 %x, 1
  ret i8 %r
}

; What is not understood may not change.
; expect: unknown, not checked
define void @src_novel_changed() "novel" {
  ret void
}
define void @tgt_novel_changed() {
  ret void
}

; It may stay.
; expect: proved
define i8 @src_novel_kept(i8 %x) "novel" {
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_novel_kept(i8 %x) "novel" {
  %r = shl i8 %x, 1
  ret i8 %r
}

; What is not understood may not change.
; expect: unknown, not checked
define void @src_section_changed() section "a" {
  ret void
}
define void @tgt_section_changed() section "b" {
  ret void
}

; It may stay.
; expect: proved
define i8 @src_section_kept(i8 %x) section "a" {
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_section_kept(i8 %x) section "a" {
  %r = shl i8 %x, 1
  ret i8 %r
}

; What is not understood may not change.
; expect: unknown, not checked
define void @src_collector_changed() gc "shadow-stack" {
  ret void
}
define void @tgt_collector_changed() {
  ret void
}

; It may stay.
; expect: proved
define i8 @src_collector_kept(i8 %x) gc "shadow-stack" {
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_collector_kept(i8 %x) gc "shadow-stack" {
  %r = shl i8 %x, 1
  ret i8 %r
}

; What is not understood may not change.
; expect: unknown, not checked
define void @src_prefix_changed() prefix i32 1 {
  ret void
}
define void @tgt_prefix_changed() prefix i32 2 {
  ret void
}

; It may stay.
; expect: proved
define i8 @src_prefix_kept(i8 %x) prefix i32 1 {
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_prefix_kept(i8 %x) prefix i32 1 {
  %r = shl i8 %x, 1
  ret i8 %r
}

; What is not understood may not change.
; expect: unknown, not checked
define void @src_stack_changed() alignstack(32) {
  ret void
}
define void @tgt_stack_changed() {
  ret void
}

; It may stay.
; expect: proved
define i8 @src_stack_kept(i8 %x) alignstack(32) {
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_stack_kept(i8 %x) alignstack(32) {
  %r = shl i8 %x, 1
  ret i8 %r
}

; Later passes could bring in library calls.
; expect: unknown, no-builtins
define void @src_no_builtins_dropped() "no-builtins" {
  ret void
}
define void @tgt_no_builtins_dropped() {
  ret void
}

; Hints come and go.
; expect: proved
define void @src_hints() noinline optsize "frame-pointer"="all" {
  ret void
}
define void @tgt_hints() cold sspstrong "min-legal-vector-width"="256" {
  ret void
}

; Each call is compared with the one that it matches.
; expect: unknown, "novel"
define void @src_string_moved() {
  call void @unknown() "novel"
  call void @unknown()
  ret void
}
define void @tgt_string_moved() {
  call void @unknown()
  call void @unknown() "novel"
  ret void
}

; A function that makes a convergent call is convergent.
; expect: incorrect
define void @src_convergent_dropped() convergent {
  call void @barrier()
  ret void
}
define void @tgt_convergent_dropped() {
  call void @barrier()
  ret void
}

; One that makes none need not be.
; expect: proved
define void @src_convergent_needless() convergent {
  call void @unknown()
  ret void
}
define void @tgt_convergent_needless() {
  call void @unknown()
  ret void
}

; A call through a pointer has only its own attribute.
; expect: incorrect
define void @src_convergent_call(ptr %f) convergent {
  call void %f() convergent
  ret void
}
define void @tgt_convergent_call(ptr %f) convergent {
  call void %f()
  ret void
}

; The source runs on wider vectors too.
; expect: incorrect
define void @src_vscale_narrowed() vscale_range(1,16) {
  ret void
}
define void @tgt_vscale_narrowed() vscale_range(1,2) {
  ret void
}

; The target may.
; expect: proved
define void @src_vscale_widened() vscale_range(2,2) {
  ret void
}
define void @tgt_vscale_widened() vscale_range(1,16) {
  ret void
}

; The memory of malloc is not zeroed.
; expect: incorrect
define ptr @src_zeroed_invented(i64 noundef %n) {
  %p = call ptr @malloc(i64 %n)
  ret ptr %p
}
define ptr @tgt_zeroed_invented(i64 noundef %n) allockind("alloc,zeroed") {
  %p = call ptr @malloc(i64 %n)
  ret ptr %p
}

; That of calloc is, but the rest of allockind is not checked.
; expect: unknown, allockind
define ptr @src_zeroed_true(i64 noundef %n) {
  %p = call ptr @calloc(i64 %n, i64 1)
  ret ptr %p
}
define ptr @tgt_zeroed_true(i64 noundef %n) allockind("alloc,zeroed") {
  %p = call ptr @calloc(i64 %n, i64 1)
  ret ptr %p
}

; An argument is no new object.
; expect: incorrect
define ptr @src_allocator_invented(ptr %p) {
  ret ptr %p
}
define ptr @tgt_allocator_invented(ptr %p) allockind("alloc,uninitialized") {
  ret ptr %p
}

; The object has 4 bytes, whatever is asked for.
; expect: incorrect
define ptr @src_size_invented(i64 noundef %n) {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}
define ptr @tgt_size_invented(i64 noundef %n) allocsize(0) {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

; An unknown callee may return fewer bytes.
; expect: incorrect
define ptr @src_size_of_call() {
  %p = call ptr @get(i64 8)
  ret ptr %p
}
define ptr @tgt_size_of_call() {
  %p = call ptr @get(i64 8) allocsize(0)
  ret ptr %p
}

; allocalign needs no allockind.
; expect: proved
define ptr @src_allocalign_used() {
  %p = call ptr @aligned(i64 32)
  ret ptr %p
}
define ptr @tgt_allocalign_used() {
  %p = call align 32 ptr @aligned(i64 32)
  ret ptr %p
}

; It gives no more than is asked for.
; expect: incorrect
define ptr @src_allocalign_exceeded() {
  %p = call ptr @aligned(i64 32)
  ret ptr %p
}
define ptr @tgt_allocalign_exceeded() {
  %p = call align 64 ptr @aligned(i64 32)
  ret ptr %p
}

; An unknown callee may ignore the argument.
; expect: incorrect
define ptr @src_allocalign_added() {
  %p = call ptr @get(i64 32)
  ret ptr %p
}
define ptr @tgt_allocalign_added() {
  %p = call ptr @get(i64 allocalign 32)
  ret ptr %p
}

; Which argument is freed is a promise too.
; expect: unknown, allocptr
define void @src_allocptr_added(ptr %p) {
  ret void
}
define void @tgt_allocptr_added(ptr allocptr %p) {
  ret void
}

; The old spelling of null_pointer_is_valid counts.
; expect: incorrect
define i1 @src_old_null(ptr %p) "null-pointer-is-valid"="true" {
  store i8 0, ptr %p
  %c = icmp eq ptr %p, null
  ret i1 %c
}
define i1 @tgt_old_null(ptr %p) "null-pointer-is-valid"="true" {
  store i8 0, ptr %p
  %c = icmp eq ptr %p, null
  ret i1 false
}

; It is the same attribute.
; expect: proved
define i8 @src_old_null_upgraded(ptr %p) "null-pointer-is-valid"="true" {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_old_null_upgraded(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  ret i8 %v
}
