; Output is an event that shows the stream and the text.

@line = constant [4 x i8] c"hi\0A\00"
@word = constant [3 x i8] c"hi\00"
@empty = constant [1 x i8] c"\00"
@string = constant [3 x i8] c"%s\00"
@string_line = constant [4 x i8] c"%s\0A\00"
@char = constant [3 x i8] c"%c\00"
@number = constant [3 x i8] c"%d\00"

declare i32 @printf(ptr, ...)
declare i32 @fprintf(ptr, ptr, ...)
declare i32 @puts(ptr)
declare i32 @putchar(i32)
declare i32 @fputs(ptr, ptr)
declare i32 @fputc(i32, ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)

; expect: proved
define void @src_line() {
  call i32 (ptr, ...) @printf(ptr @line)
  ret void
}
define void @tgt_line() {
  call i32 @puts(ptr @word)
  ret void
}

; expect: incorrect
define void @src_extra_newline() {
  call i32 (ptr, ...) @printf(ptr @word)
  ret void
}
define void @tgt_extra_newline() {
  call i32 @puts(ptr @word)
  ret void
}

; expect: incorrect
define i32 @src_result_used() {
  %r = call i32 (ptr, ...) @printf(ptr @line)
  ret i32 %r
}
define i32 @tgt_result_used() {
  %r = call i32 @puts(ptr @word)
  ret i32 %r
}

; expect: proved
define void @src_any_line(ptr %s) {
  call i32 (ptr, ...) @printf(ptr @string_line, ptr %s)
  ret void
}
define void @tgt_any_line(ptr %s) {
  call i32 @puts(ptr %s)
  ret void
}

; expect: proved
define void @src_character(i32 %c) {
  call i32 (ptr, ...) @printf(ptr @char, i32 %c)
  ret void
}
define void @tgt_character(i32 %c) {
  call i32 @putchar(i32 noundef %c)
  ret void
}

; expect: incorrect
define void @src_other_character() {
  call i32 @putchar(i32 65)
  ret void
}
define void @tgt_other_character() {
  call i32 @putchar(i32 66)
  ret void
}

; expect: proved
define void @src_blank_line() {
  call i32 @puts(ptr @empty)
  ret void
}
define void @tgt_blank_line() {
  call i32 @putchar(i32 10)
  ret void
}

; expect: proved
define i32 @src_nothing() {
  %r = call i32 (ptr, ...) @printf(ptr @empty)
  ret i32 %r
}
define i32 @tgt_nothing() {
  ret i32 0
}

; expect: incorrect
define void @src_dropped() {
  call i32 @puts(ptr @word)
  ret void
}
define void @tgt_dropped() {
  ret void
}

; expect: proved
define void @src_stream(ptr %f, ptr %s) {
  call i32 (ptr, ptr, ...) @fprintf(ptr %f, ptr @string, ptr %s)
  ret void
}
define void @tgt_stream(ptr %f, ptr %s) {
  call i32 @fputs(ptr %s, ptr %f)
  ret void
}

; expect: proved
define void @src_block(ptr %f) {
  call i32 @fputs(ptr @word, ptr %f)
  ret void
}
define void @tgt_block(ptr %f) {
  call i64 @fwrite(ptr @word, i64 2, i64 1, ptr %f)
  ret void
}

; expect: incorrect
define void @src_other_stream(ptr %f, ptr %g) {
  call i32 @fputs(ptr @word, ptr %f)
  ret void
}
define void @tgt_other_stream(ptr %f, ptr %g) {
  call i32 @fputs(ptr @word, ptr %g)
  ret void
}

; expect: proved, one byte
define void @src_one_byte(ptr %f, ptr %s) {
  call i64 @fwrite(ptr %s, i64 1, i64 1, ptr %f)
  ret void
}
define void @tgt_one_byte(ptr %f, ptr %s) {
  %b = load i8, ptr %s
  %c = sext i8 %b to i32
  call i32 @fputc(i32 %c, ptr %f)
  ret void
}

; expect: incorrect
define void @src_other_number(i32 %x) {
  call i32 (ptr, ...) @printf(ptr @number, i32 %x)
  ret void
}
define void @tgt_other_number(i32 %x) {
  call i32 (ptr, ...) @printf(ptr @number, i32 0)
  ret void
}

; expect: proved
define void @src_format_is_read(ptr %s) {
  call i32 (ptr, ...) @printf(ptr %s, i32 1)
  ret void
}
define void @tgt_format_is_read(ptr %s) {
  call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) %s, i32 1)
  ret void
}
