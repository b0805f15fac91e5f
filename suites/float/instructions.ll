; Floating-point instructions and their exact flags. Each `_slip` pair has one small fault.
; flags: --llvm-version=22

; expect: proved
define half @src_times_one_half(half %x) {
  %r = fmul half %x, 1.0
  ret half %r
}
define half @tgt_times_one_half(half %x) {
  ret half %x
}

; expect: incorrect
define half @src_times_one_half_slip(half %x) {
  %r = fmul half %x, 2.0
  ret half %r
}
define half @tgt_times_one_half_slip(half %x) {
  ret half %x
}

; expect: proved
define bfloat @src_times_one_bfloat(bfloat %x) {
  %r = fmul bfloat %x, 1.0
  ret bfloat %r
}
define bfloat @tgt_times_one_bfloat(bfloat %x) {
  ret bfloat %x
}

; expect: incorrect
define bfloat @src_times_one_bfloat_slip(bfloat %x) {
  %r = fmul bfloat %x, 2.0
  ret bfloat %r
}
define bfloat @tgt_times_one_bfloat_slip(bfloat %x) {
  ret bfloat %x
}

; expect: proved
define float @src_times_one_float(float %x) {
  %r = fmul float %x, 1.0
  ret float %r
}
define float @tgt_times_one_float(float %x) {
  ret float %x
}

; expect: incorrect
define float @src_times_one_float_slip(float %x) {
  %r = fmul float %x, 2.0
  ret float %r
}
define float @tgt_times_one_float_slip(float %x) {
  ret float %x
}

; expect: proved
define double @src_times_one_double(double %x) {
  %r = fmul double %x, 1.0
  ret double %r
}
define double @tgt_times_one_double(double %x) {
  ret double %x
}

; expect: incorrect
define double @src_times_one_double_slip(double %x) {
  %r = fmul double %x, 2.0
  ret double %r
}
define double @tgt_times_one_double_slip(double %x) {
  ret double %x
}

; expect: proved
define fp128 @src_times_one_fp128(fp128 %x) {
  %r = fmul fp128 %x, 0xL00000000000000003FFF000000000000
  ret fp128 %r
}
define fp128 @tgt_times_one_fp128(fp128 %x) {
  ret fp128 %x
}

; expect: incorrect
define fp128 @src_times_one_fp128_slip(fp128 %x) {
  %r = fmul fp128 %x, 0xL00000000000000004000000000000000
  ret fp128 %r
}
define fp128 @tgt_times_one_fp128_slip(fp128 %x) {
  ret fp128 %x
}

; expect: proved
define x86_fp80 @src_x87_sum() {
  %r = fadd x86_fp80 0xK3FFF8000000000000000, 0xK3FC08000000000000000
  ret x86_fp80 %r
}
define x86_fp80 @tgt_x87_sum() {
  ret x86_fp80 0xK3FFF8000000000000001
}

; expect: incorrect
define x86_fp80 @src_x87_sum_slip() {
  %r = fadd x86_fp80 0xK3FFF8000000000000000, 0xK3FC08000000000000000
  ret x86_fp80 %r
}
define x86_fp80 @tgt_x87_sum_slip() {
  ret x86_fp80 0xK3FFF8000000000000000
}

; expect: proved
define x86_fp80 @src_x87_commutes(x86_fp80 %x, x86_fp80 %y) {
  %r = fmul x86_fp80 %x, %y
  ret x86_fp80 %r
}
define x86_fp80 @tgt_x87_commutes(x86_fp80 %x, x86_fp80 %y) {
  %r = fmul x86_fp80 %y, %x
  ret x86_fp80 %r
}

; expect: incorrect
define x86_fp80 @src_x87_commutes_slip(x86_fp80 %x, x86_fp80 %y) {
  %r = fmul x86_fp80 %x, %y
  ret x86_fp80 %r
}
define x86_fp80 @tgt_x87_commutes_slip(x86_fp80 %x, x86_fp80 %y) {
  %r = fadd x86_fp80 %y, %x
  ret x86_fp80 %r
}

; expect: proved
define float @src_plus_zero(float %x) {
  %r = fadd float %x, -0.0
  ret float %r
}
define float @tgt_plus_zero(float %x) {
  ret float %x
}

; expect: incorrect
define float @src_plus_zero_slip(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}
define float @tgt_plus_zero_slip(float %x) {
  ret float %x
}

; expect: proved
define float @src_subtract(float %x, float %y) {
  %n = fneg float %y
  %r = fadd float %x, %n
  ret float %r
}
define float @tgt_subtract(float %x, float %y) {
  %r = fsub float %x, %y
  ret float %r
}

; expect: incorrect
define float @src_subtract_slip(float %x, float %y) {
  %n = fneg float %y
  %r = fadd float %x, %n
  ret float %r
}
define float @tgt_subtract_slip(float %x, float %y) {
  %r = fsub float %y, %x
  ret float %r
}

; expect: proved
define float @src_negated_product(float %x) {
  %p = fmul float %x, 3.0
  %r = fneg float %p
  ret float %r
}
define float @tgt_negated_product(float %x) {
  %r = fmul float %x, -3.0
  ret float %r
}

; expect: incorrect
define float @src_negated_product_slip(float %x) {
  %p = fmul float %x, 3.0
  %r = fneg float %p
  ret float %r
}
define float @tgt_negated_product_slip(float %x) {
  %r = fmul float %x, 3.0
  ret float %r
}

; expect: proved
define float @src_divide(float %x) {
  %r = fdiv float %x, 4.0
  ret float %r
}
define float @tgt_divide(float %x) {
  %r = fmul float %x, 0.25
  ret float %r
}

; expect: incorrect
define float @src_divide_slip(float %x) {
  %r = fdiv float %x, 4.0
  ret float %r
}
define float @tgt_divide_slip(float %x) {
  %r = fmul float %x, 0.5
  ret float %r
}

; expect: proved
define float @src_remainder() {
  %r = frem float -7.0, 4.0
  ret float %r
}
define float @tgt_remainder() {
  ret float -3.0
}

; expect: incorrect
define float @src_remainder_slip() {
  %r = frem float -7.0, 4.0
  ret float %r
}
define float @tgt_remainder_slip() {
  ret float 1.0
}

; expect: proved
define float @src_narrowed(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %s = fadd double %a, %b
  %r = fptrunc double %s to float
  ret float %r
}
define float @tgt_narrowed(float %x, float %y) {
  %r = fadd float %x, %y
  ret float %r
}

; expect: incorrect
define float @src_narrowed_slip(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %s = fadd double %a, %b
  %r = fptrunc double %s to float
  ret float %r
}
define float @tgt_narrowed_slip(float %x, float %y) {
  %r = fadd ninf float %x, %y
  ret float %r
}

; expect: proved
define <2 x float> @src_narrowed_vector(<2 x float> %x) {
  %a = fpext <2 x float> %x to <2 x double>
  %s = call <2 x double> @llvm.floor(<2 x double> %a)
  %r = fptrunc <2 x double> %s to <2 x float>
  ret <2 x float> %r
}
define <2 x float> @tgt_narrowed_vector(<2 x float> %x) {
  %r = call <2 x float> @llvm.floor(<2 x float> %x)
  ret <2 x float> %r
}

; expect: incorrect
define <2 x float> @src_narrowed_vector_slip(<2 x float> %x) {
  %a = fpext <2 x float> %x to <2 x double>
  %s = call <2 x double> @llvm.floor(<2 x double> %a)
  %r = fptrunc <2 x double> %s to <2 x float>
  ret <2 x float> %r
}
define <2 x float> @tgt_narrowed_vector_slip(<2 x float> %x) {
  %r = call <2 x float> @llvm.trunc(<2 x float> %x)
  ret <2 x float> %r
}

; expect: proved
define i1 @src_fcmp_oeq(float noundef %x) {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_oeq(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 96)
  ret i1 %r
}

; expect: incorrect
define i1 @src_fcmp_oeq_slip(float noundef %x) {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_oeq_slip(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 64)
  ret i1 %r
}

; expect: proved
define i1 @src_fcmp_ogt(float noundef %x) {
  %r = fcmp ogt float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_ogt(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 896)
  ret i1 %r
}

; expect: incorrect
define i1 @src_fcmp_ogt_slip(float noundef %x) {
  %r = fcmp ogt float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_ogt_slip(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 928)
  ret i1 %r
}

; expect: proved
define i1 @src_fcmp_oge(float noundef %x) {
  %r = fcmp oge float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_oge(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 992)
  ret i1 %r
}

; expect: incorrect
define i1 @src_fcmp_oge_slip(float noundef %x) {
  %r = fcmp oge float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_oge_slip(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 960)
  ret i1 %r
}

; expect: proved
define i1 @src_fcmp_olt(float noundef %x) {
  %r = fcmp olt float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_olt(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 28)
  ret i1 %r
}

; expect: incorrect
define i1 @src_fcmp_olt_slip(float noundef %x) {
  %r = fcmp olt float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_olt_slip(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 60)
  ret i1 %r
}

; expect: proved
define i1 @src_fcmp_ole(float noundef %x) {
  %r = fcmp ole float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_ole(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 124)
  ret i1 %r
}

; expect: incorrect
define i1 @src_fcmp_ole_slip(float noundef %x) {
  %r = fcmp ole float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_ole_slip(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 92)
  ret i1 %r
}

; expect: proved
define i1 @src_fcmp_one(float noundef %x) {
  %r = fcmp one float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_one(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 924)
  ret i1 %r
}

; expect: incorrect
define i1 @src_fcmp_one_slip(float noundef %x) {
  %r = fcmp one float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_one_slip(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 956)
  ret i1 %r
}

; expect: proved
define i1 @src_fcmp_ord(float noundef %x) {
  %r = fcmp ord float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_ord(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 1020)
  ret i1 %r
}

; expect: incorrect
define i1 @src_fcmp_ord_slip(float noundef %x) {
  %r = fcmp ord float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_ord_slip(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 988)
  ret i1 %r
}

; expect: proved
define i1 @src_fcmp_uno(float noundef %x) {
  %r = fcmp uno float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_uno(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 3)
  ret i1 %r
}

; expect: incorrect
define i1 @src_fcmp_uno_slip(float noundef %x) {
  %r = fcmp uno float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_uno_slip(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 35)
  ret i1 %r
}

; expect: proved
define i1 @src_fcmp_ueq(float noundef %x) {
  %r = fcmp ueq float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_ueq(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 99)
  ret i1 %r
}

; expect: incorrect
define i1 @src_fcmp_ueq_slip(float noundef %x) {
  %r = fcmp ueq float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_ueq_slip(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 67)
  ret i1 %r
}

; expect: proved
define i1 @src_fcmp_ugt(float noundef %x) {
  %r = fcmp ugt float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_ugt(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 899)
  ret i1 %r
}

; expect: incorrect
define i1 @src_fcmp_ugt_slip(float noundef %x) {
  %r = fcmp ugt float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_ugt_slip(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 931)
  ret i1 %r
}

; expect: proved
define i1 @src_fcmp_uge(float noundef %x) {
  %r = fcmp uge float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_uge(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 995)
  ret i1 %r
}

; expect: incorrect
define i1 @src_fcmp_uge_slip(float noundef %x) {
  %r = fcmp uge float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_uge_slip(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 963)
  ret i1 %r
}

; expect: proved
define i1 @src_fcmp_ult(float noundef %x) {
  %r = fcmp ult float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_ult(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 31)
  ret i1 %r
}

; expect: incorrect
define i1 @src_fcmp_ult_slip(float noundef %x) {
  %r = fcmp ult float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_ult_slip(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 63)
  ret i1 %r
}

; expect: proved
define i1 @src_fcmp_ule(float noundef %x) {
  %r = fcmp ule float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_ule(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 127)
  ret i1 %r
}

; expect: incorrect
define i1 @src_fcmp_ule_slip(float noundef %x) {
  %r = fcmp ule float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_ule_slip(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 95)
  ret i1 %r
}

; expect: proved
define i1 @src_fcmp_une(float noundef %x) {
  %r = fcmp une float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_une(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 927)
  ret i1 %r
}

; expect: incorrect
define i1 @src_fcmp_une_slip(float noundef %x) {
  %r = fcmp une float %x, 0.0
  ret i1 %r
}
define i1 @tgt_fcmp_une_slip(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 959)
  ret i1 %r
}

; expect: proved
define i1 @src_negative_order(float noundef %x, float noundef %y) {
  %a = fneg float %x
  %b = fneg float %y
  %r = fcmp olt float %a, %b
  ret i1 %r
}
define i1 @tgt_negative_order(float noundef %x, float noundef %y) {
  %r = fcmp ogt float %x, %y
  ret i1 %r
}

; expect: incorrect
define i1 @src_negative_order_slip(float noundef %x, float noundef %y) {
  %a = fneg float %x
  %b = fneg float %y
  %r = fcmp olt float %a, %b
  ret i1 %r
}
define i1 @tgt_negative_order_slip(float noundef %x, float noundef %y) {
  %r = fcmp oge float %x, %y
  ret i1 %r
}

; expect: proved
define i8 @src_fptosi_least() {
  ret i8 -128
}
define i8 @tgt_fptosi_least() {
  %r = fptosi float -128.5 to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_fptosi_least_slip() {
  ret i8 -128
}
define i8 @tgt_fptosi_least_slip() {
  %r = fptosi float -129.0 to i8
  ret i8 %r
}

; expect: proved
define i8 @src_fptosi_most() {
  ret i8 127
}
define i8 @tgt_fptosi_most() {
  %r = fptosi float 127.5 to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_fptosi_most_slip() {
  ret i8 127
}
define i8 @tgt_fptosi_most_slip() {
  %r = fptosi float 128.0 to i8
  ret i8 %r
}

; expect: proved
define i8 @src_fptoui_least() {
  ret i8 0
}
define i8 @tgt_fptoui_least() {
  %r = fptoui float -0.5 to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_fptoui_least_slip() {
  ret i8 0
}
define i8 @tgt_fptoui_least_slip() {
  %r = fptoui float -1.0 to i8
  ret i8 %r
}

; expect: proved
define i8 @src_fptoui_most() {
  ret i8 -1
}
define i8 @tgt_fptoui_most() {
  %r = fptoui float 255.5 to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_fptoui_most_slip() {
  ret i8 -1
}
define i8 @tgt_fptoui_most_slip() {
  %r = fptoui float 256.0 to i8
  ret i8 %r
}

; expect: proved
define i32 @src_fptosi_wide() {
  ret i32 -2147483648
}
define i32 @tgt_fptosi_wide() {
  %r = fptosi float -2147483648.0 to i32
  ret i32 %r
}

; expect: incorrect
define i32 @src_fptosi_wide_slip() {
  ret i32 -2147483648
}
define i32 @tgt_fptosi_wide_slip() {
  %r = fptosi float -2147483904.0 to i32
  ret i32 %r
}

; expect: proved
define i32 @src_round_trip(i32 %x) {
  %n = ashr i32 %x, 8
  %f = sitofp i32 %n to float
  %r = fptosi float %f to i32
  ret i32 %r
}
define i32 @tgt_round_trip(i32 %x) {
  %r = ashr i32 %x, 8
  ret i32 %r
}

; expect: incorrect
define i32 @src_round_trip_slip(i32 %x) {
  %n = ashr i32 %x, 8
  %f = sitofp i32 %n to float
  %r = fptosi float %f to i32
  ret i32 %r
}
define i32 @tgt_round_trip_slip(i32 %x) {
  %r = ashr i32 %x, 7
  ret i32 %r
}

; expect: proved
define float @src_nneg(i8 %x) {
  %r = uitofp nneg i8 %x to float
  ret float %r
}
define float @tgt_nneg(i8 %x) {
  %r = sitofp i8 %x to float
  ret float %r
}

; expect: incorrect
define float @src_nneg_slip(i8 %x) {
  %r = uitofp i8 %x to float
  ret float %r
}
define float @tgt_nneg_slip(i8 %x) {
  %r = sitofp i8 %x to float
  ret float %r
}

; expect: proved
define float @src_nnan(float noundef %x) {
  %r = fsub nnan float %x, %x
  ret float %r
}
define float @tgt_nnan(float noundef %x) {
  ret float 0.0
}

; expect: incorrect
define float @src_nnan_slip(float noundef %x) {
  %r = fsub nsz float %x, %x
  ret float %r
}
define float @tgt_nnan_slip(float noundef %x) {
  ret float 0.0
}

; expect: proved
define i1 @src_ninf(float noundef %x) {
  %p = fmul ninf float %x, 2.0
  %r = call i1 @llvm.is.fpclass(float %p, i32 516)
  ret i1 %r
}
define i1 @tgt_ninf(float noundef %x) {
  ret i1 false
}

; expect: incorrect
define i1 @src_ninf_slip(float noundef %x) {
  %p = fmul nnan float %x, 2.0
  %r = call i1 @llvm.is.fpclass(float %p, i32 516)
  ret i1 %r
}
define i1 @tgt_ninf_slip(float noundef %x) {
  ret i1 false
}

; expect: proved
define i1 @src_fcmp_nnan(float noundef %x) {
  %r = fcmp nnan ord float %x, 1.0
  ret i1 %r
}
define i1 @tgt_fcmp_nnan(float noundef %x) {
  ret i1 true
}

; expect: incorrect
define i1 @src_fcmp_nnan_slip(float noundef %x) {
  %r = fcmp ninf ord float %x, 1.0
  ret i1 %r
}
define i1 @tgt_fcmp_nnan_slip(float noundef %x) {
  ret i1 true
}

; expect: proved
define float @src_nsz(float %x) {
  %r = fsub nsz float 0.0, %x
  ret float %r
}
define float @tgt_nsz(float %x) {
  %r = fneg float %x
  ret float %r
}

; expect: incorrect
define float @src_nsz_slip(float %x) {
  %r = fsub float 0.0, %x
  ret float %r
}
define float @tgt_nsz_slip(float %x) {
  %r = fneg float %x
  ret float %r
}

; expect: proved
define <2 x float> @src_nsz_product(<2 x float> %x) {
  %r = fmul nnan nsz <2 x float> %x, zeroinitializer
  ret <2 x float> %r
}
define <2 x float> @tgt_nsz_product(<2 x float> %x) {
  ret <2 x float> zeroinitializer
}

; expect: incorrect
define <2 x float> @src_nsz_product_slip(<2 x float> %x) {
  %r = fmul nnan <2 x float> %x, zeroinitializer
  ret <2 x float> %r
}
define <2 x float> @tgt_nsz_product_slip(<2 x float> %x) {
  ret <2 x float> zeroinitializer
}

; expect: proved
define float @src_nsz_divisor() {
  %r = fdiv nsz float 1.0, 0.0
  ret float %r
}
define float @tgt_nsz_divisor() {
  ret float 0xFFF0000000000000
}

; expect: incorrect
define float @src_nsz_divisor_slip() {
  %r = fdiv float 1.0, 0.0
  ret float %r
}
define float @tgt_nsz_divisor_slip() {
  ret float 0xFFF0000000000000
}

; expect: proved
define float @src_nsz_difference(float noundef %x, float noundef %y) {
  %d = fsub float %x, %y
  %r = fneg nsz float %d
  ret float %r
}
define float @tgt_nsz_difference(float noundef %x, float noundef %y) {
  %r = fsub float %y, %x
  ret float %r
}

; expect: incorrect
define float @src_nsz_difference_slip(float noundef %x, float noundef %y) {
  %d = fsub float %x, %y
  %r = fneg float %d
  ret float %r
}
define float @tgt_nsz_difference_slip(float noundef %x, float noundef %y) {
  %r = fsub float %y, %x
  ret float %r
}

; expect: incorrect
define float @src_nsz_added(float noundef %x, float noundef %y) {
  %r = fadd float %x, %y
  ret float %r
}
define float @tgt_nsz_added(float noundef %x, float noundef %y) {
  %r = fadd nsz float %x, %y
  ret float %r
}

; expect: proved
define float @src_select_nsz(float noundef %x) {
  %c = fcmp oeq float %x, 0.0
  %r = select nsz i1 %c, float 0.0, float %x
  ret float %r
}
define float @tgt_select_nsz(float noundef %x) {
  ret float %x
}

; expect: incorrect
define float @src_select_nsz_slip(float noundef %x) {
  %c = fcmp oeq float %x, 0.0
  %r = select i1 %c, float 0.0, float %x
  ret float %r
}
define float @tgt_select_nsz_slip(float noundef %x) {
  ret float %x
}

; expect: proved
define float @src_select_nnan(float noundef %x) {
  %c = fcmp ord float %x, 0.0
  %r = select nnan i1 %c, float 1.0, float 0x7FF8000000000000
  ret float %r
}
define float @tgt_select_nnan(float noundef %x) {
  ret float 1.0
}

; expect: incorrect
define float @src_select_nnan_slip(float noundef %x) {
  %c = fcmp ord float %x, 0.0
  %r = select i1 %c, float 1.0, float 0x7FF8000000000000
  ret float %r
}
define float @tgt_select_nnan_slip(float noundef %x) {
  ret float 1.0
}

; Before LLVM 23, any zero result may have either sign.
; expect: proved
define float @src_nsz_result() {
  %r = fsub nsz float 1.0, 1.0
  ret float %r
}
define float @tgt_nsz_result() {
  ret float -0.0
}

; expect: proved
define i1 @src_nofpclass(float nofpclass(nan nzero) %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 35)
  ret i1 %r
}
define i1 @tgt_nofpclass(float nofpclass(nan nzero) %x) {
  ret i1 false
}

; expect: incorrect
define i1 @src_nofpclass_slip(float nofpclass(snan nzero) %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 35)
  ret i1 %r
}
define i1 @tgt_nofpclass_slip(float nofpclass(snan nzero) %x) {
  ret i1 false
}
