; Functions of integers, and numbers in constant strings.

@decimal = constant [6 x i8] c" -42x\00"
@hex = constant [5 x i8] c"0x1F\00"
@huge = constant [21 x i8] c"99999999999999999999\00"

declare i32 @abs(i32)
declare i32 @ffs(i32)
declare i32 @fls(i32)
declare i32 @isdigit(i32)
declare i32 @isascii(i32)
declare i32 @toascii(i32)
declare i32 @atoi(ptr)
declare i64 @strtol(ptr, ptr, i32)
declare i32 @llvm.abs.i32(i32, i1)
declare i32 @llvm.cttz.i32(i32, i1)

; expect: proved
define i32 @src_abs(i32 %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @tgt_abs(i32 %x) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %r
}

; expect: proved
define i32 @src_ffs(i32 noundef %x) {
  %r = call i32 @ffs(i32 %x)
  ret i32 %r
}
define i32 @tgt_ffs(i32 noundef %x) {
  %z = call i32 @llvm.cttz.i32(i32 %x, i1 true)
  %p = add i32 %z, 1
  %c = icmp eq i32 %x, 0
  %r = select i1 %c, i32 0, i32 %p
  ret i32 %r
}

; expect: incorrect
define i32 @src_ffs_of_zero(i32 noundef %x) {
  %r = call i32 @ffs(i32 %x)
  ret i32 %r
}
define i32 @tgt_ffs_of_zero(i32 noundef %x) {
  %z = call i32 @llvm.cttz.i32(i32 %x, i1 false)
  %r = add i32 %z, 1
  ret i32 %r
}

; expect: proved
define i32 @src_fls() {
  %r = call i32 @fls(i32 40)
  ret i32 %r
}
define i32 @tgt_fls() {
  ret i32 6
}

; expect: proved
define i32 @src_digit(i32 noundef %x) {
  %r = call i32 @isdigit(i32 %x)
  ret i32 %r
}
define i32 @tgt_digit(i32 noundef %x) {
  %d = add i32 %x, -48
  %c = icmp ult i32 %d, 10
  %r = zext i1 %c to i32
  ret i32 %r
}

; expect: incorrect
define i32 @src_signed_ascii(i32 noundef %x) {
  %r = call i32 @isascii(i32 %x)
  ret i32 %r
}
define i32 @tgt_signed_ascii(i32 noundef %x) {
  %c = icmp slt i32 %x, 128
  %r = zext i1 %c to i32
  ret i32 %r
}

; expect: proved
define i32 @src_to_ascii(i32 noundef %x) {
  %r = call i32 @toascii(i32 %x)
  ret i32 %r
}
define i32 @tgt_to_ascii(i32 noundef %x) {
  %r = and i32 %x, 127
  ret i32 %r
}

; expect: proved
define i32 @src_atoi() {
  %r = call i32 @atoi(ptr @decimal)
  ret i32 %r
}
define i32 @tgt_atoi() {
  ret i32 -42
}

; expect: proved
define i64 @src_prefix(ptr nonnull %end) {
  %r = call i64 @strtol(ptr @hex, ptr %end, i32 0)
  ret i64 %r
}
define i64 @tgt_prefix(ptr nonnull %end) {
  %e = getelementptr inbounds i8, ptr @hex, i64 4
  store ptr %e, ptr %end
  ret i64 31
}

; expect: incorrect
define i64 @src_other_base() {
  %r = call i64 @strtol(ptr @hex, ptr null, i32 10)
  ret i64 %r
}
define i64 @tgt_other_base() {
  ret i64 31
}

; expect: incorrect
define i64 @src_overflow() {
  %r = call i64 @strtol(ptr @huge, ptr null, i32 10)
  ret i64 %r
}
define i64 @tgt_overflow() {
  ret i64 -1
}
