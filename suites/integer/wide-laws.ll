; Folds of products and quotients at widths that no circuit reaches, each with a wrong twin.

; expect: proved
define i64 @src_merged_quotients(i64 %x, i64 noundef %a, i64 noundef %b) {
  %p = mul nuw i64 %a, %b
  %c = icmp ne i64 %p, 0
  call void @llvm.assume(i1 %c)
  %q = udiv i64 %x, %a
  %r = udiv i64 %q, %b
  ret i64 %r
}
define i64 @tgt_merged_quotients(i64 %x, i64 noundef %a, i64 noundef %b) {
  %p = mul i64 %a, %b
  %r = udiv i64 %x, %p
  ret i64 %r
}

; expect: incorrect
define i64 @src_merged_quotients_wrap(i64 %x, i64 noundef %a, i64 noundef %b) {
  %p = mul i64 %a, %b
  %c = icmp ne i64 %p, 0
  call void @llvm.assume(i1 %c)
  %q = udiv i64 %x, %a
  %r = udiv i64 %q, %b
  ret i64 %r
}
define i64 @tgt_merged_quotients_wrap(i64 %x, i64 noundef %a, i64 noundef %b) {
  %p = mul i64 %a, %b
  %r = udiv i64 %x, %p
  ret i64 %r
}

; expect: proved
define i64 @src_swapped_quotients(i64 %x, i64 noundef %a, i64 noundef %b) {
  %q = udiv i64 %x, %a
  %r = udiv i64 %q, %b
  ret i64 %r
}
define i64 @tgt_swapped_quotients(i64 %x, i64 noundef %a, i64 noundef %b) {
  %q = udiv i64 %x, %b
  %r = udiv i64 %q, %a
  ret i64 %r
}

; expect: incorrect
define i64 @src_swapped_quotients_exact(i64 %x, i64 noundef %a, i64 noundef %b) {
  %q = udiv i64 %x, %a
  %r = udiv i64 %q, %b
  ret i64 %r
}
define i64 @tgt_swapped_quotients_exact(i64 %x, i64 noundef %a, i64 noundef %b) {
  %q = udiv exact i64 %x, %b
  %r = udiv i64 %q, %a
  ret i64 %r
}

; expect: proved
define i64 @src_remainder_of_multiple(i64 %x, i64 noundef %a, i64 noundef %b) {
  %p = mul nuw i64 %a, %b
  %m = urem i64 %x, %p
  %r = urem i64 %m, %a
  ret i64 %r
}
define i64 @tgt_remainder_of_multiple(i64 %x, i64 noundef %a, i64 noundef %b) {
  %r = urem i64 %x, %a
  ret i64 %r
}

; expect: incorrect
define i64 @src_remainder_of_wrapped(i64 %x, i64 noundef %a, i64 noundef %b) {
  %p = mul nsw i64 %a, %b
  %m = urem i64 %x, %p
  %r = urem i64 %m, %a
  ret i64 %r
}
define i64 @tgt_remainder_of_wrapped(i64 %x, i64 noundef %a, i64 noundef %b) {
  %r = urem i64 %x, %a
  ret i64 %r
}

; expect: proved
define i64 @src_factored(i64 %x, i64 %a, i64 %b) {
  %p = mul nuw i64 %x, %a
  %q = mul nuw i64 %x, %b
  %r = add nuw i64 %p, %q
  ret i64 %r
}
define i64 @tgt_factored(i64 %x, i64 %a, i64 %b) {
  %s = add i64 %a, %b
  %r = mul nuw i64 %x, %s
  ret i64 %r
}

; expect: incorrect
define i64 @src_factored_sum_wraps(i64 %x, i64 %a, i64 %b) {
  %p = mul nuw i64 %x, %a
  %q = mul nuw i64 %x, %b
  %r = add nuw i64 %p, %q
  ret i64 %r
}
define i64 @tgt_factored_sum_wraps(i64 %x, i64 %a, i64 %b) {
  %s = add nuw i64 %a, %b
  %r = mul nuw i64 %x, %s
  ret i64 %r
}

; expect: proved
define i64 @src_cancelled(i64 %x, i64 noundef %a, i64 noundef %b) {
  %p = mul nuw i64 %a, %x
  %q = mul nuw i64 %a, %b
  %r = udiv i64 %p, %q
  ret i64 %r
}
define i64 @tgt_cancelled(i64 %x, i64 noundef %a, i64 noundef %b) {
  %r = udiv i64 %x, %b
  ret i64 %r
}

; expect: incorrect
define i64 @src_cancelled_wraps(i64 %x, i64 noundef %a, i64 noundef %b) {
  %p = mul i64 %a, %x
  %q = mul nuw i64 %a, %b
  %r = udiv i64 %p, %q
  ret i64 %r
}
define i64 @tgt_cancelled_wraps(i64 %x, i64 noundef %a, i64 noundef %b) {
  %r = udiv i64 %x, %b
  ret i64 %r
}

; expect: proved
define i1 @src_ordered(i64 noundef %x, i64 %a, i64 %b) {
  %c = icmp sgt i64 %x, 0
  call void @llvm.assume(i1 %c)
  %p = mul nsw i64 %a, %x
  %q = mul nsw i64 %b, %x
  %r = icmp slt i64 %p, %q
  ret i1 %r
}
define i1 @tgt_ordered(i64 noundef %x, i64 %a, i64 %b) {
  %r = icmp slt i64 %a, %b
  ret i1 %r
}

; expect: incorrect
define i1 @src_ordered_by_negative(i64 noundef %x, i64 %a, i64 %b) {
  %c = icmp ne i64 %x, 0
  call void @llvm.assume(i1 %c)
  %p = mul nsw i64 %a, %x
  %q = mul nsw i64 %b, %x
  %r = icmp slt i64 %p, %q
  ret i1 %r
}
define i1 @tgt_ordered_by_negative(i64 noundef %x, i64 %a, i64 %b) {
  %r = icmp slt i64 %a, %b
  ret i1 %r
}

; expect: proved
define i64 @src_regrouped(i64 noundef %x, i64 %a, i64 %b) {
  %p = mul nuw i64 %x, %a
  %r = mul nuw i64 %p, %b
  ret i64 %r
}
define i64 @tgt_regrouped(i64 noundef %x, i64 %a, i64 %b) {
  %p = mul i64 %a, %b
  %r = mul nuw i64 %x, %p
  ret i64 %r
}

; expect: incorrect
define i64 @src_regrouped_by_zero(i64 noundef %x, i64 %a, i64 %b) {
  %p = mul nuw i64 %x, %a
  %r = mul nuw i64 %p, %b
  ret i64 %r
}
define i64 @tgt_regrouped_by_zero(i64 noundef %x, i64 %a, i64 %b) {
  %p = mul nuw i64 %a, %b
  %r = mul nuw i64 %x, %p
  ret i64 %r
}

; expect: proved
define i1 @src_bounded_quotient(i64 %x, i64 noundef %a, i64 noundef %b) {
  %q = udiv i64 -1, %a
  %r = icmp ult i64 %q, %b
  ret i1 %r
}
define i1 @tgt_bounded_quotient(i64 %x, i64 noundef %a, i64 noundef %b) {
  %o = call {i64, i1} @llvm.umul.with.overflow(i64 %a, i64 %b)
  %r = extractvalue {i64, i1} %o, 1
  ret i1 %r
}

; expect: incorrect
define i1 @src_bounded_quotient_or_equal(i64 %x, i64 noundef %a, i64 noundef %b) {
  %q = udiv i64 -1, %a
  %r = icmp ule i64 %q, %b
  ret i1 %r
}
define i1 @tgt_bounded_quotient_or_equal(i64 %x, i64 noundef %a, i64 noundef %b) {
  %o = call {i64, i1} @llvm.umul.with.overflow(i64 %a, i64 %b)
  %r = extractvalue {i64, i1} %o, 1
  ret i1 %r
}

; expect: proved
define double @src_converted_sum(i32 noundef %a, i32 noundef %b) {
  %o = call {i32, i1} @llvm.sadd.with.overflow(i32 %a, i32 %b)
  %w = extractvalue {i32, i1} %o, 1
  %c = xor i1 %w, true
  call void @llvm.assume(i1 %c)
  %x = sitofp i32 %a to double
  %y = sitofp i32 %b to double
  %r = fadd double %x, %y
  ret double %r
}
define double @tgt_converted_sum(i32 noundef %a, i32 noundef %b) {
  %s = add nsw i32 %a, %b
  %r = sitofp i32 %s to double
  ret double %r
}

; expect: incorrect
define float @src_converted_sum_rounds(i32 noundef %a, i32 noundef %b) {
  %o = call {i32, i1} @llvm.sadd.with.overflow(i32 %a, i32 %b)
  %w = extractvalue {i32, i1} %o, 1
  %c = xor i1 %w, true
  call void @llvm.assume(i1 %c)
  %x = sitofp i32 %a to float
  %y = sitofp i32 %b to float
  %r = fadd float %x, %y
  ret float %r
}
define float @tgt_converted_sum_rounds(i32 noundef %a, i32 noundef %b) {
  %s = add nsw i32 %a, %b
  %r = sitofp i32 %s to float
  ret float %r
}
