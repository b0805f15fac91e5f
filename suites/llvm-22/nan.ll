; Each operation that gives a NaN chooses its sign and payload anew, as nsz does the sign of a zero.
; Each target is what opt 22.1.8 makes of its source.
; flags: --llvm-version=22

declare void @use(float)
declare void @use_double(double)

; opt -passes=instcombine
; expect: incorrect, NaN
define double @src_narrow_fabs(float noundef %x) {
  %w = fpext float %x to double
  %r = call double @llvm.fabs.f64(double %w)
  ret double %r
}
define double @tgt_narrow_fabs(float noundef %x) {
  %1 = call float @llvm.fabs.f32(float %x)
  %r = fpext float %1 to double
  ret double %r
}

; opt -passes=instcombine
; expect: incorrect, NaN
define half @src_select_fptrunc(half noundef %x, float %y, i1 %c) {
  %w = fpext half %x to float
  call void @use(float %w)
  %s = select i1 %c, float %y, float %w
  %r = fptrunc float %s to half
  ret half %r
}
define half @tgt_select_fptrunc(half noundef %x, float %y, i1 %c) {
  %w = fpext half %x to float
  call void @use(float %w)
  %1 = fptrunc float %y to half
  %r = select i1 %c, half %1, half %x
  ret half %r
}

; opt -passes=instcombine
; expect: incorrect, NaN
define half @src_select_ldexp(i1 %c, half noundef %x, i32 noundef %m, i32 noundef %n, ptr %p) {
  %a = call half @llvm.ldexp.f16.i32(half %x, i32 %m)
  store half %a, ptr %p
  %b = call half @llvm.ldexp.f16.i32(half %x, i32 %n)
  %r = select i1 %c, half %a, half %b
  ret half %r
}
define half @tgt_select_ldexp(i1 %c, half noundef %x, i32 noundef %m, i32 noundef %n, ptr %p) {
  %a = call half @llvm.ldexp.f16.i32(half %x, i32 %m)
  store half %a, ptr %p, align 2
  %1 = select i1 %c, i32 %m, i32 %n
  %r = call half @llvm.ldexp.f16.i32(half %x, i32 %1)
  ret half %r
}

; opt -passes=slp-vectorizer -mtriple=x86_64 -mcpu=slm
; expect: incorrect, NaN
define <4 x double> @src_repeated_nan(<4 x double> noundef %a, <4 x double> noundef %b) {
  %a0 = extractelement <4 x double> %a, i32 0
  %a1 = extractelement <4 x double> %a, i32 1
  %b0 = extractelement <4 x double> %b, i32 0
  %b1 = extractelement <4 x double> %b, i32 1
  %b2 = extractelement <4 x double> %b, i32 2
  %b3 = extractelement <4 x double> %b, i32 3
  %x = fsub double %a0, %a1
  %y = fsub double %b0, %b1
  %z = fsub double %b2, %b3
  %r0 = insertelement <4 x double> poison, double %x, i32 0
  %r1 = insertelement <4 x double> %r0, double %y, i32 1
  %r2 = insertelement <4 x double> %r1, double %x, i32 2
  %r3 = insertelement <4 x double> %r2, double %z, i32 3
  ret <4 x double> %r3
}
define <4 x double> @tgt_repeated_nan(<4 x double> noundef %a, <4 x double> noundef %b) {
  %1 = shufflevector <4 x double> %a, <4 x double> %b, <2 x i32> <i32 0, i32 4>
  %2 = shufflevector <4 x double> %a, <4 x double> %b, <2 x i32> <i32 0, i32 6>
  %3 = shufflevector <2 x double> %1, <2 x double> %2, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %4 = shufflevector <4 x double> %a, <4 x double> %b, <2 x i32> <i32 1, i32 5>
  %5 = shufflevector <4 x double> %a, <4 x double> %b, <2 x i32> <i32 1, i32 7>
  %6 = shufflevector <2 x double> %4, <2 x double> %5, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %7 = fsub <4 x double> %3, %6
  ret <4 x double> %7
}

; opt -passes=instcombine
; expect: incorrect, NaN
define float @src_narrow_floor(float noundef %x) {
  %w = fpext float %x to double
  %f = call double @llvm.floor.f64(double %w)
  %r = fptrunc double %f to float
  call void @use_double(double %f)
  ret float %r
}
define float @tgt_narrow_floor(float noundef %x) {
  %1 = call float @llvm.floor.f32(float %x)
  %f = fpext float %1 to double
  call void @use_double(double %f)
  ret float %1
}

; opt -passes=slp-vectorizer -mtriple=x86_64
; expect: incorrect, NaN
define <4 x float> @src_padded_lane(<4 x float> noundef %a) {
  %a0 = extractelement <4 x float> %a, i32 0
  %a1 = extractelement <4 x float> %a, i32 1
  %a2 = extractelement <4 x float> %a, i32 2
  %a3 = extractelement <4 x float> %a, i32 3
  %x = fsub float %a0, 1.0
  %y = fsub float %a1, 2.0
  %z = fsub float %a2, 3.0
  %r0 = insertelement <4 x float> poison, float %x, i32 0
  %r1 = insertelement <4 x float> %r0, float %y, i32 1
  %r2 = insertelement <4 x float> %r1, float %z, i32 2
  %r3 = insertelement <4 x float> %r2, float %a3, i32 3
  ret <4 x float> %r3
}
define <4 x float> @tgt_padded_lane(<4 x float> noundef %a) {
  %1 = fsub <4 x float> %a, <float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float 0.000000e+00>
  ret <4 x float> %1
}

; opt -passes=instcombine
; expect: incorrect
define float @src_nsz_twice(float noundef %x, float noundef %y) {
  %a = fneg nsz float %x
  %b = fneg float %y
  %r = call float @llvm.minnum.f32(float %a, float %b)
  call void @use(float %a)
  ret float %r
}
define float @tgt_nsz_twice(float noundef %x, float noundef %y) {
  %a = fneg nsz float %x
  %1 = call float @llvm.maxnum.f32(float %x, float %y)
  %r = fneg float %1
  call void @use(float %a)
  ret float %r
}

; opt -passes=instcombine
; expect: incorrect, -0.0
define float @src_fabs_square(float %x) {
  %square = fmul nnan nsz float %x, %x
  %r = call float @llvm.fabs.f32(float %square)
  ret float %r
}
define float @tgt_fabs_square(float %x) {
  %square = fmul nnan nsz float %x, %x
  ret float %square
}

; opt -passes=instcombine
; expect: incorrect, -0.0
define float @src_fabs_select(float %x) {
  %negated = fneg float %x
  %less = fcmp olt float %x, %negated
  %either = select nsz i1 %less, float %negated, float %x
  %r = call float @llvm.fabs.f32(float %either)
  ret float %r
}
define float @tgt_fabs_select(float %x) {
  %either = call nsz float @llvm.fabs.f32(float %x)
  ret float %either
}

; opt -passes=instcombine
; expect: incorrect, poison
define i32 @src_fabs_sign_bit(float %x) noimplicitfloat {
  %size = call nsz float @llvm.fabs.f32(float %x)
  %bits = bitcast float %size to i32
  %r = xor i32 %bits, -2147483648
  ret i32 %r
}
define i32 @tgt_fabs_sign_bit(float %x) noimplicitfloat {
  %size = call nsz float @llvm.fabs.f32(float %x)
  %bits = bitcast float %size to i32
  %r = or disjoint i32 %bits, -2147483648
  ret i32 %r
}

; opt -passes=instsimplify
; expect: incorrect, -0.0
define float @src_outer_maximum(float %x, float %y) {
  %inner = call nsz float @llvm.maximum.f32(float %x, float %y)
  %r = call float @llvm.maximum.f32(float %x, float %inner)
  ret float %r
}
define float @tgt_outer_maximum(float %x, float %y) {
  %inner = call nsz float @llvm.maximum.f32(float %x, float %y)
  ret float %inner
}

; opt -passes=instcombine
; expect: incorrect
define float @src_select_fneg(float %x, float %y, i1 %c) {
  %a = fneg float %x
  %b = fneg nsz float %y
  call void @use(float %b)
  %r = select i1 %c, float %a, float %b
  ret float %r
}
define float @tgt_select_fneg(float %x, float %y, i1 %c) {
  %b = fneg nsz float %y
  call void @use(float %b)
  %r.v = select i1 %c, float %x, float %y
  %r = fneg float %r.v
  ret float %r
}

; opt -passes=instcombine
; expect: incorrect, NaN
define float @src_there_and_back(float %x) {
  %wide = fpext float %x to double
  call void @use_double(double %wide)
  %r = fptrunc double %wide to float
  ret float %r
}
define float @tgt_there_and_back(float %x) {
  %wide = fpext float %x to double
  call void @use_double(double %wide)
  ret float %x
}

; opt -passes=instcombine
; expect: incorrect, NaN
define void @src_into_loop(float %x, i1 %again) {
entry:
  %q = fdiv float %x, 3.0
  br label %loop
loop:
  %r = fneg float %q
  call void @use(float %r)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
define void @tgt_into_loop(float %x, i1 %again) {
entry:
  br label %loop
loop:
  %r = fdiv float %x, -3.000000e+00
  call void @use(float %r)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; opt -passes=instcombine
; expect: incorrect, NaN
define float @src_minnum_ordered(float %x) {
  %least = call float @llvm.minnum.f32(float 0.0, float %x)
  %ordered = fcmp ord float %least, 0.0
  %r = select i1 %ordered, float %least, float %x
  ret float %r
}
define float @tgt_minnum_ordered(float %x) {
  %least = call float @llvm.minnum.f32(float %x, float 0.000000e+00)
  ret float %least
}

; opt -passes=instcombine
; expect: incorrect
define float @src_negated_twice(float %x) {
  %once = fneg nsz float %x
  call void @use(float %once)
  %r = fneg float %once
  ret float %r
}
define float @tgt_negated_twice(float %x) {
  %once = fneg nsz float %x
  call void @use(float %once)
  ret float %x
}

; opt -passes=instcombine
; expect: incorrect, -0.0
define float @src_fabs_narrowed(double %x) {
  %size = call double @llvm.fabs.f64(double %x)
  %narrow = fptrunc nnan nsz double %size to float
  %r = call float @llvm.fabs.f32(float %narrow)
  ret float %r
}
define float @tgt_fabs_narrowed(double %x) {
  %1 = fptrunc double %x to float
  %narrow = call nnan nsz float @llvm.fabs.f32(float %1)
  ret float %narrow
}
