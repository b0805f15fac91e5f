; Every kind of top-level definition, most of them used before they are defined.
source_filename = "globals.c"
target datalayout = "e-m:e-p270:32:32-p3(shared):32:32-i64:64-f80:128-n8:16:32:64-S128-Fi8-ni:7"
target triple = "x86_64-unknown-linux-gnu"
module asm ".globl marker"

$pick = comdat any
$table = comdat largest

%outer = type { %inner, [2 x %0] }
%inner = type <{ i8, i32 }>
%0 = type {}
%hidden = type opaque

@table = linkonce_odr hidden unnamed_addr constant [2 x ptr] [ptr @pick, ptr @2], comdat, align 8
@2 = private constant [4 x i8] c"a\0A\\\00", section ".strings", no_sanitize_address
@"with space" = external dllimport thread_local(initialexec) global %hidden
@tile = internal addrspace("shared") externally_initialized global <2 x half> undef, !type !0
@nested = weak global %outer { %inner <{ i8 -1, i32 u0xFF }>, [2 x %0] zeroinitializer }, code_model "large"
@count = common dso_local global i64 0 #1
@maybe = extern_weak global i8
@gap = global i64 sub (i64 ptrtoint (ptr @count to i64), i64 ptrtoint (ptr @2 to i64))
@slot = global ptr getelementptr inbounds nuw inrange(-8, 8) ([2 x ptr], ptr @table, i64 0, i64 1)
@flat = global ptr addrspacecast (ptr addrspace(3) @tile to ptr)
@places = constant { ptr, ptr, ptr } { ptr blockaddress(@pick, %done), ptr dso_local_equivalent @pick, ptr no_cfi @pick }
@signed = global ptr ptrauth (ptr @pick, i32 0, i64 42)

@other = weak_odr alias ptr (), ptr @pick
@inside = alias i8, getelementptr (i8, ptr @count, i64 1)
@chosen = ifunc void (), ptr @pick

define linkonce_odr protected cc 8 noundef ptr @pick() local_unnamed_addr #0 section ".text.pick" comdat align 16 gc "shadow-stack" prefix i32 1 prologue i8 2 !note !1 {
  br label %done
done:
  ret ptr null
}

declare !note !{} extern_weak x86_stdcallcc void @absent(i32, ...) addrspace(1)

attributes #0 = { nounwind alignstack=16 uwtable(sync) "frame-pointer"="all" }
attributes #1 = { "bss-section"="zeros" }

!notes = !{!1}
!0 = !{i64 0, !"id", null, ptr @count, !{}}
!1 = distinct !{!1}

^0 = module: (path: "globals.o", hash: (0, 0, 0, 0, 0))
^1 = blockcount: 2
