; Integer intrinsics against their definitions. Each `_slip` pair has one small fault.
; flags: --llvm-version=22

; expect: proved
define i8 @src_ctpop(i8 noundef %x) {
  %l = and i8 %x, 5
  %r = call i8 @llvm.ctpop(i8 %l)
  ret i8 %r
}
define i8 @tgt_ctpop(i8 noundef %x) {
  %a = and i8 %x, 1
  %s = lshr i8 %x, 2
  %b = and i8 %s, 1
  %r = add i8 %a, %b
  ret i8 %r
}

; expect: incorrect
define i8 @src_ctpop_slip(i8 noundef %x) {
  %l = and i8 %x, 5
  %r = call i8 @llvm.ctpop(i8 %l)
  ret i8 %r
}
define i8 @tgt_ctpop_slip(i8 noundef %x) {
  %a = and i8 %x, 1
  %s = lshr i8 %x, 2
  %b = and i8 %s, 1
  %r = or i8 %a, %b
  ret i8 %r
}

; expect: proved
define i1 @src_ctlz(i8 noundef %x) {
  %n = call i8 @llvm.ctlz(i8 %x, i1 false)
  %r = icmp ugt i8 %n, 5
  ret i1 %r
}
define i1 @tgt_ctlz(i8 noundef %x) {
  %r = icmp ult i8 %x, 4
  ret i1 %r
}

; expect: incorrect
define i1 @src_ctlz_slip(i8 noundef %x) {
  %n = call i8 @llvm.ctlz(i8 %x, i1 false)
  %r = icmp ugt i8 %n, 5
  ret i1 %r
}
define i1 @tgt_ctlz_slip(i8 noundef %x) {
  %r = icmp ult i8 %x, 8
  ret i1 %r
}

; expect: proved
define i1 @src_cttz(i8 noundef %x) {
  %n = call i8 @llvm.cttz(i8 %x, i1 false)
  %r = icmp eq i8 %n, 8
  ret i1 %r
}
define i1 @tgt_cttz(i8 noundef %x) {
  %r = icmp eq i8 %x, 0
  ret i1 %r
}

; expect: incorrect
define i1 @src_cttz_slip(i8 noundef %x) {
  %n = call i8 @llvm.cttz(i8 %x, i1 false)
  %r = icmp eq i8 %n, 8
  ret i1 %r
}
define i1 @tgt_cttz_slip(i8 noundef %x) {
  %r = icmp eq i8 %x, -128
  ret i1 %r
}

; expect: proved
define i1 @src_ctlz_zero_poison(i8 noundef %x) {
  %n = call i8 @llvm.ctlz(i8 %x, i1 true)
  %r = icmp ult i8 %n, 8
  ret i1 %r
}
define i1 @tgt_ctlz_zero_poison(i8 noundef %x) {
  ret i1 true
}

; expect: incorrect
define i1 @src_ctlz_zero_poison_slip(i8 noundef %x) {
  %n = call i8 @llvm.ctlz(i8 %x, i1 false)
  %r = icmp ult i8 %n, 8
  ret i1 %r
}
define i1 @tgt_ctlz_zero_poison_slip(i8 noundef %x) {
  ret i1 true
}

; expect: proved
define i1 @src_cttz_zero_poison(i8 noundef %x) {
  %n = call i8 @llvm.cttz(i8 %x, i1 true)
  %r = icmp ult i8 %n, 8
  ret i1 %r
}
define i1 @tgt_cttz_zero_poison(i8 noundef %x) {
  ret i1 true
}

; expect: incorrect
define i1 @src_cttz_zero_poison_slip(i8 noundef %x) {
  %n = call i8 @llvm.cttz(i8 %x, i1 false)
  %r = icmp ult i8 %n, 8
  ret i1 %r
}
define i1 @tgt_cttz_zero_poison_slip(i8 noundef %x) {
  ret i1 true
}

; expect: proved
define i8 @src_abs(i8 noundef %x) {
  %r = call i8 @llvm.abs(i8 %x, i1 false)
  ret i8 %r
}
define i8 @tgt_abs(i8 noundef %x) {
  %n = sub i8 0, %x
  %c = icmp slt i8 %x, 0
  %r = select i1 %c, i8 %n, i8 %x
  ret i8 %r
}

; expect: incorrect
define i8 @src_abs_slip(i8 noundef %x) {
  %r = call i8 @llvm.abs(i8 %x, i1 false)
  ret i8 %r
}
define i8 @tgt_abs_slip(i8 noundef %x) {
  %n = sub nsw i8 0, %x
  %c = icmp slt i8 %x, 0
  %r = select i1 %c, i8 %n, i8 %x
  ret i8 %r
}

; expect: proved
define i1 @src_abs_least_poison(i8 noundef %x) {
  %a = call i8 @llvm.abs(i8 %x, i1 true)
  %r = icmp sge i8 %a, 0
  ret i1 %r
}
define i1 @tgt_abs_least_poison(i8 noundef %x) {
  ret i1 true
}

; expect: incorrect
define i1 @src_abs_least_poison_slip(i8 noundef %x) {
  %a = call i8 @llvm.abs(i8 %x, i1 false)
  %r = icmp sge i8 %a, 0
  ret i1 %r
}
define i1 @tgt_abs_least_poison_slip(i8 noundef %x) {
  ret i1 true
}

; expect: proved
define i8 @src_bswap(i32 noundef %x) {
  %s = call i32 @llvm.bswap(i32 %x)
  %r = trunc i32 %s to i8
  ret i8 %r
}
define i8 @tgt_bswap(i32 noundef %x) {
  %h = lshr i32 %x, 24
  %r = trunc i32 %h to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_bswap_slip(i32 noundef %x) {
  %s = call i32 @llvm.bswap(i32 %x)
  %r = trunc i32 %s to i8
  ret i8 %r
}
define i8 @tgt_bswap_slip(i32 noundef %x) {
  %h = lshr i32 %x, 8
  %r = trunc i32 %h to i8
  ret i8 %r
}

; expect: proved
define i8 @src_bitreverse() {
  %r = call i8 @llvm.bitreverse(i8 11)
  ret i8 %r
}
define i8 @tgt_bitreverse() {
  ret i8 -48
}

; expect: incorrect
define i8 @src_bitreverse_slip() {
  %r = call i8 @llvm.bitreverse(i8 11)
  ret i8 %r
}
define i8 @tgt_bitreverse_slip() {
  ret i8 -80
}

; expect: proved
define i5 @src_fshl(i5 noundef %x, i5 noundef %y, i5 noundef %n) {
  %r = call i5 @llvm.fshl(i5 %x, i5 %y, i5 %n)
  ret i5 %r
}
define i5 @tgt_fshl(i5 noundef %x, i5 noundef %y, i5 noundef %n) {
  %a = zext i5 %x to i10
  %b = zext i5 %y to i10
  %u = shl i10 %a, 5
  %w = or i10 %u, %b
  %m = urem i5 %n, 5
  %k = zext i5 %m to i10
  %s = shl i10 %w, %k
  %h = lshr i10 %s, 5
  %r = trunc i10 %h to i5
  ret i5 %r
}

; expect: incorrect
define i5 @src_fshl_slip(i5 noundef %x, i5 noundef %y, i5 noundef %n) {
  %r = call i5 @llvm.fshl(i5 %x, i5 %y, i5 %n)
  ret i5 %r
}
define i5 @tgt_fshl_slip(i5 noundef %x, i5 noundef %y, i5 noundef %n) {
  %a = zext i5 %x to i10
  %b = zext i5 %y to i10
  %u = shl i10 %a, 5
  %w = or i10 %u, %b
  %m = and i5 %n, 4
  %k = zext i5 %m to i10
  %s = shl i10 %w, %k
  %h = lshr i10 %s, 5
  %r = trunc i10 %h to i5
  ret i5 %r
}

; expect: proved
define i5 @src_fshr(i5 noundef %x, i5 noundef %y, i5 noundef %n) {
  %r = call i5 @llvm.fshr(i5 %x, i5 %y, i5 %n)
  ret i5 %r
}
define i5 @tgt_fshr(i5 noundef %x, i5 noundef %y, i5 noundef %n) {
  %a = zext i5 %x to i10
  %b = zext i5 %y to i10
  %u = shl i10 %a, 5
  %w = or i10 %u, %b
  %m = urem i5 %n, 5
  %k = zext i5 %m to i10
  %s = lshr i10 %w, %k
  %r = trunc i10 %s to i5
  ret i5 %r
}

; expect: incorrect
define i5 @src_fshr_slip(i5 noundef %x, i5 noundef %y, i5 noundef %n) {
  %r = call i5 @llvm.fshr(i5 %x, i5 %y, i5 %n)
  ret i5 %r
}
define i5 @tgt_fshr_slip(i5 noundef %x, i5 noundef %y, i5 noundef %n) {
  %a = zext i5 %x to i10
  %b = zext i5 %y to i10
  %u = shl i10 %a, 5
  %w = or i10 %u, %b
  %m = and i5 %n, 4
  %k = zext i5 %m to i10
  %s = lshr i10 %w, %k
  %r = trunc i10 %s to i5
  ret i5 %r
}

; An operand that is shifted out still poisons the result.
; expect: incorrect
define i8 @src_fshl_poison(i8 %x, i8 %y) {
  ret i8 %x
}
define i8 @tgt_fshl_poison(i8 %x, i8 %y) {
  %r = call i8 @llvm.fshl(i8 %x, i8 %y, i8 0)
  ret i8 %r
}

; expect: proved
define i8 @src_smin(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smin(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_smin(i8 noundef %x, i8 noundef %y) {
  %c = icmp slt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; expect: incorrect
define i8 @src_smin_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smin(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_smin_slip(i8 noundef %x, i8 noundef %y) {
  %c = icmp ult i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; expect: proved
define i8 @src_smax(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smax(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_smax(i8 noundef %x, i8 noundef %y) {
  %c = icmp sgt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; expect: incorrect
define i8 @src_smax_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smax(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_smax_slip(i8 noundef %x, i8 noundef %y) {
  %c = icmp ugt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; expect: proved
define i8 @src_umin(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.umin(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_umin(i8 noundef %x, i8 noundef %y) {
  %c = icmp ult i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; expect: incorrect
define i8 @src_umin_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.umin(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_umin_slip(i8 noundef %x, i8 noundef %y) {
  %c = icmp slt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; expect: proved
define i8 @src_umax(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.umax(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_umax(i8 noundef %x, i8 noundef %y) {
  %c = icmp ugt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; expect: incorrect
define i8 @src_umax_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.umax(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_umax_slip(i8 noundef %x, i8 noundef %y) {
  %c = icmp sgt i8 %x, %y
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; expect: proved
define i2 @src_scmp(i8 noundef %x, i8 noundef %y) {
  %r = call i2 @llvm.scmp(i8 %x, i8 %y)
  ret i2 %r
}
define i2 @tgt_scmp(i8 noundef %x, i8 noundef %y) {
  %l = icmp slt i8 %x, %y
  %n = icmp ne i8 %x, %y
  %z = zext i1 %n to i2
  %r = select i1 %l, i2 -1, i2 %z
  ret i2 %r
}

; expect: incorrect
define i2 @src_scmp_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i2 @llvm.scmp(i8 %x, i8 %y)
  ret i2 %r
}
define i2 @tgt_scmp_slip(i8 noundef %x, i8 noundef %y) {
  %l = icmp ult i8 %x, %y
  %n = icmp ne i8 %x, %y
  %z = zext i1 %n to i2
  %r = select i1 %l, i2 -1, i2 %z
  ret i2 %r
}

; expect: proved
define i8 @src_smulh(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smulh(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_smulh(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %p = mul i20 %a, %b
  %h = lshr i20 %p, 8
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_smulh_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smulh(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_smulh_slip(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %p = mul i20 %a, %b
  %h = lshr i20 %p, 8
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: proved
define { i8, i1 } @src_sadd_overflow(i8 noundef %x, i8 noundef %y) {
  %r = call { i8, i1 } @llvm.sadd.with.overflow(i8 %x, i8 %y)
  ret { i8, i1 } %r
}
define { i8, i1 } @tgt_sadd_overflow(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %w = add i20 %a, %b
  %n = trunc i20 %w to i8
  %e = sext i8 %n to i20
  %o = icmp ne i20 %e, %w
  %p = insertvalue { i8, i1 } poison, i8 %n, 0
  %r = insertvalue { i8, i1 } %p, i1 %o, 1
  ret { i8, i1 } %r
}

; expect: incorrect
define { i8, i1 } @src_sadd_overflow_slip(i8 noundef %x, i8 noundef %y) {
  %r = call { i8, i1 } @llvm.sadd.with.overflow(i8 %x, i8 %y)
  ret { i8, i1 } %r
}
define { i8, i1 } @tgt_sadd_overflow_slip(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %w = add i20 %a, %b
  %n = trunc i20 %w to i8
  %e = zext i8 %n to i20
  %o = icmp ne i20 %e, %w
  %p = insertvalue { i8, i1 } poison, i8 %n, 0
  %r = insertvalue { i8, i1 } %p, i1 %o, 1
  ret { i8, i1 } %r
}

; expect: proved
define { i8, i1 } @src_ssub_overflow(i8 noundef %x, i8 noundef %y) {
  %r = call { i8, i1 } @llvm.ssub.with.overflow(i8 %x, i8 %y)
  ret { i8, i1 } %r
}
define { i8, i1 } @tgt_ssub_overflow(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %w = sub i20 %a, %b
  %n = trunc i20 %w to i8
  %e = sext i8 %n to i20
  %o = icmp ne i20 %e, %w
  %p = insertvalue { i8, i1 } poison, i8 %n, 0
  %r = insertvalue { i8, i1 } %p, i1 %o, 1
  ret { i8, i1 } %r
}

; expect: incorrect
define { i8, i1 } @src_ssub_overflow_slip(i8 noundef %x, i8 noundef %y) {
  %r = call { i8, i1 } @llvm.ssub.with.overflow(i8 %x, i8 %y)
  ret { i8, i1 } %r
}
define { i8, i1 } @tgt_ssub_overflow_slip(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %w = sub i20 %a, %b
  %n = trunc i20 %w to i8
  %e = zext i8 %n to i20
  %o = icmp ne i20 %e, %w
  %p = insertvalue { i8, i1 } poison, i8 %n, 0
  %r = insertvalue { i8, i1 } %p, i1 %o, 1
  ret { i8, i1 } %r
}

; expect: proved
define { i8, i1 } @src_smul_overflow(i8 noundef %x, i8 noundef %y) {
  %r = call { i8, i1 } @llvm.smul.with.overflow(i8 %x, i8 %y)
  ret { i8, i1 } %r
}
define { i8, i1 } @tgt_smul_overflow(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %w = mul i20 %a, %b
  %n = trunc i20 %w to i8
  %e = sext i8 %n to i20
  %o = icmp ne i20 %e, %w
  %p = insertvalue { i8, i1 } poison, i8 %n, 0
  %r = insertvalue { i8, i1 } %p, i1 %o, 1
  ret { i8, i1 } %r
}

; expect: incorrect
define { i8, i1 } @src_smul_overflow_slip(i8 noundef %x, i8 noundef %y) {
  %r = call { i8, i1 } @llvm.smul.with.overflow(i8 %x, i8 %y)
  ret { i8, i1 } %r
}
define { i8, i1 } @tgt_smul_overflow_slip(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %w = mul i20 %a, %b
  %n = trunc i20 %w to i8
  %e = zext i8 %n to i20
  %o = icmp ne i20 %e, %w
  %p = insertvalue { i8, i1 } poison, i8 %n, 0
  %r = insertvalue { i8, i1 } %p, i1 %o, 1
  ret { i8, i1 } %r
}

; expect: proved
define i8 @src_sadd_sat(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.sadd.sat(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_sadd_sat(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %w = add i20 %a, %b
  %l = call i20 @llvm.smax(i20 %w, i20 -128)
  %h = call i20 @llvm.smin(i20 %l, i20 127)
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_sadd_sat_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.sadd.sat(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_sadd_sat_slip(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %w = add i20 %a, %b
  %l = call i20 @llvm.smax(i20 %w, i20 -127)
  %h = call i20 @llvm.smin(i20 %l, i20 127)
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: proved
define i8 @src_ssub_sat(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.ssub.sat(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_ssub_sat(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %w = sub i20 %a, %b
  %l = call i20 @llvm.smax(i20 %w, i20 -128)
  %h = call i20 @llvm.smin(i20 %l, i20 127)
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_ssub_sat_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.ssub.sat(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_ssub_sat_slip(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %w = sub i20 %a, %b
  %l = call i20 @llvm.smax(i20 %w, i20 -127)
  %h = call i20 @llvm.smin(i20 %l, i20 127)
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: proved
define i8 @src_sshl_sat(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.sshl.sat(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_sshl_sat(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %w = shl i20 %a, %b
  %l = call i20 @llvm.smax(i20 %w, i20 -128)
  %h = call i20 @llvm.smin(i20 %l, i20 127)
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_sshl_sat_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.sshl.sat(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_sshl_sat_slip(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %w = shl i20 %a, %b
  %l = call i20 @llvm.smax(i20 %w, i20 -128)
  %h = call i20 @llvm.smin(i20 %l, i20 126)
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: proved
define i8 @src_smul_fix(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smul.fix(i8 %x, i8 %y, i32 3)
  ret i8 %r
}
define i8 @tgt_smul_fix(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %p = mul i20 %a, %b
  %w = ashr i20 %p, 3
  %r = trunc i20 %w to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_smul_fix_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smul.fix(i8 %x, i8 %y, i32 3)
  ret i8 %r
}
define i8 @tgt_smul_fix_slip(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %p = mul i20 %a, %b
  %w = ashr i20 %p, 2
  %r = trunc i20 %w to i8
  ret i8 %r
}

; expect: proved
define i8 @src_smul_fix_sat(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smul.fix.sat(i8 %x, i8 %y, i32 3)
  ret i8 %r
}
define i8 @tgt_smul_fix_sat(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %p = mul i20 %a, %b
  %w = ashr i20 %p, 3
  %l = call i20 @llvm.smax(i20 %w, i20 -128)
  %h = call i20 @llvm.smin(i20 %l, i20 127)
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_smul_fix_sat_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.smul.fix.sat(i8 %x, i8 %y, i32 3)
  ret i8 %r
}
define i8 @tgt_smul_fix_sat_slip(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %p = mul i20 %a, %b
  %w = ashr i20 %p, 3
  %l = call i20 @llvm.smax(i20 %w, i20 -128)
  %h = call i20 @llvm.smin(i20 %l, i20 127)
  %r = trunc i20 %w to i8
  ret i8 %r
}

; expect: proved
define i8 @src_sdiv_fix(i8 noundef %x) {
  %r = call i8 @llvm.sdiv.fix(i8 %x, i8 4, i32 3)
  ret i8 %r
}
define i8 @tgt_sdiv_fix(i8 noundef %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

; expect: incorrect
define i8 @src_sdiv_fix_slip(i8 noundef %x) {
  %r = call i8 @llvm.sdiv.fix(i8 %x, i8 4, i32 3)
  ret i8 %r
}
define i8 @tgt_sdiv_fix_slip(i8 noundef %x) {
  %r = shl i8 %x, 2
  ret i8 %r
}

; expect: proved
define i8 @src_sdiv_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.sdiv.fix.sat(i8 %x, i8 4, i32 3)
  ret i8 %r
}
define i8 @tgt_sdiv_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.sadd.sat(i8 %x, i8 %x)
  ret i8 %r
}

; expect: incorrect
define i8 @src_sdiv_fix_sat_slip(i8 noundef %x) {
  %r = call i8 @llvm.sdiv.fix.sat(i8 %x, i8 4, i32 3)
  ret i8 %r
}
define i8 @tgt_sdiv_fix_sat_slip(i8 noundef %x) {
  %r = call i8 @llvm.uadd.sat(i8 %x, i8 %x)
  ret i8 %r
}

; expect: proved
define i2 @src_ucmp(i8 noundef %x, i8 noundef %y) {
  %r = call i2 @llvm.ucmp(i8 %x, i8 %y)
  ret i2 %r
}
define i2 @tgt_ucmp(i8 noundef %x, i8 noundef %y) {
  %l = icmp ult i8 %x, %y
  %n = icmp ne i8 %x, %y
  %z = zext i1 %n to i2
  %r = select i1 %l, i2 -1, i2 %z
  ret i2 %r
}

; expect: incorrect
define i2 @src_ucmp_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i2 @llvm.ucmp(i8 %x, i8 %y)
  ret i2 %r
}
define i2 @tgt_ucmp_slip(i8 noundef %x, i8 noundef %y) {
  %l = icmp slt i8 %x, %y
  %n = icmp ne i8 %x, %y
  %z = zext i1 %n to i2
  %r = select i1 %l, i2 -1, i2 %z
  ret i2 %r
}

; expect: proved
define i8 @src_umulh(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.umulh(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_umulh(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %p = mul i20 %a, %b
  %h = lshr i20 %p, 8
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_umulh_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.umulh(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_umulh_slip(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %p = mul i20 %a, %b
  %h = lshr i20 %p, 8
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: proved
define { i8, i1 } @src_uadd_overflow(i8 noundef %x, i8 noundef %y) {
  %r = call { i8, i1 } @llvm.uadd.with.overflow(i8 %x, i8 %y)
  ret { i8, i1 } %r
}
define { i8, i1 } @tgt_uadd_overflow(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %w = add i20 %a, %b
  %n = trunc i20 %w to i8
  %e = zext i8 %n to i20
  %o = icmp ne i20 %e, %w
  %p = insertvalue { i8, i1 } poison, i8 %n, 0
  %r = insertvalue { i8, i1 } %p, i1 %o, 1
  ret { i8, i1 } %r
}

; expect: incorrect
define { i8, i1 } @src_uadd_overflow_slip(i8 noundef %x, i8 noundef %y) {
  %r = call { i8, i1 } @llvm.uadd.with.overflow(i8 %x, i8 %y)
  ret { i8, i1 } %r
}
define { i8, i1 } @tgt_uadd_overflow_slip(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %w = add i20 %a, %b
  %n = trunc i20 %w to i8
  %e = sext i8 %n to i20
  %o = icmp ne i20 %e, %w
  %p = insertvalue { i8, i1 } poison, i8 %n, 0
  %r = insertvalue { i8, i1 } %p, i1 %o, 1
  ret { i8, i1 } %r
}

; expect: proved
define { i8, i1 } @src_usub_overflow(i8 noundef %x, i8 noundef %y) {
  %r = call { i8, i1 } @llvm.usub.with.overflow(i8 %x, i8 %y)
  ret { i8, i1 } %r
}
define { i8, i1 } @tgt_usub_overflow(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %w = sub i20 %a, %b
  %n = trunc i20 %w to i8
  %e = zext i8 %n to i20
  %o = icmp ne i20 %e, %w
  %p = insertvalue { i8, i1 } poison, i8 %n, 0
  %r = insertvalue { i8, i1 } %p, i1 %o, 1
  ret { i8, i1 } %r
}

; expect: incorrect
define { i8, i1 } @src_usub_overflow_slip(i8 noundef %x, i8 noundef %y) {
  %r = call { i8, i1 } @llvm.usub.with.overflow(i8 %x, i8 %y)
  ret { i8, i1 } %r
}
define { i8, i1 } @tgt_usub_overflow_slip(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %w = sub i20 %a, %b
  %n = trunc i20 %w to i8
  %e = sext i8 %n to i20
  %o = icmp ne i20 %e, %w
  %p = insertvalue { i8, i1 } poison, i8 %n, 0
  %r = insertvalue { i8, i1 } %p, i1 %o, 1
  ret { i8, i1 } %r
}

; expect: proved
define { i8, i1 } @src_umul_overflow(i8 noundef %x, i8 noundef %y) {
  %r = call { i8, i1 } @llvm.umul.with.overflow(i8 %x, i8 %y)
  ret { i8, i1 } %r
}
define { i8, i1 } @tgt_umul_overflow(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %w = mul i20 %a, %b
  %n = trunc i20 %w to i8
  %e = zext i8 %n to i20
  %o = icmp ne i20 %e, %w
  %p = insertvalue { i8, i1 } poison, i8 %n, 0
  %r = insertvalue { i8, i1 } %p, i1 %o, 1
  ret { i8, i1 } %r
}

; expect: incorrect
define { i8, i1 } @src_umul_overflow_slip(i8 noundef %x, i8 noundef %y) {
  %r = call { i8, i1 } @llvm.umul.with.overflow(i8 %x, i8 %y)
  ret { i8, i1 } %r
}
define { i8, i1 } @tgt_umul_overflow_slip(i8 noundef %x, i8 noundef %y) {
  %a = sext i8 %x to i20
  %b = sext i8 %y to i20
  %w = mul i20 %a, %b
  %n = trunc i20 %w to i8
  %e = sext i8 %n to i20
  %o = icmp ne i20 %e, %w
  %p = insertvalue { i8, i1 } poison, i8 %n, 0
  %r = insertvalue { i8, i1 } %p, i1 %o, 1
  ret { i8, i1 } %r
}

; expect: proved
define i8 @src_uadd_sat(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.uadd.sat(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_uadd_sat(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %w = add i20 %a, %b
  %l = call i20 @llvm.smax(i20 %w, i20 0)
  %h = call i20 @llvm.smin(i20 %l, i20 255)
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_uadd_sat_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.uadd.sat(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_uadd_sat_slip(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %w = add i20 %a, %b
  %l = call i20 @llvm.smax(i20 %w, i20 1)
  %h = call i20 @llvm.smin(i20 %l, i20 255)
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: proved
define i8 @src_usub_sat(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.usub.sat(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_usub_sat(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %w = sub i20 %a, %b
  %l = call i20 @llvm.smax(i20 %w, i20 0)
  %h = call i20 @llvm.smin(i20 %l, i20 255)
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_usub_sat_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.usub.sat(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_usub_sat_slip(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %w = sub i20 %a, %b
  %l = call i20 @llvm.smax(i20 %w, i20 1)
  %h = call i20 @llvm.smin(i20 %l, i20 255)
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: proved
define i8 @src_ushl_sat(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.ushl.sat(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_ushl_sat(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %w = shl i20 %a, %b
  %l = call i20 @llvm.smax(i20 %w, i20 0)
  %h = call i20 @llvm.smin(i20 %l, i20 255)
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_ushl_sat_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.ushl.sat(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_ushl_sat_slip(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %w = shl i20 %a, %b
  %l = call i20 @llvm.smax(i20 %w, i20 0)
  %h = call i20 @llvm.smin(i20 %l, i20 254)
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: proved
define i8 @src_umul_fix(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.umul.fix(i8 %x, i8 %y, i32 3)
  ret i8 %r
}
define i8 @tgt_umul_fix(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %p = mul i20 %a, %b
  %w = ashr i20 %p, 3
  %r = trunc i20 %w to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_umul_fix_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.umul.fix(i8 %x, i8 %y, i32 3)
  ret i8 %r
}
define i8 @tgt_umul_fix_slip(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %p = mul i20 %a, %b
  %w = ashr i20 %p, 2
  %r = trunc i20 %w to i8
  ret i8 %r
}

; expect: proved
define i8 @src_umul_fix_sat(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.umul.fix.sat(i8 %x, i8 %y, i32 3)
  ret i8 %r
}
define i8 @tgt_umul_fix_sat(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %p = mul i20 %a, %b
  %w = ashr i20 %p, 3
  %l = call i20 @llvm.smax(i20 %w, i20 0)
  %h = call i20 @llvm.smin(i20 %l, i20 255)
  %r = trunc i20 %h to i8
  ret i8 %r
}

; expect: incorrect
define i8 @src_umul_fix_sat_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.umul.fix.sat(i8 %x, i8 %y, i32 3)
  ret i8 %r
}
define i8 @tgt_umul_fix_sat_slip(i8 noundef %x, i8 noundef %y) {
  %a = zext i8 %x to i20
  %b = zext i8 %y to i20
  %p = mul i20 %a, %b
  %w = ashr i20 %p, 3
  %l = call i20 @llvm.smax(i20 %w, i20 0)
  %h = call i20 @llvm.smin(i20 %l, i20 255)
  %r = trunc i20 %w to i8
  ret i8 %r
}

; expect: proved
define i8 @src_udiv_fix(i8 noundef %x) {
  %r = call i8 @llvm.udiv.fix(i8 %x, i8 4, i32 3)
  ret i8 %r
}
define i8 @tgt_udiv_fix(i8 noundef %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

; expect: incorrect
define i8 @src_udiv_fix_slip(i8 noundef %x) {
  %r = call i8 @llvm.udiv.fix(i8 %x, i8 4, i32 3)
  ret i8 %r
}
define i8 @tgt_udiv_fix_slip(i8 noundef %x) {
  %r = shl i8 %x, 2
  ret i8 %r
}

; expect: proved
define i8 @src_udiv_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.udiv.fix.sat(i8 %x, i8 4, i32 3)
  ret i8 %r
}
define i8 @tgt_udiv_fix_sat(i8 noundef %x) {
  %r = call i8 @llvm.uadd.sat(i8 %x, i8 %x)
  ret i8 %r
}

; expect: incorrect
define i8 @src_udiv_fix_sat_slip(i8 noundef %x) {
  %r = call i8 @llvm.udiv.fix.sat(i8 %x, i8 4, i32 3)
  ret i8 %r
}
define i8 @tgt_udiv_fix_sat_slip(i8 noundef %x) {
  %r = call i8 @llvm.sadd.sat(i8 %x, i8 %x)
  ret i8 %r
}

; The quotient -1.5 may be rounded either way.
; expect: proved
define i8 @src_fix_rounds_up() {
  %r = call i8 @llvm.sdiv.fix(i8 -3, i8 4, i32 1)
  ret i8 %r
}
define i8 @tgt_fix_rounds_up() {
  ret i8 -1
}

; expect: incorrect
define i8 @src_fix_rounds_up_slip() {
  %r = call i8 @llvm.sdiv.fix(i8 -3, i8 4, i32 1)
  ret i8 %r
}
define i8 @tgt_fix_rounds_up_slip() {
  ret i8 0
}

; expect: proved
define i8 @src_fix_rounds_down() {
  %r = call i8 @llvm.sdiv.fix(i8 -3, i8 4, i32 1)
  ret i8 %r
}
define i8 @tgt_fix_rounds_down() {
  ret i8 -2
}

; expect: incorrect
define i8 @src_fix_rounds_down_slip() {
  %r = call i8 @llvm.sdiv.fix(i8 -3, i8 4, i32 1)
  ret i8 %r
}
define i8 @tgt_fix_rounds_down_slip() {
  ret i8 -3
}

; expect: proved
define i8 @src_clmul(i8 noundef %x) {
  %r = call i8 @llvm.clmul(i8 %x, i8 3)
  ret i8 %r
}
define i8 @tgt_clmul(i8 noundef %x) {
  %s = shl i8 %x, 1
  %r = xor i8 %s, %x
  ret i8 %r
}

; expect: incorrect
define i8 @src_clmul_slip(i8 noundef %x) {
  %r = call i8 @llvm.clmul(i8 %x, i8 3)
  ret i8 %r
}
define i8 @tgt_clmul_slip(i8 noundef %x) {
  %s = shl i8 %x, 1
  %r = add i8 %s, %x
  ret i8 %r
}

; expect: proved
define i8 @src_expect(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.expect(i8 %x, i8 1)
  ret i8 %r
}
define i8 @tgt_expect(i8 noundef %x, i8 noundef %y) {
  ret i8 %x
}

; expect: incorrect
define i8 @src_expect_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.expect(i8 %x, i8 1)
  ret i8 %r
}
define i8 @tgt_expect_slip(i8 noundef %x, i8 noundef %y) {
  ret i8 1
}

; expect: proved
define i8 @src_expect_with_probability(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.expect.with.probability(i8 %x, i8 1, double 0.5)
  ret i8 %r
}
define i8 @tgt_expect_with_probability(i8 noundef %x, i8 noundef %y) {
  ret i8 %x
}

; expect: incorrect
define i8 @src_expect_with_probability_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.expect.with.probability(i8 %x, i8 1, double 0.5)
  ret i8 %r
}
define i8 @tgt_expect_with_probability_slip(i8 noundef %x, i8 noundef %y) {
  ret i8 1
}

; expect: proved
define i8 @src_ssa_copy(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.ssa.copy(i8 %x)
  ret i8 %r
}
define i8 @tgt_ssa_copy(i8 noundef %x, i8 noundef %y) {
  ret i8 %x
}

; expect: incorrect
define i8 @src_ssa_copy_slip(i8 noundef %x, i8 noundef %y) {
  %r = call i8 @llvm.ssa.copy(i8 %x)
  ret i8 %r
}
define i8 @tgt_ssa_copy_slip(i8 noundef %x, i8 noundef %y) {
  ret i8 %y
}

; expect: proved
define i1 @src_is_constant(i8 noundef %x) {
  %r = call i1 @llvm.is.constant(i8 %x)
  ret i1 %r
}
define i1 @tgt_is_constant(i8 noundef %x) {
  ret i1 false
}

; expect: incorrect
define i1 @src_is_constant_slip(i8 noundef %x) {
  %r = call i1 @llvm.is.constant(i8 1)
  ret i1 %r
}
define i1 @tgt_is_constant_slip(i8 noundef %x) {
  ret i1 false
}

; expect: incorrect
define i1 @src_is_constant_is_a_choice(i8 noundef %x) {
  ret i1 false
}
define i1 @tgt_is_constant_is_a_choice(i8 noundef %x) {
  %r = call i1 @llvm.is.constant(i8 %x)
  ret i1 %r
}
